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

/// The second column of the rotation's matrix, times its `carom_quat_square`.
static inline carom_vec carom_quat_up(carom_quat q) {
    return (carom_vec){2 * (q.x * q.y - q.w * q.z),
                       (q.w * q.w + q.y * q.y) - (q.x * q.x + q.z * q.z),
                       2 * (q.y * q.z + q.w * q.x)};
}
