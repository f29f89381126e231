// Searches of shapes large enough to need their trees, against every piece taken in turn.
#include "scene.h"
#include "trial.h"

enum { SIDE = 41, SAMPLES = SIDE * SIDE, PARTS = 300, MOST_PIECES = 4000 };

typedef struct {
    carom_convex pieces[MOST_PIECES];
    size_t count;
} gathered;

static bool gather(void *context, const carom_convex *piece) {
    gathered *all = context;
    assert_true(all->count < MOST_PIECES);
    all->pieces[all->count++] = *piece;
    return true;
}

static double gather_along(void *context, const carom_convex *piece, double limit) {
    gather(context, piece);
    return limit;
}

static bool stop(void *context, __attribute__((unused)) const carom_convex *piece) {
    ++*(int *)context;
    return false;
}

static void make_shapes(carom_shape *shapes[3]) {
    static double heights[SAMPLES];
    static carom_vec vertices[SAMPLES];
    static uint32_t triangles[3 * SAMPLES];
    static carom_part parts[PARTS];
    test_rng rng = test_rng_from(0);
    carom_shape *kinds[] = {aabb_of(3, 0.2, 0.2), box_of(1, 2, 0.5)};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        heights[i] = test_between(&rng, -1, 1);
        vertices[i] =
            i % 3 == 0 ? test_vec(&rng, 10) : carom_add(vertices[i - 1], test_vec(&rng, 2));
        triangles[i] = i;
        parts[i % PARTS] = (carom_part){kinds[i % 2], vertices[i], test_rotation(&rng)};
    }
    shapes[0] = field_of(heights, SIDE, SIDE, VEC(20, 1, 20));
    shapes[1] = mesh_of(vertices, SAMPLES, triangles, SAMPLES / 3);
    shapes[2] = compound_of(parts, PARTS);
}

static size_t times_in(const gathered *found, const carom_convex *piece) {
    size_t times = 0;
    for (size_t i = 0; i < found->count; i++)
        times +=
            found->pieces[i].part == piece->part && found->pieces[i].triangle == piece->triangle;
    return times;
}

TEST(a_search_reports_once_each_piece_that_it_meets) {
    static gathered all;
    static gathered still;
    static gathered moving;
    carom_shape *shapes[3];
    make_shapes(shapes);
    const carom_bounds everywhere = {carom_splat(-INFINITY), carom_splat(INFINITY)};
    const size_t totals[3] = {2 * (SIDE - 1) * (SIDE - 1) + 8 * (SIDE - 1), SAMPLES / 3, PARTS};
    FOR_SEEDS(240) {
        test_rng rng = test_rng_from(seed);
        carom_vec origin = test_vec(&rng, PICK(&rng, 0, 9e6));
        carom_vec turn = test_vec(&rng, PICK(&rng, 0, 180));
        carom_placed placed = posed(shapes[seed % 3], origin, turn, VEC(PICK(&rng, 1, -2), 1, 1));
        carom_vec half = carom_vec_abs(test_vec(&rng, PICK(&rng, 0.1, 3)));
        carom_convex probe = {CAROM_CORE_BOX, .center = test_vec(&rng, 12),
                              .axes = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
        carom_bounds box = carom_convex_bounds(&probe);
        carom_vec delta = carom_sub(test_vec(&rng, 12), probe.center);
        all.count = still.count = moving.count = 0;
        assert_true(carom_placed_pieces(&placed, origin, everywhere, gather, &all));
        assert_int_equal(all.count, totals[seed % 3]);
        assert_true(carom_placed_pieces(&placed, origin, box, gather, &still));
        carom_placed_pieces_along(&placed, origin, box, delta, 1, gather_along, &moving);
        double nearest = INFINITY;
        for (size_t i = 0; i < all.count; i++) {
            const carom_convex *piece = &all.pieces[i];
            double gap = carom_convex_gap(&probe, piece).distance;
            nearest = fmin(nearest, gap);
            // The two halves of a wall depend on how far down it goes.
            if (seed % 3 == 0 && piece->triangle >= 2 * (SIDE - 1) * (SIDE - 1)) continue;
            if (gap <= 0) assert_holds(times_in(&still, piece) == 1);
            if (carom_convex_cast(&probe, delta, piece, 0, 1) <= 1)
                assert_holds(times_in(&moving, piece) == 1);
        }
        carom_shape *shape = NULL;
        assert_ok(carom_shape_box(NULL, box, &shape, NULL));
        carom_placed mover = at(shape, origin);
        double gap = carom_pair_gap(&mover, &placed).distance;
        if (seed % 3 > 0 || !carom_pair_overlaps(&mover, &placed))
            assert_within(gap - nearest, -1e-7, 1e-7);
        carom_shape_release(shape);
        int visits = 0;
        assert_false(carom_placed_pieces(&placed, origin, everywhere, stop, &visits));
        assert_int_equal(visits, 1);
    }
}

/// A rough grid round `center`, with vertices that are multiples of `step`.
static carom_shape *grid_mesh(test_rng *rng, carom_vec center, double step) {
    enum { CELLS = 20, ROW = CELLS + 1 };
    carom_vec vertices[ROW * ROW];
    uint32_t triangles[6 * CELLS * CELLS];
    size_t count = 0;
    for (uint32_t i = 0; i < ROW * ROW; i++) {
        uint32_t row = i / ROW;
        carom_vec steps =
            VEC(4.0 * (i % ROW) - 2 * CELLS, test_below(rng, 4), 4.0 * row - 2 * CELLS);
        vertices[i] = carom_add_scaled(center, steps, step);
        const uint32_t halves[6] = {i, i + ROW, i + 1, i + 1, i + ROW, i + ROW + 1};
        for (int j = 0; j < 6 && row < CELLS && i % ROW < CELLS; j++)
            triangles[count++] = halves[j];
    }
    return mesh_of(vertices, CAROM_COUNT_OF(vertices), triangles, count / 3);
}

TEST(a_cast_on_a_large_mesh_finds_the_first_of_all_its_triangles) {
    static gathered all;
    const carom_bounds everywhere = {carom_splat(-INFINITY), carom_splat(INFINITY)};
    carom_shape *dot = ball_of(0);
    carom_shape *ball = ball_of(0.25);
    FOR_SEEDS(24) {
        test_rng rng = test_rng_from(seed);
        carom_vec center = carom_splat(PICK(&rng, 0, 1024, 9e6));
        carom_placed mesh = at(grid_mesh(&rng, center, seed % 2 ? 0.25 : 0.3), CAROM_VEC_ZERO);
        all.count = 0;
        carom_placed_pieces(&mesh, center, everywhere, gather, &all);
        assert_int_equal(all.count, carom_shape_describe(mesh.shape)->triangle_count);
        for (int cast = 0; cast < 40; cast++) {
            // Aimed at a vertex, where culling by floats has the least room for error.
            carom_vec delta = carom_add(test_vec(&rng, PICK(&rng, 0, 1)), VEC(0, -2, 0));
            delta = carom_scale(delta, PICK(&rng, 1, 100));
            carom_vec aim = all.pieces[test_below(&rng, all.count)].axes.x;
            carom_vec from = carom_add(center, carom_add_scaled(aim, delta, -0.75));
            carom_convex mover = {CAROM_CORE_POINT, cast % 2 * 0.25, carom_sub(from, center)};
            double first = INFINITY;
            for (size_t i = 0; i < all.count; i++)
                first = fmin(first,
                             carom_convex_cast(&mover, delta, &all.pieces[i], CAROM_PRECISION, 1));
            carom_placed placed = at(cast % 2 ? ball : dot, from);
            carom_impact impact;
            assert_holds(carom_pair_sweep(&placed, delta, &mesh, 1, &impact));
            // A ball may brush past one edge, less deep than a seam, on its way to the next.
            assert_within((impact.fraction - first) * carom_length(delta), -1e-6,
                          cast % 2 ? 0.02 : 1e-6);
        }
    }
}

TEST(a_point_is_under_rough_terrain_just_within_its_intervals) {
    carom_shape *shapes[3];
    make_shapes(shapes);
    carom_shape *dot = ball_of(0);
    carom_intervals intervals = {0};
    FOR_SEEDS(200) {
        test_rng rng = test_rng_from(seed);
        carom_placed ground = posed(shapes[0], VEC(0, 0, 0), test_vec(&rng, 5), VEC(1, 2, -1));
        carom_placed point = at(dot, carom_mul(test_vec(&rng, 12), VEC(1, 0.2, 1)));
        carom_vec delta = carom_mul(test_vec(&rng, 24), VEC(1, 0.1, 1));
        assert_true(carom_pair_intervals(NULL, &point, delta, &ground, &intervals));
        for (int sample = 0; sample < 50; sample++) {
            double fraction = test_between(&rng, 0, 1);
            bool within = false;
            for (size_t i = 0; i < intervals.count; i++)
                within = within || (intervals.items[i].enter < fraction &&
                                    fraction < intervals.items[i].leave);
            carom_vec there = carom_add_scaled(point.position, delta, fraction);
            carom_vec sky = carom_add_scaled(there, ground.basis.y, 10);
            carom_impact impact;
            assert_holds(within ==
                         carom_placed_raycast(&ground, sky, carom_sub(there, sky), 1, &impact));
        }
    }
    CAROM_RELEASE(NULL, &intervals);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE(a_search_reports_once_each_piece_that_it_meets),
        SCENE(a_cast_on_a_large_mesh_finds_the_first_of_all_its_triangles),
        SCENE(a_point_is_under_rough_terrain_just_within_its_intervals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
