// The command line itself: help, and every kind of wrong call.
#include "cli/program.h"

TEST(help_lists_the_commands_and_each_commands_options) {
    const char *overview = assert_status(shell("carom --help"), 0)->out;
    assert_has(overview, "run SCRIPT");
    assert_has(overview, "test [PATH...]");
    assert_prints("carom help", overview);
    assert_prints("carom help --help", overview);
    assert_prints("carom help help", overview);
    const char *run = assert_status(shell("carom run --help"), 0)->out;
    assert_has(run, "--events FILE");
    assert_has(run, "--time-limit SECONDS");
    assert_prints("carom help run", run);
    assert_prints("carom missing.lua --bad -h", run);
    assert_has(shell("carom test --help")->out, "--shard I/N");
    assert_prints("for c in '' run test new; do carom $c --help; done | awk 'length > 80'", "");
}

TEST(the_version_is_one_line) {
    assert_prints("carom --version | grep -cE '^carom [0-9]+[.][0-9]+[.][0-9]+$'", "1\n");
}

TEST(a_wrong_call_exits_2_and_says_what_would_be_right) {
    static const char *const calls[][2] = {
        {"", "Usage: carom"},
        {"tset", "did you mean 'test'?"},
        {"help rnu", "did you mean 'run'?"},
        {"run", "run needs SCRIPT"},
        {"a.lua b.lua", "'b.lua' is one too many"},
        {"a.lua --headles", "no option '--headles'; did you mean '--headless'?"},
        {"a.lua -ticks=3", "no option '-ticks'; did you mean '--ticks'?"},
        {"a.lua --ticks", "--ticks needs a value"},
        {"a.lua --events --hash", "--events needs a value"},
        {"a.lua --events=", "--events needs a path"},
        {"a.lua --hash=yes", "--hash takes no value"},
        {"a.lua --ticks ten", "--ticks takes a whole number, not 'ten'"},
        {"a.lua --ticks 1.5", "--ticks takes a whole number"},
        {"a.lua --ticks -1", "--ticks is -1; it must be at least 0"},
        {"a.lua --seed 99999999999999999999", "it must be at most"},
        {"a.lua --threads 0", "it must be at least 1"},
        {"a.lua --time-limit nan", "--time-limit takes a number"},
        {"a.lua --time-limit 0", "it must be at least"},
        {"a.lua --memory-limit 0", "it must be at least 1"},
        {"a.lua --reload sometimes", "--reload takes replay|restart"},
        {"a.lua --set speed", "--set takes NAME=VALUE"},
        {"a.lua --set =3", "--set takes NAME=VALUE"},
        {"a.lua --events ./a.lua", "would overwrite the script"},
        {"a.lua --events no/events", "cannot write no/events: No such file"},
        {"a.lua --record no/a.carom", "no/a.carom"},
        {"a.lua --screenshot no/a.png", "cannot write no/a.png: No such file"},
        {"a.lua --screenshot .", "cannot write .: Is a directory"},
        {"a.lua --events out --record out", "--events and --record would both write out"},
        {"a.lua --record b_test.lua", "--record b_test.lua would overwrite a script"},
        {"test --junit b_test.lua a.lua", "--junit b_test.lua would overwrite a script"},
        {"test a.lua --junit no/r.xml", "cannot write no/r.xml: No such file"},
        {"inspect m.obj --screenshot ./m.obj", "would overwrite the model"},
        {"missing.lua", "cannot read missing.lua: No such file"},
        {"run .", "it is a folder"},
        {"test missing", "cannot read missing: No such file"},
        {"test --jobs 0", "it must be at least 1"},
        {"test --shard 0/2", "--shard takes I/N"},
        {"test --shard 3/2", "--shard takes I/N"},
        {"test --shard 1", "--shard takes I/N"},
        {"test --shard 1/2x", "--shard takes I/N"},
        {"test --junti r.xml", "did you mean '--junit'?"},
    };
    save("a.lua", "print 'ran'");
    save("b_test.lua", "-- mine");
    save("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        process *call = assert_status(shell("carom %s", calls[i][0]), 2);
        assert_has(call->err, calls[i][1]);
        assert_string_equal(call->out, "");
    }
    assert_prints("cat a.lua b_test.lua", "print 'ran'-- mine");
}

TEST(options_go_anywhere_in_either_form_and_the_last_one_counts) {
    save("-a.lua", PRELUDE "world:on('tick', function() print(world.tick) end)");
    assert_prints("carom --ticks 9 --headless ./-a.lua --ticks=2", "0\n1\n");
    assert_prints("carom run --headless --ticks 1 -- -a.lua", "0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(help_lists_the_commands_and_each_commands_options),
        IN_SCRATCH(the_version_is_one_line),
        IN_SCRATCH(a_wrong_call_exits_2_and_says_what_would_be_right),
        IN_SCRATCH(options_go_anywhere_in_either_form_and_the_last_one_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
