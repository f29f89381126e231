// The kernels on eight-wide vectors. Only the functions marked here use AVX2, and they are handed
// out only on a processor that has it.
#include "bvh/tree/kernels.h"

#if defined(__x86_64__) && !defined(CAROM_PORTABLE_SIMD)
#include <immintrin.h>

#define KERNEL static __attribute__((target("avx2,bmi,popcnt")))
#define KERNEL_INLINE KERNEL inline __attribute__((always_inline))
#define KERNELS_NAME "avx2"

typedef __m256 wide;

#define wide_load(from) _mm256_loadu_ps((const float *)(from))
#define wide_store(to, v) _mm256_storeu_ps((float *)(to), v)
#define wide_splat _mm256_set1_ps
#define wide_add _mm256_add_ps
#define wide_sub _mm256_sub_ps
#define wide_mul _mm256_mul_ps
#define wide_least _mm256_min_ps
#define wide_most _mm256_max_ps
#define wide_at_most(a, b) _mm256_cmp_ps(a, b, _CMP_LE_OQ)
#define wide_and _mm256_and_ps
#define wide_or _mm256_or_ps
#define wide_xor _mm256_xor_ps
#define wide_signs(v) ((unsigned)_mm256_movemask_ps(v))
#define wide_by_sign(sign, negative, positive) _mm256_blendv_ps(positive, negative, sign)

KERNEL_INLINE wide wide_of_lanes(unsigned lanes) {
    return (wide)_mm256_sllv_epi32(_mm256_set1_epi32((int)lanes),
                                   _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24));
}

KERNEL_INLINE wide wide_least_of_all(wide v) {
    v = wide_least(v, _mm256_permute2f128_ps(v, v, 1));
    v = wide_least(v, _mm256_permute_ps(v, _MM_SHUFFLE(1, 0, 3, 2)));
    return wide_least(v, _mm256_permute_ps(v, _MM_SHUFFLE(2, 3, 0, 1)));
}

// For each set of lanes, their numbers in order, four bits each. Each macro decides one lane, from
// the last to the first, and puts it in front of those chosen so far.
#define FROM_0(rest) (rest), (rest) << 4
#define FROM_1(rest) FROM_0(rest), FROM_0((rest) << 4 | 1)
#define FROM_2(rest) FROM_1(rest), FROM_1((rest) << 4 | 2)
#define FROM_3(rest) FROM_2(rest), FROM_2((rest) << 4 | 3)
#define FROM_4(rest) FROM_3(rest), FROM_3((rest) << 4 | 4)
#define FROM_5(rest) FROM_4(rest), FROM_4((rest) << 4 | 5)
#define FROM_6(rest) FROM_5(rest), FROM_5((rest) << 4 | 6)
static const uint32_t lanes_in_order[1 << CAROM_LANES] = {FROM_6(0U), FROM_6(7U)};

KERNEL_INLINE size_t pack_children(uint32_t *to, const carom_node *node, unsigned lanes) {
    __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32((int)lanes_in_order[lanes]),
                                      _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    wide_store(to, _mm256_permutevar8x32_ps(wide_load(node->children), order));
    return (size_t)__builtin_popcount(lanes);
}

#include "bvh/tree/kernels.inc"

const carom_kernels *carom_kernels_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? &kernels : NULL;
}

#else

const carom_kernels *carom_kernels_avx2(void) {
    return NULL;
}

#endif
