// A mesh's triangles in clusters: a few neighbours with their own copy of their vertices, so that
// one wait on memory fetches them all and the tree above them is small enough to stay in cache.
// The copies are floats, which cull the triangles that a search cannot meet.
#pragma once
#include "base/aligned.h"
#include "shape/convex/core.h"
#include "shape/kinds/layout.h"

enum { CAROM_CLUSTER_VERTICES = 32, CAROM_CLUSTER_TRIANGLES = 48 };

struct carom_cluster {
    float places[3][CAROM_CLUSTER_VERTICES];     ///< The x, y and z of each vertex.
    uint8_t corners[3][CAROM_CLUSTER_TRIANGLES]; ///< The first, second and third of each triangle.
    uint32_t vertex_count, triangle_count;
    uint8_t spare[40];                           ///< To a whole number of cache lines.
    uint32_t triangles[CAROM_CLUSTER_TRIANGLES]; ///< The caller's indices.
};

_Static_assert(sizeof(carom_cluster) % CAROM_CACHE_LINE == 0, "every cluster starts a cache line");

/// Two directions across a path, and how far the path's box goes each way along them.
typedef struct {
    float axes[2][3];
    float low[2], high[2];
} carom_corridor;

/// A box with rounded corners on its way through a mesh, made larger by more than floats round off.
typedef struct {
    carom_vec delta;
    float from[3];
    float half[3], radius; ///< The box, and what it is grown by.
} carom_cull_cast;

/// Sorts the triangles of a mesh that have area into its clusters, and builds its tree of them.
carom_status carom_clusters_build(carom_shape *shape, carom_error *error);

static inline void carom_cluster_prefetch(const carom_cluster *cluster) {
    carom_fetch(cluster, sizeof *cluster);
}

static inline carom_mat carom_mesh_corners(const carom_mesh *mesh, uint32_t triangle) {
    const uint32_t *index = &mesh->triangles[3 * (size_t)triangle];
    return (carom_mat){mesh->vertices[index[0]], mesh->vertices[index[1]],
                       mesh->vertices[index[2]]};
}

static inline carom_vec carom_cluster_vertex(const carom_cluster *cluster, size_t vertex) {
    return (carom_vec){cluster->places[0][vertex], cluster->places[1][vertex],
                       cluster->places[2][vertex]};
}

/// The exact corners of a cluster's triangle.
static inline carom_mat carom_cluster_corners(const carom_mesh *mesh, const carom_cluster *cluster,
                                              int i) {
    if (mesh->rounding > 0) return carom_mesh_corners(mesh, cluster->triangles[i]);
    return (carom_mat){carom_cluster_vertex(cluster, cluster->corners[0][i]),
                       carom_cluster_vertex(cluster, cluster->corners[1][i]),
                       carom_cluster_vertex(cluster, cluster->corners[2][i])};
}

/// Two directions of unit length at right angles to each other and to `path`, which is not zero.
/// They are the X and Y axes, mirrored in the plane that takes the further end of the Z axis to the
/// path: there is no branch to guess, and an axis stays exact.
static inline void carom_axes_across(carom_vec path, double length, carom_vec across[2]) {
    carom_vec mirror = {path.x, path.y, path.z + copysign(length, path.z)};
    double scale = -1 / (length * fabs(mirror.z));
    across[0] = carom_add_scaled((carom_vec){1, 0, 0}, mirror, path.x * scale);
    across[1] = carom_add_scaled((carom_vec){0, 1, 0}, mirror, path.y * scale);
}

/// For the box `half` each way from `center`, moving at right angles to both of `across`.
static inline carom_corridor carom_corridor_of(const carom_mesh *mesh, carom_vec center,
                                               carom_vec half, const carom_vec across[2]) {
    // Covers the rounding to floats of the vertex, the axis, their products and the limits.
    double slack = 16 * FLT_EPSILON * (mesh->largest + carom_largest(half));
    carom_corridor corridor;
    for (int i = 0; i < 2; i++) {
        double middle = carom_dot(center, across[i]);
        double reach = carom_dot(half, carom_vec_abs(across[i])) + slack;
        corridor.axes[i][0] = (float)across[i].x;
        corridor.axes[i][1] = (float)across[i].y;
        corridor.axes[i][2] = (float)across[i].z;
        corridor.low[i] = (float)(middle - reach);
        corridor.high[i] = (float)(middle + reach);
    }
    return corridor;
}

/// Ways to pick out a cluster's triangles, with a bit for each. Every instruction set gives the
/// same bits.
struct carom_cull {
    // These two give those that are not wholly to one side of the region.
    uint64_t (*in_corridor)(const carom_cluster *cluster, const carom_corridor *corridor);
    /// Rounding keeps the order of numbers, so the box may be rounded to the nearest floats.
    uint64_t (*in_box)(const carom_cluster *cluster, const float low[3], const float high[3]);
    /// Takes out of `*triangles` some that the cast does not reach by `limit` times its `delta`.
    /// Returns those of the rest that it seems to meet on the face, which are best tried first.
    uint64_t (*along_cast)(const carom_cull_cast *cast, double limit, const carom_cluster *cluster,
                           uint64_t *triangles);
};

const carom_cull *carom_cull_portable(void);
/// NULL if this processor or this build lacks AVX2.
const carom_cull *carom_cull_avx2(void);
