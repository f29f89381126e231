// Sorting triangles into clusters: the box round their centres is cut across its longest side,
// again and again, until the triangles on one side fit.
#include "shape/kinds/cluster.h"

enum { DEEPEST_CUT = 64 }; ///< Past this, ranges are just halved, which bounds the recursion.

typedef struct {
    float place[3]; ///< Twice the centre of its box, from the centre of the mesh.
    uint32_t triangle;
} entry;

typedef struct {
    carom_shape *shape;
    size_t count, capacity; ///< Of its clusters.
} builder;

/// Whether the triangle is wider than the rounding of its own coordinates.
static bool has_area(const carom_mat *corners) {
    carom_vec u = carom_sub(corners->y, corners->x);
    carom_vec v = carom_sub(corners->z, corners->x);
    double length = carom_most(carom_largest(u), carom_largest(v));
    double rounding = CAROM_ROUNDING * (carom_largest(corners->x) + length);
    return carom_largest(carom_cross(u, v)) > carom_most(rounding * length, sqrt(DBL_MIN));
}

static size_t list_triangles(const carom_shape *shape, entry *entries) {
    size_t count = 0;
    for (uint32_t triangle = 0; triangle < shape->info.triangle_count; triangle++) {
        carom_mat corners = carom_mesh_corners(&shape->mesh, triangle);
        if (!has_area(&corners)) continue;
        carom_bounds box = carom_triangle_bounds(&corners);
        carom_vec place =
            carom_add_scaled(carom_add(box.min, box.max), shape->info.sphere.center, -2);
        entries[count++] = (entry){{(float)place.x, (float)place.y, (float)place.z}, triangle};
    }
    return count;
}

/// The place of a vertex in the cluster, which gains it if need be. CAROM_CLUSTER_VERTICES if it is
/// full.
static uint32_t find_vertex(carom_cluster *cluster, carom_vec vertex) {
    float x = (float)vertex.x;
    float y = (float)vertex.y;
    float z = (float)vertex.z;
    uint32_t at = 0;
    while (at < cluster->vertex_count &&
           ((cluster->places[0][at] != x) | (cluster->places[1][at] != y) |
            (cluster->places[2][at] != z)))
        at++;
    if (at < cluster->vertex_count || at == CAROM_CLUSTER_VERTICES) return at;
    cluster->places[0][at] = x;
    cluster->places[1][at] = y;
    cluster->places[2][at] = z;
    return cluster->vertex_count++;
}

/// False if the triangles have too many vertices.
static bool fill(const carom_mesh *mesh, const entry *entries, size_t count,
                 carom_cluster *cluster) {
    enum { REMEMBERED = 61 };
    // A vertex's index plus one, which saves most of the searching.
    uint32_t seen[REMEMBERED] = {0};
    uint8_t places[REMEMBERED] = {0};
    *cluster = (carom_cluster){.triangle_count = (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        cluster->triangles[i] = entries[i].triangle;
        for (size_t j = 0; j < 3; j++) {
            uint32_t index = mesh->triangles[3 * (size_t)entries[i].triangle + j];
            uint32_t slot = index % REMEMBERED;
            if (seen[slot] != index + 1)
                places[slot] = (uint8_t)find_vertex(cluster, mesh->vertices[index]);
            if (places[slot] == CAROM_CLUSTER_VERTICES) return false;
            seen[slot] = index + 1;
            cluster->corners[j][i] = places[slot];
        }
    }
    return true;
}

/// Moves one side of the cut to the front, and counts it.
static size_t cut(entry *entries, size_t count) {
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            float place = entries[i].place[axis];
            low[axis] = low[axis] < place ? low[axis] : place;
            high[axis] = high[axis] > place ? high[axis] : place;
        }
    }
    int longest = high[1] - low[1] > high[0] - low[0];
    if (high[2] - low[2] > high[longest] - low[longest]) longest = 2;
    float middle = (low[longest] + high[longest]) / 2;
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        bool goes_before = entries[i].place[longest] < middle;
        entry moved = entries[i];
        entries[i] = entries[before];
        entries[before] = moved;
        before += goes_before;
    }
    return before;
}

static bool resize(builder *self, size_t capacity) {
    carom_mesh *mesh = &self->shape->mesh;
    carom_cluster *clusters =
        carom_aligned_resize(&self->shape->allocator, mesh->clusters,
                             self->count * sizeof *clusters, capacity * sizeof *clusters);
    if (!clusters) return false;
    mesh->clusters = clusters;
    self->capacity = capacity;
    return true;
}

static bool gather(builder *self, entry *entries, size_t count, int depth) {
    const carom_mesh *mesh = &self->shape->mesh;
    if (count <= CAROM_CLUSTER_TRIANGLES) {
        if (self->count == self->capacity && !resize(self, self->count * 3 / 2 + 1)) return false;
        if (fill(mesh, entries, count, &mesh->clusters[self->count])) {
            self->count++;
            return true;
        }
    }
    size_t before = depth < DEEPEST_CUT ? cut(entries, count) : 0;
    if (before == 0) before = count / 2;
    return gather(self, entries, before, depth + 1) &&
           gather(self, entries + before, count - before, depth + 1);
}

static carom_bounds cluster_bounds(const void *context, uint32_t item) {
    const carom_mesh *mesh = context;
    const carom_cluster *cluster = &mesh->clusters[item];
    carom_bounds box = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < cluster->vertex_count; i++) {
        carom_vec vertex = carom_cluster_vertex(cluster, i);
        box = carom_bounds_union(box, (carom_bounds){vertex, vertex});
    }
    return carom_bounds_grown(box, mesh->rounding);
}

carom_status carom_clusters_build(carom_shape *shape, carom_error *error) {
    const carom_allocator *allocator = &shape->allocator;
    entry *entries = carom_allocate(allocator, shape->info.triangle_count, sizeof *entries);
    if (!entries) return CAROM_FAIL_MEMORY(error);
    size_t count = list_triangles(shape, entries);
    builder self = {.shape = shape};
    bool gathered = count > 0 && gather(&self, entries, count, 0);
    carom_free(allocator, entries);
    if (count == 0)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "no triangle has any area; a mesh needs one that has");
    if (!gathered) return CAROM_FAIL_MEMORY(error);
    if (self.count < self.capacity) (void)resize(&self, self.count); // Spare room does no harm.
    shape->mesh.cull = carom_cull_avx2() ? carom_cull_avx2() : carom_cull_portable();
    shape->tree = carom_tree_build(allocator, self.count, cluster_bounds, &shape->mesh);
    return shape->tree ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}
