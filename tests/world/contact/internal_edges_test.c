// Sliding over joins, and starting in contact with a blocker or inside it.
#include "scene.h"

enum { SIDE = 56, BAND = 3 };
typedef enum { BOXES, COMPOUND, MESH, MESHES, HEIGHTFIELD, FLOOR_KINDS } floor_kind;

/// Only the tiles along the X axis and the diagonal are needed.
static bool on_route(int x, int z) {
    return z < 2 * BAND || (x - z < BAND && z - x < BAND);
}

/// Tiles of 1 m from (0, 0, 0) along +X and +Z, with their tops at 0.
static void lay_floor(scene *s, floor_kind kind) {
    carom_shape *tile = kind == MESHES ? grid_mesh(s, 1, 1) : box(s, 1, 1, 1);
    carom_vec offset = kind == MESHES ? CAROM_VEC_ZERO : V(0.5, -0.5, 0.5);
    CAROM_ARRAY(carom_part) parts = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE;
        int z = i / SIDE;
        carom_part part = {tile, carom_add(V(x, 0, z), offset), CAROM_QUAT_IDENTITY};
        if (on_route(x, z)) assert_true(CAROM_APPEND(NULL, &parts, part));
    }
    static const double flat[(SIDE + 1) * (SIDE + 1)];
    carom_shape *whole = NULL;
    if (kind == COMPOUND) {
        assert_ok(carom_shape_compound(NULL, parts.items, parts.count, &whole, NULL));
        spawn(s, fixed(scene_keep(s, whole), CAROM_VEC_ZERO));
    } else if (kind == HEIGHTFIELD) {
        assert_ok(carom_shape_heightfield(NULL, flat, SIDE + 1, SIDE + 1, V(SIDE, 1, SIDE), &whole,
                                          NULL));
        spawn(s, fixed(scene_keep(s, whole), V(SIDE / 2.0, 0, SIDE / 2.0)));
    } else if (kind == MESH) {
        spawn(s, fixed(grid_mesh(s, SIDE, SIDE), CAROM_VEC_ZERO));
    } else {
        for (size_t i = 0; i < parts.count; i++) spawn(s, fixed(tile, parts.items[i].position));
    }
    CAROM_RELEASE(NULL, &parts);
}

static carom_shape *slider_shape(scene *s, int kind) {
    carom_shape *cylinder = NULL;
    if (kind == 3) assert_ok(carom_shape_cylinder(NULL, 0.4, 1.8, 16, &cylinder, NULL));
    if (cylinder) return scene_keep(s, cylinder);
    return kind == 0 ? box(s, 0.8, 0.8, 0.8) : kind == 1 ? ball(s, 0.5) : capsule(s, 0.4, 1.8);
}

static carom_actor drop_slider(scene *s, int kind, carom_vec feet, carom_vec velocity) {
    carom_actor_def def = walker(slider_shape(s, kind), feet);
    def.movement = CAROM_SLIDE;
    def.velocity = velocity;
    return spawn(s, def);
}

static void slide_across(scene *s, int kind, carom_vec velocity) {
    carom_actor actor = drop_slider(s, kind, V(2, 0.05, 2), velocity);
    run(s, 0.5);
    double height = feet_of(s, actor);
    assert_resting_gap(height);
    for (int i = 0; i < ticks_in(s, 9.5); i++) {
        tick(s);
        assert_near(feet_of(s, actor), height, 1e-8);
    }
    carom_vec end = position_of(s, actor);
    assert_vec_near(end, 2 + 10 * velocity.x, end.y, 2 + 10 * velocity.z, 1e-5);
    assert_int_equal(count_hits(s, actor), 1);
    carom_actor_destroy(s->world, actor);
}

SCENE_TEST(a_slider_crosses_every_kind_of_tiled_floor_with_one_hit) {
    for (floor_kind floor = 0; floor < FLOOR_KINDS; floor++) {
        scene_clear(s);
        lay_floor(s, floor);
        for (int kind = 0; kind < 3; kind++) {
            slide_across(s, kind, V(5, 0, 0));
            slide_across(s, kind, V(5 / sqrt(2), 0, 5 / sqrt(2)));
        }
    }
}

static void slide_along_uneven_tiles(scene *s, carom_shape *tile, carom_shape *brick) {
    scene_clear(s);
    for (int x = 0; x < 30; x++) {
        spawn(s, fixed(tile, V(x, -0.5 + (x % 2) * 5e-5, 0)));
        spawn(s, fixed(brick, V(x, 2, 1.5 + (x % 3) * 2.5e-5)));
    }
    const double speeds[] = {5, 0.3, 60};
    for (int i = 0; i < 12; i++) {
        double speed = speeds[i / 4];
        double seconds = speed > 5 ? 0.4 : 5;
        carom_actor actor = drop_slider(s, i % 4, V(0, 0.01, 0.45), CAROM_VEC_ZERO);
        for (int k = 0; k < ticks_in(s, seconds); k++) steer(s, actor, speed, 3);
        assert_near(position_of(s, actor).x, speed * seconds, CLOSE);
        assert_near(feet_of(s, actor), 5e-5, 6e-5);
        assert_int_equal(count_hits(s, actor), 2);
        carom_actor_destroy(s->world, actor);
    }
}

SCENE_TEST(uneven_tiles_and_a_tiled_wall_catch_nothing) {
    slide_along_uneven_tiles(s, box(s, 1, 1, 4), box(s, 1, 4, 1));
    slide_along_uneven_tiles(s, mesh_box(s, 1, 1, 4), mesh_box(s, 1, 4, 1));
}

SCENE_TEST(a_tiled_wall_takes_no_speed_from_a_cylinder_however_it_is_turned) {
    const uint32_t sides[] = {7, 16, 64};
    for (unsigned seed = 0; seed < 24; seed++) {
        test_rng rng = test_rng_from(seed);
        scene_clear(s);
        carom_shape *brick = seed % 2 ? mesh_box(s, 1, 1, 1) : box(s, 1, 1, 1);
        for (int i = 0; i < 2 * 12; i++) {
            int x = i / 2;
            spawn(s, fixed(brick, V(x, i % 2 + 0.5, 1 + (i % 3) * (seed / 12 ? 2.5e-5 : 0))));
        }
        carom_shape *cylinder = NULL;
        uint32_t count = sides[seed / 2 % 3];
        assert_ok(carom_shape_cylinder(NULL, 0.4, 1.8, count, &cylinder, NULL));
        carom_actor_def def =
            moving(scene_keep(s, cylinder), V(0, 1, 0.05), V(0, 0, 3), CAROM_SLIDE);
        // One of its sides is nearly parallel to the wall.
        def.rotation =
            carom_quat_from_axis(V(0, 1, 0), 180.0 / count - 90 + test_between(&rng, -2, 2));
        carom_actor actor = spawn(s, def);
        run(s, 0.1);
        double speed = test_between(&rng, 4, 5);
        for (int k = 0; k < ticks_in(s, 2); k++) steer(s, actor, speed, 3);
        assert_near(position_of(s, actor).x, 2 * speed, 1e-5);
        assert_int_equal(count_hits(s, actor), 1);
        carom_actor_destroy(s->world, actor);
    }
}

SCENE_TEST(a_ball_enters_a_mesh_corridor_of_its_own_size) {
    for (int side = -1; side <= 1; side += 2) spawn(s, fixed(mesh_box(s, 4, 1, 4), V(2, side, 0)));
    carom_actor actor = spawn(s, moving(ball(s, 0.5), V(-2, 0, 0), V(5, 0, 0), CAROM_STOP));
    run(s, 1);
    assert_vec_near(position_of(s, actor), 3, 0, 0, 1e-6);
    assert_int_equal(s->events.count, 0);
}

WALKER_TEST(a_walker_with_no_way_out_does_not_sink_through_a_thin_floor) {
    for (int level = 0; level < 2; level++)
        spawn(s, fixed(grid_mesh(s, 20, 20), V(-10, 2 * level, -10)));
    carom_actor actor = spawn(s, walker(capsule(s, 0.4, 1.8), V(0.3, 0, 0.2)));
    run(s, 0.1);
    SET(s, actor, SHAPE, .shape = capsule(s, 0.4, 7.2));
    run(s, 1);
    assert_near(position_of(s, actor).y, 0.9, 1e-4);
}

WALKER_TEST(a_walker_meets_its_level_and_itself_as_they_are_after_any_change) {
    carom_actor level =
        spawn(s, moving(mesh_box(s, 20, 2, 20), V(0, -1, 0), V(0, 0, 0), CAROM_PUSH));
    carom_actor actor = spawn(s, walker(capsule(s, 0.4, 1.8), CAROM_VEC_ZERO));
    const double tops[] = {0, -0.1, 0, 0.11, 0.11};
    for (int change = 0; change < 5; change++) {
        if (change == 1) SET(s, level, POSITION, .position = carom_add(s->origin, V(0, -1.1, 0)));
        if (change == 2) SET(s, level, SHAPE, .shape = mesh_box(s, 20, 2.2, 20));
        if (change == 3) SET(s, level, SCALE, .scale = {1, 1.1, 1});
        if (change == 4) SET(s, actor, SHAPE, .shape = capsule(s, 0.4, 1.9));
        for (int i = 0; i < ticks_in(s, 0.3); i++) steer(s, actor, 0.1, 0);
        assert_resting_gap(feet_of(s, actor) - tops[change]);
    }
}

SCENE_TEST(a_bouncer_rebounds_straight_up_from_a_shared_edge_or_vertex) {
    spawn(s, fixed(grid_mesh(s, 8, 8), CAROM_VEC_ZERO));
    const carom_vec spots[] = {{1, 2, 1}, {3, 2, 3.5}, {5.5, 2, 5.5}, {1.001, 2, 6.002}};
    for (size_t i = 0; i < 3 * CAROM_COUNT_OF(spots); i++) {
        carom_vec spot = spots[i / 3];
        carom_actor actor =
            spawn(s, moving(slider_shape(s, i % 3), spot, V(0, -10, 0), CAROM_BOUNCE));
        run(s, 0.3);
        assert_vec_near(def_of(s, actor).velocity, 0, 10, 0, 1e-9);
        assert_int_equal(count_hits(s, actor), 1);
        carom_actor_destroy(s->world, actor);
    }
}

SCENE_TEST(a_crate_runs_down_a_corridor_of_its_own_size) {
    const carom_quat turns[] = {CAROM_QUAT_IDENTITY, carom_quat_from_euler(V(20, 33, 71))};
    const carom_vec sides[] = {{0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t t = 0; t < 2; t++) {
        scene_clear(s);
        carom_actor_def def = fixed(box(s, 1, 1, 1), CAROM_VEC_ZERO);
        def.rotation = turns[t];
        for (int i = 0; i < 4 * 12; i++) {
            int x = i / 4;
            def.position = carom_quat_rotate(turns[t], carom_add(sides[i % 4], V(x, 0, 0)));
            spawn(s, def);
        }
        def =
            moving(def.shape, CAROM_VEC_ZERO, carom_quat_rotate(turns[t], V(10, 0, 0)), CAROM_STOP);
        def.rotation = turns[t];
        carom_actor crate = spawn(s, def);
        run(s, 1);
        assert_near(carom_distance(position_of(s, crate), def.velocity), 0, 1e-6);
        assert_int_equal(s->events.count, 0);
    }
}

SCENE_TEST(moving_along_or_away_from_a_touching_surface_is_free) {
    const carom_vec places[] = {{0, 1, 0}, {1, 1, 1}};
    const carom_vec velocities[] = {{3, 0, 0}, {-3, 0, 2}, {0, 3, 0}, {-3, 0, -3}};
    carom_shape *crate = box(s, 1, 1, 1);
    spawn(s, fixed(crate, CAROM_VEC_ZERO));
    for (int i = 0; i < 8; i++) {
        carom_vec from = places[i / 4];
        carom_vec to = carom_add(from, velocities[i % 4]);
        carom_cast cast = {carom_add(from, s->origin), carom_add(to, s->origin), crate};
        carom_hit_list hits;
        assert_ok(carom_world_cast(s->world, &cast, &hits, NULL));
        assert_int_equal(hits.count, 0);
        carom_actor actor = spawn(s, moving(crate, from, velocities[i % 4], CAROM_STOP));
        run(s, 1);
        assert_vec_near(position_of(s, actor), to.x, to.y, to.z, 1e-6);
        assert_int_equal(count_hits(s, actor), 0);
        carom_actor_destroy(s->world, actor);
    }
}

SCENE_TEST(what_spawns_in_the_floor_comes_out_on_top_with_its_speed) {
    for (int i = 0; i < 3 * FLOOR_KINDS; i++) {
        scene_clear(s);
        lay_floor(s, i / 3);
        carom_actor actor = drop_slider(s, i % 3, V(2.1, -0.2, 2), V(3, 0, 0));
        run(s, 1);
        assert_int_equal(s->events.count, 1);
        assert_near(s->events.items[0].depth, 0.2, 1e-6);
        assert_vec_near(s->events.items[0].normal, 0, -1, 0, 1e-9);
        assert_resting_gap(feet_of(s, actor));
        assert_near(position_of(s, actor).x, 5.1, 1e-6);
    }
}

WALKER_TEST(a_walker_that_grows_stays_between_its_floor_and_a_thin_ceiling) {
    for (int i = 0; i < 6; i++) {
        scene_clear(s);
        for (int level = 0; level < 2; level++) {
            if (i % 2)
                spawn(s, fixed(grid_mesh(s, 20, 20), V(-10, level * 1.2, -10)));
            else
                spawn(s, fixed(box(s, 20, 0.02, 20), V(0, level * 1.22 - 0.01, 0)));
        }
        carom_actor actor = spawn(s, walker(capsule(s, 0.4, 1), CAROM_VEC_ZERO));
        run(s, 0.1);
        SET(s, actor, SHAPE, .shape = i < 4 ? capsule(s, 0.4, 1.8) : box(s, 0.8, 1.8, 0.8));
        if (i / 2 == 1) SET(s, actor, POSITION, .position = carom_add(s->origin, V(0, 0.9, 0)));
        for (int k = 0; k < ticks_in(s, 1); k++) {
            steer(s, actor, 1, 0);
            assert_near(position_of(s, actor).y, 0.6, 0.31);
        }
    }
}

SCENE_TEST(a_buried_actor_takes_the_shortest_way_that_crosses_no_other) {
    lay_floor(s, BOXES);
    spawn(s, fixed(box(s, 20, 1, 20), V(0, -1.5, 0)));
    carom_actor actor =
        spawn(s, moving(ball(s, 0.1), V(2.1, -0.8, 2.5), CAROM_VEC_ZERO, CAROM_SLIDE));
    tick(s);
    assert_vec_near(position_of(s, actor), 2.1, 0.1, 2.5, 1e-4);
}

SCENE_TEST(two_newcomers_inside_each_other_part_evenly) {
    carom_actor a = spawn(s, moving(ball(s, 0.5), V(-0.3, 0, 0), CAROM_VEC_ZERO, CAROM_SLIDE));
    carom_actor b = spawn(s, moving(ball(s, 0.5), V(0.3, 0, 0), CAROM_VEC_ZERO, CAROM_SLIDE));
    run(s, 0.1);
    assert_vec_near(position_of(s, a), -0.5, 0, 0, 1e-4);
    assert_vec_near(position_of(s, b), 0.5, 0, 0, 1e-4);
    assert_int_equal(s->events.count, 1);
    assert_near(s->events.items[0].depth, 0.4, 1e-6);

    // One that was there first is not moved.
    carom_vec before = position_of(s, a);
    carom_actor c = spawn(s, moving(ball(s, 0.5), V(-0.5, 0.5, 0), CAROM_VEC_ZERO, CAROM_SLIDE));
    tick(s);
    assert_true(carom_equal(position_of(s, a), before));
    assert_resting_gap(gap_between(s, a, c));
}

SCENE_TEST(a_point_neither_falls_into_a_join_nor_goes_through_a_triangle) {
    for (floor_kind floor = 0; floor < FLOOR_KINDS; floor++) {
        scene_clear(s);
        lay_floor(s, floor);
        carom_actor actor =
            spawn(s, falling(moving(ball(s, 0), V(2, 3, 2), V(0, -1000, 0), CAROM_SLIDE)));
        run(s, 0.1);
        for (int k = 0; k < ticks_in(s, 2); k++) steer(s, actor, 1, 0);
        assert_resting_gap(feet_of(s, actor));
        assert_near(position_of(s, actor).x, 4, CLOSE);
        assert_int_equal(count_hits(s, actor), 1);
    }
}

SCENE_TEST(a_tiny_ball_rests_on_a_huge_box_and_rises_from_under_a_terrain) {
    spawn(s, fixed(box(s, 1e4, 1e4, 1e4), V(0, -5e3, 0)));
    carom_actor tiny =
        spawn(s, falling(moving(ball(s, 5e-4), V(4e3, 1, 3), V(0, 0, 0), CAROM_SLIDE)));
    run(s, 1);
    assert_resting_gap(feet_of(s, tiny));

    scene_clear(s);
    lay_floor(s, HEIGHTFIELD);
    for (int kind = 0; kind < 3; kind++) {
        carom_actor actor = drop_slider(s, kind, V(3 + 5 * kind, -40, 7.3), CAROM_VEC_ZERO);
        tick(s);
        assert_resting_gap(feet_of(s, actor));
        assert_int_equal(count_hits(s, actor), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slider_crosses_every_kind_of_tiled_floor_with_one_hit),
        cmocka_unit_test(uneven_tiles_and_a_tiled_wall_catch_nothing),
        cmocka_unit_test(a_tiled_wall_takes_no_speed_from_a_cylinder_however_it_is_turned),
        cmocka_unit_test(a_ball_enters_a_mesh_corridor_of_its_own_size),
        cmocka_unit_test(a_walker_with_no_way_out_does_not_sink_through_a_thin_floor),
        cmocka_unit_test(a_walker_meets_its_level_and_itself_as_they_are_after_any_change),
        cmocka_unit_test(a_bouncer_rebounds_straight_up_from_a_shared_edge_or_vertex),
        cmocka_unit_test(a_crate_runs_down_a_corridor_of_its_own_size),
        cmocka_unit_test(moving_along_or_away_from_a_touching_surface_is_free),
        cmocka_unit_test(what_spawns_in_the_floor_comes_out_on_top_with_its_speed),
        cmocka_unit_test(a_walker_that_grows_stays_between_its_floor_and_a_thin_ceiling),
        cmocka_unit_test(a_buried_actor_takes_the_shortest_way_that_crosses_no_other),
        cmocka_unit_test(two_newcomers_inside_each_other_part_evenly),
        cmocka_unit_test(a_point_neither_falls_into_a_join_nor_goes_through_a_triangle),
        cmocka_unit_test(a_tiny_ball_rests_on_a_huge_box_and_rises_from_under_a_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
