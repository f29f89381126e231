// Posed families and large triggers take short ways through a tick. Each seed plays two worlds in
// step, of which the second is kept off those ways, and the two must see the same.
#include "scene.h"
#include "world/world.h"
#include <math.h>

typedef struct {
    unsigned seed;
    test_rng rng;
    scene worlds[2];
    size_t compared; ///< Events so far.
} twins;

static twins open_twins(unsigned seed) {
    return (twins){
        seed, test_rng_from(seed), {scene_open(60, V(0, 0, 0)), scene_open(60, V(0, 0, 0))}};
}

static void close_twins(twins *t) {
    for (int i = 0; i < 2; i++) scene_close(&t->worlds[i]);
}

/// Both worlds give the same handles.
static carom_actor spawn_in_both(twins *t, carom_actor_def first, carom_actor_def second) {
    spawn(&t->worlds[0], first);
    return spawn(&t->worlds[1], second);
}

static void set_in_both(twins *t, carom_actor actor, const carom_actor_def *def, uint64_t fields) {
    assert_int_equal(carom_actor_set(t->worlds[0].world, actor, def, fields, NULL),
                     carom_actor_set(t->worlds[1].world, actor, def, fields, NULL));
    assert_null(carom_world_validate(t->worlds[1].world)); // That leaves nothing for later.
}

static void tick_both(twins *t) {
    for (int i = 0; i < 2; i++) tick(&t->worlds[i]);
    if (t->worlds[0].events.count != t->worlds[1].events.count)
        fail_msg("seed %u: the counts of events differ", t->seed);
    for (; t->compared < t->worlds[0].events.count; t->compared++) {
        const carom_event *a = &t->worlds[0].events.items[t->compared];
        const carom_event *b = &t->worlds[1].events.items[t->compared];
        if (a->kind != b->kind || a->reason != b->reason || !carom_actor_equal(a->a, b->a) ||
            !carom_actor_equal(a->b, b->b) || fabs(a->time - b->time) > 1e-6)
            fail_msg("seed %u: event %zu differs", t->seed, t->compared);
    }
}

/// From the fields alone, a parent at a time.
static carom_vec true_position(const scene *s, carom_actor actor) {
    carom_vec point = {0, 0, 0};
    while (!carom_actor_is_null(actor)) {
        carom_actor_def def = def_of(s, actor);
        point =
            carom_add(def.position, carom_quat_rotate(def.rotation, carom_mul(def.scale, point)));
        actor = def.parent;
    }
    return point;
}

static void look_at(twins *t, carom_actor actor) {
    const scene *s = &t->worlds[0];
    carom_vec want = true_position(s, actor);
    bool found = false;
    if (test_below(&t->rng, 2)) {
        found = carom_distance(position_of(s, actor), want) < 1e-9;
    } else {
        carom_actor_list there;
        assert_ok(carom_world_query_point(s->world, want, &(carom_filter){.triggers = true}, &there,
                                          NULL));
        for (size_t i = 0; i < there.count; i++) found |= carom_actor_equal(there.items[i], actor);
    }
    if (!found) fail_msg("seed %u: an actor is not where its fields put it", t->seed);
}

static void compare_corners(twins *t, carom_actor actor) {
    carom_points corners[2];
    for (int i = 0; i < 2; i++)
        assert_ok(carom_actor_path(t->worlds[i].world, actor, &corners[i], NULL));
    assert_int_equal(corners[0].count, corners[1].count);
    for (size_t i = 0; i < corners[0].count; i++)
        assert_near(carom_distance(carom_points_at(corners[0], i), carom_points_at(corners[1], i)),
                    0, 1e-9);
}

enum { ROOTS = 4, MEMBERS = 40 };

/// In the second world each child creeps by far less than rounding, so that it has a mover.
static void spawn_families(twins *t, carom_actor members[MEMBERS]) {
    scene *s = &t->worlds[0];
    carom_shape *shapes[] = {ball(s, 0.4), box(s, 0.9, 0.3, 0.5), capsule(s, 0.2, 1)};
    for (int side = -1; side <= 1; side += 2) {
        carom_actor_def wall = fixed(box(s, 1, 40, 40), V(3.5 * side, 0, 0));
        spawn_in_both(t, wall, wall);
    }
    for (uint32_t i = 0; i < MEMBERS; i++) {
        carom_actor_def def =
                            moving(shapes[i % 3], test_vec(&t->rng, 0.7), V(0, 0, 0), CAROM_BOUNCE),
                        creeping;
        if (i < ROOTS) {
            def.position.y = 1.5 * i;
            def.velocity.x = test_between(&t->rng, -20, 20);
            def.spin.x = i == 0 ? 90 : 0;
        } else {
            def.parent = members[test_below(&t->rng, 2) ? i - 1 : test_below(&t->rng, i)];
        }
        creeping = def;
        if (i >= ROOTS) creeping.velocity.x = 1e-200;
        members[i] = spawn_in_both(t, def, creeping);
    }
}

TEST(families_posed_in_any_order_are_where_their_fields_say_and_raise_the_same_events) {
    size_t events = 0;
    for (unsigned seed = 0; seed < 20; seed++) {
        twins t = open_twins(seed);
        carom_actor members[MEMBERS];
        spawn_families(&t, members);
        for (int ticks = 0; ticks < 30; ticks++) {
            for (uint32_t writes = test_below(&t.rng, 25); writes > 0; writes--) {
                carom_actor actor = members[ROOTS + test_below(&t.rng, MEMBERS - ROOTS)];
                carom_actor_def def = {.position = test_vec(&t.rng, 0.7),
                                       .rotation = test_rotation(&t.rng),
                                       .scale =
                                           carom_scale(V(1, 1, 1), test_between(&t.rng, 0.9, 1.1)),
                                       .parent = members[test_below(&t.rng, MEMBERS)]};
                const uint64_t fields[] = {CAROM_FIELD_POSITION, CAROM_FIELD_ROTATION,
                                           CAROM_FIELD_POSITION | CAROM_FIELD_ROTATION,
                                           CAROM_FIELD_SCALE, CAROM_FIELD_PARENT};
                set_in_both(&t, actor, &def, fields[test_below(&t.rng, writes % 4 ? 3 : 5)]);
                if (writes % 7 == 0) set_in_both(&t, members[2], &def, CAROM_FIELD_ROTATION);
                if (writes % 5 == 0) look_at(&t, members[test_below(&t.rng, MEMBERS)]);
            }
            tick_both(&t);
            for (int i = 0; i < MEMBERS; i++) look_at(&t, members[i]);
            carom_actor child = members[ROOTS + test_below(&t.rng, MEMBERS - ROOTS)];
            if (carom_actor_equal(def_of(&t.worlds[0], child).parent, members[1]))
                compare_corners(&t, child);
        }
        events += t.compared;
        close_twins(&t);
    }
    assert_true(events > 2000);
}

/// Roots that fly, fall, bounce, stand and turn. In the second world each of their children has a
/// pivot for a child, so that it cannot swing.
static void spawn_limbs(twins *t, carom_actor members[MEMBERS]) {
    scene *s = &t->worlds[0];
    carom_shape *shapes[] = {
        ball(s, 0.3), capsule(s, 0.15, 1.2), box(s, 0.9, 0.3, 0.5), mesh_box(s, 0.2, 1, 0.6), NULL,
        NULL};
    assert_ok(carom_shape_aabb(NULL, (carom_bounds){{0, 0, 0}, {0.8, 0.2, 0.3}}, &shapes[4], NULL));
    scene_keep(s, shapes[4]);
    for (int side = -1; side <= 1; side += 2) {
        carom_actor_def wall = fixed(box(s, 1, 40, 40), V(2 * side, 0, 0));
        spawn_in_both(t, wall, wall);
    }
    for (uint32_t i = 0; i < MEMBERS; i++) {
        carom_actor_def def = moving(shapes[0], test_vec(&t->rng, 0.7), V(0, 0, 0), CAROM_BOUNCE);
        def.rotation = test_rotation(&t->rng);
        if (i < ROOTS) {
            def.position.z = i;
            def.scale = carom_scale(V(1, i % 2 ? -1 : 1, 1), test_between(&t->rng, 0.8, 1.2));
            def.velocity.x = i == 1 ? 0 : test_between(&t->rng, -20, 20);
            def.acceleration.x = i == 2 ? 60 : 0;
            def.spin.x = i == 3 && t->seed % 2 ? 90 : 0;
        } else {
            def.shape = shapes[i % 6];
            def.parent = members[i % 5 ? test_below(&t->rng, ROOTS) : test_below(&t->rng, i)];
            if (def.shape == shapes[3] && i % 4 != 1) def.shape = shapes[1];
        }
        members[i] = spawn_in_both(t, def, def);
        carom_actor_def pivot = moving(NULL, V(0, 0, 0), V(0, 0, 0), CAROM_SLIDE), child = pivot;
        child.parent = members[i];
        spawn_in_both(t, pivot, child);
    }
}

static void pose_in_both(twins *t, carom_actor actor) {
    carom_actor_def def = def_of(&t->worlds[0], actor);
    carom_vec position = carom_add(def.position, test_vec(&t->rng, 0.1 * test_below(&t->rng, 3)));
    carom_quat turn = carom_quat_from_axis(test_direction(&t->rng), 11 * test_below(&t->rng, 4));
    carom_quat rotation = carom_quat_multiply(turn, def.rotation);
    uint32_t parts = 1 + test_below(&t->rng, 3);
    double seconds = test_below(&t->rng, 8) ? 0 : (1 + test_below(&t->rng, 4)) / 120.0;
    for (int i = 0; i < 2; i++)
        assert_ok(carom_actor_pose_to(t->worlds[i].world, actor, parts & 1 ? &position : NULL,
                                      parts & 2 ? &rotation : NULL, seconds, NULL));
    const uint64_t fields[] = {CAROM_FIELD_POSITION, CAROM_FIELD_VELOCITY, CAROM_FIELD_SPIN,
                               CAROM_FIELD_ENABLED};
    uint32_t written = test_below(&t->rng, 50);
    def.position = test_vec(&t->rng, 0.7);
    def.velocity = def.spin = test_vec(&t->rng, 2);
    def.enabled = !def.enabled;
    if (written < 4) set_in_both(t, actor, &def, fields[written]);
}

static void compare_poses(const twins *t, carom_actor actor) {
    carom_actor_state a = state_of(&t->worlds[0], actor), b = state_of(&t->worlds[1], actor);
    carom_actor_def c = def_of(&t->worlds[0], actor), d = def_of(&t->worlds[1], actor);
    double apart = carom_distance(a.transform.position, b.transform.position) +
                   carom_length(carom_spin_between(a.transform.rotation, b.transform.rotation, 1)) +
                   carom_length(carom_spin_between(c.rotation, d.rotation, 1)) +
                   carom_distance(a.bounds.min, b.bounds.min) +
                   carom_distance(c.position, d.position) + carom_distance(c.velocity, d.velocity) +
                   carom_distance(c.spin, d.spin) + fabs(a.turn_left - b.turn_left);
    if (apart > 1e-9 || a.has_goal != b.has_goal) fail_msg("seed %u: the poses differ", t->seed);
}

TEST(children_that_swing_to_a_pose_take_the_same_paths_as_movers) {
    size_t swings = 0, events = 0;
    for (unsigned seed = 0; seed < 8; seed++) {
        twins t = open_twins(seed);
        carom_actor members[MEMBERS];
        spawn_limbs(&t, members);
        for (int ticks = 0; ticks < 30; ticks++) {
            for (int i = ROOTS; i < MEMBERS; i++)
                if (test_below(&t.rng, 4)) pose_in_both(&t, members[i]);
            for (int i = 0; i < 2 && ticks % 9 == 8; i++)
                assert_ok(carom_actor_move(t.worlds[i].world, members[ticks % 5], V(0.1, 0, 0),
                                           NULL, NULL));
            tick_both(&t);
            assert_null(carom_world_validate(t.worlds[0].world));
            assert_int_equal(t.worlds[1].world->actors.swings.count, 0);
            const carom_actors *actors = &t.worlds[0].world->actors;
            swings += actors->swings.count;
            for (int i = ROOTS; i < MEMBERS; i++) {
                compare_poses(&t, members[i]);
                if (carom_swing_of(actors, members[i].index)) compare_corners(&t, members[i]);
            }
        }
        events += (size_t)count_events(&t.worlds[0], CAROM_EVENT_OVERLAP_BEGIN, ANYONE, ANYONE);
        close_twins(&t);
    }
    assert_in_range(swings, 2000, SIZE_MAX);
    assert_in_range(events, 500, SIZE_MAX);
}

TEST(a_destroyed_child_keeps_the_place_that_its_parent_last_gave_it) {
    scene s = scene_open(60, V(0, 0, 0));
    carom_actor_def def = moving(ball(&s, 1), V(1, 0, 0), V(0, 0, 0), CAROM_SLIDE);
    carom_actor root = def.parent = spawn(&s, def), child = spawn(&s, def);
    SET(&s, root, POSITION, .position = {5, 0, 0});
    carom_actor_destroy(s.world, root);
    assert_vec_near(position_of(&s, child), 6, 0, 0, 0);
    scene_close(&s);
}

TEST(a_child_is_met_where_a_manual_move_of_its_parent_has_left_it) {
    scene s = scene_open(60, V(0, 0, 0));
    carom_actor_def def = moving(ball(&s, 0.5), V(0, 0, 0), V(0, 0, 0), CAROM_SLIDE);
    carom_actor root = def.parent = spawn(&s, moving(NULL, V(0, 0, 0), V(0, 0, 0), CAROM_SLIDE));
    carom_actor child = spawn(&s, def);
    run(&s, 0.1);
    assert_ok(carom_actor_move(s.world, root, V(10, 0, 0), NULL, NULL));
    spawn(&s, moving(ball(&s, 0.1), V(10, 3, 0), V(0, -10, 0), CAROM_SLIDE));
    run(&s, 1);
    assert_int_equal(count_events(&s, CAROM_EVENT_OVERLAP_BEGIN, child, ANYONE), 1);
    assert_int_equal(count_events(&s, CAROM_EVENT_OVERLAP_END, child, ANYONE), 1);
    scene_close(&s);
}

TEST(an_actor_that_turns_back_from_a_shove_stays_in_its_fat_box) {
    scene s = scene_open(60, V(0, 0, 0));
    carom_actor pusher = spawn(&s, moving(box(&s, 1, 1, 1), V(-1, 0, 0), V(30, 0, 0), CAROM_PUSH));
    carom_actor shoved = spawn(&s, moving(ball(&s, 0.1), V(0, 0, 0), V(0, 0, 0), CAROM_SLIDE));
    run(&s, 0.2);
    carom_actor_destroy(s.world, pusher);
    SET(&s, shoved, VELOCITY, .velocity = {-30, 0, 0});
    for (int i = 0; i < 20; i++) {
        tick(&s);
        assert_null(carom_world_validate(s.world));
    }
    scene_close(&s);
}

TEST(a_trigger_that_bounces_round_a_room_coasts_in_most_ticks_and_casts_see_it) {
    scene s = scene_open(60, V(0, 0, 0));
    spawn(&s, fixed(mesh_box(&s, 12, 12, 12), V(0, 0, 0)));
    carom_actor_def def = moving(ball(&s, 0.5), V(0, 0, 0), V(5, 3, 2), CAROM_BOUNCE);
    def.layer = 1;
    def.collision = (carom_collision){.block = 1, .overlap = 2};
    carom_actor bouncer = spawn(&s, def);
    int coasted = 0;
    for (int i = 0; i < 600; i++) {
        tick(&s);
        carom_actor_travel travel;
        assert_ok(carom_actor_get_travel(s.world, bouncer, &travel, NULL));
        coasted += travel.coasting;
        carom_hit_list hits;
        assert_ok(carom_world_cast(s.world, &(carom_cast){V(0, 5.9, 0), travel.transform.position},
                                   &hits, NULL));
        assert_true(hits.count == 1 && carom_actor_equal(hits.items[0].actor, bouncer));
    }
    assert_int_equal(count_hits(&s, bouncer), 5 + 3 + 2);
    assert_in_range(coasted, 540, 600);
    scene_close(&s);
}

/// In the second world the trigger is a compound of one part, whose pairs are all tested.
static carom_actor spawn_field(twins *t, carom_actor *trigger) {
    scene *s = &t->worlds[0];
    carom_shape *stones[] = {ball(s, 0.1), box(s, 0.3, 0.2, 0.2)},
                *shapes[4] = {ball(s, 9), box(s, 17, 6, 15), capsule(s, 7, 19)};
    for (uint32_t i = 0; i < 1300; i++) {
        carom_actor_def def = fixed(stones[i % 2], carom_mul(test_vec(&t->rng, 11), V(1, 0.1, 1)));
        if (i % 100 == 0)
            def = as_trigger(
                moving(def.shape, def.position, test_vec(&t->rng, i % 200 ? 0 : 9), CAROM_SLIDE));
        def.layer = 1;
        def.collision = (carom_collision){.overlap = 1};
        spawn_in_both(t, def, def);
    }
    assert_ok(carom_shape_cylinder(NULL, 9, 5, 12, &shapes[3], NULL));
    scene_keep(s, shapes[3]);
    carom_actor_def def = as_trigger(moving(NULL, V(0, 0, 0), V(0, 0, 0), CAROM_SLIDE)), whole;
    carom_actor pivot = spawn_in_both(t, def, def);
    if (t->seed / 4 % 2) def.parent = pivot;
    def.shape = shapes[t->seed % 4];
    whole = def;
    assert_ok(carom_shape_compound(NULL, &(carom_part){def.shape, .rotation = CAROM_QUAT_IDENTITY},
                                   1, &whole.shape, NULL));
    scene_keep(s, whole.shape);
    *trigger = spawn_in_both(t, def, whole);
    return t->seed / 4 % 2 ? pivot : *trigger;
}

TEST(a_large_trigger_tests_only_near_its_surface_and_misses_nothing) {
    size_t tested[2] = {0};
    for (unsigned seed = 0; seed < 8; seed++) {
        twins t = open_twins(seed);
        carom_actor trigger, driven = spawn_field(&t, &trigger);
        for (int ticks = 0; ticks < 24; ticks++) {
            carom_actor_def def = def_of(&t.worlds[0], driven);
            def.velocity = test_vec(&t.rng, 12);
            def.spin.y = test_below(&t.rng, 4) ? 0 : 60;
            def.position = carom_add(def.position, test_vec(&t.rng, 0.3));
            def.rotation = carom_quat_multiply(carom_quat_from_axis(V(0, 1, 0), 2), def.rotation);
            const uint64_t fields[] = {CAROM_FIELD_VELOCITY, CAROM_FIELD_SPIN, CAROM_FIELD_POSITION,
                                       CAROM_FIELD_ROTATION};
            for (int k = 0; k < 2; k++)
                set_in_both(&t, driven, &def, fields[test_below(&t.rng, 4)]);
            for (int i = 0; i < 2 && ticks % 6 == 5; i++)
                assert_ok(carom_actor_move(t.worlds[i].world, driven, V(0.4, 0, -0.2), NULL, NULL));
            tick_both(&t);
            for (int i = 0; i < 2; i++)
                tested[i] += carom_world_stats(t.worlds[i].world).pairs_tested;
        }
        close_twins(&t);
    }
    assert_true(tested[0] < tested[1] * 2 / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            families_posed_in_any_order_are_where_their_fields_say_and_raise_the_same_events),
        cmocka_unit_test(children_that_swing_to_a_pose_take_the_same_paths_as_movers),
        cmocka_unit_test(a_destroyed_child_keeps_the_place_that_its_parent_last_gave_it),
        cmocka_unit_test(a_child_is_met_where_a_manual_move_of_its_parent_has_left_it),
        cmocka_unit_test(an_actor_that_turns_back_from_a_shove_stays_in_its_fat_box),
        cmocka_unit_test(a_trigger_that_bounces_round_a_room_coasts_in_most_ticks_and_casts_see_it),
        cmocka_unit_test(a_large_trigger_tests_only_near_its_surface_and_misses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
