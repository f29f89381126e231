// What counts as an overlap, when it begins and ends, and that no seam interrupts one.
#include "scene.h"

static const carom_vec origins[] = {{0, 0, 0}, {9e6, -9e6, 9e6}};

static bool overlap(carom_placed a, carom_placed b) {
    return carom_pair_overlaps(&a, &b);
}

static void assert_one_visit(tally count, double begin, double end) {
    assert_int_equal(count.begins, 1);
    assert_int_equal(count.ends, 1);
    assert_near(count.first_begin, begin, 1e-4);
    assert_near(count.last_end, end, 1e-4);
}

TEST(shapes_that_only_touch_do_not_overlap) {
    carom_shape *shapes[] = {box_of(2, 2, 2), aabb_of(2, 2, 2), ball_of(1), capsule_of(1, 3)};
    for (size_t i = 0; i < 16; i++) {
        carom_placed still = at(shapes[i / 4], VEC(0, 0, 0));
        assert_false(overlap(at(shapes[i % 4], VEC(2, 0, 0)), still));
        assert_false(overlap(at(shapes[i % 4], VEC(2 - 0.9e-6, 0, 0)), still));
        assert_true(overlap(at(shapes[i % 4], VEC(2 - 1.1e-6, 0, 0)), still));
        assert_int_equal(walk(at(shapes[i % 4], VEC(2, 0, -4)), VEC(0, 0, 1), 8, still).begins, 0);
    }
}

TEST(turned_bars_side_by_side_overlap_only_as_aabbs) {
    carom_shape *bars[] = {box_of(10, 0.2, 0.2), aabb_of(10, 0.2, 0.2)};
    for (int aligned = 0; aligned < 2; aligned++) {
        carom_shape *wrapped = compound_of(&(carom_part){bars[aligned]}, 1);
        carom_placed first = posed(bars[aligned], VEC(0, 0, 0), VEC(0, 45, 0), VEC(1, 1, 1));
        carom_placed second =
            posed(wrapped, VEC(sqrt(0.5), 0, sqrt(0.5)), VEC(0, 45, 0), VEC(1, 1, 1));
        assert_int_equal(overlap(first, second), aligned);
        assert_int_equal(overlap(at(ball_of(0), VEC(4, 0, 4)), second), aligned);
    }
}

TEST(a_missile_crosses_a_wire_at_the_exact_times) {
    carom_placed missile = at(ball_of(0.1), VEC(-8, 0, 0));
    tally count = walk(missile, VEC(10, 0, 0), 1, at(box_of(0.02, 4, 4), VEC(0, 0, 0)));
    assert_near(count.first_begin, 0.789 + 1e-7, 1e-12);
    assert_near(count.last_end, 0.811 - 1e-7, 1e-12);
}

TEST(flush_parts_are_one_visit_and_parts_apart_are_two) {
    carom_shape *cube = box_of(1, 1, 1);
    carom_shape *flush = compound_of((carom_part[]){{cube, {-0.5, 0, 0}}, {cube, {0.5, 0, 0}}}, 2);
    carom_shape *apart = compound_of((carom_part[]){{cube, {-2, 0, 0}}, {cube, {2, 0, 0}}}, 2);
    carom_shape *movers[] = {ball_of(0), box_of(0, 0.5, 0.5), capsule_of(0, 0.5), ball_of(0.5)};
    for (size_t i = 0; i < 8; i++) {
        carom_vec origin = origins[i / 4];
        carom_placed mover = at(movers[i % 4], carom_add(origin, VEC(-4, 0, 0)));
        double reach = i % 4 == 3 ? 0.5 : 0;
        assert_one_visit(walk(mover, VEC(1, 0, 0), 8, at(flush, origin)), 3 - reach, 5 + reach);
        assert_int_equal(walk(mover, VEC(8, 0, 0), 1, at(flush, origin)).begins, 1);
        assert_int_equal(walk(mover, VEC(8, 0, 0), 1, at(apart, origin)).begins, 2);
        assert_one_visit(walk(at(flush, origin), VEC(-1, 0, 0), 8, mover), 3 - reach, 5 + reach);
    }
}

TEST(a_point_that_runs_along_a_seam_is_inside_and_one_on_top_is_not) {
    for (floor_kind kind = FLOOR_COMPOUND; kind < FLOOR_KINDS; kind += 2) {
        carom_placed floor = at(floor_of(kind, 0), VEC(0, 0, 0));
        assert_one_visit(walk(at(ball_of(0), VEC(-6, -0.5, 1)), VEC(1, 0, 0), 12, floor), 2, 10);
        assert_int_equal(walk(at(ball_of(0), VEC(-6, 0, 1)), VEC(1, 0, 0), 12, floor).begins, 0);
        assert_true(carom_placed_holds(&floor, VEC(1, -0.5, 1)));
        assert_false(carom_placed_holds(&floor, VEC(1, 0, 1)));
        assert_false(carom_placed_holds(&floor, VEC(4, -0.5, 1)));
    }
}

TEST(a_crate_that_fits_a_corridor_does_not_overlap_it) {
    carom_shape *wall = box_of(1, 1, 9);
    carom_part walls[] = {
        {wall, {-1, 0, 0}}, {wall, {1, 0, 0}}, {wall, {0, 1, 0}}, {wall, {0, -1, 0}}};
    carom_placed crate = at(box_of(1, 1, 1), VEC(0, 0, -6));
    assert_int_equal(walk(crate, VEC(0, 0, 1), 12, at(compound_of(walls, 4), VEC(0, 0, 0))).begins,
                     0);
}

TEST(nothing_flickers_as_it_is_dragged_through_a_floor) {
    carom_shape *movers[] = {capsule_of(0, 1), box_of(0, 1, 0.5), ball_of(0.25), box_of(1, 1, 1)};
    for (size_t i = 0; i < 8 * (size_t)FLOOR_KINDS; i++) {
        carom_vec origin = origins[i % 2];
        carom_placed floor = at(floor_of(i / 8, 0), origin);
        carom_placed mover = at(movers[i / 2 % 4], carom_add(origin, VEC(-6, 0.125, 0)));
        assert_int_equal(walk(mover, VEC(0.5, 0, 0), 24, floor).begins, 1);
        assert_int_equal(walk(mover, VEC(12, 0, 1), 1, floor).begins, 1);
    }
}

TEST(a_stack_of_parts_passes_through_a_surface_in_one_visit) {
    carom_shape *cube = box_of(1, 1, 1);
    carom_shape *stack = compound_of((carom_part[]){{cube, {0, -0.5, 0}}, {cube, {0, 0.5, 0}}}, 2);
    carom_placed sheet = at(floor_of(FLOOR_MESH, 0), VEC(0, 0, 0));
    assert_one_visit(walk(at(stack, VEC(0.25, 3, 0)), VEC(0, -1, 0), 6, sheet), 2, 4);
}

TEST(a_point_crosses_a_surface_once_wherever_its_paths_end) {
    carom_shape *sheets[] = {floor_of(FLOOR_MESH, 0), box_of(8, 0, 8), box_of(8, 1e-6, 8)};
    const carom_vec places[] = {{0.25, 0, 0.25}, {0.5, 0, 0.5}, {1, 0, 0.5}, {1, 0, 1}};
    carom_shape *point = ball_of(0);
    for (size_t i = 0; i < 96; i++) {
        carom_placed sheet =
            posed(sheets[i % 3], origins[i / 3 % 2], VEC(i / 6 % 2 * 33.0, 0, 0), VEC(1, 1, 1));
        carom_vec through =
            carom_add(sheet.position, carom_mat_apply(&sheet.basis, places[i / 12 % 4]));
        carom_vec delta = carom_scale(VEC(0.25, 1, 0), i < 48 ? 16 : -0.125);
        carom_placed bullet = at(point, carom_add_scaled(through, delta, -2));
        assert_one_visit(walk(bullet, delta, 4, sheet), 2, 2);
        assert_one_visit(walk(bullet, carom_scale(delta, 4), 1, sheet), 0.5, 0.5);
    }
}

TEST(a_point_that_slides_on_a_tilted_surface_never_crosses_it) {
    carom_placed sheet =
        posed(floor_of(FLOOR_MESH, 0), VEC(0, 0, 0), VEC(20, 30, 40), VEC(1, 1, 1));
    carom_placed point = at(ball_of(0), carom_mat_apply(&sheet.basis, VEC(-5, 0, 0.3)));
    assert_int_equal(walk(point, carom_scale(sheet.basis.x, 0.1), 100, sheet).begins, 0);
}

TEST(a_heightfield_is_solid_all_the_way_down) {
    const double heights[] = {0, 1, 0, 1};
    carom_placed ramp = at(field_of(heights, 2, 2, VEC(8, 4, 8)), VEC(0, 0, 0));
    carom_placed ball = at(ball_of(0.5), VEC(0, -9e6, 0));
    assert_true(overlap(ball, ramp));
    assert_true(carom_placed_reach(&ramp).min.y < -2 * CAROM_MAX_COORDINATE);
    assert_vec_near(carom_placed_rise(&ramp, VEC(2, -5, 1)), 0, 8, 0, 1e-12);
    assert_vec_near(carom_placed_rise(&ramp, VEC(2, 3.5, 1)), 0, 0, 0, 0);
    ball.position = VEC(0, -2, 0);
    assert_near(carom_pair_gap(&ball, &ramp).distance, -4 * 2 / sqrt(5) - 0.5, 1e-12);
    ball.position = VEC(0, -3, 0); // From here a wall is nearer than the slope.
    assert_near(carom_pair_gap(&ball, &ramp).distance, -4 - 0.5, 1e-12);
    ball.position = VEC(-8, -1000, 0);
    assert_near(carom_pair_gap(&ball, &ramp).distance, 3.5, 1e-9);
    assert_one_visit(walk(ball, VEC(1, 0, 0), 16, ramp), 3.5, 12.5);
}

TEST(a_interval_names_the_parts_first_entered_and_where) {
    carom_shape *cube = box_of(1, 1, 1);
    carom_placed pair =
        at(compound_of((carom_part[]){{cube, {1, 0, 0}}, {cube, {0, 0, 0}}}, 2), VEC(0, 0, 0));
    carom_placed ball = at(ball_of(0.5), VEC(-4, 0.25, 0));
    carom_intervals intervals = {0};
    assert_true(carom_pair_intervals(NULL, &ball, VEC(8, 0, 0), &pair, &intervals));
    assert_true(intervals.items[0].part_a == CAROM_NO_INDEX && intervals.items[0].part_b == 1);
    assert_vec_near(intervals.items[0].point, -0.5, 0.25, 0, 1e-5);
    assert_true(carom_pair_intervals(NULL, &pair, VEC(-8, 0, 0), &ball, &intervals));
    assert_true(intervals.items[0].part_a == 1 && intervals.items[0].part_b == CAROM_NO_INDEX);
    assert_vec_near(intervals.items[0].point, -3.5, 0.25, 0, 1e-5);
    CAROM_RELEASE(NULL, &intervals);
}

TEST(intervals_report_every_refused_allocation) {
    carom_placed floor = at(floor_of(FLOOR_COMPOUND, 0.75), VEC(0, 0, 0));
    carom_placed point = at(ball_of(0), VEC(-6, 0.5, 0.5));
    bool done = false;
    for (size_t refuse = 1; !done; refuse++) {
        test_memory memory = {.refuse = refuse};
        carom_allocator allocator = test_allocator(&memory);
        carom_intervals intervals = {0};
        done = carom_pair_intervals(&allocator, &point, VEC(12, 0, 0), &floor, &intervals);
        assert_int_equal(done, memory.requests < refuse);
        if (done) assert_int_equal(intervals.count, FLOOR_SIDE / 2);
        CAROM_RELEASE(&allocator, &intervals);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE(shapes_that_only_touch_do_not_overlap),
        SCENE(turned_bars_side_by_side_overlap_only_as_aabbs),
        SCENE(a_missile_crosses_a_wire_at_the_exact_times),
        SCENE(flush_parts_are_one_visit_and_parts_apart_are_two),
        SCENE(a_point_that_runs_along_a_seam_is_inside_and_one_on_top_is_not),
        SCENE(a_crate_that_fits_a_corridor_does_not_overlap_it),
        SCENE(nothing_flickers_as_it_is_dragged_through_a_floor),
        SCENE(a_stack_of_parts_passes_through_a_surface_in_one_visit),
        SCENE(a_point_crosses_a_surface_once_wherever_its_paths_end),
        SCENE(a_point_that_slides_on_a_tilted_surface_never_crosses_it),
        SCENE(a_heightfield_is_solid_all_the_way_down),
        SCENE(a_interval_names_the_parts_first_entered_and_where),
        SCENE(intervals_report_every_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
