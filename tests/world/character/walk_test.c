// Characters: slopes, ceilings, jumps and one-way ledges.
#include "walkers.h"

static void jump(scene *s, carom_actor actor) {
    SET(s, actor, VELOCITY, .velocity = {0, 10, 0});
}

WALKER_TEST(a_walker_on_a_slope_does_not_move_at_all) {
    spawn_slope(s, 30);
    for (int kind = 0; kind < BODY_KINDS; kind++) {
        carom_actor actor = land(s, kind, V(0, 0.5, kind * 3));
        carom_vec start = position_of(s, actor);
        run(s, 60);
        stroll(s, actor, 0, 0, 1);
        assert_true(carom_equal(position_of(s, actor), start));
        assert_vec_near(state_of(s, actor).ground_normal, -0.5, sqrt(0.75), 0, 1e-9);
        assert_int_equal(count_hits(s, actor), 1);
        assert_int_equal(carom_world_stats(s->world).pairs_tested, 0);
    }
}

WALKER_TEST(a_walker_keeps_its_level_speed_up_and_down_a_slope) {
    spawn_floor(s);
    carom_actor_def ramp = fixed(box(s, 6, 6, 40), V(0, 0, 0));
    ramp.rotation = carom_quat_from_axis(V(0, 0, 1), 30);
    ramp.position = carom_quat_rotate(ramp.rotation, V(3, -3, 0));
    spawn(s, ramp);
    spawn(s, fixed(box(s, 20, 3, 40), V(10 + 3 * sqrt(3), 1.5, 0)));
    for (int kind = 0; kind < BODY_KINDS; kind++) {
        carom_actor actor = land(s, kind, V(-2, 0.1, kind * 3));
        stroll(s, actor, 4, 0, 3);
        assert_near(position_of(s, actor).x, 10, CLOSE);
        assert_resting_gap(feet_of(s, actor) - 3);
        stroll(s, actor, -4, 0, 3);
        assert_near(position_of(s, actor).x, -2, CLOSE);
        assert_resting_gap(feet_of(s, actor));
    }
}

WALKER_TEST(a_steep_slope_cannot_be_climbed_or_stood_on) {
    spawn_floor(s);
    spawn_slope(s, 60);
    for (int kind = 0; kind < BODY_KINDS; kind++) {
        carom_actor actor = land(s, kind, V(-2, 0.1, kind * 10));
        for (int i = 0; i < ticks_in(s, 2); i++) {
            stroll(s, actor, 4, 1, 1 / s->rate);
            assert_resting_gap(feet_of(s, actor));
        }
        assert_near(position_of(s, actor).z, kind * 10 + 2, CLOSE);

        carom_actor dropped = spawn(s, walker(body(s, kind), V(2, 5, -5 - kind * 3)));
        for (int i = 0; i < ticks_in(s, 3); i++) {
            double before = feet_of(s, dropped);
            steer(s, dropped, 4, 0);
            assert_true(feet_of(s, dropped) <= before + 1e-8);
            assert_true(!is_grounded(s, dropped) || feet_of(s, dropped) < 1e-4);
        }
        assert_resting_gap(feet_of(s, dropped));
    }
}

WALKER_TEST(jumping_again_and_again_gains_nothing_on_a_steep_slope) {
    spawn_floor(s);
    spawn_slope(s, 50);
    carom_actor actor = land(s, 0, V(-1, 0.1, 0));
    for (int i = 0; i < ticks_in(s, 4); i++) {
        if (is_grounded(s, actor)) jump(s, actor);
        steer(s, actor, 10, 0);
        assert_true(feet_of(s, actor) < 2.501);
    }
}

WALKER_TEST(a_walker_keeps_its_ground_along_the_foot_of_a_rough_bank) {
    enum { SAMPLES = 21 };
    double heights[SAMPLES * SAMPLES];
    test_rng rng = test_rng_from(1);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int x = i % SAMPLES - 10;
        heights[i] = x > 0 ? 2 * x + test_between(&rng, 0, 0.3) : test_between(&rng, 0, 0.02);
    }
    carom_shape *bank = NULL;
    assert_ok(carom_shape_heightfield(NULL, heights, SAMPLES, SAMPLES, V(20, 1, 20), &bank, NULL));
    spawn(s, fixed(scene_keep(s, bank), CAROM_VEC_ZERO));
    for (int kind = 0; kind < BODY_KINDS; kind++) {
        carom_actor actor = land(s, kind, V(-1, 0.1, -8));
        stroll(s, actor, 4, 2, 7);
        carom_actor_destroy(s->world, actor);
    }
}

WALKER_TEST(rough_but_walkable_terrain_takes_no_speed_and_no_ground) {
    enum { SAMPLES = 21 };
    double heights[SAMPLES * SAMPLES];
    test_rng rng = test_rng_from(2);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) heights[i] = test_between(&rng, 0, 0.6);
    carom_shape *terrain = NULL;
    assert_ok(
        carom_shape_heightfield(NULL, heights, SAMPLES, SAMPLES, V(20, 1, 20), &terrain, NULL));
    spawn(s, fixed(scene_keep(s, terrain), CAROM_VEC_ZERO));
    for (int i = 0; i < 8 * BODY_KINDS; i++) {
        carom_actor actor = land(s, i % BODY_KINDS, V(0, 0.7, 0));
        carom_vec v = carom_quat_rotate(carom_quat_from_axis(V(0, 1, 0), 15 * i), V(4, 0, 0));
        stroll(s, actor, v.x, v.z, 2);
        carom_vec end = position_of(s, actor);
        assert_vec_near(end, 2 * v.x, end.y, 2 * v.z, CLOSE);
        carom_actor_destroy(s->world, actor);
    }
}

WALKER_TEST(sliding_round_a_pillar_is_one_hit) {
    spawn_floor(s);
    carom_actor pillar = spawn(s, fixed(capsule(s, 0.5, 9), CAROM_VEC_ZERO));
    carom_actor actor = land(s, 0, V(-2, 0.1, 0.1));
    stroll(s, actor, 4, 0, 2);
    assert_true(position_of(s, actor).x > 2);
    assert_int_equal(count_hits(s, pillar), 1);
}

WALKER_TEST(a_walker_in_a_groove_of_steep_slopes_has_ground_to_jump_from) {
    spawn_slope(s, 50);
    spawn_slope(s, -50);
    carom_actor actor = land(s, 0, V(0.1, 0.6, 0));
    stroll(s, actor, 0, 0, 0.2);
    double start = feet_of(s, actor);
    jump(s, actor);
    run(s, 0.5);
    assert_near(feet_of(s, actor) - start, 2.5, CLOSE);
}

WALKER_TEST(a_walker_that_climbs_no_step_keeps_to_slopes_over_a_crest) {
    for (int i = 0; i < 2 * 2 * BODY_KINDS; i++) {
        scene_clear(s);
        // It rises at 40 degrees to the origin, and goes on level or falls as steeply.
        double foot = -9 * tan(40 * CAROM_PI / 180);
        carom_vec points[8];
        for (int k = 0; k < 2; k++) {
            const carom_vec side[] = {{-9, foot, 0}, {0, 0, 0}, {9, i % 2 * foot, 0}, {9, -9, 0}};
            for (int c = 0; c < 4; c++) points[4 * k + c] = carom_add(side[c], V(0, 0, 18 * k - 9));
        }
        carom_shape *hill = NULL;
        assert_ok(carom_shape_hull(NULL, carom_points_from(points, 8), &hill, NULL));
        scene_keep(s, hill);
        spawn(s, fixed(i / 2 % 2 ? surface_of(s, hill) : hill, CAROM_VEC_ZERO));
        carom_actor actor = land(s, i / 4, V(-3, -2, 0));
        SET(s, actor, STEP_HEIGHT, .step_height = 0);
        for (int speed = 2; speed <= 10; speed += 8) {
            stroll(s, actor, speed, 0, 6.0 / speed);
            assert_near(position_of(s, actor).x, 3, CLOSE);
            stroll(s, actor, -speed, 0, 6.0 / speed);
            assert_near(position_of(s, actor).x, -3, CLOSE);
        }
    }
}

/// Walkers of every shape, flat ones too, that run and jump at random in a pen, over each other.
TEST(a_walker_in_a_scramble_is_always_on_its_ground) {
    enum { COUNT = 10 };
    for (unsigned seed = 0; seed < 60; seed++) {
        scene s = scene_open(30, CAROM_VEC_ZERO);
        test_rng rng = test_rng_from(seed);
        s.turned = seed >= 40;
        if (s.turned) s.turn = test_rotation(&rng);
        spawn_floor(&s);
        const carom_vec walls[] = {{7, 0, 0}, {-7, 0, 0}, {0, 0, 7}, {0, 0, -7}};
        for (int i = 0; i < 4; i++) spawn(&s, fixed(box(&s, 11, 99, 11), walls[i]));
        carom_actor actors[COUNT];
        carom_vec headings[COUNT] = {0};
        for (int i = 0; i < COUNT; i++)
            actors[i] = spawn(&s, walker(i % 2 ? box(&s, 1, 0.25, 1) : body(&s, i % BODY_KINDS),
                                         carom_add(test_vec(&rng, 0.05), V(0, 1 + 2 * i, 0))));
        for (int k = 0; k < 150 * COUNT; k++) {
            carom_actor actor = actors[k % COUNT];
            carom_vec *heading = &headings[k % COUNT];
            if (k % COUNT == 0) tick(&s);
            carom_actor ground = state_of(&s, actor).ground;
            bool stands = !carom_actor_is_null(ground);
            if (stands && gap_between(&s, actor, ground) > 1e-3)
                fail_msg("seed %u: %g m off its ground", seed, gap_between(&s, actor, ground));
            if (test_below(&rng, 15) == 0) *heading = test_vec(&rng, 6);
            heading->y = stands && test_below(&rng, 30) == 0 ? 7 : def_of(&s, actor).velocity.y;
            SET(&s, actor, VELOCITY, .velocity = *heading);
        }
        scene_close(&s);
    }
}

WALKER_TEST(a_jump_is_as_high_at_any_tick_rate) {
    spawn_floor(s);
    carom_actor actor = land(s, 0, V(0, 0.1, 0));
    double start = feet_of(s, actor);
    jump(s, actor);
    run(s, 0.5);
    assert_near(feet_of(s, actor) - start, 2.5, 1e-6);
    assert_vec_near(def_of(s, actor).velocity, 0, 0, 0, 1e-9);
    assert_false(is_grounded(s, actor));
    run(s, 0.6);
    assert_true(is_grounded(s, actor));
    assert_int_equal(count_hits(s, actor), 2);
}

WALKER_TEST(a_jump_is_not_cut_short_by_the_edge_of_a_ledge) {
    spawn_floor(s);
    spawn(s, fixed(box(s, 20, 2.4, 10), V(10, 1.2, 0)));
    carom_actor actor = land(s, 0, V(-0.6, 0.1, 0));
    jump(s, actor);
    for (int i = 0; i < ticks_in(s, 0.5); i++) steer(s, actor, 6, 0);
    assert_near(feet_of(s, actor), 2.5, 0.01);
}

WALKER_TEST(a_walker_falls_at_once_from_a_ceiling) {
    spawn_floor(s);
    carom_actor ceiling = spawn(s, fixed(box(s, 10, 1, 10), V(0, 3.3, 0)));
    carom_actor actor = land(s, 0, V(0, 0.1, 0));
    jump(s, actor);
    for (int i = 0; i < ticks_in(s, 0.2) && count_hits(s, ceiling) == 0; i++) tick(s);
    assert_true(def_of(s, actor).velocity.y <= 0);
    double top = feet_of(s, actor);
    tick(s);
    assert_true(feet_of(s, actor) < top);
    run(s, 1);
    assert_int_equal(count_hits(s, ceiling), 1);
}

WALKER_TEST(a_walker_wedged_between_a_wall_and_a_slant_is_still_and_can_jump) {
    for (int i = 0; i < 3 * BODY_KINDS; i++) {
        scene_clear(s);
        spawn_floor(s);
        spawn(s, fixed(box(s, 40, 40, 1), V(0, 0, -0.5)));
        // Upright, leaning away, and overhanging.
        carom_actor_def slant = fixed(box(s, 40, 40, 1), V(0, 0, 0));
        int lean = i / BODY_KINDS;
        slant.rotation = carom_quat_from_euler(V(lean == 2 ? -10 : lean * 25, 15, 0));
        slant.position = carom_quat_rotate(slant.rotation, V(0, 0, 0.5));
        spawn(s, slant);
        carom_actor actor = land(s, i % BODY_KINDS, V(-8, 0.1, 0.6));
        stroll(s, actor, 4, 0, 3);
        carom_vec wedged = position_of(s, actor);
        stroll(s, actor, 4, 0, 1);
        assert_true(carom_equal(position_of(s, actor), wedged));
        assert_resting_gap(feet_of(s, actor));
        jump(s, actor);
        for (int k = 0; k < ticks_in(s, 0.2); k++) steer(s, actor, 4, 0);
        if (feet_of(s, actor) < 0.5) fail_msg("case %d rose only %g", i, feet_of(s, actor));
    }
}

static carom_actor spawn_ledge(scene *s, double top) {
    carom_actor_def ledge = fixed(box(s, 4, 0.4, 4), V(0, top - 0.2, 0));
    ledge.one_way = V(0, 1, 0);
    return spawn(s, ledge);
}

WALKER_TEST(a_walker_jumps_up_through_a_one_way_ledge_and_lands_on_it) {
    spawn_floor(s);
    carom_actor ledge = spawn_ledge(s, 2.2);
    for (int kind = 0; kind < BODY_KINDS; kind++) {
        carom_actor actor = land(s, kind, V(kind - 1, 0.1, 0));
        jump(s, actor);
        run(s, 1.5);
        assert_resting_gap(feet_of(s, actor) - 2.2);
        assert_true(carom_actor_equal(state_of(s, actor).ground, ledge));
        assert_int_equal(count_events(s, CAROM_EVENT_HIT, actor, ledge), 1);
    }
}

WALKER_TEST(a_one_way_ledge_entered_from_the_side_throws_nobody) {
    spawn_floor(s);
    carom_actor ledge = spawn_ledge(s, 0.6);
    for (int kind = 0; kind < BODY_KINDS; kind++) {
        carom_actor actor = land(s, kind, V(-4, 0.1, kind - 1));
        stroll(s, actor, 4, 0, 1);
        assert_vec_near(V(position_of(s, actor).x, feet_of(s, actor), 0), 0, 0, 0, 1e-4);
        stroll(s, actor, -4, 0, 1);
        assert_near(position_of(s, actor).x, -4, 1e-4);
    }
    assert_int_equal(count_hits(s, ledge), 0);
}

WALKER_TEST(a_walker_falls_when_it_walks_off_an_edge_or_its_ground_is_destroyed) {
    spawn_floor(s);
    carom_actor shelf = spawn(s, fixed(box(s, 4, 2, 20), V(0, 1, 0)));
    carom_actor runner = land(s, 0, V(0, 2.1, 0));
    carom_actor sleeper = land(s, 1, V(0, 2.1, 5));
    bool flew = false;
    for (int i = 0; i < ticks_in(s, 1.5); i++) {
        steer(s, runner, 4, 0);
        flew |= !is_grounded(s, runner);
    }
    assert_true(flew);
    assert_vec_near(V(position_of(s, runner).x, feet_of(s, runner), 0), 6, 0, 0, CLOSE);
    carom_actor_destroy(s->world, shelf);
    run(s, 0.2);
    assert_near(feet_of(s, sleeper), 2 - 10 * 0.2 * 0.2, CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_on_a_slope_does_not_move_at_all),
        cmocka_unit_test(a_walker_keeps_its_level_speed_up_and_down_a_slope),
        cmocka_unit_test(a_steep_slope_cannot_be_climbed_or_stood_on),
        cmocka_unit_test(jumping_again_and_again_gains_nothing_on_a_steep_slope),
        cmocka_unit_test(a_walker_keeps_its_ground_along_the_foot_of_a_rough_bank),
        cmocka_unit_test(rough_but_walkable_terrain_takes_no_speed_and_no_ground),
        cmocka_unit_test(sliding_round_a_pillar_is_one_hit),
        cmocka_unit_test(a_walker_in_a_groove_of_steep_slopes_has_ground_to_jump_from),
        cmocka_unit_test(a_walker_that_climbs_no_step_keeps_to_slopes_over_a_crest),
        cmocka_unit_test(a_walker_in_a_scramble_is_always_on_its_ground),
        cmocka_unit_test(a_jump_is_as_high_at_any_tick_rate),
        cmocka_unit_test(a_jump_is_not_cut_short_by_the_edge_of_a_ledge),
        cmocka_unit_test(a_walker_falls_at_once_from_a_ceiling),
        cmocka_unit_test(a_walker_wedged_between_a_wall_and_a_slant_is_still_and_can_jump),
        cmocka_unit_test(a_walker_jumps_up_through_a_one_way_ledge_and_lands_on_it),
        cmocka_unit_test(a_one_way_ledge_entered_from_the_side_throws_nobody),
        cmocka_unit_test(a_walker_falls_when_it_walks_off_an_edge_or_its_ground_is_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
