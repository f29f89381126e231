// Building from a copy of the source, in each of the ways that are not the default.
//
// The tests share that copy, so that the last need not compile again what the rock's build has.
#include "cli/program.h"

static int copy_source(void **state) {
    if (enter_scratch(state) != 0) return -1;
    return shell("mkdir copy && cd $ROOT && cp -r CMakeLists.txt *.rockspec cmake src types "
                 "$OLDPWD/copy")
        ->status;
}

TEST(fetch_content_takes_the_core_alone_from_a_git_url) {
    need("command -v git");
    assert_prints(
        "(cd copy && git init -qb main && git add . && "
        "git -c user.name=test -c user.email=test@invalid -c commit.gpgsign=false commit -qm "
        "source) && "
        "cmake -S $ROOT/tests/install/consumer -B b -DCAROM_URL=file://$PWD/copy > log && "
        "cmake --build b --parallel 4 >&2 && b/consumer",
        "hit at 0.400\n");
    assert_status(
        shell("cmake b -DCAROM_RECORD=ON && cmake --build b --parallel 4 --target consumer >&2"),
        0);
}

TEST(the_rock_gives_plain_lua_the_module_and_busted_can_test_with_it) {
    need("command -v luarocks && command -v lua5.4");
    save("ball_spec.lua", SCENE
         "it('stops', function() world:step(60) assert.near(4.05, ball.position.x, 0.001) end)");
    save("ball.lua",
         SCENE "world:step(60) print(('%%.2f'):format(ball.position.x), carom.test == nil)");
    assert_status(shell("cd copy && luarocks --lua-version 5.4 make --deps-mode none --tree "
                        "../tree CFLAGS=-O0"),
                  0);
    assert_prints("LUA_CPATH='tree/lib/lua/5.4/?.so' lua5.4 ball.lua", "4.05\ttrue\n");
    // That takes a child process, and so the program that the rock installs beside the module.
    assert_prints("LUA_CPATH='tree/lib/lua/5.4/?.so' lua5.4 -e "
                  "\"require('carom').model('$ROOT/tests/fuzz/seeds/draco.gltf')\"",
                  "");
    need("lua5.4 -e 'require \"busted.runner\"'");
    assert_has(
        assert_status(
            shell("LUA_CPATH='tree/lib/lua/5.4/?.so;;' lua5.4 $(command -v busted) ball_spec.lua"),
            0)
            ->out,
        "1 success");
}

TEST(an_unoptimised_build_without_the_viewer_needs_no_sdl_and_gives_the_same_hashes) {
    assert_status(shell("cmake -S copy -B copy/build-rock '-DCMAKE_C_FLAGS_RELEASE=-O0 -DNDEBUG' "
                        "-DCAROM_PROGRAM=ON -DCAROM_VIEWER=OFF -DCAROM_TESTS=OFF && "
                        "cmake --build copy/build-rock --target carom --parallel 4 && cp "
                        "copy/build-rock/carom plain"),
                  0);
    assert_lacks(assert_status(shell("ldd plain"), 0)->out, "SDL");
    assert_status(shell("$ROOT/tests/host/hashes ./plain | diff $ROOT/tests/host/hashes.txt -"), 0);
    assert_complains("./plain $ROOT/scripts/tripwire.lua --ticks 1 --screenshot a.png", 1,
                     "built without the viewer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fetch_content_takes_the_core_alone_from_a_git_url),
        cmocka_unit_test(the_rock_gives_plain_lua_the_module_and_busted_can_test_with_it),
        cmocka_unit_test(
            an_unoptimised_build_without_the_viewer_needs_no_sdl_and_gives_the_same_hashes),
    };
    return cmocka_run_group_tests(tests, copy_source, leave_scratch);
}
