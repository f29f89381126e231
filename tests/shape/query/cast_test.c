// Rays and sweeps on the scenes that trip them: seams, low edges, grid lines and starts in contact.
#include "scene.h"
#include "trial.h"

static const carom_vec octahedron[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                       {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
static const uint32_t octahedron_faces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                            2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};

static carom_impact must_hit(carom_placed target, carom_vec from, carom_vec delta) {
    carom_impact impact;
    assert_true(carom_placed_raycast(&target, from, delta, 1, &impact));
    return impact;
}

static bool ray_hits(carom_placed target, carom_vec from, carom_vec delta) {
    return carom_placed_raycast(&target, from, delta, 1, &(carom_impact){0});
}

static bool sweep_hits(carom_placed mover, carom_vec delta, carom_placed target) {
    return carom_pair_sweep(&mover, delta, &target, 1, &(carom_impact){0});
}

TEST(rays_down_every_grid_line_and_vertex_of_a_heightfield_hit) {
    enum { COLUMNS = 23, ROWS = 19 };
    double heights[COLUMNS * ROWS];
    test_rng rng = test_rng_from(1);
    for (int i = 0; i < COLUMNS * ROWS; i++) heights[i] = test_between(&rng, 0, 1);
    carom_shape *field = field_of(heights, COLUMNS, ROWS, VEC(7.3, 3, 11.1));
    for (int pose = 0; pose < 2; pose++) {
        carom_placed ground =
            posed(field, VEC(pose * 9e6, 0, 0.1), VEC(0, pose * 31.0, 0), VEC(1 - 3 * pose, 1, 1));
        for (int i = 0; i < (2 * COLUMNS - 1) * (2 * ROWS - 1); i++) {
            int x = i % (2 * COLUMNS - 1);
            int z = i / (2 * COLUMNS - 1);
            double height = 1.5 * (heights[z / 2 * COLUMNS + (x + 1) / 2] +
                                   heights[(z + 1) / 2 * COLUMNS + x / 2]);
            carom_vec local = {7.3 * (x / (2.0 * COLUMNS - 2) - 0.5), 10,
                               11.1 * (z / (2.0 * ROWS - 2) - 0.5)};
            carom_vec from = carom_add(ground.position, carom_mat_apply(&ground.basis, local));
            carom_impact impact = must_hit(ground, from, VEC(0, -20, 0));
            assert_near(impact.point.y, height, 1e-6);
            assert_true(impact.normal.y > 0 && !impact.inside);
        }
    }
}

TEST(no_ray_leaves_a_closed_mesh_by_a_vertex_or_an_edge) {
    carom_shape *mesh = mesh_of(octahedron, 6, octahedron_faces, 8);
    FOR_SEEDS(300) {
        test_rng rng = test_rng_from(seed);
        carom_vec position = test_vec(&rng, seed % 2 ? 9e6 : 1);
        carom_placed room = posed(mesh, position, test_vec(&rng, 180), VEC(-3, 0.5, 7));
        carom_vec from = carom_add(position, carom_mat_apply(&room.basis, test_vec(&rng, 0.3)));
        for (int i = 0; i < 36; i++) {
            if (i / 6 != i % 6 && i / 12 == i % 6 / 2) continue;
            carom_vec local = carom_lerp(octahedron[i / 6], octahedron[i % 6], 0.5);
            carom_vec delta =
                carom_sub(carom_add(position, carom_mat_apply(&room.basis, local)), from);
            assert_within(must_hit(room, from, delta).fraction, 1 - 1e-6, 1);
            assert_within(must_hit(room, from, carom_scale(delta, 2)).fraction, 0.5 - 1e-6,
                          0.5 + 1e-6);
        }
    }
}

TEST(a_ray_starts_inside_a_solid_but_never_inside_a_mesh) {
    carom_shape *solids[] = {box_of(2, 2, 2), ball_of(1), hull_of(octahedron, 6),
                             floor_of(FLOOR_HEIGHTFIELD, 0), floor_of(FLOOR_COMPOUND, 0)};
    for (size_t i = 0; i < CAROM_COUNT_OF(solids); i++) {
        carom_impact impact = must_hit(at(solids[i], VEC(0, 0.5, 0)), VEC(0, 0, 0), VEC(5, 0, 0));
        assert_true(impact.inside && impact.fraction == 0);
        assert_vec_near(impact.normal, -1, 0, 0, 0);
        impact = must_hit(at(solids[i], VEC(0, 0.5, 0)), VEC(0, 0, 0), VEC(0, 0, 0));
        assert_true(impact.inside && carom_length(impact.normal) == 1);
        assert_false(ray_hits(at(solids[i], VEC(0, -3, 0)), VEC(0, 0, 0), VEC(0, 0, 0)));
    }
    carom_placed room = at(mesh_of(octahedron, 6, octahedron_faces, 8), VEC(0, 0, 0));
    carom_impact impact = must_hit(room, VEC(0, 0.25, 0.25), VEC(5, 0, 0));
    assert_true(!impact.inside && impact.triangle == 0);
    assert_vec_near(impact.point, 0.5, 0.25, 0.25, 1e-12);
    assert_true(impact.normal.x < 0);
    assert_false(ray_hits(room, VEC(0, 0, 0), VEC(0, 0, 0)));
}

TEST(a_ray_down_a_seam_hits_and_one_along_the_top_does_not) {
    for (floor_kind kind = 0; kind < FLOOR_KINDS; kind++) {
        carom_placed floor = at(floor_of(kind, 0), VEC(0, 0, 0));
        carom_impact impact = must_hit(floor, VEC(1, 2, -1), VEC(0, -4, 0));
        assert_near(impact.fraction, 0.5, 0);
        assert_vec_near(impact.normal, 0, 1, 0, 0);
        assert_near(must_hit(floor, VEC(0.25, 0, 0.25), VEC(0, -1, 0)).fraction, 0, 0);
        assert_false(ray_hits(floor, VEC(0.25, 0, 0.25), VEC(0, 1, 0)));
        assert_false(ray_hits(floor, VEC(0.75, 0, 0.75), VEC(0, 1, 0)));
        assert_false(ray_hits(floor, VEC(0.25, 0, 0.25), VEC(9, 0, 1)));
    }
}

TEST(a_ray_from_the_rim_of_a_solid_hits_down_its_side_but_not_across_its_top) {
    carom_vec corners[8];
    carom_bounds_corners((carom_bounds){{-1, -1, -1}, {1, 1, 1}}, NULL, corners);
    const carom_vec prism[] = {{1, 1, 1},  {1, 1, -1},  {-3, 1, 0},
                               {1, -1, 1}, {1, -1, -1}, {-3, -1, 0}};
    carom_shape *solids[] = {box_of(2, 2, 2), hull_of(corners, 8), hull_of(prism, 6)};
    FOR_SEEDS(300) {
        test_rng rng = test_rng_from(seed);
        carom_vec turn = VEC(0, PICK(&rng, 0, 90, 31), PICK(&rng, 0, 0, 20));
        carom_placed solid =
            posed(solids[seed % 3], test_vec(&rng, PICK(&rng, 0, 9e6)), turn, VEC(1, 1, 1));
        carom_vec out = solid.basis.x, up = solid.basis.y;
        double side = PICK(&rng, 1, -1);
        carom_vec rim = carom_mat_apply(&solid.basis, VEC(1, side, PICK(&rng, 0.3, 1)));
        rim = carom_add(solid.position, rim);
        up = carom_scale(up, side);
        carom_impact impact = must_hit(solid, rim, carom_negate(up));
        assert_holds(!impact.inside && impact.fraction == 0);
        assert_within(carom_distance(impact.normal, up), 0, 1e-12);
        assert_holds(!ray_hits(solid, rim, up) && !ray_hits(solid, rim, carom_negate(out)));
        assert_holds(!ray_hits(solid, rim, carom_sub(out, up)));
        assert_holds(!ray_hits(solid, rim, carom_sub(up, out)));
    }
}

TEST(a_thin_shape_hits_an_edge_that_it_cuts_deeper_than_a_seam) {
    const carom_vec blade[] = {{0, 0, 0}, {0, -1, 1}, {0, -1, -1}};
    const uint32_t triangle[] = {0, 1, 2};
    carom_shape *targets[] = {mesh_of(blade, 3, triangle, 1), hull_of(blade, 3)};
    carom_shape *movers[] = {capsule_of(0, 2), box_of(0, 2, 1), box_of(2e-5, 2, 1)};
    FOR_SEEDS(600) {
        test_rng rng = test_rng_from(seed);
        double depth = PICK(&rng, 2e-4, 6e-4, -1e-6);
        // The foot of the mover passes level through the tip of the blade.
        carom_vec delta = VEC(4, 0, test_between(&rng, -4, 4));
        carom_vec foot = carom_add_scaled(VEC(0, -depth, 0), delta, -0.5);
        carom_placed mover = at(movers[seed % 3], carom_add(foot, VEC(0, 1, 0)));
        bool hit = sweep_hits(mover, delta, at(targets[seed / 3 % 2], CAROM_VEC_ZERO));
        assert_holds(hit == (depth > 0));
    }
}

TEST(a_ray_meets_the_side_of_a_heightfield) {
    carom_placed ground = at(floor_of(FLOOR_HEIGHTFIELD, 0), VEC(0, 0, 0));
    const carom_vec sides[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t i = 0; i < 4; i++) {
        carom_vec from = carom_add_scaled(VEC(0, -500, 0), sides[i], 6);
        carom_impact impact = must_hit(ground, from, carom_scale(sides[i], -4));
        assert_near(impact.fraction, 0.5, 1e-12);
        assert_true(carom_equal(impact.normal, sides[i]) && impact.triangle == CAROM_NO_INDEX);
    }
}

TEST(no_seam_or_seam_catches_a_sweep) {
    carom_vec crate[8];
    carom_bounds_corners((carom_bounds){{-0.4, -0.4, -0.4}, {0.4, 0.4, 0.4}}, NULL, crate);
    carom_shape *movers[] = {box_of(0.8, 0.8, 0.8), ball_of(0.4), capsule_of(0.4, 0.8),
                             hull_of(crate, 8)};
    carom_shape *floors[2 * FLOOR_KINDS];
    for (int i = 0; i < 2 * FLOOR_KINDS; i++) floors[i] = floor_of(i / 2, i % 2 * 5e-5);
    FOR_SEEDS(480) {
        test_rng rng = test_rng_from(seed);
        carom_vec turn = test_below(&rng, 2) ? test_vec(&rng, 180) : CAROM_VEC_ZERO;
        carom_placed floor =
            posed(floors[seed % 6], test_vec(&rng, PICK(&rng, 0, 9e6)), turn, VEC(1, 1, 1));
        carom_vec start =
            carom_add(floor.position, carom_mat_apply(&floor.basis, VEC(-3.5, 0.4, -3.5)));
        if (seed % 6 >= 2) start = carom_add_scaled(start, floor.basis.y, seed % 2 * 4.99e-5);
        carom_placed mover = posed(movers[seed / 6 % 4], start, turn, VEC(1, 1, 1));
        carom_vec along = carom_mat_apply(&floor.basis, VEC(7, 0, PICK(&rng, 0, 7, 2.3)));
        if (seed % 6 < 2 || seed % 2 == 0) assert_holds(!sweep_hits(mover, along, floor));
        assert_holds(!sweep_hits(mover, floor.basis.y, floor));
        assert_holds(sweep_hits(mover, carom_add_scaled(along, floor.basis.y, -0.01), floor));
    }
}

TEST(no_seam_of_a_turned_floor_catches_a_ray_that_starts_on_it) {
    carom_shape *floors[] = {floor_of(FLOOR_COMPOUND, 0), floor_of(FLOOR_COMPOUND, 5e-5),
                             floor_of(FLOOR_MESH, 0), floor_of(FLOOR_HEIGHTFIELD, 0)};
    FOR_SEEDS(1000) {
        test_rng rng = test_rng_from(seed);
        carom_vec position = test_vec(&rng, PICK(&rng, 0, 9e6));
        carom_placed floor = posed(floors[seed % 4], position, test_vec(&rng, 180), VEC(1, 1, 1));
        carom_vec start = VEC(-3.5, 0, PICK(&rng, -3.5, -3.2));
        carom_vec from = carom_add(position, carom_mat_apply(&floor.basis, start));
        carom_vec along = carom_mat_apply(&floor.basis, VEC(9, 0, PICK(&rng, 0, 9, 2.3)));
        assert_holds(!ray_hits(floor, from, along));
    }
}

TEST(an_edge_higher_than_a_seam_stops_a_sweep) {
    carom_placed floor = at(floor_of(FLOOR_COMPOUND, 2e-4), VEC(0, 0, 0));
    carom_placed crate = at(box_of(0.8, 0.8, 0.8), VEC(-3.5, 0.4, -3.5));
    carom_impact impact;
    assert_true(carom_pair_sweep(&crate, VEC(1, 0, 0), &floor, 1, &impact));
    assert_near(impact.fraction, 0.1, 1e-9);
    assert_vec_near(impact.normal, -1, 0, 0, 0);
    assert_int_equal(impact.part, 1);
    assert_true(sweep_hits(at(ball_of(0.4), crate.position), VEC(1, 0, 0), floor));
}

TEST(nothing_is_small_enough_to_drop_through_a_seam) {
    carom_shape *movers[] = {ball_of(1e-5),   box_of(1e-4, 1e-4, 1e-4), capsule_of(0, 1),
                             box_of(0, 1, 1), box_of(1, 0, 1),          box_of(0, 0, 0)};
    for (size_t i = 0; i < FLOOR_KINDS * CAROM_COUNT_OF(movers); i++) {
        carom_placed floor = at(floor_of(i % FLOOR_KINDS, 0), VEC(0, 0, 0));
        carom_placed mover = at(movers[i / FLOOR_KINDS], VEC(1, 2, 1));
        carom_impact impact;
        assert_true(carom_pair_sweep(&mover, VEC(0, -1000, 0), &floor, 1, &impact));
        assert_near(impact.point.y, 0, 1e-9);
        assert_vec_near(impact.normal, 0, 1, 0, 1e-9);
    }
}

TEST(a_flat_piece_that_starts_on_a_heightfield_hits_only_heading_down) {
    carom_shape *field = floor_of(FLOOR_HEIGHTFIELD, 0);
    carom_shape *card = box_of(0.5, 0, 0.5);
    FOR_SEEDS(50) {
        test_rng rng = test_rng_from(seed);
        carom_vec turn = test_vec(&rng, 180);
        carom_placed ground = posed(field, CAROM_VEC_ZERO, turn, VEC(1, 1, 1));
        carom_placed mover = posed(card, carom_scale(ground.basis.x, 1.3), turn, VEC(1, 1, 1));
        assert_holds(sweep_hits(mover, carom_negate(ground.basis.y), ground));
        assert_holds(!sweep_hits(mover, ground.basis.y, ground));
    }
}

TEST(a_compound_of_one_convex_part_sweeps_as_that_part) {
    carom_placed floor = at(floor_of(FLOOR_MESH, 0), CAROM_VEC_ZERO);
    for (int radius = 0; radius < 2; radius++) {
        carom_shape *wrapped = compound_of(&(carom_part){ball_of(radius), {1, 2, 0}}, 1);
        assert_true(carom_shape_describe(wrapped)->convex);
        carom_placed mover = at(wrapped, VEC(0, 3, 0));
        carom_impact impact;
        assert_true(carom_pair_sweep(&mover, VEC(0, -10, 0), &floor, 1, &impact));
        assert_near(impact.fraction, (5 - radius) / 10.0, 1e-12);
        assert_vec_near(impact.point, 1, 0, 0, 1e-9);
    }
}

TEST(a_crate_that_touches_at_a_corner_sweeps_along_or_away_freely) {
    carom_shape *cube = box_of(1, 1, 1);
    for (int i = 0; i < 27; i++) {
        const int way[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        bool hit =
            sweep_hits(at(cube, VEC(1, 1, 1)), VEC(way[0], way[1], way[2]), at(cube, VEC(0, 0, 0)));
        assert_int_equal(hit, i == 0);
    }
}

TEST(a_tiny_ball_lands_exactly_on_a_huge_box) {
    carom_placed ground =
        posed(box_of(1e4, 1e4, 1e4), VEC(9e6, 0, 0), VEC(10, 20, 30), VEC(1, 1, 1));
    carom_vec above = carom_mat_apply(&ground.basis, VEC(4321, 5010.0005, -1234));
    carom_placed ball = at(ball_of(0.0005), carom_add(ground.position, above));
    carom_impact impact;
    assert_true(carom_pair_sweep(&ball, carom_scale(ground.basis.y, -20), &ground, 1, &impact));
    assert_near(20 * impact.fraction, 10, CAROM_PRECISION);
    assert_near(carom_distance(impact.normal, ground.basis.y), 0, 1e-14);
}

TEST(a_mirrored_shape_collides_as_its_image_with_outward_normals) {
    const carom_vec wedge[] = {{0, 0, -1}, {0, 0, 1}, {2, 0, -1}, {2, 0, 1}, {0, 2, -1}, {0, 2, 1}};
    carom_shape *hull = hull_of(wedge, 6);
    const carom_shape_info *info = carom_shape_describe(hull);
    carom_shape *shapes[] = {hull, compound_of(&(carom_part){hull}, 1),
                             mesh_of(info->vertices, 6, info->triangles, info->triangle_count)};
    for (size_t i = 0; i < CAROM_COUNT_OF(shapes); i++) {
        carom_placed image = posed(shapes[i], VEC(0, 0, 0), VEC(0, 0, 0), VEC(-1, 1, 1));
        carom_impact impact = must_hit(image, VEC(-0.5, 5, 0.1), VEC(0, -9, 0));
        assert_vec_near(impact.point, -0.5, 1.5, 0.1, 1e-9);
        assert_vec_near(impact.normal, -sqrt(0.5), sqrt(0.5), 0, 1e-12);
        assert_false(ray_hits(image, VEC(0.5, 5, 0), VEC(0, -9, 0)));
    }
}

TEST(a_hit_names_the_callers_triangle_past_flat_and_doubled_ones) {
    const carom_vec vertices[] = {
        {0, 0, 0}, {0.1, 0.2, 0.3}, {0.3, 0.6, 0.9}, {0, 0, 4}, {4, 0, 0}};
    const uint32_t triangles[] = {0, 0, 0, 0, 1, 2, 3, 4, 3, 0, 3, 4, 0, 3, 4};
    carom_placed mesh = at(mesh_of(vertices, 5, triangles, 5), VEC(0, 0, 0));
    assert_int_equal(must_hit(mesh, VEC(0.2, 1, 0.6), VEC(0, -2, 0)).triangle, 3);
    carom_placed ball = at(ball_of(0.1), VEC(0.2, 1, 0.6));
    carom_impact impact;
    assert_true(carom_pair_sweep(&ball, VEC(0, -2, 0), &mesh, 1, &impact));
    assert_int_equal(impact.triangle, 3);
    assert_near(impact.fraction, 0.45, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE(rays_down_every_grid_line_and_vertex_of_a_heightfield_hit),
        SCENE(no_ray_leaves_a_closed_mesh_by_a_vertex_or_an_edge),
        SCENE(a_ray_starts_inside_a_solid_but_never_inside_a_mesh),
        SCENE(a_ray_down_a_seam_hits_and_one_along_the_top_does_not),
        SCENE(a_ray_from_the_rim_of_a_solid_hits_down_its_side_but_not_across_its_top),
        SCENE(a_thin_shape_hits_an_edge_that_it_cuts_deeper_than_a_seam),
        SCENE(a_ray_meets_the_side_of_a_heightfield),
        SCENE(no_seam_or_seam_catches_a_sweep),
        SCENE(no_seam_of_a_turned_floor_catches_a_ray_that_starts_on_it),
        SCENE(an_edge_higher_than_a_seam_stops_a_sweep),
        SCENE(nothing_is_small_enough_to_drop_through_a_seam),
        SCENE(a_flat_piece_that_starts_on_a_heightfield_hits_only_heading_down),
        SCENE(a_compound_of_one_convex_part_sweeps_as_that_part),
        SCENE(a_crate_that_touches_at_a_corner_sweeps_along_or_away_freely),
        SCENE(a_tiny_ball_lands_exactly_on_a_huge_box),
        SCENE(a_mirrored_shape_collides_as_its_image_with_outward_normals),
        SCENE(a_hit_names_the_callers_triangle_past_flat_and_doubled_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
