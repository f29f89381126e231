// Pushers, what rides on them, and children.
#include "scene.h"

static carom_actor spawn_pusher(scene *s, carom_shape *shape, carom_vec position,
                                carom_vec velocity) {
    return spawn(s, moving(shape, position, velocity, CAROM_PUSH));
}

static carom_actor board(scene *s, carom_vec feet) {
    carom_actor actor = spawn(s, walker(capsule(s, 0.4, 1.8), feet));
    run(s, 0.5);
    return actor;
}

SCENE_TEST(a_ball_and_a_moving_paddle_share_a_closed_box_for_ten_minutes) {
    const carom_vec axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 6; i++)
        spawn(s, fixed(box(s, 10, 10, 10), carom_scale(axes[i / 2], i % 2 ? 10 : -10)));
    carom_actor paddle = spawn_pusher(s, box(s, 3, 0.5, 6), V(0, -3, 0), V(4, 0, 0));
    carom_actor actor = spawn(s, moving(ball(s, 0.5), V(0, 0, 0), V(7, 9, 1.3), CAROM_BOUNCE));
    int hits_before = 0;
    for (int i = 1; i <= ticks_in(s, 600); i++) {
        double x = position_of(s, paddle).x;
        if (fabs(x) > 2) SET(s, paddle, VELOCITY, .velocity = {x > 0 ? -4 : 4, 0, 0});
        tick(s);
        carom_vec at = position_of(s, actor);
        assert_true(fabs(at.x) <= 4.5 && fabs(at.y) <= 4.5 && fabs(at.z) <= 4.5);
        assert_true(gap_between(s, actor, paddle) > -1e-7);
        if (i % ticks_in(s, 10) != 0) continue;
        assert_true(count_hits(s, actor) > hits_before);
        hits_before = count_hits(s, actor);
    }
}

WALKER_TEST(a_walker_rides_a_lift_through_its_reversals) {
    for (int mesh = 0; mesh < 2; mesh++) {
        scene_clear(s);
        carom_vec home = mesh ? V(-2, 0, -2) : V(0, -0.25, 0);
        carom_actor lift =
            spawn_pusher(s, mesh ? grid_mesh(s, 4, 4) : box(s, 4, 0.5, 4), home, CAROM_VEC_ZERO);
        carom_actor actor = board(s, V(0, 0.1, 0));
        for (int trip = 0; trip < 6; trip++) {
            // The first trips reverse between ticks, and the rest stop in the middle of one.
            if (trip < 2)
                SET(s, lift, VELOCITY, .velocity = {0, trip % 2 ? -5 : 5, 0});
            else
                send_to(s, lift, carom_add(home, V(0.7 * (trip % 2), trip % 2 ? 0.3 : 4.567, 0)),
                        5);
            for (int i = 0; i < ticks_in(s, 1); i++) {
                tick(s);
                assert_true(carom_actor_equal(state_of(s, actor).ground, lift));
                assert_resting_gap(gap_between(s, actor, lift));
                assert_near(position_of(s, actor).x, position_of(s, lift).x - home.x, 1e-6);
                assert_true(carom_is_zero(def_of(s, actor).velocity));
            }
        }
        assert_int_equal(count_hits(s, actor), 1);
        assert_int_equal(count_events(s, CAROM_EVENT_ARRIVE, lift, ANYONE), 4);
    }
}

WALKER_TEST(the_grounds_velocity_stays_with_a_walker_that_jumps) {
    carom_actor deck = spawn_pusher(s, box(s, 4, 0.5, 4), V(0, -0.25, 0), CAROM_VEC_ZERO);
    carom_actor actor = board(s, V(0, 0.1, 0));
    SET(s, deck, VELOCITY, .velocity = {6, 0, 0});
    run(s, 0.5);
    SET(s, actor, VELOCITY, .velocity = {0, 10, 0});
    run(s, 0.5);
    assert_vec_near(def_of(s, actor).velocity, 0, 0, 0, 1e-9);
    run(s, 1);
    assert_true(carom_actor_equal(state_of(s, actor).ground, deck));
    assert_near(position_of(s, actor).x, 12, CLOSE);
}

static void note_longest(void *context, carom_bounds box, int depth) {
    (void)depth;
    double *longest = context;
    *longest = fmax(*longest, box.max.x - box.min.x);
}

SCENE_TEST(a_long_ride_leaves_no_trail_in_the_broad_phase) {
    carom_actor deck = spawn_pusher(s, box(s, 4, 0.5, 4), V(0, -0.25, 0), CAROM_VEC_ZERO);
    carom_actor actor = board(s, V(0, 0.1, 0));
    SET(s, deck, VELOCITY, .velocity = {10, 0, 0});
    run(s, 10);
    assert_near(position_of(s, actor).x, 100, CLOSE);
    double longest = 0;
    carom_world_walk_tree(s->world, CAROM_TREE_DYNAMIC, note_longest, &longest);
    assert_true(longest >= 4 && longest < 20);
}

WALKER_TEST(a_turntable_brings_a_walker_back_to_its_start) {
    carom_actor table = spawn_pusher(s, box(s, 8, 0.5, 8), V(0, -0.25, 0), CAROM_VEC_ZERO);
    carom_actor actor = board(s, V(3, 0.1, 0));
    SET(s, table, SPIN, .spin = {0, 90, 0});
    run(s, 1);
    assert_vec_near(position_of(s, actor), 0, 0.9, -3, 1e-4);
    run(s, 3);
    assert_vec_near(position_of(s, actor), 3, 0.9, 0, 1e-4);
    assert_int_equal(count_hits(s, actor), 1);
}

SCENE_TEST(a_pusher_shoves_a_row_to_a_wall_and_then_crushes) {
    for (int i = 0; i < 4 * 2; i++) {
        scene_clear(s);
        spawn_floor(s);
        carom_actor wall = spawn(s, fixed(box(s, 1, 4, 8), V(8.5, 2, 0)));
        carom_actor crates[3];
        for (int k = 0; k < 3; k++) {
            int place = i / 4 ? k : 2 - k;
            carom_actor_def def =
                falling(moving(box(s, 1, 1, 1), V(2 + 1.5 * place, 0.5, 0), V(0, 0, 0), i % 4));
            def.bounciness = 0;
            crates[place] = spawn(s, def);
        }
        carom_actor ram = spawn_pusher(s, box(s, 4, 3, 4), V(-2, 1.5, 0), V(2, 0, 0));
        run(s, 2.4);
        for (int k = 0; k < 3; k++) assert_near(position_of(s, crates[k]).x, 5.3 + k, 1e-4);
        assert_int_equal(count_events(s, CAROM_EVENT_CRUSH, ANYONE, ANYONE), 0);
        run(s, 0.5);
        for (int k = 0; k < 3; k++)
            assert_vec_near(position_of(s, crates[k]), 5.5 + k, 0.5, 0, 1e-4);
        assert_int_equal(count_events(s, CAROM_EVENT_CRUSH, ANYONE, ANYONE), 1);
        assert_int_equal(count_events(s, CAROM_EVENT_CRUSH, ram, crates[0]), 1);
        for (int k = 0; k < ticks_in(s, 4); k++) {
            tick(s);
            assert_resting_gap(gap_between(s, crates[2], wall));
            assert_true(gap_between(s, crates[0], crates[1]) > -1e-7);
        }
        assert_int_equal(count_events(s, CAROM_EVENT_CRUSH, ram, crates[0]), 1);
        assert_int_equal(count_events(s, CAROM_EVENT_HIT, ram, wall), 0);
    }
}

SCENE_TEST(a_crush_is_raised_again_only_after_the_actor_has_been_free) {
    spawn_floor(s);
    carom_actor actor = board(s, V(0, 0.1, 0));
    carom_actor press = spawn_pusher(s, box(s, 4, 1, 4), V(0, 3, 0), CAROM_VEC_ZERO);
    for (int round = 1; round <= 2; round++) {
        send_to(s, press, V(0, 1.8, 0), 3);
        run(s, 1);
        assert_vec_near(position_of(s, actor), 0, 0.9, 0, 1e-4);
        send_to(s, press, V(0, 3, 0), 3);
        run(s, 1);
        assert_int_equal(count_events(s, CAROM_EVENT_CRUSH, actor, press), round);
    }
}

SCENE_TEST(a_swinging_door_shoves_crates_and_those_behind_them) {
    carom_actor_def def = moving(box(s, 8, 2, 0.2), CAROM_VEC_ZERO, CAROM_VEC_ZERO, CAROM_PUSH);
    def.spin = V(0, 30, 0);
    carom_actor door = spawn(s, def);
    carom_actor near = spawn(s, moving(box(s, 1, 1, 1), V(2, 0, -0.7), V(0, 0, 0), CAROM_SLIDE));
    carom_actor far = spawn(s, moving(box(s, 3, 1, 1), V(1, 0, -1.8), V(0, 0, 0), CAROM_SLIDE));
    for (int i = 0; i < ticks_in(s, 0.8); i++) {
        tick(s);
        assert_true(gap_between(s, door, near) > -1e-7);
        assert_true(gap_between(s, near, far) > -1e-7);
    }
    assert_true(position_of(s, far).z < -2.3);
    assert_int_equal(count_events(s, CAROM_EVENT_CRUSH, ANYONE, ANYONE), 0);
    assert_int_equal(count_events(s, CAROM_EVENT_HIT, door, near), 1);
}

WALKER_TEST(a_stack_of_walkers_rides_a_lift_down_whatever_their_spawn_order) {
    carom_actor lift = spawn_pusher(s, box(s, 4, 0.5, 4), V(0, -0.25, 0), CAROM_VEC_ZERO);
    carom_actor top = spawn(s, walker(box(s, 1, 1, 1), V(0, 2, 0)));
    spawn(s, walker(box(s, 1, 1, 1), V(0, 1, 0)));
    spawn(s, walker(box(s, 1, 1, 1), V(0, 0, 0)));
    run(s, 1);
    s->events.count = 0;
    SET(s, lift, VELOCITY, .velocity = {0, -2, 0});
    run(s, 1);
    assert_near(feet_of(s, top), 0, 1e-4);
    assert_int_equal(s->events.count, 0);
}

SCENE_TEST(bouncers_settle_on_a_moving_lift_alone_or_stacked) {
    const double speeds[] = {-4, -1, 1, 2.7};
    for (int i = 0; i < 4 * 3; i++) {
        scene_clear(s);
        carom_actor lift = spawn_pusher(s, box(s, 4, 0.5, 4), V(0, -0.25, 0), CAROM_VEC_ZERO);
        carom_actor top = ANYONE;
        int count = 1 + i / 4;
        for (int k = 0; k < count; k++) {
            top = spawn(
                s, falling(moving(box(s, 1, 1, 1), V(0, 0.5 + k, 0), V(0, 0, 0), CAROM_BOUNCE)));
            SET(s, top, BOUNCINESS, .bounciness = 0.8);
        }
        run(s, 0.1);
        SET(s, lift, VELOCITY, .velocity = {0, speeds[i % 4], 0});
        run(s, 10);
        assert_true(i % 4 > 0 || s->events.count > 0);
        s->events.count = 0;
        run(s, 1);
        assert_int_equal(s->events.count, 0);
        assert_near(feet_of(s, top) - feet_of(s, lift), count - 0.5, CLOSE);
    }
}

WALKER_TEST(a_low_pusher_shoves_a_walker_along_the_floor) {
    carom_actor floor = spawn_floor(s);
    carom_actor actor = board(s, V(1, 0, 0));
    spawn_pusher(s, box(s, 1, 0.2, 4), V(-0.5, 0.1, 0), V(2, 0, 0));
    for (int i = 0; i < ticks_in(s, 2); i++) {
        steer(s, actor, 1, 0);
        assert_true(carom_actor_equal(state_of(s, actor).ground, floor));
    }
    assert_near(position_of(s, actor).x, 4 + sqrt(0.4 * 0.4 - 0.2 * 0.2), CLOSE);
    assert_int_equal(s->events.count, 1);
}

SCENE_TEST(friction_takes_a_crate_round_on_a_turntable) {
    carom_actor table = spawn_pusher(s, box(s, 8, 0.5, 8), V(0, -0.25, 0), CAROM_VEC_ZERO);
    carom_actor_def def = falling(moving(box(s, 1, 1, 1), V(2, 0.5, 0), V(0, 0, 0), CAROM_SLIDE));
    def.friction = 1;
    carom_actor crate = spawn(s, def);
    SET(s, table, SPIN, .spin = {0, 45, 0});
    run(s, 2);
    assert_vec_near(position_of(s, crate), 0, 0.5, -2, 0.1); // It slips as it gets up to speed.
}

SCENE_TEST(a_pusher_that_is_moved_by_hand_shoves_what_is_in_its_way) {
    carom_actor ram = spawn_pusher(s, box(s, 1, 1, 1), V(0, 0, 0), CAROM_VEC_ZERO);
    carom_actor first = spawn(s, moving(ball(s, 0.5), V(2, 0, 0), V(0, 0, 1), CAROM_SLIDE));
    carom_actor second = spawn(s, moving(ball(s, 0.5), V(4, 0, 0), V(0, 0, 0), CAROM_STOP));
    carom_event_list hits;
    assert_ok(carom_actor_move(s->world, ram, V(5, 0, 0), &hits, NULL));
    assert_int_equal(hits.count, 1);
    assert_vec_near(position_of(s, first), 6, 0, 0, 1e-4);
    assert_vec_near(position_of(s, second), 7, 0, 0, 1e-4);
    assert_vec_near(def_of(s, first).velocity, 0, 0, 1, 0);
}

SCENE_TEST(move_to_stops_exactly_and_arrives_once) {
    carom_actor actor = spawn(s, moving(ball(s, 0.5), V(0, 0, 0), CAROM_VEC_ZERO, CAROM_SLIDE));
    send_to(s, actor, V(3, 4, 0), 2.5);
    run(s, 2);
    assert_int_equal(s->events.count, 1);
    assert_near(s->events.items[0].time, 2, 1e-6);
    run(s, 1);
    assert_vec_near(position_of(s, actor), 3, 4, 0, 0);
    assert_int_equal(count_events(s, CAROM_EVENT_ARRIVE, actor, ANYONE), 1);

    send_to(s, actor, V(3, 5, 0), 1);
    SET(s, actor, VELOCITY, .velocity = {0, 1, 0});
    run(s, 2);
    assert_vec_near(position_of(s, actor), 3, 6, 0, 1e-6);
    assert_int_equal(s->events.count, 1);
}

static carom_actor spawn_child(scene *s, carom_actor parent, carom_shape *shape,
                               carom_vec position) {
    carom_actor_def def = fixed(shape, position);
    def.parent = parent;
    return spawn(s, def);
}

SCENE_TEST(a_fast_sword_finds_a_post_on_every_turn) {
    carom_actor_def def = moving(NULL, CAROM_VEC_ZERO, CAROM_VEC_ZERO, CAROM_SLIDE);
    def.spin = V(0, 1800, 0);
    carom_actor sword = spawn_child(s, spawn(s, def), box(s, 1.5, 0.05, 0.02), V(0.75, 0, 0));
    carom_actor post = spawn(s, fixed(box(s, 0.2, 2, 0.2), V(0, 0, 1.4)));
    run(s, 2);
    assert_int_equal(s->events.count, 20);
    assert_int_equal(count_events(s, CAROM_EVENT_OVERLAP_BEGIN, sword, post), 10);
    assert_vec_near(position_of(s, sword), 0.75, 0, 0, 1e-6);
}

SCENE_TEST(a_child_follows_its_parents_bounces_and_dies_with_it) {
    spawn(s, fixed(box(s, 1, 8, 8), V(5, 0, 0)));
    carom_actor mark = spawn(s, as_trigger(fixed(ball(s, 0.1), V(4, 2, 0))));
    carom_actor parent =
        spawn(s, moving(ball(s, 0.5), V(0, 0, 0), V(8 * s->rate, 0, 0), CAROM_BOUNCE));
    carom_actor child = spawn_child(s, parent, ball(s, 0.1), V(0, 1, 0));
    carom_actor grandchild = spawn_child(s, child, ball(s, 0.1), V(0, 1, 0));
    tick(s);
    assert_vec_near(position_of(s, grandchild), 0, 2, 0, 1e-4);
    assert_int_equal(count_events(s, CAROM_EVENT_OVERLAP_BEGIN, grandchild, mark), 1);
    assert_int_equal(count_events(s, CAROM_EVENT_OVERLAP_END, grandchild, mark), 1);
    carom_actor_destroy(s->world, parent);
    assert_false(carom_actor_alive(s->world, grandchild));
    tick(s);
    assert_int_equal(count_events(s, CAROM_EVENT_GONE, ANYONE, ANYONE), 3);
}

SCENE_TEST(a_new_parent_keeps_the_world_transform) {
    carom_actor_def def = moving(NULL, V(1, 2, 3), CAROM_VEC_ZERO, CAROM_SLIDE);
    def.rotation = carom_quat_from_euler(V(10, 20, 30));
    def.scale = V(-2, 2, 2);
    carom_actor parent = spawn(s, def);
    def = fixed(box(s, 1, 2, 3), V(4, 5, 6));
    def.rotation = carom_quat_from_euler(V(40, 50, 60));
    carom_actor actor = spawn(s, def);
    carom_bounds before = state_of(s, actor).bounds;
    for (int i = 0; i < 2; i++) {
        SET(s, actor, PARENT, .parent = i ? ANYONE : parent);
        tick(s);
        assert_near(carom_distance(state_of(s, actor).bounds.max, before.max), 0, 1e-7);
    }
    SET(s, actor, PARENT, .parent = parent);
    def.parent = actor;
    assert_int_equal(carom_actor_set(s->world, parent, &def, CAROM_FIELD_PARENT, NULL),
                     CAROM_INVALID);
}

SCENE_TEST(a_bullet_ignores_its_shooter_and_the_shooters_children) {
    carom_actor shooter = spawn(s, moving(ball(s, 1), V(0, 0, 0), CAROM_VEC_ZERO, CAROM_SLIDE));
    spawn_child(s, shooter, box(s, 1, 1, 1), V(1.5, 0, 0));
    carom_actor_def def = moving(ball(s, 0.05), V(0, 0, 0), V(10, 0, 0), CAROM_STOP);
    def.ignore = (carom_actor_list){&shooter, 1};
    carom_actor bullet = spawn(s, def);
    run(s, 1);
    assert_vec_near(position_of(s, bullet), 10, 0, 0, 1e-6);
    assert_int_equal(s->events.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_and_a_moving_paddle_share_a_closed_box_for_ten_minutes),
        cmocka_unit_test(a_walker_rides_a_lift_through_its_reversals),
        cmocka_unit_test(the_grounds_velocity_stays_with_a_walker_that_jumps),
        cmocka_unit_test(a_long_ride_leaves_no_trail_in_the_broad_phase),
        cmocka_unit_test(a_turntable_brings_a_walker_back_to_its_start),
        cmocka_unit_test(a_pusher_shoves_a_row_to_a_wall_and_then_crushes),
        cmocka_unit_test(a_crush_is_raised_again_only_after_the_actor_has_been_free),
        cmocka_unit_test(a_swinging_door_shoves_crates_and_those_behind_them),
        cmocka_unit_test(a_stack_of_walkers_rides_a_lift_down_whatever_their_spawn_order),
        cmocka_unit_test(bouncers_settle_on_a_moving_lift_alone_or_stacked),
        cmocka_unit_test(a_low_pusher_shoves_a_walker_along_the_floor),
        cmocka_unit_test(friction_takes_a_crate_round_on_a_turntable),
        cmocka_unit_test(a_pusher_that_is_moved_by_hand_shoves_what_is_in_its_way),
        cmocka_unit_test(move_to_stops_exactly_and_arrives_once),
        cmocka_unit_test(a_fast_sword_finds_a_post_on_every_turn),
        cmocka_unit_test(a_child_follows_its_parents_bounces_and_dies_with_it),
        cmocka_unit_test(a_new_parent_keeps_the_world_transform),
        cmocka_unit_test(a_bullet_ignores_its_shooter_and_the_shooters_children),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
