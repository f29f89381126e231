#include "math/linear.h"
#include "support/test.h"

static const carom_vec axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/// Rodrigues' formula, through the C library.
static carom_vec oracle_turn(carom_vec v, carom_vec axis, double degrees) {
    double radians = degrees * CAROM_PI / 180;
    carom_vec turned =
        carom_add_scaled(carom_scale(v, cos(radians)), carom_cross(axis, v), sin(radians));
    return carom_add_scaled(turned, axis, carom_dot(axis, v) * (1 - cos(radians)));
}

static void assert_same_rotation(carom_quat a, carom_quat b, double tolerance) {
    for (int i = 0; i < 3; i++)
        assert_near(carom_distance(carom_quat_rotate(a, axes[i]), carom_quat_rotate(b, axes[i])), 0,
                    tolerance);
}

TEST(turns_about_an_axis_compose_and_invert) {
    test_rng rng = test_rng_from(1);
    for (int i = 0; i < 2000; i++) {
        carom_vec axis = test_direction(&rng);
        double degrees = test_between(&rng, -720, 720);
        carom_vec v = test_vec(&rng, 1);
        carom_quat first = test_rotation(&rng);
        carom_quat q = carom_quat_from_axis(carom_scale(axis, 7), degrees);
        carom_vec want = oracle_turn(carom_quat_rotate(first, v), axis, degrees);
        carom_quat both = carom_quat_multiply(q, first);
        assert_near(carom_distance(carom_quat_rotate(both, v), want), 0, 1e-14);
        assert_near(carom_distance(carom_quat_rotate(carom_quat_inverse(both), want), v), 0, 1e-14);
    }
    assert_same_rotation(carom_quat_from_axis(CAROM_VEC_ZERO, 30), CAROM_QUAT_IDENTITY, 0);
}

TEST(euler_angles_turn_about_z_then_x_then_y_and_read_back) {
    test_rng rng = test_rng_from(2);
    for (int i = 0; i < 2000; i++) {
        carom_vec degrees = carom_mul(test_vec(&rng, 1), (carom_vec){89, 179, 179});
        carom_vec v = test_vec(&rng, 1);
        carom_vec want = oracle_turn(oracle_turn(v, axes[2], degrees.z), axes[0], degrees.x);
        want = oracle_turn(want, axes[1], degrees.y);
        carom_quat q = carom_quat_from_euler(degrees);
        assert_near(carom_distance(carom_quat_rotate(q, v), want), 0, 1e-14);
        assert_near(carom_distance(carom_quat_to_euler(q), degrees), 0, 1e-10);

        degrees.x = copysign(90 - ldexp(1, -(i % 60)), degrees.x);
        q = carom_quat_from_euler(degrees);
        assert_same_rotation(carom_quat_from_euler(carom_quat_to_euler(q)), q, 1e-9);
    }
}

TEST(quarter_turns_are_exact_however_they_are_made) {
    for (int i = 0; i < 512; i++) {
        carom_vec degrees = {90.0 * (i & 7) - 360, 90.0 * (i >> 3 & 7) - 360,
                             90.0 * (i >> 6) - 360};
        carom_quat q = carom_quat_from_euler(degrees);
        carom_mat m = carom_mat_from(q, (carom_vec){2, 3, -5});
        carom_vec sizes = carom_vec_abs(carom_mat_apply(&m, carom_splat(1)));
        assert_true(sizes.x + sizes.y + sizes.z == 10 && sizes.x * sizes.y * sizes.z == 30);
        assert_same_rotation(carom_quat_look(m.z, m.y), q, 0);
        assert_same_rotation(carom_quat_from_euler(carom_quat_to_euler(q)), q, 0);
    }
}

TEST(look_points_forward_and_keeps_up_as_near_as_it_can) {
    test_rng rng = test_rng_from(3);
    for (int i = 0; i < 2000; i++) {
        carom_vec direction = i < 3 ? axes[i] : test_direction(&rng);
        carom_vec up = i % 4 < 3 ? carom_scale(direction, i % 4 - 1) : test_direction(&rng);
        carom_quat q = carom_quat_look(carom_scale(direction, 3), up);
        assert_near(carom_length(carom_add(carom_quat_rotate(q, axes[2]), direction)), 0, 1e-14);
        assert_near(carom_dot(carom_quat_rotate(q, axes[1]), up),
                    carom_length(carom_cross(up, direction)), 1e-14);
    }
    assert_same_rotation(carom_quat_look(CAROM_VEC_ZERO, axes[1]), CAROM_QUAT_IDENTITY, 0);
}

TEST(normalising_twice_changes_no_bit) {
    test_rng rng = test_rng_from(4);
    for (int i = 0; i < 20000; i++) {
        carom_vec v = test_vec(&rng, ldexp(1, i % 2000 - 1000));
        carom_quat once = carom_quat_normalized((carom_quat){v.x, v.y, v.z, v.x - v.y});
        carom_quat twice = carom_quat_normalized(once);
        assert_near(hypot(hypot(once.x, once.y), hypot(once.z, once.w)), 1, 1e-15);
        assert_memory_equal(&once, &twice, sizeof once);
    }
    assert_true(carom_quat_normalized((carom_quat){0}).w == 1);
}

TEST(a_transform_scales_then_turns_then_moves) {
    carom_transform transform = {{10, 0, 0}, carom_quat_from_axis(axes[1], 90), {2, -3, 4}};
    assert_vec_near(carom_transform_point(&transform, (carom_vec){1, 1, 1}), 14, -3, -2, 0);
    assert_vec_near(carom_transform_to_local(&transform, (carom_vec){14, -3, -2}), 1, 1, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_about_an_axis_compose_and_invert),
        cmocka_unit_test(euler_angles_turn_about_z_then_x_then_y_and_read_back),
        cmocka_unit_test(quarter_turns_are_exact_however_they_are_made),
        cmocka_unit_test(look_points_forward_and_keeps_up_as_near_as_it_can),
        cmocka_unit_test(normalising_twice_changes_no_bit),
        cmocka_unit_test(a_transform_scales_then_turns_then_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
