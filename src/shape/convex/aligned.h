// The commonest shapes in closed form. An axis-aligned box, a sphere and an upright capsule are all
// an axis-aligned box grown by a radius, and so is the set of places at which two of them meet.
#pragma once
#include "shape/convex/core.h"
#include "shape/convex/interval.h"

typedef struct {
    carom_vec center, half;
    double radius;
} carom_aligned;

static inline bool carom_aligned_from_piece(const carom_convex *piece, carom_aligned *aligned) {
    aligned->center = piece->center;
    aligned->radius = piece->radius;
    return carom_aligned_half_size(piece, &aligned->half);
}

/// Whether the gap is under `level`, with `a` moved by `shift`.
static inline bool carom_aligned_within(const carom_aligned *a, carom_vec shift,
                                        const carom_aligned *b, double level) {
    carom_vec offset = carom_add(shift, carom_sub(a->center, b->center));
    carom_vec excess = carom_sub(carom_vec_abs(offset), carom_add(a->half, b->half));
    double radius = a->radius + b->radius + level;
    if (radius <= 0) return carom_greatest_part(excess) < radius;
    return carom_square(carom_vec_most(excess, CAROM_VEC_ZERO)) < radius * radius;
}

/// As `carom_convex_interval`, with `a` first moved by `shift`.
bool carom_aligned_interval(const carom_aligned *a, carom_vec shift, carom_vec delta,
                            const carom_aligned *b, double level, carom_interval *interval);
