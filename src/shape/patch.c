// Sifting a patch. Each vertex gets a bit for each side of a region that it is beyond, and a
// triangle is out if its corners share one. The loops have a fixed length, so that they vectorise.
#include "shape/patch.h"

static inline uint32_t unparted(const carom_patch *patch, const int32_t sides[CAROM_PATCH_SIZE]) {
    uint32_t kept = 0;
#pragma GCC unroll 16
    for (int i = 0; i < CAROM_PATCH_SIZE; i++) {
        const uint8_t *corner = patch->corners[i];
        kept |= (uint32_t)((sides[corner[0]] & sides[corner[1]] & sides[corner[2]]) == 0) << i;
    }
    return kept & ((1U << patch->triangle_count) - 1);
}

static inline int32_t beyond(float place, float low, float high, int32_t bit) {
    return (-(place < low) & bit) | (-(place > high) & 2 * bit);
}

uint32_t carom_patch_in_corridor(const carom_patch *patch, const carom_corridor *corridor) {
    const float *u = corridor->axes[0];
    const float *v = corridor->axes[1];
    int32_t sides[CAROM_PATCH_SIZE];
#pragma GCC unroll 4
    for (int i = 0; i < CAROM_PATCH_SIZE; i++) {
        float first = patch->xs[i] * u[0] + patch->ys[i] * u[1] + patch->zs[i] * u[2];
        float second = patch->xs[i] * v[0] + patch->ys[i] * v[1] + patch->zs[i] * v[2];
        sides[i] = beyond(first, corridor->low[0], corridor->high[0], 1) |
                   beyond(second, corridor->low[1], corridor->high[1], 4);
    }
    return unparted(patch, sides);
}

// Rounding keeps the order of numbers, so a vertex is beyond a side as floats only if it really is.
uint32_t carom_patch_in_box(const carom_patch *patch, const carom_bounds *box) {
    const float low[3] = {(float)box->min.x, (float)box->min.y, (float)box->min.z};
    const float high[3] = {(float)box->max.x, (float)box->max.y, (float)box->max.z};
    int32_t sides[CAROM_PATCH_SIZE];
#pragma GCC unroll 4
    for (int i = 0; i < CAROM_PATCH_SIZE; i++)
        sides[i] = beyond(patch->xs[i], low[0], high[0], 1) |
                   beyond(patch->ys[i], low[1], high[1], 4) |
                   beyond(patch->zs[i], low[2], high[2], 16);
    return unparted(patch, sides);
}
