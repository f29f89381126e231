// The matrix and box arithmetic that the core uses on its hot paths.
#pragma once
#include "carom/math.h"

/// A linear map, as the images of the three axes.
typedef struct {
    carom_vec x, y, z;
} carom_mat;

/// The rotation's matrix, with each column scaled. Quarter turns give exact zeros and ones.
carom_mat carom_mat_from(carom_quat rotation, carom_vec scale);
/// The rotation whose matrix is `axes`: three right-handed unit vectors at right angles.
carom_quat carom_quat_from_axes(const carom_mat *axes);

static inline carom_vec carom_mat_apply(const carom_mat *m, carom_vec v) {
    return carom_add_scaled(carom_add_scaled(carom_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

static inline carom_vec carom_mat_apply_transposed(const carom_mat *m, carom_vec v) {
    return (carom_vec){carom_dot(m->x, v), carom_dot(m->y, v), carom_dot(m->z, v)};
}

// Unlike fmin and fmax, these compile to one instruction and treat the two zeros alike everywhere.
static inline double carom_least(double a, double b) {
    return a < b ? a : b;
}

static inline double carom_most(double a, double b) {
    return a > b ? a : b;
}

static inline double carom_clamp(double value, double least, double most) {
    return carom_least(carom_most(value, least), most);
}

/// Part by part, so a rotation and its negative differ.
static inline bool carom_quat_identical(carom_quat a, carom_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static inline carom_vec carom_splat(double value) {
    return (carom_vec){value, value, value};
}

static inline carom_vec carom_vec_least(carom_vec a, carom_vec b) {
    return (carom_vec){carom_least(a.x, b.x), carom_least(a.y, b.y), carom_least(a.z, b.z)};
}

static inline carom_vec carom_vec_most(carom_vec a, carom_vec b) {
    return (carom_vec){carom_most(a.x, b.x), carom_most(a.y, b.y), carom_most(a.z, b.z)};
}

static inline carom_vec carom_vec_abs(carom_vec v) {
    return (carom_vec){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline double carom_largest_component(carom_vec v) {
    return carom_most(carom_most(fabs(v.x), fabs(v.y)), fabs(v.z));
}

/// Within CAROM_MAX_COORDINATE of the origin on each axis. NaN is not.
static inline bool carom_in_range(carom_vec v) {
    return fabs(v.x) <= CAROM_MAX_COORDINATE && fabs(v.y) <= CAROM_MAX_COORDINATE &&
           fabs(v.z) <= CAROM_MAX_COORDINATE;
}

/// As `carom_normalized`, even for a vector whose squared length overflows or underflows.
static inline carom_vec carom_direction(carom_vec v) {
    double largest = carom_largest_component(v);
    if (largest > 0x1p500) return carom_normalized(carom_scale(v, 0x1p-600));
    return carom_normalized(largest < 0x1p-500 ? carom_scale(v, 0x1p600) : v);
}

static inline carom_vec carom_bounds_center(carom_bounds box) {
    return carom_scale(carom_add(box.min, box.max), 0.5);
}

static inline carom_vec carom_bounds_size(carom_bounds box) {
    return carom_sub(box.max, box.min);
}

static inline carom_bounds carom_bounds_union(carom_bounds a, carom_bounds b) {
    return (carom_bounds){carom_vec_least(a.min, b.min), carom_vec_most(a.max, b.max)};
}

static inline carom_bounds carom_bounds_moved(carom_bounds box, carom_vec offset) {
    return (carom_bounds){carom_add(box.min, offset), carom_add(box.max, offset)};
}

static inline carom_bounds carom_bounds_grown(carom_bounds box, double margin) {
    return (carom_bounds){carom_sub(box.min, carom_splat(margin)),
                          carom_add(box.max, carom_splat(margin))};
}

/// All that the box covers as it moves by `delta`.
static inline carom_bounds carom_bounds_swept(carom_bounds box, carom_vec delta) {
    return carom_bounds_union(box, carom_bounds_moved(box, delta));
}

/// Sharing a face counts.
static inline bool carom_bounds_enclose(carom_bounds outer, carom_bounds inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}
