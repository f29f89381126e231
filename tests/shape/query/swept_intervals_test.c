// Overlaps along curved paths: against dense sampling by the oracle, and in scenes whose times are
// known.
#include "motion.h"
#include "scene.h"
#include "trial.h"

#define DEPTH CAROM_OVERLAP_DEPTH

static bool holds_fraction(const carom_intervals *found, double fraction) {
    for (size_t i = 0; i < found->count; i++)
        if (fraction >= found->items[i].enter && fraction <= found->items[i].leave) return true;
    return false;
}

static void check_moment(unsigned seed, const encounter *e, const carom_intervals *found,
                         double fraction) {
    double gap = encounter_gap(e, fraction * e->seconds, 1);
    if (!holds_fraction(found, fraction))
        assert_within(gap, -CAROM_SEAM / 4, INFINITY);
    else if (!e->a.terrain || !e->b.terrain) // Two may meet below the oracle's columns.
        assert_within(gap, -INFINITY, CAROM_SEAM / 4);
}

static double point_gap(const encounter *e, const specimen *made, const carom_sweep *sweep,
                        const carom_interval *interval, uint32_t part) {
    double least = INFINITY;
    for (int i = 0; i < made->count; i++) {
        body shape = specimen_body_at(made, i, sweep, e->origin, interval->enter * e->seconds);
        if (made->parts[i] == part)
            least = fmin(least, oracle_point_gap(carom_sub(interval->point, e->origin), &shape));
    }
    return least;
}

static void check_edges(unsigned seed, const encounter *e, const carom_intervals *found) {
    double last = -1;
    for (size_t i = 0; i < found->count; i++) {
        const carom_interval *it = &found->items[i];
        assert_holds(it->enter > last && it->enter >= 0 && it->leave >= it->enter &&
                     it->leave <= 1);
        check_moment(seed, e, found, (it->enter + it->leave) / 2);
        if (last >= 0) check_moment(seed, e, found, (last + it->enter) / 2);
        last = it->leave;
        if (e->a.terrain && e->b.terrain) continue;
        if (!it->open_at_end)
            assert_within(encounter_gap(e, it->leave * e->seconds, 1), -4 * DEPTH, 4 * CAROM_NOISE);
        if (it->open_at_start) continue;
        assert_within(encounter_gap(e, it->enter * e->seconds, 1), -4 * DEPTH, 4 * CAROM_NOISE);
        assert_within(point_gap(e, &e->a, &e->sweep_a, it, it->part_a), -INFINITY, 1e-4);
        assert_within(point_gap(e, &e->b, &e->sweep_b, it, it->part_b), -INFINITY, 1e-4);
    }
}

/// Moves `a` so that where they come nearest they are just clear, or just deep enough to count.
static void make_graze(encounter *e, double time) {
    carom_placed a = carom_placed_after(&e->a.placed, &e->sweep_a, time);
    carom_placed b = carom_placed_after(&e->b.placed, &e->sweep_b, time);
    carom_gap gap = carom_pair_gap(&a, &b);
    if (fabs(gap.distance) < 10)
        encounter_shift(
            e, carom_scale(gap.normal, PICK(&e->rng, 3e-5, -3e-5, 0, -5e-4) - gap.distance));
}

static size_t check_encounter(unsigned seed, encounter *e, int samples) {
    double nearest = encounter_nearest(e, samples / 2);
    if (test_below(&e->rng, 2)) make_graze(e, nearest);
    carom_intervals found = {0};
    const carom_placed *a = &e->a.placed, *b = &e->b.placed;
    assert_true(
        carom_pair_intervals_swept(NULL, a, &e->sweep_a, b, &e->sweep_b, e->seconds, &found));
    check_edges(seed, e, &found);
    check_moment(seed, e, &found, nearest / e->seconds);
    for (int i = 0; i <= samples; i++) check_moment(seed, e, &found, (double)i / samples);
    carom_placed end_a = carom_placed_after(a, &e->sweep_a, e->seconds);
    carom_placed end_b = carom_placed_after(b, &e->sweep_b, e->seconds);
    size_t count = found.count;
    assert_holds(carom_pair_overlaps(a, b) == (count > 0 && found.items[0].open_at_start));
    assert_holds(carom_pair_overlaps(&end_a, &end_b) ==
                 (count > 0 && found.items[count - 1].open_at_end));
    CAROM_RELEASE(NULL, &found);
    encounter_free(e);
    return count;
}

TEST(intervals_cover_just_the_overlap_for_every_pair_of_kinds) {
    static encounter e;
    size_t found = 0;
    FOR_SEEDS(640) {
        encounter_make(seed, seed % SPECIMEN_KINDS, seed / SPECIMEN_KINDS % SPECIMEN_KINDS, 1, &e);
        found += check_encounter(seed, &e, 16);
    }
    assert_in_range(found, 300, 1000);
}

TEST(intervals_cover_just_the_overlap_through_sixteen_turns) {
    static encounter e;
    size_t found = 0;
    FOR_SEEDS(120) {
        encounter_make(seed, seed % CAROM_SHAPE_MESH, seed / CAROM_SHAPE_MESH % SPECIMEN_KINDS, 16,
                       &e);
        found += check_encounter(seed, &e, 100);
    }
    assert_in_range(found, 150, 1000);
}

TEST(a_closed_mesh_overlaps_as_the_solid_that_it_bounds) {
    static encounter e;
    size_t found = 0;
    FOR_SEEDS(480) {
        encounter_make(seed, seed % SPECIMEN_KINDS, CAROM_SHAPE_HULL, seed % 3 ? 1 : 0, &e);
        specimen_make_volume(&e.rng, &e.b);
        if (seed % SPECIMEN_KINDS == CAROM_SHAPE_HULL) specimen_make_volume(&e.rng, &e.a);
        found += check_encounter(seed, &e, 16);
    }
    assert_in_range(found, 120, 800);
}

/// As `walk`, on sweeps. Times are in seconds.
static tally run(carom_placed a, carom_sweep sweep_a, carom_placed b, carom_sweep sweep_b,
                 double seconds, int ticks) {
    tally count = {0};
    carom_intervals found = {0};
    double tick = seconds / ticks;
    for (int step = 0; step < ticks; step++) {
        assert_true(carom_pair_intervals_swept(NULL, &a, &sweep_a, &b, &sweep_b, tick, &found));
        for (size_t i = 0; i < found.count; i++) {
            const carom_interval *it = &found.items[i];
            if (!it->open_at_start && count.begins++ == 0)
                count.first_begin = (step + it->enter) * tick;
            if (!it->open_at_end) count.ends++, count.last_end = (step + it->leave) * tick;
        }
        a = carom_placed_after(&a, &sweep_a, tick);
        b = carom_placed_after(&b, &sweep_b, tick);
        sweep_a = carom_sweep_from(&sweep_a, tick);
        sweep_b = carom_sweep_from(&sweep_b, tick);
    }
    CAROM_RELEASE(NULL, &found);
    return count;
}

static const carom_sweep still;
static const int tick_counts[] = {1, 2, 7, 16, 128};
#define FOR_TICKS                                                                                  \
    for (const int *ticks = tick_counts; ticks < tick_counts + CAROM_COUNT_OF(tick_counts); ticks++)

TEST(a_blade_meets_a_thin_post_once_a_turn) {
    const double rate = 32 * CAROM_PI, angle = 0.7;
    carom_placed blade = at(box_of(1.1, 0.06, 0.02), VEC(0.65, 0, 0));
    carom_placed post = at(capsule_of(0.02, 2), VEC(1.1 * cos(angle), 0, -1.1 * sin(angle)));
    double half = asin((0.03 - DEPTH) / 1.1);
    FOR_TICKS {
        tally seen = run(blade, (carom_sweep){.spin = {0, rate, 0}}, post, still, 1, *ticks);
        assert_true(seen.begins == 16 && seen.ends == 16);
        assert_near(seen.first_begin, (angle - half) / rate, 1e-8);
        assert_near(seen.last_end, 15.0 / 16 + (angle + half) / rate, 1e-8);
    }
}

TEST(a_spinning_coin_is_in_a_floor_all_the_time_or_never) {
    carom_shape *coins[] = {box_of(1, 0.2, 1), aabb_of(1, 0.2, 1), box_mesh_of(1, 0.2, 1)};
    const double depths[] = {-CAROM_SKIN, 0, DEPTH / 2, 2 * DEPTH, 5e-4};
    for (int kind = 0; kind < FLOOR_KINDS; kind++) {
        carom_placed floor = at(floor_of(kind, 0), CAROM_VEC_ZERO);
        for (size_t i = 0; i < CAROM_COUNT_OF(coins) * CAROM_COUNT_OF(depths); i++) {
            double depth = depths[i / CAROM_COUNT_OF(coins)];
            carom_placed coin = at(coins[i % CAROM_COUNT_OF(coins)], VEC(0.25, 0.1 - depth, 0));
            carom_sweep spin = {{0.5, 0, 0}, .spin = {0, 4 * CAROM_PI, 0}, coin.position};
            assert_int_equal(carom_pair_overlaps(&coin, &floor), depth > DEPTH);
            tally seen = run(coin, spin, floor, still, 1, 3);
            assert_int_equal(seen.begins + seen.ends, 0);
        }
    }
}

TEST(a_thrown_point_crosses_a_mesh_once_each_way_and_is_in_a_solid_between) {
    carom_placed point = at(ball_of(0), VEC(-1, -0.5, 0)); // It keeps to a line of the grid.
    const carom_sweep thrown = {{2, 4.25, 0}, {0, -8.5, 0}};
    double half = sqrt(0.25 - 1 / 8.5);
    for (int kind = 0; kind < FLOOR_KINDS; kind++) {
        FOR_TICKS {
            tally seen =
                run(point, thrown, at(floor_of(kind, 0), CAROM_VEC_ZERO), still, 1, *ticks);
            assert_int_equal(seen.begins, kind == FLOOR_MESH ? 2 : 1);
            assert_int_equal(seen.ends, seen.begins);
            assert_near(kind == FLOOR_MESH ? seen.first_begin : seen.last_end, 0.5 - half, 1e-6);
            assert_near(kind == FLOOR_MESH ? seen.last_end : seen.first_begin, 0.5 + half, 1e-6);
        }
    }
}

TEST(a_tick_that_ends_on_a_surface_has_the_crossing_and_the_next_does_not) {
    carom_placed point = at(ball_of(0), VEC(0.3, 1, 0.1));
    carom_placed floor = at(floor_of(FLOOR_MESH, 0), CAROM_VEC_ZERO);
    tally seen = run(point, (carom_sweep){.acceleration = {0, -2, 0}}, floor,
                     (carom_sweep){.spin = {0, 3, 0}}, 2, 2);
    assert_true(seen.begins == 1 && seen.ends == 1);
    assert_near(seen.first_begin, 1, 1e-7);
}

TEST(a_point_that_circles_in_the_seam_between_two_parts_is_inside) {
    carom_shape *slab = box_of(8, 1, 8), *crate = box_of(2, 1, 8);
    const carom_part parts[] = {{slab, {0, -0.5, 0}}, {crate, {2, 0.5, 0}}};
    carom_placed stack = at(compound_of(parts, 2), CAROM_VEC_ZERO);
    FOR_TICKS {
        tally seen = run(at(ball_of(0), VEC(-2, 0, 0)), (carom_sweep){.spin = {0, 4 * CAROM_PI, 0}},
                         stack, still, 1, *ticks);
        assert_true(seen.begins == 2 && seen.ends == 2);
        assert_near(seen.first_begin, 1.0 / 6, 1e-7);
        assert_near(seen.last_end, 5.0 / 6, 1e-7);
    }
}

TEST(a_slow_point_does_not_slip_through_a_plate_that_is_thinner_than_the_tolerance) {
    carom_placed plate = at(box_of(2, 1e-5, 2), CAROM_VEC_ZERO);
    tally seen = run(at(ball_of(0), VEC(0.5, 1e-5, 0)), (carom_sweep){.velocity = {0, -2e-5, 0}},
                     plate, (carom_sweep){.spin = {0, 1, 0}}, 1, 1);
    assert_true(seen.begins == 1 && seen.ends == 1);
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
    carom_placed point = at(ball_of(0), VEC(2, 0, 0.3)),
                 floor = at(floor_of(FLOOR_MESH, 0), CAROM_VEC_ZERO);
    const carom_sweep loop = {.spin = {0.1, 0, 20 * CAROM_PI}, .pivot = {0, 0.1, 0}};
    size_t refuse = 1;
    for (bool done = false; !done; refuse++) {
        test_memory memory = {.refuse = refuse};
        carom_allocator allocator = test_allocator(&memory);
        carom_intervals found = {0};
        done = carom_pair_intervals_swept(&allocator, &point, &loop, &floor, &still, 1, &found);
        assert_int_equal(done, memory.requests < refuse);
        if (done) assert_int_equal(found.count, 20);
        CAROM_RELEASE(&allocator, &found);
        assert_int_equal(memory.live, 0);
    }
    assert_true(refuse > 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_cover_just_the_overlap_for_every_pair_of_kinds),
        cmocka_unit_test(intervals_cover_just_the_overlap_through_sixteen_turns),
        cmocka_unit_test(a_closed_mesh_overlaps_as_the_solid_that_it_bounds),
        SCENE(a_blade_meets_a_thin_post_once_a_turn),
        SCENE(a_spinning_coin_is_in_a_floor_all_the_time_or_never),
        SCENE(a_thrown_point_crosses_a_mesh_once_each_way_and_is_in_a_solid_between),
        SCENE(a_tick_that_ends_on_a_surface_has_the_crossing_and_the_next_does_not),
        SCENE(a_point_that_circles_in_the_seam_between_two_parts_is_inside),
        SCENE(a_slow_point_does_not_slip_through_a_plate_that_is_thinner_than_the_tolerance),
        SCENE(running_out_of_memory_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
