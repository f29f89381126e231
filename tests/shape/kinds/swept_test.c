// Where placed shapes on curved paths are, what they cover, and which of their pieces are met.
#include "motion.h"
#include "scene.h"
#include "trial.h"

static const carom_vec axes[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                 {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};

static double box_extent(carom_bounds box, carom_vec axis) {
    return fmax(carom_dot(box.min, axis), carom_dot(box.max, axis));
}

static double extent_at(const encounter *e, carom_vec axis, double time) {
    double most = -INFINITY;
    for (int i = 0; i < e->b.count; i++) {
        body shape = specimen_body_at(&e->b, i, &e->sweep_b, e->origin, time);
        most = fmax(most, oracle_extent(&shape, axis));
    }
    return most;
}

TEST(the_swept_reach_holds_the_shape_all_the_way) {
    enum { SAMPLES = 100 };
    static encounter e;
    FOR_SEEDS(800) {
        encounter_make(seed, CAROM_SHAPE_SPHERE, seed % SPECIMEN_KINDS, 2, &e);
        const carom_sweep *sweep = &e.sweep_b;
        carom_vec axis = axes[test_below(&e.rng, 6)];
        double start = carom_dot(carom_sub(e.b.placed.position, e.origin), axis);
        double reach =
            start + box_extent(carom_placed_swept_reach(&e.b.placed, sweep, e.seconds), axis);
        double most = -INFINITY;
        for (int i = 0; i <= SAMPLES; i++)
            most = fmax(most, extent_at(&e, axis, e.seconds * i / SAMPLES));
        assert_within(reach - most, -1e-12, INFINITY);
        const carom_shape_info *info = carom_shape_describe(e.b.shape);
        bool one_motion = carom_is_zero(sweep->spin) ||
                          (carom_is_zero(sweep->velocity) && carom_is_zero(sweep->acceleration));
        if (one_motion && info->kind != CAROM_SHAPE_AABB && info->kind < CAROM_SHAPE_MESH)
            assert_within(reach - most, -1e-12, 0.01);

        carom_placed after = carom_placed_after(&e.b.placed, sweep, e.seconds);
        double end = carom_dot(carom_sub(after.position, e.origin), axis) +
                     box_extent(carom_placed_reach(&after), axis);
        if (!info->surface) assert_within(end - extent_at(&e, axis, e.seconds), -1e-8, 1e-8);
        encounter_free(&e);
    }
}

TEST(a_spin_about_y_adds_no_height) {
    const carom_shape *shapes[] = {box_of(2, 0.1, 1), aabb_of(2, 0.1, 1), floor_of(FLOOR_MESH, 0.1),
                                   floor_of(FLOOR_COMPOUND, 0.1), floor_of(FLOOR_HEIGHTFIELD, 0.1)};
    for (size_t i = 0; i < CAROM_COUNT_OF(shapes); i++) {
        carom_placed placed = at(shapes[i], VEC(1, 2, 3));
        carom_bounds still = carom_placed_reach(&placed);
        carom_sweep sweep = {.spin = {0, 100, 0}, .pivot = {1, 5, 2}};
        carom_bounds box = carom_placed_swept_reach(&placed, &sweep, 1);
        assert_near(box.max.y, still.max.y, 1e-8);
        assert_near(box.min.y, still.min.y, 1e-8);
    }
}

TEST(a_spin_that_moves_no_surface_is_no_turning) {
    carom_vec here = {9e6, 1, 2};
    carom_sweep spin = {.spin = {0, 2, 0}, .pivot = here};
    carom_placed ball = at(ball_of(1), here), box = at(box_of(1, 1, 1), here);
    carom_placed upright = at(capsule_of(0.5, 2), carom_add(here, VEC(0, 4, 0)));
    carom_placed leaning = posed(upright.shape, here, VEC(0, 0, 30), VEC(1, 1, 1));
    assert_false(carom_placed_turns(&ball, &spin));
    assert_false(carom_placed_turns(&upright, &spin));
    assert_true(carom_placed_turns(&leaning, &spin));
    assert_true(carom_placed_turns(&box, &spin));
    spin.spin = carom_scale(leaning.basis.y, 7);
    assert_false(carom_placed_turns(&leaning, &spin));
    spin.pivot.x += 1e-3;
    assert_true(carom_placed_turns(&ball, &spin));
    assert_false(carom_placed_turns(&box, &(carom_sweep){.velocity = {1, 0, 0}}));
}

static double count_piece(void *context, __attribute__((unused)) const carom_moving *piece,
                          __attribute__((unused)) double from, __attribute__((unused)) double to) {
    ++*(int *)context;
    return INFINITY;
}

TEST(a_search_of_a_large_turning_surface_stays_near_the_probe) {
    enum { SIDE = 201 };
    static double heights[SIDE * SIDE];
    carom_placed deck = at(field_of(heights, SIDE, SIDE, VEC(200, 1, 200)), CAROM_VEC_ZERO);
    carom_sweep spin = {.spin = {0, 1, 0}};
    carom_moving ball = {{CAROM_CORE_POINT, 0.5, {80.5, 0.5, 0.5}}, spin};
    int riding = 0, passing = 0, above = 0;
    carom_placed_pieces_swept(&deck, &spin, CAROM_VEC_ZERO, &ball, 0, 1, count_piece, &riding);
    assert_in_range(riding, 2, 18);
    ball.sweep = (carom_sweep){0};
    carom_placed_pieces_swept(&deck, &spin, CAROM_VEC_ZERO, &ball, 0, 1, count_piece, &passing);
    assert_in_range(passing, 2 * 80, 8 * 80); // An arc of 80 m, over cells of 1 m.
    ball.piece.center.y += 1e-3;
    carom_placed_pieces_swept(&deck, &spin, CAROM_VEC_ZERO, &ball, 0, 1, count_piece, &above);
    assert_int_equal(above, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_swept_reach_holds_the_shape_all_the_way),
        SCENE(a_spin_about_y_adds_no_height),
        SCENE(a_spin_that_moves_no_surface_is_no_turning),
        SCENE(a_search_of_a_large_turning_surface_stays_near_the_probe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
