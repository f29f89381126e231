// A look: the coloured triangles that a model is drawn with. It never changes, so actors share it.
#pragma once
#include "carom/math.h"

/// In sRGB, with `a` of 255 opaque.
typedef struct {
    uint8_t r, g, b, a;
} carom_rgba;

/// As 0xAABBGGRR.
static inline uint32_t carom_rgba_word(carom_rgba color) {
    return color.r | (uint32_t)color.g << 8 | (uint32_t)color.b << 16 | (uint32_t)color.a << 24;
}

typedef struct {
    carom_vec *vertices;
    uint32_t *triangles; ///< Three indices each.
    carom_rgba *colors;  ///< One for each triangle, or NULL if the model has no colours.
    size_t vertex_count, triangle_count;
    carom_bounds bounds;
    uint64_t hash; ///< Of all the above.
    size_t references;
} carom_look;

/// Copies its input and gives the caller one reference. `colors` may be NULL.
carom_status carom_look_create(carom_points vertices, const uint32_t *triangles,
                               const carom_rgba *colors, size_t triangle_count, carom_look **look,
                               carom_error *error);
/// Both accept NULL. `carom_look_retain` returns its argument.
carom_look *carom_look_retain(carom_look *look);
void carom_look_release(carom_look *look);
