// The rule for overlap, which the still test and the tests along a path share.
//
// Two shapes overlap when two of their pieces are deeper in each other than CAROM_OVERLAP_DEPTH, or
// the middle of a piece is buried that far in an interior: under a heightfield, or in a volume.
//
// A thin piece, such as a point, can also be deep in a shape at a seam without being deep in any
// one piece. So it overlaps as well if it still touches the shape when nudged toward each corner of
// a cube a little larger than that depth. But a triangle that bounds an interior overlaps instead
// if what is just behind it is buried, so two volumes in one place overlap, and a peg in a hole
// does not.
#pragma once
#include "shape/convex/aligned.h"
#include "shape/kinds/terrain.h"
#include "shape/kinds/volume.h"
#include "shape/pair.h"

enum { CAROM_NUDGES = 8 };

/// A pair in the order that is cheaper to search, relative to the position of the first.
typedef struct {
    carom_placed outer; ///< Its pieces are tested against `inner`. A surface only if both are.
    carom_placed inner;
    carom_vec origin;
    bool swapped; ///< `outer` is `b`.
} carom_pairing;

static inline carom_pairing carom_pairing_of(const carom_placed *a, const carom_placed *b) {
    const carom_shape_info *first = &a->shape->info;
    const carom_shape_info *second = &b->shape->info;
    bool swapped = !second->surface && (first->surface || second->part_count < first->part_count);
    const carom_placed *outer = swapped ? b : a;
    return (carom_pairing){carom_placed_from(outer, outer->position),
                           carom_placed_from(swapped ? a : b, outer->position), outer->position,
                           swapped};
}

static inline bool carom_both_have_surface(const carom_placed *a, const carom_placed *b) {
    return a->shape->info.surface && b->shape->info.surface;
}

static inline bool carom_has_terrain(const carom_shape *shape) {
    return shape->info.kind == CAROM_SHAPE_HEIGHTFIELD || shape->compound.terrain_count > 0;
}

/// Only then need a heightfield's own pieces be tested: anything else meets it from above or aside.
static inline bool carom_both_have_terrain(const carom_placed *a, const carom_placed *b) {
    return carom_has_terrain(a->shape) && carom_has_terrain(b->shape);
}

static inline bool carom_placed_has_interior(const carom_placed *placed) {
    return carom_has_terrain(placed->shape) || carom_has_volume(placed);
}

/// `part` is CAROM_NO_INDEX outside a compound.
static inline bool carom_part_has_interior(const carom_placed *placed, uint32_t part) {
    const carom_shape *shape = placed->shape;
    if (part != CAROM_NO_INDEX) shape = shape->compound.parts[part].shape;
    return carom_has_terrain(shape) || (placed->solid && shape->info.closed);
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
/// Whether a point is more than `depth` inside an interior of the shape. Sets `part`, unless that
/// is NULL, to the lowest that holds it.
bool carom_placed_buries(const carom_placed *shape, carom_vec point, double depth, uint32_t *part);
/// Whether a piece of `owner` overlaps the shape by any of the rules.
bool carom_piece_overlaps(const carom_convex *piece, const carom_placed *owner,
                          const carom_placed *shape);
/// As `carom_pair_gap`, from one piece, but infinite if it is over `limit`. Sets `part` to the
/// shape's.
carom_gap carom_piece_gap(const carom_convex *piece, const carom_placed *shape, double limit,
                          uint32_t *part);
