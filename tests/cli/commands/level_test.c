// The commands that take a level.
#include "program.h"
#include <signal.h>

#define COPY_YARD                                                                                  \
    "mkdir -p maps && cp $ROOT/assets/yard.tmx $ROOT/assets/coin.tx $ROOT/assets/ground.* maps"

TEST(a_level_opens_with_a_capsule_that_says_where_it_starts_and_what_it_crosses) {
    assert_prints("carom $ROOT/assets/keep.map --headless",
                  "starting at info_player_start, (-6, 0, 0)\n");
    // It falls from 3 m into water whose top is at 0.375 m.
    assert_prints("carom $ROOT/assets/keep.map --headless --from 0,3,5 --gravity 5.25",
                  "starting at the place given, (0, 3, 5)\n1.00 s: entered worldspawn (*water)\n");
    assert_prints("carom $ROOT/assets/keep.map --headless --from trigger_once",
                  "starting at lever, (6.75, 1.5, -4.75)\n0.00 s: entered lever (trigger_once)\n");
    process *run =
        shell("carom $ROOT/assets/yard.tmx --headless --without ground --ticks 100 --events -");
    assert_status(run, 0);
    assert_string_equal(run->out, "");
    assert_has(run->err, "nothing that blocks is under the start");
    assert_has(run->err, "fell out from (2, -5, 0)");
}

TEST(a_bad_level_or_flag_is_a_wrong_call) {
    save("cut.map", "{\n{\n( 0 0");
    save("a.lua", "\n");
    assert_string_equal(assert_status(shell("carom cut.map --headless"), 2)->err,
                        "cut.map:3: the file is cut off inside the entity of line 1\n");
    assert_complains("carom inspect cut.map", 2, "cut.map:3: the file is cut off");
    assert_complains("carom new game --level cut.map", 2, "cut.map:3: the file is cut off");
    assert_status(shell("test -e game"), 1);
    assert_complains("carom a.lua --jump 2", 2, "--jump is for a level");
    assert_complains("carom $ROOT/assets/keep.map --headless --without func_dor", 2,
                     "did you mean 'func_door'?");
    assert_complains("carom $ROOT/assets/keep.map --headless --solid '\"]]\\'", 2, "is '\"]]\\'");
    assert_complains("carom $ROOT/assets/keep.map --headless --from -6,-2,0 --height 3", 2,
                     "is inside worldspawn");
    assert_complains("carom $ROOT/assets/keep.map --headless --radius 1", 2,
                     "at most half the height");
}

TEST(only_a_level_on_the_command_line_may_read_outside_the_project) {
    assert_status(shell(COPY_YARD " && mkdir game && sed 's|\"ground.tsx|\"../maps/ground.tsx|;' "
                                  "maps/yard.tmx >game/a.tmx && cp maps/coin.tx game && sed -i "
                                  "'s|ground.tsx|../maps/&|' game/coin.tx"),
                  0);
    save("game/main.lua", PRELUDE "world:load 'a.tmx'");
    assert_complains(
        "cd game && carom main.lua --headless", 1,
        "a.tmx:6: it needs the tileset ../maps/ground.tsx: it is outside the project; --allow");
    assert_status(shell("cd game && carom main.lua --headless --allow ../maps"), 0);
    assert_status(shell("cd game && carom a.tmx --headless"), 0);
    assert_complains("carom maps/yard.tmx --headless --record maps/coin.tx", 2, "coin.tx");
    assert_complains("carom inspect maps/yard.tmx --screenshot maps/ground.png", 2, "ground.png");
    assert_status(
        shell(
            "cmp maps/coin.tx $ROOT/assets/coin.tx && cmp maps/ground.png $ROOT/assets/ground.png"),
        0);
}

TEST(saving_a_level_or_its_template_reloads) {
    assert_status(shell(COPY_YARD), 0);
    process *run = start("carom maps/yard.tmx --headless --watch --from 8.5,-2,0");
    await_out(run, "entered coin");
    assert_status(shell("sed -i 's/type=\"coin\"/type=\"gem\"/' maps/coin.tx"), 0);
    await_out(run, "entered gem");
    await_err(run, "reloaded maps/coin.tx");
    assert_status(shell("sed -i 's/id=\"2\" template/name=\"ruby\" &/' maps/yard.tmx"), 0);
    await_out(run, "entered ruby (gem)");
    stop(run, SIGTERM);
}

TEST(a_new_project_has_its_own_copy_of_the_level_and_passes_its_tests) {
    assert_status(
        shell(
            COPY_YARD
            " && mkdir maps/w1 && sed 's|\"ground.tsx|\"../ground.tsx|; s|\"coin.tx|\"../coin.tx|' "
            "maps/yard.tmx >'maps/w1/a \"b\".tmx'"),
        0);
    assert_has(shell("carom new game --level maps/w1/*.tmx --without boulder")->out,
               "game/levels/ground.png");
    assert_has(assert_status(shell("rm -r maps && cd game && carom test"), 0)->out,
               "2 passed, 0 failed");
    assert_status(
        shell(COPY_YARD " && sed -i \"s|ground.tsx|$PWD/maps/&|\" maps/yard.tmx maps/coin.tx"), 0);
    process *pinned = assert_status(shell("carom new pinned --level maps/yard.tmx"), 0);
    assert_has(pinned->err, "ground.tsx is not copied, since it is named by a full path");
    assert_lacks(pinned->out, "ground");
    assert_has(shell("cat game/main.lua")->out, "{ without = { \"boulder\" } }");
    assert_prints(
        "mkdir keep && cp $ROOT/assets/keep.map keep && carom new keep --level keep/keep.map "
        ">/dev/null && ls keep && carom keep/main.lua --headless",
        "keep.map\nmain.lua\nmain_test.lua\nstarting at info_player_start, (-6, 0, 0)\n");
}

TEST(inspect_lists_the_actors_with_their_names_as_text) {
    save("a.map", "{\n\"classname\" \"a\\\"b\\c\033[2J\"\n\"origin\" \"32 0 0\"\n}\n{\n{\n}\n}\n");
    process *run = assert_status(shell("carom inspect a.map --json"), 0);
    assert_has(run->out, "\"actors\":[{\"collision\":\"block\",\"name\":\"a\\\"b\\\\c\\u001b[2J\"");
    assert_has(run->out, "\"class\":null,\"parent\":null,\"shape\":null,\"position\":[0,0,0]}]}");
    assert_has(run->err, "warning: a.map:6: a brush is left out");
    assert_lacks(shell("carom inspect a.map")->out, "\033");
    assert_lacks(shell("carom a.map --headless --without 'a\"b\\c[2J'")->err, "\033");
    save("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\no UCX_a\033b\nf 1 2 3\no c\xc2\x9b"
                  "d\nf 1 2 4\n");
    run = assert_status(shell("carom inspect a.obj"), 0);
    assert_has(run->out, "a?b (hull)");
    assert_lacks(run->out, "\xc2\x9b");
    assert_has(shell("carom a.map --headless --from 'origin=32 0 0'")->out, "at a\"b\\c?[2J, ");
    assert_has(shell("carom inspect $ROOT/tests/cases/models/bodies.gltf")->out, "looks only");
}

TEST(the_capsule_names_the_liquid_that_it_is_in) {
    // Cubes of 2 m, one over the other with a gap of 4 m.
    assert_status(
        shell("cube() { echo \"{ (0 0 $1) (0 1 $1) (0 0 999) $3 0 0 0 1 1 (0 0 $1) (0 0 999) (1 0 "
              "$1) $3 0 0 0 1 1 (0 0 $1) (1 0 $1) (0 1 $1) $3 0 0 0 1 1 "
              "(64 64 $2) (64 65 $2) (65 64 $2) $3 0 0 0 1 1 (64 64 $2) (65 64 $2) (64 64 999) $3 "
              "0 0 0 1 1 (64 64 $2) (64 64 999) (64 65 $2) $3 0 0 0 1 1 }\"; }; "
              "{ echo {; cube 192 256 '*water'; cube 0 64 '*lava'; echo }; } >a.map"),
        0);
    process *run = shell("carom a.map --headless --from 1,9,-1 --ticks 70");
    const char *reports[] = {"entered entity (*water)", "left entity (*water)",
                             "entered entity (*lava)", "left entity (*lava)"};
    for (size_t i = 0; i < sizeof reports / sizeof *reports; i++) assert_has(run->out, reports[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_level_opens_with_a_capsule_that_says_where_it_starts_and_what_it_crosses),
        IN_SCRATCH(a_bad_level_or_flag_is_a_wrong_call),
        IN_SCRATCH(only_a_level_on_the_command_line_may_read_outside_the_project),
        IN_SCRATCH(saving_a_level_or_its_template_reloads),
        IN_SCRATCH(a_new_project_has_its_own_copy_of_the_level_and_passes_its_tests),
        IN_SCRATCH(inspect_lists_the_actors_with_their_names_as_text),
        cmocka_unit_test(the_capsule_names_the_liquid_that_it_is_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
