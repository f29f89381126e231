// Reading the triangles of a mesh.
#pragma once
#include "shape/layout.h"

/// The caller's index of the triangle that is `item` in the mesh's tree.
static inline uint32_t carom_mesh_triangle(const carom_mesh *mesh, uint32_t item) {
    return mesh->kept ? mesh->kept[item] : item;
}

static inline carom_mat carom_mesh_corners(const carom_mesh *mesh, uint32_t triangle) {
    if (mesh->packed) {
        const float *c = mesh->packed[triangle];
        return (carom_mat){{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}};
    }
    const uint32_t *index = &mesh->triangles[3 * (size_t)triangle];
    return (carom_mat){mesh->vertices[index[0]], mesh->vertices[index[1]],
                       mesh->vertices[index[2]]};
}

/// Starts to fetch what `carom_mesh_corners` reads first.
static inline void carom_mesh_prefetch(const carom_mesh *mesh, uint32_t triangle) {
    if (mesh->packed) {
        __builtin_prefetch(&mesh->packed[triangle][0]);
        __builtin_prefetch(&mesh->packed[triangle][8]);
    } else {
        __builtin_prefetch(&mesh->triangles[3 * (size_t)triangle]);
    }
}
