// What every C test includes: cmocka, seeded random numbers, and assertions on numbers.
#pragma once
#include "carom/math.h"
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/// Declares a test function.
#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_near(got, want, tolerance) test_near(got, want, tolerance, #got, __FILE__, __LINE__)
#define assert_vec_near(got, x, y, z, tolerance)                                                   \
    test_vec_near(got, (carom_vec){x, y, z}, tolerance, #got, __FILE__, __LINE__)
#define assert_ok(call) assert_int_equal(call, CAROM_OK)

void test_near(double got, double want, double tolerance, const char *what, const char *file,
               int line);
void test_vec_near(carom_vec got, carom_vec want, double tolerance, const char *what,
                   const char *file, int line);

typedef struct {
    uint64_t seed, drawn;
} test_rng;

test_rng test_rng_from(uint64_t seed);
/// From 0 to `count` - 1.
uint32_t test_below(test_rng *rng, uint32_t count);
double test_between(test_rng *rng, double least, double most);
/// Each component is within `most` of zero.
carom_vec test_vec(test_rng *rng, double most);
carom_vec test_direction(test_rng *rng);
carom_quat test_rotation(test_rng *rng);

/// An allocator that counts, and refuses one request.
typedef struct {
    size_t requests, live;
    size_t refuse; ///< Which request to refuse, from 1; 0 refuses none.
} test_memory;

carom_allocator test_allocator(test_memory *memory);
