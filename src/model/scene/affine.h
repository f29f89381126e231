// The transforms of a file's nodes. Nested scales and turns can shear, which a `carom_transform`
// cannot hold.
#pragma once
#include "math/linear.h"

typedef struct {
    carom_mat linear;
    carom_vec offset;
} carom_affine;

#define CAROM_AFFINE_IDENTITY ((carom_affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

/// The rotation need not be of unit length.
static inline carom_affine carom_affine_from(carom_vec translation, carom_quat rotation,
                                             carom_vec scale) {
    return (carom_affine){carom_mat_from(carom_quat_normalized(rotation), scale), translation};
}

static inline carom_vec carom_affine_apply(const carom_affine *by, carom_vec point) {
    return carom_add(carom_mat_apply(&by->linear, point), by->offset);
}

/// `inner`, and then `outer`.
static inline carom_affine carom_affine_compose(const carom_affine *outer,
                                                const carom_affine *inner) {
    return (carom_affine){carom_mat_product(&outer->linear, &inner->linear),
                          carom_affine_apply(outer, inner->offset)};
}

/// `by` must not flatten space.
static inline carom_affine carom_affine_inverse(const carom_affine *by) {
    carom_mat inverse = carom_mat_inverse(&by->linear);
    return (carom_affine){inverse, carom_negate(carom_mat_apply(&inverse, by->offset))};
}

/// Whether it turns a surface inside out.
static inline bool carom_affine_mirrors(const carom_affine *by) {
    return carom_dot(carom_cross(by->linear.x, by->linear.y), by->linear.z) < 0;
}
