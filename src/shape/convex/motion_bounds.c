// A frame that spins at W sees a pivot at D move at U = D' - W x D, and accelerate at
// D'' - W x (D' + U). It sees a point at r from that pivot, on a piece that spins at W + w, move at
// a further w x r, and accelerate at a further w x (w x r) + (w x W) x r.
#include "shape/convex/motion_bounds.h"
#include "shape/convex/core.h"

carom_moving carom_moving_simplified(const carom_moving *moving) {
    carom_moving simple = *moving;
    const carom_convex coarse = carom_convex_coarse(&moving->piece), *piece = &coarse;
    carom_sweep *sweep = &simple.sweep;
    carom_vec axis = carom_normalized(sweep->spin), sum = CAROM_VEC_ZERO;
    size_t count = carom_core_vertex_count(piece);
    double off_axis = 0;
    for (size_t i = 0; i < count; i++) {
        carom_vec arm = carom_sub(carom_core_vertex(piece, i), sweep->pivot);
        sum = carom_add(sum, arm);
        off_axis = carom_most(off_axis, carom_largest(carom_cross(axis, arm)));
    }
    carom_vec to_middle = carom_scale(sum, 1 / (double)count);
    if (off_axis > CAROM_ARRIVED) {
        sweep->pivot = carom_add_scaled(sweep->pivot, axis, carom_dot(axis, to_middle));
        return simple;
    }
    sweep->spin = CAROM_VEC_ZERO;
    sweep->pivot = carom_add(sweep->pivot, to_middle);
    simple.piece = carom_moving_at(moving, 0);
    simple.aabb = false;
    return simple;
}

static double cross_length(carom_vec a, carom_vec b) {
    return carom_length(carom_cross(a, b));
}

static carom_rotor rotor_of(const carom_moving *moving, carom_vec frame_spin) {
    const carom_convex coarse = carom_convex_coarse(&moving->piece), *piece = &coarse;
    carom_vec spin = moving->sweep.spin;
    carom_rotor rotor = {.spin = carom_sub(spin, frame_spin)};
    if (moving->aabb) {
        const carom_mat *m = &piece->axes;
        rotor.own_spin = spin;
        rotor.swell = carom_length(m->x) + carom_length(m->y) + carom_length(m->z);
        rotor.swell_speed =
            cross_length(spin, m->x) + cross_length(spin, m->y) + cross_length(spin, m->z);
    }
    if (carom_is_zero(rotor.spin)) return rotor;
    for (size_t i = 0; i < (moving->aabb ? 1 : carom_core_vertex_count(piece)); i++) {
        carom_vec vertex = moving->aabb ? piece->center : carom_core_vertex(piece, i);
        carom_vec arm = carom_sub(vertex, moving->sweep.pivot);
        rotor.arm = carom_most(rotor.arm, carom_square(arm));
        rotor.swing = carom_most(rotor.swing, carom_square(carom_cross(rotor.spin, arm)));
    }
    rotor.arm = sqrt(rotor.arm);
    rotor.swing = sqrt(rotor.swing);
    rotor.precession = cross_length(spin, frame_spin);
    return rotor;
}

carom_frame carom_frame_of(const carom_moving *a, const carom_moving *b, carom_vec spin) {
    return (carom_frame){spin,
                         carom_sub(a->sweep.pivot, b->sweep.pivot),
                         carom_sub(a->sweep.velocity, b->sweep.velocity),
                         carom_sub(a->sweep.acceleration, b->sweep.acceleration),
                         {rotor_of(a, spin), rotor_of(b, spin)}};
}

/// The part of `v` along a direction, and across it. With no direction, the most that each can be.
static double along(const carom_vec *direction, carom_vec v) {
    return direction ? carom_dot(*direction, v) : carom_length(v);
}

static double across(const carom_vec *direction, carom_vec v) {
    return direction ? cross_length(*direction, v) : carom_length(v);
}

static carom_motion_bounds pivot_bounds(const carom_frame *frame, double time, double reach,
                                        const carom_vec *direction) {
    carom_vec spin = frame->spin, pull = frame->acceleration;
    carom_vec rate = carom_add_scaled(frame->velocity, pull, time);
    carom_vec velocity = rate, acceleration = pull;
    double drift = 0, most_speed = INFINITY, most_acceleration = INFINITY;
    if (carom_square(spin) > 0) {
        carom_vec offset =
            carom_add_scaled(frame->offset, carom_add(frame->velocity, rate), time / 2);
        velocity = carom_sub(rate, carom_cross(spin, offset));
        acceleration = carom_sub(pull, carom_cross(spin, carom_add(rate, velocity)));
        // The most that the spin crossed with each of D'', D' and D comes to.
        double second = cross_length(spin, pull);
        double first = cross_length(spin, rate) + second * reach;
        double zeroth = cross_length(spin, offset) + first * reach;
        double turning = carom_length(spin);
        double jerk = 3 * second + turning * (3 * first + turning * zeroth);
        drift = jerk * across(direction, spin) / turning * reach;
        // These are less over more than a radian or so.
        most_speed = carom_length(rate) + carom_length(pull) * reach + zeroth;
        most_acceleration = carom_length(pull) + 2 * first + turning * zeroth;
    }
    double outward = along(direction, acceleration);
    double speed = fabs(along(direction, velocity)) + (fabs(outward) + drift / 2) * reach;
    speed = carom_least(speed, most_speed);
    return (carom_motion_bounds){speed, speed * reach,
                                 carom_least(fabs(outward) + drift, most_acceleration),
                                 carom_least(outward + drift, most_acceleration)};
}

static void add(carom_motion_bounds *bounds, double speed, double travel, double acceleration) {
    bounds->speed += speed;
    bounds->travel += travel;
    bounds->acceleration += acceleration;
    bounds->outward += acceleration;
}

static void add_turning(carom_motion_bounds *bounds, const carom_rotor *rotor, double time,
                        double reach, const carom_vec *direction) {
    double turning = carom_length(rotor->spin);
    if (turning == 0) return;
    double wobble = rotor->precession * rotor->arm;
    double swing = carom_least(turning * rotor->arm, rotor->swing + wobble * (fabs(time) + reach));
    double tilt = carom_least(turning, across(direction, rotor->spin) + rotor->precession * reach);
    double speed = swing * tilt / turning;
    add(bounds, speed, carom_least(speed * reach, 2 * rotor->arm), swing * tilt + wobble);
}

/// An `aabb` is the hull of the sums of its box's axes, each mirrored in any of the world's planes.
/// Those points move smoothly, as its corners do not.
static void add_swelling(carom_motion_bounds *bounds, const carom_rotor *rotor,
                         carom_vec frame_spin, double reach, const carom_vec *direction) {
    carom_vec w = rotor->own_spin;
    double turning = carom_length(w), swerve = across(direction, frame_spin), tilt = 1;
    if (direction && turning > 0) {
        carom_vec off_axes = {sqrt(w.y * w.y + w.z * w.z), sqrt(w.z * w.z + w.x * w.x),
                              sqrt(w.x * w.x + w.y * w.y)};
        tilt = carom_dot(carom_vec_abs(*direction), off_axes) / turning + swerve * reach;
        tilt = carom_least(tilt, 1);
    }
    double speed = tilt * rotor->swell_speed + swerve * rotor->swell;
    add(bounds, speed, carom_least(speed * reach, 2 * rotor->swell),
        tilt * turning * rotor->swell_speed +
            swerve * (2 * rotor->swell_speed + carom_length(frame_spin) * rotor->swell));
}

carom_motion_bounds carom_frame_bounds(const carom_frame *frame, double time, double reach,
                                       const carom_vec *direction) {
    carom_motion_bounds bounds = pivot_bounds(frame, time, reach, direction);
    for (const carom_rotor *rotor = frame->rotors; rotor < frame->rotors + 2; rotor++) {
        if (rotor->arm > 0) add_turning(&bounds, rotor, time, reach, direction);
        if (rotor->swell > 0) add_swelling(&bounds, rotor, frame->spin, reach, direction);
    }
    return bounds;
}
