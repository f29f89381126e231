// What a big hull answers from its maps and measures, against a visit to every vertex and face.
#include "shape/convex/core.h"
#include "trial.h"

enum { MOST_POINTS = 700, DIRECTIONS = 200 };

/// Balls, cylinders, cones, discs, domes and lattices; some thin, turned or far from their origin.
static carom_hull make_hull(unsigned seed, test_rng *rng) {
    carom_vec points[MOST_POINTS];
    size_t count = 30 + test_below(rng, MOST_POINTS - 30);
    carom_vec size = {PICK(rng, 1, 1, 1e-3, 300), 1, PICK(rng, 1, 1, 0.3)};
    carom_vec offset = test_vec(rng, PICK(rng, 0, 0, 1, 1e5));
    carom_quat turn = test_below(rng, 2) ? CAROM_QUAT_IDENTITY : test_rotation(rng);
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * CAROM_PI * (double)(i - i % 2) / (double)count;
        carom_vec p = test_direction(rng), rim = {cos(angle), 0, sin(angle)};
        const carom_vec kinds[] = {p,
                                   {rim.x, i % 2 ? 1 : -1, rim.z},
                                   i == 0 ? (carom_vec){0, 1, 0} : rim,
                                   rim,
                                   {p.x, -1e-3 * (p.x * p.x + p.z * p.z), p.z},
                                   {round(6 * p.x), round(6 * p.y), round(6 * p.z)}};
        points[i] = carom_add(offset, carom_quat_rotate(turn, carom_mul(kinds[seed % 6], size)));
    }
    carom_hull hull;
    assert_ok(carom_hull_build(NULL, carom_points_from(points, count), &hull, NULL));
    return hull;
}

static carom_convex piece_of(const carom_hull *hull, test_rng *rng) {
    double size = PICK(rng, 1, 1, -1, 0.01, 40);
    carom_vec scale = {size * PICK(rng, 1, 1, -1, 3), size, size};
    carom_quat turn = test_below(rng, 2) ? CAROM_QUAT_IDENTITY : test_rotation(rng);
    return (carom_convex){CAROM_CORE_HULL, 0, test_vec(rng, 2), carom_mat_from(turn, scale), hull};
}

/// Ties lie along the normals of faces, and the borders of cells along the ways of a lattice.
static carom_vec hard_direction(const carom_convex *piece, test_rng *rng) {
    uint32_t face = test_below(rng, (uint32_t)piece->hull->face_count);
    const carom_vec ways[] = {test_direction(rng), carom_convex_face_normal(piece, face),
                              carom_mat_apply(&piece->axes, grid_vec(rng, 4, 1))};
    carom_vec way = carom_normalized(ways[test_below(rng, 3)]);
    return carom_add(way, test_vec(rng, PICK(rng, 0, 0, 1e-16, 1e-9)));
}

TEST(the_support_point_is_the_first_of_the_furthest_vertices) {
    FOR_SEEDS(120) {
        test_rng rng = test_rng_from(seed);
        carom_hull hull = make_hull(seed, &rng);
        carom_convex piece = piece_of(&hull, &rng);
        for (int trial = 0; trial < DIRECTIONS; trial++) {
            carom_vec way = carom_scale(hard_direction(&piece, &rng), PICK(&rng, 1, 1e-200, 1e9));
            carom_vec local = carom_mat_apply_transposed(&piece.axes, way), best = hull.vertices[0];
            for (size_t i = 1; i < hull.vertex_count; i++)
                if (carom_dot(hull.vertices[i], local) > carom_dot(best, local))
                    best = hull.vertices[i];
            assert_holds(
                carom_equal(carom_core_support(&piece, way), carom_mat_apply(&piece.axes, best)));
        }
        carom_hull_free(NULL, &hull);
    }
}

TEST(the_faces_near_a_direction_are_all_listed) {
    FOR_SEEDS(120) {
        test_rng rng = test_rng_from(seed);
        carom_hull hull = make_hull(seed, &rng);
        carom_convex piece = piece_of(&hull, &rng);
        for (int trial = 0; trial < DIRECTIONS / 10; trial++) {
            carom_vec way = hard_direction(&piece, &rng);
            carom_shortlist near = carom_convex_faces_near(&piece, way);
            double nearest = carom_dot(carom_convex_nearest_face(&piece, way), way);
            for (size_t face = 0, place = 0; face < hull.face_count; face++) {
                double cosine = carom_dot(carom_convex_face_normal(&piece, face), way);
                bool listed = place < near.count && carom_shortlist_at(near, place) == face;
                place += listed;
                assert_holds(cosine <= nearest && (listed || cosine < CAROM_NEAR_FACE));
            }
        }
        carom_hull_free(NULL, &hull);
    }
}

TEST(the_faces_whose_planes_pass_near_a_point_of_the_surface_are_all_listed) {
    size_t short_lists = 0;
    FOR_SEEDS(120) {
        test_rng rng = test_rng_from(seed);
        carom_hull hull = make_hull(seed, &rng);
        carom_convex piece = piece_of(&hull, &rng);
        for (int trial = 0; trial < DIRECTIONS / 20; trial++) {
            const uint32_t *corners =
                &hull.triangles[3 * test_below(&rng, (uint32_t)hull.triangle_count)];
            carom_vec point = carom_core_vertex(&piece, corners[0]);
            for (int k = 1; k < 3; k++)
                point = carom_lerp(point, carom_core_vertex(&piece, corners[k]),
                                   PICK(&rng, 0, 0.01, 0.5));
            double margin = carom_convex_inradius(&piece) * PICK(&rng, 1e-5, 1e-3, 3.9e-3, 0.1);
            carom_shortlist near = carom_convex_faces_at(&piece, point, margin);
            short_lists += near.count < hull.face_count / 8;
            for (size_t face = 0, place = 0; face < hull.face_count; face++) {
                carom_vec normal = carom_convex_face_normal(&piece, face);
                bool listed = place < near.count && carom_shortlist_at(near, place) == face;
                place += listed;
                assert_holds(listed ||
                             carom_convex_extent(&piece, normal) - carom_dot(point, normal) >
                                 margin);
            }
        }
        carom_hull_free(NULL, &hull);
    }
    assert_true(short_lists > 100);
}

TEST(bounds_are_tight_and_the_coarse_piece_and_the_inner_ball_hold) {
    FOR_SEEDS(120) {
        test_rng rng = test_rng_from(seed);
        carom_hull hull = make_hull(seed, &rng);
        carom_convex piece = piece_of(&hull, &rng), coarse = carom_convex_coarse(&piece);
        carom_bounds got = carom_convex_bounds(&piece);
        carom_bounds want = {carom_splat(INFINITY), carom_splat(-INFINITY)};
        for (size_t i = 0; i < hull.vertex_count; i++) {
            carom_vec vertex = carom_core_vertex(&piece, i);
            want = carom_bounds_union(want, (carom_bounds){vertex, vertex});
        }
        assert_holds(carom_equal(got.min, want.min) && carom_equal(got.max, want.max));
        double inradius = carom_convex_inradius(&piece), least = INFINITY;
        double rounding = 1e-9 * (carom_largest(want.min) + carom_largest(want.max));
        for (size_t face = 0; face < hull.face_count; face++) {
            carom_vec way = carom_convex_face_normal(&piece, face);
            double extent = carom_convex_extent(&piece, way);
            assert_holds(carom_convex_extent(&coarse, way) >= extent - rounding);
            least = fmin(least, extent - carom_dot(carom_convex_middle(&piece), way));
        }
        assert_within(inradius, 0, least + rounding);
        if (seed % 6 == 0) assert_within(inradius, least - rounding, INFINITY);
        carom_hull_free(NULL, &hull);
    }
}

TEST(a_round_hull_lists_few_vertices_and_leaks_nothing_when_memory_runs_out) {
    carom_vec points[MOST_POINTS];
    test_rng rng = test_rng_from(1);
    for (int i = 0; i < MOST_POINTS; i++) points[i] = test_direction(&rng);
    bool built = false;
    for (size_t refuse = 1; !built; refuse++) {
        test_memory memory = {.refuse = refuse};
        carom_allocator allocator = test_allocator(&memory);
        carom_support_map map;
        built = carom_support_map_build(&allocator, points, MOST_POINTS, 0, &map);
        assert_int_equal(built, memory.requests < refuse);
        for (int i = 0; built && i < MOST_POINTS; i++)
            assert_in_range(carom_support_map_find(&map, MOST_POINTS, points[i]).count, 1, 20);
        carom_support_map_free(&allocator, &map);
        assert_int_equal(memory.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_support_point_is_the_first_of_the_furthest_vertices),
        cmocka_unit_test(the_faces_near_a_direction_are_all_listed),
        cmocka_unit_test(the_faces_whose_planes_pass_near_a_point_of_the_surface_are_all_listed),
        cmocka_unit_test(bounds_are_tight_and_the_coarse_piece_and_the_inner_ball_hold),
        cmocka_unit_test(a_round_hull_lists_few_vertices_and_leaks_nothing_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
