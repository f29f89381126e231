// The arrays of a mesh's primitive, from its accessors or from under Draco compression.
#pragma once
#include "model/formats/gltf/accessor.h"

typedef enum {
    CAROM_GLTF_TRIANGLES = 4,
    CAROM_GLTF_TRIANGLE_STRIP,
    CAROM_GLTF_TRIANGLE_FAN,
} carom_gltf_mode;

typedef struct {
    const json_t *json;
    carom_word draco; ///< Its decoded mesh, if it is compressed.
    size_t mode;
    size_t triangle_count; ///< 0 for points and lines, or if it has no positions.
    carom_gltf_array positions, indices;
} carom_gltf_primitive;

carom_status carom_gltf_primitive_read(carom_gltf *gltf, const json_t *json,
                                       carom_gltf_primitive *primitive);
/// As `carom_gltf_accessor`, for the attribute of that name.
carom_status carom_gltf_attribute(carom_gltf *gltf, const carom_gltf_primitive *primitive,
                                  const char *name, size_t width, carom_gltf_array *array);
/// The vertex at one of a triangle's three corners. It may be out of range.
double carom_gltf_corner(const carom_gltf_primitive *primitive, size_t triangle, size_t corner);
