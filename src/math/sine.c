// Sine, cosine and tangent, each within an ulp for every double: the angle is reduced to whole
// quarter turns and a wide remainder, which goes into a Taylor series.
#include "base/memory.h"
#include "carom/math.h"
#include "math/wide.h"
#include <string.h>

typedef struct {
    uint64_t quarters;
    carom_wide rest; ///< Radians, within an eighth of a turn of zero.
} reduced_angle;

/// For 0 <= x < 2^20. The first three parts of pi/2 have 33 bits, so their multiples are exact.
static reduced_angle reduce_small(double x) {
    uint32_t quarters = (uint32_t)(x * (2 / CAROM_PI) + 0.5);
    if (quarters == 0) return (reduced_angle){0, {x, 0}};
    double n = quarters;
    carom_wide rest = carom_wide_sum(x - n * 0x1.921fb544p+0, -n * 0x1.0b4611a6p-34);
    carom_wide tail = {n * 0x1.3198a2ep-69, n * 0x1.b839a252049c1p-104};
    return (reduced_angle){quarters, carom_wide_sub(rest, tail)};
}

/// The 64 bits of 2/pi that follow the first `skipped` after the point. `skipped` may be negative.
static uint64_t two_over_pi_bits(int skipped) {
    static const uint64_t words[] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
        0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
        0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
        0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    int word = (skipped + 64) / 64;
    int shift = (skipped + 64) % 64;
    return shift == 0 ? words[word] : words[word] << shift | words[word + 1] >> (64 - shift);
}

/// For finite x >= 2^20. Of x times 2/pi, the early bits of 2/pi give only whole turns and the late
/// ones give nothing that shows, so a window of 192 bits is enough.
static reduced_angle reduce_large(double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    __uint128_t mantissa = (bits & (UINT64_MAX >> 12)) | UINT64_C(1) << 52;
    int skipped = (int)(bits >> 52) - 1075 - 2;
    __uint128_t low = mantissa * two_over_pi_bits(skipped + 128);
    __uint128_t high = (mantissa * two_over_pi_bits(skipped) << 64) +
                       mantissa * two_over_pi_bits(skipped + 64) + (low >> 64);

    __uint128_t fraction = high << 2 | (uint64_t)low >> 62;
    bool round_up = fraction >> 127;
    if (round_up) fraction = -fraction;
    const uint64_t third = (UINT64_C(1) << 43) - 1;
    carom_wide rest = carom_wide_sum((double)(uint64_t)(fraction >> 86) * 0x1p-42,
                                     (double)((uint64_t)(fraction >> 43) & third) * 0x1p-85);
    rest = carom_wide_add(rest, carom_wide_from((double)((uint64_t)fraction & third) * 0x1p-128));
    rest = carom_wide_mul(rest, CAROM_WIDE_HALF_PI);
    return (reduced_angle){(uint64_t)(high >> 126) + round_up,
                           round_up ? carom_wide_negate(rest) : rest};
}

/// Reduces the magnitude of a finite angle.
static reduced_angle reduce(double x) {
    return fabs(x) < 0x1p20 ? reduce_small(fabs(x)) : reduce_large(fabs(x));
}

static carom_wide sine_series(carom_wide x) {
    static const double terms[] = {
        -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
        -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
    double square = x.high * x.high;
    double tail = x.high * square * carom_polynomial(terms, CAROM_COUNT_OF(terms), square);
    return carom_wide_sum(x.high, tail + x.low * (1 - square / 2));
}

static carom_wide cosine_series(carom_wide x) {
    static const double terms[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000};
    carom_wide square = carom_wide_product(x.high, x.high);
    double tail =
        square.high * square.high * carom_polynomial(terms, CAROM_COUNT_OF(terms), square.high);
    carom_wide head = carom_wide_sum(1, -square.high / 2);
    return carom_wide_sum(head.high, head.low + (tail - (square.low / 2 + x.high * x.low)));
}

static carom_wide sine_of(reduced_angle angle) {
    carom_wide value = angle.quarters & 1 ? cosine_series(angle.rest) : sine_series(angle.rest);
    return angle.quarters & 2 ? carom_wide_negate(value) : value;
}

static carom_wide cosine_of(reduced_angle angle) {
    angle.quarters++;
    return sine_of(angle);
}

double carom_sin(double x) {
    if (!isfinite(x)) return NAN;
    double sine = sine_of(reduce(x)).high;
    return signbit(x) ? -sine : sine;
}

double carom_cos(double x) {
    return isfinite(x) ? cosine_of(reduce(x)).high : NAN;
}

double carom_tan(double x) {
    if (!isfinite(x)) return NAN;
    if (fabs(x) < 0x1p-28) return x;
    reduced_angle angle = reduce(x);
    double tangent = carom_wide_div(sine_of(angle), cosine_of(angle)).high;
    return x < 0 ? -tangent : tangent;
}

void carom_sin_cos_degrees(double degrees, double *sine, double *cosine) {
    if (!isfinite(degrees)) {
        *sine = *cosine = NAN;
        return;
    }
    const carom_wide one_degree = {0x1.1df46a2529d39p-6, 0x1.5c1d8becdd291p-62};
    double within_turn = fmod(fabs(degrees), 360); // Exact, as is the subtraction below.
    uint32_t quarters = (uint32_t)(within_turn / 90 + 0.5);
    double rest = within_turn - 90.0 * quarters;
    reduced_angle angle = {quarters, carom_wide_mul(carom_wide_from(rest), one_degree)};
    double y = sine_of(angle).high;
    double x = cosine_of(angle).high;
    // A quarter turn's quaternion gives an exact matrix only if its two parts are equal.
    if (fabs(rest) == 45) y = copysign(x, y);
    *sine = (degrees < 0 ? -y : y) + 0.0;
    *cosine = x + 0.0;
}
