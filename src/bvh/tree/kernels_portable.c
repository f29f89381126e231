// The kernels on pairs of four-wide vectors: SSE2, NEON, or whatever the compiler has.
#include "bvh/tree/kernels.h"
#include <string.h>

#define KERNEL static
#define KERNEL_INLINE static inline __attribute__((always_inline))
#define KERNELS_NAME "portable"

typedef struct {
    carom_float4 low, high;
} wide;

KERNEL_INLINE wide wide_load(const void *from) {
    wide v;
    memcpy(&v.low, from, sizeof v.low);
    memcpy(&v.high, (const char *)from + sizeof v.low, sizeof v.high);
    return v;
}

KERNEL_INLINE void wide_store(void *to, wide v) {
    memcpy(to, &v, sizeof v);
}

KERNEL_INLINE wide wide_splat(float value) {
    return (wide){carom_float4_splat(value), carom_float4_splat(value)};
}

KERNEL_INLINE wide wide_add(wide a, wide b) {
    return (wide){a.low + b.low, a.high + b.high};
}

KERNEL_INLINE wide wide_sub(wide a, wide b) {
    return (wide){a.low - b.low, a.high - b.high};
}

KERNEL_INLINE wide wide_mul(wide a, wide b) {
    return (wide){a.low * b.low, a.high * b.high};
}

KERNEL_INLINE wide wide_least(wide a, wide b) {
    return (wide){carom_float4_least(a.low, b.low), carom_float4_least(a.high, b.high)};
}

KERNEL_INLINE wide wide_most(wide a, wide b) {
    return (wide){carom_float4_most(a.low, b.low), carom_float4_most(a.high, b.high)};
}

KERNEL_INLINE wide wide_at_most(wide a, wide b) {
    return (wide){(carom_float4)(a.low <= b.low), (carom_float4)(a.high <= b.high)};
}

#define BITWISE(a, operator, b)                                                                    \
    ((wide){(carom_float4)((carom_int4)(a).low operator(carom_int4)(b).low),                       \
            (carom_float4)((carom_int4)(a).high operator(carom_int4)(b).high)})

KERNEL_INLINE wide wide_and(wide a, wide b) {
    return BITWISE(a, &, b);
}

KERNEL_INLINE wide wide_or(wide a, wide b) {
    return BITWISE(a, |, b);
}

KERNEL_INLINE wide wide_xor(wide a, wide b) {
    return BITWISE(a, ^, b);
}

/// Negative in each lane whose bit is set.
KERNEL_INLINE wide wide_of_lanes(unsigned lanes) {
    const carom_int4 bits = {1, 2, 4, 8};
    return (wide){(carom_float4)((bits & (int32_t)lanes) != 0),
                  (carom_float4)((bits & (int32_t)(lanes >> 4)) != 0)};
}

KERNEL_INLINE unsigned wide_signs(wide v) {
    return carom_int4_signs((carom_int4)v.low) | carom_int4_signs((carom_int4)v.high) << 4;
}

KERNEL_INLINE wide wide_by_sign(wide sign, wide negative, wide positive) {
    return (wide){carom_float4_select((carom_int4)sign.low >> 31, negative.low, positive.low),
                  carom_float4_select((carom_int4)sign.high >> 31, negative.high, positive.high)};
}

KERNEL_INLINE wide wide_least_of_all(wide v) {
    carom_float4 m = carom_float4_least(v.low, v.high);
    m = carom_float4_least(m, __builtin_shufflevector(m, m, 2, 3, 0, 1));
    m = carom_float4_least(m, __builtin_shufflevector(m, m, 1, 0, 3, 2));
    return (wide){m, m};
}

KERNEL_INLINE size_t pack_children(uint32_t *to, const carom_node *node, unsigned lanes) {
    size_t count = 0;
    for (; lanes; lanes &= lanes - 1) to[count++] = node->children[carom_first_lane(lanes)];
    return count;
}

#include "bvh/tree/kernels.inc"

const carom_kernels *carom_kernels_portable(void) {
    return &kernels;
}
