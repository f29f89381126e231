#include "shape/cast.h"

enum { MOST_STEPS = 64 }; ///< A graze, the slowest case, halves the way left with each step.

/// Motion at a smaller angle than this to a surface, in radians, is along it.
#define PARALLEL 1e-12
/// Far finer than promised, so that of two flush pieces the one that is met squarely comes first.
#define ARRIVED (CAROM_PRECISION / 1000)

static bool heads_in(carom_vec delta, carom_vec normal) {
    return -carom_dot(delta, normal) > PARALLEL * carom_largest(delta);
}

static void move_to(const carom_convex *a, carom_vec delta, const carom_convex *b, double fraction,
                    carom_approach *approach) {
    carom_convex moved = carom_convex_moved(a, delta, fraction);
    approach->fraction = fraction;
    approach->gap = carom_convex_gap(&moved, b);
}

bool carom_approach_begin(const carom_convex *a, carom_vec delta, const carom_convex *b,
                          double level, double limit, carom_approach *approach) {
    double fraction = 0;
    approach->plane = CAROM_VEC_ZERO;
    if (b->core == CAROM_CORE_TRIANGLE) {
        carom_vec normal = carom_normalized(carom_triangle_normal(&b->axes));
        carom_vec offset = carom_sub(carom_sub(a->center, b->center), b->axes.x);
        normal = carom_times_sign(normal, carom_dot(offset, normal));
        double excess = carom_core_separation(a, b, normal) - a->radius - b->radius - level;
        if (excess > CAROM_PRECISION) {
            double closing = -carom_dot(delta, normal);
            if (closing <= 0) return false;
            fraction = excess / closing;
            if (fraction > limit) return false;
            approach->plane = normal;
        }
    }
    move_to(a, delta, b, fraction, approach);
    return true;
}

bool carom_approach_advance(const carom_convex *a, carom_vec delta, const carom_convex *b,
                            double level, double limit, carom_approach *approach) {
    for (int step = 0; step < MOST_STEPS; step++) {
        double excess = approach->gap.distance - level;
        double rounding = CAROM_ROUNDING * approach->fraction * carom_largest(delta);
        if (excess <= ARRIVED + rounding) return true;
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
