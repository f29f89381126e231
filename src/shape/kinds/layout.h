// What a shape holds, and the steps that every constructor shares.
#pragma once
#include "base/error.h"
#include "base/memory.h"
#include "bvh/tree.h"
#include "carom/shape.h"
#include "math/hull.h"
#include "math/linear.h"
#include <stdatomic.h>

typedef struct carom_cluster carom_cluster;
typedef struct carom_cull carom_cull;

/// A connected part of a closed mesh.
typedef struct {
    carom_bounds bounds;
    uint32_t extremes[6]; ///< A vertex on each side of `bounds`.
    bool cavity;
} carom_shell;

/// The inside of a mesh: see volume.h. The pointers are NULL unless it is closed.
typedef struct {
    double weld; ///< Vertices about this near are one.
    carom_shell *shells;
    uint32_t *shell_of; ///< By triangle.
    carom_tree *tree;   ///< Of the shells.
} carom_volume;

typedef struct {
    carom_vec *vertices;
    uint32_t *triangles;
    const char **materials;
    uint32_t *material_of;   ///< By triangle.
    carom_cluster *clusters; ///< An aligned block.
    const carom_cull *cull;  ///< The fastest that this machine has.
    double largest;          ///< Of any coordinate.
    double rounding;         ///< The most that a cluster's copy of a coordinate is out by.
    carom_volume volume;
} carom_mesh;

typedef struct {
    double *heights;
    double *xs, *zs; ///< Of each column and row.
} carom_heightfield;

typedef struct {
    carom_part *parts;
    carom_face *faces;  ///< Of every part, end to end.
    carom_mat *bases;   ///< Each part's rotation.
    uint32_t *terrains; ///< The parts that are heightfields, which no box holds.
    size_t terrain_count;
    double aabb_radius; ///< Of the largest `aabb` part, which swells as the compound turns.
} carom_compound;

/// Owns every pointer in it. Those for other kinds are NULL.
struct carom_shape {
    carom_shape_info info;
    carom_tree *tree; ///< Of a mesh's clusters, a heightfield's blocks or a compound's parts.
    carom_mesh mesh;
    carom_hull hull;
    carom_heightfield field;
    carom_compound compound;
    char *names; ///< The text of every name and material, end to end.
    carom_allocator allocator;
    atomic_size_t references;
};

/// An empty shape with one reference, which is safe to release at any stage. NULL when out of
/// memory.
carom_shape *carom_shape_begin(const carom_allocator *allocator, carom_shape_kind kind);
/// Gives `made` to the caller if `status` is CAROM_OK, and releases it if not. Returns `status`.
carom_status carom_shape_finish(carom_shape *made, carom_status status, carom_shape **shape);
/// The bytes that a copy of `name` takes, which are none for NULL.
size_t carom_name_size(const char *name);
/// Copies `name` to `*room`, which it moves on. Returns the copy, or NULL for NULL.
const char *carom_name_copy(char **room, const char *name);
/// The sphere through the corners of the box.
carom_sphere carom_sphere_round(carom_bounds box);
