// Times of impact on curved paths, against dense sampling by the oracle.
#include "motion.h"
#include "scene.h"
#include "shape/convex/core.h"
#include "shape/convex/motion_bounds.h"
#include "trial.h"

enum { CONVEX_KINDS = CAROM_SHAPE_MESH };

static carom_moving piece_of(const encounter *e, int which) {
    return which == 0 ? carom_placed_moving_piece(&e->a.placed, &e->sweep_a, e->origin, 0)
                      : carom_placed_moving_piece(&e->b.placed, &e->sweep_b, e->origin, 0);
}

/// How far `a` is beyond `b` along a direction that turns with a frame, from how it is at `since`.
static double separation_at(const encounter *e, carom_vec spin, carom_vec direction, double since,
                            double time) {
    wide n = oracle_sweep_point(&(carom_sweep){.spin = spin}, CAROM_VEC_ZERO, widen(direction),
                                time - since);
    body a = specimen_body_at(&e->a, 0, &e->sweep_a, e->origin, time);
    body b = specimen_body_at(&e->b, 0, &e->sweep_b, e->origin, time);
    return oracle_separation(&a, &b, VEC((double)n.x, (double)n.y, (double)n.z));
}

TEST(no_separation_changes_faster_than_the_bounds_allow) {
    static encounter e;
    FOR_SEEDS(6000) {
        encounter_make(seed, seed % CONVEX_KINDS, seed / CONVEX_KINDS % CONVEX_KINDS, 2, &e);
        carom_moving a = piece_of(&e, 0), b = piece_of(&e, 1);
        a = carom_moving_simplified(&a);
        b = carom_moving_simplified(&b);
        carom_vec spins[] = {a.sweep.spin, b.sweep.spin, CAROM_VEC_ZERO};
        carom_frame frame = carom_frame_of(&a, &b, spins[test_below(&e.rng, 3)]);
        carom_vec n = test_below(&e.rng, 3) ? test_direction(&e.rng) : VEC(0, 1, 0);
        double time = test_between(&e.rng, 0, e.seconds);
        double reach = e.seconds * PICK(&e.rng, 0.003, 0.05, 0.5), step = reach / 3;
        carom_motion_bounds bounds = carom_frame_bounds(&frame, time, reach, seed % 7 ? &n : NULL);
        double s[7];
        for (int i = 0; i < 7; i++)
            s[i] = separation_at(&e, frame.spin, n, time, time + (i - 3) * step);
        for (int i = 1; i < 7; i++) {
            assert_within(fabs(s[i] - s[3]), 0, bounds.travel + 1e-12);
            assert_within(fabs(s[i] - s[i - 1]), 0, bounds.speed * step + 1e-12);
            if (i < 6)
                assert_within(s[i - 1] - 2 * s[i] + s[i + 1], -INFINITY,
                              bounds.outward * step * step + 1e-12);
        }
        encounter_free(&e);
    }
}

typedef struct {
    const carom_moving *probe;
    double gap;
} impact_search;

static double impact_with(void *context, const carom_moving *piece, double from, double to) {
    const impact_search *search = context;
    return carom_convex_time_of_impact(search->probe, piece, search->gap, from, to);
}

/// Through the search for pieces, as a mover would find it. `seconds` if there is none.
static double impact_time(const encounter *e, double gap) {
    carom_moving probe = piece_of(e, 0), padded = probe;
    padded.piece.radius += fmax(gap, 0);
    return carom_placed_pieces_swept(&e->b.placed, &e->sweep_b, e->origin, &padded, 0, e->seconds,
                                     impact_with, &(impact_search){&probe, gap});
}

static bool check_impact(unsigned seed, carom_shape_kind kind, double most_turns, int samples) {
    static encounter e;
    encounter_make(seed, seed % CONVEX_KINDS, kind, most_turns, &e);
    double nearest = encounter_nearest(&e, samples), least = encounter_gap(&e, nearest, INFINITY);
    double start = encounter_gap(&e, 0, INFINITY);
    // Most levels are a hair above the bottom of the deepest dip, which must still be found.
    double gap = least > 0 ? least + PICK(&e.rng, 1.1e-6, 1.1e-6, 1e-3, -1e-7)
                           : PICK(&e.rng, 0, CAROM_SKIN, e.b.terrain ? 0 : -1e-4);
    double time = gap < start - 1e-7 ? impact_time(&e, gap) : -1;
    if (time >= 0) {
        if (least < gap - 1e-6) assert_within(time, 0, nearest);
        if (time < e.seconds)
            assert_within(encounter_gap(&e, time, INFINITY) - gap, -1e-10, CAROM_PRECISION);
        for (int i = 1; i <= samples; i++)
            assert_within(encounter_gap(&e, time * i / samples, gap + 1) - gap, -1e-6, INFINITY);
    }
    encounter_free(&e);
    return time >= 0 && time < e.seconds;
}

TEST(an_impact_on_a_parabola_is_the_first_moment_at_the_gap) {
    unsigned hits = 0;
    FOR_SEEDS(600) hits += check_impact(seed, seed / CONVEX_KINDS % SPECIMEN_KINDS, 0, 12);
    assert_in_range(hits, 150, 500);
}

TEST(an_impact_while_turning_is_the_first_moment_at_the_gap) {
    unsigned hits = 0;
    FOR_SEEDS(600) hits += check_impact(seed, seed / CONVEX_KINDS % SPECIMEN_KINDS, 1, 24);
    FOR_SEEDS(100) hits += check_impact(seed, seed / CONVEX_KINDS % CONVEX_KINDS, 16, 150);
    assert_in_range(hits, 200, 600);
}

static carom_moving moving(const carom_shape *shape, carom_vec position, carom_sweep sweep) {
    carom_placed placed = at(shape, position);
    return carom_placed_moving_piece(&placed, &sweep, CAROM_VEC_ZERO, 0);
}

TEST(a_ball_that_leaves_a_floor_meets_it_again_when_it_lands) {
    carom_moving floor = moving(box_of(100, 1, 100), VEC(0, -0.5, 0), (carom_sweep){0});
    const double clearances[] = {1e-12, 1e-9, CAROM_SKIN};
    for (int i = 0; i < 6; i++) {
        double clearance = clearances[i % 3];
        carom_sweep hop = {{3, 0.1, 0}, {0, -20, 0}, {0, i < 3 ? 0 : 50, 0}, {0, 0, 0.5}};
        carom_moving ball = moving(ball_of(0.25), VEC(0, 0.25 + clearance, 0), hop);
        double landing = (0.1 + sqrt(0.01 + 40 * clearance)) / 20;
        assert_near(carom_convex_time_of_impact(&ball, &floor, 0, 0, 1.0 / 60), landing, 1e-7);
        assert_true(isinf(carom_convex_time_of_impact(&ball, &floor, 0, 0, 0.009)));
    }
}

TEST(a_point_does_not_pass_through_a_turning_triangle) {
    carom_moving blade = {{CAROM_CORE_TRIANGLE, .axes = {{0, -1, 0}, {0, 1, 0}, {3, 0, 0}}},
                          {.spin = {0, 100, 0}}};
    for (int degrees = 1; degrees < 360; degrees++) {
        double angle = degrees * CAROM_PI / 180;
        carom_moving point = {{CAROM_CORE_POINT, .center = {2 * cos(angle), 0, -2 * sin(angle)}}};
        assert_near(carom_convex_time_of_impact(&point, &blade, 0, 0, 1), angle / 100, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_separation_changes_faster_than_the_bounds_allow),
        cmocka_unit_test(an_impact_on_a_parabola_is_the_first_moment_at_the_gap),
        cmocka_unit_test(an_impact_while_turning_is_the_first_moment_at_the_gap),
        SCENE(a_ball_that_leaves_a_floor_meets_it_again_when_it_lands),
        cmocka_unit_test(a_point_does_not_pass_through_a_turning_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
