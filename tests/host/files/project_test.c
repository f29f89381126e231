// What a script may read. Every secret here is a decoy, in a home folder of the test's own.
#include "cli/program.h"

#define AT_HOME "export HOME=$PWD/home && cd home && "
#define IN_GAME AT_HOME "cd game && "
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

/// home/game/read.lua prints the file that its param names.
static void furnish(void) {
    static const char *const decoys[] = {"home/secret.txt", "home/other/secret.txt",
                                         "home/game2/secret.txt", "home/game/.env",
                                         "home/game/data/.keys/secret.txt"};
    for (size_t i = 0; i < sizeof decoys / sizeof *decoys; i++) save(decoys[i], "DECOY");
    save("home/game/data/level.txt", "level");
    save("home/game/read.lua", PRELUDE "print(carom.read(carom.param('f', '')))");
    assert_status(shell("cd home/game && ln -s ../secret.txt out && ln -s ../other away && "
                        "ln -s .env env && ln -s data/level.txt in && ln -s loop loop"),
                  0);
}

static void assert_refused(const process *run) {
    assert_int_equal(run->status, 1);
    assert_has(run->err, "--allow DIR");
    assert_lacks(run->out, "DECOY");
    assert_lacks(run->err, "DECOY");
}

TEST(a_script_reads_its_project_and_nothing_outside_by_any_path) {
    static const char *const outside[] = {"../secret.txt",
                                          "$HOME/secret.txt",
                                          "out",
                                          "env",
                                          ".env",
                                          "away/secret.txt",
                                          "away/../secret.txt",
                                          "missing/../out",
                                          "data/../../secret.txt",
                                          "../game2/secret.txt",
                                          "data/.keys/secret.txt",
                                          "../missing.txt",
                                          "loop",
                                          "/dev/null"};
    furnish();
    for (size_t i = 0; i < sizeof outside / sizeof *outside; i++)
        assert_refused(shell(IN_GAME "carom read.lua --headless --set f=%s", outside[i]));
    assert_refused(shell(IN_GAME "env -i A=DECOY HOME=$HOME $BUILD/carom read.lua --headless "
                                 "--set f=/proc/self/environ"));
    assert_prints(IN_GAME "for f in in data/level.txt ../game/in $PWD/in; do "
                          "carom read.lua --headless --set f=$f; done",
                  "level\nlevel\nlevel\nlevel\n");
    assert_complains(IN_GAME "mkfifo pipe && carom read.lua --set f=pipe", 1, "pipe, not a file");
    assert_complains(IN_GAME "carom read.lua --set f=data", 1, "a folder, not a file");
}

TEST(a_refusal_tells_neither_whether_a_file_is_there_nor_where_a_link_leads) {
    furnish();
    const char *there = shell(IN_GAME "carom read.lua --headless --set f=out")->err;
    assert_lacks(there, "secret");
    assert_refused(shell(IN_GAME "carom read.lua --set f=../other/../game/in"));
    assert_refused(shell(IN_GAME "carom read.lua --set f=../none/../game/in"));
    assert_prints(IN_GAME "carom ../other/../game/read.lua --headless --set f=../game/in",
                  "level\n");
    assert_string_equal(
        shell(IN_GAME "rm ../secret.txt && carom read.lua --headless --set f=out")->err, there);
}

TEST(the_project_is_the_working_folder_and_the_repository_but_never_home) {
    furnish();
    assert_status(shell("cd home && mkdir .git game/sub && cp game/read.lua . && "
                        "cp read.lua game/sub"),
                  0);
    assert_prints(IN_GAME "carom sub/read.lua --headless --set f=../in", "level\n");
    assert_refused(shell(AT_HOME "carom game/sub/read.lua --headless --set f=../in"));
    assert_refused(shell("HOME=$PWD/home carom home/game/read.lua --set f=../secret.txt"));
    save("home/game/.git", "gitdir: elsewhere");
    assert_prints(AT_HOME "carom game/sub/read.lua --headless --set f=../in", "level\n");

    assert_prints(AT_HOME "carom read.lua --headless --set f=secret.txt", "DECOY\n");
    assert_refused(shell(AT_HOME "carom read.lua --headless --set f=other/secret.txt"));
    save("home/.profile", "DECOY");
    assert_refused(shell(AT_HOME "carom read.lua --headless --set f=.profile"));
}

TEST(allow_adds_a_folder_for_runs_and_tests_and_unsafe_lifts_the_rule) {
    furnish();
    assert_prints(IN_GAME
                  "for f in away/secret.txt data/.keys/secret.txt; do "
                  "carom read.lua --headless --allow away --allow data/.keys --set f=$f; done",
                  "DECOY\nDECOY\n");
    assert_refused(shell(IN_GAME "carom read.lua --allow ../other --set f=out"));
    assert_prints(IN_GAME "carom read.lua --headless --unsafe --set f=out", "DECOY\n");
    assert_complains(IN_GAME "carom read.lua --allow none", 2, "--allow none: No such file");
    assert_complains(IN_GAME "carom read.lua --allow in", 2, "it is not a folder");

    save("home/my art/a.txt", "art");
    save("home/game/a_test.lua",
         PRELUDE "carom.test('t', function() error(carom.read '../my art/a.txt') end)");
    assert_has(shell(IN_GAME "carom test" NO_FILES)->out, "--allow DIR");
    const char *report = shell(IN_GAME "carom test --allow '../my art'" NO_FILES)->out;
    assert_has(report, "a_test.lua:1: art");
    assert_has(report, "--filter t --allow '../my art'\n");
}

TEST(models_and_modules_keep_to_the_project_too) {
    static const char *const scripts[] = {
        "carom.model '../m.obj'",
        "shape.heightfield { image = '../h.pgm', size = { 1, 1, 1 } }",
        "require '../secret'",
        "package.path = '../secret.txt' require 'x'",
        "package.path = '.env' require 'x'",
        "assert(package.searchpath('secret', '../?.lua'))",
        "load('local text = require(\"carom\").read \"secret.txt\" print(text)', '@../x.lua')()"};
    furnish();
    save("home/m.obj", TRIANGLE);
    save("home/game/m.obj", "mtllib ../secret.txt\nusemtl a\n" TRIANGLE);
    save("home/h.pgm", "P2 2 2 9 1 2 3 4");
    save("home/secret.lua", "print 'DECOY'");
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        save("home/game/a.lua", PRELUDE "%s", scripts[i]);
        assert_refused(shell(IN_GAME "carom a.lua --headless"));
    }
    assert_status(shell(IN_GAME "carom inspect m.obj"), 0);
    save("home/game/a.lua", PRELUDE "print(carom.model('m.obj').triangle_count)");
    process *run = assert_status(shell(IN_GAME "carom a.lua --headless"), 0);
    assert_string_equal(run->out, "1\n");
    assert_has(run->err, "warning: m.obj: loaded without ../secret.txt: it is outside");
    assert_has(run->err, "--allow DIR");
    assert_lacks(assert_status(shell(IN_GAME "carom a.lua --headless --allow .."), 0)->err, "warn");

    save("home/secret.txt", "key DECOY");
    run = assert_status(shell(IN_GAME "ln -s out a_test.lua && carom test"), 1);
    assert_has(run->out, "a_test.lua:1: syntax error");
    assert_lacks(run->out, "DECOY");
}

TEST(installed_libraries_can_be_required_but_not_read) {
    furnish();
    save("home/.luarocks/share/lua/5.1/rock.lua", "return 'rock'");
    save("home/lib/gem.lua", "return 'gem'");
    save("home/game/a.lua", "package.path = '../lib/?.lua;../.luarocks/share/lua/5.1/?.lua' "
                            "print(require 'rock', (require 'gem'))");
    assert_prints(IN_GAME "LUA_PATH=$HOME/lib/?.lua carom a.lua --headless", "rock\tgem\n");
    assert_refused(shell(IN_GAME "LUA_PATH=$HOME/?.lua carom a.lua --headless"));
    assert_refused(shell(IN_GAME "LUA_PATH=$HOME/lib/?.lua carom read.lua --set f=../lib/gem.lua"));

    need("test -f /usr/share/lua/5.4/pl/Date.lua");
    save("home/game/a.lua", "print(package.searchpath('pl.Date', '/usr/share/lua/5.4/?.lua'), "
                            "type(package.searchers[2] 'pl.Date'))");
    assert_prints(IN_GAME "carom a.lua --headless", "/usr/share/lua/5.4/pl/Date.lua\tfunction\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_script_reads_its_project_and_nothing_outside_by_any_path),
        IN_SCRATCH(a_refusal_tells_neither_whether_a_file_is_there_nor_where_a_link_leads),
        IN_SCRATCH(the_project_is_the_working_folder_and_the_repository_but_never_home),
        IN_SCRATCH(allow_adds_a_folder_for_runs_and_tests_and_unsafe_lifts_the_rule),
        IN_SCRATCH(models_and_modules_keep_to_the_project_too),
        IN_SCRATCH(installed_libraries_can_be_required_but_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
