// A run: one script in its own sandboxed Lua state, with its world, input and history.
//
// A run is a function of its files, seed, params and input. Nothing patches a live run: to show an
// edit, make a new one and give it the old input, as host/session.h does.
#pragma once
#include "host/state/def.h"
#include "host/state/input.h"

/// Runs the script's top level. A run whose script fails is still made, in CAROM_RUN_FAILED.
/// Returns NULL only when out of memory.
carom_run *carom_run_create(const carom_run_def *def);
/// Accepts NULL.
void carom_run_destroy(carom_run *run);

/// From now on a provisional run prints and sends its events here, and is the one recorded. A run
/// that was made with neither `events` nor `history` hears of no event.
void carom_run_adopt(carom_run *run, FILE *output, FILE *events);
/// Call before writing a line to `stream`. It ends any that the script has left open there.
void carom_run_break_line(const carom_run *run, FILE *stream);
/// False if old outputs must stay as they are: it failed before its first tick, or one was read.
bool carom_run_may_write(const carom_run *run);

/// Gives the next tick a change of input, whatever `change.tick` says. False when out of memory.
bool carom_run_input(carom_run *run, carom_input_change change);
/// Whether the script has so far asked about the key of this name.
bool carom_run_uses_key(const carom_run *run, const char *name);
/// Plays one tick, if the run is playing. A test that steps the world itself may play several.
carom_run_state carom_run_step(carom_run *run);
/// Warns once of each name that, on the evidence so far, is a misspelt actor or layer. A test
/// needs no such call: it fails at its end.
void carom_run_warn_of_misspelling(carom_run *run);

carom_run_state carom_run_state_of(const carom_run *run);
/// Ticks done.
uint64_t carom_run_tick(const carom_run *run);
uint64_t carom_run_hash(const carom_run *run);
/// Why it failed, starting with "file:line: " where there is one, on one or more lines; or NULL.
const char *carom_run_error(const carom_run *run);
/// What `carom.quit` was given, or 0. If it failed: 2 when the def was at fault, and otherwise 1.
int carom_run_exit_code(const carom_run *run);

/// The frames from tick 0 on, or NULL if the def asked for none. The run owns it.
carom_history *carom_run_history(const carom_run *run);
const carom_test_info *carom_run_tests(const carom_run *run, size_t *count);
/// Those declared so far.
const carom_frame_param *carom_run_params(const carom_run *run, size_t *count);
/// The text that the test's options, or else a setting, give a param; or NULL.
const char *carom_run_setting(const carom_run *run, const char *name);
/// Whether a limit on time or on the process's growth, `stalled` or Ctrl-C stopped it.
bool carom_run_was_stopped(const carom_run *run);
/// If a setting names no param that the script has declared so far, adds why to `text`.
bool carom_run_find_stray_setting(const carom_run *run, carom_buffer *text);
