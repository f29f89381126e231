#include "math/linear.h"
#include "model/fit/axis_search.h"
#include "support/test.h"

#define MAX_POINTS 1200

static carom_vec to_local(carom_vec point, carom_vec position, carom_quat rotation) {
    return carom_quat_rotate(carom_quat_inverse(rotation), carom_sub(point, position));
}

/// Asserts that the box holds every point, and returns its size.
static carom_vec fit_box(const carom_vec *points, size_t count) {
    carom_part fitted;
    assert_ok(carom_fit_box(points, count, &fitted, NULL));
    carom_bounds box = carom_shape_describe(fitted.shape)->bounds;
    carom_shape_release(fitted.shape);
    carom_bounds loose = carom_bounds_grown(box, 1e-8);
    for (size_t i = 0; i < count; i++)
        assert_true(
            carom_bounds_contain(loose, to_local(points[i], fitted.position, fitted.rotation)));
    return carom_bounds_size(box);
}

/// Asserts that the capsule holds every point.
static carom_shape_info fit_capsule(const carom_vec *points, size_t count) {
    carom_part part;
    assert_ok(carom_fit_capsule(points, count, &part, NULL));
    carom_shape_info fitted = *carom_shape_describe(part.shape);
    carom_shape_release(part.shape);
    assert_true(fitted.height >= 2 * fitted.radius);
    for (size_t i = 0; i < count; i++) {
        carom_vec local = to_local(points[i], part.position, part.rotation);
        local.y = fmax(fabs(local.y) - (fitted.height / 2 - fitted.radius), 0);
        assert_true(carom_length(local) <= fitted.radius + 1e-8);
    }
    return fitted;
}

static double volume_of(carom_vec size) {
    return size.x * size.y * size.z;
}

static void place(test_rng *rng, carom_vec *points, size_t count) {
    carom_transform transform = {.rotation = test_rotation(rng), .scale = {1, 1, 1}};
    transform.position = test_vec(rng, test_below(rng, 2) ? 9e6 : 5);
    for (size_t i = 0; i < count; i++) points[i] = carom_transform_point(&transform, points[i]);
}

TEST(a_turned_box_is_found_exactly) {
    test_rng rng = test_rng_from(1);
    for (int round = 0; round < 100; round++) {
        carom_vec half = carom_add(carom_vec_abs(test_vec(&rng, 3)), carom_splat(0.01));
        if (round % 5 == 0) half = carom_splat(1);
        if (round % 5 == 1) half.y = 0;
        carom_vec points[30];
        carom_bounds_corners((carom_bounds){carom_negate(half), half}, NULL, points);
        for (size_t i = 8; i < 30; i++) points[i] = carom_mul(test_vec(&rng, 1), half);
        place(&rng, points, 30);
        carom_vec size = fit_box(points, 30);
        assert_near(volume_of(size), 8 * volume_of(half), 1e-6);
        assert_near(carom_length(size), 2 * carom_length(half), 1e-6);
    }
}

TEST(a_box_is_at_least_as_tight_as_a_blind_search_finds) {
    test_rng rng = test_rng_from(2);
    for (size_t round = 0; round < 30; round++) {
        carom_vec points[40] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
        carom_vec stretch = carom_add(carom_vec_abs(test_vec(&rng, 3)), carom_splat(0.5));
        size_t count = 4 + round;
        for (size_t i = 0; i < count && round > 0; i++)
            points[i] = carom_mul(test_vec(&rng, 1), stretch);
        place(&rng, points, count);
        double least = round == 0 ? 8 : INFINITY; // No face of a tetrahedron lies in its best box.
        for (int tried = 0; tried < 10000; tried++) {
            carom_mat m = carom_mat_from(test_rotation(&rng), carom_splat(1));
            carom_bounds box = {0};
            for (size_t i = 1; i < count; i++) {
                carom_vec v = carom_mat_apply(&m, carom_sub(points[i], points[0]));
                box = carom_bounds_union(box, (carom_bounds){v, v});
            }
            least = fmin(least, volume_of(carom_bounds_size(box)));
        }
        double got = volume_of(fit_box(points, count));
        if (got > least * 1.01) fail_msg("round %zu: %g, but a search found %g", round, got, least);
    }
}

TEST(a_turned_capsule_is_found_from_its_mesh) {
    test_rng rng = test_rng_from(3);
    for (int round = 0; round < 16; round++) {
        double radius = test_between(&rng, 0.1, 1);
        double length = test_between(&rng, 0.2, 4);
        int sides = round % 4 ? 8 : 32;
        carom_vec points[MAX_POINTS];
        size_t count = 0;
        for (int ring = 0; ring <= sides / 4; ring++) {
            for (int side = 0; side < 2 * sides; side++) {
                double up = 2 * CAROM_PI * ring / sides;
                double around = 2 * CAROM_PI * side / sides;
                double y = (length / 2 + radius * sin(up)) * (side < sides ? 1 : -1);
                points[count++] =
                    (carom_vec){radius * cos(up) * cos(around), y, radius * cos(up) * sin(around)};
            }
        }
        place(&rng, points, count);
        carom_shape_info fitted = fit_capsule(points, count);
        assert_near(fitted.radius, radius, 1e-6);
        assert_near(fitted.height, length + 2 * radius, 1e-6);
    }
}

TEST(fitted_volumes_hold_any_points_and_beat_the_plain_ones) {
    test_rng rng = test_rng_from(4);
    for (size_t round = 0; round < 40; round++) {
        carom_vec points[MAX_POINTS];
        size_t count = round < 36 ? 1 + round / 3 : MAX_POINTS;
        carom_vec stretch = {3, round % 4 > 0, round % 4 > 1};
        for (size_t i = 0; i < count; i++) points[i] = carom_mul(test_direction(&rng), stretch);
        place(&rng, points, count);
        carom_bounds bounds;
        carom_sphere sphere;
        assert_ok(carom_bounds_of(carom_points_from(points, count), &bounds, NULL));
        assert_ok(carom_sphere_of(carom_points_from(points, count), &sphere, NULL));
        assert_true(volume_of(fit_box(points, count)) <= volume_of(carom_bounds_size(bounds)));
        carom_shape_info c = fit_capsule(points, count);
        assert_true(c.radius * c.radius * (c.height - 2 * c.radius / 3) <=
                    pow(sphere.radius, 3) * 4 / 3 + 1e-12);
        if (round % 4 == 0) assert_near(c.radius, 0, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_box_is_found_exactly),
        cmocka_unit_test(a_box_is_at_least_as_tight_as_a_blind_search_finds),
        cmocka_unit_test(a_turned_capsule_is_found_from_its_mesh),
        cmocka_unit_test(fitted_volumes_hold_any_points_and_beat_the_plain_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
