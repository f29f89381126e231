// The numbers of a glTF, whatever type and compression they are stored in.
#pragma once
#include "model/formats/gltf/document.h"

enum {
    CAROM_GLTF_BYTE = 5120,
    CAROM_GLTF_UNSIGNED_BYTE,
    CAROM_GLTF_SHORT,
    CAROM_GLTF_UNSIGNED_SHORT,
    CAROM_GLTF_UNSIGNED_INT = 5125,
    CAROM_GLTF_FLOAT,
};

/// `count` items of `width` components, borrowed from the document. All zero: there is none.
typedef struct {
    const char *start;
    size_t count, width;
    size_t stride;   ///< The bytes from item to item.
    size_t type;     ///< Of a component.
    bool normalized; ///< The largest whole number of the type stands for 1.
} carom_gltf_array;

/// Reads the accessor that `reference` names, which may be NULL for none. It must have `width`
/// components, unless that is 0.
carom_status carom_gltf_accessor(carom_gltf *gltf, const json_t *reference, size_t width,
                                 carom_gltf_array *array);
/// The bytes in a component of that type, or 0 if there is no such type.
size_t carom_gltf_size_of(size_t type);

/// The caller has checked that there is such an item and component.
double carom_gltf_value(const carom_gltf_array *array, size_t item, size_t component);
/// Three components in a row.
carom_vec carom_gltf_vec(const carom_gltf_array *array, size_t item, size_t first);
