// The one guess at where a mover will look in the coming ticks. Fat boxes, islands and the triangle
// cache are all sized from it. A wrong guess costs only time.
#pragma once
#include "world/contact/contact_set.h"

/// What a mover may do besides going straight.
typedef struct {
    carom_movement movement;
    double step_height;
    carom_vec up; ///< Of unit length.
} carom_gait;

static inline carom_gait carom_gait_of(const carom_actors *actors, uint32_t slot) {
    const carom_traits *traits = carom_traits_at(actors, slot);
    carom_gait gait = {carom_detail_at(actors, slot)->movement, traits->step_height, {0, 1, 0}};
    if (traits->movement_rules.count > 0) gait.movement = CAROM_BOUNCE;
    if (carom_equal(traits->walk_up, gait.up)) return gait;
    carom_vec up = carom_without(traits->walk_up, carom_locked_axis(traits->lock));
    gait.up = carom_direction(up);
    if (gait.up.y == 1) gait.up = (carom_vec){0, 1, 0};
    return gait;
}

/// The box, stretched by so much down and up.
static inline carom_bounds carom_bounds_stretched(carom_bounds box, double below, double above,
                                                  carom_vec up) {
    carom_vec low = carom_scale(up, -below), high = carom_scale(up, above);
    return carom_bounds_sum(box,
                            (carom_bounds){carom_vec_least(low, high), carom_vec_most(low, high)});
}

/// All that a mover with this box is likely to look at while it tries to go by `delta`.
static inline carom_bounds carom_predict_reach(carom_bounds box, carom_vec delta, carom_gait gait) {
    double stride = carom_least(carom_length(delta), carom_length(carom_bounds_size(box)));
    // Whatever it slides along, it stays in the ball that has its travel for a diameter.
    carom_bounds deflected =
        gait.movement == CAROM_BOUNCE
            ? carom_bounds_grown(box, stride)
            : carom_bounds_grown(carom_bounds_moved(box, carom_scale(delta, 0.5)), stride / 2);
    carom_bounds reach = carom_bounds_union(carom_bounds_swept(box, delta), deflected);
    if (gait.movement == CAROM_WALK)
        reach = carom_bounds_stretched(reach, gait.step_height + 2 * stride,
                                       2 * gait.step_height + stride, gait.up);
    return carom_bounds_grown(reach, 4 * CAROM_CONTACT_RELEASE);
}

/// The part of that in which it will look for the ground, if it keeps going by `delta` and the
/// ground rises or falls by `slope` on the way.
static inline carom_bounds carom_predict_footing(carom_bounds box, carom_vec delta, double slope,
                                                 carom_gait gait) {
    carom_bounds reach =
        carom_bounds_grown(carom_bounds_swept(box, delta), 2 * CAROM_CONTACT_RELEASE);
    double drop = gait.movement == CAROM_WALK ? gait.step_height + slope : 0;
    return carom_bounds_stretched(reach, slope + drop, slope, gait.up);
}
