// Using what `cmake --install` and CPack give, from outside the checkout.
#include "cli/program.h"

#define INSTALL "cmake --install $BUILD --prefix first > log && mv first moved && "

TEST(the_installed_program_runs_a_new_project_and_the_examples) {
    assert_prints(INSTALL
                  "moved/bin/carom new game > log && cd game && ../moved/bin/carom test | tail -1",
                  "1 passed, 0 failed\n");
    assert_status(shell("moved/bin/carom test moved/share/carom/scripts/tripwire_test.lua"), 0);
}

TEST(cmake_and_pkg_config_find_the_installed_core) {
    assert_prints(
        INSTALL
        "cmake -S $ROOT/tests/install/consumer -B b -DCMAKE_PREFIX_PATH=$PWD/moved > log && "
        "cmake --build b > log && b/consumer",
        "hit at 0.400\n");
    assert_prints(
        "export PKG_CONFIG_PATH=$(dirname $(find moved -name carom.pc)) && "
        "cc $ROOT/tests/install/consumer/main.c $(pkg-config --cflags --libs carom) && ./a.out",
        "hit at 0.400\n");
}

TEST(the_core_defines_only_its_own_names_and_has_no_global_state) {
    const char *symbols = "nm --defined-only $BUILD/src/libcarom.a | ";
    assert_has(shell("%s cat", symbols)->out, " T carom_world_step\n");
    assert_string_equal(shell("%s grep ' [A-Z] ' | grep -v ' carom_'", symbols)->out, "");
    assert_prints(
        "size -A $BUILD/src/libcarom.a | awk '/^[.]t?(data|bss)/ && !/rel[.]ro/ && $2 > 0'", "");
}

TEST(the_man_page_is_sound_and_has_every_option) {
    need("command -v groff");
    process *page = assert_status(shell("groff -man -ww -Tascii -P-cbou $BUILD/carom.1"), 0);
    assert_string_equal(page->err, "");
    assert_has(page->out, "--reload replay|restart");
    assert_has(page->out, "--shard I/N");
    assert_has(page->out, "carom game_test.lua --test 'the door opens'");
}

TEST(bash_completes_commands_options_choices_and_files) {
    save("terrain.lua", "-- A script.");
    save("complete", ". $BUILD/carom.bash; COMP_WORDS=(carom \"$@\"); COMP_CWORD=$#; _carom; echo "
                     "${COMPREPLY[*]}");
    assert_prints("bash complete te", "test terrain.lua\n");
    assert_prints("bash complete test --j", "--jobs --junit\n");
    assert_prints("bash complete terrain.lua --hea", "--headless\n");
    assert_prints("bash complete run terrain.lua --reload res", "restart\n");
    assert_prints("bash complete run --ticks te", "\n");
    assert_prints("bash complete run --events te", "terrain.lua\n");
}

TEST(the_debian_package_holds_a_working_program_and_names_its_libraries) {
    need("command -v dpkg-shlibdeps && command -v file");
    assert_status(
        shell("cpack --config $BUILD/CPackConfig.cmake -B . && dpkg-deb -x carom_*.deb root"), 0);
    assert_has(shell("dpkg-deb -f carom_*.deb Depends")->out, "liblua5.4");
    assert_status(
        shell("cd root/usr && ls share/man/man1/carom.1 share/bash-completion/completions/carom"),
        0);
    assert_prints("root/usr/bin/carom new game > log && root/usr/bin/carom test game | tail -1",
                  "1 passed, 0 failed\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_installed_program_runs_a_new_project_and_the_examples),
        IN_SCRATCH(cmake_and_pkg_config_find_the_installed_core),
        IN_SCRATCH(the_core_defines_only_its_own_names_and_has_no_global_state),
        IN_SCRATCH(the_man_page_is_sound_and_has_every_option),
        IN_SCRATCH(bash_completes_commands_options_choices_and_files),
        IN_SCRATCH(the_debian_package_holds_a_working_program_and_names_its_libraries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
