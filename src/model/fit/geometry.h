// Triangles with only the vertices that they use, and the shapes that are fitted to them.
#pragma once
#include "carom/shape.h"
#include "model/fit/volume.h"

typedef struct {
    carom_vec *vertices;
    uint32_t *triangles;
    size_t vertex_count, triangle_count;
} carom_geometry;

/// Takes over `triangles`, and numbers their vertices afresh in the order of first use. `spare` has
/// a zero for each of `vertices`, before and after. Free the result even if memory runs out.
bool carom_geometry_gather(const carom_vec *vertices, uint32_t *triangles, size_t triangle_count,
                           uint32_t *spare, carom_geometry *geometry);
void carom_geometry_free(carom_geometry *geometry);

/// Gives the caller a reference to the part's shape, and leaves it without a name.
carom_status carom_geometry_fit(const carom_geometry *geometry, carom_volume volume,
                                carom_part *part, carom_error *error);
