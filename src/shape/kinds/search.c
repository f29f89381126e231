#include "shape/kinds/search.h"
#include "shape/kinds/terrain.h"

carom_search carom_search_within(const carom_placed *placed, const carom_search *search,
                                 double *stretch) {
    carom_bounds box = carom_bounds_moved(search->box, carom_negate(placed->position));
    box = carom_bounds_grown(box, CAROM_NOISE);
    box.min = carom_vec_most(box.min, carom_splat(-CAROM_EVERYWHERE));
    box.max = carom_vec_least(box.max, carom_splat(CAROM_EVERYWHERE));
    *stretch = 1;
    if (carom_is_identity(&placed->basis))
        return (carom_search){box, search->delta, search->limit, search->nearest, NULL};
    carom_mat inverse = carom_mat_inverse(&placed->basis);
    if (search->nearest) *stretch = carom_most_stretch(&inverse);
    return (carom_search){carom_bounds_mapped(&inverse, box),
                          carom_mat_apply(&inverse, search->delta), search->limit, search->nearest,
                          NULL};
}

typedef struct {
    carom_visit_nearer visit;
    void *context;
    double limit, stretch;
} tree_visitor;

static bool visit_still(void *context, uint32_t item) {
    tree_visitor *visitor = context;
    visitor->limit = visitor->visit(visitor->context, item, visitor->limit);
    return visitor->limit >= 0;
}

static double visit_near(void *context, uint32_t item, double limit) {
    tree_visitor *visitor = context;
    visitor->limit = visitor->visit(visitor->context, item, visitor->limit);
    return carom_least(limit, visitor->limit * visitor->stretch);
}

double carom_search_tree(const carom_tree *tree, const carom_search *local, double stretch,
                         carom_visit_nearer visit, void *context) {
    tree_visitor visitor = {visit, context, local->limit, stretch};
    if (local->nearest)
        carom_tree_nearest(tree, local->box, local->limit * stretch, visit_near, &visitor);
    else if (carom_is_zero(local->delta))
        carom_tree_query(tree, local->box, visit_still, &visitor);
    else
        return carom_tree_cast(tree, &local->box, &local->delta, local->limit, visit, context);
    return visitor.limit;
}

typedef struct {
    const carom_placed *placed;
    carom_visit_leaf visit;
    void *context;
} part_visitor;

static double visit_part(void *context, uint32_t part, double limit) {
    const part_visitor *visitor = context;
    carom_placed leaf = carom_leaf_at(visitor->placed, part);
    if (leaf.shape->info.kind == CAROM_SHAPE_HEIGHTFIELD) return limit;
    return visitor->visit(visitor->context, &leaf, part, limit);
}

double carom_search_leaves(const carom_placed *placed, const carom_search *search,
                           carom_visit_leaf visit, void *context) {
    const carom_shape *shape = placed->shape;
    if (shape->info.kind != CAROM_SHAPE_COMPOUND)
        return visit(context, placed, CAROM_NO_INDEX, search->limit);
    carom_search wider = *search;
    for (size_t i = 0; i < shape->compound.terrain_count; i++) {
        carom_placed leaf = carom_leaf_at(placed, shape->compound.terrains[i]);
        wider.limit = visit(context, &leaf, shape->compound.terrains[i], wider.limit);
        if (wider.limit < 0) return wider.limit;
    }
    if (shape->compound.aabb_radius > 0 && !carom_is_aligned(&placed->basis))
        wider.box = carom_bounds_grown(wider.box, carom_placed_swell(placed));
    double stretch = 1;
    carom_search local = carom_search_within(placed, &wider, &stretch);
    part_visitor visitor = {placed, visit, context};
    return carom_search_tree(shape->tree, &local, stretch, visit_part, &visitor);
}

double carom_search_leaf(const carom_placed *leaf, uint32_t part, const carom_search *search,
                         carom_visit_piece_along visit, void *context) {
    if (carom_is_piece(leaf->shape)) {
        carom_convex piece = carom_leaf_piece(leaf, part);
        return visit(context, &piece, search->limit);
    }
    if (leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD)
        return carom_terrain_pieces(leaf, part, search, visit, context);
    return carom_mesh_pieces(leaf, part, search, visit, context);
}

typedef struct {
    carom_search search;
    carom_visit_piece_along visit;
    void *context;
} piece_visitor;

static double visit_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    piece_visitor *visitor = context;
    visitor->search.limit = limit;
    return carom_search_leaf(leaf, part, &visitor->search, visitor->visit, visitor->context);
}

static double search_pieces(const carom_placed *placed, const carom_search *search,
                            carom_visit_piece_along visit, void *context) {
    if (placed->shape->info.kind != CAROM_SHAPE_COMPOUND)
        return carom_search_leaf(placed, CAROM_NO_INDEX, search, visit, context);
    piece_visitor visitor = {*search, visit, context};
    return carom_search_leaves(placed, search, visit_leaf, &visitor);
}

double carom_placed_pieces_along(const carom_placed *placed, carom_vec origin, carom_bounds box,
                                 carom_vec delta, double limit, carom_visit_piece_along visit,
                                 void *context) {
    carom_placed near = carom_placed_from(placed, origin);
    return search_pieces(&near, &(carom_search){box, delta, limit, false, NULL}, visit, context);
}

typedef struct {
    carom_visit_piece visit;
    void *context;
} plain_visitor;

static double visit_without_limit(void *context, const carom_convex *piece, double limit) {
    const plain_visitor *visitor = context;
    return visitor->visit(visitor->context, piece) ? limit : -1;
}

bool carom_placed_pieces(const carom_placed *placed, carom_vec origin, carom_bounds box,
                         carom_visit_piece visit, void *context) {
    plain_visitor visitor = {visit, context};
    return carom_placed_pieces_along(placed, origin, box, CAROM_VEC_ZERO, 1, visit_without_limit,
                                     &visitor) >= 0;
}
