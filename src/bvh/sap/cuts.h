// Where to cut a set of boxes into strips, judged from a sample of it. Only speed depends on it.
#pragma once
#include "bvh/swept_box.h"

enum { CAROM_MOST_STRIPS = 64, CAROM_MOST_SAMPLES = 512, CAROM_CUT_CELLS = 512 };

/// Added to a length that is divided by.
#define CAROM_LEAST_EXTENT 1e-6F

/// Turns a coordinate into a whole number from `least` to `most`, and never a greater into a less.
/// Each of the four components is a quantizer of its own.
typedef struct {
    carom_float4 start, scale, least, most;
} carom_quantizer;

/// A strip is a run of equal cells. The first and the last have no outer end.
typedef struct {
    int axis;
    uint32_t strips;
    double origin;             ///< The sample's, on that axis.
    carom_quantizer quantizer; ///< From there to cells, in every component.
    uint8_t strip_of[CAROM_CUT_CELLS];
} carom_cuts;

typedef struct {
    int axis;
    double at;
} carom_plane_cut;

typedef struct {
    size_t count;
    const carom_swept_box *swept[CAROM_MOST_SAMPLES];

    // What `carom_sample_measure` works out.
    carom_vec origin; ///< Somewhere among them.
    carom_box boxes[CAROM_MOST_SAMPLES];
    carom_int4 ranks[CAROM_MOST_SAMPLES]; ///< Each box's place by its low face, on each axis.
    float overlap_chance[3];              ///< The chance that two boxes meet along each axis.
    int axes[3];                          ///< The least crowded first.
} carom_sample;

/// Which of `total` things to take as the sample's box `index`. The picks are jittered, so that
/// boxes laid out in a grid are sampled fairly.
static inline size_t carom_sample_pick(const carom_sample *sample, size_t index, size_t total) {
    uint64_t jitter = (uint32_t)(index * 0x9e3779b9U) >> 16;
    return (size_t)((((uint64_t)index << 16 | jitter) * total >> 16) / sample->count);
}

static inline double carom_along(const carom_vec *v, int axis) {
    double value = 0;
    memcpy(&value, (const char *)v + (size_t)axis * sizeof value, sizeof value);
    return value;
}

/// The swept box's low and high faces on an axis, with the bits that they have once it is stretched
/// over `steps`. `origin` is taken off last, so that all cuts agree on the order of two faces.
static inline carom_double2 carom_faces_on(const carom_swept_box *swept, unsigned steps, int axis,
                                           double origin) {
    double middle = carom_along(&swept->middle, axis);
    float drift = swept->drift[axis];
    if (steps > 1) {
        middle += (double)drift * (steps - 1);
        drift *= (float)steps;
    }
    double reach = swept->half[axis] + fabsf(drift);
    return (middle + (carom_double2){-reach, reach}) - origin;
}

void carom_sample_measure(carom_sample *sample);
/// The box round the low corners of all but the outermost, which may be outliers far from the rest.
carom_box carom_sample_extent(const carom_sample *sample);
/// Whether most of its span on an axis is empty, with the boxes in clumps far apart.
bool carom_sample_is_clumped(const carom_sample *sample, int axis);
/// The one cut that best halves the sample: the boxes that begin below it, and those that reach it.
carom_plane_cut carom_sample_halve(const carom_sample *sample);
/// Cuts the axis into about `strips` that hold as many boxes as each other.
void carom_cuts_choose(carom_cuts *cuts, const carom_sample *sample, int axis, float strips);

static inline carom_int4 carom_quantize(const carom_quantizer *quantizer, carom_float4 values) {
    carom_float4 marks =
        carom_float4_most((values - quantizer->start) * quantizer->scale, quantizer->least);
    return __builtin_convertvector(carom_float4_least(marks, quantizer->most), carom_int4);
}
