#include "shape/convex/aligned.h"

enum { MOST_STEPS = 64 };

static inline bool narrow(double start, double rate, double room, carom_interval *interval) {
    if (fabs(start) < room && fabs(start + rate) < room) return true;
    if (rate == 0) return false;
    double ahead = copysign(1, rate) * room;
    interval->enter = carom_most(interval->enter, (-ahead - start) / rate);
    interval->leave = carom_least(interval->leave, (ahead - start) / rate);
    return interval->enter < interval->leave;
}

static bool narrow_to_sphere(carom_vec offset, carom_vec delta, double radius,
                             carom_interval *interval) {
    double speed = carom_square(delta);
    if (speed < DBL_MIN) return carom_square(offset) < radius * radius;
    // Measured from the nearest approach, so that a small, distant sphere keeps its radius.
    double nearest = -carom_dot(offset, delta) / speed;
    double inside = radius * radius - carom_square(carom_add_scaled(offset, delta, nearest));
    if (inside <= 0) return false;
    double half = sqrt(inside / speed);
    interval->enter = carom_most(nearest - half, 0);
    interval->leave = carom_least(nearest + half, 1);
    return interval->enter < interval->leave;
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
                              carom_interval *interval) {
    interval->enter = reach_rounded(offset, delta, half, radius, interval->enter, interval->leave);
    if (interval->enter == interval->leave) return false;
    interval->leave = reach_rounded(offset, delta, half, radius, interval->leave, interval->enter);
    carom_vec middle = carom_add_scaled(offset, delta, (interval->enter + interval->leave) / 2);
    return interval->enter < interval->leave &&
           carom_square(outside(middle, half)) < radius * radius;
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

bool carom_aligned_interval(const carom_aligned *a, carom_vec shift, carom_vec delta,
                            const carom_aligned *b, double level, carom_interval *interval) {
    carom_vec offset = carom_add(shift, carom_sub(a->center, b->center));
    carom_vec half = carom_add(a->half, b->half);
    double radius = a->radius + b->radius + level;
    interval->enter = 0;
    interval->leave = 1;
    if (!narrow(offset.x, delta.x, half.x + radius, interval) ||
        !narrow(offset.y, delta.y, half.y + radius, interval) ||
        !narrow(offset.z, delta.z, half.z + radius, interval))
        return false;
    if (radius > 0 &&
        !(carom_is_zero(half) ? narrow_to_sphere(offset, delta, radius, interval)
                              : narrow_to_rounded(offset, delta, half, radius, interval)))
        return false;
    interval->point =
        carom_add(b->center, meeting_point(a, carom_add_scaled(offset, delta, interval->enter), b));
    return true;
}
