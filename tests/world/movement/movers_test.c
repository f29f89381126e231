// Sliders and bouncers, against walls and against each other.
#include "scene.h"

static void build_wedge(scene *s, double degrees) {
    for (int side = -1; side <= 1; side += 2) {
        carom_actor_def wall = fixed(box(s, 40, 4, 1), CAROM_VEC_ZERO);
        wall.rotation = carom_quat_from_axis(V(0, 1, 0), side * degrees / 2);
        wall.position = carom_quat_rotate(wall.rotation, V(0, 0, side * 0.5));
        spawn(s, wall);
    }
}

SCENE_TEST(what_is_steered_into_a_wide_corner_comes_to_rest_there) {
    const double angles[] = {100, 120, 150};
    const carom_movement modes[] = {CAROM_SLIDE, CAROM_WALK, CAROM_BOUNCE};
    for (int i = 0; i < 3 * 3; i++) {
        scene_clear(s);
        build_wedge(s, angles[i / 3]);
        spawn_floor(s);
        carom_actor actor =
            spawn(s, falling(moving(ball(s, 0.5), V(-2, 0.5, 0.05), CAROM_VEC_ZERO, modes[i % 3])));
        SET(s, actor, BOUNCINESS, .bounciness = 0);
        for (int k = 0; k < ticks_in(s, 2); k++) steer(s, actor, 5, 0);
        assert_vec_near(position_of(s, actor), -0.5 / sin(angles[i / 3] * CAROM_PI / 360), 0.5, 0,
                        1e-4);
        assert_int_equal(count_hits(s, actor), 2);
    }
}

WALKER_TEST(a_crowd_that_presses_on_a_wall_comes_to_rest_and_goes_quiet) {
    enum { COUNT = 3 };
    for (unsigned seed = 0; seed < 12; seed++) {
        test_rng rng = test_rng_from(seed);
        scene_clear(s);
        spawn_floor(s);
        spawn(s, fixed(box(s, 1, 4, 40), V(0.5, 2, 0)));
        carom_actor actors[COUNT];
        for (int i = 0; i < COUNT; i++) {
            carom_actor_def def =
                walker(capsule(s, 0.4, 1.8), V(-1 - i, 0, test_between(&rng, -0.7, 0.7)));
            def.movement = seed % 3 ? CAROM_WALK : CAROM_SLIDE;
            actors[i] = spawn(s, def);
        }
        for (int k = 0; k < ticks_in(s, 4); k++) {
            if (k == ticks_in(s, 3)) s->events.count = 0;
            for (int i = 0; i < COUNT; i++) SET(s, actors[i], VELOCITY, .velocity = {5, 0, 0});
            tick(s);
        }
        if (s->events.count > 0) fail_msg("seed %u: %zu more hits", seed, s->events.count);
        assert_int_equal(carom_world_stats(s->world).moved, 0);
    }
}

SCENE_TEST(a_fall_is_timed_on_its_parabola) {
    spawn_floor(s);
    spawn(s, falling(moving(ball(s, 0.5), V(0, 1.2, 0), CAROM_VEC_ZERO, CAROM_STOP)));
    run(s, 0.5);
    assert_int_equal(s->events.count, 1);
    assert_near(s->events.items[0].time, sqrt(2 * 0.7 / 20), 2e-6);
}

SCENE_TEST(nothing_new_is_met_after_a_lifetime_has_run_out) {
    carom_actor near = spawn(s, as_trigger(fixed(box(s, 4, 4, 4), V(6, 0, 0))));
    spawn(s, fixed(box(s, 1, 4, 4), V(8, 0, 0)));
    carom_actor_def def = moving(ball(s, 0.1), CAROM_VEC_ZERO, V(600, 0, 0), CAROM_STOP);
    def.lifetime = 0.01;
    carom_actor bullet = spawn(s, def);
    run(s, 0.1);
    assert_int_equal(count_events(s, CAROM_EVENT_OVERLAP_END, bullet, near), 1);
    assert_int_equal(count_hits(s, bullet), 0);
    assert_false(carom_actor_alive(s->world, bullet));
}

SCENE_TEST(a_ball_rests_in_a_wedge_and_can_back_out) {
    build_wedge(s, 30);
    carom_actor actor = spawn(s, moving(ball(s, 0.5), V(-6, 0, 0.7), CAROM_VEC_ZERO, CAROM_SLIDE));
    for (int i = 0; i < ticks_in(s, 2); i++) steer(s, actor, 5, 0);
    carom_vec wedged = position_of(s, actor);
    assert_vec_near(wedged, -1.93185, 0, 0, 1e-4); // 0.5 / sin 15.
    for (int i = 0; i < ticks_in(s, 1); i++) steer(s, actor, 5, 0.1);
    assert_true(carom_equal(position_of(s, actor), wedged));
    assert_int_equal(count_hits(s, actor), 2);
    for (int i = 0; i < ticks_in(s, 1); i++) steer(s, actor, -5, 0);
    assert_near(position_of(s, actor).x, wedged.x - 5, 1e-6);
}

SCENE_TEST(every_bounce_in_a_tick_is_a_hit) {
    spawn(s, fixed(box(s, 1, 4, 4), V(5.5, 0, 0)));
    spawn(s, fixed(box(s, 1, 4, 4), V(-5.5, 0, 0)));
    carom_actor actor = spawn(s, moving(ball(s, 0.5), V(0, 0, 0), V(600, 0, 0), CAROM_BOUNCE));
    run(s, 1);
    assert_int_equal(count_hits(s, actor), 67);
    assert_vec_near(position_of(s, actor), 3, 0, 0, 0.02);
    assert_vec_near(def_of(s, actor).velocity, -600, 0, 0, 1e-9);
}

SCENE_TEST(past_the_contact_limit_an_actor_keeps_its_velocity_and_waits) {
    spawn(s, fixed(box(s, 1, 4, 4), V(1.01, 0, 0)));
    spawn(s, fixed(box(s, 1, 4, 4), V(-1.01, 0, 0)));
    carom_actor actor = spawn(s, moving(ball(s, 0.5), V(0, 0, 0), V(1e5, 0, 0), CAROM_BOUNCE));
    for (int i = 1; i <= 3; i++) {
        tick(s);
        assert_int_equal(count_hits(s, actor), i * CAROM_MAX_CONTACTS_PER_TICK);
        assert_near(fabs(def_of(s, actor).velocity.x), 1e5, 1e-6);
        assert_near(position_of(s, actor).x, 0, 0.01);
    }
}

static carom_actor drop_bouncer(scene *s, carom_vec position, double bounciness) {
    carom_actor_def def = falling(moving(ball(s, 0.5), position, CAROM_VEC_ZERO, CAROM_BOUNCE));
    def.bounciness = bounciness;
    return spawn(s, def);
}

SCENE_TEST(a_dropped_bouncer_settles_and_goes_quiet) {
    spawn_floor(s);
    carom_actor balls[100];
    for (int i = 0; i < 100; i++)
        balls[i] = drop_bouncer(s, V(i * 2 - 100, 0.51 + i * 0.05, 0), 0.5 + (i % 10) * 0.05);
    run(s, 30);
    s->events.count = 0;
    run(s, 1);
    assert_int_equal(s->events.count, 0);
    assert_int_equal(carom_world_stats(s->world).pairs_tested, 0);
    for (int i = 0; i < 100; i++) {
        assert_resting_gap(feet_of(s, balls[i]));
        assert_true(carom_is_zero(def_of(s, balls[i]).velocity));
    }
}

SCENE_TEST(a_perfect_bouncer_keeps_its_height_for_ten_minutes) {
    spawn_floor(s);
    carom_actor actor = drop_bouncer(s, V(0, 3.21, 0), 1);
    double late_peak = 0;
    for (int i = 0; i < ticks_in(s, 600); i++) {
        tick(s);
        double height = position_of(s, actor).y;
        assert_true(height < 3.2101);
        if (i > ticks_in(s, 590) && height > late_peak) late_peak = height;
    }
    assert_near(late_peak, 3.21, 0.003);
}

SCENE_TEST(friction_stops_a_slider_where_the_closed_form_does) {
    spawn_floor(s);
    carom_actor_def def = falling(moving(box(s, 1, 1, 1), V(0, 0.5, 0), V(5, 0, 0), CAROM_SLIDE));
    def.friction = 0.25;
    carom_actor crate = spawn(s, def);
    run(s, 1.5);
    assert_vec_near(position_of(s, crate), 2.5, 0.5, 0, CLOSE); // v squared over 2 f g.
    assert_true(carom_is_zero(def_of(s, crate).velocity));

    def = moving(ball(s, 0.5), V(0, 2, 5), V(4, -4, 0), CAROM_BOUNCE);
    def.friction = 0.25;
    def.bounciness = 0.5;
    carom_actor bouncer = spawn(s, def);
    run(s, 1);
    assert_vec_near(def_of(s, bouncer).velocity, 4 - 0.25 * 6, 2, 0, 1e-9);
}

SCENE_TEST(friction_holds_a_slider_on_a_slope_or_lets_it_go) {
    spawn_slope(s, 30);
    carom_vec top = V(-0.25, 0.5 * sqrt(0.75), 0);
    for (int held = 0; held < 2; held++) {
        top.z = held * 3;
        carom_actor_def def = falling(moving(ball(s, 0.5), top, CAROM_VEC_ZERO, CAROM_SLIDE));
        def.friction = held ? 0.6 : 0.2;
        carom_actor actor = spawn(s, def);
        carom_vec start = position_of(s, actor);
        run(s, 1);
        double pull = 20 * (0.5 - def.friction * sqrt(0.75));
        assert_near(carom_distance(position_of(s, actor), start), held ? 0 : pull / 2,
                    held ? 0 : 1e-6);
    }
}

SCENE_TEST(movers_meet_alike_whatever_their_modes_and_spawn_order) {
    for (int i = 0; i < 4 * 4 * 2; i++) {
        scene_clear(s);
        const carom_movement modes[] = {i % 4, i / 4 % 4};
        carom_actor pair[2];
        for (int k = 0; k < 2; k++) {
            int side = k ^ (i / 16);
            double sign = side ? 1 : -1;
            pair[side] =
                spawn(s, moving(ball(s, 0.5), V(5 * sign, 0, 0), V(-10 * sign, 0, 0), modes[side]));
        }
        run(s, 1);
        assert_int_equal(s->events.count, 1);
        assert_near(s->events.items[0].time, 0.45, 1e-6);
        assert_near(s->events.items[0].speed, 20, 1e-9);
        for (int side = 0; side < 2; side++)
            assert_near(fabs(position_of(s, pair[side]).x), modes[side] == CAROM_BOUNCE ? 6 : 0.5,
                        1e-4);
    }
}

SCENE_TEST(a_mover_that_catches_up_meets_a_wall_at_the_others_speed) {
    const double after[] = {
        [CAROM_STOP] = 0, [CAROM_SLIDE] = 2, [CAROM_BOUNCE] = -1, [CAROM_WALK] = 2};
    for (carom_movement mode = 0; mode < CAROM_PUSH; mode++) {
        scene_clear(s);
        carom_actor chaser = spawn(s, moving(box(s, 1, 1, 1), V(0, 0, 0), V(5, 0, 0), mode));
        carom_actor leader = spawn(s, moving(ball(s, 0.5), V(2, 0, 0), V(2, 0, 0), CAROM_SLIDE));
        run(s, 1);
        assert_vec_near(def_of(s, chaser).velocity, after[mode], 0, 0, 1e-9);
        assert_vec_near(position_of(s, leader), 4, 0, 0, 1e-6);
        assert_int_equal(s->events.count, 1);
    }
}

SCENE_TEST(a_convoy_raises_no_hit_and_then_stops_flush) {
    for (int i = 0; i < 4; i++) {
        scene_clear(s);
        carom_actor crates[10];
        for (int k = 0; k < 10; k++) {
            int place = i % 2 ? k : 9 - k;
            crates[place] = spawn(s, moving(box(s, 1, 1, 1), V(-place, 0, 0), V(50, 0, 0), i / 2));
        }
        spawn(s, fixed(box(s, 1, 4, 4), V(61, 0, 0)));
        run(s, 1);
        assert_int_equal(s->events.count, 0);
        run(s, 1);
        for (int k = 0; k < 10; k++) assert_vec_near(position_of(s, crates[k]), 60 - k, 0, 0, 1e-4);
        assert_int_equal(s->events.count, 10);
    }
}

SCENE_TEST(boxes_that_meet_corner_to_corner_do_not_enter_each_other) {
    carom_actor a = spawn(s, moving(box(s, 1, 1, 1), V(-2, 0, 0), V(2, 0, 0), CAROM_SLIDE));
    carom_actor b = spawn(s, moving(box(s, 1, 1, 1), V(0, 2, 0), V(0, -2, 0), CAROM_SLIDE));
    for (int i = 0; i < ticks_in(s, 2); i++) {
        tick(s);
        assert_true(gap_between(s, a, b) > -1e-7);
    }
}

SCENE_TEST(a_stack_rests_exactly_and_falls_as_one_when_its_base_goes) {
    spawn_floor(s);
    carom_actor crates[6];
    for (int i = 0; i < 6; i++)
        crates[i] = spawn(s, falling(moving(box(s, 1, 1, 1), V(0.1 * i, 0.6 + 1.2 * i, 0),
                                            V(0, 0, 0), CAROM_SLIDE)));
    run(s, 1);
    assert_int_equal(s->events.count, 6);
    carom_vec top = position_of(s, crates[5]);
    run(s, 1);
    assert_true(carom_equal(position_of(s, crates[5]), top));
    assert_int_equal(carom_world_stats(s->world).pairs_tested, 0);
    carom_contact_list contacts;
    assert_ok(carom_actor_contacts(s->world, crates[2], &contacts, NULL));
    assert_int_equal(contacts.count, 2);
    assert_vec_near(contacts.items[0].normal, 0, 1, 0, 1e-9);
    assert_vec_near(contacts.items[1].normal, 0, -1, 0, 1e-9);

    carom_actor_destroy(s->world, crates[0]);
    run(s, 0.2);
    assert_near(position_of(s, crates[5]).y, top.y - 10 * 0.2 * 0.2, 1e-6);
}

SCENE_TEST(a_spinning_bar_turns_no_farther_than_its_room) {
    spawn(s, fixed(box(s, 20, 4, 1), V(0, 0, 1.5)));
    spawn(s, fixed(box(s, 20, 4, 1), V(0, 0, -1.5)));
    carom_actor_def def = moving(box(s, 4, 0.2, 0.2), V(0, 0, 0.3), CAROM_VEC_ZERO, CAROM_SLIDE);
    def.spin = V(0, 360, 0);
    carom_actor bar = spawn(s, def);
    run(s, 1);
    assert_resting_gap(1 - (state_of(s, bar).bounds.max.z - s->origin.z));
    assert_vec_near(position_of(s, bar), 0, 0, 0.3, 2e-9);
    assert_int_equal(count_hits(s, bar), 1);
}

SCENE_TEST(a_manual_move_is_swept_and_its_events_wait_for_the_next_delivery) {
    carom_actor wire = spawn(s, as_trigger(fixed(box(s, 0.02, 4, 4), V(2, 0, 0))));
    spawn(s, fixed(box(s, 1, 40, 40), V(5, 0, 0)));
    carom_actor actor = spawn(s, moving(ball(s, 0.5), V(0, 0, 0), CAROM_VEC_ZERO, CAROM_SLIDE));
    carom_event_list hits;
    assert_ok(carom_actor_move(s->world, actor, V(10, 0, 3), &hits, NULL));
    assert_int_equal(hits.count, 1);
    assert_vec_near(position_of(s, actor), 4, 0, 3, 1e-4);
    assert_false(carom_world_next_event(s->world, &(carom_event){0}));
    tick(s);
    assert_int_equal(s->events.count, 3);
    const carom_event_kind kinds[] = {CAROM_EVENT_OVERLAP_BEGIN, CAROM_EVENT_OVERLAP_END,
                                      CAROM_EVENT_HIT};
    for (size_t i = 0; i < 3; i++) assert_int_equal(s->events.items[i].kind, kinds[i]);
    assert_true(carom_actor_equal(s->events.items[0].a, wire));
    assert_true(carom_is_zero(def_of(s, actor).velocity));
}

TEST(an_actor_that_leaves_the_world_stops_at_its_edge_and_is_reported_once) {
    scene s = scene_open(60, CAROM_VEC_ZERO);
    carom_actor actor = spawn(&s, moving(ball(&s, 1), V(0, 0, 0), V(1e12, 5e11, 0), CAROM_SLIDE));
    run(&s, 0.1);
    assert_vec_near(position_of(&s, actor), 1e7, 5e6, 0, 1e-6);
    assert_false(def_of(&s, actor).enabled);
    assert_int_equal(count_events(&s, CAROM_EVENT_OUT_OF_RANGE, actor, ANYONE), 1);
    scene_close(&s);
}

TEST(an_actor_whose_way_out_of_a_blocker_leads_past_the_edge_stops_there) {
    for (int heading = -1; heading <= 1; heading++) {
        scene s = scene_open(60, CAROM_VEC_ZERO);
        spawn(&s, fixed(box(&s, 2, 2, 2), V(1e7 - 1, 0, 0)));
        carom_actor actor =
            spawn(&s, moving(box(&s, 2, 2, 2), V(1e7 - 0.5, 0, 0), V(heading, 0, 0), CAROM_SLIDE));
        run(&s, 0.1);
        assert_vec_near(position_of(&s, actor), 1e7, 0, 0, 1e-6);
        assert_false(def_of(&s, actor).enabled);
        assert_int_equal(count_events(&s, CAROM_EVENT_OUT_OF_RANGE, actor, ANYONE), 1);
        scene_close(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_steered_into_a_wide_corner_comes_to_rest_there),
        cmocka_unit_test(a_crowd_that_presses_on_a_wall_comes_to_rest_and_goes_quiet),
        cmocka_unit_test(a_fall_is_timed_on_its_parabola),
        cmocka_unit_test(nothing_new_is_met_after_a_lifetime_has_run_out),
        cmocka_unit_test(a_ball_rests_in_a_wedge_and_can_back_out),
        cmocka_unit_test(every_bounce_in_a_tick_is_a_hit),
        cmocka_unit_test(past_the_contact_limit_an_actor_keeps_its_velocity_and_waits),
        cmocka_unit_test(a_dropped_bouncer_settles_and_goes_quiet),
        cmocka_unit_test(a_perfect_bouncer_keeps_its_height_for_ten_minutes),
        cmocka_unit_test(friction_stops_a_slider_where_the_closed_form_does),
        cmocka_unit_test(friction_holds_a_slider_on_a_slope_or_lets_it_go),
        cmocka_unit_test(movers_meet_alike_whatever_their_modes_and_spawn_order),
        cmocka_unit_test(a_mover_that_catches_up_meets_a_wall_at_the_others_speed),
        cmocka_unit_test(a_convoy_raises_no_hit_and_then_stops_flush),
        cmocka_unit_test(boxes_that_meet_corner_to_corner_do_not_enter_each_other),
        cmocka_unit_test(a_stack_rests_exactly_and_falls_as_one_when_its_base_goes),
        cmocka_unit_test(a_spinning_bar_turns_no_farther_than_its_room),
        cmocka_unit_test(a_manual_move_is_swept_and_its_events_wait_for_the_next_delivery),
        cmocka_unit_test(an_actor_that_leaves_the_world_stops_at_its_edge_and_is_reported_once),
        cmocka_unit_test(an_actor_whose_way_out_of_a_blocker_leads_past_the_edge_stops_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
