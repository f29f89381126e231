// `carom diff` on actors' `data`.
#include "cli/program.h"
#include <stdio.h>

/// Records a script whose `x` is 1, then 2, and then 1 again with its memory laid out otherwise.
/// Returns the report on the first two.
static const char *diff_of(const char *script) {
    save("a.lua", PRELUDE "local x = tonumber(carom.read 'x') %s", script);
    assert_status(shell("for x in 1 2; do echo $x > x; carom a.lua --headless --ticks 5 --record "
                        "$x.carom || exit; done; echo 1 > x; "
                        "sed -i '1i local spare = {} for i = 1, 99 do spare[i] = {} end' a.lua; "
                        "carom a.lua --headless --ticks 5 --record again.carom"),
                  0);
    assert_prints("carom diff 1.carom again.carom", "the same actors and events in ticks 0 to 5\n");
    return assert_status(shell("carom diff 1.carom 2.carom"), 1)->out;
}

#define FILL(count, entry) "for i = 1, " #count " do " entry " end "

TEST(any_difference_in_data_is_found_and_named) {
    static const char *const cases[][2] = {
        {"d.a = { b = { c = { x } } }", "data.a.b.c[1]\n  1.carom: 1\n  2.carom: 2\n"},
        {"d.list = {} " FILL(13, "d.list[i] = 0") "d.list[13] = x", "data.list[13]\n"},
        {FILL(200, "d['k' .. i] = 0") "d.k200 = x", "data.k200\n"},
        {"d.big = {} " FILL(5000, "d.big[i] = { 0 }") "d.big[4321][1] = x", "data.big\n"},
        {FILL(5000, "d[i] = 0") "d[4321] = x", "data\n"},
        {FILL(30000, "d.next = {} d = d.next") "d.x = x", "data.next.next.next"},
        {"d.text = ('a'):rep(100000) .. x", "data.text\n"},
        {"d.text = 'a\\0' .. x", "data.text\n"},
        {"d[('k'):rep(200) .. x] = true", "data[\"kkk"},
        {"d.n = 1 + (x - 1) * 2^-52", "data.n\n  1.carom: 1.0\n"},
        {"d.n = x == 1 and 1 or 1.0", "data.n\n  1.carom: 1\n  2.carom: 1.0\n"},
        {"d[x == 1 and 1 or '1'] = 0", "data[1]\n  1.carom: 0\n  2.carom: nil\n"},
        {"d.a, d.b = { { x } }, { { 3 - x } }", "data.a[1][1]\n"},
        {"d.ring = { x = x, up = d } d.ring.self = d.ring", "data.ring.x\n"},
        {"d.a, d.b = {}, {} d.c = x == 1 and d.a or d.b", "data."},
        {"d[{ 0 }] = 1 d[{ x }] = 1 d[{ 0 }] = 1", "data[a table"},
        {"setmetatable(d, { __index = { hp = x } })", "data.(metatable).__index.hp\n"},
        {"d.v = carom.vec(1 + x * 1e-13, 0, 0)", "data.v\n"},
        {"d.q = carom.quat({ 0, 1, 0 }, x)", "data.q\n  1.carom: a quat"},
        {"d.ease = ({ math.sin, math.cos })[x]", "data.ease\n"},
        {"d.s = shape.sphere(x)", "data.s\n  1.carom: a shape"},
        {"d.foe = ({ world:spawn { name = 'e' }, world:spawn { name = 'e' } })[x]", "data.foe\n"},
        {"d.state = ({ function() return 'a' end, function() return 'b' end })[x]", "data.state\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char script[256], wanted[128];
        snprintf(script, sizeof script, "local d = world:spawn {}.data %s", cases[i][0]);
        snprintf(wanted, sizeof wanted, "tick 0, actor actor1 (id 1), field %s", cases[i][1]);
        assert_has(diff_of(script), wanted);
    }
}

TEST(a_change_that_lasts_one_tick_is_found_in_a_crowd_that_shares_its_tables) {
    assert_has(diff_of("local game = {} "
                       "for i = 1, 500 do game[i] = { game = game } world:spawn { data = game[i] } "
                       "end world:on('tick', function() "
                       "game[400].hp = world.tick == 2 and x or 0 end)"),
               "tick 3, actor actor1 (id 1), field data.game");
    assert_has(diff_of("local all = {} for i = 1, 500 do all[i] = world:spawn {}.data end "
                       "world:on('tick', function() all[400].hp = world.tick == 2 and x or 0 end)"),
               "tick 3, actor actor400 (id 400), field data.hp\n");
}

TEST(a_response_to_another_layer_differs_though_its_bits_are_the_same) {
    assert_has(diff_of("world:spawn { collision = { ['team' .. x] = 'overlap' } }"),
               "field collision's layer\n  1.carom: team1\n  2.carom: team2\n");
}

TEST(a_recording_with_only_late_summaries_of_data_is_compared_by_those) {
    const char *record = "carom a.lua --headless --ticks 40 --record new.carom";
    assert_status(shell("cp $ROOT/tests/cli/commands/summarized.carom old.carom && "
                        "cp $ROOT/tests/cli/commands/summarized.lua a.lua && %s",
                        record),
                  0);
    assert_complains("carom diff old.carom new.carom && carom diff new.carom old.carom", 0,
                     "old.carom is from an older carom, and holds only a summary");
    assert_status(shell("sed -i 's/^return all/all[70].data.a9 = 5/' a.lua && %s", record), 0);
    assert_has(assert_status(shell("carom diff old.carom new.carom"), 1)->out,
               "actor actor70 (id 70), field data.a9\n  old.carom: \"é\\010\"\n  new.carom: 5\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(any_difference_in_data_is_found_and_named),
        IN_SCRATCH(a_change_that_lasts_one_tick_is_found_in_a_crowd_that_shares_its_tables),
        IN_SCRATCH(a_response_to_another_layer_differs_though_its_bits_are_the_same),
        IN_SCRATCH(a_recording_with_only_late_summaries_of_data_is_compared_by_those),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
