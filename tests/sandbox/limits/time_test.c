// The limits on a script's time, and what --unsafe lifts.
#include "cli/program.h"
#include "host/run.h"
#include <signal.h>

/// A world where `b` just misses each of the many parts of `a`: much work for the engine. One line.
#define HEAVY                                                                                      \
    PRELUDE "local w, drum, parts = carom.new_world(), shape.cylinder(1, 1, 64), {} "              \
            "for i = 1, 300 do parts[i] = { shape = drum } end "                                   \
            "local a = w:spawn { shape = shape.compound(parts) } "                                 \
            "local b = w:spawn { shape = drum, type = 'dynamic', collision = 'overlap', "          \
            "position = { 1.6, 0, 1.6 }, spin = { 0, 90, 0 } } "

TEST(no_endless_loop_outlasts_the_time_limit) {
    static const char *const loops[] = {
        "spin()",
        "while true do pcall(spin) end",
        "while true do xpcall(spin, spin) end",
        "while true do coroutine.resume(coroutine.create(spin)) end",
        "coroutine.wrap(function() coroutine.wrap(spin)() end)()",
        "local _ <close> = guard spin()",
        "local c = coroutine.create(guarded) coroutine.resume(c) coroutine.close(c)",
        "world:task(function() carom.wait(0.1) spin() end)",
        "for i = 1, 99 do ball:on('hit', spin) end",
        "while true do debug.sethook() pcall(spin) end",
        "table.sort({ 1, 2 }, spin)",
        "error(setmetatable({}, { __tostring = spin }))",
        "while true do world:step() end",
        "while true do local _ = world:raycast({ 0, 0, 0 }, { 9, 0, 0 }) end",
        "string.find(('a'):rep(99), ('a*'):rep(30) .. 'b')",
    };
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        save("a.lua",
             SCENE "\nlocal function spin() while true do end end "
                   "local guard = setmetatable({}, { __close = spin }) "
                   "local function guarded() local _ <close> = guard coroutine.yield() end %s",
             loops[i]);
        assert_complains("carom a.lua --headless --time-limit 0.02", 1,
                         "a.lua:2: the script ran past its time limit of 0.02 s");
    }
}

TEST(the_time_limit_is_for_one_call_and_leaves_out_the_engine) {
    // Each part takes twice the limit, as the processor counts it.
    save("a.lua", PRELUDE "local other, ball, start = carom.new_world(), shape.sphere(1) "
                          "for i = 1, 300 do other:spawn { type = 'dynamic', shape = ball, "
                          "collision = 'overlap', spin = { 0, 9, 0 } } end "
                          "start = os.clock() while os.clock() < start + 0.2 do other:step() end "
                          "start = os.clock() world:on('tick', function() if os.clock() > start + "
                          "0.2 then carom.quit(5) end for i = 1, 1e4 do end end)");
    assert_status(shell("carom a.lua --headless --unsafe --time-limit 0.1 --ticks 99999999"), 5);
}

TEST(queries_and_moves_are_the_engines_time) {
    // Each loop takes three times the limit, as the processor counts it.
    static const char *const calls[] = {
        "w:sweep(b.shape, b.position, { 1.6, 0.1, 1.7 }, { rotation = { 0, 7, 0 } })",
        "w:query_shape(b.shape, b.position)",
        "w:distance(a, b)",
        "a:overlaps(b)",
        "b:move { 0, 0.001 - 2 * b.position.y, 0 }",
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        save("a.lua", HEAVY "local start = os.clock() while os.clock() < start + 0.18 do %s end",
             calls[i]);
        assert_prints("carom a.lua --headless --unsafe --time-limit 0.06 --ticks 1", "");
    }
}

TEST(an_endless_loop_round_the_engine_ends_at_the_engines_own_limit) {
    static const char *const loops[] = {"while true do pcall(w.distance, w, a, b) end",
                                        "w:step(1e15)"};
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        save("a.lua", HEAVY "\n%s", loops[i]);
        carom_run_def def = carom_run_def_default();
        def.script = "a.lua";
        def.time_limit = 0.06;
        def.least_engine_limit = 0;
        carom_run *run = carom_run_create(&def);
        assert_true(carom_run_was_stopped(run));
        assert_has(carom_run_error(run), "a.lua:2: the script kept the engine busy for 0.36 s");
        carom_run_destroy(run);
    }
}

TEST(ctrl_c_stops_a_loop_round_the_engine) {
    save("a.lua", HEAVY "print 'in'\nw:step(1e15)");
    process *run = start("carom a.lua --headless");
    await_out(run, "in\n");
    stop(run, SIGINT);
    assert_has(assert_status(run, 128 + SIGINT)->err, "interrupted");
}

TEST(the_limits_are_ten_seconds_and_two_gibibytes_by_default) {
    assert_true(carom_run_def_default().time_limit == 10);
    assert_int_equal(carom_run_def_default().memory_limit, 2048);
}

TEST(unsafe_lifts_the_sandbox_and_keeps_the_stable_library) {
    save("make.lua", "local file = io.open('code.lua', 'wb') file:write(string.dump(load "
                     "'print(os.time ~= nil, {})')) "
                     "setmetatable({}, { __gc = function() file:close() end })");
    assert_complains("carom make.lua --headless", 1, "io.open is not allowed in the sandbox");
    assert_prints("carom make.lua --headless --unsafe", "");
    assert_complains("carom code.lua --headless", 1, "code.lua: bytecode is not allowed");
    assert_prints("carom code.lua --headless --unsafe", "true\ttable: #1\n");
}

TEST(the_environment_adds_no_place_to_find_modules) {
    save("lib/m.lua", "print 'found'");
    save("a.lua", "require 'm'");
    assert_complains("LUA_PATH='lib/?.lua' carom a.lua --headless", 1, "module 'm' not found");
    save("a.lua", "package.path = package.path .. ';lib/?.lua' require 'm'");
    assert_prints("carom a.lua --headless", "found\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(no_endless_loop_outlasts_the_time_limit),
        IN_SCRATCH(the_time_limit_is_for_one_call_and_leaves_out_the_engine),
        IN_SCRATCH(queries_and_moves_are_the_engines_time),
        IN_SCRATCH(an_endless_loop_round_the_engine_ends_at_the_engines_own_limit),
        IN_SCRATCH(ctrl_c_stops_a_loop_round_the_engine),
        IN_SCRATCH(the_limits_are_ten_seconds_and_two_gibibytes_by_default),
        IN_SCRATCH(unsafe_lifts_the_sandbox_and_keeps_the_stable_library),
        IN_SCRATCH(the_environment_adds_no_place_to_find_modules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
