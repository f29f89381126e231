// Vector arithmetic. Compile with -ffp-contract=off to get the same bits as the core does.
#pragma once
#include <math.h>

#include "carom/base.h"

typedef struct {
    double x, y, z;
} carom_vec;

#define CAROM_VEC_ZERO (CAROM_LITERAL(carom_vec){0, 0, 0})

static inline carom_vec carom_add(carom_vec a, carom_vec b) {
    return CAROM_LITERAL(carom_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline carom_vec carom_sub(carom_vec a, carom_vec b) {
    return CAROM_LITERAL(carom_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

/// Component by component.
static inline carom_vec carom_mul(carom_vec a, carom_vec b) {
    return CAROM_LITERAL(carom_vec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline carom_vec carom_scale(carom_vec v, double factor) {
    return CAROM_LITERAL(carom_vec){v.x * factor, v.y * factor, v.z * factor};
}

/// `a + b * factor`.
static inline carom_vec carom_add_scaled(carom_vec a, carom_vec b, double factor) {
    return carom_add(a, carom_scale(b, factor));
}

/// Zero stays +0, so that a reversed normal does not print as -0.
static inline carom_vec carom_negate(carom_vec v) {
    return carom_sub(CAROM_VEC_ZERO, v);
}

static inline double carom_dot(carom_vec a, carom_vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline carom_vec carom_cross(carom_vec a, carom_vec b) {
    return CAROM_LITERAL(carom_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z,
                                    a.x * b.y - a.y * b.x};
}

static inline double carom_length(carom_vec v) {
    return sqrt(carom_dot(v, v));
}

static inline double carom_distance(carom_vec a, carom_vec b) {
    return carom_length(carom_sub(a, b));
}

/// Zero stays zero.
static inline carom_vec carom_normalized(carom_vec v) {
    double length = carom_length(v);
    return length > 0 ? CAROM_LITERAL(carom_vec){v.x / length, v.y / length, v.z / length}
                      : CAROM_VEC_ZERO;
}

static inline carom_vec carom_lerp(carom_vec a, carom_vec b, double fraction) {
    return carom_add_scaled(a, carom_sub(b, a), fraction);
}

static inline bool carom_equal(carom_vec a, carom_vec b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool carom_is_zero(carom_vec v) {
    return carom_equal(v, CAROM_VEC_ZERO);
}
