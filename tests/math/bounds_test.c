#include "support/test.h"
#include <string.h>

static const carom_bounds unit = {{-1, -1, -1}, {1, 1, 1}};

TEST(the_point_test_is_strict_and_the_floor_test_ignores_height) {
    carom_bounds room = {{2, 0, -10}, {10, 10, -2}};
    assert_true(carom_bounds_contain(room, (carom_vec){6, 5, -4}));
    assert_false(carom_bounds_contain(room, (carom_vec){6, 5, -12}));
    assert_false(carom_bounds_contain(room, (carom_vec){2, 5, -4}));
    assert_false(carom_bounds_contain(room, (carom_vec){6, 12, -4}));
    assert_true(carom_bounds_contain_xz(room, (carom_vec){6, 12, -4}));
    assert_false(carom_bounds_contain_xz(room, (carom_vec){6, 5, -2}));
}

TEST(a_turned_box_has_larger_bounds) {
    carom_transform turned = CAROM_TRANSFORM_IDENTITY;
    turned.rotation = carom_quat_from_euler((carom_vec){0, 45, 0});
    carom_bounds got = carom_bounds_transformed(unit, &turned);
    assert_vec_near(got.min, -sqrt(2), -1, -sqrt(2), 1e-15);
    assert_vec_near(got.max, sqrt(2), 1, sqrt(2), 1e-15);
}

TEST(corners_are_scaled_turned_and_moved_with_x_varying_fastest) {
    carom_transform placed = {{10, 0, 0}, carom_quat_from_euler((carom_vec){0, 90, 0}), {2, 1, 1}};
    carom_bounds got = carom_bounds_transformed(unit, &placed);
    assert_vec_near(got.min, 9, -1, -2, 0);
    assert_vec_near(got.max, 11, 1, 2, 0);
    carom_vec corners[8];
    carom_bounds_corners(unit, &placed, corners);
    assert_vec_near(corners[0], 9, -1, 2, 0);
    carom_bounds_corners(unit, NULL, corners);
    assert_vec_near(corners[1], 1, -1, -1, 0);
    assert_vec_near(corners[6], -1, 1, 1, 0);
}

TEST(touching_bounds_overlap_but_touching_spheres_do_not) {
    carom_bounds first = {{0, 0, 0}, {1, 1, 1}};
    assert_true(carom_bounds_overlap(first, (carom_bounds){{1, 1, 1}, {2, 2, 2}}));
    assert_false(carom_bounds_overlap(first, (carom_bounds){{1, 1, 1.001}, {2, 2, 2}}));
    carom_sphere ball = {{0, 0, 0}, 1};
    assert_false(carom_spheres_overlap(ball, (carom_sphere){{2, 0, 0}, 1}));
    assert_true(carom_spheres_overlap(ball, (carom_sphere){{1.999, 0, 0}, 1}));
}

TEST(a_vertex_buffer_may_have_any_stride_and_alignment) {
    const float positions[2][3] = {{1, -2, 3}, {-4, 5, 0.5F}};
    unsigned char buffer[1 + 2 * 17];
    memset(buffer, 0xff, sizeof buffer);
    for (size_t i = 0; i < 2; i++) memcpy(buffer + 1 + 17 * i, positions[i], sizeof positions[i]);
    carom_bounds got;
    assert_ok(carom_bounds_of((carom_points){buffer + 1, 2, 17, true}, &got, NULL));
    assert_vec_near(got.min, -4, -2, 0.5, 0);
    assert_vec_near(got.max, 1, 5, 3, 0);
}

TEST(a_bad_point_is_named) {
    carom_vec points[] = {{0, 0, 0}, {0, NAN, 0}, {0, 0, 2e7}};
    carom_bounds bounds;
    carom_sphere sphere;
    carom_error error;
    assert_int_equal(carom_bounds_of(carom_points_from(points, 2), &bounds, &error), CAROM_INVALID);
    assert_string_equal(error.message, "point 2.y is NaN; it must be a finite number");
    assert_int_equal(carom_sphere_of(carom_points_from(points + 2, 1), &sphere, &error),
                     CAROM_INVALID);
    assert_string_equal(error.message, "point 1.z is 20000000; it must be at most 10000000");
    assert_int_equal(carom_bounds_of(carom_points_from(points, 0), &bounds, NULL), CAROM_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_point_test_is_strict_and_the_floor_test_ignores_height),
        cmocka_unit_test(a_turned_box_has_larger_bounds),
        cmocka_unit_test(corners_are_scaled_turned_and_moved_with_x_varying_fastest),
        cmocka_unit_test(touching_bounds_overlap_but_touching_spheres_do_not),
        cmocka_unit_test(a_vertex_buffer_may_have_any_stride_and_alignment),
        cmocka_unit_test(a_bad_point_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
