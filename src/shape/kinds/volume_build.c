// Whether a mesh is closed, and which of its triangles make up each shell.
//
// Closure is one pass with no table: the exclusive-or of a hash of every triangle's every edge is
// zero just when each edge comes an even number of times. Only a closed mesh pays for more.
#include "base/hash.h"
#include "shape/kinds/cluster.h"
#include "shape/kinds/volume.h"

/// Vertices are welded by rounding them to a grid with this many steps across the mesh.
#define WELD_STEPS 0x1p20

typedef struct {
    carom_shape *shape;
    uint64_t *places;  ///< A hash of each vertex's point of the grid.
    uint32_t *parents; ///< A union-find forest of triangles, in which a parent is never the later.
} builder;

static void weld(const builder *self) {
    const double rounding = 0.4871; // Not a half, where vertices at round fractions would lie.
    const carom_shape_info *info = &self->shape->info;
    double step = self->shape->mesh.volume.weld;
    for (size_t i = 0; i < info->vertex_count; i++) {
        carom_vec v = carom_add_scaled(carom_splat(rounding),
                                       carom_sub(info->vertices[i], info->bounds.min), 1 / step);
        uint64_t point =
            (uint64_t)(int64_t)v.x << 42 | (uint64_t)(int64_t)v.y << 21 | (uint64_t)(int64_t)v.z;
        self->places[i] = carom_hash_word(carom_hash_word(0, point), 0);
    }
}

/// Of the edge from a corner to the next of its triangle, either way round. 0 if it has no length.
static uint64_t edge_hash(const builder *self, size_t corner) {
    const uint32_t *triangles = self->shape->info.triangles;
    uint64_t from = self->places[triangles[corner]];
    uint64_t to = self->places[triangles[corner % 3 == 2 ? corner - 2 : corner + 1]];
    return from == to ? 0 : carom_hash_word(0, from + to);
}

static uint64_t boundary_hash(const builder *self, size_t triangle) {
    return edge_hash(self, 3 * triangle) ^ edge_hash(self, 3 * triangle + 1) ^
           edge_hash(self, 3 * triangle + 2);
}

/// A sheet with a triangle for each side has no boundary either, but it holds nothing.
static bool is_closed(const builder *self) {
    uint64_t boundary = 0, unpaired = 0;
    for (size_t i = 0; i < self->shape->info.triangle_count; i++) {
        uint64_t edges = boundary_hash(self, i);
        boundary ^= edges;
        unpaired ^= edges ? carom_hash_word(0, edges) : 0;
    }
    return boundary == 0 && unpaired != 0;
}

static uint32_t root_of(uint32_t *parents, uint32_t triangle) {
    while (parents[triangle] != triangle) triangle = parents[triangle] = parents[parents[triangle]];
    return triangle;
}

static void unite(uint32_t *parents, uint32_t a, uint32_t b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/// Unites the triangles at each edge that has just two. Where there are more, shells meet.
static bool unite_neighbours(const builder *self) {
    const uint32_t many = UINT32_MAX;
    size_t corners = 3 * self->shape->info.triangle_count; // At least twice the number of edges.
    struct {
        uint32_t first, second; // Corners, from 1.
    } *edges = carom_allocate(&self->shape->allocator, corners, sizeof *edges);
    if (!edges) return false;
    bool degenerate = false;
    for (uint32_t corner = 0; corner < corners; corner++) {
        if (corner % 3 == 0) degenerate = boundary_hash(self, corner / 3) == 0;
        if (degenerate) continue;
        uint64_t hash = edge_hash(self, corner);
        size_t at = (hash >> 32) * corners >> 32;
        while (edges[at].first && edge_hash(self, edges[at].first - 1) != hash)
            at = at + 1 < corners ? at + 1 : 0;
        if (edges[at].first)
            edges[at].second = edges[at].second ? many : corner + 1;
        else
            edges[at].first = corner + 1;
    }
    for (size_t i = 0; i < corners; i++)
        if (edges[i].second && edges[i].second != many)
            unite(self->parents, (edges[i].first - 1) / 3, (edges[i].second - 1) / 3);
    carom_free(&self->shape->allocator, edges);
    return true;
}

/// Shells that share a face fall into sheets that are not closed. Together those are. Triangles
/// with no area go with them.
static bool unite_sheets(const builder *self) {
    uint32_t count = (uint32_t)self->shape->info.triangle_count, first = CAROM_NO_INDEX;
    uint64_t *boundaries = carom_allocate(&self->shape->allocator, count, sizeof *boundaries);
    if (!boundaries) return false;
    for (uint32_t i = 0; i < count; i++)
        boundaries[root_of(self->parents, i)] ^= boundary_hash(self, i);
    for (uint32_t i = 0; i < count; i++) {
        if (boundaries[i] == 0 && boundary_hash(self, i) != 0) continue;
        if (first == CAROM_NO_INDEX) first = i;
        unite(self->parents, first, i);
    }
    carom_free(&self->shape->allocator, boundaries);
    return true;
}

/// Turns the forest into each triangle's shell, and returns how many there are.
static uint32_t number_shells(uint32_t *parents, size_t triangles) {
    uint32_t count = 0;
    for (size_t i = 0; i < triangles; i++)
        parents[i] = parents[i] == i ? count++ : parents[parents[i]];
    return count;
}

static carom_bounds shell_bounds(const void *context, uint32_t item) {
    return ((const carom_shell *)context)[item].bounds;
}

static bool encloses(const carom_shell *shell, const carom_shell *given) {
    return carom_bounds_contain(shell->bounds, given->bounds.min) &&
           carom_bounds_contain(shell->bounds, given->bounds.max);
}

typedef struct {
    const carom_shell *shells, *given;
} enclosure;

static bool fails_to_enclose(void *context, uint32_t item) {
    const enclosure *test = context;
    return !encloses(&test->shells[item], test->given);
}

/// A shell is a cavity if the shells whose boxes hold its own hold each of its extreme vertices.
static bool is_cavity(const carom_shape *shape, const carom_shell *shell) {
    const carom_volume *volume = &shape->mesh.volume;
    carom_bounds corner = {shell->bounds.min, shell->bounds.min};
    if (carom_tree_query(volume->tree, corner, fails_to_enclose,
                         &(enclosure){volume->shells, shell}))
        return false;
    for (size_t i = 0; i < CAROM_COUNT_OF(shell->extremes); i++)
        if (!carom_volume_parity(shape, shape->info.vertices[shell->extremes[i]],
                                 shape->info.bounds, encloses, shell))
            return false;
    return true;
}

static void add_vertex(carom_shell *shell, uint32_t index, carom_vec v) {
    carom_bounds box = shell->bounds;
    const bool beyond[] = {
        v.x<box.min.x, v.y<box.min.y, v.z<box.min.z, v.x> box.max.x, v.y> box.max.y, v.z> box.max
            .z};
    for (size_t i = 0; i < CAROM_COUNT_OF(beyond); i++)
        if (beyond[i]) shell->extremes[i] = index;
    shell->bounds = carom_bounds_union(box, (carom_bounds){v, v});
}

static bool find_shells(builder *self) {
    carom_shape *shape = self->shape;
    const carom_shape_info *info = &shape->info;
    carom_volume *volume = &shape->mesh.volume;
    self->parents = volume->shell_of =
        carom_allocate(&shape->allocator, info->triangle_count, sizeof *volume->shell_of);
    if (!self->parents) return false;
    for (uint32_t i = 0; i < info->triangle_count; i++) self->parents[i] = i;
    if (!unite_neighbours(self) || !unite_sheets(self)) return false;
    uint32_t count = number_shells(self->parents, info->triangle_count);
    carom_shell *shells = volume->shells = carom_allocate(&shape->allocator, count, sizeof *shells);
    if (!shells) return false;
    for (uint32_t i = 0; i < count; i++)
        shells[i].bounds = (carom_bounds){carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < 3 * info->triangle_count; i++)
        add_vertex(&shells[volume->shell_of[i / 3]], info->triangles[i],
                   info->vertices[info->triangles[i]]);
    volume->tree = carom_tree_build(&shape->allocator, count, shell_bounds, shells);
    for (uint32_t i = 0; volume->tree && i < count; i++)
        shells[i].cavity = is_cavity(shape, &shells[i]);
    return volume->tree != NULL;
}

carom_status carom_volume_build(carom_shape *shape, carom_error *error) {
    builder self = {.shape = shape};
    self.places = carom_allocate(&shape->allocator, shape->info.vertex_count, sizeof *self.places);
    if (!self.places) return CAROM_FAIL_MEMORY(error);
    shape->mesh.volume.weld = carom_largest(carom_bounds_size(shape->info.bounds)) / WELD_STEPS;
    weld(&self);
    shape->info.closed = is_closed(&self);
    bool built = !shape->info.closed || find_shells(&self);
    carom_free(&shape->allocator, self.places);
    return built ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}
