#include "bvh/sap/cuts.h"

enum { SAMPLES_PER_STRIP = 2 }; ///< At the least.

void carom_sample_measure(carom_sample *sample) {
    // The middle one of three, on each axis, so that a single outlier is never taken.
    carom_vec a = sample->swept[0]->middle, b = sample->swept[sample->count / 2]->middle;
    carom_vec c = sample->swept[sample->count - 1]->middle;
    sample->origin =
        carom_vec_most(carom_vec_least(a, b), carom_vec_least(carom_vec_most(a, b), c));
    carom_int4 meetings = {0};
    for (size_t i = 0; i < sample->count; i++) {
        carom_box box = sample->boxes[i] = carom_swept_box_box(sample->swept[i], &sample->origin);
        carom_int4 rank = {0};
        for (size_t k = 0; k < i; k++) {
            const carom_box *other = &sample->boxes[k];
            carom_int4 later = other->min <= box.min; // -1 where it is true.
            rank -= later;
            sample->ranks[k] += later + 1;
            meetings -= (other->min <= box.max) & (box.min <= other->max);
        }
        sample->ranks[i] = rank;
    }
    float pairs = (float)(sample->count * sample->count) / 2;
    for (int axis = 0; axis < 3; axis++) {
        sample->overlap_chance[axis] = ((float)meetings[axis] + 0.5F) / pairs;
        int place = axis;
        for (; place > 0 && meetings[sample->axes[place - 1]] > meetings[axis]; place--)
            sample->axes[place] = sample->axes[place - 1];
        sample->axes[place] = axis;
    }
}

/// How many at each end of an axis are passed over.
static size_t outliers_of(const carom_sample *sample) {
    return sample->count / 16;
}

carom_box carom_sample_extent(const carom_sample *sample) {
    int32_t outliers = (int32_t)outliers_of(sample), last = (int32_t)sample->count - 1 - outliers;
    carom_box box = {0};
    for (size_t i = 0; i < sample->count; i++) {
        box.min = carom_float4_select(sample->ranks[i] == outliers, sample->boxes[i].min, box.min);
        box.max = carom_float4_select(sample->ranks[i] == last, sample->boxes[i].min, box.max);
    }
    return box;
}

bool carom_sample_is_clumped(const carom_sample *sample, int axis) {
    const float times_denser = 40;
    const carom_box *boxes = sample->boxes;
    uint16_t order[CAROM_MOST_SAMPLES] = {0};
    for (size_t i = 0; i < sample->count; i++) order[sample->ranks[i][axis]] = (uint16_t)i;
    size_t outliers = outliers_of(sample), last = sample->count - 1 - outliers, near = 0;
    float span = boxes[order[last]].min[axis] - boxes[order[outliers]].min[axis];
    float most = span / (float)sample->count / times_denser;
    for (size_t i = outliers; i < last; i++)
        near += boxes[order[i + 1]].max[axis] - boxes[order[i]].min[axis] < most;
    return 2 * near > sample->count;
}

carom_plane_cut carom_sample_halve(const carom_sample *sample) {
    carom_plane_cut best = {0};
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < sample->count; i++) {
        carom_int4 below = {0}, reaching = {0};
        for (size_t k = 0; k < sample->count; k++) {
            below -= sample->boxes[k].min < sample->boxes[i].min;
            reaching -= sample->boxes[k].max >= sample->boxes[i].min;
        }
        carom_int4 costs = below * below + reaching * reaching;
        for (int axis = 0; axis < 3; axis++) {
            if (costs[axis] >= least) continue;
            least = costs[axis];
            best = (carom_plane_cut){axis, carom_faces_on(sample->swept[i], 1, axis, 0)[0]};
        }
    }
    return best;
}

void carom_cuts_choose(carom_cuts *cuts, const carom_sample *sample, int axis, float strips) {
    size_t wanted = (size_t)carom_clamp(strips + 0.5F, 1, CAROM_MOST_STRIPS);
    if (wanted > sample->count / SAMPLES_PER_STRIP) wanted = sample->count / SAMPLES_PER_STRIP;
    *cuts = (carom_cuts){.axis = axis, .strips = 1};
    if (wanted < 2) return;
    float faces[CAROM_MOST_SAMPLES];
    for (size_t i = 0; i < sample->count; i++)
        faces[sample->ranks[i][axis]] = sample->boxes[i].min[axis];
    float low = faces[sample->count / wanted / 2];
    float high = faces[sample->count - 1 - sample->count / wanted / 2];
    float scale = (CAROM_CUT_CELLS - 1) / (high - low + CAROM_LEAST_EXTENT);
    cuts->origin = carom_along(&sample->origin, axis);
    cuts->quantizer =
        (carom_quantizer){carom_float4_splat(low), carom_float4_splat(scale), carom_float4_splat(0),
                          carom_float4_splat(CAROM_CUT_CELLS - 1)};
    size_t filled = 0;
    for (size_t i = 1; i < wanted; i++) {
        size_t cell = (size_t)((faces[i * sample->count / wanted] - low) * scale);
        if (cell <= filled) continue;
        memset(cuts->strip_of + filled, (int)cuts->strips++ - 1, cell - filled);
        filled = cell;
    }
    memset(cuts->strip_of + filled, (int)cuts->strips - 1, CAROM_CUT_CELLS - filled);
}
