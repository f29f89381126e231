// The sieve for any processor. Each vertex gets a bit for each side of a region that it is beyond,
// and a triangle is out if its corners share one. The loops have a fixed length, so that they
// vectorise.
#include "shape/kinds/patch.h"

#define SIEVE static
#define SIEVE_INLINE static inline __attribute__((always_inline))

SIEVE_INLINE uint64_t unparted(const carom_patch *patch,
                               const int32_t sides[CAROM_PATCH_VERTICES]) {
    uint64_t kept = 0;
#pragma GCC unroll 4
    for (uint32_t i = patch->triangle_count; i-- > 0;) {
        int32_t shared =
            sides[patch->corners[0][i]] & sides[patch->corners[1][i]] & sides[patch->corners[2][i]];
        kept = 2 * kept + (shared == 0);
    }
    return kept;
}

SIEVE_INLINE int32_t beyond(float place, float low, float high, int32_t bit) {
    return (-(place < low) & bit) | (-(place > high) & 2 * bit);
}

SIEVE_INLINE float along(const carom_patch *patch, int vertex, const float axis[3]) {
    return patch->places[0][vertex] * axis[0] + patch->places[1][vertex] * axis[1] +
           patch->places[2][vertex] * axis[2];
}

SIEVE uint64_t in_corridor(const carom_patch *patch, const carom_corridor *corridor) {
    const float *low = corridor->low;
    const float *high = corridor->high;
    int32_t sides[CAROM_PATCH_VERTICES];
    for (int i = 0; i < CAROM_PATCH_VERTICES; i++)
        sides[i] = beyond(along(patch, i, corridor->axes[0]), low[0], high[0], 1) |
                   beyond(along(patch, i, corridor->axes[1]), low[1], high[1], 4);
    return unparted(patch, sides);
}

SIEVE uint64_t in_box(const carom_patch *patch, const float low[3], const float high[3]) {
    int32_t sides[CAROM_PATCH_VERTICES];
    for (int i = 0; i < CAROM_PATCH_VERTICES; i++)
        sides[i] = beyond(patch->places[0][i], low[0], high[0], 1) |
                   beyond(patch->places[1][i], low[1], high[1], 4) |
                   beyond(patch->places[2][i], low[2], high[2], 16);
    return unparted(patch, sides);
}

#include "shape/kinds/sieve_course.inc"

const carom_sieve *carom_sieve_portable(void) {
    static const carom_sieve sieve = {in_corridor, in_box, on_course};
    return &sieve;
}
