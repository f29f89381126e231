// A box and its straight travel through one step, on one cache line. Two swept boxes often prove
// that a pair stays apart, or stays overlapping, without a look at either shape. They only ever
// skip work: when rounding leaves any doubt, the shapes decide.
#pragma once
#include "bvh/box.h"
#include "math/tolerance.h"
#include <string.h>

/// How many times `middle` may be advanced by the travel before rounding calls for a new swept box.
enum { CAROM_MOST_ADVANCES = 120 };

/// Over how many steps a swept box may be stretched.
enum { CAROM_MOST_STRETCH = 4 };

/// Floats are read and written four at a time, so the order of the members matters.
typedef struct {
    carom_vec middle; ///< Its centre, halfway through the step.
    float half[3];    ///< Half its size, with room for rounding.
    float drift[3];   ///< Half its travel.
    float shell;      ///< Taken from `half`, this leaves a box that is wholly inside the shape.
    uint32_t item;    ///< Whose it is.
} carom_swept_box;

typedef struct {
    _Alignas(64) carom_swept_box box;
} carom_swept_box_line;

static inline carom_float4 carom_float4_at(const void *base, size_t offset) {
    carom_float4 v;
    memcpy(&v, (const char *)base + offset, sizeof v);
    return v;
}

/// Loads a member of three floats. The fourth component is whatever follows it.
#define CAROM_FLOAT4_OF(swept, member) carom_float4_at(swept, offsetof(carom_swept_box, member))

/// `a` less `b`.
static inline carom_float4 carom_float4_between(const carom_vec *a, const carom_vec *b) {
#ifdef __SSE2__
    __m128d xy = _mm_sub_pd(_mm_set_pd(a->y, a->x), _mm_set_pd(b->y, b->x));
    return _mm_movelh_ps(_mm_cvtpd_ps(xy),
                         _mm_cvtpd_ps(_mm_sub_sd(_mm_load_sd(&a->z), _mm_load_sd(&b->z))));
#else
    return (carom_float4){(float)(a->x - b->x), (float)(a->y - b->y), (float)(a->z - b->z), 0};
#endif
}

static inline carom_float4 carom_float4_abs(carom_float4 v) {
    return (carom_float4)((carom_int4)v & INT32_MAX);
}

static inline bool carom_on_every_axis(carom_int4 holds) {
    return (carom_int4_signs(holds) & 7) == 7;
}

/// Sets it to `box`, which is relative to `position`, as it moves by `delta`. It is `solid` if the
/// shape fills it.
static inline void carom_swept_box_set(carom_swept_box *swept, const carom_vec *position,
                                       const carom_bounds *box, const carom_vec *delta,
                                       bool solid) {
    const float rounding = 0x1p-20F; // Covers the dozen roundings between here and a verdict.
    carom_float4 half = carom_float4_between(&box->max, &box->min) * 0.5F;
    carom_float4 drift = carom_float4_between(delta, &CAROM_VEC_ZERO) * 0.5F;
    carom_float4 doubt = (half + carom_float4_abs(drift) * (float)CAROM_MOST_STRETCH) * rounding +
                         (float)CAROM_OVERLAP_DEPTH;
    half += doubt;
    swept->middle =
        carom_add_scaled(*position, carom_add(carom_add(box->min, box->max), *delta), 0.5);
    memcpy((char *)swept + offsetof(carom_swept_box, half), &half, sizeof half);
    memcpy((char *)swept + offsetof(carom_swept_box, drift), &drift, sizeof drift);
    swept->shell = solid ? 2 * (doubt[0] + doubt[1] + doubt[2]) : INFINITY;
}

/// Sets it to `from` as that keeps its course for so many steps.
static inline void carom_swept_box_stretch(carom_swept_box *restrict swept,
                                           const carom_swept_box *restrict from, unsigned steps) {
    *swept = *from;
    if (steps == 1) return;
    swept->middle = carom_add_scaled(
        from->middle, (carom_vec){from->drift[0], from->drift[1], from->drift[2]}, steps - 1);
    for (int axis = 0; axis < 3; axis++) swept->drift[axis] = from->drift[axis] * (float)steps;
}

/// A box round all of the travel, relative to `origin`. Its fourth components mean nothing.
static inline carom_box carom_swept_box_box(const carom_swept_box *swept, const carom_vec *origin) {
    carom_float4 middle = carom_float4_between(&swept->middle, origin);
    carom_float4 reach = CAROM_FLOAT4_OF(swept, half) +
                         carom_float4_abs(CAROM_FLOAT4_OF(swept, drift)) +
                         carom_float4_abs(middle) * 0x1p-22F;
    return (carom_box){middle - reach, middle + reach};
}

/// As `carom_swept_boxes_stay`, for a time in which one goes from `-drift` to `drift` about an
/// offset of `apart` from the other.
static inline bool carom_swept_boxes_stay_at(const carom_swept_box *a, const carom_swept_box *b,
                                             carom_float4 apart, carom_float4 drift) {
    drift = carom_float4_abs(drift);
    carom_float4 depth =
        CAROM_FLOAT4_OF(a, half) + CAROM_FLOAT4_OF(b, half) - carom_float4_abs(apart);
    bool meet = carom_on_every_axis(depth + drift >= 0);
    bool inside = carom_on_every_axis(depth - drift > a->shell + b->shell);
    return meet == inside;
}

/// True if the boxes prove that their shapes stay apart, or stay overlapping, for the whole step.
static inline bool carom_swept_boxes_stay(const carom_swept_box *a, const carom_swept_box *b) {
    return carom_swept_boxes_stay_at(a, b, carom_float4_between(&a->middle, &b->middle),
                                     CAROM_FLOAT4_OF(a, drift) - CAROM_FLOAT4_OF(b, drift));
}

/// For boxes that are stretched over `steps`: a bit for each step in which they do not prove that.
static inline unsigned carom_swept_boxes_doubts(const carom_swept_box *a, const carom_swept_box *b,
                                                int steps) {
    carom_float4 apart = carom_float4_between(&a->middle, &b->middle);
    carom_float4 drift = (CAROM_FLOAT4_OF(a, drift) - CAROM_FLOAT4_OF(b, drift)) / (float)steps;
    unsigned doubts = 0;
    for (int i = 0; i < steps; i++)
        doubts |= (unsigned)!carom_swept_boxes_stay_at(
                      a, b, apart + drift * (float)(2 * i + 1 - steps), drift)
                  << i;
    return doubts;
}
