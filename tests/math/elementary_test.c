// The oracle is the C library in long double, which has at least 11 bits to spare.
#include "base/hash.h"
#include "base/memory.h"
#include "support/test.h"
#include <float.h>

#define SAMPLES 60000

#ifdef __MINGW32__
// MinGW's lose bits at large angles and near 1, so GCC's of quadruple precision stand in.
#include <quadmath.h>
#define THROUGH_QUAD(name)                                                                         \
    static long double quad_##name(long double x) {                                                \
        return (long double)name##q(x);                                                            \
    }
THROUGH_QUAD(sin)
THROUGH_QUAD(cos)
THROUGH_QUAD(tan)
THROUGH_QUAD(asin)
THROUGH_QUAD(acos)
#define sinl quad_sin
#define cosl quad_cos
#define tanl quad_tan
#define asinl quad_asin
#define acosl quad_acos
#endif

static const struct {
    const char *name;
    double (*ours)(double);
    long double (*oracle)(long double);
} functions[] = {{"sin", carom_sin, sinl},    {"cos", carom_cos, cosl},    {"tan", carom_tan, tanl},
                 {"asin", carom_asin, asinl}, {"acos", carom_acos, acosl}, {"exp", carom_exp, expl},
                 {"log", carom_log, logl}};

static const double special[] = {0,
                                 1,
                                 0.5,
                                 2,
                                 DBL_MIN,
                                 DBL_TRUE_MIN,
                                 DBL_MAX,
                                 INFINITY,
                                 NAN,
                                 1 - DBL_EPSILON / 2,
                                 1 + DBL_EPSILON,
                                 CAROM_PI,
                                 CAROM_PI / 2,
                                 CAROM_PI / 4,
                                 0x1p20,
                                 1e22,
                                 709.782712893384,
                                 709.7827128933841,
                                 745.1332191019411,
                                 745.1332191019412,
                                 0x1.6ac5b262ca1ffp+849 /* Within 2^-60 of a multiple of pi/2. */};

static bool within_an_ulp(double got, long double want) {
    double rounded = (double)want;
    if (isnan(rounded)) return isnan(got);
    if (!signbit(got) != !signbit(rounded)) return false;
    if (want == 0 || isinf(rounded)) return got == rounded;
    return fabsl(got - want) < nextafter(fabs(rounded), INFINITY) - fabs(rounded);
}

static void check_all_at(double x) {
    for (size_t i = 0; i < CAROM_COUNT_OF(functions); i++)
        if (!within_an_ulp(functions[i].ours(x), functions[i].oracle(x)))
            fail_msg("%s(%a) is %a, not %La", functions[i].name, x, functions[i].ours(x),
                     functions[i].oracle(x));
}

static void check_atan2(double y, double x) {
    if (!within_an_ulp(carom_atan2(y, x), atan2l(y, x)))
        fail_msg("atan2(%a, %a) is %a, not %La", y, x, carom_atan2(y, x), atan2l(y, x));
}

/// Of any size, of everyday size, or near to where one of the functions is hard.
static double sample(test_rng *rng) {
    double unit = test_between(rng, -1, 1);
    switch (test_below(rng, 6)) {
    case 0: return ldexp(unit, (int)test_below(rng, 2098) - 1074);
    case 1: return ldexp(unit, (int)test_below(rng, 60) - 30);
    case 2: return 1 + ldexp(unit, -(int)test_below(rng, 53));
    case 3: return test_below(rng, 1000000) * (CAROM_PI / 2);
    case 4: return unit * 750;
    default: return unit;
    }
}

TEST(every_function_is_within_an_ulp_over_the_whole_range) {
    test_rng rng = test_rng_from(1);
    for (int i = 0; i < SAMPLES; i++) {
        double x = sample(&rng);
        check_all_at(x);
        check_atan2(sample(&rng), x);
    }
}

TEST(special_values_are_those_of_the_c_library) {
    for (size_t i = 0; i < 2 * CAROM_COUNT_OF(special); i++) {
        double x = i % 2 ? -special[i / 2] : special[i / 2];
        check_all_at(x);
        for (size_t k = 0; k < CAROM_COUNT_OF(special); k++) {
            check_atan2(special[k], x);
            check_atan2(-special[k], x);
        }
    }
    assert_true(carom_exp(0) == 1 && carom_cos(0) == 1 && carom_log(carom_exp(1)) == 1);
}

TEST(results_have_the_same_bits_on_every_machine) {
    test_rng rng = test_rng_from(2);
    uint64_t hash = 0;
    for (int i = 0; i < 5000; i++) {
        double x = sample(&rng);
        for (size_t k = 0; k < CAROM_COUNT_OF(functions); k++)
            hash = carom_hash_number(hash, isnan(functions[k].ours(x)) ? 0 : functions[k].ours(x));
        hash = carom_hash_number(hash, carom_atan2(sample(&rng), x));
    }
    assert_int_equal(hash, 0xebf991e5dd7122ff);
}

TEST(degrees_are_exact_at_quarter_turns_and_close_elsewhere) {
    double sine = 0;
    double cosine = 0;
    for (int quarters = -40; quarters <= 40; quarters++) {
        carom_sin_cos_degrees(90.0 * quarters, &sine, &cosine);
        assert_true(sine == round(sin(quarters * CAROM_PI / 2)));
        assert_true(cosine == round(cos(quarters * CAROM_PI / 2)));
    }
    carom_sin_cos_degrees(30 + 360 * 0x1p40, &sine, &cosine);
    assert_true(sine == 0.5);
    test_rng rng = test_rng_from(3);
    for (int i = 0; i < SAMPLES; i++) {
        double degrees = test_between(&rng, -1000, 1000);
        carom_sin_cos_degrees(degrees, &sine, &cosine);
        assert_near(sine, (double)sinl(degrees * acosl(-1) / 180), DBL_EPSILON);
        assert_near(cosine, (double)cosl(degrees * acosl(-1) / 180), DBL_EPSILON);
    }
}

TEST(the_angle_between_vectors_keeps_its_accuracy_at_the_ends) {
    carom_vec x = {2, 0, 0};
    assert_near(carom_angle(x, (carom_vec){0, 1e-300, 0}), 90, 0);
    assert_near(carom_angle(x, (carom_vec){-1e300, 0, 0}), 180, 0);
    assert_near(carom_angle(x, (carom_vec){1, 1e-10, 0}), 1e-10 * 180 / CAROM_PI, 1e-22);
    assert_near(carom_angle(x, CAROM_VEC_ZERO), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_is_within_an_ulp_over_the_whole_range),
        cmocka_unit_test(special_values_are_those_of_the_c_library),
        cmocka_unit_test(results_have_the_same_bits_on_every_machine),
        cmocka_unit_test(degrees_are_exact_at_quarter_turns_and_close_elsewhere),
        cmocka_unit_test(the_angle_between_vectors_keeps_its_accuracy_at_the_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
