// The one call into the Draco library, which is C++.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CAROM_DRACO_INDICES UINT32_MAX

/// A decoded mesh is a run of these, each followed by its items, packed tight.
typedef struct {
    uint32_t id;   ///< An attribute's, or CAROM_DRACO_INDICES.
    uint32_t type; ///< As glTF's `componentType`.
    uint32_t width, count;
} carom_draco_array;

/// Writes the mesh, less its normals. False if the data is damaged.
bool carom_draco_decode(const char *data, size_t size,
                        void (*write)(void *context, const void *bytes, size_t size),
                        void *context);

#ifdef __cplusplus
}
#endif
