#include "shape/convex/cast.h"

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

/// A finite value, or 0 if it is negative. Compilers make a branch of a comparison with a constant.
static inline double positive(double value) {
    return (value + fabs(value)) / 2;
}

/// Whether `a` keeps outside the line from `start` to `end` of a triangle with the normal `front`,
/// by a distance whose square is over `room`, while its centre goes from `from` by `path`.
static inline bool passes_beside(const carom_convex *a, carom_vec from, carom_vec path,
                                 carom_vec start, carom_vec end, carom_vec front, double room) {
    carom_vec outward = carom_cross(carom_sub(end, start), front);
    double clear = carom_dot(carom_sub(from, start), outward) -
                   positive(-carom_dot(path, outward)) - carom_core_reach(a, carom_negate(outward));
    return clear * fabs(clear) > room * carom_square(outward);
}

double carom_approach_triangle(const carom_convex *a, carom_vec delta, const carom_convex *b,
                               double level, double limit, carom_vec *plane) {
    carom_vec front = carom_triangle_normal(&b->axes);
    carom_vec from = carom_sub(a->center, b->center);
    double height = carom_dot(carom_sub(from, b->axes.x), front);
    carom_vec normal = carom_scale(front, copysign(1, height));
    double metre = carom_length(front);
    double room = a->radius + b->radius + level;
    double clearance = fabs(height) - carom_core_reach(a, carom_negate(normal));
    double excess = clearance - room * metre;
    double closing = -carom_dot(delta, normal);
    bool apart = excess > CAROM_PRECISION * metre;
    double fraction = apart ? excess / closing : 0;
    if ((fraction < 0) | (fraction > limit) | (fraction == INFINITY)) return INFINITY;
    if (a->core != CAROM_CORE_HULL && !isinf(limit)) {
        // The higher that the core stays over the plane, the less of its room is left to the side.
        double lowest = positive(clearance - positive(closing) * limit) / metre;
        room = positive(room) + 2 * CAROM_ABUTTING;
        room = positive(room * room - lowest * lowest);
        from = carom_add_scaled(from, delta, fraction);
        carom_vec path = carom_scale(delta, limit - fraction);
        const carom_mat *t = &b->axes;
        if (passes_beside(a, from, path, t->x, t->y, front, room) ||
            passes_beside(a, from, path, t->y, t->z, front, room) ||
            passes_beside(a, from, path, t->z, t->x, front, room))
            return INFINITY;
    }
    if (apart) *plane = (carom_vec){normal.x / metre, normal.y / metre, normal.z / metre};
    return fraction;
}

bool carom_approach_begin(const carom_convex *a, carom_vec delta, const carom_convex *b,
                          double level, double limit, carom_approach *approach) {
    double fraction = 0;
    approach->plane = CAROM_VEC_ZERO;
    approach->start = INFINITY;
    if (b->core == CAROM_CORE_TRIANGLE)
        fraction = carom_approach_triangle(a, delta, b, level, limit, &approach->plane);
    if (isinf(fraction)) return false;
    move_to(a, delta, b, fraction, approach);
    if (fraction == 0) approach->start = approach->gap.distance;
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
