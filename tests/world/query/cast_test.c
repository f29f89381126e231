// Casts that start on one actor and run on to others.
#include "scene.h"

enum { TILES = 4, KINDS = 4, MESH_KIND = 3 };

/// A cube of 1 m: a box, a hull, a compound or a mesh.
static carom_shape *cube_of(scene *s, int kind) {
    if (kind == 0) return box(s, 1, 1, 1);
    if (kind == MESH_KIND) return mesh_box(s, 1, 1, 1);
    carom_vec corners[8];
    carom_bounds_corners((carom_bounds){V(-0.5, -0.5, -0.5), V(0.5, 0.5, 0.5)}, NULL, corners);
    carom_part part = {box(s, 1, 1, 1)};
    carom_shape *made = NULL;
    assert_ok(kind == 1 ? carom_shape_hull(NULL, carom_points_from(corners, 8), &made, NULL)
                        : carom_shape_compound(NULL, &part, 1, &made, NULL));
    return scene_keep(s, made);
}

/// Starts again with a row of cubes along X, from 0, whose tops are at 0 and `bump` by turns.
static void lay_tiles(scene *s, int kind, double bump) {
    scene_clear(s);
    carom_shape *cube = cube_of(s, kind);
    for (int i = 0; i < TILES; i++) spawn(s, fixed(cube, V(i + 0.5, i % 2 * bump - 0.5, 0)));
}

static carom_hit_list cast(scene *s, const carom_shape *shape, carom_vec from, carom_vec to) {
    carom_cast def = {carom_add(s->origin, from), carom_add(s->origin, to), shape};
    carom_hit_list hits;
    assert_ok(carom_world_cast(s->world, &def, &hits, NULL));
    return hits;
}

/// INFINITY for a miss.
static double distance_of(scene *s, const carom_shape *shape, carom_vec from, carom_vec to) {
    carom_hit_list hits = cast(s, shape, from, to);
    return hits.count > 0 ? hits.items[0].distance : INFINITY;
}

SCENE_TEST(no_seam_catches_a_cast_with_no_thickness_but_a_step_does) {
    for (int i = 0; i < 3 * KINDS; i++) {
        const double bumps[] = {0, 5e-5, 2e-4};
        lay_tiles(s, i / 3, bumps[i % 3]);
        const carom_shape *shapes[] = {NULL, ball(s, 0), box(s, 0, 0, 0), box(s, 0.5, 0, 0.5)};
        for (size_t j = 0; j < CAROM_COUNT_OF(shapes); j++) {
            double distance = distance_of(s, shapes[j], V(0.5, 0, 0.1), V(9, 0, 0.1));
            if (i % 3 < 2)
                assert_true(distance == INFINITY);
            else
                assert_near(distance, j == 3 ? 0.25 : 0.5, 1e-8);
        }
    }
}

SCENE_TEST(no_seam_of_a_wall_or_a_ceiling_catches_a_cast_with_no_thickness) {
    const carom_vec outwards[] = {{0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const double bumps[] = {0, 5e-5, 2e-4};
    for (int i = 0; i < 9 * KINDS; i++) {
        carom_vec out = outwards[i / 3 % 3];
        scene_clear(s);
        for (int k = 0; k < TILES; k++) {
            carom_vec at = carom_add_scaled(V(k + 0.5, 0, 0), out, k % 2 * bumps[i % 3] - 0.5);
            spawn(s, fixed(cube_of(s, i / 9), at));
        }
        const carom_shape *shapes[] = {NULL, box(s, 0.5, fabs(out.z) / 2, fabs(out.y) / 2)};
        for (int j = 0; j < 2; j++) {
            double distance = distance_of(s, shapes[j], V(0.5, 0, 0), V(9, 0, 0));
            if (i % 3 < 2)
                assert_true(distance == INFINITY);
            else
                assert_near(distance, j ? 0.25 : 0.5, 1e-8);
        }
    }
}

SCENE_TEST(a_ray_down_the_side_from_a_rim_hits_the_top) {
    for (int kind = 0; kind < KINDS; kind++) {
        lay_tiles(s, kind, 0);
        assert_near(distance_of(s, NULL, V(0.3, 0, 0.5), V(0.3, -3, 0.5)), 0, 0);
    }
}

SCENE_TEST(a_ray_along_an_open_mesh_is_on_top_however_that_is_wound) {
    carom_actor_def floor = fixed(grid_mesh(s, 4, 4), V(0, 0, 2));
    floor.rotation = carom_quat_from_axis(V(1, 0, 0), 180);
    spawn(s, floor);
    floor = fixed(floor.shape, V(0, 0, 5));
    spawn(s, floor);
    spawn(s, fixed(mesh_box(s, 1, 1, 20), V(3, 0.5, 0)));
    for (int z = 0; z <= 7; z += 7)
        assert_near(distance_of(s, NULL, V(0.5, 0, z), V(9, 0, z)), 2, 1e-8);
}

SCENE_TEST(a_ray_along_a_floor_meets_the_foot_of_a_wall_or_a_ramp) {
    for (int kind = 0; kind < KINDS; kind++) {
        lay_tiles(s, kind, 0);
        spawn(s, fixed(cube_of(s, kind), V(3.25, 0.5, 0)));
        carom_hit_list hits = cast(s, NULL, V(0.5, 0, 0.1), V(9, 0, 0.1));
        assert_int_equal(hits.count, 1);
        assert_near(hits.items[0].distance, 2.25, 1e-8);
        assert_vec_near(hits.items[0].normal, -1, 0, 0, 1e-9);
    }
    // One mesh: a tile, a tile's side under the join, and a ramp that rises 1 in 100.
    const carom_vec vertices[] = {{0, 0, -1}, {0, 0, 1},  {1, 0, 0}, {1, 0, -1},  {1, 0, 1},
                                  {1, -1, 0}, {2, 0, -1}, {2, 0, 1}, {3, 0.01, 0}};
    const uint32_t triangles[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    carom_shape *mesh = NULL;
    scene_clear(s);
    assert_ok(carom_shape_mesh(NULL, carom_points_from(vertices, 9), triangles, 3, &mesh, NULL));
    spawn(s, fixed(scene_keep(s, mesh), V(0, 0, 0)));
    assert_near(distance_of(s, NULL, V(0.5, 0, 0), V(9, 0, 0)), 1.5, 1e-8);
    assert_near(distance_of(s, NULL, V(0.5, 0, 0), V(2, 0, 0)), 1.5, 1e-8);
    assert_true(distance_of(s, NULL, V(0.5, 0, 0), V(1.999, 0, 0)) == INFINITY);
}

SCENE_TEST(a_ray_that_starts_on_a_join_hits_only_heading_into_the_face) {
    for (int kind = 0; kind < MESH_KIND; kind++) {
        lay_tiles(s, kind, 0);
        // On the top, the side and the bottom of the row.
        const carom_vec outwards[] = {{0, 1, 0}, {0, 0, 1}, {0, -1, 0}};
        for (size_t i = 0; i < CAROM_COUNT_OF(outwards); i++) {
            carom_vec from = carom_add_scaled(V(2, -0.5, 0), outwards[i], 0.5);
            assert_near(distance_of(s, NULL, from, carom_sub(from, outwards[i])), 0, 0);
            const carom_vec free_ways[] = {outwards[i], {5, 0, 0}, {-5, 0, 0}};
            for (size_t j = 0; j < CAROM_COUNT_OF(free_ways); j++)
                assert_true(distance_of(s, NULL, from, carom_add(from, free_ways[j])) == INFINITY);
        }
        // A level join in a wall, where each side alone would let it run along its face.
        spawn(s, fixed(cube_of(s, kind), V(0.5, 0.5, 0)));
        assert_near(distance_of(s, NULL, V(0.5, 0, 0.5), V(0.5, 0, -3)), 0, 0);
    }
}

SCENE_TEST(a_ray_runs_down_the_corner_between_a_tiled_floor_and_a_tiled_wall) {
    for (int layout = 0; layout < 2 * KINDS; layout++) {
        // The wall stands in the middle of the floor's tiles, or on a row of its own.
        double foot = layout % 2 ? 0.5 : 0.25;
        lay_tiles(s, layout / 2, 0);
        carom_shape *cube = cube_of(s, layout / 2);
        for (int i = 0; i < TILES; i++) {
            spawn(s, fixed(cube, V(i + 0.5, 0.5, foot + 0.5)));
            if (layout % 2) spawn(s, fixed(cube, V(i + 0.5, -0.5, 1)));
        }
        assert_true(distance_of(s, NULL, V(0.5, 0, foot), V(9, 0, foot)) == INFINITY);
    }
}

SCENE_TEST(a_height_from_inside_one_part_is_that_of_the_part_under_it) {
    carom_part storeys[] = {{box(s, 4, 1, 4), {0, -0.5, 0}}, {box(s, 4, 1, 4), {0, 3.5, 0}}};
    carom_shape *house = NULL;
    assert_ok(carom_shape_compound(NULL, storeys, 2, &house, NULL));
    spawn(s, fixed(scene_keep(s, house), V(0, 0, 0)));
    const double tops[] = {5, 4, 3.5, 3, 1, 0, -0.5}, heights[] = {4, 4, 0, 0, 0, 0};
    for (size_t i = 0; i < CAROM_COUNT_OF(tops); i++) {
        carom_hit_list hits;
        carom_vec top = carom_add(s->origin, V(1, tops[i], 1));
        assert_ok(carom_world_height_at(s->world, top, false, NULL, &hits, NULL));
        assert_int_equal(hits.count, i < CAROM_COUNT_OF(heights));
        if (i < CAROM_COUNT_OF(heights))
            assert_near(hits.items[0].point.y - s->origin.y, heights[i], 1e-8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_seam_catches_a_cast_with_no_thickness_but_a_step_does),
        cmocka_unit_test(no_seam_of_a_wall_or_a_ceiling_catches_a_cast_with_no_thickness),
        cmocka_unit_test(a_ray_down_the_side_from_a_rim_hits_the_top),
        cmocka_unit_test(a_ray_along_an_open_mesh_is_on_top_however_that_is_wound),
        cmocka_unit_test(a_ray_along_a_floor_meets_the_foot_of_a_wall_or_a_ramp),
        cmocka_unit_test(a_ray_that_starts_on_a_join_hits_only_heading_into_the_face),
        cmocka_unit_test(a_ray_runs_down_the_corner_between_a_tiled_floor_and_a_tiled_wall),
        cmocka_unit_test(a_height_from_inside_one_part_is_that_of_the_part_under_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
