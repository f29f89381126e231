// Snapshots that are taken as a run is played, so that it can be taken back with little replaying.
//
// They are spaced by the processor time that the ticks between them took. That decides only how
// soon a run is back at a tick, and never what it finds there.
#pragma once
#include "host/snapshot.h"
#include "sandbox/limits/budget.h"

typedef struct {
    carom_snapshot *snapshot;
    uint64_t tick;
    size_t fed;  ///< How much of the input log the run had been given.
    double cost; ///< Seconds that all the ticks up to it took.
} carom_checkpoint;

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_checkpoint) list; ///< By tick.
    carom_budget *room;
    double cost, next_cost; ///< Of all the ticks so far, and at which the next is due.
} carom_checkpoints;

/// Call after a tick, with the seconds that it took.
void carom_checkpoints_note(carom_checkpoints *kept, carom_run *run, size_t fed, double seconds);
/// The one to replay from to reach `target` in a moment, with some ticks of history before that;
/// or NULL. It is not before `first`. Borrowed until the next call.
const carom_checkpoint *carom_checkpoints_find(const carom_checkpoints *kept, uint64_t first,
                                               uint64_t target);
/// Drops those after one to which the run has gone back.
void carom_checkpoints_cut(carom_checkpoints *kept, const carom_checkpoint *last);
void carom_checkpoints_free(carom_checkpoints *kept);
