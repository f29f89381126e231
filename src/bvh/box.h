// Float boxes in vector registers. The vectors are the compiler's own, so that they become SSE2 or
// NEON. Boxes are finite and no comparison ever meets a NaN.
#pragma once
#include "math/linear.h"
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float carom_float4 __attribute__((vector_size(16)));
typedef int32_t carom_int4 __attribute__((vector_size(16)));
typedef float carom_float2 __attribute__((vector_size(8)));
typedef double carom_double2 __attribute__((vector_size(16)));
typedef int64_t carom_long2 __attribute__((vector_size(16)));

/// The fourth components are spare.
typedef struct {
    carom_float4 min, max;
} carom_box;

/// Boxes are cut off here, far outside the world, so that no area overflows. Cutting off every box
/// alike loses no overlap.
#define CAROM_BOX_RANGE 1e12
/// The least that rounding moves a face outward. A ray in a face's plane is so strictly inside.
#define CAROM_BOX_PAD 1e-12

static inline carom_float4 carom_float4_splat(float value) {
    return (carom_float4){value, value, value, value};
}

static inline carom_float4 carom_float4_select(carom_int4 mask, carom_float4 yes, carom_float4 no) {
    return (carom_float4)((mask & (carom_int4)yes) | (~mask & (carom_int4)no));
}

static inline carom_float4 carom_float4_least(carom_float4 a, carom_float4 b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return carom_float4_select(a < b, a, b);
#endif
}

static inline carom_float4 carom_float4_most(carom_float4 a, carom_float4 b) {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return carom_float4_select(a > b, a, b);
#endif
}

/// A bit for each negative component.
static inline unsigned carom_int4_signs(carom_int4 v) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((carom_float4)v);
#else
    carom_int4 bits = (v >> 31) & (carom_int4){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/// Floats above two values, if those are within CAROM_BOX_RANGE of zero.
static inline carom_float2 carom_round_up(carom_double2 values) {
    const double range = CAROM_BOX_RANGE;
    const double over_half_an_ulp = 0x1.1p-24;
#ifdef __SSE2__
    values = _mm_min_pd(_mm_max_pd(values, _mm_set1_pd(-range)), _mm_set1_pd(range));
#else
    values = (carom_double2){carom_clamp(values[0], -range, range),
                             carom_clamp(values[1], -range, range)};
#endif
    carom_double2 sizes = (carom_double2)((carom_long2)values & INT64_MAX);
    return __builtin_convertvector(values + (sizes * over_half_an_ulp + CAROM_BOX_PAD),
                                   carom_float2);
}

static inline carom_box carom_box_around(carom_bounds b) {
    carom_float2 below = carom_round_up(-(carom_double2){b.min.x, b.min.y});
    carom_float2 above = carom_round_up((carom_double2){b.max.x, b.max.y});
    carom_float2 z = carom_round_up((carom_double2){-b.min.z, b.max.z});
    return (carom_box){-__builtin_shufflevector(below, z, 0, 1, 2, 2),
                       __builtin_shufflevector(above, z, 0, 1, 3, 3)};
}

static inline carom_bounds carom_box_bounds(carom_box box) {
    return (carom_bounds){{box.min[0], box.min[1], box.min[2]},
                          {box.max[0], box.max[1], box.max[2]}};
}

static inline carom_box carom_box_empty(void) {
    return (carom_box){carom_float4_splat(INFINITY), carom_float4_splat(-INFINITY)};
}

static inline carom_box carom_box_union(carom_box a, carom_box b) {
    return (carom_box){carom_float4_least(a.min, b.min), carom_float4_most(a.max, b.max)};
}

static inline bool carom_box_equal(carom_box a, carom_box b) {
    return (carom_int4_signs((a.min != b.min) | (a.max != b.max)) & 7) == 0;
}

static inline bool carom_boxes_touch(carom_box a, carom_box b) {
    return (carom_int4_signs((a.min <= b.max) & (b.min <= a.max)) & 7) == 7;
}

/// Half the surface. Padding keeps it above zero, so it still ranks boxes that lie in one line.
static inline float carom_box_area(carom_box box) {
    carom_float4 size = box.max - box.min;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}
