// Random lines, the same on every run, by which `carom inspect` probes a model.
#pragma once
#include "base/hash.h"
#include "shape/pair.h"

/// From -1 to 1. `drawn` counts the numbers so far.
static inline double carom_draw_number(uint64_t *drawn) {
    uint64_t bits = carom_hash_word(carom_hash_word(carom_hash_word(0, ++*drawn), 0), 0);
    return (double)(bits >> 11) * 0x1p-52 - 1;
}

static inline carom_vec carom_draw_direction(uint64_t *drawn) {
    double y = carom_draw_number(drawn);
    double sine = 0;
    double cosine = 0;
    carom_sin_cos_degrees(180 * carom_draw_number(drawn), &sine, &cosine);
    return (carom_vec){cosine * sqrt(1 - y * y), y, sine * sqrt(1 - y * y)};
}

/// Casts a ray at a shape in its own frame. A NULL shape is never hit.
static inline bool carom_line_hits(const carom_shape *shape, carom_vec from, carom_vec delta,
                                   carom_impact *impact) {
    if (!shape) return false;
    carom_placed placed = carom_place(shape, &CAROM_TRANSFORM_IDENTITY);
    return carom_placed_raycast(&placed, from, delta, 1, impact);
}
