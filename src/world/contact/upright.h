// Heights and level parts, for an `up` of unit length in any direction. A part that is only the
// rounding of the other comes out as exactly zero, just as it does when up is +Y.
#pragma once
#include "math/linear.h"

#define CAROM_UPRIGHT_ROUNDING 1e-13 ///< As a share of the whole vector.

static inline double carom_height(carom_vec v, carom_vec up) {
    if (up.y == 1) return v.y;
    double height = carom_dot(v, up);
    return fabs(height) > CAROM_UPRIGHT_ROUNDING * carom_largest(v) ? height : 0;
}

static inline carom_vec carom_level(carom_vec v, carom_vec up) {
    if (up.y == 1) return (carom_vec){v.x, 0, v.z};
    carom_vec level = carom_add_scaled(v, up, -carom_height(v, up));
    return carom_largest(level) > CAROM_UPRIGHT_ROUNDING * carom_largest(v) ? level
                                                                            : CAROM_VEC_ZERO;
}

static inline carom_vec carom_upward(double height, carom_vec up) {
    return carom_add_scaled(CAROM_VEC_ZERO, up, height);
}

/// How fast a level `velocity` rises on a slope with the normal `ground`.
static inline double carom_slope_rise(carom_vec velocity, carom_vec ground, carom_vec up) {
    return -carom_dot(velocity, carom_level(ground, up)) / carom_dot(ground, up);
}

/// The level `velocity`, with that rise.
static inline carom_vec carom_along_slope(carom_vec velocity, carom_vec ground, carom_vec up) {
    return carom_add_scaled(velocity, up, carom_slope_rise(velocity, ground, up));
}
