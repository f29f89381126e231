// The Minkowski difference of two cores, as GJK and EPA explore it. Its signed distance from the
// origin is the gap between the cores.
#pragma once
#include "shape/convex/core.h"

/// A corner of the difference.
typedef struct {
    carom_vec a, b; ///< A vertex of each core, relative to its own centre.
    carom_vec at;   ///< Their difference.
} carom_support;

typedef struct {
    const carom_convex *a, *b;
    carom_vec path;    ///< `a` covers all that it would in moving by this.
    carom_vec offset;  ///< From the centre of `b` to that of `a`.
    double tolerance;  ///< Progress of less than this is rounding.
    double separation; ///< The greatest so far, which is along `normal`.
    carom_vec normal;
    bool early_out; ///< The search may stop once it knows on which side of `level` the gap is.
    double level;
} carom_minkowski;

typedef struct {
    carom_support corners[4];
    int count;
} carom_simplex;

/// The corner that is lowest along `normal`, which is of unit length. Keeps the best separation.
static inline carom_support carom_minkowski_lowest(carom_minkowski *set, carom_vec normal) {
    carom_support corner = {.a = carom_core_support(set->a, carom_negate(normal)),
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
static inline carom_vec carom_support_edge(const carom_support *from, const carom_support *to) {
    return carom_sub(carom_sub(to->a, from->a), carom_sub(to->b, from->b));
}

/// Of unit length or zero, with the corners anticlockwise as seen from its tip.
carom_vec carom_supports_normal(const carom_support *p, const carom_support *q,
                                const carom_support *r);

/// The blend of up to three corners that is nearest to `target`.
carom_support carom_simplex_nearest(const carom_simplex *simplex, carom_vec target);

/// EPA: finds the shallowest way out from a simplex that holds or touches the origin. Leaves it in
/// `set`, and returns the point of the boundary there.
carom_support carom_minkowski_expand(carom_minkowski *set, carom_simplex *simplex);
