// `carom run`, headless.
#include "cli/program.h"
#include <signal.h>
#include <string.h>

TEST(a_headless_run_ends_after_600_ticks_or_as_many_as_asked) {
    save("a.lua", PRELUDE "print 'top' world:on('after_tick', function() print(world.tick) end)");
    assert_prints("carom a.lua --headless | tail -1", "600\n");
    assert_prints("carom run a.lua --headless --ticks 2", "top\n1\n2\n");
    assert_prints("carom a.lua --headless --ticks 0", "top\n");
}

TEST(with_no_display_it_says_so_and_runs_headless) {
    save("a.lua", "print 'ran'");
    process *run = assert_status(shell("carom a.lua"), 0);
    assert_string_equal(run->out, "ran\n");
    assert_has(run->err, "running headless");
    assert_string_equal(shell("carom a.lua --headless")->err, "");
}

TEST(quit_leaves_its_caller_and_ends_the_run_with_the_tick) {
    save("a.lua", SCENE "ball:on('hit', function() carom.quit(7) print 'not reached' end) "
                        "wall:on('hit', function() print 'the event goes on' carom.quit(8) end)");
    process *run = assert_status(shell("carom a.lua --headless --events - --hash"), 8);
    assert_lacks(run->out, "not reached");
    assert_has(run->out, "\"kind\":\"hit\"");
    assert_has(run->out, "hash: ");
    assert_string_equal(run->err, "");

    save("a.lua", PRELUDE "world:on('tick', error) carom.quit() print 'not reached'");
    assert_prints("carom a.lua --headless", "");
    save("a.lua", PRELUDE "world:task(function() carom.wait(1) pcall(carom.quit, 3) end)");
    assert_status(shell("carom a.lua --headless"), 3);
    save("a.lua", PRELUDE "carom.quit(256)");
    assert_complains("carom a.lua --headless", 1, "at most 255");
}

TEST(a_script_error_gives_its_line_and_a_traceback) {
    save("a.lua", SCENE
         "\nlocal function boom()\n error('bang')\nend\nball:on('hit', function() boom() end)");
    process *run = assert_status(shell("carom a.lua --headless --hash --events -"), 1);
    assert_has(run->err, "a.lua:3: bang\nstack traceback:");
    assert_has(run->err, "a.lua:5:");
    assert_has(run->err, "at tick 25");
    assert_has(run->out, "\"kind\":\"hit\"");
    assert_lacks(run->out, "hash");

    save("a.lua", "\nlocal x = = 1");
    assert_complains("carom a.lua --headless", 1, "a.lua:2: unexpected symbol");
    save("a.lua", "error {}");
    assert_complains("carom a.lua --headless", 1, "a.lua:1");
    save("a.lua", "error()");
    assert_complains("carom a.lua --headless", 1, "a.lua:1");
}

TEST(the_hash_comes_last_and_follows_the_seed) {
    save("a.lua", SCENE "ball.velocity = { 10, math.random(), 0 } print 'first'");
    const char *first = assert_status(shell("carom a.lua --headless --hash"), 0)->out;
    assert_int_equal(strlen(first), strlen("first\nhash: 0123456789abcdef\n"));
    assert_prints("carom a.lua --headless --hash --seed 0 --threads 4 --record a.carom", first);
    assert_string_not_equal(shell("carom a.lua --headless --hash --seed -1")->out, first);
}

TEST(events_are_json_lines_for_any_name_with_numbers_that_round_trip) {
    need("command -v python3");
    save("a.lua", SCENE "ball.name = 'q\"\\\\\\n\\1 \\u{e9}\\255%%s' "
                        "wall:on('hit', function(_, _, e) print(('%%a'):format(e.time)) end)");
    save("check.py",
         "import json, sys\n"
         "events = [json.loads(line) for line in open('e.jsonl', encoding='utf-8')]\n"
         "hit = events[-1]\n"
         "assert hit['time'] == float.fromhex(sys.stdin.read())\n"
         "assert hit['b'].startswith('q\"\\\\\\n\\x01 \\xe9') and hit['b'].endswith('%%s')\n"
         "assert hit['normal'] == [1, 0, 0] and abs(hit['speed'] - 10) < 1e-9\n"
         "assert abs(hit['point'][0] - 4.55) < 1e-5 and hit['depth'] == 0\n"
         "assert abs(events[0]['point'][0] - 1.95) < 1e-5 and events[1]['reason'] == 'moved'\n"
         "for e in events: print(e['kind'], e['tick'], e['a'], e['a_id'], e['b_id'])\n");
    assert_prints("carom a.lua --headless --events e.jsonl > time && python3 check.py < time",
                  "overlap_begin 9 wire 2 3\noverlap_end 16 wire 2 3\nhit 25 wall 1 3\n");
}

TEST(a_failed_write_is_reported) {
    save("a.lua", SCENE "print 'text'");
    assert_complains("carom a.lua --headless --events /dev/full", 1,
                     "cannot write /dev/full: No space");
    assert_complains("carom a.lua --headless > /dev/full", 1, "cannot write to stdout");
    assert_complains("carom a.lua --headless --record /dev/full || exit 1", 1, "No space");
    assert_complains("carom a.lua --headless --ticks 1 --screenshot /dev/full", 1, "carom: ");
}

TEST(a_screenshot_is_a_png_of_the_last_tick_in_a_run_and_in_its_replay) {
#ifndef CAROM_HAS_VIEWER
    skip();
#endif
    save("a.lua", SCENE);
    process *run = shell("carom a.lua --headless --ticks 30 --screenshot a.png --record a.carom");
    if (run->status != 0 && strstr(run->err, "OpenGL")) skip();
    assert_status(run, 0);
    assert_prints("head -c 4 a.png | tail -c 3", "PNG");
    assert_prints("carom replay a.carom --headless --screenshot b.png && cmp a.png b.png", "");
    assert_prints("carom replay a.carom --headless --tick 9 --screenshot b.png && "
                  "carom a.lua --headless --ticks 9 --screenshot c.png && "
                  "cmp b.png c.png && ! cmp -s a.png b.png",
                  "");
}

TEST(a_setting_takes_the_type_of_its_params_default) {
    save("a.lua",
         PRELUDE "print(carom.param('count', 2, { min = 0, max = 9 }), carom.param('speed', 1.5), "
                 "carom.param('fast', false), carom.param('name', 'a'))");
    assert_prints("carom a.lua --headless", "2\t1.5\tfalse\ta\n");
    assert_prints("carom a.lua --headless --set count=1 --set count=9 --set speed=3 --set "
                  "fast=true --set name=1=2",
                  "9\t3.0\ttrue\t1=2\n");
    assert_prints("carom a.lua --headless --set count=2.5 --set name=", "2.5\t1.5\tfalse\t\n");
    assert_complains("carom a.lua --set count=10", 2,
                     "a.lua:1: param 'count' is set to '10'; it must be at most 9");
    assert_complains("carom a.lua --set speed=1e999", 2, "it must be a finite number");
    assert_complains("carom a.lua --set speed=fast", 2, "it must be a finite number");
    assert_complains("carom a.lua --set fast=1", 2, "it must be true or false");
    assert_complains("carom a.lua --set sped=1", 2, "has no param 'sped'; did you mean 'speed'?");
}

TEST(modules_are_found_beside_the_script_and_then_in_the_working_folder) {
    save(
        "game/main.lua",
        "print(require 'both', require 'here', require 'kit', require '../up', (require 'lib.a'))");
    save("game/both.lua", "return 'beside'");
    save("both.lua", "return 'working'");
    save("here.lua", "\xEF\xBB\xBF#!/usr/bin/env carom\nreturn 'here'");
    save("up.lua", "return 'up'");
    save("game/kit/init.lua", "return 'kit'");
    save("game/lib/a.lua", "return require 'b' .. require('carom').read 'note.txt'");
    save("game/lib/b.lua", "return 'sibling'");
    save("game/lib/note.txt", " note");
    assert_prints("carom game/main.lua --headless", "beside\there\tkit\tup\tsibling note\n");

    save("game/main.lua", "\nrequire 'gone'");
    assert_complains("carom game/main.lua", 1, "game/main.lua:2: module 'gone' not found");
    assert_complains("carom game/main.lua", 1, "no file 'game/gone.lua'");
    save("gone.lua", "\n\nreturn return");
    assert_complains("carom game/main.lua", 1, "gone.lua:3:");
    save("game/main.lua", PRELUDE "carom.read 'none.txt'");
    assert_complains("carom game/main.lua", 1,
                     "main.lua:1: cannot read game/none.txt: No such file");
}

TEST(tests_are_listed_and_only_one_that_is_named_plays) {
    save("a.lua", SCENE "print('top', carom.param('p', 1))\n"
                        "carom.test('it hits', { params = { p = 2 } }, function(t) "
                        "print(t:expect(ball, 'hit').tick) end)\n"
                        "carom.test('it fails', function(t) t:wait(20) t:ok(false) end)");
    process *run = assert_status(shell("carom a.lua --headless"), 0);
    assert_string_equal(run->out, "top\t1\n");
    assert_has(run->err, "  it hits\n  it fails\n");
    assert_prints("carom a.lua --headless --test 'it hits'", "top\t2\n25\n");
    assert_complains("carom a.lua --headless --test 'it fails'", 1, "a.lua:3: not ok");
    assert_complains("carom a.lua --headless --test 'it fails' --ticks 9", 0,
                     "stopped at tick 9, before the test ended: it fails");
    assert_complains("carom a.lua --headless --test 'it hit'", 2, "did you mean 'it hits'?");
}

TEST(warn_writes_to_stderr_while_it_is_on) {
    save("a.lua", "warn 'early' warn '@on' warn '@odd' warn('lap ', 2) warn '@off' warn 'late'");
    process *run = assert_status(shell("carom a.lua --headless"), 0);
    assert_string_equal(run->err, "warning: lap 2\n");
    assert_string_equal(run->out, "");
}

TEST(ctrl_c_ends_a_run_and_leaves_whole_files) {
    save("a.lua", SCENE "ball:on('hit', function() print 'hit' end)");
    process *run = start("carom a.lua --headless --ticks 999999999999 --events e --record a.carom");
    await_out(run, "hit");
    stop(run, SIGINT);
    assert_status(run, 128 + SIGINT);
    assert_prints("grep -c '}$' e", "3\n");
    assert_true(last_tick_of("a.carom") >= 25);

    save("a.lua",
         SCENE "ball:on('hit', function() print 'hit' while true do pcall(error) end end)");
    run = start("carom a.lua --headless --time-limit 9999 --events e");
    await_out(run, "hit");
    stop(run, SIGTERM);
    assert_status(run, 128 + SIGTERM);
    assert_has(run->err, "a.lua:1: interrupted");
    assert_prints("grep -c '}$' e", "2\n");
}

TEST(a_killed_run_leaves_whole_lines_of_events) {
    save("a.lua", RATTLE "world:after(9, function() print 'in' while true do end end)");
    process *run = start("carom a.lua --headless --time-limit 9999 --events e");
    await_out(run, "in");
    stop(run, SIGKILL);
    const char *events = shell("cat e")->out;
    assert_in_range(count_of(events, "\n"), 1000, 1080);
    assert_true(ends_with(events, "}\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_headless_run_ends_after_600_ticks_or_as_many_as_asked),
        IN_SCRATCH(with_no_display_it_says_so_and_runs_headless),
        IN_SCRATCH(quit_leaves_its_caller_and_ends_the_run_with_the_tick),
        IN_SCRATCH(a_script_error_gives_its_line_and_a_traceback),
        IN_SCRATCH(the_hash_comes_last_and_follows_the_seed),
        IN_SCRATCH(events_are_json_lines_for_any_name_with_numbers_that_round_trip),
        IN_SCRATCH(a_failed_write_is_reported),
        IN_SCRATCH(warn_writes_to_stderr_while_it_is_on),
        IN_SCRATCH(a_screenshot_is_a_png_of_the_last_tick_in_a_run_and_in_its_replay),
        IN_SCRATCH(a_setting_takes_the_type_of_its_params_default),
        IN_SCRATCH(modules_are_found_beside_the_script_and_then_in_the_working_folder),
        IN_SCRATCH(tests_are_listed_and_only_one_that_is_named_plays),
        IN_SCRATCH(ctrl_c_ends_a_run_and_leaves_whole_files),
        IN_SCRATCH(a_killed_run_leaves_whole_lines_of_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
