// Which meshes are closed, what they hold, and how they overlap as volumes.
#include "scene.h"
#include "specimen.h"
#include "trial.h"

enum { MOST_CORNERS = 6000 };

/// Triangles that share no vertex, each wound at random.
typedef struct {
    test_rng rng;
    carom_vec corners[MOST_CORNERS];
    uint32_t indices[MOST_CORNERS];
    uint32_t count;
} soup;

static void add_triangle(soup *s, carom_vec a, carom_vec b, carom_vec c) {
    bool flipped = test_below(&s->rng, 2);
    const carom_vec corners[] = {a, flipped ? c : b, flipped ? b : c};
    for (int i = 0; i < 3; i++, s->count++) {
        s->corners[s->count] = corners[i];
        s->indices[s->count] = s->count;
    }
}

static void add_box(soup *s, carom_vec min, carom_vec max) {
    carom_vec corners[8];
    carom_bounds_corners((carom_bounds){min, max}, NULL, corners);
    for (const uint32_t *t = box_triangles; t < box_triangles + 36; t += 3)
        add_triangle(s, corners[t[0]], corners[t[1]], corners[t[2]]);
}

static carom_placed solid(const carom_shape *shape, carom_vec position) {
    carom_placed placed = at(shape, position);
    placed.solid = true;
    return placed;
}

static carom_placed solid_of(const soup *s) {
    return solid(mesh_of(s->corners, s->count, s->indices, s->count / 3), CAROM_VEC_ZERO);
}

static bool is_closed(carom_placed placed) {
    return carom_shape_describe(placed.shape)->closed;
}

TEST(a_mesh_is_closed_if_no_edge_is_open) {
    static soup s;
    add_box(&s, VEC(0, 0, 0), VEC(1, 2, 3));
    carom_placed box = solid_of(&s);
    assert_true(is_closed(box));
    add_triangle(&s, VEC(0, 0, 0), VEC(0, 0, 0), VEC(5, 5, 5));
    assert_true(is_closed(solid_of(&s)));
    s.count -= 6;
    carom_placed open = solid_of(&s);
    assert_false(is_closed(open));
    assert_false(carom_placed_holds(&open, VEC(0.5, 1, 1)));

    s.count = 0;
    for (int side = 0; side < 2; side++) add_triangle(&s, VEC(0, 0, 0), VEC(1, 0, 0), VEC(0, 1, 1));
    assert_false(is_closed(solid_of(&s)));

    const carom_part parts[] = {{(carom_shape *)open.shape},
                                {(carom_shape *)box.shape, {10, 0, 0}}};
    assert_false(is_closed(at(compound_of(parts, 1), CAROM_VEC_ZERO)));
    carom_placed both = solid(compound_of(parts, 2), CAROM_VEC_ZERO);
    assert_true(is_closed(both) && carom_placed_holds(&both, VEC(10.5, 1, 1)));
    assert_false(carom_placed_holds(&both, VEC(0.5, 1, 1)));
    both.solid = false;
    assert_false(carom_placed_holds(&both, VEC(10.5, 1, 1)));
}

/// The last column is not quite where the first is, as sines leave it.
static carom_vec on_torus(int round, int tube) {
    double u = 2 * CAROM_PI * round / 32, v = 2 * CAROM_PI * tube / 24;
    return VEC((3 + cos(v)) * cos(u), sin(v), (3 + cos(v)) * sin(u));
}

TEST(a_torus_holds_its_tube_and_not_its_hole) {
    static soup s;
    for (int i = 0; i < 32 * 24; i++) {
        int u = i / 24, v = i % 24;
        add_triangle(&s, on_torus(u, v), on_torus(u + 1, v), on_torus(u, v + 1));
        add_triangle(&s, on_torus(u + 1, v + 1), on_torus(u + 1, v), on_torus(u, v + 1));
    }
    carom_placed torus = solid_of(&s);
    const carom_vec first_ray = {0.1372, 0.9851, 0.1039};
    unsigned inside = 0;
    FOR_SEEDS(6000) {
        test_rng rng = test_rng_from(seed);
        carom_vec p = carom_mul(test_vec(&rng, 4), VEC(1, 0.3, 1));
        if (seed % 2) // Its ray goes through a vertex.
            p = carom_add_scaled(s.corners[test_below(&rng, s.count)], first_ray,
                                 -test_between(&rng, 0, 2));
        double depth = 1 - hypot(hypot(p.x, p.z) - 3, p.y);
        if (fabs(depth) > 0.04) assert_holds(carom_placed_holds(&torus, p) == (depth > 0));
        inside += depth > 0.04;
    }
    assert_in_range(inside, 1500, 4000);
}

TEST(shells_that_meet_are_united_and_one_within_another_is_a_cavity) {
    static soup s;
    add_box(&s, VEC(0, 0, 0), VEC(4, 4, 4));
    add_box(&s, VEC(1, 1, 1), VEC(3, 3, 3));             // A cavity,
    add_box(&s, VEC(1.5, 1.5, 1.5), VEC(2.5, 2.5, 2.5)); // with an island in it.
    add_box(&s, VEC(10, 0, 0), VEC(14, 1, 1));
    add_box(&s, VEC(10, 0, 0), VEC(11, 1, 4)); // Through the last, and sharing an edge.
    add_box(&s, VEC(20, 0, 0), VEC(21, 1, 1));
    add_box(&s, VEC(21, 0, 0), VEC(22, 1, 1)); // Sharing a face.
    carom_placed all = solid_of(&s);
    const carom_vec in[] = {
        {0.5, 2, 2},    {2, 2, 2},      {10.5, 0.5, 0.5}, {11, 0.5, 0.5},
        {13, 0.5, 0.5}, {10.5, 0.5, 3}, {21, 0.5, 0.5},   {21 + 5e-7, 0.3, 0.5}};
    const carom_vec out[] = {{1.2, 2, 2}, {-1, 2, 2}, {12, 0.5, 2}, {0, 2, 2}, {21, 1, 0.5}};
    carom_shape *dot = ball_of(0);
    for (size_t i = 0; i < CAROM_COUNT_OF(in) + CAROM_COUNT_OF(out); i++) {
        bool want = i < CAROM_COUNT_OF(in);
        carom_placed point = at(dot, want ? in[i] : out[i - CAROM_COUNT_OF(in)]);
        assert_int_equal(carom_pair_overlaps(&point, &all), want);
    }
    tally seen = walk(at(dot, VEC(19, 0.5, 0.5)), VEC(0.5, 0, 0), 8, all);
    assert_true(seen.begins == 1 && seen.ends == 1);
}

TEST(a_ball_that_goes_through_a_volume_begins_and_ends_once) {
    carom_placed zone = solid(box_mesh_of(4, 4, 4), CAROM_VEC_ZERO);
    carom_placed ball = at(ball_of(0.25), VEC(-4, 0, 0));
    for (int steps = 1; steps <= 64; steps *= 4) {
        tally seen = walk(ball, VEC(8.0 / steps, 0, 0), steps, zone);
        assert_true(seen.begins == 1 && seen.ends == 1);
        assert_near(seen.first_begin * 8 / steps, 1.75, 2e-6);
        assert_near(seen.last_end * 8 / steps, 6.25, 2e-6);
    }
    ball.position = VEC(0, 1, 0.5);
    carom_gap gap = carom_pair_gap(&ball, &zone);
    assert_near(gap.distance, -1.25, 1e-9);
    assert_vec_near(gap.normal, 0, 1, 0, 1e-9);
    zone.solid = false;
    assert_near(carom_pair_gap(&ball, &zone).distance, 0.75, 1e-9);
    assert_int_equal(walk(at(ball.shape, VEC(-4, 0, 0)), VEC(1, 0, 0), 8, zone).begins, 2);
}

TEST(volumes_on_a_grid_overlap_just_when_their_insides_do) {
    carom_shape *cube = box_mesh_of(2, 2, 2), *small = box_mesh_of(1, 1, 1);
    FOR_SEEDS(2 * 7 * 7 * 7) {
        carom_vec offset = {seed % 7 - 3.0, seed / 7 % 7 - 3.0, seed / 49 % 7 - 3.0};
        bool is_small = seed / 343 % 2;
        if (is_small) offset = carom_scale(offset, 0.5);
        carom_placed a = solid(is_small ? small : cube, offset), b = solid(cube, CAROM_VEC_ZERO);
        bool want = carom_largest(offset) < (is_small ? 1.5 : 2);
        assert_holds(carom_pair_overlaps(&a, &b) == want && carom_pair_overlaps(&b, &a) == want);
    }
    tally seen = walk(solid(cube, VEC(-3, 0, 0)), VEC(1, 0, 0), 6, solid(cube, CAROM_VEC_ZERO));
    assert_true(seen.begins == 1 && seen.ends == 1);
    carom_placed inner = at(small, VEC(0.1, 0, 0)), room = at(cube, CAROM_VEC_ZERO);
    inner.solid = true;
    assert_false(carom_pair_overlaps(&inner, &room));
    assert_near(carom_pair_gap(&inner, &room).distance, 0.4, 1e-9);
}

TEST(a_peg_that_just_fits_does_not_overlap) {
    static soup s;
    add_box(&s, VEC(-3, -1, -1), VEC(-1, 1, 1));
    add_box(&s, VEC(1, -1, -1), VEC(3, 1, 1));
    carom_placed slot = solid_of(&s), peg = solid(box_mesh_of(2, 2, 2), VEC(0, 0.5, 0));
    assert_false(carom_pair_overlaps(&peg, &slot));
    peg.position.x = 1e-4;
    assert_true(carom_pair_overlaps(&peg, &slot));
}

TEST(the_gap_to_a_volume_is_that_to_the_solid) {
    static specimen a, b;
    unsigned overlaps = 0;
    FOR_SEEDS(1600) {
        test_rng rng = test_rng_from(seed);
        specimen_make(&rng, seed % SPECIMEN_KINDS, true, CAROM_VEC_ZERO, &a);
        specimen_make(&rng, CAROM_SHAPE_HULL, false, CAROM_VEC_ZERO, &b);
        specimen_make_volume(&rng, &b);
        double want = specimen_gap(&a, CAROM_VEC_ZERO, 0, &b);
        double gap = carom_pair_gap(&a.placed, &b.placed).distance;
        if (want > 0) assert_within(gap - want, -CAROM_NOISE, CAROM_NOISE);
        if (want < 0) assert_within(gap, -INFINITY, CAROM_NOISE);
        if (fabs(want) > 1e-5)
            assert_holds(carom_pair_overlaps(&a.placed, &b.placed) == (want < 0));
        overlaps += want < 0;
        carom_shape_release(a.shape);
        carom_shape_release(b.shape);
    }
    assert_in_range(overlaps, 200, 1200);
}

TEST(a_refused_allocation_in_a_closed_mesh_leaks_nothing) {
    static soup s;
    add_box(&s, VEC(0, 0, 0), VEC(1, 1, 1));
    for (size_t refuse = 1, requests = 1; refuse <= requests; refuse++) {
        test_memory memory = {.refuse = refuse};
        carom_allocator allocator = test_allocator(&memory);
        carom_shape *shape = NULL;
        if (carom_shape_mesh(&allocator, carom_points_from(s.corners, s.count), s.indices, 12,
                             &shape, NULL) == CAROM_OK) {
            carom_placed placed = solid(shape, CAROM_VEC_ZERO);
            assert_true(carom_placed_holds(&placed, VEC(0.5, 0.5, 0.5)));
        }
        requests = memory.requests + (shape == NULL);
        carom_shape_release(shape);
        assert_int_equal(memory.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE(a_mesh_is_closed_if_no_edge_is_open),
        SCENE(a_torus_holds_its_tube_and_not_its_hole),
        SCENE(shells_that_meet_are_united_and_one_within_another_is_a_cavity),
        SCENE(a_ball_that_goes_through_a_volume_begins_and_ends_once),
        SCENE(volumes_on_a_grid_overlap_just_when_their_insides_do),
        SCENE(a_peg_that_just_fits_does_not_overlap),
        cmocka_unit_test(the_gap_to_a_volume_is_that_to_the_solid),
        cmocka_unit_test(a_refused_allocation_in_a_closed_mesh_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
