// The parts of rotation.c that hot loops take inline, with the same bits.
#pragma once
#include "math/linear.h"
#include <float.h>

/// How far rounding can take a unit quaternion, or an entry of its matrix, from the true value.
#define CAROM_UNIT_ROUNDING (4 * DBL_EPSILON)

static inline double carom_quat_square(carom_quat q) {
    return (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w);
}

/// Whether `carom_quat_normalized` keeps its bits.
static inline bool carom_quat_is_unit(carom_quat q) {
    return fabs(carom_quat_square(q) - 1) <= 2 * CAROM_UNIT_ROUNDING;
}

/// `carom_quat_multiply`.
static inline carom_quat carom_quat_product(carom_quat a, carom_quat b) {
    return (carom_quat){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                        (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                        (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                        (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

static inline double carom_snapped(double entry) {
    return fabs(entry) < CAROM_UNIT_ROUNDING ? 0 : entry;
}

/// Scales a column of a rotation's matrix to unit length, and makes a quarter turn's exact.
static inline __attribute__((always_inline)) carom_vec carom_unit_column(carom_vec column,
                                                                         double factor) {
    carom_vec v = carom_scale(column, factor);
    if (carom_smallest_part(carom_vec_abs(v)) >= CAROM_UNIT_ROUNDING) return v;
    v = (carom_vec){carom_snapped(v.x), carom_snapped(v.y), carom_snapped(v.z)};
    if (v.y == 0 && v.z == 0) v.x = copysign(1, v.x);
    if (v.z == 0 && v.x == 0) v.y = copysign(1, v.y);
    if (v.x == 0 && v.y == 0) v.z = copysign(1, v.z);
    return v;
}

/// The second column of the rotation's matrix.
static inline __attribute__((always_inline)) carom_vec carom_quat_up(carom_quat q) {
    carom_vec column = {2 * (q.x * q.y - q.w * q.z),
                        (q.w * q.w + q.y * q.y) - (q.x * q.x + q.z * q.z),
                        2 * (q.y * q.z + q.w * q.x)};
    return carom_unit_column(column, 1 / carom_quat_square(q));
}
