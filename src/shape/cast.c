#include "shape/cast.h"

enum { MOST_STEPS = 64 }; ///< A graze, the slowest case, halves the way left with each step.

/// Motion at a smaller angle than this to a surface, in radians, is along it.
#define PARALLEL 1e-12

static bool heads_in(carom_vec delta, carom_vec normal) {
    return -carom_dot(delta, normal) > PARALLEL * carom_largest(delta);
}

static void move_to(const carom_convex *a, carom_vec delta, const carom_convex *b, double fraction,
                    carom_approach *approach) {
    carom_convex moved = carom_convex_moved(a, delta, fraction);
    approach->fraction = fraction;
    approach->gap = carom_convex_gap(&moved, b);
}

/// Whether `a`, with its centre anywhere from `from` to `to`, stays more than `room` outside one of
/// a triangle's edges. `normal` is that of `carom_triangle_normal`, at any length.
static bool passes_beside(const carom_convex *a, carom_vec from, carom_vec to,
                          const carom_mat *corners, carom_vec normal, double room) {
    const carom_vec loop[4] = {corners->x, corners->y, corners->z, corners->x};
    bool beside = false;
    for (int i = 0; i < 3; i++) {
        carom_vec outward = carom_cross(carom_sub(loop[i + 1], loop[i]), normal);
        double clear = carom_least(carom_dot(from, outward), carom_dot(to, outward)) -
                       carom_dot(loop[i], outward) - carom_core_reach(a, carom_negate(outward));
        beside |= clear * fabs(clear) > room * room * carom_square(outward);
    }
    return beside;
}

/// The first fraction at which `a` is near enough to a triangle's plane, or INFINITY if it is
/// never near enough to the triangle.
static double reach_plane(const carom_convex *a, carom_vec delta, const carom_convex *b,
                          double level, double limit, carom_vec *plane) {
    carom_vec front = carom_triangle_normal(&b->axes);
    carom_vec from = carom_sub(a->center, b->center);
    double height = carom_dot(carom_sub(from, b->axes.x), front);
    carom_vec normal = carom_scale(front, copysign(1, height));
    double metre = carom_length(front);
    double room = a->radius + b->radius + level;
    double excess = fabs(height) - carom_core_reach(a, carom_negate(normal)) - room * metre;
    double fraction = 0;
    if (excess > CAROM_PRECISION * metre) {
        double closing = -carom_dot(delta, normal);
        fraction = excess / closing;
        if (closing <= 0 || fraction > limit) return INFINITY;
        *plane = (carom_vec){normal.x / metre, normal.y / metre, normal.z / metre};
    }
    if (a->core == CAROM_CORE_HULL || isinf(limit)) return fraction;
    return passes_beside(a, carom_add_scaled(from, delta, fraction),
                         carom_add_scaled(from, delta, limit), &b->axes, front,
                         carom_most(room, 0) + 4 * CAROM_OVERLAP_DEPTH)
               ? INFINITY
               : fraction;
}

bool carom_approach_begin(const carom_convex *a, carom_vec delta, const carom_convex *b,
                          double level, double limit, carom_approach *approach) {
    double fraction = 0;
    approach->plane = CAROM_VEC_ZERO;
    if (b->core == CAROM_CORE_TRIANGLE)
        fraction = reach_plane(a, delta, b, level, limit, &approach->plane);
    if (isinf(fraction)) return false;
    move_to(a, delta, b, fraction, approach);
    return true;
}

bool carom_approach_advance(const carom_convex *a, carom_vec delta, const carom_convex *b,
                            double level, double limit, carom_approach *approach) {
    for (int step = 0; step < MOST_STEPS; step++) {
        double excess = approach->gap.distance - level;
        double rounding = CAROM_ROUNDING * approach->fraction * carom_largest(delta);
        if (excess <= CAROM_ARRIVED + rounding) return true;
        // Rounding can carry a point just through a flat piece, where it seems to be leaving.
        if (!heads_in(delta, approach->gap.normal)) return excess <= CAROM_PRECISION / 2 + rounding;
        double next = approach->fraction - excess / carom_dot(delta, approach->gap.normal);
        if (next > limit) return false;
        approach->plane = approach->gap.normal;
        move_to(a, delta, b, next, approach);
    }
    return true;
}

/// Cores that meet at an edge or corner are parted by many normals, and `a` is free if it heads
/// into any but the one in `start`. A short step shows which one matters.
static bool slips_past(const carom_convex *a, carom_vec delta, const carom_convex *b,
                       const carom_gap *start) {
    if (start->distance + a->radius + b->radius > CAROM_FLUSH) return false;
    carom_approach probe;
    move_to(a, delta, b, CAROM_NOISE / -carom_dot(delta, start->normal), &probe);
    carom_vec normal = probe.gap.normal;
    bool went_through = carom_dot(normal, start->normal) < PARALLEL - 1;
    double separation = carom_core_separation(a, b, normal) - a->radius - b->radius;
    return !went_through && !heads_in(delta, normal) &&
           separation >= start->distance - CAROM_PRECISION / 2;
}

double carom_convex_cast(const carom_convex *a, carom_vec delta, const carom_convex *b, double gap,
                         double limit) {
    carom_approach approach;
    if (!carom_approach_begin(a, delta, b, gap, limit, &approach)) return INFINITY;
    if (approach.fraction == 0 && approach.gap.distance <= gap + CAROM_PRECISION / 2) {
        bool blocked =
            heads_in(delta, approach.gap.normal) && !slips_past(a, delta, b, &approach.gap);
        return blocked ? 0 : INFINITY;
    }
    return carom_approach_advance(a, delta, b, gap, limit, &approach) ? approach.fraction
                                                                      : INFINITY;
}
