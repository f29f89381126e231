// A run that is restored plays on as one that was never stopped.
#include "cli/program.h"
#include "host/snapshot.h"

enum { TICKS = 400, SPACING = 20, SNAPSHOTS = TICKS / SPACING };

static carom_run *start_run(const char *script) {
    carom_run_def def = carom_run_def_default();
    def.script = script;
    def.output = NULL;
    def.time_limit = 0.5;
    carom_run *run = carom_run_create(&def);
    if (carom_run_error(run)) fail_msg("%s", carom_run_error(run));
    return run;
}

static void give_key(carom_run *run, const char *name, bool down) {
    carom_input_kind kind = down ? CAROM_INPUT_PRESS : CAROM_INPUT_RELEASE;
    assert_true(carom_run_input(run, (carom_input_change){0, kind, .key = carom_key_find(name)}));
}

/// The input is a function of the tick and the seed.
static void play_tick(carom_run *run, uint64_t seed) {
    static const char *const keys[] = {"a", "d", "space"};
    test_rng rng = test_rng_from(seed * 1000 + carom_run_tick(run) / 7);
    for (uint32_t i = 0; i < 3; i++) give_key(run, keys[i], test_below(&rng, 4) <= i);
    if (carom_run_step(run) == CAROM_RUN_FAILED) fail_msg("%s", carom_run_error(run));
}

static void check_restores(const char *script) {
    uint64_t hashes[TICKS + 1] = {0};
    carom_run *run = start_run(script);
    for (int tick = 1; tick <= TICKS; tick++) {
        play_tick(run, 0);
        hashes[tick] = carom_run_hash(run);
    }
    carom_run_destroy(run);

    test_memory memory = {0};
    carom_allocator allocator = test_allocator(&memory);
    carom_snapshot *snapshots[SNAPSHOTS];
    run = start_run(script);
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick % SPACING == 0) snapshots[tick / SPACING] = carom_run_save(run, &allocator);
        play_tick(run, 0);
    }
    // Each is restored in a scattered order, after a different game, and then dropped.
    for (int turn = 0; turn < SNAPSHOTS; turn++) {
        int which = turn * 7 % SNAPSHOTS;
        assert_true(carom_run_restore(run, snapshots[which]));
        for (int i = 0; i < SPACING; i++) play_tick(run, 1 + (uint64_t)turn);
        assert_true(carom_run_restore(run, snapshots[which]));
        carom_snapshot_destroy(snapshots[which]);
        assert_int_equal(carom_run_tick(run), which * SPACING);
        for (int i = 0; i < 3 * SPACING && carom_run_tick(run) < TICKS; i++) {
            play_tick(run, 0);
            assert_int_equal(carom_run_hash(run), hashes[carom_run_tick(run)]);
        }
    }
    assert_int_equal(memory.live, 0);
    carom_run_destroy(run);
}

TEST(the_examples_give_the_same_hashes_after_any_restore) {
    check_restores("scripts/platformer.lua");
    check_restores("scripts/breakout.lua");
}

TEST(tasks_upvalues_random_numbers_shapes_and_other_worlds_come_back) {
    save("a.lua", PRELUDE
         "local log, balls, side = '', {}, carom.new_world() "
         "world:task(function() for i = 1, math.huge do "
         "  local radius = 0.1 + math.random() + #log %% 7 + side.tick %% 3 "
         "  balls[#balls + 1] = world:spawn { type = 'dynamic', shape = shape.sphere(radius), "
         "    position = { i * 30, 0, 0 }, velocity = { carom.input.axis('a', 'd'), 0, 0 } } "
         "  if #balls > 5 then table.remove(balls, math.random(#balls)):destroy() end "
         "  log = log .. ('x'):rep(math.random(200)) "
         "  if carom.input.down 'space' then side:step() end "
         "  if i %% 11 == 0 then side = carom.new_world() collectgarbage() end "
         "  carom.wait(0.03) end end)");
    check_restores("a.lua");
}

TEST(a_run_that_failed_quit_or_hung_plays_on_from_a_snapshot) {
    save("a.lua", PRELUDE "local down = carom.input.down world:on('tick', function() "
                          "if down 'e' then error 'no' end if down 'q' then carom.quit(3) end "
                          "while down 'h' do end end)");
    carom_run *run = start_run("a.lua");
    carom_snapshot *snapshot = carom_run_save(run, NULL);
    for (const char *key = "eqh"; *key; key++) {
        give_key(run, (char[]){*key, '\0'}, true);
        assert_int_not_equal(carom_run_step(run), CAROM_RUN_PLAYING);
        assert_true(carom_run_restore(run, snapshot));
        assert_int_equal(carom_run_step(run), CAROM_RUN_PLAYING);
        assert_int_equal(carom_run_exit_code(run), 0);
        assert_false(carom_run_was_stopped(run));
    }
    carom_snapshot_destroy(snapshot);
    carom_run_destroy(run);
}

TEST(a_snapshot_that_is_refused_memory_leaks_none_and_harms_nothing) {
    save("a.lua", SCENE);
    carom_run *run = start_run("a.lua"), *twin = start_run("a.lua");
    carom_snapshot *snapshot = NULL;
    test_memory memory = {0};
    carom_allocator allocator = test_allocator(&memory);
    for (size_t refuse = 1; !snapshot; refuse += 1 + refuse / 8) {
        assert_int_equal(memory.live, 0);
        memory = (test_memory){.refuse = refuse};
        snapshot = carom_run_save(run, &allocator);
        play_tick(run, 0);
        play_tick(twin, 0);
    }
    assert_int_equal(carom_run_hash(run), carom_run_hash(twin));
    carom_snapshot_destroy(snapshot);
    carom_run_destroy(run);
    carom_run_destroy(twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_give_the_same_hashes_after_any_restore),
        IN_SCRATCH(tasks_upvalues_random_numbers_shapes_and_other_worlds_come_back),
        IN_SCRATCH(a_run_that_failed_quit_or_hung_plays_on_from_a_snapshot),
        IN_SCRATCH(a_snapshot_that_is_refused_memory_leaks_none_and_harms_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
