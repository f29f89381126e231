// Numbers held as the sum of two doubles, good to about 100 bits. They let the elementary functions
// round once, at the end. All of it depends on each operation being rounded by itself.
#pragma once
#include <stddef.h>

typedef struct {
    double high, low;
} carom_wide;

#define CAROM_WIDE_HALF_PI ((carom_wide){0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54})

static inline carom_wide carom_wide_from(double value) {
    return (carom_wide){value, 0};
}

/// Exact. `high` is the rounded sum.
static inline carom_wide carom_wide_sum(double a, double b) {
    double sum = a + b;
    double from_b = sum - a;
    return (carom_wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

/// Two halves of at most 26 bits each, so that their products are exact.
static inline carom_wide carom_wide_halves(double value) {
    double spread = value * (0x1p27 + 1);
    double high = spread - (spread - value);
    return (carom_wide){high, value - high};
}

/// Exact, unless it comes near to overflow or underflow.
static inline carom_wide carom_wide_product(double a, double b) {
    carom_wide x = carom_wide_halves(a);
    carom_wide y = carom_wide_halves(b);
    double product = a * b;
    double rest = (x.high * y.high - product) + x.high * y.low + x.low * y.high;
    return (carom_wide){product, rest + x.low * y.low};
}

static inline carom_wide carom_wide_negate(carom_wide a) {
    return (carom_wide){-a.high, -a.low};
}

static inline carom_wide carom_wide_add(carom_wide a, carom_wide b) {
    carom_wide sum = carom_wide_sum(a.high, b.high);
    return carom_wide_sum(sum.high, sum.low + (a.low + b.low));
}

static inline carom_wide carom_wide_sub(carom_wide a, carom_wide b) {
    return carom_wide_add(a, carom_wide_negate(b));
}

static inline carom_wide carom_wide_mul(carom_wide a, carom_wide b) {
    carom_wide product = carom_wide_product(a.high, b.high);
    return carom_wide_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline carom_wide carom_wide_div(carom_wide a, carom_wide b) {
    double first = a.high / b.high;
    carom_wide rest = carom_wide_sub(a, carom_wide_mul(b, carom_wide_from(first)));
    return carom_wide_sum(first, rest.high / b.high);
}

/// `terms[0] + terms[1] x + terms[2] x^2 + ...`, in plain doubles: for the small tail of a series.
static inline double carom_polynomial(const double *terms, size_t count, double x) {
    double sum = terms[count - 1];
    for (size_t i = count - 1; i-- > 0;) sum = sum * x + terms[i];
    return sum;
}
