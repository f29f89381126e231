#include "sandbox/library/powers.h"
#include "carom/math.h"
#include "math/wide.h"

static const carom_wide log_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const carom_wide log_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
static const double beyond_range = 750; ///< e to this overflows, and to minus this underflows.
static const double tiny = 0x1p-27;     ///< Below this, sinh x and tanh x round to x.

/// e^x - 1, for x within half of log 2 of 0.
static carom_wide exp_less_one(carom_wide x) {
    // Taylor's series times 18!, whose coefficients are whole numbers that a double holds.
    enum { TERMS = 18, WIDE_TERMS = 8 };
    carom_wide sum = carom_wide_from(1);
    double coefficient = 1;
    for (int term = TERMS; term > 1; term--) {
        coefficient *= term;
        sum = term > WIDE_TERMS + 1
                  ? carom_wide_from(sum.high * x.high + coefficient)
                  : carom_wide_add(carom_wide_mul(sum, x), carom_wide_from(coefficient));
    }
    return carom_wide_div(carom_wide_mul(sum, x), carom_wide_from(coefficient));
}

/// e^x is the result times 2 to the `exponent`.
static carom_wide wide_exp(carom_wide x, int *exponent) {
    *exponent = (int)floor(x.high / log_2.high + 0.5);
    carom_wide rest = carom_wide_sub(x, carom_wide_mul(log_2, carom_wide_from(*exponent)));
    return carom_wide_add(carom_wide_from(1), exp_less_one(rest));
}

/// Of a finite, positive number: the core's logarithm, and a step of Newton's method.
static carom_wide wide_log(double x) {
    int exponent = 0;
    double factor = frexp(x, &exponent);
    if (factor * factor < 0.5) factor *= 2, exponent--;
    double guess = carom_log(factor);
    carom_wide miss =
        carom_wide_sub(carom_wide_from(factor - 1), exp_less_one(carom_wide_from(guess)));
    return carom_wide_add(carom_wide_mul(log_2, carom_wide_from(exponent)),
                          carom_wide_sum(guess, miss.high / factor));
}

static double log_in_base(double x, carom_wide log_of_base) {
    return x > 0 && isfinite(x) ? carom_wide_div(wide_log(x), log_of_base).high : carom_log(x);
}

double carom_log2(double x) {
    return log_in_base(x, log_2);
}

double carom_log10(double x) {
    return log_in_base(x, log_10);
}

static double positive_power(double x, double y) {
    if (x == 1) return 1;
    double rough = y * carom_log(x);
    if (!(fabs(rough) < beyond_range)) return carom_exp(rough);
    int exponent = 0;
    carom_wide factor = wide_exp(carom_wide_mul(wide_log(x), carom_wide_from(y)), &exponent);
    return ldexp(factor.high, exponent);
}

double carom_pow(double x, double y) {
    if (y == 0) return 1;
    if (y == 2) return x * x;
    if (x < 0 && isfinite(x) && floor(y) != y) return NAN;
    bool odd = fabs(fmod(y, 2)) == 1;
    return odd ? copysign(positive_power(fabs(x), y), x) : positive_power(fabs(x), y);
}

/// e^|x| + `sign` e^-|x| is the result times 2 to the `exponent`.
static carom_wide exp_both_ways(double x, double sign, int *exponent) {
    carom_wide up = wide_exp(carom_wide_from(fmin(fabs(x), beyond_range)), exponent);
    return carom_wide_add(up, carom_wide_div(carom_wide_from(ldexp(sign, -2 * *exponent)), up));
}

double carom_sinh(double x) {
    if (!(fabs(x) >= tiny)) return x;
    int exponent = 0;
    double factor = exp_both_ways(x, -1, &exponent).high;
    return copysign(ldexp(factor, exponent - 1), x);
}

double carom_cosh(double x) {
    if (isnan(x)) return x;
    int exponent = 0;
    double factor = exp_both_ways(x, 1, &exponent).high;
    return ldexp(factor, exponent - 1);
}

double carom_tanh(double x) {
    if (!(fabs(x) >= tiny)) return x;
    int exponent = 0;
    carom_wide above = exp_both_ways(x, -1, &exponent), below = exp_both_ways(x, 1, &exponent);
    return copysign(carom_wide_div(above, below).high, x);
}
