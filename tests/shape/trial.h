// What the seeded tests of shapes share.
#pragma once
#include "support/test.h"
#include <stdlib.h>

/// Fails, naming the `seed` in scope, unless `low <= value <= high`.
#define assert_within(value, low, high)                                                            \
    do {                                                                                           \
        double got = (value);                                                                      \
        if (!(got >= (low) && got <= (high)))                                                      \
            fail_msg("seed %u: %s is %.12g, not from %.12g to %.12g", seed, #value, got,           \
                     (double)(low), (double)(high));                                               \
    } while (0)

#define assert_holds(condition)                                                                    \
    do {                                                                                           \
        if (!(condition)) fail_msg("seed %u: %s is false", seed, #condition);                      \
    } while (0)

#define PICK(rng, ...)                                                                             \
    ((const double[]){__VA_ARGS__})[test_below(rng, sizeof(double[]){__VA_ARGS__} / sizeof(double))]

/// Runs over `count` seeds, from CAROM_FIRST_SEED if that is set.
#define FOR_SEEDS(count) for (unsigned seed = first_seed(); seed < first_seed() + (count); seed++)

static inline unsigned first_seed(void) {
    const char *text = getenv("CAROM_FIRST_SEED");
    return text ? (unsigned)strtoul(text, NULL, 10) : 0;
}

/// Each component is a multiple of `step`, at most `steps` of them from zero.
static inline carom_vec grid_vec(test_rng *rng, int steps, double step) {
    double parts[3];
    for (int i = 0; i < 3; i++) parts[i] = ((int)test_below(rng, 2 * steps + 1) - steps) * step;
    return (carom_vec){parts[0], parts[1], parts[2]};
}
