// Priority between movers. The higher goes on as if the lower were not there, and the lower gives
// way as to a pusher. A shove passes its force on: it moves only what has a lower priority than the
// mover that began it. One that has no room refuses the higher, and for the rest of the pass those
// two meet as equals.
#pragma once
#include "world/movement/mover.h"

static inline double carom_priority_of(const carom_mover *mover) {
    return mover->extras->traits.priority;
}

bool carom_outranks(const carom_mover *higher, const carom_mover *lower);
/// The same, and the lower has not found itself jammed.
bool carom_yields_to(const carom_mover *lower, const carom_mover *higher);
void carom_refuse(carom_mover *lower, const carom_mover *higher);
/// Fills in what priority makes of an obstacle that is the mover `other`.
void carom_rank_obstacle(const carom_mover *mover, const carom_mover *other,
                         carom_obstacle *obstacle);
/// Finds the `force` of a mover's set. The movers in it that this cannot shove count as jammed.
void carom_rank_set(const carom_island *island, const carom_mover *mover, carom_contact_set *set);
