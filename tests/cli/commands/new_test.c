// `carom new`.
#include "cli/program.h"

TEST(a_new_project_runs_and_passes_its_test) {
    assert_has(assert_status(shell("carom new 'deep/my game'"), 0)->out, "cd 'deep/my game'");
    assert_prints("cd deep/* && carom main.lua --headless && carom test | tail -1",
                  "1 passed, 0 failed\n");
    assert_prints(
        "cd deep/* && diff -r .carom-types $ROOT/types && grep -c carom-types .luarc.json", "1\n");
    assert_has(shell("cat deep/*/.github/workflows/test.yml")->out, "carom test --shard");
}

TEST(the_workflow_says_what_to_set_when_it_lacks_its_url) {
    assert_status(shell("carom new ."), 0);
    process *step = shell("sed -n '/run: |/,/^ *fi$/p' .github/workflows/test.yml | sed 1d | "
                          "CAROM_GIT_URL= sh -e");
    assert_has(assert_status(step, 1)->out, "::error::Set the repository variable CAROM_GIT_URL");
}

TEST(it_writes_beside_other_files_but_over_none) {
    save("game/notes.txt", "mine");
    assert_status(shell("carom new game/"), 0);
    save("other/.luarc.json", "mine");
    assert_complains("carom new other", 2,
                     "other/.luarc.json already exists, so nothing was written");
    assert_prints("ls -A other; cat other/.luarc.json game/notes.txt", ".luarc.json\nminemine");
}

TEST(a_failure_leaves_no_file) {
    save("file", "mine");
    assert_complains("carom new file", 2, "cannot make the folder 'file': Not a directory");
    assert_complains("carom new ''", 2, "cannot make the folder");
    save("game/.github", "mine");
    assert_complains("carom new game", 1, "cannot write game/.github/workflows/test.yml");
    assert_prints("find game -type f", "game/.github\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_new_project_runs_and_passes_its_test),
        IN_SCRATCH(the_workflow_says_what_to_set_when_it_lacks_its_url),
        IN_SCRATCH(it_writes_beside_other_files_but_over_none),
        IN_SCRATCH(a_failure_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
