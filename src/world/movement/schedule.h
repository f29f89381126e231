// What a mover does at set times, whatever is round it: reach its goal, or the limit of the
// world.
#pragma once
#include "world/movement/mover.h"

/// When the next of those falls on its present path, or its plan runs out; or INFINITY.
double carom_schedule_next(const carom_island *island, const carom_mover *mover);
/// Does those that are due now.
void carom_schedule_run(carom_island *island, carom_mover *mover);
/// Writes what a tick has left of the mover's goal.
void carom_goal_commit(const carom_mover *mover, const carom_pass *pass, carom_goal *goal);

/// How many times `delta` can be added to `position` before it leaves the world; may be INFINITY.
double carom_room_for(carom_vec position, carom_vec delta);

static inline bool carom_is_out_of_range(carom_vec p) {
    return (fabs(p.x) > CAROM_MAX_COORDINATE) | (fabs(p.y) > CAROM_MAX_COORDINATE) |
           (fabs(p.z) > CAROM_MAX_COORDINATE);
}
