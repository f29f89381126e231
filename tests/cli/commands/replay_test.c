// `carom replay` and `carom diff`, on recordings that the program made.
#include "cli/program.h"
#include <signal.h>

TEST(a_replay_gives_the_events_of_its_run_without_the_script_or_its_model) {
    assert_prints("cp $ROOT/assets/robot.obj . && cp $ROOT/scripts/breakout.lua .", "");
    save("odd.lua", "%s",
         SCENE "wall.name = 'a \"wall\"\\n\\\\ é \\xff' "
               "wall.shape = shape.compound { { shape = shape.box(1), name = 'plate' } } "
               "world:spawn { model = carom.model('robot.obj'), position = { 0, 9, 0 } } "
               "world:spawn { type = 'dynamic' }:move_to({ 1, 0, 0 }, 5)");
    const char *const scripts[] = {"odd", "breakout"};
    for (int i = 0; i < 2; i++)
        assert_status(
            shell("carom run --headless %s.lua --ticks 1300 --record %d.carom --events %d.jsonl",
                  scripts[i], i, i),
            0);
    assert_prints("rm *.lua *.obj; for n in 0 1; do carom replay $n.carom --headless --events - | "
                  "cmp - $n.jsonl; done",
                  "");
    const char *events = shell("cat 0.jsonl")->out;
    assert_has(events, "\"a\":\"a \\\"wall\\\"\\u000a\\\\ é \\ufffd\"");
    assert_has(events, "\"part\":\"plate\"");
    assert_has(events, "\"kind\":\"arrive\",\"a\":\"actor5\",\"b\":null");
    assert_in_range(count_of(shell("cat 1.jsonl")->out, "\"hit\""), 10, 10000);
    assert_complains("carom replay 0.carom", 0, "no display; running headless");
}

TEST(diff_names_the_first_tick_actor_and_field) {
    save("a.lua", SCENE
         "world:after(0.1, function() ball.velocity = { carom.param('speed', 10), 0, 0 } end)");
    assert_status(
        shell("carom run --headless a.lua --record a.carom && sed -i '1i -- moved down' a.lua && "
              "carom run --headless a.lua --record same.carom && "
              "carom run --headless a.lua --record short.carom --ticks 50 && "
              "carom run --headless a.lua --record b.carom --set speed=0"),
        0);
    assert_prints("carom diff a.carom same.carom",
                  "the same actors and events in ticks 0 to 600\n");
    const char *report = assert_status(shell("carom diff a.carom b.carom"), 1)->out;
    assert_has(report, "tick 7, actor ball (id 3), field position\n  a.carom: 1.16666");
    assert_has(report,
               "a likely cause: tick 7, param speed, field value\n  a.carom: 10\n  b.carom: 0\n");
    assert_has(assert_status(shell("carom diff short.carom a.carom"), 1)->out,
               "tick 51 is in only one");
    assert_complains("carom diff a.carom none.carom", 2, "cannot read none.carom");
    assert_complains("carom diff a.carom a.lua", 2, "a.lua is not a carom recording");
}

TEST(diff_finds_a_change_that_only_one_side_made_in_a_still_crowd) {
    save("a.lua", PRELUDE "local all = {} for i = 1, 50 do all[i] = world:spawn {} end "
                          "local deed = carom.param('deed', 0) world:after(1, function() "
                          "if deed == 1 then all[30]:destroy() all[20].color = 'red' end "
                          "if deed == 2 then world:spawn {} end end)");
    assert_status(
        shell(
            "for n in 0 1 2; do carom run --headless a.lua --set deed=$n --record $n.carom; done"),
        0);
    assert_has(shell("carom diff 0.carom 1.carom")->out,
               "tick 61, actor actor20 (id 20), field color");
    assert_has(shell("carom diff 2.carom 0.carom")->out,
               "tick 61, actor actor51 (id 51), field alive");
}

TEST(diff_names_an_actor_that_was_added_wherever_it_comes) {
    save("a.lua", PRELUDE
         "local at = carom.param('at', 0) local all = {} "
         "local function fill() for i = 1, 4 do "
         "  if at == #all + 1 then world:spawn { shape = shape.box(1), position = { 0, 9 } } end "
         "  all[#all + 1] = world:spawn { shape = shape.box(1), position = { #all, 0 } } "
         "end all[1].ignore = all[#all] end "
         "fill() world:after(1, fill)");
    assert_status(shell("for n in 0 1 3 6; do carom run --headless a.lua --ticks 70 --set at=$n "
                        "--record $n.carom; done"),
                  0);
    assert_has(
        assert_status(shell("carom diff 0.carom 1.carom"), 1)->out,
        "tick 0, actor actor1 (id 1), field alive\n  0.carom: false: there is no such actor\n"
        "  1.carom: true: it was added at a.lua:1\n");
    assert_has(shell("carom diff 3.carom 0.carom")->out,
               "tick 0, actor actor3 (id 3), field alive\n  3.carom: true: it was added");
    assert_has(shell("carom diff 0.carom 6.carom")->out,
               "tick 61, actor actor6 (id 6), field alive");
}

TEST(a_cut_off_recording_plays_and_says_so_and_a_corrupt_one_is_an_error) {
    save("a.lua", SCENE);
    assert_status(shell("carom run --headless a.lua --ticks 700 --record a.carom && head -c -100 "
                        "a.carom > cut.carom && "
                        "cp a.carom bad.carom && printf XXXX | dd of=bad.carom bs=1 conv=notrunc "
                        "seek=$(($(wc -c < a.carom) - 100))"),
                  0);
    assert_complains("carom replay cut.carom --headless", 0,
                     "cut.carom is cut off; it opens up to its last whole chunk, at tick 599");
    assert_complains("carom replay bad.carom --headless", 2,
                     "bad.carom: the recording is corrupt in ticks 600 to 700");
    assert_complains("carom diff a.carom bad.carom", 2, "corrupt");
    assert_complains("carom replay a.carom --tick 701", 2,
                     "has no tick 701; its ticks run from 0 to 700");
    assert_complains("carom replay a.carom --events ./a.carom", 2, "would overwrite the recording");
    assert_complains("carom replay none.carom", 2, "cannot read none.carom");
}

TEST(a_disk_that_fills_is_reported_and_leaves_the_whole_chunks) {
    save("a.lua", SCENE "world:on('tick', function() carom.plot('noise', math.random()) end)");
    assert_complains(
        "trap '' XFSZ; ulimit -f 100; carom run --headless a.lua --ticks 20000 --record a.carom", 1,
        "cannot write a.carom");
    assert_complains("carom replay a.carom --headless", 0, "a.carom is cut off");
}

TEST(ctrl_c_ends_a_replay_after_a_whole_line) {
    save("a.lua", RATTLE);
    assert_status(shell("carom a.lua --headless --ticks 5000 --record a.carom"), 0);
    process *replay = start("carom replay a.carom --headless --events -");
    await_out(replay, "\n"); // It cannot get further ahead than the pipe holds.
    stop(replay, SIGINT);
    assert_status(replay, 128 + SIGINT);
    assert_true(ends_with(replay->out, "}\n"));
    assert_in_range(count_of(replay->out, "\n"), 1, 9000);
}

TEST(ctrl_c_ends_a_diff_with_no_verdict) {
    save("a.lua",
         PRELUDE "for _ = 1, 1000 do world:spawn { type = 'dynamic', velocity = { 1, 0, 0 } } end");
    assert_status(shell("carom a.lua --headless --ticks 6000 --record a.carom && head -c -9 "
                        "a.carom > cut.carom"),
                  0);
    process *diff = start("carom diff a.carom cut.carom");
    await_err(diff, "cut off"); // It says so as it starts.
    stop(diff, SIGINT);
    assert_status(diff, 128 + SIGINT);
    assert_string_equal(diff->out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_replay_gives_the_events_of_its_run_without_the_script_or_its_model),
        IN_SCRATCH(diff_names_the_first_tick_actor_and_field),
        IN_SCRATCH(diff_finds_a_change_that_only_one_side_made_in_a_still_crowd),
        IN_SCRATCH(diff_names_an_actor_that_was_added_wherever_it_comes),
        IN_SCRATCH(a_cut_off_recording_plays_and_says_so_and_a_corrupt_one_is_an_error),
        IN_SCRATCH(a_disk_that_fills_is_reported_and_leaves_the_whole_chunks),
        IN_SCRATCH(ctrl_c_ends_a_replay_after_a_whole_line),
        IN_SCRATCH(ctrl_c_ends_a_diff_with_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
