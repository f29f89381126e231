#include "shape/convex/gap_curve.h"
#include "shape/convex/core.h"

/// A crossing is bracketed to this many seconds, as well as to CAROM_PRECISION of gap.
#define TIME_PRECISION 1e-8
/// In radians. Over more turning than this the gap may cross so often that a secant is no guide.
#define SECANT_ANGLE 0.5

typedef carom_gap_sample sample;

static carom_vec frame_spin(const carom_moving *moving) {
    return moving->aabb ? CAROM_VEC_ZERO : moving->sweep.spin;
}

void carom_gap_curve_init(carom_gap_curve *curve, const carom_moving *a, const carom_moving *b,
                          double level, double tolerance) {
    carom_moving *pieces = curve->pieces;
    pieces[0] = carom_moving_simplified(a);
    pieces[1] = carom_moving_simplified(b);
    curve->frame_count = carom_equal(frame_spin(&pieces[0]), frame_spin(&pieces[1])) ? 1 : 2;
    for (int i = 0; i < curve->frame_count; i++)
        curve->frames[i] = carom_frame_of(&pieces[0], &pieces[1], frame_spin(&pieces[i]));
    curve->level = level;
    curve->tolerance = tolerance;
}

carom_gap_sample carom_gap_curve_at(const carom_gap_curve *curve, double time) {
    carom_convex pieces[2];
    carom_mat turns[2];
    for (int i = 0; i < 2; i++) {
        const carom_moving *moving = &curve->pieces[i];
        pieces[i] = moving->aabb ? carom_moving_at(moving, time) : moving->piece;
        turns[i] = moving->aabb ? CAROM_MAT_IDENTITY
                                : carom_sweep_frame(&moving->sweep, time, &pieces[i].center,
                                                    &pieces[i].axes);
    }
    carom_gap gap = carom_convex_gap(&pieces[0], &pieces[1]);
    return (sample){time,
                    gap,
                    {carom_mat_apply_transposed(&turns[0], gap.normal),
                     carom_mat_apply_transposed(&turns[1], gap.normal)}};
}

static bool is_under(const carom_gap_curve *curve, const sample *at) {
    return at->gap.distance < curve->level;
}

/// The least of `lerp(start, end, s) - sag s (1 - s)`, for `s` from 0 to 1.
static double lowest_of_sagging(double start, double end, double sag) {
    double rise = end - start;
    if (sag <= fabs(rise)) return carom_least(start, end);
    return start - (sag - rise) * (sag - rise) / (4 * sag);
}

/// The gap is at least the separation along any direction. This tries the normal of each end for as
/// long as it lasts, and then a direction that goes evenly from one to the other.
static bool stays_over_in(const carom_gap_curve *curve, int which, const sample *from,
                          const sample *to) {
    const carom_frame *frame = &curve->frames[which];
    double step = to->time - from->time;
    // Opposed normals may mean that one has gone through the other, however shallow the dip.
    bool opposed = carom_dot(from->normals[which], to->normals[which]) < -0.5;
    double floor = curve->level - (opposed ? CAROM_PRECISION / 10 : curve->tolerance);
    carom_motion_bounds first = carom_frame_bounds(frame, from->time, step, &from->gap.normal);
    double first_room = from->gap.distance - floor, last_room = to->gap.distance - floor;
    if (first_room >= first.travel) return true;
    carom_motion_bounds last = carom_frame_bounds(frame, to->time, step, &to->gap.normal);
    if (first_room * last.speed + last_room * first.speed >= step * first.speed * last.speed)
        return true;

    double swerve = carom_distance(from->normals[which], to->normals[which]);
    double speed = carom_frame_bounds(frame, from->time + step / 2, step / 2, NULL).speed;
    double sag = (swerve * speed + carom_most(first.outward, last.outward) * step / 2) * step;
    // That direction is shorter than 1 on the way, which flatters cores that are in each other.
    double radii = curve->pieces[0].piece.radius + curve->pieces[1].piece.radius;
    double shortest = sqrt(carom_most(1 - swerve * swerve / 4, 0));
    if (floor + radii < 0) floor = (floor + radii) * shortest - radii;
    return lowest_of_sagging(from->gap.distance, to->gap.distance, sag) >= floor;
}

static bool stays_over(const carom_gap_curve *curve, const sample *from, const sample *to) {
    for (int i = curve->frame_count; i-- > 0;)
        if (stays_over_in(curve, i, from, to)) return true;
    return false;
}

static double ceiling_of(const carom_gap_curve *curve) {
    return curve->level + CAROM_INTERVAL_TOLERANCE;
}

/// Whether they are too deep in each other to part in the time.
static bool stays_deep(const carom_gap_curve *curve, const sample *from, const sample *to) {
    double reach = (to->time - from->time) / 2;
    double room = ceiling_of(curve) - (from->gap.distance + to->gap.distance) / 2;
    for (int i = 0; i < curve->frame_count; i++)
        if (carom_frame_bounds(&curve->frames[i], from->time + reach, reach, NULL).speed * reach <=
            room)
            return true;
    return false;
}

/// Whether they only slide, within `reach` seconds of a sample: they move too little along its
/// normal to part, and still meet when shifted to each corner of a square round all their travel.
static bool slides(const carom_gap_curve *curve, const carom_frame *frame, const sample *at,
                   double reach) {
    double lift = carom_frame_bounds(frame, at->time, reach, &at->gap.normal).travel;
    double level = ceiling_of(curve) - lift;
    if (at->gap.distance >= level) return false;
    double travel = carom_frame_bounds(frame, at->time, reach, NULL).travel;
    carom_vec side = carom_perpendicular(at->gap.normal), other = carom_cross(side, at->gap.normal);
    carom_convex a = carom_moving_at(&curve->pieces[0], at->time);
    carom_convex b = carom_moving_at(&curve->pieces[1], at->time);
    for (int corner = 0; corner < 4; corner++) {
        carom_vec shift = carom_add(carom_scale(side, corner & 1 ? 1 : -1),
                                    carom_scale(other, corner & 2 ? 1 : -1));
        carom_convex shifted = carom_convex_moved(&a, shift, travel);
        if (!carom_convex_nearer(&shifted, &b, level)) return false;
    }
    return true;
}

/// Whether the deepest point of one piece's core stays near the other piece, within `reach` seconds
/// of a sample, as the lowest corner of a wheel does. The gap is convex along its path's chord.
static bool witness_stays(const carom_gap_curve *curve, int owner, const sample *at, double reach) {
    const carom_moving *own = &curve->pieces[owner], *other = &curve->pieces[1 - owner];
    if (own->aabb || other->aabb) return false;
    double radius = own->piece.radius;
    carom_vec point = owner == 0 ? carom_add_scaled(at->gap.point_a, at->gap.normal, radius)
                                 : carom_add_scaled(at->gap.point_b, at->gap.normal, -radius);
    carom_sweep since = carom_sweep_from(&own->sweep, at->time);
    carom_moving ball = {.piece = {.core = CAROM_CORE_POINT, .radius = radius}, own->sweep};
    ball.piece.center = carom_sweep_point(&since, point, -at->time);
    ball = carom_moving_simplified(&ball);
    carom_frame frame = carom_frame_of(&ball, other, other->sweep.spin);
    double sag = carom_frame_bounds(&frame, at->time, reach, NULL).acceleration * reach * reach / 2;
    double level = ceiling_of(curve) - sag;
    if (at->gap.distance - sag >= level) return false;
    for (int end = -1; end <= 1; end += 2) {
        carom_convex a = carom_moving_at(&ball, at->time + end * reach);
        carom_convex b = carom_moving_at(other, at->time + end * reach);
        if (carom_convex_gap(&a, &b).distance >= level) return false;
    }
    return true;
}

static bool stays_shallow(const carom_gap_curve *curve, const sample *at, double reach) {
    for (int i = curve->frame_count; i-- > 0;)
        if (slides(curve, &curve->frames[i], at, reach)) return true;
    return witness_stays(curve, 0, at, reach) || witness_stays(curve, 1, at, reach);
}

/// Closes in on some crossing within the bracket, by false position with Anderson and Bjorck's
/// weights. No guess is quite at an end, so that the far end closes in too.
static void narrow(const carom_gap_curve *curve, sample bracket[2]) {
    enum { SECANTS_TO_A_BISECTION = 6 };
    double weights[2] = {bracket[0].gap.distance - curve->level,
                         bracket[1].gap.distance - curve->level};
    for (int step = 1, last = -1;; step++) {
        double width = bracket[1].time - bracket[0].time;
        double rise = fabs(bracket[1].gap.distance - bracket[0].gap.distance);
        double wanted = carom_least(CAROM_PRECISION / 2 / rise, TIME_PRECISION / width);
        if (wanted >= 1 || width <= CAROM_ROUNDING * fabs(bracket[1].time)) return;
        double share = step % SECANTS_TO_A_BISECTION ? weights[0] / (weights[0] - weights[1]) : 0.5;
        share = carom_clamp(share, wanted / 2, 1 - wanted / 2);
        sample guess = carom_gap_curve_at(curve, bracket[0].time + width * share);
        int side = is_under(curve, &guess) == is_under(curve, &bracket[0]) ? 0 : 1;
        double excess = guess.gap.distance - curve->level;
        if (side == last)
            weights[1 - side] *=
                fabs(excess) < fabs(weights[side]) ? 1 - excess / weights[side] : 0.5;
        weights[side] = excess;
        bracket[side] = guess;
        last = side;
    }
}

bool carom_gap_curve_crossing(const carom_gap_curve *curve, const carom_gap_sample *from,
                              const carom_gap_sample *to, carom_gap_sample bracket[2]) {
    double reach = (to->time - from->time) / 2;
    bool under = is_under(curve, from), crossed = under != is_under(curve, to);
    bool indivisible = reach <= CAROM_ROUNDING * fabs(to->time);
    if (crossed) {
        double turning =
            carom_length(curve->pieces[0].sweep.spin) + carom_length(curve->pieces[1].sweep.spin);
        if (indivisible || 2 * reach * turning <= SECANT_ANGLE) {
            bracket[0] = *from;
            bracket[1] = *to;
            narrow(curve, bracket);
            sample before = bracket[0]; // There may be an earlier one.
            carom_gap_curve_crossing(curve, from, &before, bracket);
            return true;
        }
    } else if (indivisible || (under ? stays_deep : stays_over)(curve, from, to)) {
        return false;
    }
    sample middle = carom_gap_curve_at(curve, from->time + reach);
    if (under && !crossed && is_under(curve, &middle) && stays_shallow(curve, &middle, reach))
        return false;
    return carom_gap_curve_crossing(curve, from, &middle, bracket) ||
           carom_gap_curve_crossing(curve, &middle, to, bracket);
}
