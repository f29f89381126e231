// Finding the triangles of a mesh that a search may meet.
#include "shape/kinds/cluster.h"
#include "shape/kinds/search.h"

/// Clusters wait their turn in a batch, so that memory fetches them side by side.
enum { BATCH = 8 };

typedef struct {
    const carom_placed *leaf;
    const carom_mesh *mesh;
    uint32_t part;
    carom_visit_piece_along visit;
    void *context;
    bool mapped; ///< The leaf is turned or scaled.
    carom_search local;
    double stretch;
    carom_corridor corridor;
    bool has_cast; ///< `cast` is set.
    carom_cull_cast cast;
    size_t count;
    const carom_cluster *waiting[BATCH];
} mesh_visitor;

/// The cast of a search's piece, in the mesh's own space.
static carom_cull_cast cast_of(const mesh_visitor *visitor, const carom_search *search) {
    double radius = search->piece->radius;
    carom_vec half = carom_add_scaled(carom_splat(-radius), carom_bounds_size(search->box), 0.5);
    radius += 2 * CAROM_ABUTTING;
    if (visitor->mapped) {
        carom_mat inverse = carom_mat_inverse(&visitor->leaf->basis);
        half = carom_bounds_mapped(&inverse, (carom_bounds){carom_negate(half), half}).max;
        radius *= carom_most_stretch(&inverse);
    }
    const carom_search *local = &visitor->local;
    carom_vec from = carom_bounds_center(local->box);
    double size = visitor->mesh->largest + carom_largest(from) +
                  carom_largest(local->delta) * local->limit + carom_largest(half) + radius;
    double slack = 32 * FLT_EPSILON * size;
    half = carom_add(half, carom_splat(slack));
    return (carom_cull_cast){local->delta,
                             {(float)from.x, (float)from.y, (float)from.z},
                             {(float)half.x, (float)half.y, (float)half.z},
                             (float)(radius + slack)};
}

static double visit_triangles(mesh_visitor *visitor, const carom_cluster *cluster,
                              uint64_t chosen) {
    uint64_t first = 0;
    if (visitor->has_cast && chosen)
        first =
            visitor->mesh->cull->along_cast(&visitor->cast, visitor->local.limit, cluster, &chosen);
    while (chosen && visitor->local.limit >= 0) {
        int i = __builtin_ctzll(chosen & first ? chosen & first : chosen);
        chosen ^= UINT64_C(1) << i;
        carom_mat corners = carom_cluster_corners(visitor->mesh, cluster, i);
        corners = visitor->mapped ? carom_placed_corners(visitor->leaf, &corners)
                                  : carom_corners_moved(&corners, visitor->leaf->position);
        carom_convex piece = {CAROM_CORE_TRIANGLE,  0, CAROM_VEC_ZERO, corners, NULL, visitor->part,
                              cluster->triangles[i]};
        visitor->local.limit = visitor->visit(visitor->context, &piece, visitor->local.limit);
    }
    return visitor->local.limit;
}

/// The triangles of the cluster that may be in the box round what is left of the search.
static uint64_t in_reach(const mesh_visitor *visitor, const carom_cluster *cluster) {
    const carom_search *local = &visitor->local;
    double limit = carom_least(local->limit, CAROM_EVERYWHERE);
    carom_bounds box = local->nearest
                           ? carom_bounds_grown(local->box, limit * visitor->stretch)
                           : carom_bounds_swept(local->box, carom_scale(local->delta, limit));
    const float low[3] = {(float)box.min.x, (float)box.min.y, (float)box.min.z};
    const float high[3] = {(float)box.max.x, (float)box.max.y, (float)box.max.z};
    return visitor->mesh->cull->in_box(cluster, low, high);
}

static double visit_cluster(void *context, uint32_t item, __attribute__((unused)) double limit) {
    mesh_visitor *visitor = context;
    const carom_cluster *cluster = &visitor->mesh->clusters[item];
    carom_cluster_prefetch(cluster);
    uint64_t chosen = in_reach(visitor, cluster);
    if (!visitor->local.nearest)
        chosen &= visitor->mesh->cull->in_corridor(cluster, &visitor->corridor);
    return visit_triangles(visitor, cluster, chosen);
}

static bool visit_batch(mesh_visitor *visitor) {
    for (size_t i = 0; i < visitor->count && visitor->local.limit >= 0; i++)
        visit_triangles(visitor, visitor->waiting[i], in_reach(visitor, visitor->waiting[i]));
    visitor->count = 0;
    return visitor->local.limit >= 0;
}

static bool queue_cluster(void *context, uint32_t item) {
    mesh_visitor *visitor = context;
    const carom_cluster *cluster = &visitor->mesh->clusters[item];
    carom_cluster_prefetch(cluster);
    visitor->waiting[visitor->count++] = cluster;
    return visitor->count < BATCH || visit_batch(visitor);
}

double carom_mesh_pieces(const carom_placed *leaf, uint32_t part, const carom_search *search,
                         carom_visit_piece_along visit, void *context) {
    mesh_visitor visitor;
    visitor.leaf = leaf;
    visitor.mesh = &leaf->shape->mesh;
    visitor.part = part;
    visitor.visit = visit;
    visitor.context = context;
    visitor.count = 0;
    visitor.mapped = !carom_is_identity(&leaf->basis);
    visitor.local = carom_search_within(leaf, search, &visitor.stretch);
    const carom_search *local = &visitor.local;
    visitor.has_cast = search->piece != NULL;
    if (visitor.has_cast) visitor.cast = cast_of(&visitor, search);
    carom_vec half = carom_scale(carom_bounds_size(local->box), 0.5);
    carom_vec path = carom_scale(local->delta, carom_least(local->limit, CAROM_EVERYWHERE));
    // Nearest first is a chain of waits on memory, which pays only on a path longer than the box.
    if (!local->nearest && carom_largest(path) <= 2 * carom_largest(half)) {
        if (carom_tree_query(leaf->shape->tree, carom_bounds_swept(local->box, path), queue_cluster,
                             &visitor))
            visit_batch(&visitor);
        return visitor.local.limit;
    }
    if (!local->nearest) {
        carom_vec across[2];
        carom_axes_across(path, carom_length(path), across);
        visitor.corridor =
            carom_corridor_of(visitor.mesh, carom_bounds_center(local->box), half, across);
    }
    return carom_search_tree(leaf->shape->tree, local, visitor.stretch, visit_cluster, &visitor);
}
