// What a command may write: never over a file that it reads, and never half a line.
#include "cli/program.h"
#include <signal.h>
#include <string.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
/// The names and contents of all files, hidden ones too.
#define SURVEY "find . ! -type d | sort | xargs cksum 2>&1; true"
/// Limits each file to 2 KiB.
#define LIMITED "ulimit -f 4 && "

/// Runs `carom ARGUMENTS`, which must fail with `part` on stderr and change no file.
static void assert_changes_nothing(const char *arguments, int status, const char *part) {
    const char *before = shell(SURVEY)->out;
    assert_has(assert_status(shell("carom %s", arguments), status)->err, part);
    assert_prints(SURVEY, before);
}

TEST(no_output_replaces_a_file_that_is_read_at_any_tick_or_by_any_name) {
    static const char *const scripts[] = {
        "carom.model 'm.obj'", "world:after(1, function() pcall(carom.model, 'm.obj') end)",
        "world:after(1, function() pcall(carom.read, 'hard') end)",
        "package.path = 'soft' pcall(require, 'x')"};
    static const char *const calls[] = {"a.lua --record m.obj", "a.lua --events sub/../soft",
                                        "a.lua --screenshot hard", "a.lua --watch --events m.obj"};
    save("m.obj", TRIANGLE);
    assert_status(shell("mkdir sub && ln m.obj hard && ln -s m.obj soft"), 0);
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        save("a.lua", SCENE "%s", scripts[i]);
        for (size_t call = 0; call < sizeof calls / sizeof *calls; call++)
            assert_changes_nothing(calls[call], 2, "which the run reads");
    }
    save("a.lua", "io.open 'm.obj'");
    assert_changes_nothing("a.lua --unsafe --record m.obj", 2, "which the run reads");
}

TEST(an_earlier_output_that_is_read_late_is_put_back) {
    save("a.lua", SCENE);
    assert_status(shell("carom a.lua --events e --record r && ln e twin"), 0);
    save("a.lua", RATTLE "world:after(2, function() carom.read(carom.param('f', '')) end)");
    assert_changes_nothing("a.lua --events e --record r --set f=e", 2,
                           "--events e would overwrite");
    assert_changes_nothing("a.lua --events e --record r --set f=r", 2,
                           "--record r would overwrite");
    assert_changes_nothing("a.lua --events e --record r --set f=twin", 2, "--events e would");
    assert_changes_nothing("a.lua --events new --set f=./new", 2, "--events new would");
    assert_prints("test e -ef twin", "");
}

TEST(tests_and_inspect_keep_off_what_they_read) {
    save("m.obj", "mtllib m.mtl\nusemtl a\n" TRIANGLE);
    save("m.mtl", "newmtl a\nKd 1 0 0\n");
    assert_changes_nothing("inspect m.obj --screenshot m.mtl", 2, "would overwrite m.mtl");
    save("a_test.lua", PRELUDE "carom.test('t', function(t) t:wait(9) carom.model 'm.obj' end)");
    assert_changes_nothing("test --junit m.mtl" NO_FILES, 2, "would overwrite m.mtl");
    assert_changes_nothing("test --junit out --out ./out", 2, "would both write");

    save("a_test.lua", PRELUDE "carom.test('t', function(t) pcall(carom.read, 'kept') "
                               "t:ok(carom.param('ok', false)) end)");
    assert_status(shell("carom test --out out; ln -s out/*.carom kept && test -f kept"), 0);
    assert_changes_nothing("test --out out", 1, "is left as it is");
    assert_changes_nothing("test --out out --set ok=true", 0, "");
}

TEST(two_outputs_are_never_one_file_even_before_it_exists) {
    static const char *const calls[] = {"a.lua --record o --events ./o",
                                        "a.lua --record o --screenshot here/o",
                                        "a.lua --events o --record dangling",
                                        "a.lua --events $PWD/o --screenshot o",
                                        "a.lua --events old --record twin",
                                        "a.lua --events - --record /dev/stdout",
                                        "replay r --events o --screenshot dangling"};
    save("a.lua", SCENE);
    assert_status(shell("carom a.lua --events old --record r && ln old twin && ln -s . here && "
                        "ln -s o dangling"),
                  0);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        assert_changes_nothing(calls[i], 2, "would both write");
    assert_status(shell("carom a.lua --events /dev/null --record /dev/null"), 0);
}

TEST(a_script_that_fails_before_its_first_tick_leaves_the_old_outputs) {
    static const char *const scripts[] = {"x = = 1", SCENE "error 'x'",
                                          SCENE "carom.model 'x.obj'"};
    const char *call = "a.lua --events e --record r --screenshot p";
    save("a.lua", SCENE);
    save("p", "a picture");
    assert_status(shell("carom a.lua --events e --record r"), 0);
    assert_changes_nothing("a.lua --test none --events e --record r", 2, "has no test");
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        save("a.lua", "%s", scripts[i]);
        assert_changes_nothing(call, 1, "a.lua:1:");
    }
    save("a.lua", SCENE "world:step(20) error 'x'");
    assert_status(shell("carom a.lua --events e --record r"), 1);
    assert_int_equal(last_tick_of("r"), 20);
    assert_prints("wc -l < e", "2\n");
}

TEST(an_output_keeps_its_link_and_mode_and_leaves_nothing_beside_it) {
    save("a.lua", SCENE "print 'text'");
    save("sub/e", "any old file");
    assert_prints("chmod 600 sub/e && ln -s sub/e link && for i in 1 2; do "
                  "carom a.lua --headless --events link --record sub/r; done && "
                  "test -L link && ls -A sub && stat -c %a sub/e && wc -l < sub/e",
                  "text\ntext\ne\nr\n600\n3\n");
    assert_prints("echo old > log && carom a.lua --headless --events /dev/stdout >> log && "
                  "wc -l < log",
                  "5\n");
}

TEST(text_keeps_out_of_a_recording_that_goes_to_stdout) {
    save("a.lua", SCENE "print 'hello'");
    save("m.obj", TRIANGLE);
    process *run = shell("carom a.lua --headless --hash --record /dev/stdout | cat > r");
    assert_has(run->err, "hello\nhash: ");
    assert_status(shell("carom replay r --headless"), 0);
    assert_prints("carom a.lua --headless --record /dev/null 2>&1 > /dev/null", "");
    assert_has(assert_status(shell("carom inspect m.obj --screenshot /dev/stdout"), 2)->err,
               "both write");
}

TEST(a_killed_run_leaves_a_recording_and_spares_any_other_file) {
    save("a.lua", RATTLE "world:after(30, function() print 'in' while true do end end)");
    save("level", "not read yet");
    for (int i = 0; i < 2; i++) {
        assert_status(shell(i ? "carom a.lua --ticks 1 --record r" : "true"), 0);
        process *run =
            start("carom a.lua --ticks 9999 --time-limit 9999 --record r --events level");
        await_out(run, "in");
        stop(run, SIGKILL);
        assert_complains("carom replay r --headless --tick 1100", 0, "is cut off");
        assert_prints("cat level", "not read yet");
    }
    assert_prints("carom a.lua --headless --ticks 1 --record r && find . -name '.r*'", "");
}

TEST(past_the_limit_on_a_files_size_it_says_so_and_leaves_whole_lines) {
    static const char *const calls[] = {"a.lua --events e", "a.lua --events - > e",
                                        "replay r --events e"};
    save("a.lua", RATTLE);
    assert_status(shell("carom a.lua --record r --events all"), 0);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        assert_has(assert_status(shell(LIMITED "carom %s", calls[i]), 1)->err, "File too large");
        const char *events = shell("cat e && rm e")->out;
        assert_true(strlen(events) > 1500 && ends_with(events, "}\n"));
        assert_memory_equal(events, shell("cat all")->out, strlen(events));
    }
    assert_complains(LIMITED "carom a.lua --record big", 1, "cannot write big: File too large");
    assert_prints("cksum all r > sums; (ulimit -f 0 && carom a.lua --events all --record r); "
                  "cksum all r | cmp - sums",
                  "");

    save("a_test.lua", PRELUDE "for i = 1, 99 do carom.test('t' .. i, function() end) end");
    save("junit", "old");
    assert_complains(LIMITED "carom test --junit junit", 1, "cannot write junit: File too large");
    assert_prints("cat junit; ls -A | grep -c junit", "old1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(no_output_replaces_a_file_that_is_read_at_any_tick_or_by_any_name),
        IN_SCRATCH(an_earlier_output_that_is_read_late_is_put_back),
        IN_SCRATCH(tests_and_inspect_keep_off_what_they_read),
        IN_SCRATCH(two_outputs_are_never_one_file_even_before_it_exists),
        IN_SCRATCH(a_script_that_fails_before_its_first_tick_leaves_the_old_outputs),
        IN_SCRATCH(an_output_keeps_its_link_and_mode_and_leaves_nothing_beside_it),
        IN_SCRATCH(text_keeps_out_of_a_recording_that_goes_to_stdout),
        IN_SCRATCH(a_killed_run_leaves_a_recording_and_spares_any_other_file),
        IN_SCRATCH(past_the_limit_on_a_files_size_it_says_so_and_leaves_whole_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
