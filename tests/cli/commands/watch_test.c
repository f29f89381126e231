// Saving files under `carom run --headless --watch` and `carom test --watch`.
#include "cli/program.h"
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static process *watch_script(void) {
    process *run = start("carom a.lua --headless --watch --ticks 200 --hash");
    await_out(run, "hash: ");
    return run;
}

/// Waits for the reload that prints `text`.
static void await_reload(process *run, const char *text) {
    await_out(run, text);
    await_err(run, "reloaded ");
}

TEST(after_five_saves_only_the_newest_handler_runs_and_only_once) {
    const char *script = SCENE "ball:on('hit', function() print 'hit %d' end)";
    save("a.lua", script, 0);
    process *run = watch_script();
    for (int version = 1; version <= 5; version++) {
        save("a.lua", script, version);
        await_reload(run, "hit ");
    }
    stop(run, SIGINT);
    assert_status(run, 128 + SIGINT);
    assert_int_equal(count_of(run->out, "hit "), 6);
    assert_int_equal(count_of(run->out, "hit 5"), 1);
    assert_int_equal(count_of(run->err, "reloaded a.lua"), 5);
}

TEST(a_broken_save_is_reported_with_its_line_and_a_fix_runs) {
    save("a.lua", SCENE);
    process *run = watch_script();
    save("a.lua", SCENE "\nif then");
    await_err(run, "reload failed: a.lua:2:");
    save("a.lua", SCENE "\n\nworld:on('tick', function() assert(world.tick < 99, 'late') end)");
    await_err(run, "reload failed: a.lua:3: late");
    await_err(run, "at tick 100");
    save("a.lua", SCENE "print 'fixed'");
    await_reload(run, "fixed");
}

TEST(a_script_that_fails_from_the_start_is_still_watched) {
    save("a.lua", "print(require 'later')");
    process *run = start("carom a.lua --headless --watch");
    await_err(run, "module 'later' not found");
    save("later.lua", "return 'found'");
    await_reload(run, "found");
}

TEST(saving_a_module_a_model_or_a_file_that_was_read_reloads) {
    save("a.lua",
         PRELUDE "print(require 'part', carom.model('m.obj').triangle_count, carom.read 'n.txt')");
    save("part.lua", "return 'one'");
    save("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    save("n.txt", "old");
    process *run = watch_script();
    save("part.lua", "return 'two'");
    await_reload(run, "two\t1\told");
    save("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 4 3\n");
    await_reload(run, "two\t2\told");
    save("n.txt", "new");
    await_reload(run, "two\t2\tnew");
    assert_has(run->err, "reloaded part.lua");
    assert_has(run->err, "reloaded m.obj");
}

TEST(every_editors_way_of_saving_ends_in_the_new_text) {
    save("a.lua", "print 'first'");
    process *run = watch_script();
    save("draft", "print 'renamed'");
    assert_int_equal(rename("draft", "a.lua"), 0);
    await_reload(run, "renamed");
    assert_status(
        shell(
            "cp -p a.lua old; echo \"print 'sameold'\" | tr -d '\\n' > a.lua; touch -r old a.lua"),
        0);
    await_reload(run, "sameold");
    save("a.lua", "print 'once'");
    save("a.lua", "print 'twice'");
    await_reload(run, "twice");
    assert_int_equal(unlink("a.lua"), 0);
    await_err(run, "reload failed: cannot read a.lua");
    save("a.lua", "print 'back'");
    await_reload(run, "back");
}

TEST(a_save_stops_an_endless_loop_before_the_time_limit) {
    save("a.lua", "print 'in' while true do end");
    process *run = start("carom a.lua --headless --watch --time-limit 9999");
    await_out(run, "in\n");
    save("a.lua", "print 'fixed'");
    await_reload(run, "fixed");
}

TEST(a_save_cuts_short_a_long_headless_run) {
    save("a.lua", "print 'long'");
    process *run = start("carom a.lua --headless --watch --ticks 999999999999");
    await_out(run, "long");
    save("a.lua", PRELUDE "print 'short' carom.quit()");
    await_reload(run, "short");
}

TEST(a_save_reruns_the_tests_that_read_the_file_failed_ones_first) {
    save("limit.lua", "return 2");
    save("a_test.lua",
         PRELUDE "local limit = require 'limit' "
                 "for i = 1, 3 do carom.test('a' .. i, function(t) t:ok(i <= limit) end) end");
    save("b_test.lua", PRELUDE "carom.test('b', function(t) t:ok(true) end)");
    process *run = start("carom test --watch");
    await_out(run, "3 passed, 1 failed\n");
    save("b_test.lua", PRELUDE "carom.test('bb', function(t) t:ok(true) end)");
    await_out(run, "b_test.lua\n  ok    bb\n\n1 still failing in files that this save did not "
                   "touch\n1 passed, 0 failed\n");
    save("limit.lua", "return 3");
    await_out(run, "a_test.lua\n  ok    a3\n  ok    a1\n  ok    a2\n\n3 passed, 0 failed\n");
    save("new/c_test.lua", "not lua");
    await_out(run, "0 passed, 1 failed\n");
    save("new/c_test.lua", PRELUDE "carom.test('c', function(t) t:ok(true) end)");
    await_out(run, "1 passed, 0 failed\n");
    stop(run, SIGINT);
    assert_status(run, 128 + SIGINT);
    assert_int_equal(count_of(run->out, "b_test.lua\n"), 2);
}

/// A stuck test prints nothing, so it leaves a file to say that it has reached its loop.
#define STUCK "io.open('stuck', 'w'):close() while true do end"

static void await_stuck(void) {
    assert_status(shell("timeout 100 sh -c 'until rm stuck 2>/dev/null; do sleep 0.01; done'"), 0);
}

TEST(a_save_ends_a_round_that_is_stuck_and_no_test_is_lost) {
    save("rules.lua", "return function() return false end");
    save("a_test.lua", PRELUDE "local rule = require 'rules' "
                               "carom.test('a', function(t) t:ok(rule()) end)");
    save("b_test.lua", PRELUDE "carom.test('b', function(t) t:ok(true) end)");
    process *run = start("carom test --watch --jobs 1 --time-limit 1000 --unsafe");
    await_out(run, "1 passed, 1 failed\n");
    const char *const endless[] = {"return function() " STUCK " end", STUCK};
    for (int i = 0; i < 2; i++) {
        save("rules.lua", "%s", endless[i]);
        await_err(run, "saved rules.lua");
        await_stuck();
        save("b_test.lua", PRELUDE "carom.test('b%d', function(t) t:ok(true) end)", i);
        await_err(run, "saved b_test.lua");
        await_stuck();
        save("rules.lua", "return function() return true end");
        await_out(run, "2 passed, 0 failed\n");
        await_err(run, "saved rules.lua");
    }
}

TEST(saving_a_height_image_or_the_materials_of_a_model_reloads) {
    save("a.lua", PRELUDE "carom.model 'm.obj' world:spawn { shape = shape.heightfield { "
                          "image = 'h.pgm', size = { 2, 8, 2 } } } print((world:height_at(0, 0)))");
    save("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    save("h.pgm", "P2 2 2 8 1 1 1 1\n");
    process *run = watch_script();
    save("h.pgm", "P2 2 2 8 5 5 5 5\n");
    await_reload(run, "5.0\n");
    save("m.mtl", "newmtl a\n");
    await_err(run, "reloaded m.mtl");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(after_five_saves_only_the_newest_handler_runs_and_only_once),
        IN_SCRATCH(a_broken_save_is_reported_with_its_line_and_a_fix_runs),
        IN_SCRATCH(a_script_that_fails_from_the_start_is_still_watched),
        IN_SCRATCH(saving_a_module_a_model_or_a_file_that_was_read_reloads),
        IN_SCRATCH(every_editors_way_of_saving_ends_in_the_new_text),
        IN_SCRATCH(a_save_stops_an_endless_loop_before_the_time_limit),
        IN_SCRATCH(a_save_cuts_short_a_long_headless_run),
        IN_SCRATCH(a_save_reruns_the_tests_that_read_the_file_failed_ones_first),
        IN_SCRATCH(a_save_ends_a_round_that_is_stuck_and_no_test_is_lost),
        IN_SCRATCH(saving_a_height_image_or_the_materials_of_a_model_reloads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
