#include "shape/kinds/descend.h"
#include "shape/kinds/cluster.h"
#include "shape/kinds/heightfield.h"
#include "shape/kinds/terrain.h"

/// How far down, in metres, two heightfields that lean toward each other are followed. At the whole
/// of their depth, the least turning would move them faster than can be tracked.
#define BASE_DEPTH 4096.0

/// A descent of the tree of one compound, mesh or heightfield.
typedef struct {
    const carom_descent *descent;
    const carom_placed *placed;
    uint32_t part;
} branch;

static double rank_box(void *context, carom_bounds bounds, double limit) {
    const branch *self = context;
    carom_convex box = carom_placed_box(self->placed, bounds);
    box.radius = carom_placed_swell(self->placed);
    return self->descent->rank(self->descent->context, &box, limit);
}

static double visit_piece(const branch *self, carom_convex piece, double limit) {
    const carom_descent *descent = self->descent;
    if (limit < 0) return limit;
    return descent->visit(descent->context, &(carom_moving){piece, descent->sweep, false}, limit);
}

static double visit_triangle(const branch *self, carom_mat corners, uint32_t triangle,
                             double limit) {
    carom_convex piece = {CAROM_CORE_TRIANGLE, .axes = carom_placed_corners(self->placed, &corners),
                          .part = self->part, .triangle = triangle};
    return visit_piece(self, piece, limit);
}

static double visit_cluster(void *context, uint32_t item, double limit) {
    const branch *self = context;
    const carom_mesh *mesh = &self->placed->shape->mesh;
    const carom_cluster *cluster = &mesh->clusters[item];
    for (int i = 0; i < (int)cluster->triangle_count; i++)
        limit = visit_triangle(self, carom_cluster_corners(mesh, cluster, i), cluster->triangles[i],
                               limit);
    return limit;
}

static double visit_block(void *context, uint32_t item, double limit) {
    const branch *self = context;
    const carom_shape *field = self->placed->shape;
    carom_cells cells = carom_field_block(field, item);
    for (uint32_t row = cells.first_row; row < cells.end_row; row++)
        for (uint32_t column = cells.first_column; column < cells.end_column; column++)
            for (uint32_t half = 0; half < 2; half++)
                limit =
                    visit_triangle(self, carom_field_corners(field, column, row, half),
                                   carom_field_first_triangle(field, column, row) + half, limit);
    return limit;
}

static double descend_leaf(const carom_descent *descent, const carom_placed *leaf, uint32_t part,
                           double limit) {
    const carom_shape *shape = leaf->shape;
    branch self = {descent, leaf, part};
    if (carom_is_piece(shape)) {
        carom_moving piece = carom_leaf_moving(leaf, part, &descent->sweep);
        return descent->visit(descent->context, &piece, limit);
    }
    if (shape->info.kind == CAROM_SHAPE_MESH)
        return carom_tree_descend(shape->tree, limit, rank_box, visit_cluster, &self);
    if (!descent->terrains) return limit;
    limit = carom_tree_descend(shape->tree, limit, rank_box, visit_block, &self);
    carom_convex base = carom_terrain_base(leaf, BASE_DEPTH);
    base.part = part;
    return visit_piece(&self, base, limit);
}

static double visit_part(void *context, uint32_t part, double limit) {
    const branch *self = context;
    carom_placed leaf = carom_leaf_at(self->placed, part);
    if (leaf.shape->info.kind == CAROM_SHAPE_HEIGHTFIELD) return limit;
    return descend_leaf(self->descent, &leaf, part, limit);
}

double carom_placed_descend(const carom_placed *placed, const carom_descent *descent,
                            double limit) {
    const carom_shape *shape = placed->shape;
    if (shape->info.kind != CAROM_SHAPE_COMPOUND)
        return descend_leaf(descent, placed, CAROM_NO_INDEX, limit);
    for (size_t i = 0; i < shape->compound.terrain_count; i++) {
        carom_placed leaf = carom_leaf_at(placed, shape->compound.terrains[i]);
        limit = descend_leaf(descent, &leaf, shape->compound.terrains[i], limit);
    }
    return carom_tree_descend(shape->tree, limit, rank_box, visit_part,
                              &(branch){descent, placed, CAROM_NO_INDEX});
}
