// The gap and the cast between convex pieces, against brute force.
#include "oracle.h"
#include "shape/convex/core.h"
#include "trial.h"

enum { PAIRS = 100000, HULL_POINTS = 5 };

typedef struct {
    carom_convex piece;
    carom_hull hull;
} sample;

static body body_of(const carom_convex *piece) {
    wide center = widen(piece->center);
    wide axes[3] = {widen(piece->axes.x), widen(piece->axes.y), widen(piece->axes.z)};
    wide points[HULL_POINTS] = {center};
    int count = piece->core == CAROM_CORE_POINT;
    if (piece->core == CAROM_CORE_SEGMENT)
        for (; count < 2; count++) points[count] = wide_step(center, axes[1], 2 * count - 1);
    if (piece->core == CAROM_CORE_TRIANGLE)
        for (; count < 3; count++) points[count] = wide_step(center, axes[count], 1);
    for (; piece->core == CAROM_CORE_HULL && count < (int)piece->hull->vertex_count; count++) {
        carom_vec v = piece->hull->vertices[count];
        points[count] =
            wide_step(wide_step(wide_step(center, axes[0], v.x), axes[1], v.y), axes[2], v.z);
    }
    body shape = count > 0 ? body_of_points(points, count) : body_of_box(center, axes);
    shape.radius = piece->radius;
    return shape;
}

/// Pieces on a coarse grid and under one `turn` have flush faces and parallel edges.
static void make_sample(test_rng *rng, carom_core core, carom_quat turn, sample *made) {
    bool on_grid = test_below(rng, 3) > 0;
    double size = PICK(rng, 1, 1, 1, 1, 0.001, 5000);
    carom_vec rows[3 + HULL_POINTS];
    for (int i = 0; i < 3 + HULL_POINTS; i++)
        rows[i] = on_grid ? grid_vec(rng, 2, 0.5) : test_vec(rng, 1);
    if (core != CAROM_CORE_TRIANGLE && test_below(rng, 5) > 0) {
        rows[0] = (carom_vec){rows[0].x, 0, 0};
        rows[1] = (carom_vec){0, rows[1].y, 0};
        rows[2] = (carom_vec){0, 0, rows[2].z};
    } else if (core == CAROM_CORE_TRIANGLE && test_below(rng, 2) > 0) {
        rows[0].y = rows[1].y = rows[2].y = 0;
    }
    carom_vec scale = {size, size, size};
    if (test_below(rng, 6) == 0) scale.z = PICK(rng, 0.001, 1);
    if (test_below(rng, 5) == 0) turn = test_rotation(rng);
    if (test_below(rng, 8) == 0) {
        carom_vec axis = test_direction(rng);
        turn = carom_quat_multiply(carom_quat_from_axis(axis, PICK(rng, 1e-9, 1e-6, 1e-3)), turn);
    }
    for (int i = 0; i < 3; i++) rows[i] = carom_quat_rotate(turn, carom_mul(rows[i], scale));
    *made = (sample){.piece = {.core = core, .axes = {rows[0], rows[1], rows[2]}}};
    if (core <= CAROM_CORE_SEGMENT) made->piece.radius = PICK(rng, 0, 0.001, 0.5);
    if (core != CAROM_CORE_HULL) return;
    assert_ok(carom_hull_build(NULL, carom_points_from(rows + 3, HULL_POINTS), &made->hull, NULL));
    made->piece.hull = &made->hull;
}

/// Every pair of cores in turn, most of them moved to a gap that a resting actor has.
static void make_pair(test_rng *rng, unsigned seed, sample *a, sample *b) {
    carom_quat turn = test_below(rng, 2) ? CAROM_QUAT_IDENTITY : test_rotation(rng);
    make_sample(rng, seed % 5, turn, a);
    make_sample(rng, seed / 5 % 5, turn, b);
    carom_vec offset = test_below(rng, 2) ? grid_vec(rng, 3, 0.5) : test_vec(rng, 2);
    a->piece.center = carom_quat_rotate(turn, offset);
    if (test_below(rng, 4) == 0) return;
    carom_gap gap = carom_convex_gap(&a->piece, &b->piece);
    double wanted = PICK(rng, 0, 0, 5e-6, -5e-5, 1e-9, -1e-8, 1e-7);
    a->piece.center = carom_add_scaled(a->piece.center, gap.normal, wanted - gap.distance);
    if (test_below(rng, 2)) { // With the origin between them, as callers have it.
        b->piece.center = carom_negate(gap.point_b);
        a->piece.center = carom_sub(a->piece.center, gap.point_b);
    }
}

static void free_pair(sample *a, sample *b) {
    carom_hull_free(NULL, &a->hull);
    carom_hull_free(NULL, &b->hull);
}

static void check_gap(unsigned seed, const body *a, const body *b, carom_gap gap, double want) {
    const double precision = CAROM_PRECISION;
    assert_within(gap.distance - want, -precision, precision);
    assert_within(carom_length(gap.normal), 1 - 1e-14, 1 + 1e-14);
    assert_within(oracle_separation(a, b, gap.normal) - gap.distance, -precision, precision);
    carom_vec across = carom_add_scaled(gap.point_b, gap.normal, gap.distance);
    assert_within(carom_distance(across, gap.point_a), 0, CAROM_OVERLAP_DEPTH);
    assert_within(oracle_point_gap(gap.point_a, a), -CAROM_NOISE, CAROM_NOISE);
    assert_within(oracle_point_gap(gap.point_b, b), -CAROM_NOISE, CAROM_NOISE);
}

TEST(the_gap_and_the_general_search_both_match_brute_force) {
    FOR_SEEDS(PAIRS) {
        test_rng rng = test_rng_from(seed);
        sample a;
        sample b;
        make_pair(&rng, seed, &a, &b);
        body first = body_of(&a.piece);
        body second = body_of(&b.piece);
        double want = oracle_gap(&first, &second);
        check_gap(seed, &first, &second, carom_convex_gap(&a.piece, &b.piece), want);
        carom_gap general = carom_core_gap_by_gjk(&a.piece, &b.piece);
        assert_within(general.distance - a.piece.radius - b.piece.radius - want, -CAROM_PRECISION,
                      CAROM_PRECISION);
        free_pair(&a, &b);
    }
}

/// Toward, along or away from the surface; from where it is, or from further back.
static carom_vec make_path(test_rng *rng, carom_convex *a, const carom_convex *b) {
    carom_vec normal = carom_convex_gap(a, b).normal;
    carom_vec delta = test_below(rng, 2) ? grid_vec(rng, 1, 1) : test_direction(rng);
    if (test_below(rng, 3) == 0)
        delta = carom_add_scaled(delta, normal, PICK(rng, 0, 0, -1e-6) - carom_dot(delta, normal));
    delta = carom_scale(delta, PICK(rng, 0.001, 1, 1000.0 / 60, 1000));
    a->center = carom_add_scaled(a->center, delta, PICK(rng, 0, -0.25, -0.5, -1));
    return delta;
}

TEST(a_cast_is_never_late_and_never_early) {
    unsigned hits = 0;
    FOR_SEEDS(PAIRS) {
        test_rng rng = test_rng_from(seed);
        sample a;
        sample b;
        make_pair(&rng, seed, &a, &b);
        carom_vec delta = make_path(&rng, &a.piece, &b.piece);
        double gap = PICK(&rng, 0, CAROM_SKIN);
        double fraction = carom_convex_cast(&a.piece, delta, &b.piece, gap, 1);
        body mover = body_of(&a.piece);
        body still = body_of(&b.piece);
        if (fraction > 0) {
            body covered = body_swept(mover, delta, fmin(fraction, 1));
            double least = oracle_gap(&covered, &still);
            if (least < gap - CAROM_PRECISION) // Then it began that near, and went no nearer.
                assert_within(least - oracle_gap(&mover, &still), -CAROM_PRECISION, INFINITY);
        }
        if (fraction <= 1) {
            body stopped = body_moved(mover, delta, fraction);
            assert_within(oracle_gap(&stopped, &still) - gap, -INFINITY, CAROM_PRECISION);
            hits++;
        }
        free_pair(&a, &b);
    }
    assert_in_range(hits, PAIRS / 4, PAIRS * 3 / 4);
}

TEST(extent_bounds_faces_and_inradius_match_the_vertices) {
    FOR_SEEDS(5000) {
        test_rng rng = test_rng_from(seed);
        sample a;
        sample b;
        make_pair(&rng, seed, &a, &b);
        body shape = body_of(&a.piece);
        carom_vec way = test_direction(&rng);
        carom_bounds box = carom_convex_bounds(&a.piece);
        assert_within(carom_convex_extent(&a.piece, way) - oracle_extent(&shape, way), -1e-9, 1e-9);
        assert_within(box.max.x - oracle_extent(&shape, (carom_vec){1, 0, 0}), -1e-9, 1e-9);
        assert_within(box.min.z + oracle_extent(&shape, (carom_vec){0, 0, -1}), -1e-9, 1e-9);
        carom_vec middle = carom_convex_middle(&a.piece);
        double room = -oracle_point_gap(middle, &shape);
        assert_within(carom_convex_inradius(&a.piece) - room, -1e-7, 1e-7);
        double nearest_face = INFINITY;
        for (size_t face = 0; face < carom_convex_face_count(&a.piece); face++) {
            carom_vec normal = carom_convex_face_normal(&a.piece, face);
            nearest_face =
                fmin(nearest_face, oracle_extent(&shape, normal) - carom_dot(middle, normal));
        }
        if (room > 1e-4 && isfinite(nearest_face)) assert_within(nearest_face - room, -1e-7, 1e-7);
        free_pair(&a, &b);
    }
}

static carom_convex cube_at(double x, double y, double z) {
    return (carom_convex){CAROM_CORE_BOX, .center = {x, y, z},
                          .axes = {{0.5, 0, 0}, {0, 0.5, 0}, {0, 0, 0.5}}};
}

TEST(a_box_that_touches_only_at_an_edge_is_free_to_move_along_either_face) {
    carom_convex still = cube_at(0, 0, 0);
    carom_convex mover = cube_at(1, 1, 0);
    assert_true(isinf(carom_convex_cast(&mover, (carom_vec){-1, 0, 0}, &still, 0, 1)));
    assert_true(isinf(carom_convex_cast(&mover, (carom_vec){0, -1, 0}, &still, 0, 1)));
    assert_near(carom_convex_cast(&mover, (carom_vec){-1, -1, 0}, &still, 0, 1), 0, 0);
}

TEST(a_triangle_with_its_corners_in_a_line_is_a_segment) {
    carom_vec way = carom_normalized((carom_vec){1, 2, 0.1});
    carom_convex line = {
        CAROM_CORE_TRIANGLE,
        .axes = {carom_scale(way, 5000), carom_scale(way, -2500), carom_scale(way, 2500)}};
    for (int metres = -4000; metres <= 6000; metres += 125) {
        carom_convex point = {CAROM_CORE_POINT, .center = carom_scale(way, metres)};
        assert_near(carom_convex_gap(&point, &line).distance, fmax(fabs(metres - 1250.0) - 3750, 0),
                    CAROM_PRECISION);
    }
}

TEST(flat_sides_meet_in_the_middle_of_what_they_share) {
    carom_convex floor = {CAROM_CORE_TRIANGLE, .axes = {{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}}};
    carom_convex crate = cube_at(1, 0.5, -2);
    assert_vec_near(carom_convex_gap(&crate, &floor).point_b, 1, 0, -2, 1e-12);
    carom_convex above = cube_at(1.5, 1.5, -2);
    assert_vec_near(carom_convex_gap(&above, &crate).point_b, 1.25, 1, -2, 1e-12);
}

TEST(round_hulls_with_one_centre_part_along_their_narrowest_way) {
    enum { SIDES = 512 };
    carom_vec points[2 * SIDES];
    for (int i = 0; i < 2 * SIDES; i++) {
        double angle = 2 * CAROM_PI * (i % SIDES) / SIDES;
        points[i] = (carom_vec){cos(angle), i < SIDES ? 5 : -5, sin(angle)};
    }
    carom_hull hull;
    assert_ok(carom_hull_build(NULL, carom_points_from(points, 2 * (size_t)SIDES), &hull, NULL));
    carom_convex drum = {CAROM_CORE_HULL, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, &hull};
    assert_near(carom_convex_gap(&drum, &drum).distance, -2 * cos(CAROM_PI / SIDES), 1e-8);
    carom_hull_free(NULL, &hull);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gap_and_the_general_search_both_match_brute_force),
        cmocka_unit_test(a_cast_is_never_late_and_never_early),
        cmocka_unit_test(extent_bounds_faces_and_inradius_match_the_vertices),
        cmocka_unit_test(a_box_that_touches_only_at_an_edge_is_free_to_move_along_either_face),
        cmocka_unit_test(a_triangle_with_its_corners_in_a_line_is_a_segment),
        cmocka_unit_test(flat_sides_meet_in_the_middle_of_what_they_share),
        cmocka_unit_test(round_hulls_with_one_centre_part_along_their_narrowest_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
