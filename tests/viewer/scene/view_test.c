// The parts of the viewer that need neither a window nor OpenGL.
#include "cli/program.h"
#include "host/run.h"
#include "viewer/playback/journal.h"
#include "viewer/playback/test_writer.h"
#include "viewer/scene/sight.h"
#include <stdlib.h>

static const carom_rect whole = {0, 0, 480, 240};

TEST(a_hundred_thousand_boxes_of_any_size_are_one_batch) {
    enum { COUNT = 100000 };
    carom_frame_actor *actors = calloc(COUNT, sizeof *actors);
    for (int i = 0; i < COUNT; i++) {
        actors[i] = carom_frame_actor_default((uint64_t)i + 1);
        assert_ok(
            carom_shape_box(NULL, (carom_bounds){.max = {1, 1, i + 1}}, &actors[i].shape, NULL));
    }
    carom_view view = carom_view_default(1);
    view.frame = &(carom_frame){.actors = {actors, COUNT}};
    carom_view_compose(&view, whole);
    assert_int_equal(view.sketch.batches.count, 1);
    assert_int_equal(view.sketch.batches.items[0].instances[CAROM_PASS_SCENERY].count, COUNT);
    carom_view_release(&view);
    for (int i = 0; i < COUNT; i++) carom_shape_release(actors[i].shape);
    free(actors);
}

TEST(why_and_picking_know_families_layers_and_triggers) {
    carom_frame_actor actors[4];
    carom_shape *ball = NULL;
    assert_ok(carom_shape_sphere(NULL, 1, &ball, NULL));
    for (int i = 0; i < 4; i++) {
        actors[i] = carom_frame_actor_default((uint64_t)i + 1);
        actors[i].shape = ball;
        actors[i].type = CAROM_DYNAMIC;
        actors[i].motion.position.x = 5 * i;
    }
    actors[0].collision = (carom_collision){.overlap = 1};
    actors[2].parent = 2;
    actors[3].layer = 1;
    const char *const layers[] = {"default", "ghost"};
    carom_frame frame = {.actors = {actors, 4}, .layers = {layers, 2}};
    carom_verdict verdict = carom_probe_why(&frame, 1, 2);
    assert_has(verdict.text, "3 m apart");
    assert_vec_near(verdict.separation.point_a, 1, 0, 0, 1e-9);
    assert_vec_near(verdict.separation.point_b, 4, 0, 0, 1e-9);
    assert_has(carom_probe_why(&frame, 3, 2).text, "one family");
    assert_has(carom_probe_why(&frame, 1, 4).text, "actor1 ignores layer ghost");
    assert_has(carom_probe_why(&frame, 1, 9).text, "destroyed");

    frame.camera = (carom_frame_camera){true, true, .position = {-9, 0, 0}};
    carom_view view = carom_view_default(1);
    view.frame = &frame;
    carom_view_compose(&view, whole);
    const carom_xy middle = {240, 120};
    assert_int_equal(carom_view_pick(&view, middle, 0), 1);
    assert_int_equal(carom_view_pick(&view, middle, 1), 2);
    assert_int_equal(carom_view_pick(&view, middle, 2), 1);
    assert_int_equal(carom_view_pick(&view, (carom_xy){240, 0}, 0), 0);
    carom_view_release(&view);
    carom_shape_release(ball);
}

TEST(the_log_finds_each_row_as_the_history_grows_and_forgets) {
    carom_history *history = NULL;
    assert_ok(carom_history_create(&(carom_history_def){.memory = 1}, &history, NULL));
    static carom_journal journal;
    const carom_event_filter filter = {.name = "CAF"};
    for (uint64_t tick = 0; tick < 2000; tick++) {
        carom_frame_event events[] = {{CAROM_EVENT_HIT, .a = 1, .b = 2},
                                      {CAROM_EVENT_HIT, .a = tick, .b = 9, .a_name = "café %s ##1",
                                       .b_part = "head", .handlers = "lib/a.lua:7\nb.lua:12"}};
        carom_frame_note note = {CAROM_NOTE_PRINT, .text = "one\ntwo\n"};
        carom_changes changes = {
            .frame = {.tick = tick, .events = {events, tick % 10 ? 1 : 2}, .notes = {&note, 1}}};
        assert_ok(carom_history_append(history, &changes, NULL));
        if (tick % 7 == 4) carom_journal_update(&journal, history, &filter, 100);
    }
    assert_int_equal(journal.first, 1200);
    assert_int_equal(carom_journal_through(&journal, UINT64_MAX).events, 200);
    for (uint64_t number = 121; number <= 200; number++)
        assert_int_equal(carom_journal_event(&journal, number)->a, (number - 1) * 10);
    assert_string_equal(carom_journal_event(&journal, 200)->actors.text,
                        "café %s ##1  ·  actor9 (head)");
    assert_string_equal(carom_journal_event(&journal, 200)->handlers.text, "a.lua:7, b.lua:12");
    assert_int_equal(carom_journal_line(&journal, 3002)->tick, 1500);
    assert_string_equal(carom_journal_line(&journal, 3002)->line.text, "two");
    assert_int_equal(carom_journal_next_mark(&journal, 1500, true), 1510);
    assert_int_equal(carom_journal_next_mark(&journal, 1200, false), 1200);
    carom_journal_clear(&journal);
    carom_history_destroy(history);
}

TEST(a_fitted_camera_has_every_corner_in_view_and_one_near_an_edge) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        test_rng rng = test_rng_from(seed);
        carom_vec least = test_vec(&rng, 1e6), corners[8];
        carom_vec size = {test_between(&rng, 1, 99), test_between(&rng, 1, 99),
                          test_between(&rng, 1, 99)};
        carom_bounds bounds = {least, carom_add(least, size)};
        carom_camera camera = carom_camera_default();
        camera.orthographic = seed % 2;
        carom_camera_look_along(&camera, test_direction(&rng));
        carom_camera_fit(&camera, bounds, whole);
        carom_lens lens = carom_camera_lens(&camera, whole);
        carom_bounds_corners(bounds, NULL, corners);
        double furthest = 0;
        for (int i = 0; i < 8; i++) {
            carom_xy at;
            assert_true(carom_lens_project(&lens, corners[i], &at));
            furthest = fmax(furthest, fmax(fabs(at.x / 240.0 - 1), fabs(at.y / 120.0 - 1)));
        }
        if (furthest > 1 || furthest < 0.8)
            fail_msg("seed %d: %g of the way out", (int)seed, furthest);
    }
}

TEST(the_camera_follows_the_script_until_the_user_steers) {
    carom_frame_actor actor = carom_frame_actor_default(1);
    carom_frame frame = {.actors = {&actor, 1},
                         .camera = {.has_offset = true, .offset = {0, 3, 4}, .follow = 1}};
    carom_camera camera = carom_camera_default();
    actor.motion.position.x = 7;
    carom_camera_track(&camera, &frame);
    assert_vec_near(carom_camera_lens(&camera, whole).eye, 7, 3, 4, 1e-9);
    carom_camera_orbit(&camera, (carom_xy){1, 0}); // Half a turn, and it still follows.
    actor.motion.position.x = 8;
    carom_camera_track(&camera, &frame);
    assert_vec_near(carom_camera_lens(&camera, whole).eye, 8, 3, -4, 1e-9);
    carom_camera_turn(&camera, (carom_xy){0.3F, 0.1F}); // Flying lets go of the actor.
    actor.motion.position.x = 9;
    carom_camera_track(&camera, &frame);
    assert_vec_near(carom_camera_lens(&camera, whole).eye, 8, 3, -4, 1e-9);
}

static carom_run *start_run(const char *script) {
    carom_run_def def = carom_run_def_default();
    def.script = script;
    def.output = NULL;
    def.history = true;
    return carom_run_create(&def);
}

static size_t count_lines(carom_view *view) {
    carom_view_compose(view, whole);
    size_t count = 0;
    for (size_t i = 0; i < view->sketch.batches.count; i++)
        for (int pass = CAROM_PASS_WIRE; pass <= CAROM_PASS_XRAY; pass++)
            count += view->sketch.batches.items[i].instances[pass].count;
    return count;
}

TEST(each_overlay_draws_its_own_part_of_a_tick) {
    save("a.lua", SCENE
         "ball.movement = 'bounce' world:on('tick', function() "
         "world:raycast({ 5, 9, 0 }, { 5, 0, 0 }) carom.draw.line({ 0, 0, 0 }, { 1, 1, 1 }) end)");
    carom_run *run = start_run("a.lua");
    while (carom_run_tick(run) < 25) carom_run_step(run); // The tick of the bounce.
    carom_cursor *cursor = carom_cursor_create(carom_run_history(run));
    carom_view view = carom_view_default(1);
    assert_ok(carom_cursor_seek(cursor, 25, &view.frame, NULL));
    view.shows[CAROM_SHOW_PATHS] = true;
    carom_view_recall(&view, carom_run_history(run), NULL);
    assert_int_equal(view.recent.flashes.count, 3);

    enum { ARROW = 3, CROSS = 3 }; // Lines in each.
    const size_t added[CAROM_SHOW_COUNT] = {[CAROM_SHOW_SPHERES] = 3,
                                            [CAROM_SHOW_ORIENTED_BOXES] = 3,
                                            [CAROM_SHOW_WORLD_BOXES] = 3,
                                            [CAROM_SHOW_SHAPES] = 3,
                                            [CAROM_SHOW_CONTACTS] = CROSS + ARROW,
                                            [CAROM_SHOW_PATHS] =
                                                4, // Two legs, and the ball at the start of each.
                                            [CAROM_SHOW_VELOCITIES] = ARROW,
                                            [CAROM_SHOW_QUERIES] = ARROW + 1 + CROSS + ARROW,
                                            [CAROM_SHOW_TRAILS] = 26,
                                            [CAROM_SHOW_DRAWS] = 1};
    for (int overlay = 0; overlay < CAROM_SHOW_COUNT; overlay++) {
        if (overlay == CAROM_SHOW_SECTION) continue; // It draws nothing, and would hide the rest.
        view.shows[overlay] = false;
        size_t without = count_lines(&view);
        view.shows[overlay] = true;
        size_t more = count_lines(&view) - without;
        bool is_tree = overlay == CAROM_SHOW_STATIC_TREE || overlay == CAROM_SHOW_DYNAMIC_TREE;
        if (is_tree ? more == 0 : more != added[overlay])
            fail_msg("overlay %d adds %zu", overlay, more);
    }
    carom_view_release(&view);
    carom_cursor_destroy(cursor);
    carom_run_destroy(run);
}

static const carom_batch *batch_of(const carom_view *view, carom_mesh_kind kind) {
    for (size_t i = 0; i < view->sketch.batches.count; i++)
        if (view->sketch.batches.items[i].mesh.kind == kind) return &view->sketch.batches.items[i];
    fail_msg("nothing of kind %d is drawn", kind);
    return NULL;
}

static carom_vec column_of(const carom_instance *instance, int column) {
    return (carom_vec){instance->rows[0][column], instance->rows[1][column],
                       instance->rows[2][column]};
}

TEST(a_path_and_a_trail_follow_a_curve_and_the_shape_shows_only_at_corners) {
    // Half of a circle of radius 2, and then a corner. It turns by 270 degrees about Z meanwhile.
    enum { CHORDS = 50 };
    carom_vec bends[CHORDS];
    for (int i = 0; i < CHORDS; i++) {
        double angle = CAROM_PI * (i + 1) / CHORDS;
        bends[i] = (carom_vec){2 * cos(angle), 2 * sin(angle), 0};
    }
    const carom_vec z = {0, 0, 1};
    carom_frame_actor actor = carom_frame_actor_default(1);
    assert_ok(carom_shape_box(NULL, (carom_bounds){{-1, -1, -1}, {1, 1, 1}}, &actor.shape, NULL));
    actor.type = CAROM_DYNAMIC;
    actor.spin.z = 270;
    actor.motion.position.x = 2;
    carom_history *history = NULL;
    assert_ok(carom_history_create(&(carom_history_def){0}, &history, NULL));
    carom_changes changes = {.frame = {.tick_rate = 1, .actors = {&actor, 1}}};
    assert_ok(carom_history_append(history, &changes, NULL));
    actor.motion =
        (carom_frame_motion){1, {-5, 0, 0}, carom_quat_from_axis(z, 270), .bends = {bends, CHORDS}};
    carom_frame_event hit = {CAROM_EVENT_HIT, .time = 0.5, .a = 1, .b = 2};
    changes.frame = (carom_frame){1, 1, 1, .actors = {&actor, 1}, .events = {&hit, 1}};
    assert_ok(carom_history_append(history, &changes, NULL));

    carom_view view = carom_view_default(1);
    view.frame = &changes.frame;
    view.shows[CAROM_SHOW_PATHS] = true;
    for (int with_trail = 0; with_trail < 2; with_trail++) {
        view.shows[CAROM_SHOW_TRAILS] = with_trail;
        carom_view_recall(&view, history, with_trail ? history : NULL);
        carom_view_compose(&view, whole);
        size_t lines = batch_of(&view, CAROM_MESH_LINE)->instances[CAROM_PASS_XRAY].count;
        assert_int_equal(lines, (with_trail ? 3 : 1) * (CHORDS + 1)); // Path, trail and ghost.
    }
    const carom_batch *boxes = batch_of(&view, CAROM_MESH_BOX);
    assert_int_equal(boxes->instances[CAROM_PASS_XRAY].count, 2);
    const carom_instance *start = boxes->instances[CAROM_PASS_XRAY].items, *corner = start + 1;
    assert_vec_near(carom_add(column_of(start, 3), view.sketch.lens.eye), 2, 0, 0, 1e-4);
    assert_vec_near(column_of(start, 0), 1, 0, 0, 1e-6);
    assert_vec_near(carom_add(column_of(corner, 3), view.sketch.lens.eye), -2, 0, 0, 1e-4);
    assert_vec_near(column_of(corner, 0), -sqrt(0.5), sqrt(0.5), 0, 1e-6); // 135 degrees.
    carom_view_release(&view);
    carom_history_destroy(history);
    carom_shape_release(actor.shape);
}

TEST(a_random_play_of_each_game_saves_as_a_test_that_passes) {
    const char *const games[] = {"breakout.lua", "events.lua", "platformer.lua"};
    const char *const keys[] = {"a", "d", "d", "w", "space"};
    test_rng rng = test_rng_from(1);
    for (int game = 0; game < 3; game++) {
        assert_status(shell("cp $ROOT/scripts/%s .", games[game]), 0);
        carom_run *run = start_run(games[game]);
        while (carom_run_tick(run) < 1500) {
            carom_input_change change = {.kind = test_below(&rng, 2),
                                         .key = carom_key_find(keys[test_below(&rng, 5)])};
            if (test_below(&rng, 4) == 0)
                carom_run_input(run, change);
            else
                assert_int_equal(carom_run_step(run), CAROM_RUN_PLAYING);
        }
        assert_ok(
            carom_write_play_as_test(carom_run_history(run), 1400, &(carom_test_path){0}, NULL));
        carom_run_destroy(run);
    }
    assert_in_range(count_of(shell("cat *_test.lua")->out, "t:expect"), 30, 3000);
    assert_has(assert_status(shell("carom test --out /dev/null"), 0)->out, "3 passed, 0 failed");

    // Every id moves, and these have events of their own, and a name that others have.
    assert_status(
        shell("sed -i '/^local world/a for x = 0, 3, 3 do world:spawn { type = \"dynamic\", "
              "shape = shape.box(1), position = { x, 900 }, velocity = { 1 - x, 0 }, "
              "name = x == 0 and \"coin\" or nil } end' breakout.lua events.lua platformer.lua; "
              "grep -c 900 events.lua"),
        0);
    assert_has(assert_status(shell("carom test --out /dev/null"), 0)->out, "3 passed, 0 failed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_thousand_boxes_of_any_size_are_one_batch),
        cmocka_unit_test(why_and_picking_know_families_layers_and_triggers),
        cmocka_unit_test(the_log_finds_each_row_as_the_history_grows_and_forgets),
        cmocka_unit_test(a_fitted_camera_has_every_corner_in_view_and_one_near_an_edge),
        cmocka_unit_test(the_camera_follows_the_script_until_the_user_steers),
        IN_SCRATCH(each_overlay_draws_its_own_part_of_a_tick),
        cmocka_unit_test(a_path_and_a_trail_follow_a_curve_and_the_shape_shows_only_at_corners),
        IN_SCRATCH(a_random_play_of_each_game_saves_as_a_test_that_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
