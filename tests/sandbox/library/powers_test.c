// The oracle is the C library's long double, which has 11 bits more.
#include "base/hash.h"
#include "sandbox/library/powers.h"
#include "support/test.h"
#include <float.h>

static void check(const char *name, double x, double y, double got, long double want) {
    double rounded = (double)want;
    if (isnan(rounded) ? isnan(got) : got == rounded && !signbit(got) == !signbit(rounded)) return;
    // A result that is too small for all its bits is rounded twice.
    double most = fabs(rounded) < DBL_MIN ? 1 : 0.502;
    double ulp = nextafter(fabs(rounded), INFINITY) - fabs(rounded);
    if (got == rounded || !(fabsl(got - want) <= most * (long double)ulp))
        fail_msg("%s(%a, %a) is %a, not %La", name, x, y, got, want);
}

static uint64_t check_all(uint64_t hash, double x, double y) {
    const char *names[] = {"pow", "log2", "log10", "sinh", "cosh", "tanh"};
    double got[] = {carom_pow(x, y), carom_log2(x), carom_log10(x),
                    carom_sinh(x),   carom_cosh(x), carom_tanh(x)};
    long double want[] = {powl(x, y), log2l(x), log10l(x), sinhl(x), coshl(x), tanhl(x)};
    for (size_t i = 0; i < sizeof got / sizeof *got; i++) {
        if (LDBL_MANT_DIG > DBL_MANT_DIG) check(names[i], x, y, got[i], want[i]);
        if (!isnan(got[i])) hash = carom_hash_number(hash, got[i]);
    }
    return hash;
}

TEST(special_values_are_those_of_c) {
    const double values[] = {0,  1,   2,   3,     0.5, 1e-10,   DBL_MIN,  0x1p-1074,
                             22, 710, 711, 1e300, NAN, DBL_MAX, INFINITY, 0x1p53 + 2};
    size_t count = sizeof values / sizeof *values;
    for (size_t i = 0; i < 2 * count; i++)
        for (size_t j = 0; j < 2 * count; j++)
            check_all(0, i % 2 ? -values[i / 2] : values[i / 2],
                      j % 2 ? -values[j / 2] : values[j / 2]);
}

TEST(results_are_within_half_an_ulp_and_have_the_same_bits_everywhere) {
    uint64_t random = 0, hash = 0;
    for (int i = 0; i < 20000; i++) {
        random = carom_hash_word(random, 1);
        double u = (double)(random >> 11) * 0x1p-52 - 1, v = (double)(random % 2001) / 1000 - 1;
        hash = check_all(hash, 10 * u, floor(300 * v));
        hash = check_all(hash, 750 * u, 100 * v);
        hash = check_all(hash, ldexp(u, -i % 60), 9 * v);
        hash = check_all(hash, 1 + ldexp(u, -i % 50), ldexp(700 * v, i % 50));
        hash = check_all(hash, ldexp(u, i % 2100 - 1076), v);
    }
    assert_int_equal(hash, 0xec27614b19f645aa);
}

TEST(a_result_that_a_double_holds_is_exact) {
    for (int base = 2; base < 200; base++) {
        double power = 1;
        for (int exponent = 0; power < 0x1p53; exponent++) {
            assert_true(carom_pow(base, exponent) == power);
            if (base == 10) assert_true(carom_log10(power) == exponent);
            power *= base;
        }
        assert_true(carom_pow(base * base, 0.5) == base);
    }
    for (int exponent = -1074; exponent < 1024; exponent++) {
        assert_true(carom_pow(2, exponent) == ldexp(1, exponent));
        assert_true(carom_log2(ldexp(1, exponent)) == exponent);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(special_values_are_those_of_c),
        cmocka_unit_test(results_are_within_half_an_ulp_and_have_the_same_bits_everywhere),
        cmocka_unit_test(a_result_that_a_double_holds_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
