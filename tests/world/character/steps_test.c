// Characters on stairs, and at steps and drops of every height.
#include "walkers.h"

enum { STAIRS = 8 };
static const double RISE = 0.25;
static const double TREAD = 0.3;

/// Stairs that rise along +X from 0, to a long landing.
static void build_stairs(scene *s, bool as_mesh) {
    spawn_floor(s);
    carom_vec vertices[4 * STAIRS + 2];
    uint32_t indices[12 * STAIRS];
    for (uint32_t i = 0; i <= 2 * STAIRS; i++) {
        uint32_t treads = i / 2;
        uint32_t rises = (i + 1) / 2;
        double x = i == 2 * STAIRS ? 40 : treads * TREAD;
        vertices[2 * (size_t)i] = V(x, rises * RISE, -40);
        vertices[2 * (size_t)i + 1] = V(x, rises * RISE, 40);
        const uint32_t square[] = {0, 1, 2, 2, 1, 3};
        for (uint32_t k = 0; i < 2 * STAIRS && k < 6; k++) indices[6 * i + k] = 2 * i + square[k];
    }
    for (int i = 0; !as_mesh && i < STAIRS; i++)
        spawn(s, fixed(box(s, 40, RISE, 80), V(20 + i * TREAD, (i + 0.5) * RISE, 0)));
    if (!as_mesh) return;
    carom_shape *mesh = NULL;
    assert_ok(carom_shape_mesh(NULL, carom_points_from(vertices, CAROM_COUNT_OF(vertices)), indices,
                               CAROM_COUNT_OF(indices) / 3, &mesh, NULL));
    spawn(s, fixed(scene_keep(s, mesh), CAROM_VEC_ZERO));
}

WALKER_TEST(stairs_are_climbed_and_descended_without_leaving_the_ground) {
    const double speeds[] = {0.5, 4, 10};
    for (int i = 0; i < 2 * 3 * BODY_KINDS * 2; i++) {
        if (i % 18 == 0) {
            scene_clear(s);
            build_stairs(s, i > 0);
        }
        double speed = speeds[i % 3];
        carom_vec v = carom_scale(i / 9 % 2 ? V(0.8, 0, 0.6) : V(1, 0, 0), speed);
        double seconds = ticks_in(s, 5 / v.x) / s->rate;
        carom_actor actor = land(s, i / 3 % BODY_KINDS, V(-1, 0.1, 0));
        stroll(s, actor, v.x, v.z, seconds);
        assert_resting_gap(feet_of(s, actor) - STAIRS * RISE);
        assert_near(position_of(s, actor).x, v.x * seconds - 1, CLOSE);
        stroll(s, actor, -v.x, -v.z, seconds);
        assert_resting_gap(feet_of(s, actor));
        assert_near(position_of(s, actor).x, -1, CLOSE);
        carom_actor_destroy(s->world, actor);
    }
}

WALKER_TEST(stairs_beside_a_wall_are_climbed_while_pressing_on_it) {
    build_stairs(s, false);
    spawn(s, fixed(box(s, 80, 20, 1), V(0, 0, 1)));
    for (int kind = 0; kind < BODY_KINDS; kind++) {
        carom_actor actor = land(s, kind, V(-1, 0.1, 0));
        stroll(s, actor, 4, 2, 1.5);
        assert_near(position_of(s, actor).x, 5, CLOSE);
        carom_actor_destroy(s->world, actor);
    }
}

static void assert_stopped_on_the_floor(scene *s) {
    const double speeds[] = {0.5, 4, 10};
    for (int i = 0; i < 3 * 2; i++) {
        carom_actor actor = land(s, i / 3, V(-0.8, 0.01, 0));
        for (int k = 0; k < ticks_in(s, 1.5); k++) {
            stroll(s, actor, speeds[i % 3], 0, 1 / s->rate);
            assert_resting_gap(feet_of(s, actor));
        }
        carom_vec stopped = position_of(s, actor);
        stroll(s, actor, speeds[i % 3], 0, 0.2);
        assert_true(carom_equal(position_of(s, actor), stopped));
        assert_true(stopped.x < -0.3);
        carom_actor_destroy(s->world, actor);
    }
}

WALKER_TEST(a_step_that_is_too_high_stops_a_walker) {
    spawn_floor(s);
    spawn(s, fixed(box(s, 10, 0.35, 10), V(5, 0.175, 0)));
    assert_stopped_on_the_floor(s);
}

WALKER_TEST(a_step_under_a_low_ceiling_stops_a_walker) {
    spawn_floor(s);
    spawn(s, fixed(box(s, 10, 0.25, 10), V(5, 0.125, 0)));
    spawn(s, fixed(box(s, 20, 1, 10), V(0, 2.45, 0)));
    assert_stopped_on_the_floor(s);
}

WALKER_TEST(a_bevel_does_not_make_a_high_step_climbable) {
    carom_vec points[16];
    carom_bounds_corners((carom_bounds){{0, -1, -5}, {9, 0.33, 5}}, NULL, points);
    carom_bounds_corners((carom_bounds){{0.02, -1, -5}, {9, 0.35, 5}}, NULL, points + 8);
    carom_shape *block = NULL;
    assert_ok(carom_shape_hull(NULL, carom_points_from(points, 16), &block, NULL));
    spawn_floor(s);
    spawn(s, fixed(scene_keep(s, block), CAROM_VEC_ZERO));
    assert_stopped_on_the_floor(s);
}

static void assert_walks_on(scene *s, carom_shape *shape, double height) {
    for (int speed = 1; speed <= 4; speed += 3) {
        carom_actor actor = spawn(s, walker(shape, V(-1, 0, 0)));
        stroll(s, actor, speed, 0, 4.0 / speed);
        assert_near(position_of(s, actor).x, 3, CLOSE);
        assert_resting_gap(feet_of(s, actor) - height);
        carom_actor_destroy(s->world, actor);
    }
}

WALKER_TEST(stairs_of_the_full_step_height_and_low_logs_are_climbed) {
    for (int kind = 0; kind <= BODY_KINDS; kind++) {
        carom_shape *shape = kind < BODY_KINDS ? body(s, kind) : capsule(s, 0.15, 1.8);
        for (int mesh = 0; mesh < 2; mesh++) {
            scene_clear(s);
            spawn_floor(s);
            carom_shape *stair = mesh ? mesh_box(s, 10, 0.3, 10) : box(s, 10, 0.3, 10);
            for (int i = 0; i < 5; i++) spawn(s, fixed(stair, V(5 + 0.3 * i, 0.15 + 0.3 * i, 0)));
            assert_walks_on(s, shape, 1.5);
        }
        scene_clear(s);
        spawn_floor(s);
        carom_actor_def log = fixed(capsule(s, 0.125, 8), V(0, 0.125, 0));
        log.rotation = carom_quat_from_axis(V(1, 0, 0), 90);
        spawn(s, log);
        assert_walks_on(s, shape, 0);
    }
}

WALKER_TEST(a_step_that_is_reached_as_a_tick_ends_is_taken_once) {
    spawn_floor(s);
    spawn(s, fixed(box(s, 10, 0.3, 10), V(5, 0.15, 0)));
    spawn(s, as_trigger(fixed(box(s, 20, 1, 20), V(0, 2.5, 0))));
    stroll(s, spawn(s, walker(body(s, 1), V(-0.8, 0, 0))), 4, 0, 0.5);
    assert_int_equal(count_events(s, CAROM_EVENT_OVERLAP_BEGIN, ANYONE, ANYONE), 1);
}

WALKER_TEST(a_drop_of_more_than_a_step_is_a_fall_and_a_teleport_ends_contacts_at_once) {
    spawn_floor(s);
    spawn(s, fixed(box(s, 4, 0.6, 20), V(0, 0.3, 0)));
    carom_actor actor = land(s, 0, V(1, 0.7, 0));
    int airborne = 0;
    for (int i = 0; i < ticks_in(s, 1); i++) {
        steer(s, actor, 4, 0);
        airborne += !is_grounded(s, actor);
    }
    assert_true(airborne > ticks_in(s, 0.1) && is_grounded(s, actor));
    SET(s, actor, POSITION, .position = carom_add(s->origin, V(0, 50, 0)));
    carom_contact_list contacts;
    assert_ok(carom_actor_contacts(s->world, actor, &contacts, NULL));
    assert_int_equal(contacts.count, 0);
    assert_false(is_grounded(s, actor));
}

WALKER_TEST(at_any_speed_a_walker_keeps_to_a_step_down_and_falls_from_a_ledge) {
    const double drops[] = {0.3, 0.32, 0.5};
    for (int i = 0; i < 3 * BODY_KINDS * 8; i++) {
        double drop = drops[i % 3];
        int speed = 3 + i / 9;
        scene_clear(s);
        spawn_floor(s);
        spawn(s, fixed(box(s, 8, drop, 8), V(-4, drop / 2, 0)));
        carom_actor actor = spawn(s, walker(body(s, i / 3 % BODY_KINDS), V(-1, drop, 0)));
        bool fell = false;
        for (int k = 0; k < ticks_in(s, 1); k++) {
            steer(s, actor, speed, 0);
            fell |= !is_grounded(s, actor);
        }
        if (fell != (drop > 0.3)) fail_msg("case %d: wrong for %g m at %d m/s", i, drop, speed);
        assert_resting_gap(feet_of(s, actor));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stairs_are_climbed_and_descended_without_leaving_the_ground),
        cmocka_unit_test(stairs_beside_a_wall_are_climbed_while_pressing_on_it),
        cmocka_unit_test(a_step_that_is_too_high_stops_a_walker),
        cmocka_unit_test(a_step_under_a_low_ceiling_stops_a_walker),
        cmocka_unit_test(a_bevel_does_not_make_a_high_step_climbable),
        cmocka_unit_test(stairs_of_the_full_step_height_and_low_logs_are_climbed),
        cmocka_unit_test(a_step_that_is_reached_as_a_tick_ends_is_taken_once),
        cmocka_unit_test(a_drop_of_more_than_a_step_is_a_fall_and_a_teleport_ends_contacts_at_once),
        cmocka_unit_test(at_any_speed_a_walker_keeps_to_a_step_down_and_falls_from_a_ledge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
