// Every kind of shape against every other, near the origin and 9,000 km from it, against the
// oracle.
#include "math/tolerance.h"
#include "specimen.h"
#include "trial.h"

#define DEPTH CAROM_OVERLAP_DEPTH
#define NOISE CAROM_NOISE

typedef struct {
    test_rng rng;
    carom_vec origin, delta;
    specimen a, b;
} scene;

/// Seeds take the pairs of kinds in turn. `a` is one of the first `kinds`.
static void set_up(unsigned seed, unsigned kinds, scene *s) {
    s->rng = test_rng_from(seed);
    s->origin = test_below(&s->rng, 3) ? CAROM_VEC_ZERO : (carom_vec){9e6, -9e6, 9e6};
    specimen_make(&s->rng, seed % kinds, test_below(&s->rng, 2), s->origin, &s->a);
    // Two heightfields may meet below the oracle's columns.
    carom_shape_kind kind = seed / kinds % SPECIMEN_KINDS;
    if (s->a.terrain && kind == CAROM_SHAPE_HEIGHTFIELD) kind = CAROM_SHAPE_MESH;
    specimen_make(&s->rng, kind, !s->a.terrain, s->origin, &s->b);
    if (test_below(&s->rng, 2)) {
        carom_gap gap = carom_pair_gap(&s->a.placed, &s->b.placed);
        double wanted = PICK(&s->rng, 0, 0, 5e-6, -5e-5, -0.01);
        specimen_move(&s->a, carom_scale(gap.normal, wanted - gap.distance));
    }
    s->delta = test_below(&s->rng, 2) ? grid_vec(&s->rng, 1, 1) : test_direction(&s->rng);
    s->delta = carom_scale(s->delta, PICK(&s->rng, 0.125, 4, 16));
}

/// Takes `a` back, so that its path starts at, passes or ends at the place where it was.
static void back_up(scene *s) {
    specimen_move(&s->a, carom_scale(s->delta, PICK(&s->rng, 0, -0.5, -0.5, -1)));
}

static void tear_down(scene *s) {
    carom_shape_release(s->a.shape);
    carom_shape_release(s->b.shape);
}

TEST(gap_and_overlap_match_the_oracle) {
    static scene s;
    FOR_SEEDS(8000) {
        set_up(seed, SPECIMEN_KINDS, &s);
        double want = specimen_gap(&s.a, s.delta, 0, &s.b);
        carom_gap gap = carom_pair_gap(&s.a.placed, &s.b.placed);
        bool overlaps = carom_pair_overlaps(&s.a.placed, &s.b.placed);
        if (want < -DEPTH - NOISE) assert_holds(overlaps && gap.distance < NOISE);
        if (want > NOISE) assert_holds(!overlaps);
        assert_holds(overlaps == carom_pair_overlaps(&s.b.placed, &s.a.placed));
        // The oracle's depth in a heightfield is only that in one column.
        if (want > NOISE || !(s.a.terrain || s.b.terrain)) {
            assert_within(gap.distance - want, -NOISE, NOISE);
            assert_within(carom_distance(gap.point_a, gap.point_b) - fabs(want), -DEPTH, DEPTH);
            body point = {.vertices = {widen(carom_sub(gap.point_b, s.origin))}, .vertex_count = 1};
            assert_within(specimen_body_gap(&point, &s.b, INFINITY), -INFINITY, NOISE);
        }
        tear_down(&s);
    }
}

static void check_intervals(unsigned seed, scene *s, const carom_intervals *intervals) {
    double last = -1;
    for (size_t i = 0; i < intervals->count; i++) {
        carom_interval interval = intervals->items[i];
        assert_holds(interval.enter > last && interval.enter >= 0 &&
                     interval.leave >= interval.enter && interval.leave <= 1);
        last = interval.leave;
        if (!interval.open_at_start) {
            assert_within(specimen_gap(&s->a, s->delta, interval.enter, &s->b), -4 * DEPTH,
                          2 * NOISE);
            body point = {.vertices = {widen(carom_sub(interval.point, s->origin))},
                          .vertex_count = 1};
            assert_within(specimen_body_gap(&point, &s->b, INFINITY), -1e-4, 1e-4);
        }
        if (!interval.open_at_end)
            assert_within(specimen_gap(&s->a, s->delta, interval.leave, &s->b), -4 * DEPTH,
                          2 * NOISE);
    }
    for (int sample = 0; sample < 4; sample++) {
        double fraction = test_between(&s->rng, 0, 1);
        bool within = false;
        for (size_t i = 0; i < intervals->count; i++)
            within = within || (fraction >= intervals->items[i].enter &&
                                fraction <= intervals->items[i].leave);
        double gap = specimen_gap(&s->a, s->delta, fraction, &s->b);
        if (within)
            assert_within(gap, -INFINITY, NOISE);
        else
            assert_within(gap, -DEPTH - NOISE, INFINITY);
    }
}

TEST(intervals_cover_just_the_overlap_and_agree_with_the_still_test_at_each_end) {
    static scene s;
    carom_intervals intervals = {0};
    size_t found = 0;
    FOR_SEEDS(6000) {
        set_up(seed, SPECIMEN_KINDS, &s);
        back_up(&s);
        assert_true(carom_pair_intervals(NULL, &s.a.placed, s.delta, &s.b.placed, &intervals));
        check_intervals(seed, &s, &intervals);
        bool at_start = intervals.count > 0 && intervals.items[0].open_at_start;
        bool at_end = intervals.count > 0 && intervals.items[intervals.count - 1].open_at_end;
        assert_holds(at_start == carom_pair_overlaps(&s.a.placed, &s.b.placed));
        specimen_move(&s.a, s.delta);
        assert_holds(at_end == carom_pair_overlaps(&s.a.placed, &s.b.placed));
        found += intervals.count;
        tear_down(&s);
    }
    assert_in_range(found, 2000, 6000);
    CAROM_RELEASE(NULL, &intervals);
}

/// The impact names a body that the mover touches, and its normal parts the two.
static void check_contact(unsigned seed, const scene *s, const body *stopped, carom_impact impact) {
    assert_within(carom_length(impact.normal), 1 - 1e-12, 1 + 1e-12);
    assert_within(carom_dot(impact.normal, s->delta), -INFINITY, 0);
    body point = {.vertices = {widen(carom_sub(impact.point, s->origin))}, .vertex_count = 1};
    assert_within(oracle_gap(&point, stopped), -INFINITY, 2 * DEPTH);
    double best = -INFINITY;
    for (int i = 0; i < s->b.count; i++) {
        const body *met = &s->b.bodies[i];
        if (s->b.parts[i] != impact.part || oracle_gap(&point, met) > NOISE) continue;
        if (impact.triangle != CAROM_NO_INDEX && s->b.triangles[i] != impact.triangle) continue;
        best = fmax(best, s->b.terrain ? 0 : oracle_separation(stopped, met, impact.normal));
    }
    assert_within(best, -DEPTH - NOISE, NOISE);
}

/// Whether it hit. `leeway` is how deep the mover may pass without a hit.
static bool check_cast(unsigned seed, const scene *s, const body *mover, const carom_impact *impact,
                       double leeway) {
    double start = specimen_body_gap(mover, &s->b, INFINITY);
    if (start < -DEPTH - NOISE) assert_holds(impact && impact->inside);
    if (impact && impact->inside) {
        assert_holds(start <= NOISE && impact->fraction == 0);
        return true;
    }
    body covered = body_swept(*mover, s->delta, impact ? impact->fraction : 1);
    assert_within(specimen_body_gap(&covered, &s->b, 0), -leeway - NOISE, 0);
    if (!impact) return false;
    body stopped = body_moved(*mover, s->delta, impact->fraction);
    check_contact(seed, s, &stopped, *impact);
    return true;
}

static bool check_sweep(unsigned seed) {
    static scene s;
    set_up(seed, CAROM_SHAPE_MESH, &s);
    back_up(&s);
    carom_impact impact;
    bool hit = carom_pair_sweep(&s.a.placed, s.delta, &s.b.placed, 1, &impact);
    check_cast(seed, &s, &s.a.bodies[0], hit ? &impact : NULL, CAROM_SEAM);
    tear_down(&s);
    return hit;
}

TEST(a_sweep_stops_where_it_first_touches) {
    unsigned hits = 0;
    FOR_SEEDS(10000) hits += check_sweep(seed);
    assert_in_range(hits, 3000, 8000);
}

TEST(a_sweep_hits_what_it_cuts_deeply_even_if_no_moment_shows_it) {
    const unsigned seeds[] = {59281, 61005, 76923, 83901, 116905, 123649, 136186, 140766, 144889};
    for (size_t i = 0; i < CAROM_COUNT_OF(seeds); i++) assert_true(check_sweep(seeds[i]));
}

/// Where the ray first passes squarely through a triangle, which has no depth to show it, or 1.
static double first_crossing(const scene *s, const body *point) {
    double first = 1;
    for (int i = 0; i < s->b.count; i++) {
        const body *met = &s->b.bodies[i];
        if (met->vertex_count != 3) continue;
        carom_vec sides[2];
        for (int j = 0; j < 2; j++)
            sides[j] = (carom_vec){(double)met->directions[j].x, (double)met->directions[j].y,
                                   (double)met->directions[j].z};
        carom_vec normal = carom_normalized(carom_cross(sides[0], sides[1]));
        double rate = carom_dot(normal, s->delta);
        double fraction = -oracle_separation(point, met, normal) / rate;
        if (fabs(rate) < 0.01 || fraction < 0 || fraction > first) continue;
        body there = body_moved(*point, s->delta, fraction);
        if (oracle_gap(&there, met) < 1e-9) first = fraction;
    }
    return first;
}

TEST(a_ray_stops_where_it_first_touches) {
    static scene s;
    unsigned hits = 0;
    FOR_SEEDS(16000) {
        set_up(seed, 1, &s);
        const body *aim = &s.b.bodies[test_below(&s.rng, s.b.count)];
        wide corner =
            aim->vertices[test_below(&s.rng, aim->vertex_count < 3 ? aim->vertex_count : 3)];
        wide at = wide_step(corner, wide_step(aim->vertices[0], corner, -1), PICK(&s.rng, 0, 0.5));
        carom_vec to = {(double)at.x, (double)at.y, (double)at.z};
        if (test_below(&s.rng, 2)) to = carom_add(to, grid_vec(&s.rng, 1, 0.25));
        to = carom_add_scaled(to, s.delta, PICK(&s.rng, 0, -0.5, -1));
        carom_vec from = carom_add(s.origin, to);
        body point = {.vertices = {widen(carom_sub(from, s.origin))}, .vertex_count = 1};
        carom_impact impact;
        bool hit = carom_placed_raycast(&s.b.placed, from, s.delta, 1, &impact);
        hits += check_cast(seed, &s, &point, hit ? &impact : NULL, DEPTH);
        double start = specimen_body_gap(&point, &s.b, INFINITY);
        if (fabs(start) > NOISE) assert_holds(carom_placed_holds(&s.b.placed, from) == (start < 0));
        if (start > DEPTH)
            assert_holds(first_crossing(&s, &point) >= (hit ? impact.fraction - 1e-6 : 1));
        tear_down(&s);
    }
    assert_in_range(hits, 5000, 14000);
}

TEST(bounds_and_spheres_hold_the_shape) {
    static scene s;
    FOR_SEEDS(2000) {
        set_up(seed, 1, &s);
        carom_bounds box = carom_shape_bounds(s.b.shape, &s.b.transform);
        carom_bounds reach = carom_placed_reach(&s.b.placed);
        double most = -INFINITY;
        for (int i = 0; i < s.b.count; i++)
            most = fmax(most, oracle_extent(&s.b.bodies[i], (carom_vec){1, 0, 0}) + s.origin.x);
        assert_within(s.b.placed.position.x + reach.max.x - most, -NOISE, INFINITY);
        if (!carom_shape_describe(s.b.shape)->surface)
            assert_within(box.max.x - most, -NOISE, NOISE);
        carom_sphere sphere = carom_shape_describe(s.b.shape)->sphere;
        carom_vec center =
            carom_sub(carom_transform_point(&s.b.transform, sphere.center), s.origin);
        carom_vec scale = carom_vec_abs(s.b.transform.scale);
        double radius = sphere.radius * fmax(scale.x, fmax(scale.y, scale.z));
        if (!s.b.terrain) assert_within(most - s.origin.x - center.x, -INFINITY, radius + NOISE);
        tear_down(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gap_and_overlap_match_the_oracle),
        cmocka_unit_test(
            intervals_cover_just_the_overlap_and_agree_with_the_still_test_at_each_end),
        cmocka_unit_test(a_sweep_stops_where_it_first_touches),
        cmocka_unit_test(a_sweep_hits_what_it_cuts_deeply_even_if_no_moment_shows_it),
        cmocka_unit_test(a_ray_stops_where_it_first_touches),
        cmocka_unit_test(bounds_and_spheres_hold_the_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
