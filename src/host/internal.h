// What the files beside this one share. They join the folders, so they alone see into them all.
#pragma once
#include "host/api/state.h"
#include "host/explore/trial.h"
#include "host/play/play.h"
#include "host/run.h"

/// An empty run, in one block with the state of each folder; or NULL.
carom_run *carom_run_allocate(void);
/// Calls `function` in protected mode, under the limits, if the run is playing. Afterwards the run
/// has failed, has ended by `carom.quit`, or plays on.
void carom_run_guard(carom_run *run, lua_CFunction function);
/// The hooks through which the Lua module reports to the run.
carom_script_hooks carom_run_hooks(carom_run *run);
void carom_run_attach_capture(carom_run *run);
/// Keeps in the history what the script has done since the last tick.
void carom_run_commit_pending(carom_run *run);
/// Does the search that the run's test has asked for, and leaves the answer in its trial.
void carom_run_serve_search(carom_run *run);
/// Starts the def's outputs, unless the run is provisional.
void carom_run_start_outputs(carom_run *run);
