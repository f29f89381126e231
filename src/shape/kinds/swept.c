// Where a placed shape on a curved path is, and all that it covers.
#include "shape/kinds/swept.h"
#include "shape/kinds/terrain.h"

carom_placed carom_placed_after(const carom_placed *placed, const carom_sweep *sweep, double time) {
    carom_placed after = *placed;
    carom_sweep_frame(sweep, time, &after.position, &after.basis);
    return after;
}

bool carom_placed_turns(const carom_placed *placed, const carom_sweep *sweep) {
    if (carom_is_zero(sweep->spin)) return false;
    carom_placed near = carom_placed_from(placed, sweep->pivot);
    carom_vec axis = carom_normalized(sweep->spin);
    for (size_t i = 0; i < carom_leaf_count(placed->shape); i++) {
        carom_placed leaf = carom_leaf_at(&near, i);
        if (!leaf.shape->info.round) return true;
        carom_convex piece = carom_leaf_piece(&leaf, CAROM_NO_INDEX);
        if (carom_largest(carom_cross(axis, piece.center)) > CAROM_ARRIVED ||
            carom_largest(carom_cross(axis, piece.axes.y)) > CAROM_ARRIVED)
            return true;
    }
    return false;
}

carom_moving carom_placed_moving_piece(const carom_placed *placed, const carom_sweep *sweep,
                                       carom_vec origin, size_t index) {
    carom_placed near = carom_placed_from(placed, origin), leaf = carom_leaf_at(&near, index);
    carom_sweep relative = carom_sweep_relative_to(sweep, origin);
    return carom_leaf_moving(
        &leaf, carom_is_piece(placed->shape) ? CAROM_NO_INDEX : (uint32_t)index, &relative);
}

static carom_bounds turned_piece_bounds(const carom_convex *piece, const carom_arc *arc) {
    carom_bounds box = carom_arc_bounds(arc, carom_core_vertex(piece, 0));
    for (size_t i = 1; i < carom_core_vertex_count(piece); i++)
        box = carom_bounds_union(box, carom_arc_bounds(arc, carom_core_vertex(piece, i)));
    return carom_bounds_grown(box, piece->radius);
}

/// The leaf and the result are relative to the pivot.
static carom_bounds turned_leaf_bounds(const carom_placed *leaf, const carom_arc *arc) {
    const carom_shape_info *info = &leaf->shape->info;
    if (info->kind != CAROM_SHAPE_AABB && !info->surface) {
        carom_convex piece = carom_leaf_piece(leaf, CAROM_NO_INDEX);
        piece = carom_convex_coarse(&piece);
        return turned_piece_bounds(&piece, arc);
    }
    carom_convex box = carom_placed_box(leaf, info->bounds);
    if (info->kind == CAROM_SHAPE_HEIGHTFIELD) {
        carom_convex base = carom_terrain_base(leaf, CAROM_TERRAIN_DEPTH);
        return carom_bounds_union(turned_piece_bounds(&box, arc), turned_piece_bounds(&base, arc));
    }
    // The box round the centre's path. Both an `aabb` and a mesh's sphere are centred there.
    carom_bounds path = carom_arc_bounds(arc, box.center);
    if (info->kind == CAROM_SHAPE_MESH) {
        carom_bounds corners = turned_piece_bounds(&box, arc);
        path = carom_bounds_grown(path, info->sphere.radius * carom_most_stretch(&leaf->basis));
        return (carom_bounds){carom_vec_most(path.min, corners.min),
                              carom_vec_least(path.max, corners.max)};
    }
    const carom_vec axes[3] = {box.axes.x, box.axes.y, box.axes.z};
    for (int i = 0; i < 3; i++) {
        carom_bounds swing = carom_arc_bounds(arc, axes[i]);
        carom_vec half = carom_vec_most(swing.max, carom_negate(swing.min));
        path = (carom_bounds){carom_sub(path.min, half), carom_add(path.max, half)};
    }
    return path;
}

static carom_bounds turned_reach(const carom_placed *placed, const carom_sweep *sweep,
                                 double seconds) {
    carom_placed near = carom_placed_from(placed, sweep->pivot);
    carom_arc arc = carom_sweep_arc(sweep, seconds);
    carom_bounds box = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < carom_leaf_count(placed->shape); i++) {
        carom_placed leaf = carom_leaf_at(&near, i);
        box = carom_bounds_union(box, turned_leaf_bounds(&leaf, &arc));
    }
    return carom_bounds_moved(box, carom_negate(near.position));
}

carom_bounds carom_placed_swept_reach(const carom_placed *placed, const carom_sweep *sweep,
                                      double seconds) {
    carom_bounds box = carom_placed_turns(placed, sweep) ? turned_reach(placed, sweep, seconds)
                                                         : carom_placed_reach(placed);
    return carom_bounds_sum(box, carom_sweep_travel_bounds(sweep, seconds));
}
