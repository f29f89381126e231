// The real window, driven by real key presses and clicks.
#include "desk.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TIMELINE_START "18 613"
#define TIMELINE_MIDDLE "490 613"
#define TIMELINE_END "962 613"
#define SECOND_EVENT_ROW "400 714"
#define HIT_FILTER "212 670"
#define PAUSE_ON_THESE "675 670"
#define SEARCH_FIELD "1100 47"
#define FIRST_ACTOR_ROW "1100 72"
#define STOP_IT "740 32"
#define TUNE_TAB "1128 20"
#define FIRST_SLIDER_END "1266 76"

/// Looks at the wall of SCENE from the front.
#define CAMERA "carom.camera { position = { 5.05, 0, 12 }, target = { 5.05, 0, 0 } } "

TEST(keys_and_clicks_steer_the_script_and_the_play_saves_as_a_test_that_passes) {
    save("my game.lua", "%s",
         PRELUDE "local input = carom.input "
                 "local speed = carom.param('top \"speed\"', 1) "
                 "local player = world:spawn { name = '100% \"café\" ##1', type = 'dynamic', "
                 "  shape = shape.sphere(0.5) } "
                 "world:spawn { name = 'wall', shape = shape.box(2), position = { 3 + "
                 "math.random(), 0, 0 } } "
                 "player:on('hit', function(_, other) print('hit ' .. other.name) end) "
                 "carom.camera { position = { 3, 0, 9 }, target = { 3, 0, 0 } } "
                 "world:on('tick', function() "
                 "  player.velocity = { input.axis('a', 'd') * speed, 0, 0 } "
                 "  for _, key in ipairs { 'w', '7', 'space', 'left', 'return', 'tab' } do "
                 "    if input.pressed(key) then print('pressed ' .. key) end "
                 "  end "
                 "  if input.released('d') then print 'let go' end "
                 "  if input.pressed('mouse1') then "
                 "    local actor = world:raycast(input.ray()).actor "
                 "    print('shot ' .. actor.name) actor:destroy() "
                 "  end "
                 "  if input.pressed('q') then carom.quit(3) end "
                 "end)");
    save("my game_play_test.lua", "-- mine");
    process *carom = open_window(
        "'my game.lua' --seed 5 --set 'top \"speed\"=20' --record play.carom --events run.jsonl");
    act("keydown d");
    await_out(carom, "hit wall\n");
    act("keyup d");
    await_out(carom, "let go\n");
    act("key F5");
    await_title("my game.lua - paused at tick *");
    act("key w 7 space Left Return Tab period"); // Taps within one tick.
    await_out(carom,
              "pressed w\npressed 7\npressed space\npressed left\npressed return\npressed tab\n");
    click(STAGE_MIDDLE);
    act("key period F12");
    await_out(carom, "shot wall\n");
    await_err(carom, "saved my game_play2_test.lua\n");
    act("key q F5");
    stop(carom, 0); // With no signal, this waits for its end.
    assert_status(carom, 3);

    assert_prints("cat 'my game_play_test.lua'", "-- mine");
    assert_has(shell("cat *play2*")->out,
               "t:expect(\"100% \\\"café\\\" ##1\", \"hit\", { other = \"wall\"");
    assert_has(assert_status(shell("carom test *play2*"), 0)->out, "1 passed, 0 failed");
    assert_status(shell("sed -i 's/box(2)/box(2), collision = \"ignore\"/' 'my game.lua'; carom "
                        "test --out /dev/null *play2*"),
                  1);
    assert_prints("carom replay play.carom --headless --events - | cmp - run.jsonl", "");
}

#define LOOKING                                                                                    \
    PRELUDE "local eye = world:spawn { name = 'eye', type = 'dynamic' } "                          \
            "world:on('tick', function() "                                                         \
            "  local dx, dy = carom.input.mouse() "                                                \
            "  eye.position = eye.position + { dx, dy, 0 } "                                       \
            "  for _, key in ipairs { 'mouse3', 'escape', 'p' } do "                               \
            "    if carom.input.pressed(key) then "                                                \
            "      print(('%%s %s %%d %%d'):format(key, eye.position.x, eye.position.y)) end "     \
            "  end "                                                                               \
            "end)"

TEST(mouse_look_takes_the_pointer_and_its_travel_is_replayed_and_saved) {
    save("a.lua", LOOKING, "at");
    process *carom = open_window("a.lua");
    await_ink(CAROM_INK_CHOSEN, true); // The invitation to click.
    click("600 10");
    await_ink(CAROM_INK_CHOSEN, false);
    act("key p");
    await_out(carom, "\n");
    char *rest = NULL, wanted[64];
    long x = strtol(carom->out + strlen("p at"), &rest, 10) + 1400, y = strtol(rest, NULL, 10) - 60;
    // Farther than the screen reaches.
    act("mousemove_relative -- 800 -20 mousemove_relative -- 600 -40 click 3");
    snprintf(wanted, sizeof wanted, "mouse3 at %ld %ld\n", x, y);
    await_out(carom, wanted);

    act("key Escape");
    await_ink(CAROM_INK_CHOSEN, true);
    act("mousemove_relative 20 20");
    save("a.lua", LOOKING, "still at");
    await_err(carom, "reloaded");
    act("key p");
    snprintf(wanted, sizeof wanted, "p still at %ld %ld\n", x, y);
    await_out(carom, wanted);
    assert_lacks(carom->out, "escape");
    act("key F12");
    await_err(carom, "saved a_play_test.lua\n");
    close_window(carom);
    assert_has(shell("cat a_play_test.lua")->out, "t:mouse(");
    assert_has(assert_status(shell("carom test a_play_test.lua"), 0)->out, "1 passed, 0 failed");
}

TEST(keys_go_by_their_place_in_any_layout) {
    need("command -v setxkbmap");
    save("a.lua", PRELUDE "world:on('tick', function() "
                          "for key in ('wazqy1'):gmatch '.' do "
                          "if carom.input.pressed(key) then print(key) end end end)");
    save("scene.lua", SCENE);
    assert_status(shell("carom scene.lua --headless --ticks 40 --record scene.carom"), 0);
    const char *const layouts[] = {"fr", "de", "ru"};
    for (int i = 0; i < 3; i++) {
        assert_status(shell("DISPLAY=:%ld setxkbmap %s", open_display(), layouts[i]), 0);
        process *carom = open_window("a.lua");
        act("key 34 21 49 25 38 52 24 10 60"); // X's codes for the places of [ = ` w a z q 1 .
        await_title("a.lua - paused at tick *");
        close_window(carom);
        assert_string_equal(carom->out, "w\na\nz\nq\n1\n");
        // The place of [ is a dead key in French, and must not swallow the key that follows it.
        carom = open_window("replay scene.carom --tick 30");
        act("key 34 34 60");
        await_title("* tick 17");
        close_window(carom);
    }
}

TEST(an_error_quotes_a_line_only_from_a_file_that_the_script_could_read) {
    save(".secret", "The password is WWWWWWWWWWWWWWWW");
    save("a.lua", "error('a.lua:1: mine', 0)");
    process *carom = open_window("a.lua");
    await_ink(CAROM_INK_WARNING, true);
    save("a.lua", "error('.secret:1: not mine', 0)");
    await_ink(CAROM_INK_WARNING, false);
    await_ink(CAROM_INK_FAILURE, true);
    stop(carom, SIGINT);
}

TEST(a_recording_is_scrubbed_searched_and_inspected) {
    save("scene.lua", SCENE CAMERA);
    assert_status(shell("carom scene.lua --headless --ticks 100 --record a.carom; rm scene.lua"),
                  0);
    process *carom = open_window("replay a.carom --tick 3");
    await_title("scene.lua - paused at tick 3");
    act("key period period comma");
    await_title("* tick 4");
    // The ball meets the wire at 0.145 s, leaves at 0.255 s, and hits at 0.405 s.
    act("key bracketright");
    await_title("* tick 9");
    act("key bracketright bracketright bracketleft");
    await_title("* tick 16");
    act("mousemove " TIMELINE_START " mousedown 1 mousemove " TIMELINE_MIDDLE);
    await_title("* tick 50");
    act("mousemove " TIMELINE_END " mouseup 1");
    await_title("* tick 100");

    click(STAGE_MIDDLE);
    await_title("* tick 100 - wall");
    await_ink(CAROM_INK_SELECTED, true);
    act("keydown shift mousemove 430 282 mousedown 1 mouseup 1 keyup shift");
    await_title("* tick 100 - wall, ball");
    click(SECOND_EVENT_ROW);
    await_title("* tick 16 - wire, ball");
    click(SEARCH_FIELD);
    act("type 'W.,'"); // While a field has the keyboard, these are no keys of the viewer's.
    act("key BackSpace BackSpace i");
    click(FIRST_ACTOR_ROW);
    await_title("* tick 16 - wire");
    click(HIT_FILTER);
    act("key End bracketleft Escape");
    await_title("* tick 16");
    await_ink(CAROM_INK_SELECTED, false);

    act("key F3");
    await_ink(CAROM_INK_ORIENTED_BOX, true);
    act("key F3 F2");
    await_ink(CAROM_INK_SPHERE, true);
    await_ink(CAROM_INK_ORIENTED_BOX, false);
    act("key F1");
    await_ink(CAROM_INK_PANEL, true);
    close_window(carom);
}

#define TUNED                                                                                      \
    SCENE CAMERA "ball.velocity = { 10, carom.param('lift', 0, { min = 0, max = 3 }), 0 } "        \
                 "world:on('after_tick', function() print(('%s: tick %%d, y "                      \
                 "%%.2f'):format(world.tick, ball.position.y)) end)\n%s"

TEST(a_slider_a_save_and_carrying_on_each_replay_to_the_same_place) {
    save("scene.lua", TUNED, "old", "");
    process *carom = open_window("scene.lua");
    await_out(carom, "old: tick 30,");
    act("key F5 Home");
    click(PAUSE_ON_THESE);
    act("key F5");
    await_title("* tick 9");
    act("key F5");
    await_title("* tick 16");
    act("key F9"); // It plays on, as a new run, to the hit.
    await_out(carom, "old: tick 17, y 0.00\n");
    await_title("* tick 25");

    await_ink(CAROM_INK_GHOST, false);
    click(TUNE_TAB);
    click(FIRST_SLIDER_END);
    await_ink(CAROM_INK_GHOST, true);
    act("key period");
    await_out(carom, "old: tick 26, y 1.2"); // 3 m/s for 0.405 s.

    save("scene.lua", TUNED, "new", "oops(");
    await_err(carom, "reload failed");
    await_ink(CAROM_INK_FAILURE, true);
    act("key period");
    await_out(carom, "old: tick 27,");
    save("scene.lua", TUNED, "new", "");
    await_err(carom, "reloaded");
    await_ink(CAROM_INK_FAILURE, false);
    act("key period");
    await_out(carom, "new: tick 28, y 1.2");
    close_window(carom);
}

TEST(a_long_replay_shows_its_progress_and_can_be_cut_short) {
    save("scene.lua", SCENE CAMERA "world:on('tick', function() print(world.tick) end)");
    process *carom = open_window("scene.lua");
    act("key equal equal equal");
    await_out(carom, "\n600\n");
    act("key F5");
    await_title("* tick *");
    save("scene.lua", SCENE CAMERA
         "world:on('tick', function() for _ = 1, 1e7 do end print('slow', world.tick) end)");
    await_title("scene.lua - replaying - *");
    await_ink(CAROM_INK_ACCENT, true);
    act("key Escape period");
    await_out(carom, "slow");
    await_out(carom, "\n");
    assert_in_range(strtol(strstr(carom->out, "slow") + strlen("slow"), NULL, 10), 1, 599);
    close_window(carom);
}

#define LOOPING                                                                                    \
    SCENE CAMERA "world:on('after_tick', function() print('tick ' .. world.tick) end)\n%s"

TEST(the_window_answers_during_an_endless_loop_and_a_key_stops_it) {
    save("a.lua", LOOPING, "world:after(0.5, function() while true do pcall(type, 1) end end)");
    process *carom = open_window("a.lua --time-limit 1000");
    await_title("a.lua - busy");
    await_ink(CAROM_INK_WARNING, true);
    click(STAGE_MIDDLE);
    act("key F3 period Home period");
    await_title("a.lua - busy - paused at tick 1 - wall");
    await_ink(CAROM_INK_ORIENTED_BOX, true);
    act("key Escape");
    await_err(carom, "a.lua:2: the script was still running when you stopped it");
    await_title("a.lua - error - paused at tick 30 - wall");
    await_ink(CAROM_INK_FAILURE, true);
    act("key comma");
    await_title("a.lua - error - paused at tick 29 - wall");
    save("a.lua", LOOPING, "");
    await_err(carom, "reloaded a.lua at tick 30");
    act("key F5");
    await_out(carom, "tick 30\ntick 31\n");
    close_window(carom);
}

TEST(an_endless_top_level_gets_its_window_and_a_button_stops_it) {
    save("a.lua", LOOPING, "while true do end");
    process *carom = open_window("a.lua --time-limit 1000");
    await_title("a.lua - busy");
    await_ink(CAROM_INK_WARNING, true);
    click(STOP_IT);
    await_err(carom, "a.lua:2: the script was still running when you stopped it");
    save("a.lua", LOOPING, "");
    await_out(carom, "tick 1\n");
    close_window(carom);
}

TEST(a_test_that_steps_for_ever_is_shown_where_it_was_stopped) {
    save("a.lua", SCENE "carom.test('spin', { timeout = 1e9 }, function() "
                        "while true do world:step() for _ = 1, 1e5 do end end end)");
    process *carom = open_window("a.lua --test spin --time-limit 1000");
    await_title("a.lua - busy");
    act("key F5 Escape");
    await_err(carom, "\nat tick ");
    await_err(carom, " s)");
    char title[64];
    snprintf(title, sizeof title, "a.lua - error - paused at tick %ld",
             strtol(strstr(carom->err, "\nat tick ") + strlen("\nat tick "), NULL, 10));
    await_title(title);
    close_window(carom);
}

TEST(a_failed_test_opens_at_its_failure_and_a_test_can_be_watched) {
    save("a_test.lua",
         SCENE CAMERA "carom.test('stops', function(t) t:expect(ball, 'hit') t:ok(false) end)");
    process *carom = open_window("test --open");
    await_title("a_test.lua - paused at tick 25 - ball");
    await_ink(CAROM_INK_FAILURE, true);
    stop(carom, SIGINT);

    carom = open_window("a_test.lua --test stops");
    await_title("a_test.lua - error - ball");
    act("key F5");
    await_title("a_test.lua - error - paused at tick 25 - ball");
    close_window(carom);
}

#define HUT                                                                                        \
    PRELUDE "for i = 1, 3 do world:spawn { name = 'wall', shape = shape.box { 30, 30, 0.1 }, "     \
            "  position = { 0, 0, i * 2 } } end "                                                  \
            "world:spawn { name = 'gem', shape = shape.box(2) } "                                  \
            "world:spawn { name = 'bat', type = 'dynamic', position = { 0, 99, 0 } } "             \
            "carom.camera { position = { 0, 0, 12 }, target = { 0, 0, 0 } } "                      \
            "world:on('tick', function() for _, key in ipairs { 'i', 'w', 'p' } do "               \
            "  if carom.input.pressed(key) then print(key) end end end)"

TEST(keys_and_the_list_open_up_a_level_and_take_no_key_that_the_script_uses) {
    save("a.lua", HUT);
    process *carom = open_window("a.lua");
    click(FIRST_ACTOR_ROW);
    await_title("a.lua - bat");
    click("1100 112"); // The three walls take one row.
    await_title("a.lua - gem");
    act("key i");
    await_out(carom, "i\n");
    click(STAGE_MIDDLE);
    await_title("a.lua - wall");
    for (int wall = 0; wall < 3; wall++) {
        act("key h");
        await_title("a.lua");
        click(STAGE_MIDDLE);
        await_title(wall < 2 ? "a.lua - wall" : "a.lua - gem");
    }
    act("key u Escape");
    click(STAGE_MIDDLE);
    await_title("a.lua - wall");
    click("1262 92"); // The eye of their row.
    click(STAGE_MIDDLE);
    await_title("a.lua - gem");

    await_ink(CAROM_INK_SELECTED, true);
    act("key apostrophe keydown w");
    await_ink(CAROM_INK_SELECTED, false); // It has flown through the gem.
    act("keyup w key p");
    await_out(carom, "p\n");
    close_window(carom);
    assert_string_equal(carom->out, "i\np\n");
}

TEST(diff_opens_at_the_first_difference_with_the_other_run_as_a_ghost) {
    save("a.lua", SCENE "world:after(0.1, function() "
                        "ball.velocity = { 10, carom.param('lift', 0), 0 } end)");
    assert_status(shell("carom a.lua --headless --ticks 20 --record a.carom && "
                        "carom a.lua --headless --ticks 20 --record b.carom --set lift=5"),
                  0);
    assert_complains("carom diff a.carom b.carom --open", 1, "no display, so --open cannot show");
    process *carom = open_window("diff a.carom b.carom --open");
    await_out(carom, "tick 7, actor ball");
    await_title("a.carom - paused at tick 7 - ball");
    act("key End");
    await_title("* tick 20 - ball");
    await_ink(CAROM_INK_GHOST, true);
    close_window(carom);
}

TEST(a_click_on_a_finding_plays_it_and_esc_goes_back_to_the_map) {
    save("slab.obj", "v -2 0 -2\nv 2 0 -2\nv 2 0 2\nv -2 0 2\nf 1 3 2\nf 1 4 3\n");
    process *carom = open_window("explore slab.obj --ticks 5000 --jobs 1 --open");
    await_title("slab.obj - paused at tick 0");
    await_ink(CAROM_INK(0x3c90d6U), true); // Floor that was reached, over the scenery.
    click("1100 130");
    await_title("slab.obj - paused at tick [1-9]*");
    await_ink(CAROM_INK_FAILURE, true);
    act("key Escape");
    await_title("slab.obj - paused at tick 0");
    await_ink(CAROM_INK(0x3c90d6U), true);
    stop(carom, SIGINT);
}

TEST(with_a_display_but_no_opengl_driver_a_run_says_so_and_goes_on_headless) {
    save("scene.lua", SCENE "wall:on('hit', function() print 'hit' end)");
    process *ended = shell("DISPLAY=:%ld LIBGL_DRIVERS_PATH=none __GLX_VENDOR_LIBRARY_NAME=mesa "
                           "carom scene.lua --ticks 30",
                           open_display());
    assert_string_equal(assert_status(ended, 0)->out, "hit\n");
    if (!*ended->err) skip(); // This Mesa has its drivers built in.
    assert_has(ended->err, "OpenGL 3.3 is not available");
    assert_has(ended->err, "running headless");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AT_DESK(keys_and_clicks_steer_the_script_and_the_play_saves_as_a_test_that_passes),
        AT_DESK(mouse_look_takes_the_pointer_and_its_travel_is_replayed_and_saved),
        AT_DESK(keys_go_by_their_place_in_any_layout),
        AT_DESK(an_error_quotes_a_line_only_from_a_file_that_the_script_could_read),
        AT_DESK(a_recording_is_scrubbed_searched_and_inspected),
        AT_DESK(a_slider_a_save_and_carrying_on_each_replay_to_the_same_place),
        AT_DESK(a_long_replay_shows_its_progress_and_can_be_cut_short),
        AT_DESK(the_window_answers_during_an_endless_loop_and_a_key_stops_it),
        AT_DESK(an_endless_top_level_gets_its_window_and_a_button_stops_it),
        AT_DESK(a_test_that_steps_for_ever_is_shown_where_it_was_stopped),
        AT_DESK(a_failed_test_opens_at_its_failure_and_a_test_can_be_watched),
        AT_DESK(keys_and_the_list_open_up_a_level_and_take_no_key_that_the_script_uses),
        AT_DESK(diff_opens_at_the_first_difference_with_the_other_run_as_a_ghost),
        AT_DESK(a_click_on_a_finding_plays_it_and_esc_goes_back_to_the_map),
        AT_DESK(with_a_display_but_no_opengl_driver_a_run_says_so_and_goes_on_headless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
