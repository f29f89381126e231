#include "math/sweep.h"

carom_quat carom_sweep_rotation(const carom_sweep *sweep, double time) {
    double half = carom_length(sweep->spin) * time / 2;
    if (half == 0) return CAROM_QUAT_IDENTITY;
    carom_vec v = carom_scale(carom_normalized(sweep->spin), carom_sin(half));
    return (carom_quat){v.x, v.y, v.z, carom_cos(half)};
}

carom_mat carom_sweep_frame(const carom_sweep *sweep, double time, carom_vec *origin,
                            carom_mat *axes) {
    carom_vec travel = carom_sweep_travel(sweep, time);
    carom_mat turn = CAROM_MAT_IDENTITY;
    if (time != 0 && !carom_is_zero(sweep->spin)) {
        turn = carom_mat_from(carom_sweep_rotation(sweep, time), carom_splat(1));
        carom_vec arm = carom_sub(*origin, sweep->pivot);
        travel = carom_add(travel, carom_sub(carom_mat_apply(&turn, arm), arm));
        *axes = carom_mat_product(&turn, axes);
    }
    *origin = carom_add(*origin, travel);
    return turn;
}

carom_vec carom_sweep_point(const carom_sweep *sweep, carom_vec point, double time) {
    carom_mat unused = {0};
    carom_sweep_frame(sweep, time, &point, &unused);
    return point;
}

/// The travel along one axis at the moment when it turns back, or 0 if that is not in the span.
static double apex(double velocity, double acceleration, double seconds) {
    bool turns_back = velocity * (velocity + acceleration * seconds) < 0;
    return turns_back ? -velocity * velocity / (2 * acceleration) : 0;
}

carom_bounds carom_sweep_travel_bounds(const carom_sweep *sweep, double seconds) {
    carom_vec v = sweep->velocity, a = sweep->acceleration;
    carom_vec top = {apex(v.x, a.x, seconds), apex(v.y, a.y, seconds), apex(v.z, a.z, seconds)};
    carom_vec end = carom_sweep_travel(sweep, seconds);
    return (carom_bounds){carom_vec_least(carom_vec_least(top, end), CAROM_VEC_ZERO),
                          carom_vec_most(carom_vec_most(top, end), CAROM_VEC_ZERO)};
}

carom_arc carom_sweep_arc(const carom_sweep *sweep, double seconds) {
    double angle = carom_least(carom_length(sweep->spin) * seconds, 2 * CAROM_PI);
    return (carom_arc){carom_normalized(sweep->spin), angle, carom_sin(angle), carom_cos(angle)};
}

/// The most of `start cos x + rate sin x`, for `x` from 0 to the angle.
static double arc_most(const carom_arc *arc, double start, double rate) {
    double end_rate = rate * arc->cosine - start * arc->sine;
    // Within half a turn, a peak lies between a rise and a fall. Past that, the rest of the circle
    // is the part that is within half a turn.
    bool peaks = arc->angle < CAROM_PI ? rate > 0 && end_rate < 0 : !(end_rate > 0 && rate < 0);
    if (peaks) return sqrt(start * start + rate * rate);
    return carom_most(start, start * arc->cosine + rate * arc->sine);
}

static carom_vec arcs_most(const carom_arc *arc, carom_vec start, carom_vec rate) {
    return (carom_vec){arc_most(arc, start.x, rate.x), arc_most(arc, start.y, rate.y),
                       arc_most(arc, start.z, rate.z)};
}

carom_bounds carom_arc_bounds(const carom_arc *arc, carom_vec arm) {
    carom_vec center = carom_scale(arc->axis, carom_dot(arc->axis, arm));
    carom_vec start = carom_sub(arm, center), rate = carom_cross(arc->axis, arm);
    return (carom_bounds){
        carom_sub(center, arcs_most(arc, carom_negate(start), carom_negate(rate))),
        carom_add(center, arcs_most(arc, start, rate))};
}
