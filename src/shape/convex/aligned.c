#include "shape/convex/aligned.h"

enum { MOST_STEPS = 64 };

static inline bool narrow(double start, double rate, double room, carom_interval *span) {
    if (fabs(start) < room && fabs(start + rate) < room) return true;
    if (rate == 0) return false;
    double ahead = copysign(1, rate) * room;
    span->enter = carom_most(span->enter, (-ahead - start) / rate);
    span->leave = carom_least(span->leave, (ahead - start) / rate);
    return span->enter < span->leave;
}

static bool narrow_to_sphere(carom_vec offset, carom_vec delta, double radius,
                             carom_interval *span) {
    double speed = carom_square(delta);
    if (speed < DBL_MIN) return carom_square(offset) < radius * radius;
    // Measured from the nearest approach, so that a small, distant sphere keeps its radius.
    double nearest = -carom_dot(offset, delta) / speed;
    double inside = radius * radius - carom_square(carom_add_scaled(offset, delta, nearest));
    if (inside <= 0) return false;
    double half = sqrt(inside / speed);
    span->enter = carom_most(nearest - half, 0);
    span->leave = carom_least(nearest + half, 1);
    return span->enter < span->leave;
}

static carom_vec clamped(carom_vec v, carom_vec half) {
    return carom_vec_least(carom_vec_most(v, carom_negate(half)), half);
}

static carom_vec outside(carom_vec point, carom_vec half) {
    return carom_sub(point, clamped(point, half));
}

/// Newton's method, from the fraction `from` toward `to`, for where a point comes within `radius`
/// of the box. Returns `to` if it does not.
static double reach_rounded(carom_vec offset, carom_vec delta, carom_vec half, double radius,
                            double from, double to) {
    double way = to > from ? 1 : -1;
    for (int step = 0; step < MOST_STEPS; step++) {
        carom_vec apart = outside(carom_add_scaled(offset, delta, from), half);
        double distance = carom_length(apart);
        if (distance - radius <= CAROM_ARRIVED + CAROM_ROUNDING * carom_largest(offset)) break;
        double closing = -carom_dot(apart, delta);
        if (way * closing <= 0) return to;
        from += (distance - radius) * distance / closing;
        if (way * (to - from) <= 0) return to;
    }
    return from;
}

static bool narrow_to_rounded(carom_vec offset, carom_vec delta, carom_vec half, double radius,
                              carom_interval *span) {
    span->enter = reach_rounded(offset, delta, half, radius, span->enter, span->leave);
    if (span->enter == span->leave) return false;
    span->leave = reach_rounded(offset, delta, half, radius, span->leave, span->enter);
    carom_vec middle = carom_add_scaled(offset, delta, (span->enter + span->leave) / 2);
    return span->enter < span->leave && carom_square(outside(middle, half)) < radius * radius;
}

/// The middle of what they share, relative to the centre of `b`.
static carom_vec meeting_point(const carom_aligned *a, carom_vec offset, const carom_aligned *b) {
    carom_bounds shared = {clamped(carom_sub(offset, a->half), b->half),
                           clamped(carom_add(offset, a->half), b->half)};
    carom_vec on_b = carom_bounds_center(shared);
    if (b->radius == 0) return on_b;
    carom_vec to_a = outside(carom_sub(offset, on_b), a->half);
    return carom_add_scaled(on_b, to_a, b->radius / (a->radius + b->radius));
}

bool carom_aligned_stretch(const carom_aligned *a, carom_vec shift, carom_vec delta,
                           const carom_aligned *b, double level, carom_interval *span) {
    carom_vec offset = carom_add(shift, carom_sub(a->center, b->center));
    carom_vec half = carom_add(a->half, b->half);
    double radius = a->radius + b->radius + level;
    span->enter = 0;
    span->leave = 1;
    if (!narrow(offset.x, delta.x, half.x + radius, span) ||
        !narrow(offset.y, delta.y, half.y + radius, span) ||
        !narrow(offset.z, delta.z, half.z + radius, span))
        return false;
    if (radius > 0 && !(carom_is_zero(half) ? narrow_to_sphere(offset, delta, radius, span)
                                            : narrow_to_rounded(offset, delta, half, radius, span)))
        return false;
    span->point =
        carom_add(b->center, meeting_point(a, carom_add_scaled(offset, delta, span->enter), b));
    return true;
}
