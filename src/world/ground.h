// What a mover can stand on. Up is +Y. Those that take the scratch read its touches.
#pragma once
#include "world/touch.h"

/// A touch, as ground.
typedef struct {
    const carom_touch *touch; ///< NULL: there is no ground.
    carom_vec face;           ///< The normal of the face that is stood on.
    carom_vec slope;          ///< The normal of the contact: on an edge, it leans from the face's.
    double rise;              ///< How far the face is above the walker's feet.
    bool on_slope; ///< The walker is on a walkable slope or rounding its top, which is no step.
    bool gentle;   ///< It can be walked onto without a step.
} carom_ground;

/// The best ground within `gap`. Marks the touches that are `underfoot`.
carom_ground carom_find_ground(carom_scratch *scratch, const carom_mover *mover, double gap);
/// Whether a walker at `position`, which may hang below the edge of `ground`, can stand on top.
bool carom_has_headroom(carom_scratch *scratch, carom_mover *mover, carom_vec position,
                        const carom_ground *ground);
/// A round foot rides up a low edge as up a slope. This makes walls of the edges that `velocity`
/// heads into and that have no headroom: they are no longer `underfoot`.
void carom_refuse_cramped_steps(carom_scratch *scratch, carom_mover *mover, carom_vec velocity);
/// Makes it the walker's ground. `velocity` is the walker's as it arrives.
void carom_stand_on(carom_scratch *scratch, carom_mover *mover, const carom_ground *ground,
                    carom_vec velocity);
/// At the end of a pass, gives a mover that is not walking the ground that its contacts show.
void carom_name_ground(carom_mover *mover);
