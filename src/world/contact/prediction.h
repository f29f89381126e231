// The one guess at where a mover will look in the coming ticks. Fat boxes, islands and the triangle
// cache are all sized from it. A wrong guess costs only time.
#pragma once
#include "world/contact/contact_set.h"

/// What a mover may do besides going straight.
typedef struct {
    carom_movement movement;
    double step_height;
} carom_gait;

/// All that a mover with this box is likely to look at while it tries to go by `delta`.
static inline carom_bounds carom_predict_reach(carom_bounds box, carom_vec delta, carom_gait gait) {
    double stride = carom_least(carom_length(delta), carom_length(carom_bounds_size(box)));
    // Whatever it slides along, it stays in the ball that has its travel for a diameter.
    carom_bounds deflected =
        gait.movement == CAROM_BOUNCE
            ? carom_bounds_grown(box, stride)
            : carom_bounds_grown(carom_bounds_moved(box, carom_scale(delta, 0.5)), stride / 2);
    carom_bounds reach = carom_bounds_union(carom_bounds_swept(box, delta), deflected);
    if (gait.movement == CAROM_WALK) {
        reach.min.y -= gait.step_height + 2 * stride;
        reach.max.y += 2 * gait.step_height + stride;
    }
    return carom_bounds_grown(reach, 4 * CAROM_CONTACT_RELEASE);
}

/// The part of that in which it will look for the ground, if it keeps going by `delta` and the
/// ground rises or falls by `slope` on the way.
static inline carom_bounds carom_predict_footing(carom_bounds box, carom_vec delta, double slope,
                                                 carom_gait gait) {
    carom_bounds reach =
        carom_bounds_grown(carom_bounds_swept(box, delta), 2 * CAROM_CONTACT_RELEASE);
    reach.max.y += slope;
    reach.min.y -= slope;
    if (gait.movement == CAROM_WALK) reach.min.y -= gait.step_height + slope;
    return reach;
}
