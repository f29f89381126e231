// Triangles with only the vertices that they use, and the shapes that are fitted to them.
#pragma once
#include "base/memory.h"
#include "carom/shape.h"

typedef enum {
    CAROM_VOLUME_AABB,
    CAROM_VOLUME_BOX,
    CAROM_VOLUME_SPHERE,
    CAROM_VOLUME_CAPSULE,
    CAROM_VOLUME_HULL,
    CAROM_VOLUME_MESH,
    CAROM_VOLUME_AUTHORED, ///< The collision that the artist put in the file.
    CAROM_VOLUME_COUNT,
} carom_volume;

typedef CAROM_ARRAY(uint32_t) carom_indices;

typedef struct {
    carom_indices corners;   ///< Three for each triangle.
    carom_indices materials; ///< An index of a name for each triangle; or empty, if none has one.
    carom_vec *vertices;
    size_t vertex_count;
} carom_geometry;

/// Copies those of `vertices` that the corners refer to, in the order of first use, and renumbers
/// the corners. `numbers`, with one for each vertex, and `last` are scratch that starts as zero and
/// is passed from call to call. False when out of memory.
bool carom_geometry_gather(const carom_vec *vertices, uint32_t *numbers, uint32_t *last,
                           carom_geometry *geometry);
void carom_geometry_free(carom_geometry *geometry);

typedef CAROM_ARRAY(char *) carom_material_names;

/// Gives the caller a reference to the part's shape, and leaves it without a name. A mesh has the
/// materials of its triangles. Any other part has the one that they all share, if they do.
carom_status carom_geometry_fit(const carom_geometry *geometry, const carom_material_names *names,
                                carom_volume volume, carom_part *part, carom_error *error);
