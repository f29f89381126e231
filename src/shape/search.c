#include "shape/search.h"
#include "shape/patch.h"
#include "shape/terrain.h"

/// Stands for infinity in a box, where a product with zero must be zero.
#define EVERYWHERE 1e15

/// At least the most that the map lengthens any vector, and just that if its rows or its columns
/// are at right angles.
static double most_stretch(const carom_mat *m) {
    carom_mat products = {carom_mat_apply_transposed(m, m->x), carom_mat_apply_transposed(m, m->y),
                          carom_mat_apply_transposed(m, m->z)};
    return sqrt(carom_largest(carom_half_size(&products)));
}

static inline carom_search within(const carom_placed *placed, bool mapped,
                                  const carom_search *search, double *stretch) {
    carom_bounds box = carom_bounds_moved(search->box, carom_negate(placed->position));
    box = carom_bounds_grown(box, CAROM_NOISE);
    box.min = carom_vec_most(box.min, carom_splat(-EVERYWHERE));
    box.max = carom_vec_least(box.max, carom_splat(EVERYWHERE));
    *stretch = 1;
    if (!mapped) return (carom_search){box, search->delta, search->limit, search->nearest};
    carom_mat inverse = carom_mat_inverse(&placed->basis);
    if (search->nearest) *stretch = most_stretch(&inverse);
    return (carom_search){carom_bounds_mapped(&inverse, box),
                          carom_mat_apply(&inverse, search->delta), search->limit, search->nearest};
}

carom_search carom_search_within(const carom_placed *placed, const carom_search *search,
                                 double *stretch) {
    return within(placed, !carom_is_identity(&placed->basis), search, stretch);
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
        wider.box = carom_bounds_grown(wider.box,
                                       shape->compound.aabb_radius * most_stretch(&placed->basis));
    double stretch = 1;
    carom_search local = carom_search_within(placed, &wider, &stretch);
    part_visitor visitor = {placed, visit, context};
    return carom_search_tree(shape->tree, &local, stretch, visit_part, &visitor);
}

/// Patches wait their turn in a batch, so that memory fetches them side by side.
enum { BATCH = 8 };

typedef struct {
    const carom_placed *leaf;
    uint32_t part;
    carom_visit_piece_along visit;
    void *context;
    bool mapped; ///< The leaf is turned or scaled.
    carom_search local;
    double stretch;
    carom_corridor corridor;
    size_t count;
    const carom_patch *waiting[BATCH];
} mesh_visitor;

static double visit_triangles(mesh_visitor *visitor, const carom_patch *patch, uint64_t chosen) {
    const carom_mesh *mesh = &visitor->leaf->shape->mesh;
    carom_convex piece = {CAROM_CORE_TRIANGLE, .part = visitor->part};
    for (; chosen && visitor->local.limit >= 0; chosen &= chosen - 1) {
        int i = __builtin_ctzll(chosen);
        carom_mat corners = carom_patch_corners(mesh, patch, i);
        piece.axes = visitor->mapped ? carom_placed_corners(visitor->leaf, &corners)
                                     : carom_corners_moved(&corners, visitor->leaf->position);
        piece.triangle = patch->triangles[i];
        visitor->local.limit = visitor->visit(visitor->context, &piece, visitor->local.limit);
    }
    return visitor->local.limit;
}

/// The triangles of the patch that may be in the box round what is left of the search.
static uint64_t in_reach(const mesh_visitor *visitor, const carom_patch *patch) {
    const carom_search *local = &visitor->local;
    double limit = carom_least(local->limit, EVERYWHERE);
    carom_bounds box = local->nearest
                           ? carom_bounds_grown(local->box, limit * visitor->stretch)
                           : carom_bounds_swept(local->box, carom_scale(local->delta, limit));
    const float low[3] = {(float)box.min.x, (float)box.min.y, (float)box.min.z};
    const float high[3] = {(float)box.max.x, (float)box.max.y, (float)box.max.z};
    return visitor->leaf->shape->mesh.sieve->in_box(patch, low, high);
}

static double visit_patch(void *context, uint32_t item, __attribute__((unused)) double limit) {
    mesh_visitor *visitor = context;
    const carom_patch *patch = &visitor->leaf->shape->mesh.patches[item];
    uint64_t chosen = in_reach(visitor, patch);
    if (!visitor->local.nearest)
        chosen &= visitor->leaf->shape->mesh.sieve->in_corridor(patch, &visitor->corridor);
    return visit_triangles(visitor, patch, chosen);
}

static bool visit_batch(mesh_visitor *visitor) {
    for (size_t i = 0; i < visitor->count && visitor->local.limit >= 0; i++)
        visit_triangles(visitor, visitor->waiting[i], in_reach(visitor, visitor->waiting[i]));
    visitor->count = 0;
    return visitor->local.limit >= 0;
}

static bool queue_patch(void *context, uint32_t item) {
    mesh_visitor *visitor = context;
    const carom_patch *patch = &visitor->leaf->shape->mesh.patches[item];
    carom_patch_prefetch(patch);
    visitor->waiting[visitor->count++] = patch;
    return visitor->count < BATCH || visit_batch(visitor);
}

static double search_mesh(const carom_placed *leaf, uint32_t part, const carom_search *search,
                          carom_visit_piece_along visit, void *context) {
    mesh_visitor visitor;
    visitor.leaf = leaf;
    visitor.part = part;
    visitor.visit = visit;
    visitor.context = context;
    visitor.count = 0;
    visitor.mapped = !carom_is_identity(&leaf->basis);
    carom_search local = visitor.local = within(leaf, visitor.mapped, search, &visitor.stretch);
    carom_vec half = carom_scale(carom_bounds_size(local.box), 0.5);
    carom_vec path = carom_scale(local.delta, carom_least(local.limit, EVERYWHERE));
    // Nearest first is a chain of waits on memory, which pays only on a path longer than the box.
    if (!local.nearest && carom_largest(path) <= 2 * carom_largest(half)) {
        if (carom_tree_query(leaf->shape->tree, carom_bounds_swept(local.box, path), queue_patch,
                             &visitor))
            visit_batch(&visitor);
        return visitor.local.limit;
    }
    if (!local.nearest) {
        carom_vec across[2];
        carom_axes_across(path, carom_length(path), across);
        visitor.corridor =
            carom_corridor_of(&leaf->shape->mesh, carom_bounds_center(local.box), half, across);
    }
    return carom_search_tree(leaf->shape->tree, &local, visitor.stretch, visit_patch, &visitor);
}

double carom_search_leaf(const carom_placed *leaf, uint32_t part, const carom_search *search,
                         carom_visit_piece_along visit, void *context) {
    if (carom_is_piece(leaf->shape)) {
        carom_convex piece = carom_leaf_piece(leaf, part);
        return visit(context, &piece, search->limit);
    }
    if (leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD)
        return carom_terrain_pieces(leaf, part, search, visit, context);
    return search_mesh(leaf, part, search, visit, context);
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
    return search_pieces(&near, &(carom_search){box, delta, limit, false}, visit, context);
}

typedef struct {
    carom_visit_piece visit;
    void *context;
} plain_visitor;

static double visit_plainly(void *context, const carom_convex *piece, double limit) {
    const plain_visitor *visitor = context;
    return visitor->visit(visitor->context, piece) ? limit : -1;
}

bool carom_placed_pieces(const carom_placed *placed, carom_vec origin, carom_bounds box,
                         carom_visit_piece visit, void *context) {
    plain_visitor visitor = {visit, context};
    return carom_placed_pieces_along(placed, origin, box, CAROM_VEC_ZERO, 1, visit_plainly,
                                     &visitor) >= 0;
}
