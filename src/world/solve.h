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

/// Turns a walker on the ground aside from pushers, so that a low one shoves it along and does not
/// scoop it up. It changes nothing if there is no room for that.
void carom_solve_pushed(carom_scratch *scratch, carom_vec *velocity);

/// The level `velocity`, with the rise that keeps it on a slope with the normal `ground`.
static inline carom_vec carom_along_slope(carom_vec velocity, carom_vec ground) {
    velocity.y = -(velocity.x * ground.x + velocity.z * ground.z) / ground.y;
    return velocity;
}

/// What a mover would be doing but for the contacts that it has been pressed on since the pass
/// began. Sliding from one wall onto the next with only what is left of its velocity, it would
/// swing to and fro in every corner that is wider than a right angle. `level` is for a walker on
/// the ground.
carom_vec carom_wish(carom_scratch *scratch, carom_mover *mover, bool level);
/// Notes what was left of that wish.
void carom_wish_granted(const carom_scratch *scratch, carom_mover *mover, carom_vec wish,
                        carom_vec left);

/// Whether the mover's present travel fails any touch.
bool carom_is_held_back(carom_scratch *scratch, const carom_mover *mover);
