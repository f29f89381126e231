// The rule for overlap, which the still test and the test along a path share.
//
// Two shapes overlap when two of their pieces are deeper in each other than CAROM_OVERLAP_DEPTH, or
// the middle of a piece is that far under a heightfield. A thin piece, such as a point, can also be
// deep in a shape at a seam without being deep in any one piece. So it overlaps as well if it still
// touches the shape when nudged toward each corner of a cube a little larger than that depth.
#pragma once
#include "shape/convex/aligned.h"
#include "shape/kinds/terrain.h"
#include "shape/pair.h"

enum { CAROM_NUDGES = 8 };

/// A pair in the order that is cheaper to search, relative to the position of the first.
typedef struct {
    carom_placed outer; ///< Has no surface. Each of its pieces is tested against `inner`.
    carom_placed inner;
    carom_vec origin;
    bool swapped; ///< `outer` is `b`.
} carom_pairing;

static inline carom_pairing carom_pairing_of(const carom_placed *a, const carom_placed *b) {
    const carom_shape_info *first = &a->shape->info;
    const carom_shape_info *second = &b->shape->info;
    CAROM_ASSERT(!first->surface || !second->surface);
    bool swapped = first->surface || (!second->surface && second->part_count < first->part_count);
    const carom_placed *outer = swapped ? b : a;
    return (carom_pairing){carom_placed_from(outer, outer->position),
                           carom_placed_from(swapped ? a : b, outer->position), outer->position,
                           swapped};
}

/// False unless the shape is one of those in aligned.h. The result is relative to its position.
static inline bool carom_aligned_from_shape(const carom_placed *placed, carom_aligned *aligned) {
    const carom_shape_info *info = &placed->shape->info;
    const carom_mat *basis = &placed->basis;
    if (info->kind == CAROM_SHAPE_SPHERE || info->kind == CAROM_SHAPE_CAPSULE) {
        aligned->center = CAROM_VEC_ZERO;
        aligned->half = carom_vec_abs(carom_scale(basis->y, info->height / 2 - info->radius));
        aligned->radius = info->radius * carom_length(basis->y);
        return carom_is_axial(aligned->half);
    }
    if (info->kind != CAROM_SHAPE_AABB &&
        (info->kind != CAROM_SHAPE_BOX || !carom_is_aligned(basis)))
        return false;
    carom_mat sizes = {carom_vec_abs(basis->x), carom_vec_abs(basis->y), carom_vec_abs(basis->z)};
    aligned->center = carom_mat_apply(basis, info->sphere.center);
    aligned->half = carom_mat_apply(&sizes, carom_scale(carom_bounds_size(info->bounds), 0.5));
    aligned->radius = 0;
    return true;
}

static inline carom_vec carom_nudge(int corner) {
    const double step = 1.1 * CAROM_OVERLAP_DEPTH;
    return (carom_vec){corner & 1 ? step : -step, corner & 2 ? step : -step,
                       corner & 4 ? step : -step};
}

static inline bool carom_convex_is_thin(const carom_convex *piece) {
    return carom_convex_inradius(piece) <= 2 * CAROM_OVERLAP_DEPTH;
}

/// Whether the piece is thin, and inside the shape by the rule for seams.
bool carom_convex_in_seam(const carom_convex *piece, const carom_placed *shape);
