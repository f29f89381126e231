// The cores of convex pieces, without their radii, and the ways to find the gap between two.
//
// The gap is the greatest separation along any direction, whether the cores are apart or not. So
// each method reports a direction and the separation along it, and none can overstate a gap.
#pragma once
#include "math/tolerance.h"
#include "shape/convex/convex.h"
#include <float.h>

/// Features this near are flush: the way from one to the other is rounding, and gives no normal.
#define CAROM_FLUSH (0.4 * CAROM_PRECISION)
/// Where an advance stops: far finer than is promised, so that of two flush pieces the one that is
/// met squarely comes first.
#define CAROM_ARRIVED (CAROM_PRECISION / 1000)
/// Pieces this near touch, as far as the rules for seams and for the start of a cast go.
#define CAROM_ABUTTING (2 * CAROM_OVERLAP_DEPTH)
/// The error of a few operations, as a share of the largest number in them.
#define CAROM_ROUNDING (4 * DBL_EPSILON)

/// Not of unit length. The corners run anticlockwise as seen from its tip.
static inline carom_vec carom_triangle_normal(const carom_mat *corners) {
    return carom_true_cross(carom_sub(corners->y, corners->x), carom_sub(corners->z, corners->x));
}

/// Whether the core is an axis-aligned box, as every point and upright segment is too.
static inline bool carom_aligned_half_size(const carom_convex *piece, carom_vec *half) {
    const carom_mat *axes = &piece->axes;
    switch (piece->core) {
    case CAROM_CORE_POINT: *half = CAROM_VEC_ZERO; return true;
    case CAROM_CORE_SEGMENT: *half = carom_vec_abs(axes->y); return carom_is_axial(axes->y);
    case CAROM_CORE_BOX: *half = carom_half_size(axes); return carom_is_aligned(axes);
    default: return false;
    }
}

static inline carom_bounds carom_triangle_bounds(const carom_mat *corners) {
    return (carom_bounds){carom_vec_least(carom_vec_least(corners->x, corners->y), corners->z),
                          carom_vec_most(carom_vec_most(corners->x, corners->y), corners->z)};
}

static inline carom_convex carom_convex_moved(const carom_convex *piece, carom_vec delta,
                                              double fraction) {
    carom_convex moved = *piece;
    moved.center = carom_add_scaled(piece->center, delta, fraction);
    return moved;
}

static inline carom_gap carom_gap_reversed(carom_gap gap) {
    return (carom_gap){gap.distance, carom_negate(gap.normal), gap.point_b, gap.point_a};
}

static inline size_t carom_core_vertex_count(const carom_convex *piece) {
    static const size_t counts[] = {[CAROM_CORE_POINT] = 1,
                                    [CAROM_CORE_SEGMENT] = 2,
                                    [CAROM_CORE_TRIANGLE] = 3,
                                    [CAROM_CORE_BOX] = 8};
    return piece->core == CAROM_CORE_HULL ? piece->hull->vertex_count : counts[piece->core];
}

/// The piece's `center` is included.
static inline carom_vec carom_core_vertex(const carom_convex *piece, size_t index) {
    carom_vec local = {index & 1 ? 1 : -1, index & 2 ? 1 : -1, index & 4 ? 1 : -1};
    if (piece->core == CAROM_CORE_POINT) return piece->center;
    if (piece->core == CAROM_CORE_SEGMENT) local = (carom_vec){0, local.x, 0};
    if (piece->core == CAROM_CORE_TRIANGLE) local = (carom_vec){index == 0, index == 1, index == 2};
    if (piece->core == CAROM_CORE_HULL) local = piece->hull->vertices[index];
    return carom_add(piece->center, carom_mat_apply(&piece->axes, local));
}

/// The axes of the axis-aligned box round a box with these.
static inline carom_mat carom_aligned_axes(const carom_mat *axes) {
    carom_vec half = carom_half_size(axes);
    return (carom_mat){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
}

/// A vertex of the core that is furthest along `direction`, relative to the piece's `center`.
carom_vec carom_core_support(const carom_convex *piece, carom_vec direction);

/// How far the core goes along `direction` from the piece's `center`.
static inline double carom_core_reach(const carom_convex *piece, carom_vec direction) {
    if (piece->core == CAROM_CORE_POINT) return 0;
    if (piece->core == CAROM_CORE_SEGMENT) return fabs(carom_dot(piece->axes.y, direction));
    carom_vec along = carom_mat_apply_transposed(&piece->axes, direction);
    if (piece->core == CAROM_CORE_TRIANGLE) return carom_greatest_part(along);
    if (piece->core == CAROM_CORE_BOX) return fabs(along.x) + fabs(along.y) + fabs(along.z);
    return carom_dot(carom_core_support(piece, direction), direction);
}

/// How far the core of `a` lies beyond that of `b` along `normal`.
static inline double carom_core_separation(const carom_convex *a, const carom_convex *b,
                                           carom_vec normal) {
    return carom_dot(carom_sub(a->center, b->center), normal) -
           carom_core_reach(a, carom_negate(normal)) - carom_core_reach(b, normal);
}

/// The same for the whole pieces, along a `normal` of unit length.
static inline double carom_convex_clearance(const carom_convex *a, const carom_convex *b,
                                            carom_vec normal) {
    return -carom_convex_extent(a, carom_negate(normal)) - carom_convex_extent(b, normal);
}

/// The thickness of the whole piece along a `direction` of unit length.
static inline double carom_convex_width(const carom_convex *piece, carom_vec direction) {
    return carom_core_reach(piece, direction) + carom_core_reach(piece, carom_negate(direction)) +
           2 * piece->radius;
}

/// A piece with few vertices that holds this one: itself, or the box round a big hull.
carom_convex carom_convex_coarse(const carom_convex *piece);
/// A point well inside the piece.
carom_vec carom_convex_middle(const carom_convex *piece);
/// The face normal that is nearest to `direction`, or zero if the piece has no face.
carom_vec carom_convex_nearest_face(const carom_convex *piece, carom_vec direction);
/// Some direction of unit length at right angles to `v`; up if `v` is zero.
carom_vec carom_perpendicular(carom_vec v);

/// The gap between cores, neither a hull, by separating axes. False if no face or pair of edges
/// proves to be nearest.
bool carom_core_gap_by_sat(const carom_convex *a, const carom_convex *b, carom_gap *gap);
/// Whether the gap between two pieces is under `level`, which needs no points to be found.
bool carom_convex_nearer(const carom_convex *a, const carom_convex *b, double level);
/// The gap between any two cores, by GJK and EPA.
carom_gap carom_core_gap_by_gjk(const carom_convex *a, const carom_convex *b);
/// The same for all that the core of `a` covers as it moves by `path`.
double carom_core_swept_gap(const carom_convex *a, carom_vec path, const carom_convex *b,
                            carom_vec *normal);
/// Whether the gap between cores is under `level`, by as little of the search as will tell.
bool carom_core_nearer_by_gjk(const carom_convex *a, const carom_convex *b, double level);
