// `carom test`: finding, isolating and reporting tests.
#include "cli/program.h"
#include <signal.h>
#include <string.h>

#define PASS "function(t) t:ok(true) end"

static void save_passing(const char *path, const char *name) {
    save(path, PRELUDE "carom.test('%s', " PASS ")", name);
}

TEST(tests_are_found_by_name_in_folders_and_whatever_the_name_in_files) {
    save_passing("b_test.lua", "b");
    save_passing("a/deep/c_test.lua", "c");
    save_passing("plain.lua", "plain");
    save_passing(".hidden/d_test.lua", "d");
    assert_status(shell("ln -s .. a/loop && ln -s nowhere broken_test.lua"), 0);
    assert_prints("carom test",
                  "a/deep/c_test.lua\n  ok    c\nb_test.lua\n  ok    b\n\n2 passed, 0 failed\n");
    assert_prints("carom test plain.lua a/deep/ plain.lua",
                  "plain.lua\n  ok    plain\na/deep/c_test.lua\n  ok    c\n\n2 passed, 0 failed\n");
}

TEST(finding_no_test_is_an_error) {
    assert_complains("carom test", 1, "no tests found: there is no *_test.lua under .");
    save("a_test.lua", "local nothing");
    assert_complains("carom test", 1, "a_test.lua never calls carom.test");
    save_passing("a_test.lua", "one");
    assert_complains("carom test --filter two", 1, "no tests found whose name contains 'two'");
}

TEST(each_test_has_a_fresh_state_and_world) {
    save("counter.lua", "return { count = 0 }");
    save("a_test.lua",
         SCENE "local counter = require 'counter' for i = 1, 4 do carom.test('n' .. i, function(t) "
               "t:equal({ counter.count, world.tick, #world:actors(), leaked }, { 0, 0, 3 }) "
               "counter.count, leaked = 1, true world:spawn {} t:step() string, pairs, type = nil "
               "t:equal({ 1 }, { 1 }) end) end");
    assert_prints("carom test --jobs 1 | tail -1", "4 passed, 0 failed\n");
}

TEST(the_report_is_the_same_at_any_number_of_jobs) {
    save("a_test.lua", SCENE "for i = 1, 12 do carom.test('n' .. i, function(t) "
                             "print('from', i) t:step(i == 1 and 3000 or 1) t:ok(i ~= 5) end) end");
    const char *one = assert_status(shell("carom test --jobs 1" NO_FILES), 1)->out;
    assert_has(one, "from\t1\n  ok    n1\nfrom\t2\n");
    assert_true(ends_with(one, "\n11 passed, 1 failed\n"));
    assert_string_equal(shell("carom test --jobs 8" NO_FILES)->out, one);
}

TEST(shards_share_out_every_test_once) {
    save("a_test.lua", PRELUDE "for i = 1, 4 do carom.test('a' .. i, " PASS ") end");
    save("b_test.lua", PRELUDE "for i = 1, 3 do carom.test('b' .. i, " PASS ") end");
    assert_prints(
        "for i in 1 2 3; do carom test --shard $i/3; done | awk '/ok/ { print $2 }' | xargs",
        "a1 a4 b3 a2 b1 a3 b2\n");
    assert_prints("carom test --filter b --shard 2/2 | grep ok", "  ok    b2\n");
    assert_prints("carom test --shard 8/8", "0 passed, 0 failed\n");
}

TEST(a_skipped_test_does_not_run_and_gives_its_reason) {
    save("a_test.lua", PRELUDE "carom.test('later', { skip = 'not yet' }, error)");
    assert_prints("carom test",
                  "a_test.lua\n  skip  later: not yet\n\n1 skipped\n0 passed, 0 failed\n");
}

TEST(a_file_that_does_not_load_is_one_failure) {
    static const char *const files[][2] = {
        {"\nnot lua", "a_test.lua:2:"},
        {PRELUDE "carom.test('x', " PASS ")\ncarom.test('x', " PASS ")",
         "a_test.lua:2: there is already a test named 'x', at line 1"},
        {PRELUDE "carom.test('x', { sedes = 2 }, " PASS ")", "did you mean 'seeds'?"},
        {PRELUDE "carom.test('x', { seeds = 0 }, " PASS ")", "at least 1"},
        {PRELUDE "carom.test('x', { params = { a = {} } }, " PASS ")",
         "a number, a boolean or a string"},
        {PRELUDE "carom.test('x', " PASS ", { timeout = 1 })", "options go before its function"},
        {PRELUDE "carom.test('x')", "must be a function"},
        {PRELUDE "carom.test('x', " PASS ") carom.quit()", "called carom.quit"},
    };
    save_passing("b_test.lua", "fine");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        save("a_test.lua", "%s", files[i][0]);
        const char *report = assert_status(shell("carom test --filter fine"), 1)->out;
        assert_has(report, files[i][1]);
        assert_true(ends_with(report, "1 passed, 1 failed\n"));
    }
}

TEST(seeds_name_the_first_that_fails_and_the_repeat_command_fails_the_same_way) {
    save("a_test.lua",
         PRELUDE "local _, seed = nil, math.randomseed() "
                 "carom.test(\"it's $odd\", { seeds = 9 }, function(t) t:ok(seed < 4 + "
                 "carom.param('p', 0), seed) end) "
                 "carom.test('pinned', { seed = 77 }, function(t) t:equal(seed, 77) end)");
    const char *report =
        assert_status(shell("carom test --set p=1 > report" NO_FILES "; cat report"), 0)->out;
    assert_has(report, "seed 5 is the first of its 9 seeds to fail");
    assert_has(report, "1 passed, 1 failed");
    assert_has(
        assert_status(shell("eval \"$(sed -n 's/.*repeat with: //p' report)\"" NO_FILES), 1)->out,
        "a_test.lua:1: 5: not ok");
    assert_status(shell("carom test --seed -5"), 0);
}

TEST(a_tests_params_are_set_before_its_top_level_runs) {
    save("a_test.lua", PRELUDE
         "local all = { carom.param('n', 1.5), carom.param('b', true), carom.param('s', '') } "
         "carom.test('set', { params = { n = 0.1 + 0.2, b = false, s = 'x' } }, function(t) "
         "t:equal(all, { 0.1 + 0.2, false, 'x' }) end) "
         "carom.test('unset', function(t) t:equal(all, { 7, true, '' }) end)");
    assert_prints("carom test --set n=7 | tail -1", "2 passed, 0 failed\n");
}

TEST(a_crash_a_hang_or_an_exit_fails_only_its_own_test) {
    save("a_test.lua", PRELUDE
         "\n"
         "carom.test('crash', function() print 'last words' os.execute 'kill -KILL $PPID' end)\n"
         "carom.test('exit', function() os.exit(0) end)\n"
         "carom.test('spin', function() while true do end end)\n"
         "carom.test('block', function() io.open('pipe'):read() end)\n"
         "carom.test('fine', " PASS ")");
    const char *report =
        assert_status(shell("mkfifo pipe; carom test --unsafe --jobs 1 --time-limit 0.1"), 1)->out;
    assert_has(report, "last words\n  FAIL  crash\n        a_test.lua:2: the test crashed: Killed");
    assert_has(report, "a_test.lua:3: the test ended its process, with exit status 0");
    assert_has(report, "a_test.lua:4: the script ran past its time limit of 0.1 s");
    assert_has(report, "a_test.lua:5: the test hung");
    assert_true(ends_with(report, "1 passed, 4 failed\n"));
}

static void save_awkward_tests(void) {
    save("a&b_test.lua", PRELUDE
         "local odd = '<a> & \"b\" ]]> # SKIP \\\\ \\u{e9}\\u{ffff}\\u{2028}\\1\\255\\r\\nok 9' "
         "carom.test('pass ' .. odd, function(t) print(odd, '\\0') t:ok(true) end) "
         "carom.test('fail ' .. odd, function(t) t:ok(false, odd) end) "
         "carom.test('skip', { skip = odd }, error)");
}

TEST(junit_is_valid_for_any_name_or_message) {
    need("command -v python3");
    save_awkward_tests();
    save(
        "check.py",
        "import xml.etree.ElementTree as tree\n"
        "root = tree.parse('r.xml').getroot()\n"
        "print(*(root.get(key) for key in ('tests', 'failures', 'skipped')), root[0].get('name'))\n"
        "assert root[0][0].get('name').startswith('pass <a> & \"b\" ]]> # SKIP \\\\ \\xe9')\n"
        "assert root[0][0].get('name').endswith('\\r\\nok 9') and ']]>' in root[0][1][0].text\n"
        "print(*(case[0].tag for case in root[0]))\n");
    assert_status(shell("carom test --junit r.xml" NO_FILES), 1);
    assert_prints("python3 check.py", "3 1 1 a&b_test.lua\nsystem-out failure skipped\n");
    assert_complains("carom test --filter pass --junit /dev/full", 1, "cannot write /dev/full");
}

TEST(tap_is_valid_for_any_name_or_message) {
    need("perl -MTAP::Parser -e 1");
    save_awkward_tests();
    save("check.pl",
         "use TAP::Parser; my $p = TAP::Parser->new({ tap => join '', <> }); my $n = '';\n"
         "while (my $r = $p->next) { $n .= substr $r->type, 0, 1 unless $r->is_comment }\n"
         "print join('|', $n, map { join ',', $p->$_ } qw(passed failed skipped parse_errors));\n");
    assert_status(shell("carom test --tap > r.tap" NO_FILES), 1);
    assert_prints("perl check.pl r.tap", "vpttyt|1,3|2|3|");
    assert_prints("tail -1 r.tap", "# 1 passed, 1 failed\n");
}

TEST(colour_and_progress_are_for_a_terminal_alone) {
    need("script -qec true /dev/null");
    save_passing("a_test.lua", "one");
    const char *terminal = shell("TERM=xterm script -qec 'carom test' /dev/null")->out;
    assert_has(terminal, "\033[32m1 passed");
    assert_has(terminal, "0 of 1 tests");
    assert_lacks(shell("TERM=xterm NO_COLOR=1 script -qec 'carom test' /dev/null")->out, "[32m");
    assert_lacks(shell("carom test 2>&1")->out, "\033");
}

TEST(a_failure_leaves_a_recording_until_it_passes) {
    save("a_test.lua",
         SCENE "carom.test('no/hit', function(t) t:wait(1) t:ok(carom.param('ok', false)) end)");
    process *run = assert_status(shell("carom test --out deep/out --open"), 1);
    assert_has(run->out, "recording: deep/out/a_test-no-hit-");
    assert_true(ends_with(run->out, "0 passed, 1 failed\n"));
    assert_has(run->err, "no display, so --open cannot show");
    assert_int_equal(last_tick_of(shell("printf %%s deep/out/*.carom")->out), 60);
    if (!strstr(run->err, "no picture"))
        assert_prints("head -c 4 deep/out/*.png | tail -c 3", "PNG");
    assert_prints("carom test --out deep/out --set ok=true > report && ls deep/out", "");
    assert_prints(
        "carom test > report; cat carom-failures/.gitignore; ls carom-failures | grep -c carom",
        "*\n1\n");
}

TEST(ctrl_c_ends_the_tests_and_still_writes_the_reports) {
    save("a_test.lua", PRELUDE "carom.test('first', " PASS
                               ") carom.test('spin', function() while true do end end)");
    process *run = start("carom test --time-limit 9999 --junit r.xml");
    await_out(run, "first");
    stop(run, SIGINT);
    assert_status(run, 128 + SIGINT);
    assert_true(ends_with(run->out, "1 not run\n1 passed, 0 failed\n"));
    assert_prints("tail -1 r.xml", "</testsuites>\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(tests_are_found_by_name_in_folders_and_whatever_the_name_in_files),
        IN_SCRATCH(finding_no_test_is_an_error),
        IN_SCRATCH(each_test_has_a_fresh_state_and_world),
        IN_SCRATCH(the_report_is_the_same_at_any_number_of_jobs),
        IN_SCRATCH(shards_share_out_every_test_once),
        IN_SCRATCH(a_skipped_test_does_not_run_and_gives_its_reason),
        IN_SCRATCH(a_file_that_does_not_load_is_one_failure),
        IN_SCRATCH(seeds_name_the_first_that_fails_and_the_repeat_command_fails_the_same_way),
        IN_SCRATCH(a_tests_params_are_set_before_its_top_level_runs),
        IN_SCRATCH(a_crash_a_hang_or_an_exit_fails_only_its_own_test),
        IN_SCRATCH(junit_is_valid_for_any_name_or_message),
        IN_SCRATCH(tap_is_valid_for_any_name_or_message),
        IN_SCRATCH(colour_and_progress_are_for_a_terminal_alone),
        IN_SCRATCH(a_failure_leaves_a_recording_until_it_passes),
        IN_SCRATCH(ctrl_c_ends_the_tests_and_still_writes_the_reports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
