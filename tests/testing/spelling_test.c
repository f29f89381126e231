// A misspelt actor, layer or setting is never passed over. Each test's body is on line 3.
#include "cli/program.h"

#define LEVEL                                                                                      \
    PRELUDE "local function add(name, layer) return world:spawn { name = name, layer = layer } "   \
            "end add('player', 'heroes') add 'floor' add 'wall' add('team1', 'side1') "            \
            "add 'h\xC3\xA9ron' add '\xC3\xA9t\xC3\xA9s' local a, b = { 0, 0, 0 }, { 1, 0, 0 } "

static process *play(const char *body) {
    save("a_test.lua", LEVEL "\ncarom.test('it', function(t) t:ok(true)\n%s\nend)", body);
    return shell("carom test" NO_FILES);
}

#define assert_caught(body, text) assert_has(assert_status(play(body), 1)->out, text)
#define assert_passes(body) assert_status(play(body), 0)

TEST(every_place_that_names_an_actor_is_checked) {
    static const char *const bodies[] = {
        "t:never('plyer', 'hit')",
        "t:never('wall', 'hit', { other = 'plyer' }):cancel()",
        "t:events 'plyer'",
        "t:events(nil, 'hit', { other = 'plyer' })",
        "t:expect('plyer', 'hit')",
        "pcall(t.expect, t, 'wall', 'hit', { other = 'plyer' })",
        "t:ok(not world:find 'plyer')",
        "world:find('plyer'):destroy()",
        "world:task(function() world:find 'plyer' end) t:step()",
        "world:find('player'):destroy() t:step() t:events 'plyer'",
        "world:find('player').name = 'ghost' t:events 'plyer'",
    };
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++)
        assert_caught(bodies[i],
                      "a_test.lua:3: no actor has been named 'plyer'; did you mean 'player'?");
}

TEST(every_place_that_names_a_layer_is_checked) {
    static const char *const bodies[] = {
        "world:raycast(a, b, { layers = 'heros' })",
        "world:query_point(a, { layers = { 'default', 'heros' } })",
        "world:height_at(0, 0, { as = 'heros' })",
        "world:spawn { collision = { heros = 'overlap' } }",
        "add('x').collision = { heros = 'ignore' } world:raycast(a, b, { layers = 'heros' })",
    };
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++)
        assert_caught(bodies[i], "a_test.lua:3: no actor has been on the layer 'heros'; did you "
                                 "mean 'heroes'?");
    assert_caught("world:raycast(a, b, { layers = 'defualt' })", "did you mean 'default'?");
    assert_caught("t:never({ layer = 'defualt' }, 'hit')", "did you mean 'default'?");
    assert_caught(
        "add('x').collision = { camera = 'ignore' } world:raycast(a, b, { as = 'camra' })",
        "did you mean 'camera'?");
}

TEST(a_slip_is_a_change_of_case_or_of_one_letter_in_five) {
    assert_caught("for name in ('Player PLAYER Wall players xplayer flor layer playe plaier lpayer "
                  "playre taem1 walls walll heron h\xC3\xA8ron hr\xC3\xA9on'):gmatch '[^ ]+' do "
                  "t:events(name) "
                  "end t:events 'last'",
                  "'Wall'; did you mean 'wall'?");
    assert_int_equal(count_of(shell("carom test" NO_FILES)->out, "did you mean"), 17);
    assert_passes("for name in ('ball wal team2 team team11 player2 plyr Plyer rlayep ghost "
                  "\xC3\xA9tes heros'):gmatch '[^ ]+' do t:events(name) end");
    assert_passes("world:raycast(a, b, { layers = { 'side2', 'plyer', 'ghosts' } })");
    assert_caught("t:events('Actor' .. add().id)", "did you mean 'actor7'?");
}

TEST(a_name_that_exists_at_any_time_is_no_slip) {
    assert_passes("t:never('players', 'hit') t:step() add 'players'");
    assert_passes("add('players'):destroy() t:step() t:events 'players'");
    assert_passes("world:raycast(a, b, { layers = 'herons' }) add('x').layer = 'herons'");
    assert_passes("add('x').collision = { team_a = 'ignore', team_b = 'overlap' } "
                  "world:raycast(a, b, { as = 'team_a' })");
    assert_passes("add('x', 'defaults') world:spawn { collision = { default = 'ignore' } }");
    assert_passes("for i = 1, 50000 do add('enemy' .. i):destroy() end add 'enemi49999' "
                  "t:events 'enemy49999'");
}

TEST(under_run_it_is_one_warning) {
    save("a.lua",
         LEVEL "\nworld:on('tick', function() world:find 'plyer' world:find 'floors' end) "
               "world:after(5, function() for i = 1, 50000 do add() end add 'floors' end)");
    assert_string_equal(assert_status(shell("carom a.lua --headless"), 0)->err,
                        "warning: a.lua:2: no actor has been named 'plyer'; did you mean "
                        "'player'?\n");
    // More names than a run keeps: the one that is sought may be among those that it has not.
    save("a.lua", LEVEL "add 'enemi49999' world:find 'enemy49999' "
                        "for i = 1, 50000 do add('enemy' .. i) end");
    assert_string_equal(assert_status(shell("carom a.lua --headless --ticks 1"), 0)->err, "");
}

TEST(a_setting_that_no_file_declares_is_an_error) {
    save("a_test.lua", PRELUDE "carom.param('speed', 1) carom.test('a', function(t) t:ok(1) end)");
    save("b_test.lua", PRELUDE "carom.test('b', function(t) t:ok(carom.param('late', 1)) end)");
    static const char *const choices[] = {
        "", "--filter a", "--filter b", "--shard 1/2", "--shard 2/2 --jobs 1", "--shard 3/3"};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        assert_status(shell("carom test --set speed=2 --set late=2 %s", choices[i]), 0);
        assert_has(assert_status(shell("carom test --set sped=2 %s", choices[i]), 2)->err,
                   "--set: no test file has a param 'sped'; did you mean 'speed'?");
    }
    save("c_test.lua", "error 'first' require('carom').param('sped', 1)");
    assert_lacks(assert_status(shell("carom test --set sped=2" NO_FILES), 1)->err, "--set");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(every_place_that_names_an_actor_is_checked),
        IN_SCRATCH(every_place_that_names_a_layer_is_checked),
        IN_SCRATCH(a_slip_is_a_change_of_case_or_of_one_letter_in_five),
        IN_SCRATCH(a_name_that_exists_at_any_time_is_no_slip),
        IN_SCRATCH(under_run_it_is_one_warning),
        IN_SCRATCH(a_setting_that_no_file_declares_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
