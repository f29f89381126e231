// What a walker can stand on. Up is +Y. These read the touches in the scratch.
#pragma once
#include "world/touch.h"

/// A touch, as ground.
typedef struct {
    const carom_touch *touch; ///< NULL: there is no ground.
    carom_vec face;           ///< The normal of the face that is stood on.
    carom_vec slope;          ///< The normal of the contact: on an edge, it leans from the face's.
    double rise;              ///< How far the face is above the walker's feet.
    bool gentle;              ///< It can be walked onto without a step.
} carom_ground;

/// The best ground within `gap`. Marks the touches that are `underfoot`.
carom_ground carom_find_ground(carom_scratch *scratch, const carom_mover *mover, double gap);
/// Makes it the walker's ground. `velocity` is the walker's as it arrives.
void carom_stand_on(carom_scratch *scratch, carom_mover *mover, const carom_ground *ground,
                    carom_vec velocity);
