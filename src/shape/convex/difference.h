// The set of all differences between a point of one core and a point of another, as GJK and EPA
// explore it. Its signed distance from the origin is the gap between the cores.
#pragma once
#include "shape/convex/core.h"

typedef struct {
    carom_vec a, b; ///< A vertex of each core, relative to its own centre.
    carom_vec at;   ///< Their difference.
} carom_corner;

typedef struct {
    const carom_convex *a, *b;
    carom_vec path;    ///< `a` covers all that it would in moving by this.
    carom_vec offset;  ///< From the centre of `b` to that of `a`.
    double tolerance;  ///< Progress of less than this is rounding.
    double separation; ///< The greatest so far, which is along `normal`.
    carom_vec normal;
    bool sifting; ///< The search may stop once it knows on which side of `level` the gap is.
    double level;
} carom_difference;

typedef struct {
    carom_corner corners[4];
    int count;
} carom_simplex;

/// The corner that is lowest along `normal`, which is of unit length. Keeps the best separation.
static inline carom_corner carom_difference_lowest(carom_difference *set, carom_vec normal) {
    carom_corner corner = {.a = carom_core_support(set->a, carom_negate(normal)),
                           .b = carom_core_support(set->b, normal)};
    if (carom_dot(set->path, normal) < 0) corner.a = carom_add(corner.a, set->path);
    corner.at = carom_add(carom_sub(set->offset, corner.b), corner.a);
    double separation = carom_dot(corner.at, normal);
    if (separation > set->separation) {
        set->separation = separation;
        set->normal = normal;
    }
    return corner;
}

/// Taken core by core, so that a tiny edge of one keeps its direction beside a huge other.
static inline carom_vec carom_corner_edge(const carom_corner *from, const carom_corner *to) {
    return carom_sub(carom_sub(to->a, from->a), carom_sub(to->b, from->b));
}

/// Of unit length or zero, with the corners anticlockwise as seen from its tip.
carom_vec carom_corners_normal(const carom_corner *p, const carom_corner *q, const carom_corner *r);

/// The blend of up to three corners that is nearest to `target`.
carom_corner carom_simplex_nearest(const carom_simplex *simplex, carom_vec target);

/// EPA: finds the shallowest way out from a simplex that holds or touches the origin. Leaves it in
/// `set`, and returns the point of the boundary there.
carom_corner carom_difference_expand(carom_difference *set, carom_simplex *simplex);
