// Live reload as the viewer drives it, with real files saved under a real session.
#include "cli/program.h"
#include "host/session.h"
#include "platform/clock.h"
#include "record/compare.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// A ball that A and D steer and a click teleports. `%s` is the rest of the script.
#define GAME                                                                                       \
    SCENE "local speed = carom.param('speed', 2) world:on('tick', function() "                     \
          "ball.velocity = { carom.input.axis('a', 'd') * speed, 0, math.random() - 0.5 } "        \
          "if carom.input.pressed 'mouse1' then ball.position = carom.input.ray() end end)\n%s"

static carom_session *session;
static char *written; ///< What the scripts print, and the session's log.
static size_t written_size;
static FILE *stream;
static const char *(*while_stalled)(void *context, const char *where, int seconds);

static void open_limited_session(bool restart, double time_limit) {
    stream = open_memstream(&written, &written_size);
    carom_session_def def = {carom_run_def_default(), restart, stream};
    def.run.script = "a.lua";
    def.run.output = stream;
    def.run.history = true;
    def.run.unsafe = while_stalled != NULL; // To read a file that is not watched.
    def.run.time_limit = time_limit;
    def.run.stalled = while_stalled;
    while_stalled = NULL;
    session = carom_session_create(&def);
    assert_non_null(session);
}

static void open_session(bool restart) {
    open_limited_session(restart, 0.2);
}

static int close_session(void **state) {
    carom_session_destroy(session);
    (void)fclose(stream);
    free(written);
    return leave_scratch(state);
}

static const char *output(void) {
    (void)fflush(stream);
    return written;
}

static uint64_t tick(void) {
    return carom_run_tick(carom_session_run(session));
}

static uint64_t hash(void) {
    return carom_run_hash(carom_session_run(session));
}

static void step(int ticks) {
    for (int i = 0; i < ticks; i++) assert_true(carom_session_step(session));
}

static void play_at_random(int ticks, uint64_t seed) {
    static const char *const keys[] = {"a", "d", "mouse1", "no such key"};
    test_rng rng = test_rng_from(seed);
    for (int i = 0; i < ticks; i++) {
        while (test_below(&rng, 8) == 0)
            carom_session_key(session, keys[test_below(&rng, 4)], test_below(&rng, 2));
        carom_session_pointer(session, test_vec(&rng, 3), test_vec(&rng, 3));
        step(1);
    }
}

static int reloads(void) {
    return count_of(output(), "reloaded ") + count_of(output(), "reload failed: ");
}

static void await_reload(void) {
    double deadline = carom_now() + 120;
    for (int before = reloads(); reloads() == before; carom_nap(0.001)) {
        assert_true(carom_now() < deadline);
        carom_session_update(session, 0.01);
    }
}

static void await_replay(void) {
    for (double deadline = carom_now() + 120; !carom_session_status_of(session).replaying;) {
        assert_true(carom_now() < deadline);
        carom_session_update(session, 0);
    }
}

static void finish_replay(void) {
    while (carom_session_status_of(session).replaying) carom_session_update(session, 1);
}

TEST(an_unchanged_save_after_half_a_minute_of_play_keeps_the_tick_and_hash) {
    save("a.lua", GAME, "world:every(1, function() print 'second' end)");
    open_session(false);
    play_at_random(1800, 1);
    uint64_t played = hash();
    int printed = count_of(output(), "second");
    save("a.lua", GAME, "world:every(1, function() print 'second' end)");
    await_reload();
    assert_has(output(), "reloaded a.lua at tick 1800\n");
    assert_int_equal(hash(), played);
    assert_int_equal(count_of(output(), "second"), printed);
    assert_int_equal(carom_history_summarize(carom_run_history(carom_session_run(session))).last,
                     1800);
    step(60);
    assert_int_equal(count_of(output(), "second"), printed + 1);
}

/// Compares each tick that the current run's history holds with the run that it replaced.
static uint64_t first_tick_of_same_history(void) {
    carom_history *histories[] = {carom_run_history(carom_session_run(session)),
                                  carom_run_history(carom_session_previous_run(session))};
    carom_cursor *cursors[] = {carom_cursor_create(histories[0]),
                               carom_cursor_create(histories[1])};
    carom_history_summary held = carom_history_summarize(histories[0]);
    uint64_t last = carom_history_summarize(histories[1]).last;
    for (uint64_t at = held.first; at <= held.last && at <= last; at++) {
        const carom_frame *frames[2];
        for (int i = 0; i < 2; i++) assert_ok(carom_cursor_seek(cursors[i], at, &frames[i], NULL));
        carom_frame_difference found;
        // The first frame after skipped ticks has their outcome, but none of their events.
        if (at > held.first && carom_frames_differ(frames[0], frames[1], &found))
            fail_msg("tick %d: %s, %s", (int)at, found.subject, found.field);
        assert_int_equal(frames[0]->actors.count, frames[1]->actors.count);
        assert_int_equal(frames[0]->overlaps.count, frames[1]->overlaps.count);
        if (at > held.first) assert_int_equal(frames[0]->draws.count, frames[1]->draws.count);
        assert_string_equal(carom_frame_text(frames[0]->hud), carom_frame_text(frames[1]->hud));
    }
    for (int i = 0; i < 2; i++) carom_cursor_destroy(cursors[i]);
    return held.first;
}

TEST(a_long_replay_shows_its_last_ticks_at_once_and_the_rest_as_the_play_goes_on) {
    save(
        "a.lua", GAME,
        "world:spawn { shape = shape.box(99), collision = 'overlap' } carom.draw.point { 0, 0, 0 } "
        "world:every(0.3, function() carom.hud(tostring(world.tick)) "
        "carom.draw.text({ 0, 0, 0 }, 'a', { seconds = 2 }) "
        "world:spawn { type = 'dynamic', shape = shape.sphere(1), collision = 'overlap', "
        "velocity = { 1, 0, 0 }, lifetime = 1, data = { at = world.tick } } end)");
    open_session(false);
    play_at_random(1500, 2);
    carom_session_set_param(session, "speed", NULL);
    finish_replay();
    assert_true(carom_session_status_of(session).filling);
    assert_int_equal(first_tick_of_same_history(), 900);
    for (uint64_t seed = 0; carom_session_status_of(session).filling; seed++) {
        assert_in_range(seed, 0, 1500);
        play_at_random(1, seed);
        uint64_t before = hash();
        carom_session_update(session, 0);
        assert_int_equal(hash(), before);
    }
    assert_int_equal(carom_session_status_of(session).cause, CAROM_CAUSE_HISTORY);
    assert_int_equal(first_tick_of_same_history(), 0);
    step(1);
    assert_int_equal(carom_history_summarize(carom_run_history(carom_session_run(session))).last,
                     tick());
}

TEST(carrying_on_after_a_long_play_goes_back_by_a_snapshot_and_loses_nothing) {
    // Its ticks take long enough for some snapshots to be due.
    save("a.lua", GAME,
         "carom.draw.point { 0, 0, 0 } carom.hud 'hello' world:on('tick', function() "
         "for _ = 1, 50000 do end end) world:every(0.3, function() print 'beat' "
         "world:spawn { type = 'dynamic', shape = shape.sphere(9), collision = 'overlap', "
         "lifetime = 1, data = { at = world.tick } } end)");
    open_session(false);
    for (uint64_t round = 1; round <= 2; round++) {
        play_at_random(900, round);
        uint64_t then = hash(), back = tick();
        play_at_random(100, 9);
        int printed = count_of(output(), "beat");
        carom_session_rewind(session, back);
        assert_false(carom_session_status_of(session).replaying);
        assert_int_equal(hash(), then);
        assert_int_equal(count_of(output(), "beat"), printed);
        assert_in_range(first_tick_of_same_history(), 1, back);
    }
    play_at_random(50, 3);
    uint64_t played = hash();
    while (carom_session_status_of(session).filling) carom_session_update(session, 1);
    assert_int_equal(carom_session_status_of(session).cause, CAROM_CAUSE_HISTORY);
    assert_int_equal(carom_history_summarize(carom_run_history(carom_session_run(session))).first,
                     0);
    assert_int_equal(hash(), played);
}

TEST(a_long_replay_that_is_cut_short_has_a_frame_to_show) {
    save("a.lua", GAME, "");
    open_session(false);
    play_at_random(1500, 3);
    carom_session_set_param(session, "speed", NULL);
    for (int i = 0; i < 9; i++) carom_session_update(session, 0);
    carom_session_cut_short(session);
    assert_int_equal(first_tick_of_same_history(), 9);
    while (carom_session_status_of(session).filling) carom_session_update(session, 1);
    assert_int_equal(first_tick_of_same_history(), 0);
}

TEST(after_five_saves_an_event_runs_only_the_newest_handler) {
    save("a.lua", SCENE);
    open_session(false);
    for (int version = 1; version <= 5; version++) {
        step(2);
        save("a.lua", SCENE "ball:on('hit', function() print 'hit %d' end)", version);
        await_reload();
    }
    step(60);
    assert_int_equal(count_of(output(), "hit "), 1);
    assert_has(output(), "hit 5");
}

TEST(a_failed_reload_keeps_the_old_run_until_a_fix) {
    static const char *const faults[][2] = {
        {"if then", "a.lua:2: unexpected symbol"},
        {"world:on('tick', function() assert(world.tick < 99, 'late') end)", "a.lua:2: late"},
        {"world:after(1, function() while true do end end)", "a.lua:2: the script ran past"},
        {"require 'missing'", "a.lua:2: module 'missing' not found"},
    };
    save("a.lua", GAME, "");
    open_session(false);
    play_at_random(120, 2);
    const carom_run *old = carom_session_run(session);
    for (size_t i = 0; i < CAROM_COUNT_OF(faults); i++) {
        save("a.lua", GAME, faults[i][0]);
        await_reload();
        assert_has(carom_session_status_of(session).error, faults[i][1]);
        assert_ptr_equal(carom_session_run(session), old);
        step(1);
    }
    save("missing.lua", "require('carom').world:on('tick', function() print 'fixed' end)");
    await_reload();
    assert_null(carom_session_status_of(session).error);
    assert_int_equal(tick(), 124);
    step(1);
    assert_int_equal(count_of(output(), "fixed"), 1);
}

TEST(a_run_that_failed_goes_on_from_its_tick_once_it_is_mended) {
    save("a.lua", GAME, "world:after(1, function() error 'bang' end)");
    open_session(false);
    while (carom_session_step(session)) continue;
    assert_has(output(), "a.lua:2: bang");
    save("a.lua", GAME, "");
    await_reload();
    step(1);
    assert_int_equal(tick(), 62);
}

TEST(a_save_stops_an_endless_loop_and_the_play_goes_on_from_its_tick) {
    save("a.lua", GAME, "world:after(1, function() while true do pcall(math.random) end end)");
    open_limited_session(false, 30);
    step(60);
    save("a.lua", GAME, "");
    step(1);
    assert_has(output(), "a.lua:2: the script was still running when a file was saved");
    await_reload();
    assert_has(output(), "reloaded a.lua at tick 60\n");
    step(1);
    assert_null(carom_session_status_of(session).error);
}

static const char *close_at_third_asking(void *context, const char *where, int seconds) {
    static int asked;
    (void)context;
    return seconds == 1 && strcmp(where, "a.lua:2: ") == 0 && ++asked == 3 ? "it was closed" : NULL;
}

TEST(closing_stops_a_script_that_never_leaves_the_engine) {
    save("a.lua", GAME, "world:after(0, function() carom.new_world():step(1e15) end)");
    while_stalled = close_at_third_asking;
    open_limited_session(false, 30);
    step(1);
    assert_has(output(), "a.lua:2: the script was still running when it was closed");
}

static const char *press_and_end_the_wait(void *context, const char *where, int seconds) {
    (void)context, (void)where, (void)seconds;
    carom_session_key(session, "d", true);
    save("gate", "open");
    return carom_session_step(session) ? "it was stepped twice at once" : NULL;
}

TEST(a_key_pressed_during_a_slow_tick_comes_in_the_next_and_replays_there) {
    save("gate", "shut");
    save("a.lua", GAME,
         "world:after(0, function() while io.lines('gate', 'a')() ~= 'open' do "
         "for _ = 1, 1e6 do end collectgarbage() end end)");
    while_stalled = press_and_end_the_wait;
    open_limited_session(false, 30);
    step(5);
    uint64_t played = hash();
    assert_status(shell("echo >> a.lua"), 0);
    await_reload();
    assert_string_equal(output(), "reloaded a.lua at tick 5\n");
    assert_int_equal(hash(), played);
    carom_session_rewind(session, 0);
    step(5); // The key is still held, but now from the first tick.
    assert_int_not_equal(hash(), played);
}

static const char *restore_the_param(void *context, const char *where, int seconds) {
    (void)context, (void)where, (void)seconds;
    carom_session_set_param(session, "speed", NULL);
    return NULL;
}

TEST(a_new_param_stops_the_endless_loop_that_the_last_one_caused) {
    save("a.lua", GAME, "world:after(0.1, function() while speed == 0 do end end)");
    while_stalled = restore_the_param;
    open_limited_session(false, 30);
    play_at_random(20, 7);
    uint64_t played = hash();
    carom_session_set_param(session, "speed", "0");
    finish_replay();
    assert_has(output(), "a.lua:2: the script was still running when a param was changed");
    carom_session_update(session, 0);
    finish_replay();
    assert_null(carom_session_status_of(session).error);
    assert_int_equal(carom_session_status_of(session).generation, 1);
    assert_int_equal(hash(), played);
}

TEST(restart_begins_again_at_tick_0_with_the_keys_that_are_held) {
    save("a.lua", GAME, "");
    open_session(true);
    carom_session_key(session, "d", true);
    step(50);
    save("a.lua", GAME, "print 'top' world:on('tick', function() print(carom.input.down 'd') end)");
    await_reload();
    step(1);
    assert_string_equal(output(), "top\nreloaded a.lua at tick 0\ntrue\n");
}

TEST(a_replay_shows_progress_starts_again_at_a_save_and_can_be_cut_short) {
    save("a.lua", GAME, "");
    open_session(false);
    play_at_random(300, 3);
    save("a.lua", GAME, "-- one");
    await_replay();
    carom_session_update(session, 0);
    carom_session_status status = carom_session_status_of(session);
    assert_int_equal(status.replayed, 2);
    assert_int_equal(status.target, 300);
    assert_false(carom_session_step(session));
    save("a.lua", GAME, "-- and two");
    while (carom_session_status_of(session).replayed > 1) {
        carom_nap(CAROM_WATCH_PERIOD);
        carom_session_update(session, 0);
    }
    assert_int_equal(carom_session_status_of(session).target, 300);
    carom_session_cut_short(session);
    assert_int_equal(tick(), 1);
    assert_int_equal(reloads(), 1);
}

TEST(carrying_on_from_an_earlier_tick_replaces_the_input_after_it) {
    save("a.lua", GAME, "");
    open_session(false);
    play_at_random(100, 4);
    uint64_t at_100 = hash();
    play_at_random(100, 5);
    carom_session_rewind(session, 100);
    finish_replay();
    assert_int_equal(hash(), at_100);
    play_at_random(100, 6);
    uint64_t second_time = hash();
    assert_int_not_equal(second_time, carom_run_hash(carom_session_previous_run(session)));
    assert_status(shell("echo >> a.lua"), 0);
    await_reload();
    assert_int_equal(hash(), second_time);
}

TEST(a_new_param_replays_the_same_input_and_outlasts_a_save) {
    save("a.lua", GAME, "");
    open_session(false);
    carom_session_key(session, "a", true);
    step(30);
    uint64_t slow = hash();
    carom_session_set_param(session, "speed", "4");
    finish_replay();
    uint64_t fast = hash();
    assert_int_not_equal(fast, slow);
    assert_int_equal(carom_session_status_of(session).cause, CAROM_CAUSE_PARAM);
    save("a.lua", GAME, "-- saved");
    await_reload();
    assert_int_equal(hash(), fast);
    carom_session_set_param(session, "speed", NULL);
    finish_replay();
    assert_int_equal(hash(), slow);
}

TEST(a_file_that_is_empty_or_missing_for_a_moment_is_not_read_then) {
    save("a.lua", GAME, "");
    open_session(false);
    step(5);
    for (int way = 0; way < 2; way++) {
        assert_int_equal(way == 0 ? truncate("a.lua", 0) : unlink("a.lua"), 0);
        double began = carom_now();
        // Longer than a whole save is left to settle. A stall here only ends the polling early.
        while (carom_now() < began + 0.06) carom_session_update(session, 1);
        save("a.lua", GAME, "");
        await_reload();
    }
    assert_string_equal(output(), "reloaded a.lua at tick 5\nreloaded a.lua at tick 5\n");
}

#define IN_SESSION(test) cmocka_unit_test_setup_teardown(test, enter_scratch, close_session)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SESSION(an_unchanged_save_after_half_a_minute_of_play_keeps_the_tick_and_hash),
        IN_SESSION(a_long_replay_shows_its_last_ticks_at_once_and_the_rest_as_the_play_goes_on),
        IN_SESSION(carrying_on_after_a_long_play_goes_back_by_a_snapshot_and_loses_nothing),
        IN_SESSION(a_long_replay_that_is_cut_short_has_a_frame_to_show),
        IN_SESSION(after_five_saves_an_event_runs_only_the_newest_handler),
        IN_SESSION(a_failed_reload_keeps_the_old_run_until_a_fix),
        IN_SESSION(a_run_that_failed_goes_on_from_its_tick_once_it_is_mended),
        IN_SESSION(a_save_stops_an_endless_loop_and_the_play_goes_on_from_its_tick),
        IN_SESSION(closing_stops_a_script_that_never_leaves_the_engine),
        IN_SESSION(a_key_pressed_during_a_slow_tick_comes_in_the_next_and_replays_there),
        IN_SESSION(a_new_param_stops_the_endless_loop_that_the_last_one_caused),
        IN_SESSION(restart_begins_again_at_tick_0_with_the_keys_that_are_held),
        IN_SESSION(a_replay_shows_progress_starts_again_at_a_save_and_can_be_cut_short),
        IN_SESSION(carrying_on_from_an_earlier_tick_replaces_the_input_after_it),
        IN_SESSION(a_new_param_replays_the_same_input_and_outlasts_a_save),
        IN_SESSION(a_file_that_is_empty_or_missing_for_a_moment_is_not_read_then),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
