// The limits on a run's memory.
#include "cli/program.h"
#include "host/run.h"

TEST(runaway_memory_ends_in_an_error_that_names_the_line_and_the_limit) {
    static const char *const hogs[] = {
        "local all = {} for i = 1, 1e9 do all[i] = ('x'):rep(999) end",
        "local text = 'x' while true do text = text .. text end",
        "local all = {} for i = 1, 1e9 do all[i] = i end",
        "local text = ('x'):rep(1e9)",
        "world:task(function() local list while true do list = { list, ('x'):rep(999) } end end)",
        "world:on('tick', function() while true do all = { all, ('x'):rep(999) } end end)",
    };
    for (size_t i = 0; i < sizeof hogs / sizeof *hogs; i++) {
        save("a.lua", PRELUDE "\n%s", hogs[i]);
        assert_complains("carom a.lua --headless --memory-limit 20", 1,
                         "a.lua:2: the script ran past its memory limit of 20 MiB");
    }
    save("a.lua", PRELUDE "carom.read 'big'");
    assert_complains("truncate -s 21M big && carom a.lua --headless --memory-limit 20", 1,
                     "larger than the script's memory limit");
}

TEST(garbage_does_not_count_and_a_memory_error_can_be_caught) {
    save(
        "a.lua",
        "for i = 1, 200 do local _ = ('x'):rep(1e5) .. i end print((pcall(string.rep, 'x', 1e8)))");
    assert_prints("carom a.lua --headless --memory-limit 2", "false\n");
}

TEST(garbage_leaves_room_for_a_long_string) {
    // Over half of the limit is alive, so Lua collects only when it is refused.
    save("a.lua", "local live = {} for i = 1, 2500 do live[i] = ('x'):rep(999) .. i end "
                  "for i = 1, 40 do for _ = 1, i * 500 do local _ = {} end "
                  "assert(#('y'):rep(4e5) + #table.concat(live, '', 1, 300) > 6e5) end");
    assert_prints("carom a.lua --headless --memory-limit 4", "");
}

/// A heightfield of 10,000 samples, from one row of Lua's memory.
#define HILL                                                                                       \
    PRELUDE "local row, rows = {}, {} for i = 1, 100 do row[i], rows[i] = i % 7, row end "         \
            "local function hill() return shape.heightfield { heights = rows, size = { 9, 1, 9 } " \
            "} end "

TEST(dropped_shapes_do_not_pile_up_far_below_the_limit) {
    // 1,000 of them would take 80 MB, and too little of Lua's memory to make it collect.
    save("a.lua", "%s%s", HILL,
         "local made, count = setmetatable({}, { __mode = 'k' }), 0 "
         "for _ = 1, 1000 do made[hill()] = true end "
         "for _ in pairs(made) do count = count + 1 end print(count < 500)");
    assert_prints("carom a.lua --headless --ticks 1", "true\n");
}

TEST(a_script_counts_only_its_own_memory) {
    save("a.lua", "local kib = collectgarbage 'count' print(kib > 10 and kib < 500)");
    assert_prints("carom a.lua --headless --ticks 1", "true\n");
}

TEST(runaway_shapes_and_worlds_end_in_an_error_that_names_the_limit) {
    static const char *const hogs[] = {
        "local all = {} while true do all[#all + 1] = hill() end",
        "while true do world:spawn { shape = hill() } end",
        "local all = {} while true do local w = carom.new_world() all[#all + 1] = w "
        "for _ = 1, 80 do w:spawn { type = 'dynamic', shape = shape.box(1), collision = 'overlap' "
        "} "
        "end w:step() end",
        "local part = shape.box(1) while true do "
        "part = shape.compound { { shape = part }, { shape = part } } end",
    };
    for (size_t i = 0; i < sizeof hogs / sizeof *hogs; i++) {
        save("a.lua", "\n%s%s", HILL, hogs[i]);
        assert_complains(
            "carom a.lua --headless --memory-limit 4", 1,
            "a.lua:2: the script's worlds and shapes ran past their memory limit of "
            "12 MiB, which is 3 times the script's own; --memory-limit MIB changes that");
    }
}

TEST(a_heap_of_actors_with_too_many_pairs_fails_its_tick) {
    save("a.lua",
         PRELUDE "local box = shape.box(1) for _ = 1, 4000 do "
                 "world:spawn { type = 'dynamic', shape = box, collision = 'overlap' } end");
    assert_complains("carom a.lua --headless --memory-limit 4", 1,
                     "a.lua: the script's worlds and shapes ran past their memory limit");
}

TEST(shapes_and_worlds_that_were_dropped_do_not_count) {
    static const char *const loops[] = {
        "for _ = 1, 300 do hill() end",
        "collectgarbage 'stop' for _ = 1, 300 do hill() end",
        "for _ = 1, 12 do local w = carom.new_world() for _ = 1, 2000 do w:spawn {} end end",
    };
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        save("a.lua", "%s\n%s", HILL, loops[i]);
        assert_prints("carom a.lua --headless --memory-limit 2", "");
    }
}

TEST(the_engines_memory_error_can_be_caught_and_the_world_goes_on) {
    save("a.lua",
         "%s local all = {} print(pcall(function() while true do all[#all + 1] = hill() end "
         "end)) all = nil collectgarbage() world:spawn { shape = hill() } world:step()",
         HILL);
    assert_prints("carom a.lua --headless --memory-limit 2", "false\ta.lua:1: out of memory\n");
}

TEST(whatever_else_a_script_piles_up_stops_it_too) {
    static const char *const hogs[] = {
        "local all = {} for i = 1, 400 do all[i] = carom.model('m.obj', { scale = i }) end",
        "for i = 1, 400 do pcall(carom.param, 'p' .. i, text) end",
        "for i = 1, 400 do carom.test('t' .. i, { skip = text }, print) end",
        "for i = 1, 5000 do carom.plot(text:sub(1, 2e4), i) carom.draw.text({ 0, 0, 0 }, "
        "text:sub(1, 2e4)) end",
    };
    assert_status(shell("seq 30000 | awk '{ print \"v\", $1, $1 %% 7, $1 %% 11 } $1 %% 3 == 0 "
                        "{ print \"f -1 -2 -3\" }' > m.obj"),
                  0);
    for (size_t i = 0; i < sizeof hogs / sizeof *hogs; i++) {
        save("a.lua", PRELUDE "local text = ('x'):rep(9e5)\n%s for _ = 1, 1e8 do end", hogs[i]);
        carom_run_def def = carom_run_def_default();
        def.script = "a.lua";
        def.memory_limit = 4;
        def.other_memory = 0;
        def.history = true;
        carom_run *run = carom_run_create(&def);
        assert_true(carom_run_was_stopped(run));
        assert_has(carom_run_error(run),
                   "a.lua:2: the run ran past its memory limit of 20 MiB in all");
        carom_run_destroy(run);
    }
}

TEST(a_test_that_prints_without_end_keeps_only_its_last_output) {
    // Its output is a file in memory. It prints 30 MB, and waits for most of that to be given back.
    save("a_test.lua",
         PRELUDE "carom.test('it', function(t) local line = ('x'):rep(1e6) "
                 "for _ = 1, 30 do print(line) end "
                 "t:ok(os.execute 'for i in $(seq 200); do sleep 0.05; "
                 "test $(stat -L -c %%b /proc/$PPID/fd/1) -lt 10000 && exit; done; exit 1') end)");
    assert_prints("carom test --unsafe --time-limit 30" NO_FILES " | grep -v ^x",
                  "a_test.lua\n(25805726 bytes left out)\n  ok    it\n\n1 passed, 0 failed\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(runaway_memory_ends_in_an_error_that_names_the_line_and_the_limit),
        IN_SCRATCH(garbage_does_not_count_and_a_memory_error_can_be_caught),
        IN_SCRATCH(garbage_leaves_room_for_a_long_string),
        IN_SCRATCH(dropped_shapes_do_not_pile_up_far_below_the_limit),
        IN_SCRATCH(a_script_counts_only_its_own_memory),
        IN_SCRATCH(runaway_shapes_and_worlds_end_in_an_error_that_names_the_limit),
        IN_SCRATCH(a_heap_of_actors_with_too_many_pairs_fails_its_tick),
        IN_SCRATCH(shapes_and_worlds_that_were_dropped_do_not_count),
        IN_SCRATCH(the_engines_memory_error_can_be_caught_and_the_world_goes_on),
        IN_SCRATCH(whatever_else_a_script_piles_up_stops_it_too),
        IN_SCRATCH(a_test_that_prints_without_end_keeps_only_its_last_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
