// Fitting a velocity to the touches in the scratch.
//
// Touches are taken up one at a time, the worst failed first, and judged again after each. So the
// floor is dealt with before the side of the next tile is looked at, and by then that asks nothing.
#pragma once
#include "world/touch.h"

/// Changes `*velocity` to the nearest that suits every touch, and marks the touches that hold it
/// back as `blocking`. If none suits, it gives zero and returns false; unless the terms are
/// `forced`, zero always suits.
bool carom_solve(carom_scratch *scratch, const carom_terms *terms, carom_vec *velocity);

/// The same for a walker's level velocity, as it follows a slope with the normal `ground` that
/// itself moves at `carry`. Touches marked `underfoot` are left out.
void carom_solve_level(carom_scratch *scratch, carom_moment moment, carom_vec ground,
                       carom_vec carry, carom_vec *velocity);

/// The same for a walker in the air, which keeps its vertical velocity and is only turned aside.
void carom_solve_aside(carom_scratch *scratch, carom_moment moment, carom_vec *velocity);

/// The level `velocity`, with the rise that keeps it on a slope with the normal `ground`.
static inline carom_vec carom_along_slope(carom_vec velocity, carom_vec ground) {
    velocity.y = -(velocity.x * ground.x + velocity.z * ground.z) / ground.y;
    return velocity;
}

/// Whether the mover's present travel fails any touch.
bool carom_is_held_back(carom_scratch *scratch, const carom_mover *mover);
