// The vector, matrix and box arithmetic that the core uses on its hot paths.
#pragma once
#include "carom/math.h"

/// A linear map, as the images of the three axes.
typedef struct {
    carom_vec x, y, z;
} carom_mat;

#define CAROM_MAT_IDENTITY ((carom_mat){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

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

/// The map `b`, then `a`.
static inline carom_mat carom_mat_product(const carom_mat *a, const carom_mat *b) {
    return (carom_mat){carom_mat_apply(a, b->x), carom_mat_apply(a, b->y),
                       carom_mat_apply(a, b->z)};
}

/// GCC compares with a constant by a branch, which the signs of a crowd's velocities defeat.
static inline double carom_as_variable(double value) {
#if defined(__x86_64__) && !defined(__clang__)
    if (__builtin_constant_p(value)) __asm__("" : "+x"(value));
#endif
    return value;
}

// Unlike fmin and fmax, these compile to one instruction and treat the two zeros alike everywhere.
static inline double carom_least(double a, double b) {
    a = carom_as_variable(a);
    b = carom_as_variable(b);
    return a < b ? a : b;
}

static inline double carom_most(double a, double b) {
    a = carom_as_variable(a);
    b = carom_as_variable(b);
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

static inline double carom_square(carom_vec v) {
    return carom_dot(v, v);
}

static inline double carom_smallest_part(carom_vec v) {
    return carom_least(carom_least(v.x, v.y), v.z);
}

static inline double carom_greatest_part(carom_vec v) {
    return carom_most(carom_most(v.x, v.y), v.z);
}

/// The greatest size of any part.
static inline double carom_largest(carom_vec v) {
    return carom_greatest_part(carom_vec_abs(v));
}

static inline carom_vec carom_times_sign(carom_vec v, double sign) {
    // The sums with zero keep minus zero out of both the sign and the result.
    return carom_add_scaled(CAROM_VEC_ZERO, v, copysign(1, sign + 0.0));
}

/// The part of `v` at right angles to `axis`, which is not zero. The second pass removes what the
/// first leaves by rounding, which is most of the result when `v` is nearly along `axis`.
static inline carom_vec carom_across(carom_vec v, carom_vec axis) {
    double inverse = 1 / carom_square(axis);
    v = carom_add_scaled(v, axis, -carom_dot(v, axis) * inverse);
    return carom_add_scaled(v, axis, -carom_dot(v, axis) * inverse);
}

/// A cross product that stays at right angles to both vectors even when they are nearly parallel.
static inline carom_vec carom_true_cross(carom_vec u, carom_vec v) {
    const double well_apart = 1e-2; // The squared sine of about 6 degrees.
    carom_vec cross = carom_cross(u, v);
    if (carom_square(cross) >= well_apart * carom_square(u) * carom_square(v)) return cross;
    return carom_cross(u, carom_across(v, u));
}

/// Within CAROM_MAX_COORDINATE of the origin on each axis. NaN is not.
static inline bool carom_in_range(carom_vec v) {
    return fabs(v.x) <= CAROM_MAX_COORDINATE && fabs(v.y) <= CAROM_MAX_COORDINATE &&
           fabs(v.z) <= CAROM_MAX_COORDINATE;
}

/// As `carom_normalized`, even for a vector whose squared length overflows or underflows.
static inline carom_vec carom_direction(carom_vec v) {
    double largest = carom_largest(v);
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

/// All that `a` covers when it is moved by any point of `b`.
static inline carom_bounds carom_bounds_sum(carom_bounds a, carom_bounds b) {
    return (carom_bounds){carom_add(a.min, b.min), carom_add(a.max, b.max)};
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

/// Half the size of the axis-aligned box round plus or minus each of `axes`.
static inline carom_vec carom_half_size(const carom_mat *axes) {
    return carom_add(carom_add(carom_vec_abs(axes->x), carom_vec_abs(axes->y)),
                     carom_vec_abs(axes->z));
}

/// Its columns are the normals of the faces of `m`: its inverse, transposed, times its determinant.
static inline carom_mat carom_cofactors(const carom_mat *m) {
    return (carom_mat){carom_cross(m->y, m->z), carom_cross(m->z, m->x), carom_cross(m->x, m->y)};
}

static inline bool carom_is_axial(carom_vec v) {
    return (v.x != 0) + (v.y != 0) + (v.z != 0) <= 1;
}

static inline bool carom_is_aligned(const carom_mat *m) {
    return carom_is_axial(m->x) && carom_is_axial(m->y) && carom_is_axial(m->z);
}

static inline bool carom_is_identity(const carom_mat *m) {
    carom_mat off = {
        {m->x.x - 1, m->x.y, m->x.z}, {m->y.x, m->y.y - 1, m->y.z}, {m->z.x, m->z.y, m->z.z - 1}};
    carom_vec total = carom_half_size(&off);
    return total.x + total.y + total.z == 0;
}

static inline double carom_bounds_gap(carom_bounds a, carom_bounds b) {
    carom_vec apart = carom_vec_most(carom_sub(a.min, b.max), carom_sub(b.min, a.max));
    return carom_length(carom_vec_most(apart, CAROM_VEC_ZERO));
}

/// The box round a mapped box. Each side keeps its own accuracy, however far off the other is.
static inline carom_bounds carom_bounds_mapped(const carom_mat *m, carom_bounds box) {
    carom_mat low = {carom_scale(m->x, box.min.x), carom_scale(m->y, box.min.y),
                     carom_scale(m->z, box.min.z)};
    carom_mat high = {carom_scale(m->x, box.max.x), carom_scale(m->y, box.max.y),
                      carom_scale(m->z, box.max.z)};
    return (carom_bounds){
        carom_add(carom_add(carom_vec_least(low.x, high.x), carom_vec_least(low.y, high.y)),
                  carom_vec_least(low.z, high.z)),
        carom_add(carom_add(carom_vec_most(low.x, high.x), carom_vec_most(low.y, high.y)),
                  carom_vec_most(low.z, high.z))};
}

static inline double carom_determinant(const carom_mat *m) {
    return carom_dot(m->x, carom_cross(m->y, m->z));
}

static inline carom_mat carom_mat_inverse(const carom_mat *m) {
    carom_mat rows = carom_cofactors(m);
    double scale = 1 / carom_dot(m->x, rows.x);
    return (carom_mat){carom_scale((carom_vec){rows.x.x, rows.y.x, rows.z.x}, scale),
                       carom_scale((carom_vec){rows.x.y, rows.y.y, rows.z.y}, scale),
                       carom_scale((carom_vec){rows.x.z, rows.y.z, rows.z.z}, scale)};
}

/// At least the most that the map lengthens any vector, and just that if its rows or its columns
/// are at right angles.
static inline double carom_most_stretch(const carom_mat *m) {
    carom_mat products = {carom_mat_apply_transposed(m, m->x), carom_mat_apply_transposed(m, m->y),
                          carom_mat_apply_transposed(m, m->z)};
    return sqrt(carom_largest(carom_half_size(&products)));
}
