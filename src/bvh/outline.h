// An outline is an actor's box and travel in floats, on one cache line. It settles most questions
// that a tick asks about a pair without reading either body. It only ever skips work: when rounding
// leaves any doubt, the doubles decide.
//
// An actor that does not move keeps the outline it was last given, which holds it and has no drift.
#pragma once
#include "bvh/box.h"
#include "math/tolerance.h"
#include <string.h>

/// A box on a straight path. Vectors are read and written four floats at a time, so the order of
/// the members matters, here and below.
typedef struct {
    float half[3];   ///< Half its size, with room for rounding.
    float drift[3];  ///< Half its travel.
    float middle[3]; ///< Its centre, halfway.
    float shell;     ///< Taken from `half`, this leaves a box that is wholly inside the shape.
} carom_glide;

typedef struct {
    /// What it is filed under: holds all of its travel for some ticks.
    _Alignas(64) float fat_min[3];
    float fat_max[3];
    carom_glide glide;
} carom_outline;

static inline carom_float4 carom_float4_at(const void *base, size_t offset) {
    carom_float4 v;
    memcpy(&v, (const char *)base + offset, sizeof v);
    return v;
}

/// The fourth component is whatever comes next.
#define CAROM_OUTLINE(outline, member) carom_float4_at(outline, offsetof(carom_outline, member))
#define CAROM_GLIDE(glide, member) carom_float4_at(glide, offsetof(carom_glide, member))

static inline carom_float4 carom_float4_of(const carom_vec *v) {
#ifdef __SSE2__
    return _mm_movelh_ps(_mm_cvtpd_ps(_mm_set_pd(v->y, v->x)), _mm_cvtpd_ps(_mm_set_sd(v->z)));
#else
    return (carom_float4){(float)v->x, (float)v->y, (float)v->z, 0};
#endif
}

static inline carom_float4 carom_float4_abs(carom_float4 v) {
    return (carom_float4)((carom_int4)v & INT32_MAX);
}

static inline bool carom_on_every_axis(carom_int4 holds) {
    return (carom_int4_signs(holds) & 7) == 7;
}

static inline carom_bounds carom_outline_fat(const carom_outline *outline) {
    return carom_box_bounds(
        (carom_box){CAROM_OUTLINE(outline, fat_min), CAROM_OUTLINE(outline, fat_max)});
}

static inline void carom_outline_set_fat(carom_outline *outline, carom_bounds fat) {
    carom_box box = carom_box_around(fat);
    memcpy(outline->fat_min, &box.min, sizeof outline->fat_min);
    memcpy(outline->fat_max, &box.max, sizeof outline->fat_max);
}

/// Outlines `box`, which is relative to `position`, as it moves by `delta`. It is `solid` if the
/// shape fills it. Returns true if the fat box surely holds all of that.
static inline bool carom_outline_set(carom_outline *outline, const carom_vec *position,
                                     const carom_bounds *box, const carom_vec *delta, bool solid) {
    const float rounding = 0x1p-20F; // Covers the dozen roundings between here and a verdict.
    carom_float4 at = carom_float4_of(position), drift = carom_float4_of(delta) * 0.5F;
    carom_float4 min = carom_float4_of(&box->min), max = carom_float4_of(&box->max);
    carom_float4 doubt = ((carom_float4_abs(at) + carom_float4_abs(drift)) +
                          (carom_float4_abs(min) + carom_float4_abs(max))) *
                             rounding +
                         (float)CAROM_OVERLAP_DEPTH;
    carom_float4 half = (max - min) * 0.5F + doubt, middle = (min + max) * 0.5F + at + drift;
    carom_float4 reach = half + carom_float4_abs(drift);
    bool held = carom_on_every_axis((CAROM_OUTLINE(outline, fat_min) <= middle - reach) &
                                    (middle + reach <= CAROM_OUTLINE(outline, fat_max)));
    memcpy((char *)outline + offsetof(carom_outline, glide.half), &half, sizeof half);
    memcpy((char *)outline + offsetof(carom_outline, glide.drift), &drift, sizeof drift);
    memcpy((char *)outline + offsetof(carom_outline, glide.middle), &middle, sizeof middle);
    outline->glide.shell = solid ? 2 * (doubt[0] + doubt[1] + doubt[2]) : INFINITY;
    return held;
}

/// A box round all of the travel. Its fourth components mean nothing.
static inline carom_box carom_glide_box(const carom_glide *glide) {
    carom_float4 reach = CAROM_GLIDE(glide, half) + carom_float4_abs(CAROM_GLIDE(glide, drift));
    return (carom_box){CAROM_GLIDE(glide, middle) - reach, CAROM_GLIDE(glide, middle) + reach};
}

/// True if the two are surely apart all through the pass, or surely overlap all through it.
static inline bool carom_glides_stay(const carom_glide *a, const carom_glide *b) {
    carom_float4 apart = carom_float4_abs(CAROM_GLIDE(a, middle) - CAROM_GLIDE(b, middle));
    carom_float4 drift = carom_float4_abs(CAROM_GLIDE(a, drift) - CAROM_GLIDE(b, drift));
    carom_float4 depth = CAROM_GLIDE(a, half) + CAROM_GLIDE(b, half) - apart;
    bool meet = carom_on_every_axis(depth + drift >= 0);
    bool inside = carom_on_every_axis(depth - drift > a->shell + b->shell);
    return meet == inside;
}

static inline bool carom_outlines_stay(const carom_outline *a, const carom_outline *b) {
    return carom_glides_stay(&a->glide, &b->glide);
}
