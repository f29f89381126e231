// The exponential and the natural logarithm, each within an ulp for every double.
#include "base/memory.h"
#include "carom/math.h"
#include "math/wide.h"
#include <float.h>
#include <string.h>

// The logarithm of 2. The first part has 40 bits, so its multiples by an exponent are exact.
#define LOG_2_HIGH 0x1.62e42fefa2p-1
#define LOG_2_LOW 0x1.9ef35793c7673p-41

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

double carom_exp(double x) {
    static const double terms[] = {
        1.0 / 2,         1.0 / 6,          1.0 / 24,         1.0 / 120,     1.0 / 720,
        1.0 / 5040,      1.0 / 40320,      1.0 / 362880,     1.0 / 3628800, 1.0 / 39916800,
        1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200};
    if (isnan(x)) return NAN;
    if (x > 710) return INFINITY;
    if (x < -746) return 0;
    int doublings = (int)(x / LOG_2_HIGH + copysign(0.5, x));
    carom_wide rest = carom_wide_sum(x - doublings * LOG_2_HIGH, -doublings * LOG_2_LOW);
    double tail = rest.high * rest.high * carom_polynomial(terms, CAROM_COUNT_OF(terms), rest.high);
    carom_wide head = carom_wide_sum(1, rest.high);
    double value = head.high + (head.low + (tail + rest.low * head.high));
    // In two steps, because the whole power of two may lie outside the range of a double.
    return value * power_of_two(doublings / 2) * power_of_two(doublings - doublings / 2);
}

/// Splits a positive number into a power of two and a factor within a factor of root 2 of 1.
static double split(double x, int *exponent) {
    int lifted = x < DBL_MIN ? 54 : 0;
    x *= power_of_two(lifted);
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    *exponent = (int)(bits >> 52) - 1023 - lifted;
    bits = (bits & (UINT64_MAX >> 12)) | UINT64_C(1023) << 52;
    memcpy(&x, &bits, sizeof x);
    if (x * x < 2) return x;
    ++*exponent;
    return x / 2;
}

double carom_log(double x) {
    static const double terms[] = {2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11, 2.0 / 13,
                                   2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21, 2.0 / 23};
    if (!(x >= 0)) return NAN;
    if (x == 0) return -INFINITY;
    if (isinf(x)) return x;
    int exponent = 0;
    double factor = split(x, &exponent);
    // log f = 2 (s + s^3/3 + s^5/5 + ...), where s = (f - 1) / (f + 1).
    carom_wide s = carom_wide_div(carom_wide_from(factor - 1), carom_wide_sum(factor, 1));
    double square = s.high * s.high;
    double tail = s.high * square * carom_polynomial(terms, CAROM_COUNT_OF(terms), square);
    carom_wide of_power = {exponent * LOG_2_HIGH, exponent * LOG_2_LOW};
    return carom_wide_add(of_power, (carom_wide){2 * s.high, 2 * s.low + tail}).high;
}
