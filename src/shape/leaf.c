// The leaves of a placed shape, their pieces and their bounds.
#include "shape/search.h"

carom_placed carom_leaf_at(const carom_placed *placed, size_t index) {
    if (placed->shape->info.kind != CAROM_SHAPE_COMPOUND) return *placed;
    const carom_part *part = &placed->shape->compound.parts[index];
    const carom_mat *turn = &placed->shape->compound.bases[index];
    const carom_mat *basis = &placed->basis;
    return (carom_placed){part->shape,
                          carom_placed_point(placed, part->position),
                          {carom_mat_apply(basis, turn->x), carom_mat_apply(basis, turn->y),
                           carom_mat_apply(basis, turn->z)}};
}

static void make_box(const carom_placed *leaf, carom_bounds box, carom_convex *piece) {
    carom_vec half = carom_scale(carom_bounds_size(box), 0.5);
    piece->core = CAROM_CORE_BOX;
    piece->center = carom_placed_point(leaf, carom_bounds_center(box));
    piece->axes =
        (carom_mat){carom_scale(leaf->basis.x, half.x), carom_scale(leaf->basis.y, half.y),
                    carom_scale(leaf->basis.z, half.z)};
}

carom_convex carom_leaf_piece(const carom_placed *leaf, uint32_t part) {
    const carom_shape_info *info = &leaf->shape->info;
    carom_convex piece = {.center = leaf->position, .part = part, .triangle = CAROM_NO_INDEX};
    if (info->round) {
        double half = info->height / 2 - info->radius;
        piece.core = half > 0 ? CAROM_CORE_SEGMENT : CAROM_CORE_POINT;
        piece.radius = info->radius * carom_length(leaf->basis.y);
        piece.axes.y = carom_scale(leaf->basis.y, half);
    } else if (info->kind == CAROM_SHAPE_HULL) {
        piece.core = CAROM_CORE_HULL;
        piece.axes = leaf->basis;
        piece.hull = &leaf->shape->hull;
    } else {
        make_box(leaf, info->bounds, &piece);
    }
    if (info->kind == CAROM_SHAPE_AABB) {
        carom_vec half = carom_half_size(&piece.axes);
        piece.axes = (carom_mat){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
    }
    return piece;
}

carom_convex carom_piece_at(const carom_placed *placed, size_t index) {
    if (placed->shape->info.convex) return carom_leaf_piece(placed, CAROM_NO_INDEX);
    carom_placed leaf = carom_leaf_at(placed, index);
    return carom_leaf_piece(&leaf, (uint32_t)index);
}

carom_convex carom_leaf_triangle(const carom_placed *leaf, const carom_mat *corners, uint32_t part,
                                 uint32_t triangle) {
    return (carom_convex){.core = CAROM_CORE_TRIANGLE,
                          .axes = {carom_placed_point(leaf, corners->x),
                                   carom_placed_point(leaf, corners->y),
                                   carom_placed_point(leaf, corners->z)},
                          .part = part,
                          .triangle = triangle};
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
    carom_placed centred = {placed->shape, CAROM_VEC_ZERO, placed->basis};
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
