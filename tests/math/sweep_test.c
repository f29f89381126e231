// Curved motion, against the C library's trigonometry and dense sampling.
#include "math/sweep.h"
#include "support/test.h"

static carom_sweep random_sweep(test_rng *rng) {
    carom_sweep sweep = {test_vec(rng, 3), test_vec(rng, 9), .pivot = test_vec(rng, 2)};
    sweep.spin = carom_scale(test_direction(rng), pow(10, test_between(rng, -2, 1.3)));
    return sweep;
}

static void assert_same_place(carom_vec got, carom_vec want, double tolerance) {
    assert_vec_near(got, want.x, want.y, want.z, tolerance);
}

TEST(a_point_goes_round_its_pivot_and_along_the_parabola) {
    const carom_sweep sweep = {{1, 0, 0}, {0, -20, 0}, {0, 3, 0}, {5, 5, 5}};
    for (int i = -20; i <= 20; i++) {
        double t = i / 4.0;
        assert_vec_near(carom_sweep_point(&sweep, (carom_vec){7, 6, 5}, t), 5 + t + 2 * cos(3 * t),
                        6 - 10 * t * t, 5 - 2 * sin(3 * t), 1e-13);
    }
}

TEST(a_spin_about_an_axis_keeps_the_bits_along_it) {
    const carom_sweep sweep = {.spin = {0, 7.3, 0}, .pivot = {9e6, 0.7, 0.1}};
    for (int i = 0; i < 100; i++) {
        carom_vec origin = {9e6 + 1, 0.1, 0.3};
        carom_mat axes = CAROM_MAT_IDENTITY;
        carom_sweep_frame(&sweep, i * 0.37, &origin, &axes);
        assert_true(origin.y == 0.1 && axes.x.y == 0 && axes.z.y == 0);
        assert_vec_near(axes.y, 0, 1, 0, 0);
    }
}

TEST(a_later_start_and_the_velocity_follow_the_same_path) {
    for (uint32_t seed = 0; seed < 500; seed++) {
        test_rng rng = test_rng_from(seed);
        carom_sweep sweep = random_sweep(&rng);
        carom_vec start = test_vec(&rng, 4);
        double t = test_between(&rng, 0, 1), more = test_between(&rng, -1, 1), h = 1e-6;
        carom_vec there = carom_sweep_point(&sweep, start, t);
        carom_sweep later = carom_sweep_from(&sweep, t);
        assert_same_place(carom_sweep_point(&later, there, more),
                          carom_sweep_point(&sweep, start, t + more), 1e-12);
        carom_vec change = carom_sub(carom_sweep_point(&sweep, start, t + h),
                                     carom_sweep_point(&sweep, start, t - h));
        assert_same_place(carom_sweep_velocity(&sweep, there, t), carom_scale(change, 0.5 / h),
                          1e-6);
    }
}

/// `box` is the box round the samples of a point's path, and little more.
static void check_bounds(carom_bounds box, const carom_sweep *sweep, carom_vec start) {
    enum { SAMPLES = 2000 };
    carom_bounds want = {start, start};
    for (int i = 1; i <= SAMPLES; i++) {
        carom_vec at = carom_sweep_point(sweep, start, (double)i / SAMPLES);
        want = carom_bounds_union(want, (carom_bounds){at, at});
    }
    assert_true(carom_bounds_enclose(carom_bounds_grown(box, 1e-14), want));
    assert_true(carom_bounds_enclose(carom_bounds_grown(want, 1e-4), box));
}

TEST(the_bounds_of_an_arc_and_of_a_parabola_are_tight) {
    for (uint32_t seed = 0; seed < 300; seed++) {
        test_rng rng = test_rng_from(seed);
        carom_sweep sweep = random_sweep(&rng);
        carom_vec arm = seed % 2 ? test_vec(&rng, 2) : (carom_vec){1, 0, 0};
        if (seed % 4 == 0) sweep.spin = (carom_vec){0, CAROM_PI / 2 * (seed / 4 % 6), 0};
        carom_arc arc = carom_sweep_arc(&sweep, 1);
        check_bounds(carom_arc_bounds(&arc, arm), &(carom_sweep){.spin = sweep.spin}, arm);
        sweep.spin = CAROM_VEC_ZERO;
        check_bounds(carom_sweep_travel_bounds(&sweep, 1), &sweep, CAROM_VEC_ZERO);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_goes_round_its_pivot_and_along_the_parabola),
        cmocka_unit_test(a_spin_about_an_axis_keeps_the_bits_along_it),
        cmocka_unit_test(a_later_start_and_the_velocity_follow_the_same_path),
        cmocka_unit_test(the_bounds_of_an_arc_and_of_a_parabola_are_tight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
