#include "clouds.h"
#include <stdlib.h>

static carom_sphere sphere_of(const carom_vec *points, size_t count) {
    carom_sphere sphere;
    assert_ok(carom_sphere_of(carom_points_from(points, count), &sphere, NULL));
    for (size_t i = 0; i < count; i++)
        assert_true(carom_distance(points[i], sphere.center) <= sphere.radius);
    return sphere;
}

/// The least radius for a centre whose first `fixed` coordinates are given. The radius is a convex
/// function of the centre, so a golden-section search on each axis in turn finds it.
static double oracle_radius(const carom_vec *points, size_t count, double center[3], int fixed) {
    if (fixed == 3) {
        double most = 0;
        carom_vec at = {center[0], center[1], center[2]};
        for (size_t i = 0; i < count; i++) {
            carom_vec offset = carom_sub(carom_sub(points[i], points[0]), at);
            if (carom_dot(offset, offset) > most) most = carom_dot(offset, offset);
        }
        return sqrt(most);
    }
    const double golden = (sqrt(5) - 1) / 2;
    double near = -8;
    double far = 8;
    double inner = center[fixed] = near + golden * (far - near);
    double best = oracle_radius(points, count, center, fixed + 1);
    for (int step = 0; step < 42; step++) {
        double trial = center[fixed] = far + golden * (near - far);
        double radius = oracle_radius(points, count, center, fixed + 1);
        if (radius < best) {
            far = inner;
            inner = trial;
            best = radius;
        } else {
            near = far;
            far = trial;
        }
    }
    return best;
}

TEST(no_search_finds_a_smaller_sphere) {
    for (unsigned seed = 0; seed < 160; seed++) {
        carom_vec points[20];
        size_t count = 1 + seed / CLOUD_KINDS;
        make_cloud(seed, points, count);
        double got = sphere_of(points, count).radius;
        double want = oracle_radius(points, count, (double[3]){0}, 0);
        if (fabs(got - want) > 1e-7) fail_msg("seed %u: radius %.12g, not %.12g", seed, got, want);
    }
}

TEST(the_order_of_the_points_does_not_change_the_radius) {
    for (unsigned seed = 0; seed < 4000; seed++) {
        carom_vec points[150];
        carom_vec reversed[150];
        size_t count = 2 + seed % 149;
        make_cloud(seed, points, count);
        for (size_t i = 0; i < count; i++) reversed[i] = points[count - 1 - i];
        double difference = sphere_of(points, count).radius - sphere_of(reversed, count).radius;
        if (fabs(difference) > 1e-12 + 1e-15 * carom_length(points[0]))
            fail_msg("seed %u: the radii differ by %g", seed, difference);
    }
}

TEST(a_crowd_near_one_corner_does_not_pull_the_sphere) {
    carom_vec points[108];
    carom_bounds_corners((carom_bounds){{-1, -1, -1}, {1, 1, 1}}, NULL, points + 100);
    test_rng rng = test_rng_from(1);
    for (int i = 0; i < 100; i++)
        points[i] = carom_add((carom_vec){0.9, 0.9, 0.9}, test_vec(&rng, 0.1));
    carom_sphere sphere = sphere_of(points, 108);
    assert_vec_near(sphere.center, 0, 0, 0, 0);
    assert_near(sphere.radius, sqrt(3), 0);
}

TEST(a_million_points_on_a_sphere_give_that_sphere) {
    size_t count = 1000000;
    carom_vec *points = malloc(count * sizeof *points);
    test_rng rng = test_rng_from(2);
    for (size_t i = 0; i < count; i++)
        points[i] = carom_add_scaled((carom_vec){5, 6, 7}, test_direction(&rng), 3);
    carom_sphere sphere = sphere_of(points, count);
    free(points);
    assert_vec_near(sphere.center, 5, 6, 7, 1e-9);
    assert_near(sphere.radius, 3, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_search_finds_a_smaller_sphere),
        cmocka_unit_test(the_order_of_the_points_does_not_change_the_radius),
        cmocka_unit_test(a_crowd_near_one_corner_does_not_pull_the_sphere),
        cmocka_unit_test(a_million_points_on_a_sphere_give_that_sphere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
