// The commonest shapes in closed form. An axis-aligned box, a sphere and an upright capsule are all
// an axis-aligned box grown by a radius, and so is the set of places at which two of them meet.
#pragma once
#include "shape/kinds/search.h"
#include "shape/pair.h"

typedef struct {
    carom_vec center, half;
    double radius;
} carom_aligned;

static inline bool carom_aligned_from_piece(const carom_convex *piece, carom_aligned *aligned) {
    aligned->center = piece->center;
    aligned->radius = piece->radius;
    return carom_aligned_half_size(piece, &aligned->half);
}

/// Relative to the shape's position.
static inline bool carom_aligned_from_shape(const carom_placed *placed, carom_aligned *aligned) {
    const carom_shape_info *info = &placed->shape->info;
    const carom_mat *basis = &placed->basis;
    if (info->kind == CAROM_SHAPE_SPHERE || info->kind == CAROM_SHAPE_CAPSULE) {
        aligned->center = CAROM_VEC_ZERO;
        aligned->half = carom_vec_abs(carom_scale(basis->y, info->height / 2 - info->radius));
        aligned->radius = info->radius * carom_length(basis->y);
        return carom_is_axial(aligned->half);
    }
    if (info->kind != CAROM_SHAPE_AABB &&
        (info->kind != CAROM_SHAPE_BOX || !carom_is_aligned(basis)))
        return false;
    carom_mat sizes = {carom_vec_abs(basis->x), carom_vec_abs(basis->y), carom_vec_abs(basis->z)};
    aligned->center = carom_mat_apply(basis, info->sphere.center);
    aligned->half = carom_mat_apply(&sizes, carom_scale(carom_bounds_size(info->bounds), 0.5));
    aligned->radius = 0;
    return true;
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

/// As `carom_convex_stretch`, with `a` first moved by `shift`.
bool carom_aligned_stretch(const carom_aligned *a, carom_vec shift, carom_vec delta,
                           const carom_aligned *b, double level, carom_interval *span);
