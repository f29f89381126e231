// `carom.explore`, under `carom explore` and `carom test`.
#include "expedition.h"

/// A side-on corridor from x = -1 to 9, but for its floor between 4 and 6. One line.
#define CORRIDOR                                                                                   \
    PRELUDE                                                                                        \
    "local function block(name, x1, x2, y1, y2, collision) return world:spawn { name = name, "     \
    "collision = collision, shape = shape.box { min = { x1, y1, -1 }, max = { x2, y2, 1 } } } "    \
    "end "                                                                                         \
    "block('west', -2, -1, -3, 9) block('east', 9, 10, -3, 9) "                                    \
    "block('floor', -1, 4, -3, 0) block('floor', 6, 9, -3, 0) "                                    \
    "local hero = world:spawn { name = 'hero', type = 'dynamic', movement = 'walk', "              \
    "shape = shape.capsule(0.4, 1.5), position = { 0, 0.75, 0 }, acceleration = { 0, -20, 0 } } "  \
    "world:on('tick', function() hero.velocity = { 5 * carom.input.axis('a', 'd'), hero.ground "   \
    "and carom.input.pressed 'space' and 6 or hero.velocity.y, 0 } end) "
#define BRIDGE "block('bridge', 4, 6, -3, 0) "
#define PIT "local pit = block('pit', 4, 6, -3, -2) "
#define EXPLORE(options)                                                                           \
    "\ncarom.explore('all', { actor = hero, keys = { 'a', 'd', 'space' }, " options " })"

static process *explore(int status) {
    return assert_status(shell("carom explore a.lua" NO_FILES), status);
}

TEST(the_heist_has_three_faults_whose_tests_pass_once_it_is_mended) {
    if (case_count(1, 1, 0) == 0) skip();
    process *found = shell("cp \"$ROOT/scripts/heist.lua\" . && carom explore heist.lua --json");
    assert_status(found, 1);
    assert_int_equal(count_of(found->out, "\"kind\""), 3);
    assert_has(found->out, "\"kind\":\"fall\"");
    assert_has(found->out, "\"kind\":\"trap\"");
    assert_has(found->out, "in the vault without the key");
    assert_has(shell("carom test carom-findings" NO_FILES)->out, "2 passed, 3 failed");
    assert_has(
        shell("rm carom-findings/*route*; carom test carom-findings --set mended=true" NO_FILES)
            ->out,
        "3 passed, 0 failed");
    if (is_long_run()) assert_status(shell("carom test heist.lua --set mended=true" NO_FILES), 0);
}

TEST(the_input_of_a_finding_is_shrunk_and_its_test_pins_the_seed_and_params) {
    save("a.lua", CORRIDOR
         "if math.random(1000) == carom.param('lucky', 0) or carom.param('shut', true) then " BRIDGE
         "end" EXPLORE(""));
    assert_has(assert_status(shell("carom explore a.lua --set shut=false --seed 7"), 1)->out,
               "fall: 'hero' leaves the level, having last stood at (4.");
    assert_prints(
        "grep -c '^  { [0-9]*, \"d\" },' carom-findings/*.lua; grep -c '^  {' carom-findings/*.lua",
        "1\n1\n");
    assert_prints("grep -c 'seed = 7' carom-findings/*.lua", "1\n");
    assert_status(shell("carom test carom-findings" NO_FILES), 1);
    assert_status(shell("carom test carom-findings --set shut=true" NO_FILES), 0);
}

TEST(it_is_a_test_that_fails_on_any_finding_and_plays_the_first) {
    save("a_test.lua", CORRIDOR PIT
         "block('attic', 0, 1, 7, 8, 'overlap')" EXPLORE("reach = 'attic', ticks = 15000"));
    process *failed = assert_status(shell("carom test" NO_FILES), 1);
    assert_has(failed->out, "a_test.lua:2: 2 findings in");
    assert_has(failed->out, "trap: 'hero' is stuck for good at");
    assert_has(failed->out, "unreached: 'attic'");
    assert_has(failed->out, "hit  hero, pit");
    save("a_test.lua", CORRIDOR BRIDGE EXPLORE("reach = { 'east' }"));
    assert_status(shell("carom test" NO_FILES), 0);
}

TEST(the_result_is_the_same_on_any_jobs_with_few_snapshots_or_none) {
    save("a.lua", CORRIDOR PIT
         "local stage = 0 world:task(function() while true do "
         "carom.wait(math.random()) stage = math.random(2) end end) block('lava', 8, 9, 0, 1, "
         "'overlap')" EXPLORE(
             "state = function() return { stage } end, avoid = { 'lava' }, ticks = 6000"));
    assert_prints("for flags in '--jobs 1' '--jobs 3' '--jobs 2 --memory-limit 8' --unsafe; do "
                  "carom explore a.lua --json $flags" NO_FILES
                  " > out; grep -q touched out && cksum < out; "
                  "done | uniq -c | tr -s ' ' | cut -d ' ' -f 2",
                  "4\n");
}

TEST(what_can_be_left_or_ends_the_game_is_no_trap) {
    static const char *const ways[] = {
        // It is rescued after a long wait; the game ends; it has a goal; it had one; it is frozen
        // by one.
        "pit:once('hit', function() world:after(20, function() hero.position = { 0, 1, 0 } end) "
        "end)" EXPLORE(""),
        "pit:on('hit', function() carom.quit() end)" EXPLORE(""),
        "block('goal', 5.8, 6, -2, -1.8, 'overlap')" EXPLORE("reach = 'goal'"),
        "local goal = block('goal', 4, 6, -1, -0.9, 'overlap') goal:on('overlap_begin', function() "
        "goal:destroy() end)" EXPLORE("reach = goal"),
        "local goal = block('goal', 4, 6, 1.4, 1.5, 'overlap') goal:once('overlap_begin', "
        "function() world:on('tick', function() hero.velocity = { 5 - hero.position.x, -3, 0 } "
        "end) end)" EXPLORE("reach = goal"),
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(ways); i++) {
        save("a.lua", CORRIDOR PIT "%s", ways[i]);
        assert_has(explore(0)->out, "nothing new turns up");
    }
}

TEST(a_coin_on_the_way_into_a_pit_does_not_hide_the_trap) {
    save("a.lua", CORRIDOR PIT
         "block('coin', 3, 3.2, 0, 9, 'overlap')" EXPLORE("reach = 'coin', ticks = 15000"));
    assert_has(explore(1)->out, "trap: 'hero' is stuck for good");
}

TEST(what_lies_past_a_one_way_gate_is_a_trap_wherever_the_gate_is_in_its_cell) {
    for (int step = 0; step < case_count(8, 2, 1); step++) {
        save("a.lua",
             CORRIDOR BRIDGE
             "local x = %g block('gate', x, x + 0.1, 0, 9).one_way = { 1, 0, 0 }" EXPLORE(
                 "ticks = 15000"),
             5.7 + 0.1 * step);
        assert_has(explore(1)->out, "trap: 'hero' is stuck for good");
    }
}

TEST(an_error_or_an_endless_loop_is_a_broken_rule) {
    save("a.lua", CORRIDOR BRIDGE
         "\nworld:on('tick', function() if hero.position.x > 7 then error 'boom' end end)" EXPLORE(
             ""));
    assert_has(assert_status(shell("carom explore a.lua"), 1)->out,
               "broken: a.lua:2: boom, with 'hero' at (7.");
    assert_has(shell("carom test carom-findings" NO_FILES)->out, "a.lua:2: boom");
    save("a.lua", CORRIDOR BRIDGE
         "world:on('tick', function() while hero.position.x > 7 do end end)" EXPLORE(""));
    assert_has(assert_status(shell("carom explore a.lua --time-limit 0.1" NO_FILES), 1)->out,
               "broken: a.lua:1: the script ran past its time limit");
}

TEST(pivots_floors_and_actors_that_come_later_can_be_reached) {
    save("a.lua", CORRIDOR BRIDGE
         "world:spawn { name = 'marker', position = { 8, 3, 0 } } "
         "world:spawn { name = 'high', position = { 8, 3.6, 0 } } "
         "world:find('east'):once('hit', function() block('prize', 0, 1, 0, 1, 'overlap') "
         "end)" EXPLORE(
             "ticks = 15000, reach = { 'marker', 'high', 'bridge', 'prize' }, state = function() "
             "return world:find 'prize' end"));
    process *found = explore(1);
    assert_int_equal(count_of(found->out, " reached: "), 3);
    assert_has(found->out,
               "unreached: 'high' at (8, 3.6, 0) was never touched. The closest approach was 1.2");
}

TEST(a_game_with_no_gravity_leaves_the_bounds_that_it_is_given) {
    save(
        "a.lua", PRELUDE
        "local hero = world:spawn { type = 'dynamic', shape = shape.sphere(0.5) } "
        "world:on('tick', function() hero.velocity = { 5 * carom.input.axis('a', 'd'), 0, 0 } end) "
        "world:spawn { shape = shape.box(1), position = { -2, 0, 0 } }" EXPLORE(
            "bounds = carom.bounds({ -3, -1, -1 }, { 3, 1, 1 })"));
    process *found = explore(1);
    assert_has(found->out, "fall: the actor leaves the level, having last stood at (");
    assert_has(found->out, "1 finding\n");
}

TEST(bad_input_gets_an_error_that_says_what_to_do) {
    static const char *const cases[][2] = {
        {EXPLORE("reach = { 'flor' }"),
         "a.lua:2: no actor has been named 'flor'; did you mean 'floor'?"},
        {EXPLORE("avoid = { 'West' }"), "did you mean 'west'?"},
        {BRIDGE EXPLORE("reach = { 'treasure' }"),
         "a.lua:2: no actor has been named 'treasure', at the start or in any play"},
        {EXPLORE("state = function() return world.time end"),
         "a.lua:2: state is hardly ever the same twice"},
        {EXPLORE("state = function() return function() end end"),
         "state is hardly ever the same twice"},
        {BRIDGE EXPLORE("state = function() return hero.position.x * world.tick end"),
         "state is hardly ever the same twice"},
        {"hero.position = { 5, 3, 0 }" EXPLORE(""), "a.lua:2: the actor starts over nothing"},
        {"hero.position = { 9.5, 3, 0 }" EXPLORE(""), "a.lua:2: the actor starts inside 'east'"},
        {EXPLORE("keys = { 'left', 'right' }"), "never asks carom.input about any of the keys"},
        {EXPLORE("rech = {}"), "did you mean 'reach'?"},
        {EXPLORE("keys = { 'spcae' }"), "did you mean 'space'?"},
        {EXPLORE("reach = { 3 }"), "each of reach must be an actor or a name"},
        {EXPLORE("actor = 'floor'"), "'floor' cannot explore"},
        {"", "never calls carom.explore"},
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++) {
        save("a.lua", CORRIDOR "%s", cases[i][0]);
        assert_has(explore(1)->err, cases[i][1]);
    }
    assert_complains("carom explore a.lua --reach east", 2, "--reach is for a level");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_heist_has_three_faults_whose_tests_pass_once_it_is_mended),
        IN_SCRATCH(the_input_of_a_finding_is_shrunk_and_its_test_pins_the_seed_and_params),
        IN_SCRATCH(it_is_a_test_that_fails_on_any_finding_and_plays_the_first),
        IN_SCRATCH(the_result_is_the_same_on_any_jobs_with_few_snapshots_or_none),
        IN_SCRATCH(what_can_be_left_or_ends_the_game_is_no_trap),
        IN_SCRATCH(a_coin_on_the_way_into_a_pit_does_not_hide_the_trap),
        IN_SCRATCH(what_lies_past_a_one_way_gate_is_a_trap_wherever_the_gate_is_in_its_cell),
        IN_SCRATCH(an_error_or_an_endless_loop_is_a_broken_rule),
        IN_SCRATCH(pivots_floors_and_actors_that_come_later_can_be_reached),
        IN_SCRATCH(a_game_with_no_gravity_leaves_the_bounds_that_it_is_given),
        IN_SCRATCH(bad_input_gets_an_error_that_says_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
