// The leaves of a placed shape, their pieces and their bounds.
#include "shape/kinds/search.h"

carom_placed carom_leaf_at(const carom_placed *placed, size_t index) {
    if (placed->shape->info.kind != CAROM_SHAPE_COMPOUND) return *placed;
    const carom_part *part = &placed->shape->compound.parts[index];
    return (carom_placed){part->shape, carom_placed_point(placed, part->position),
                          carom_mat_product(&placed->basis, &placed->shape->compound.bases[index]),
                          placed->solid};
}

carom_convex carom_leaf_piece(const carom_placed *leaf, uint32_t part) {
    const carom_shape_info *info = &leaf->shape->info;
    const carom_mat *basis = &leaf->basis;
    if (info->kind == CAROM_SHAPE_HULL)
        return (carom_convex){CAROM_CORE_HULL,    0,    leaf->position, *basis,
                              &leaf->shape->hull, part, CAROM_NO_INDEX};
    if (info->round) {
        double half = info->height / 2 - info->radius;
        carom_mat axes = {CAROM_VEC_ZERO, carom_scale(basis->y, half), CAROM_VEC_ZERO};
        return (carom_convex){half > 0 ? CAROM_CORE_SEGMENT : CAROM_CORE_POINT,
                              info->radius * carom_length(basis->y),
                              leaf->position,
                              axes,
                              NULL,
                              part,
                              CAROM_NO_INDEX};
    }
    carom_convex box = carom_placed_box(leaf, info->bounds);
    if (info->kind == CAROM_SHAPE_AABB) box.axes = carom_aligned_axes(&box.axes);
    box.part = part;
    return box;
}

carom_moving carom_leaf_moving(const carom_placed *leaf, uint32_t part, const carom_sweep *sweep) {
    carom_moving moving = {carom_leaf_piece(leaf, part), *sweep, false};
    moving.aabb = leaf->shape->info.kind == CAROM_SHAPE_AABB && !carom_is_zero(sweep->spin);
    if (moving.aabb) moving.piece.axes = carom_placed_box(leaf, leaf->shape->info.bounds).axes;
    return moving;
}

carom_convex carom_piece_at(const carom_placed *placed, size_t index) {
    if (carom_is_piece(placed->shape)) return carom_leaf_piece(placed, CAROM_NO_INDEX);
    carom_placed leaf = carom_leaf_at(placed, index);
    return carom_leaf_piece(&leaf, (uint32_t)index);
}

static carom_bounds placed_box(const carom_placed *leaf, carom_bounds box) {
    return carom_bounds_moved(carom_bounds_mapped(&leaf->basis, box), leaf->position);
}

carom_bounds carom_leaf_bounds(const carom_placed *leaf) {
    const carom_shape_info *info = &leaf->shape->info;
    if (!info->round && info->kind != CAROM_SHAPE_HULL) return placed_box(leaf, info->bounds);
    carom_convex piece = carom_leaf_piece(leaf, CAROM_NO_INDEX);
    return carom_convex_bounds(&piece);
}

static carom_bounds leaf_reach(const carom_placed *leaf) {
    if (leaf->shape->info.kind != CAROM_SHAPE_HEIGHTFIELD) return carom_leaf_bounds(leaf);
    carom_bounds box = leaf->shape->info.bounds;
    box.min.y -= CAROM_TERRAIN_DEPTH / carom_length(leaf->basis.y);
    return placed_box(leaf, box);
}

/// Relative to the shape's position.
static carom_bounds round_leaves(const carom_placed *placed,
                                 carom_bounds (*bounds_of)(const carom_placed *)) {
    carom_placed centred = {placed->shape, CAROM_VEC_ZERO, placed->basis, false};
    if (placed->shape->info.kind != CAROM_SHAPE_COMPOUND) return bounds_of(&centred);
    carom_bounds box = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < placed->shape->info.part_count; i++) {
        carom_placed leaf = carom_leaf_at(&centred, i);
        box = carom_bounds_union(box, bounds_of(&leaf));
    }
    return box;
}

carom_bounds carom_placed_reach(const carom_placed *placed) {
    return round_leaves(placed, leaf_reach);
}

carom_bounds carom_shape_bounds(const carom_shape *shape, const carom_transform *transform) {
    if (!transform) return shape->info.bounds;
    carom_placed placed = carom_place(shape, transform);
    return carom_bounds_moved(round_leaves(&placed, carom_leaf_bounds), placed.position);
}
