// The same script, seed and input give the same bits.
#include "cli/program.h"
#include <stdlib.h>

TEST(spawning_from_pairs_gives_one_hash_in_twenty_processes) {
    save(
        "a.lua", PRELUDE
        "local keys = {} for i = 1, 30 do "
        "keys['k' .. i], keys[{}], keys[world:spawn {}], keys[function() return i end] = i, i, i, "
        "i end "
        "for key, i in pairs(keys) do print(key) world:spawn { type = 'dynamic', shape = "
        "shape.sphere(0.4), "
        "position = { i, math.random() * 9, 0 }, velocity = { math.sin(i), math.log(i), 0 } } end");
    assert_prints("for i in $(seq 20); do carom a.lua --headless --ticks 20 --hash | cksum; done | "
                  "uniq | wc -l",
                  "1\n");
    assert_prints("for s in 1 2; do carom a.lua --headless --ticks 20 --hash --seed $s | grep "
                  "hash:; done | uniq | wc -l",
                  "2\n");
}

TEST(ten_thousand_colliding_movers_give_the_same_events_on_any_threads) {
    save("a.lua", PRELUDE
         "local ball = shape.sphere(0.5) local function any() return math.random() * 10 - 5 end "
         "for i = 0, 9999 do world:spawn { type = 'dynamic', shape = ball, movement = i %% 2 == 0 "
         "and 'bounce' or 'slide', "
         "collision = i %% 5 == 0 and 'overlap' or 'block', velocity = { any(), any(), any() }, "
         "position = { i %% 20 * 1.5, i // 20 %% 20 * 1.5, i // 400 * 1.5 } } end");
    assert_prints("for n in 1 2 8; do carom a.lua --headless --ticks 10 --hash --events - "
                  "--threads $n > $n; done; "
                  "cmp 1 2 && cmp 1 8 && test $(grep -c hit 1) -gt 1000",
                  "");
}

TEST(the_elementary_functions_of_a_script_are_the_cores_own) {
    save("a.lua",
         "for i = 1, 99 do local x = i / 100 print(('%%a '):rep(8):format(math.sin(x * 1e9), "
         "math.cos(x * 1e9), math.tan(x), math.asin(x), math.acos(x), math.atan(x, -0.5), "
         "math.exp(x), math.log(x))) end");
    char *text = assert_status(shell("carom a.lua --headless"), 0)->out;
    for (int i = 1; i <= 99; i++) {
        double x = i / 100.0;
        const double wanted[] = {carom_sin(x * 1e9), carom_cos(x * 1e9), carom_tan(x),
                                 carom_asin(x),      carom_acos(x),      carom_atan2(x, -0.5),
                                 carom_exp(x),       carom_log(x)};
        for (int k = 0; k < 8; k++) assert_near(strtod(text, &text), wanted[k], 0);
    }
}

// Every compiler, optimisation level and SIMD path must give these. After a change that is meant to
// move them, run: tests/host/hashes build/carom > tests/host/hashes.txt
TEST(each_scenario_has_its_pinned_hash_on_any_threads) {
    static const int threads[] = {1, 2, 8};
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        assert_status(
            shell("$ROOT/tests/host/hashes carom --threads %d | diff $ROOT/tests/host/hashes.txt -",
                  threads[i]),
            0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(spawning_from_pairs_gives_one_hash_in_twenty_processes),
        IN_SCRATCH(ten_thousand_colliding_movers_give_the_same_events_on_any_threads),
        IN_SCRATCH(the_elementary_functions_of_a_script_are_the_cores_own),
        IN_SCRATCH(each_scenario_has_its_pinned_hash_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
