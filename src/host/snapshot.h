// A snapshot: a whole run between two ticks, with its Lua state, tasks, worlds and input.
//
// It goes back only into the run that it came from, any number of times and in any order. What the
// run has printed, and its history, are no part of it.
#pragma once
#include "host/run.h"

typedef struct carom_snapshot carom_snapshot;

/// False under `unsafe`, where a script may hold files and C memory.
bool carom_run_can_be_saved(const carom_run *run);
/// Takes a run that is playing and can be saved. It borrows the allocator, which may be NULL, and
/// returns NULL if that refuses.
carom_snapshot *carom_run_save(carom_run *run, const carom_allocator *allocator);
/// The run plays on from there, even if it has since failed or ended. When out of memory it returns
/// false, and the run has failed.
bool carom_run_restore(carom_run *run, const carom_snapshot *snapshot);
/// Restores a run that has a history, which must hold the snapshot's tick. The run begins a new
/// history there. Returns a run that has ended and holds only the old one; or NULL, with nothing
/// changed, when out of memory.
carom_run *carom_run_go_back(carom_run *run, const carom_snapshot *snapshot, uint64_t tick);
/// Accepts NULL.
void carom_snapshot_destroy(carom_snapshot *snapshot);
