// Building a C++ game against the installed libraries, outside the checkout, and recording it.
#include "cli/program.h"

static int install(void **state) {
    if (enter_scratch(state) != 0) return -1;
    return shell("cmake --install $BUILD --prefix first > log && mv first moved && "
                 "cp -r $ROOT/tests/install/game . && "
                 "cmake -S game -B b -DCMAKE_PREFIX_PATH=$PWD/moved > log")
        ->status;
}

TEST(a_game_that_rolls_back_records_what_one_that_never_had_to_does) {
    assert_status(shell("cmake --build b >&2"), 0);
    assert_prints("b/game straight.carom 0", "score 5, after 0 rollbacks\n");
    assert_prints("b/game late.carom 9", "score 5, after 2 rollbacks\n");
    assert_prints("b/game_shared shared.carom 100", "score 5, after 2 rollbacks\n");
    assert_status(shell("carom diff straight.carom late.carom"), 0);
    assert_status(shell("carom diff straight.carom shared.carom"), 0);
    assert_int_equal(last_tick_of("late.carom"), 240);
    const char *events = assert_status(shell("carom replay late.carom --events -"), 0)->out;
    assert_int_equal(count_of(events, "\"overlap_begin\",\"a\":\"coin\",\"b\":\"hero\""), 5);
    assert_has(shell("ldd b/game_shared")->out, "libcarom.so");
    assert_lacks(shell("ldd b/game")->out, "libcarom");
#ifdef CAROM_HAS_VIEWER
    assert_status(shell("carom replay late.carom --screenshot late.png && test -s late.png"), 0);
#endif
    assert_complains("b/game too_late.carom 150", 1,
                     "too old to capture again; rollback_ticks is 120");
}

TEST(cmake_and_pkg_config_both_carry_the_flag_that_repeatability_needs) {
    assert_prints("grep -c -e -ffp-contract=off b/compile_commands.json", "2\n");
    assert_has(shell("export PKG_CONFIG_PATH=$PWD/$(dirname $(find moved -name carom.pc)) && "
                     "c++ game/game.cpp $(pkg-config --cflags --libs carom-record) && "
                     "./a.out a.carom 3 && pkg-config --cflags carom")
                   ->out,
               "-ffp-contract=off");
}

/// The compiler lists what a header declares, where the build searches its text.
static void check_exports(const char *library, const char *header, const char *pattern) {
    assert_status(
        shell("cc -Imoved/include -fsyntax-only -aux-info all -x c moved/include/carom/%s && "
              "grep -E '%s.* extern ' all | sed -E 's/ \\(.*//; s/.*[ *]//' | sort > declared && "
              "test -s declared && "
              "nm -DP --defined-only $(find moved -name %s) | cut -d' ' -f1 | sort | diff declared "
              "- >&2",
              header, pattern, library),
        0);
}

TEST(each_shared_library_exports_just_the_functions_of_its_headers) {
    check_exports("libcarom.so", "carom.h", "include/carom/");
    check_exports("libcarom-record.so", "record.h", "carom/record.h");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_that_rolls_back_records_what_one_that_never_had_to_does),
        cmocka_unit_test(cmake_and_pkg_config_both_carry_the_flag_that_repeatability_needs),
        cmocka_unit_test(each_shared_library_exports_just_the_functions_of_its_headers),
    };
    return cmocka_run_group_tests(tests, install, leave_scratch);
}
