// `carom explore LEVEL`, and the tests that it writes.
#include "yard.h"
#include <signal.h>
#include <stdlib.h>

#define START " --from 0,0,0"

/// A small yard with one feature. Returns its flags.
static const char *save_yard(feature_kind kind, bool faulty) {
    yard level = {.convex = true};
    yard_enclose(&level, (carom_vec){8, 0, 5.5}, &(feature){.at = {2, 0, 0}});
    yard_add(&level, (feature){kind, faulty, {3, 0, 0}, 20});
    yard_save(&level, "yard.obj");
    const char *flags = yard_rules(&level, true);
    yard_free(&level);
    return flags;
}

static void check_mending(feature_kind kind, const char *word) {
    process *found = shell("carom explore yard.obj --json" START "%s", save_yard(kind, true));
    assert_status(found, 1);
    assert_int_equal(count_of(found->out, "\"kind\""), 1);
    assert_has(found->out, word);
    assert_has(found->out, "\"complete\":true");
    assert_has(found->out, "\"test\":\"carom-findings/yard-");
    assert_status(shell("carom replay carom-findings/*.carom --headless"), 0);
    assert_has(assert_status(shell("carom test carom-findings" NO_FILES), 1)->out,
               "0 passed, 1 failed");
    save_yard(kind, false);
    assert_has(assert_status(shell("carom test carom-findings" NO_FILES), 0)->out,
               "1 passed, 0 failed");
}

TEST(the_test_of_a_fall_fails_until_the_hole_is_mended) {
    check_mending(HOLE, "\"kind\":\"fall\"");
#ifdef CAROM_HAS_VIEWER
    assert_prints("file carom-findings/*.png | grep -c 'PNG image'", "2\n");
#endif
}

TEST(the_test_of_a_trap_fails_until_there_is_a_way_out) {
    check_mending(PIT, "\"kind\":\"trap\"");
}

TEST(the_test_of_a_shortcut_fails_until_it_is_shut) {
    if (case_count(1, 1, 0) == 0) skip();
    check_mending(GAP, "\"kind\":\"touched\"");
}

TEST(the_test_of_a_route_passes_until_the_level_breaks_it) {
    if (case_count(1, 1, 0) == 0) skip();
    const char *flags = save_yard(DOORWAY, false);
    process *sound =
        assert_status(shell("carom explore yard.obj --json --junit a.xml" START "%s", flags), 0);
    assert_has(sound->out, "\"name\":\"goal0\",\"test\":\"carom-findings/yard-route-goal0-");
    assert_prints("grep -c '<testcase' a.xml; ! grep '<failure' a.xml", "2\n");
    assert_status(shell("carom test carom-findings" NO_FILES), 0);

    flags = save_yard(DOORWAY, true);
    assert_has(assert_status(shell("carom test carom-findings" NO_FILES), 1)->out,
               "the route no longer reaches 'goal0'");
    process *broken =
        assert_status(shell("carom explore yard.obj --junit a.xml" NO_FILES START "%s", flags), 1);
    assert_has(broken->out,
               "unreached: 'goal0' at (3, 0.25, 0) was never touched. The closest approach was 1.");
    assert_has(broken->out, "no proof");
    assert_prints("grep -c '<failure' a.xml", "1\n");
}

static void save_slab(void) {
    save("slab.obj", "o slab\nv -10 0 -4\nv -10 0 4\nv 10 0 4\nv 10 0 -4\nf 1 2 3 4\n");
}

TEST(a_long_open_edge_is_one_finding_and_the_area_is_the_floors) {
    save_slab();
    process *found = assert_status(shell("carom explore slab.obj --json" NO_FILES), 1);
    assert_int_equal(count_of(found->out, "\"kind\""), 1);
    assert_has(found->out, "The open edge spans 21 by 9 m");
    assert_near(strtod(strstr(found->out, "\"area\":") + 7, NULL), 160, 5);
}

TEST(the_result_is_the_same_on_any_number_of_jobs) {
    save_yard(PIT, true);
    assert_prints("for n in 1 3; do carom explore yard.obj --json --jobs $n --seed 3" NO_FILES START
                  " | cksum; done | uniq | wc -l",
                  "1\n");
}

TEST(it_keeps_to_its_budget_and_says_that_it_ran_out) {
    save_yard(PIT, true);
    process *cut =
        assert_status(shell("carom explore yard.obj --json --ticks 900" NO_FILES START), 0);
    assert_has(cut->out, "\"complete\":false");
    assert_in_range(strtol(cut->out + strlen("{\"ticks\":"), NULL, 10), 400, 900);
}

TEST(the_default_start_is_in_a_room_and_not_on_its_roof) {
    // The ceiling is nearer the middle, since a mast stands on it.
    save("room.obj",
         "v -3 0 -3\nv -3 0 3\nv 3 0 3\nv 3 0 -3\nv -3 3 -3\nv -3 3 3\nv 3 3 3\nv 3 3 -3\nv 3 8 3\n"
         "f 1 2 3 4\nf 8 7 6 5\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nf 7 8 9\n");
    assert_has(assert_status(shell("carom explore room.obj" NO_FILES), 0)->err,
               "middle, (0, 0, 0)");
}

static void save_plain(void) {
    save("plain.obj",
         "v -9000 0 -9000\nv -9000 0 9000\nv 9000 0 9000\nv 9000 0 -9000\nf 1 2 3 4\n");
}

TEST(it_stops_within_the_memory_limit) {
    save_plain();
    assert_has(assert_status(shell("carom explore plain.obj --memory-limit 1" NO_FILES), 0)->out,
               "memory ran out");
}

TEST(ctrl_c_ends_the_search_and_it_reports_what_it_has) {
    need("test -r /proc/self/stat");
    save_plain();
    process *running = start("carom explore plain.obj --json" NO_FILES);
    await_err(running, "starting");
    // It is well into its search after another fifth of a second of processor, whatever the load.
    assert_status(shell("used() { awk '{ print $14 + $15 }' /proc/%d/stat; }; "
                        "end=$(($(used) + 20)); while [ $(used) -lt $end ]; do sleep 0.05; done",
                        (int)running->pid),
                  0);
    stop(running, SIGINT);
    assert_int_equal(running->status, 128 + SIGINT);
    assert_has(running->out, "\"complete\":false");
}

TEST(bad_input_gets_an_error_that_says_what_to_do) {
    save_yard(LEDGE, true);
    assert_complains("carom explore yard.obj --from 3,0,0", 2, "is inside");
    assert_complains("carom explore yard.obj --from 30,0,0", 2,
                     "is under the start at (30, 0, 0); --from");
    assert_complains("carom explore yard.obj --reach gaol0" START, 2, "did you mean 'goal0'?");
    assert_complains("carom explore yard.obj --gravity 0" START, 2, "must be over 0");
    assert_complains("carom explore yard.obj --out yard.obj", 2, "is a file, not a folder");
    assert_complains("carom explore yard.obj --junit yard.obj", 2, "would overwrite the level");
    assert_complains("carom explore yard.obj --filter x", 2, "--filter is for a script");
    assert_complains("carom explore nowhere.obj", 2, "cannot read nowhere.obj");
    assert_prints("ls", "yard.obj\n");
}

TEST(names_stay_text_and_a_test_finds_its_level_from_any_folder) {
    save("in/a \"b\".obj", "o fl]]\"o\\r\nv -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
    assert_status(shell("carom explore in/*.obj --reach 'fl]]\"o\\r' --out out/deep"), 1);
    assert_has(shell("carom test out" NO_FILES)->out, "1 passed, 1 failed");
    assert_has(shell("cd out/deep && carom test --allow ../../in" NO_FILES)->out,
               "1 passed, 1 failed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_test_of_a_fall_fails_until_the_hole_is_mended),
        IN_SCRATCH(the_test_of_a_trap_fails_until_there_is_a_way_out),
        IN_SCRATCH(the_test_of_a_shortcut_fails_until_it_is_shut),
        IN_SCRATCH(the_test_of_a_route_passes_until_the_level_breaks_it),
        IN_SCRATCH(a_long_open_edge_is_one_finding_and_the_area_is_the_floors),
        IN_SCRATCH(the_result_is_the_same_on_any_number_of_jobs),
        IN_SCRATCH(it_keeps_to_its_budget_and_says_that_it_ran_out),
        IN_SCRATCH(the_default_start_is_in_a_room_and_not_on_its_roof),
        IN_SCRATCH(it_stops_within_the_memory_limit),
        IN_SCRATCH(ctrl_c_ends_the_search_and_it_reports_what_it_has),
        IN_SCRATCH(bad_input_gets_an_error_that_says_what_to_do),
        IN_SCRATCH(names_stay_text_and_a_test_finds_its_level_from_any_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
