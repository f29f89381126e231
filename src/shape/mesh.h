// Reading the triangles of a mesh.
#pragma once
#include "shape/layout.h"

/// The caller's index of the triangle that is `item` in the mesh's tree.
static inline uint32_t carom_mesh_triangle(const carom_mesh *mesh, uint32_t item) {
    return mesh->kept ? mesh->kept[item] : item;
}

static inline carom_mat carom_mesh_corners(const carom_mesh *mesh, uint32_t triangle) {
    const uint32_t *index = &mesh->triangles[3 * (size_t)triangle];
    return (carom_mat){mesh->vertices[index[0]], mesh->vertices[index[1]],
                       mesh->vertices[index[2]]};
}
