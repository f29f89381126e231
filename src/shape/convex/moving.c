#include "shape/convex/cast.h"
#include "shape/convex/gap_curve.h"
#include "shape/convex/interval.h"

/// How deep a dip a time of impact may overlook, with room for the error of a gap.
#define IMPACT_TOLERANCE (CAROM_OVERLAP_DEPTH - CAROM_NOISE)

carom_convex carom_moving_at(const carom_moving *moving, double time) {
    carom_convex piece = moving->piece;
    carom_sweep_frame(&moving->sweep, time, &piece.center, &piece.axes);
    if (moving->aabb) piece.axes = carom_aligned_axes(&piece.axes);
    return piece;
}

static double first_crossing(const carom_moving *a, const carom_moving *b, double gap, double from,
                             double to) {
    carom_gap_curve curve;
    carom_gap_curve_init(&curve, a, b, gap, IMPACT_TOLERANCE);
    carom_gap_sample start = carom_gap_curve_at(&curve, from), bracket[2];
    if (start.gap.distance < gap) return from;
    // A little above, since a point that goes through a triangle is never under a gap of zero.
    curve.level += carom_least(CAROM_PRECISION / 4, (start.gap.distance - gap) / 2);
    carom_gap_sample end = carom_gap_curve_at(&curve, to);
    return carom_gap_curve_crossing(&curve, &start, &end, bracket) ? bracket[0].time : INFINITY;
}

/// The first time at which `height + rate t + acceleration t^2 / 2` falls to zero, or INFINITY.
static double time_to_fall(double height, double rate, double acceleration) {
    double discriminant = rate * rate - 2 * acceleration * height;
    if (discriminant < 0) return INFINITY;
    if (rate < 0) return 2 * height / (sqrt(discriminant) - rate);
    return acceleration < 0 ? (rate + sqrt(discriminant)) / -acceleration : INFINITY;
}

/// Conservative advancement for pieces that do not turn. Their separation along the last normal is
/// a quadratic in time, and the gap is never less, so each step goes to that quadratic's root.
static double advance(const carom_moving *a, const carom_moving *b, double gap, double from,
                      double to) {
    enum { MOST_STEPS = 12 }; // A graze takes more, and is left to the general search.
    carom_sweep path = {.velocity = carom_sub(a->sweep.velocity, b->sweep.velocity),
                        .acceleration = carom_sub(a->sweep.acceleration, b->sweep.acceleration)};
    carom_convex piece = a->piece;
    double time = from;
    if (b->piece.core == CAROM_CORE_TRIANGLE) {
        carom_vec start = carom_sweep_travel(&path, from), plane;
        carom_vec chord = carom_sub(carom_sweep_travel(&path, to), start);
        double sag = carom_length(path.acceleration) * (to - from) * (to - from) / 8;
        piece.center = carom_add(a->piece.center, start);
        double fraction =
            carom_approach_triangle(&piece, chord, &b->piece, gap + sag + CAROM_FLUSH, 1, &plane);
        if (isinf(fraction)) return INFINITY;
        time = carom_least(from + (to - from) * fraction, to);
    }
    for (int step = 0; step < MOST_STEPS; step++) {
        carom_vec travel = carom_sweep_travel(&path, time);
        piece.center = carom_add(a->piece.center, travel);
        carom_gap now = carom_convex_gap(&piece, &b->piece);
        // It aims a little short, so that rounding does not carry a point through a flat piece.
        double short_by = CAROM_ARRIVED + CAROM_ROUNDING * carom_largest(travel);
        double excess = now.distance - gap;
        carom_vec velocity = carom_add_scaled(path.velocity, path.acceleration, time);
        double rate = carom_dot(velocity, now.normal);
        if (excess < 0 || (excess <= CAROM_FLUSH / 4 + 2 * short_by && rate < 0 && time > from))
            return time;
        double next = time + time_to_fall(carom_most(excess - short_by, excess / 2), rate,
                                          carom_dot(path.acceleration, now.normal));
        if (next > to) return INFINITY;
        time = next;
    }
    return first_crossing(a, b, gap, time, to);
}

double carom_convex_time_of_impact(const carom_moving *a, const carom_moving *b, double gap,
                                   double from, double to) {
    if (!a->aabb && !b->aabb && carom_is_zero(a->sweep.spin) && carom_is_zero(b->sweep.spin))
        return advance(a, b, gap, from, to);
    carom_moving first = carom_moving_simplified(a), second = carom_moving_simplified(b);
    bool turns = !carom_is_zero(first.sweep.spin) || !carom_is_zero(second.sweep.spin);
    return turns ? first_crossing(a, b, gap, from, to) : advance(&first, &second, gap, from, to);
}

/// Whether there is space between the pieces at some time between two samples at the level.
static bool part_between(const carom_gap_curve *curve, const carom_gap_sample *from,
                         const carom_gap_sample *to) {
    carom_gap_curve touching = *curve;
    touching.level = carom_most(curve->level, 0) + 2 * CAROM_NOISE;
    carom_gap_sample bracket[2];
    carom_gap_sample middle = carom_gap_curve_at(curve, (from->time + to->time) / 2);
    return carom_most(from->gap.distance, middle.gap.distance) >= touching.level ||
           carom_gap_curve_crossing(&touching, from, to, bracket);
}

/// Moves `at` on to just after the next crossing. False if there is none.
static bool cross(const carom_gap_curve *curve, carom_gap_sample *at, const carom_gap_sample *end) {
    carom_gap_sample bracket[2];
    if (!carom_gap_curve_crossing(curve, at, end, bracket)) return false;
    *at = bracket[1];
    return true;
}

void carom_moving_intervals(const carom_moving *a, const carom_moving *b, double level,
                            double tolerance, double from, double to, carom_visit_times visit,
                            void *context) {
    carom_gap_curve curve;
    carom_gap_curve_init(&curve, a, b, level, tolerance);
    carom_gap_sample at = carom_gap_curve_at(&curve, from);
    carom_gap_sample end = to > from ? carom_gap_curve_at(&curve, to) : at;
    if (at.gap.distance >= level && !cross(&curve, &at, &end)) return;
    carom_gap_sample enter = at;
    while (cross(&curve, &at, &end)) {
        carom_gap_sample leave = at;
        bool again = cross(&curve, &at, &end);
        if (again && !part_between(&curve, &leave, &at)) continue;
        visit(context, enter.time, leave.time, enter.gap.point_b);
        if (!again) return;
        enter = at;
    }
    visit(context, enter.time, to, enter.gap.point_b);
}

/// How far `a` is above `b` along the normal in which both are flat, or NAN if there is none.
/// Turns `*up` to that normal, keeping its side. A zero `*up` takes the side that `a` is on.
static double height_at(const carom_moving *a, const carom_moving *b, double time, carom_vec *up) {
    carom_convex first = carom_moving_at(a, time), second = carom_moving_at(b, time);
    carom_vec normal = carom_convex_flat_normal(&first, &second);
    if (carom_is_zero(normal)) return NAN;
    *up =
        carom_times_sign(normal, carom_is_zero(*up) ? carom_core_separation(&first, &second, normal)
                                                    : carom_dot(normal, *up));
    return carom_core_separation(&first, &second, *up) - first.radius - second.radius;
}

double carom_moving_crossing(const carom_moving *a, const carom_moving *b, double from, double to,
                             carom_vec *point) {
    carom_vec up = CAROM_VEC_ZERO;
    if (!(height_at(a, b, from, &up) > CAROM_NOISE)) return INFINITY;
    double height = height_at(a, b, to, &up);
    if (!(height <= CAROM_NOISE)) return INFINITY;
    while (height < -CAROM_ARRIVED && to - from > CAROM_ROUNDING * fabs(to)) {
        double middle = (from + to) / 2, there = height_at(a, b, middle, &up);
        *(there > 0 ? &from : &to) = middle;
        if (!(there > 0)) height = there;
    }
    carom_convex first = carom_moving_at(a, to), second = carom_moving_at(b, to);
    carom_gap gap = carom_convex_gap(&first, &second);
    *point = gap.point_b;
    return gap.distance <= fabs(height) + CAROM_PRECISION ? to : INFINITY;
}
