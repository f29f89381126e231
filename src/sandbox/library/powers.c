#include "sandbox/library/powers.h"
#include "base/memory.h"
#include "carom/math.h"
#include "math/wide.h"

static const carom_wide log_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const carom_wide log_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
static const double beyond_range = 750; ///< e to this overflows, and to minus this underflows.
static const double tiny = 0x1p-27;     ///< Below this, sinh x and tanh x round to x.

/// 2^(i/16). Dividing by the nearest of these leaves so little that only the first terms of a
/// series need more than a double.
static const carom_wide sixteenths[] = {{1, 0},
                                        {0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54},
                                        {0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55},
                                        {0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54},
                                        {0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55},
                                        {0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55},
                                        {0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56},
                                        {0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54},
                                        {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54},
                                        {0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55},
                                        {0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54},
                                        {0x1.9c49182a3f090p+0, 0x1.c7c46b071f2bep-56},
                                        {0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54},
                                        {0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55},
                                        {0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55},
                                        {0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54}};

static carom_wide log_of_sixteenths(int count) {
    return carom_wide_mul(log_2, carom_wide_from(count / 16.0));
}

/// e^x is the result times 2 to the `exponent`.
static carom_wide wide_exp(carom_wide x, int *exponent) {
    static const double terms[] = {1.0 / 6,    1.0 / 24,    1.0 / 120,   1.0 / 720,
                                   1.0 / 5040, 1.0 / 40320, 1.0 / 362880};
    int count = (int)(x.high * (16 / log_2.high) + copysign(0.5, x.high));
    unsigned part = (unsigned)count % 16;
    *exponent = (count - (int)part) / 16;
    carom_wide r = carom_wide_sub(x, log_of_sixteenths(count));
    carom_wide square = carom_wide_product(r.high, r.high);
    double tail = square.high * r.high * carom_polynomial(terms, CAROM_COUNT_OF(terms), r.high);
    carom_wide rest = {square.high / 2, square.low / 2 + r.high * r.low + tail};
    carom_wide sum = carom_wide_add(carom_wide_add(carom_wide_from(1), r), rest);
    return carom_wide_mul(sixteenths[part], sum);
}

/// Of a finite, positive number. log(f / c) = 2 (s + s^3/3 + ...), where s = (f - c) / (f + c).
static carom_wide wide_log(double x) {
    static const double terms[] = {1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13};
    static const carom_wide third = {0x1.5555555555555p-2, 0x1.5555555555555p-56};
    int exponent = 0;
    double f = 2 * frexp(x, &exponent);
    int part = (int)((f - 1) * (21.5 - 5.5 * (f - 1)) + 0.5); // About 16 log2(f).
    carom_wide whole = carom_wide_from(part < 16 ? f : f / 2), c = sixteenths[part % 16];
    carom_wide s = carom_wide_div(carom_wide_sub(whole, c), carom_wide_add(whole, c));
    carom_wide square = carom_wide_mul(s, s);
    carom_wide factor = carom_wide_sum(
        third.high, square.high * carom_polynomial(terms, CAROM_COUNT_OF(terms), square.high));
    factor.low += third.low;
    s = carom_wide_add(s, carom_wide_mul(square, carom_wide_mul(s, factor)));
    return carom_wide_add(log_of_sixteenths(16 * (exponent - 1) + part),
                          (carom_wide){2 * s.high, 2 * s.low});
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
    if (!(x > 0 && isfinite(x))) return carom_exp(y * carom_log(x));
    if (y == 0.5) return sqrt(x);
    if (y >= 1 && y <= 8 && y == (int)y && x > 0x1p-100 && x < 0x1p100) { // The usual powers.
        carom_wide power = carom_wide_from(x);
        for (int i = 1; i < (int)y; i++) power = carom_wide_mul(power, carom_wide_from(x));
        return power.high;
    }
    carom_wide logarithm = wide_log(x);
    if (!(fabs(y * logarithm.high) < beyond_range)) return carom_exp(y * logarithm.high);
    int exponent = 0;
    carom_wide factor = wide_exp(carom_wide_mul(logarithm, carom_wide_from(y)), &exponent);
    return ldexp(factor.high, exponent);
}

double carom_pow(double x, double y) {
    if (y == 0) return 1;
    if (y == 2) return x * x;
    if (x < 0 && isfinite(x) && floor(y) != y) return NAN;
    bool odd = signbit(x) && fabs(fmod(y, 2)) == 1;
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
