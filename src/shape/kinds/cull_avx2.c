// The cull of cull_portable.c, with a byte for each vertex, so that one register holds them all
// and a shuffle looks up the corners of 32 triangles.
#include "shape/kinds/cluster.h"

#if defined(__x86_64__) && !defined(CAROM_PORTABLE_SIMD)
#include <immintrin.h>

#define CULL static __attribute__((target("avx2,bmi")))
#define CULL_INLINE CULL inline __attribute__((always_inline))

enum { ROWS = CAROM_CLUSTER_VERTICES / 8 };

/// For each vertex, `bit` if it is under `low`, and twice that if it is over `high`. The bytes are
/// in the order that packing leaves them.
CULL_INLINE __m256i beyond(const __m256 places[ROWS], float low, float high, int bit) {
    __m256i excess[ROWS];
    for (int row = 0; row < ROWS; row++) {
        __m256 nearest =
            _mm256_min_ps(_mm256_set1_ps(high), _mm256_max_ps(_mm256_set1_ps(low), places[row]));
        excess[row] = (__m256i)_mm256_sub_ps(places[row], nearest);
    }
    // Saturation keeps the sign of a float's bits, and whether they are zero.
    __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(excess[0], excess[1]),
                                       _mm256_packs_epi32(excess[2], excess[3]));
    __m256i zero = _mm256_setzero_si256();
    return (_mm256_cmpgt_epi8(zero, bytes) & _mm256_set1_epi8((char)bit)) |
           (_mm256_cmpgt_epi8(bytes, zero) & _mm256_set1_epi8((char)(2 * bit)));
}

/// The sides of the 32 vertices that `corners` names. A shuffle reaches only 16 bytes.
CULL_INLINE __m256i sides_of(__m256i first, __m256i second, const void *corners) {
    __m256i vertices = _mm256_loadu_si256(corners);
    return _mm256_blendv_epi8(_mm256_shuffle_epi8(first, vertices),
                              _mm256_shuffle_epi8(second, vertices),
                              _mm256_slli_epi16(vertices, 3));
}

CULL_INLINE uint64_t not_culled(const carom_cluster *cluster, __m256i sides) {
    __m256i first = _mm256_permutevar8x32_epi32(sides, _mm256_setr_epi32(0, 4, 1, 5, 0, 4, 1, 5));
    __m256i second = _mm256_permutevar8x32_epi32(sides, _mm256_setr_epi32(2, 6, 3, 7, 2, 6, 3, 7));
    uint64_t kept = 0;
    for (int start = 0; start < 32; start += CAROM_CLUSTER_TRIANGLES - 32) { // The two overlap.
        __m256i shared = sides_of(first, second, &cluster->corners[0][start]) &
                         sides_of(first, second, &cluster->corners[1][start]) &
                         sides_of(first, second, &cluster->corners[2][start]);
        int none = _mm256_movemask_epi8(_mm256_cmpeq_epi8(shared, _mm256_setzero_si256()));
        kept |= (uint64_t)(uint32_t)none << start;
    }
    return kept & ((UINT64_C(1) << cluster->triangle_count) - 1);
}

CULL_INLINE __m256 row_of(const carom_cluster *cluster, int axis, int row) {
    return _mm256_load_ps(&cluster->places[axis][8 * row]);
}

CULL uint64_t in_corridor(const carom_cluster *cluster, const carom_corridor *corridor) {
    __m256i sides = _mm256_setzero_si256();
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const float *axis = corridor->axes[i];
        __m256 along[ROWS];
        for (int row = 0; row < ROWS; row++)
            along[row] = row_of(cluster, 0, row) * axis[0] + row_of(cluster, 1, row) * axis[1] +
                         row_of(cluster, 2, row) * axis[2];
        sides |= beyond(along, corridor->low[i], corridor->high[i], 1 << 2 * i);
    }
    return not_culled(cluster, sides);
}

CULL uint64_t in_box(const carom_cluster *cluster, const float low[3], const float high[3]) {
    __m256i sides = _mm256_setzero_si256();
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        __m256 places[ROWS];
        for (int row = 0; row < ROWS; row++) places[row] = row_of(cluster, axis, row);
        sides |= beyond(places, low[axis], high[axis], 1 << 2 * axis);
    }
    return not_culled(cluster, sides);
}

#include "shape/kinds/cull_cast.inc"

const carom_cull *carom_cull_avx2(void) {
    static const carom_cull cull = {in_corridor, in_box, along_cast};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? &cull : NULL;
}

#else

const carom_cull *carom_cull_avx2(void) {
    return NULL;
}

#endif
