// Each assertion failing, with its message. The body of each test starts on line 3 of its file.
#include "cli/program.h"
#include <stdio.h>
#include <string.h>

/// The report, less the indent of the failure's message.
static const char *report_of(const char *options, const char *body) {
    save("a_test.lua", SCENE "\ncarom.test('it', { %s }, function(t)\n%s\nend)", options, body);
    char *report = assert_status(shell("carom test" NO_FILES), 1)->out;
    assert_true(ends_with(report, "\n0 passed, 1 failed\n"));
    for (char *line = report; (line = strstr(line, "\n        ")); line++)
        memmove(line + 1, line + 9, strlen(line + 9) + 1);
    return report;
}

#define assert_fails_with(body, text) assert_has(report_of("", body), text)

TEST(a_report_gives_the_line_tick_values_last_events_and_command) {
    report_of("", "t:wait(1)\nt:near(world.time, 1.25)");
    assert_string_equal(shell("carom test --seed 3" NO_FILES)->out,
                        "a_test.lua\n"
                        "  FAIL  it\n"
                        "        a_test.lua:4: not near: off by 0.25\n"
                        "          wanted: 1.25, within 0.002\n"
                        "          got:    1.0\n"
                        "        at tick 60 (1 s), after 3 events:\n"
                        "          tick 9  0.1450 s  overlap_begin  wire, ball\n"
                        "          tick 16  0.2550 s  overlap_end  wire, ball\n"
                        "          tick 25  0.4050 s  hit  wall, ball\n"
                        "        repeat with: carom test a_test.lua --filter it --seed 3\n"
                        "\n0 passed, 1 failed\n");
}

TEST(ok_shows_the_value_and_the_message) {
    assert_fails_with("t:ok(nil, 'it is there')",
                      "a_test.lua:3: it is there: not ok\n  wanted: anything but nil or false\n  "
                      "got:    nil\nat tick 0");
    assert_fails_with("local function check() t:ok(false) end\ncheck()",
                      "called from a_test.lua:4");
    assert_fails_with("return t:ok(false)", "a_test.lua:2: not ok");
    assert_fails_with("ball:on('hit', function() t:ok(false) end)\nt:wait(1)",
                      "a_test.lua:3: not ok");
}

TEST(equal_shows_where_two_values_differ) {
    assert_fails_with("t:equal('1', 1)", "a_test.lua:3: not equal\n  wanted: 1\n  got:    \"1\"");
    assert_fails_with("t:equal(0.1 + 0.2, 0.3)", "got:    0.30000000000000004");
    assert_fails_with("t:equal({ a = { 1, 2 } }, { a = { 1, 3 } })",
                      "not equal: .a[2] is 2, not 3\n  wanted: { a = { 1, 3 } }");
    assert_fails_with("t:equal({ 1, extra = true }, { 1 })", ".extra is true, not nil");
    assert_fails_with("t:equal(ball, wall)", "wall");
    assert_fails_with("t:equal(0 / 0, 0 / 0)", "not equal");
}

TEST(near_shows_how_far_off_it_is) {
    assert_fails_with("t:near(ball.position, { 3, 4, 0 }, 1)",
                      "a_test.lua:3: not near: off by 5\n  wanted: { 3, 4, 0 }, within 1");
    assert_fails_with("t:near(0 / 0, 0, 1e9)", "off by nan");
    assert_fails_with("t:near(nil, 1)", "it is not a number");
    assert_fails_with("t:near(1, ball.position)", "it is not a vector");
    assert_fails_with("t:near('a', 'a')", "near compares numbers or vectors");
    assert_fails_with("t:near(1, 1, -1)", "tolerance is -1");
}

TEST(fails_shows_what_happened_instead) {
    assert_fails_with(
        "t:fails(function() return 4 end)",
        "a_test.lua:3: the function did not fail\n  wanted: an error\n  got:    it returned 4");
    assert_fails_with("t:fails(function() error('abc', 0) end, 'a.c')",
                      "the wrong error\n  wanted: an error that contains \"a.c\"\n  got:    abc");
    assert_fails_with("t:fails(nil)", "fails takes a function");
}

TEST(expect_says_what_came_instead) {
    assert_fails_with(
        "t:expect(ball, 'hit', { within = 0.2 })",
        "a_test.lua:3: expected hit never came\n  wanted: hit of 'ball' within 0.2 s\n"
        "  got:    overlap_begin of 'ball' with 'wire' at tick 9\nat tick 12");
    assert_fails_with("t:wait(1) t:expect(ball, 'hit')", "there was one at tick 25");
    assert_fails_with("t:expect(ball, 'hit', { where = function() end })",
                      "one at tick 25, which `where` turned down");
    assert_fails_with("t:expect('bal', 'hit')", "no actor is named 'bal'");
}

TEST(a_missed_expect_gives_the_closest_approach_even_between_ticks) {
    // At 600 m/s the ball is past the coin, 4 m along, by the end of tick 1.
    const char *report = report_of(
        "", "wall:destroy() ball.velocity = { 600, 0, 0 } "
            "world:spawn { name = 'coin', shape = shape.sphere(0.19), position = { 4, 1, 0 } } "
            "t:expect(ball, 'hit', { other = 'coin', within = 1 })");
    assert_has(report, "closest approach: 'ball' and 'coin' passed 0.31 m apart at tick 1\n");
    assert_has(report, "why (apart): ");
    report = report_of("", "ball.layer, wall.collision = 'player', { player = 'ignore' } "
                           "t:expect(ball, 'hit', { other = wall })");
    assert_has(report, "inside each other");
    assert_has(report, "why (ignored): ");
    assert_has(report, "player");
    assert_fails_with("t:expect(ball, 'hit', { other = 'ghost' })", "no actor was named 'ghost'");
    assert_fails_with("t:expect(ball, 'hit', { other = world:spawn {} })", "why (unsupported)");
    assert_fails_with("ball.velocity = { 0, 0, 0 } world:after(0.1, function() ball.position = { "
                      "10.1, 0, 0 } end) "
                      "t:expect(ball, 'hit', { other = wall })",
                      "passed 4.05 m apart at tick 0");
}

/// Each pair is nearest in the middle of tick 1, which lasts a second.
TEST(the_closest_approach_follows_curves_bounces_and_turning) {
    static const char *const scenes[][2] = {
        // The top of the parabola is 2.5 m up.
        {"ball.velocity, ball.acceleration = { 1, 10, 0 }, { 0, -20, 0 } at = { 0.5, 3.5, 0 }",
         "0.4"},
        // It turns back at x = 4.05, under the coin.
        {"ball.movement = 'bounce' at = { 4.05, 0.9, 0 }", "0.3"},
        // A blade 2 m from middle to tip goes right round.
        {"ball.velocity, ball.spin = { 0, 0, 0 }, { 0, 0, 360 } ball.shape = shape.capsule(0.1, 4) "
         "at = { -2.4, 0, 0 }",
         "0.3"},
        // So does a child, 1 m from its parent.
        {"ball.velocity = { 0, 0, 0 } ball.parent = world:spawn { type = 'dynamic', spin = { 0, 0, "
         "360 } } "
         "ball.position = { 0, 1, 0 } at = { 0, -1.8, 0 }",
         "0.2"},
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        char body[600], wanted[60];
        snprintf(body, sizeof body,
                 "world.tick_rate = 1 local at %s "
                 "local coin = world:spawn { shape = shape.sphere(0.1), position = at } "
                 "t:expect(ball, 'hit', { other = coin, within = 1 })",
                 scenes[i][0]);
        snprintf(wanted, sizeof wanted, "passed %s m apart at tick 1\n", scenes[i][1]);
        assert_fails_with(body, wanted);
    }
}

TEST(a_missed_expect_quotes_the_latest_event_that_bears_on_it) {
    const char *bounce =
        "ball.movement = 'bounce' wire.collision = 'block' ball.position = { 3, 0 } ";
    char body[300];
    snprintf(body, sizeof body, "%s t:expect(ball, 'crush', { within = 1 })", bounce);
    assert_fails_with(body, "got:    hit of 'ball' with 'wire' at tick 52\n");
    snprintf(body, sizeof body, "%s t:wait(1) t:expect(ball, 'hit', { within = 0 })", bounce);
    assert_fails_with(body, "there was one at tick 52\n");
    assert_fails_with("t:expect(ball, 'hit', { other = wire })",
                      "got:    overlap_end of 'ball' with 'wire' at tick 16\n");
}

TEST(a_missed_arrival_gives_the_place_the_distance_left_and_the_blocker) {
    assert_fails_with(
        "ball:move_to({ 9, 0, 0 }, 5) t:expect('ball', 'arrive')",
        "'ball' is at (4.05, 0, 0), 4.95 m from its goal at (9, 0, 0), and is blocked by 'wall'\n");
    assert_fails_with("ball:move_to({ -90, 0, 0 }, 2) t:expect(ball, 'arrive')",
                      "80 m from its goal at (-90, 0, 0), and is still on its way, at 2 m/s\n");
    assert_fails_with(
        "ball:move_to({ 1, 0, 0 }, 2) ball.velocity = { 0, 0 } t:expect(ball, 'arrive')",
        "its velocity was written");
}

TEST(a_missed_hit_names_a_flush_neighbour_that_got_it) {
    assert_fails_with(
        "ball.position = { 0, 1.9 } "
        "local upper = world:spawn { name = 'upper', shape = wall.shape, position = { 5.05, 4 } } "
        "t:expect(upper, 'hit', { other = ball })",
        "'wall', which is flush with 'upper', got the hit at tick 25");
    const char *report =
        report_of("", "local floor = world:spawn { shape = shape.box { 20, 1, 4 }, "
                      "position = { 0, -1.1 } } t:expect(ball, 'hit', { other = floor })");
    assert_null(strstr(report, "flush"));
}

TEST(a_missed_hit_names_a_teleport_that_jumped_across_at_any_time) {
    assert_fails_with("t:step() ball.position = { 9, 0 } t:expect(ball, 'hit')",
                      "a teleport in tick 2 jumped ball across wall");
    assert_fails_with("ball.velocity = { 0, 0 } "
                      "ball:on('tick', function() ball.position = ball.position + { 7, 0 } end) "
                      "t:expect(ball, 'hit', { other = wall })",
                      "a teleport jumped 'ball' and 'wall' across each other by tick 1");
    assert_fails_with(
        "local arm = world:spawn { type = 'dynamic', rotation = { 0, -60, 0 } } "
        "local tip = world:spawn { parent = arm, shape = ball.shape, position = { 5, 0 } } "
        "world:after(0.1, function() arm.rotation = { 0, 60, 0 } end) "
        "t:expect(tip, 'overlap_begin', { other = wall })",
        "a teleport");
}

TEST(never_and_always_fail_in_the_tick_that_breaks_them) {
    assert_fails_with("t:never(ball, 'hit')\nt:wait(9)",
                      "a_test.lua:3: never was broken\n  wanted: no hit of 'ball'\n"
                      "  got:    hit of 'ball' with 'wall' at tick 25 (0.405 s)\nat tick 25");
    assert_fails_with(
        "t:always('short of 1', function() return ball.position.x < 1.1 end)\nworld:step(99)",
        "a_test.lua:3: always was broken: short of 1\n  wanted: true after every tick\n  got:    "
        "false at tick 7");
    assert_fails_with("t:never(ball, 'hit') pcall(t.wait, t, 1)", "never was broken");
    assert_fails_with("t:always('no time passes', function() end)", "always was broken");
}

TEST(waiting_has_an_end) {
    assert_fails_with("t:wait_until(function() return false end, { within = 1 })",
                      "a_test.lua:3: wait_until gave up\n  wanted: a true result within 1 s\n  "
                      "got:    false\n  'ball' is at (4.05, 0, 0), from (0, 0, 0), against 'wall'\n"
                      "at tick 60");
    assert_fails_with(
        "t:wait(1) for i = 1, 9 do world:spawn { type = 'dynamic', velocity = { 0, i } } end "
        "t:wait_until(print, { within = 1 })",
        "'actor11' is at (0, 8, 0), from (0, 0, 0), going (0, 8, 0)\n  and 2 more\n");
    assert_fails_with("t:wait(61)",
                      "a_test.lua:3: the test passed its timeout of 60 simulated seconds");
    assert_has(report_of("timeout = 1", "while true do pcall(world.step, world) t:step() end"),
               "at tick 60");
    assert_has(report_of("timeout = 1", "t:fails(function() t:wait(2) end)"), "timeout of 1 ");
}

TEST(a_test_that_proves_nothing_fails) {
    assert_fails_with("t:wait(1)", "a_test.lua:2: the test asserts nothing");
    assert_fails_with("t:ok(true)\ncarom.quit()", "a_test.lua:4: the script called carom.quit");
    assert_fails_with("ball:on('hit', function() carom.quit() end) t:ok(true) t:wait(1)",
                      "no more time can pass");
    assert_has(report_of("params = { sped = 1 }", "t:ok(carom.param('speed', 0))"),
               "no param 'sped'; did you mean 'speed'?");
}

TEST(an_error_has_the_scripts_traceback_and_none_of_the_librarys) {
    const char *report = report_of("", "ball:on('hit', function() error 'bang' end)\nt:wait(1)");
    assert_has(report, "a_test.lua:3: bang\nstack traceback:");
    assert_has(report, "a_test.lua:4:");
    assert_lacks(report, "[carom]");
}

TEST(a_misused_method_shows_the_fix) {
    assert_fails_with("t.ok(true)", "a_test.lua:3: write t:ok(...), with a colon");
    assert_fails_with("t:equals(1, 1)",
                      "a_test.lua:3: unknown test method 'equals'; did you mean 'equal'?");
    assert_fails_with("t:expect(ball, 'hti')", "did you mean 'hit'?");
    assert_fails_with("t:expect(nil, 'hit')", "an actor or a name, not nil");
    assert_fails_with("t:never({ layr = 'a' }, 'hit')", "a_test.lua:3: unknown actor field 'layr'");
    assert_fails_with("t:expect(ball, 'hit', { whithin = 1 })", "did you mean 'within'?");
    assert_fails_with("t:never(carom.new_world():spawn {}, 'hit')", "is in another world");
    assert_fails_with("t:step(0.5)", "t:wait takes seconds");
    assert_fails_with("t:always(print)", "always takes a label and a function");
    assert_fails_with("carom.test('inner', print)", "declare tests at the top level");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_report_gives_the_line_tick_values_last_events_and_command),
        IN_SCRATCH(ok_shows_the_value_and_the_message),
        IN_SCRATCH(equal_shows_where_two_values_differ),
        IN_SCRATCH(near_shows_how_far_off_it_is),
        IN_SCRATCH(fails_shows_what_happened_instead),
        IN_SCRATCH(expect_says_what_came_instead),
        IN_SCRATCH(a_missed_expect_gives_the_closest_approach_even_between_ticks),
        IN_SCRATCH(the_closest_approach_follows_curves_bounces_and_turning),
        IN_SCRATCH(a_missed_expect_quotes_the_latest_event_that_bears_on_it),
        IN_SCRATCH(a_missed_arrival_gives_the_place_the_distance_left_and_the_blocker),
        IN_SCRATCH(a_missed_hit_names_a_flush_neighbour_that_got_it),
        IN_SCRATCH(a_missed_hit_names_a_teleport_that_jumped_across_at_any_time),
        IN_SCRATCH(never_and_always_fail_in_the_tick_that_breaks_them),
        IN_SCRATCH(waiting_has_an_end),
        IN_SCRATCH(a_test_that_proves_nothing_fails),
        IN_SCRATCH(an_error_has_the_scripts_traceback_and_none_of_the_librarys),
        IN_SCRATCH(a_misused_method_shows_the_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
