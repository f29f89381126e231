// The frames that a run gives the viewer, held against the script that made them.
#include "base/hash.h"
#include "cli/program.h"
#include "host/run.h"
#include "host/state/state.h"
#include <string.h>

static carom_run *run;
static carom_cursor *cursor;

static carom_run *play_to(uint64_t ticks, const char *test, bool history) {
    carom_run_def def = carom_run_def_default();
    def.script = "a.lua";
    def.test = test;
    def.output = NULL;
    def.history = history;
    carom_run *played = carom_run_create(&def);
    while (carom_run_tick(played) < ticks && carom_run_step(played) == CAROM_RUN_PLAYING) continue;
    return played;
}

static void play(uint64_t ticks, const char *test) {
    run = play_to(ticks, test, true);
    cursor = carom_cursor_create(carom_run_history(run));
}

static int end_play(void **state) {
    carom_cursor_destroy(cursor);
    carom_run_destroy(run);
    return leave_scratch(state);
}

static const carom_frame *frame_at(uint64_t tick) {
    const carom_frame *frame = NULL;
    assert_ok(carom_cursor_seek(cursor, tick, &frame, NULL));
    return frame;
}

TEST(actors_appear_move_change_and_go) {
    save("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    save("a.lua", SCENE "\nball:on('hit', function() wire:destroy() wall.color = '#ff8000'\n"
                        "world:spawn { model = 'm.obj', layer = 'art', position = { 0, 9, 0 }, "
                        "lifetime = 1 } end)");
    play(30, NULL);
    assert_int_equal(frame_at(0)->actors.count, 3);
    assert_vec_near(carom_frame_find(frame_at(6), 3)->motion.position, 1, 0, 0, 1e-9);
    assert_int_equal(frame_at(10)->overlaps.count, 1);
    const carom_frame *hit = frame_at(25);
    assert_string_equal(hit->events.items[0].a_name, "wall");
    assert_string_equal(hit->events.items[0].handlers, "a.lua:2");
    assert_null(carom_frame_find(hit, 2));
    assert_int_equal(carom_frame_find(hit, 1)->color.g, 128);
    assert_int_equal(carom_frame_find(hit, 3)->motion.contacts.items[0].other, 1);
    assert_int_equal(carom_frame_find(hit, 3)->motion.bends.count, 1);
    const carom_frame_actor *art = carom_frame_find(hit, 4);
    assert_string_equal(art->source, "a.lua:3");
    assert_string_equal(hit->layers.items[art->layer], "art");
    assert_int_equal(art->look->triangle_count, 1);
    assert_near(art->expires, hit->time + 1, 1e-9);
}

TEST(data_is_followed_without_running_the_script) {
    save("a.lua",
         SCENE "local data = setmetatable({ hp = 3, at = ball.position, foe = ball, "
               "list = { 'a\\n', { 1 } } }, { __pairs = error, __index = error }) wall.data = data "
               "world:after(0.05, function() data.list[1] = true end)");
    play(9, NULL);
    assert_string_equal(carom_frame_find(frame_at(3), 1)->data,
                        "at = (0, 0, 0)\nfoe = ball\nhp = 3\nlist = {1 = \"a\\010\", 2 = {...}}");
    assert_has(carom_frame_find(frame_at(4), 1)->data, "{1 = true,");
}

TEST(what_the_script_shows_lasts_as_long_as_it_says) {
    save("a.lua", SCENE
         "carom.draw.text({ 0, 0, 0 }, 'sign') carom.camera { follow = ball } carom.param('p', 2) "
         "world:once('tick', function() carom.hud 'one' carom.hud 'two' print('said', 1) "
         "carom.draw.point({ 0, 0, 0 }) carom.draw.shape(shape.sphere(2), nil, { seconds = 0.1 }) "
         "carom.plot('x', 4) world:raycast({ 1, 0, 0 }, { 9, 0, 0 }) end)");
    play(9, NULL);
    const carom_frame *first = frame_at(1);
    assert_int_equal(first->draws.count, 3);
    assert_string_equal(first->notes.items[0].text, "said\t1");
    assert_near(first->plots.items[0].value, 4, 0);
    assert_int_equal(first->queries.items[0].hits.items[0].actor, 1);
    assert_int_equal(frame_at(5)->draws.count, 2);
    const carom_frame *last = frame_at(9);
    assert_int_equal(last->draws.count, 1);
    assert_string_equal(last->hud, "one\ntwo");
    assert_int_equal(last->camera.follow, 3);
    assert_string_equal(last->params.items[0].name, "p");
}

TEST(a_huge_text_is_kept_only_in_part_and_no_character_is_split) {
    save("a.lua", PRELUDE "local text = 'a' .. ('é'):rep(1e6) print(text) carom.hud(text) "
                          "carom.plot(text, 1) carom.draw.text({ 0, 0, 0 }, text)");
    play(0, NULL);
    const carom_frame *frame = frame_at(0);
    const char *texts[] = {frame->notes.items[0].text, frame->hud, frame->plots.items[0].name,
                           frame->draws.items[0].text};
    for (size_t i = 0; i < CAROM_COUNT_OF(texts); i++) {
        assert_int_equal(strlen(texts[i]), 65535);
        assert_true(ends_with(texts[i], "é"));
    }
}

TEST(a_test_leaves_its_input_and_its_failure) {
    save("a.lua", SCENE "world:step(2) carom.test('it', function(t) t:press 'w' t:step(2) "
                        "wall.name = 'late' t:ok(false) end)");
    play(99, "it");
    assert_int_equal(frame_at(0)->actors.count, 3);
    assert_string_equal(frame_at(3)->input.pressed.items[0], "w");
    const carom_frame *last = frame_at(4);
    assert_string_equal(last->input.down.items[0], "w");
    assert_string_equal(carom_frame_find(last, 1)->name, "late");
    assert_int_equal(last->notes.items[0].kind, CAROM_NOTE_FAILURE);
    assert_has(last->notes.items[0].text, "a.lua:1: not ok");
}

TEST(a_run_plays_alike_with_and_without_a_history) {
    save("a.lua",
         SCENE "world:on('tick', function() local set = { [{}] = 1, [ball] = 2, [ball.data] = 3 } "
               "for _, i in pairs(set) do ball.velocity = { i, #tostring(set), 0 } end end)");
    play(60, NULL);
    carom_run *bare = play_to(60, NULL, false);
    assert_null(carom_run_history(bare));
    assert_int_equal(carom_run_hash(bare), carom_run_hash(run));
    carom_run_destroy(bare);
}

/// Actors that mostly coast, among still ones, and all that can interrupt that, at any point of a
/// tick.
static const char meddling[] =
    "local carom = require 'carom' local world, random, all = carom.world, math.random, {}\n"
    "local ball = carom.shape.sphere(0.5) world.tick_rate = 70\n"
    "local function any() return carom.vec(random() - 0.5, random() - 0.5, random() - 0.5) end\n"
    "local function new() return world:spawn { type = 'dynamic', shape = ball,\n"
    "  collision = 'overlap', position = any() * 9, velocity = any() } end\n"
    "for i = 1, 20 do all[i] = new() end\n"
    "for i = 1, 200 do world:spawn { shape = ball, position = any() * 20 } end\n"
    "local edits = {\n"
    "  function(a) a.velocity = any() end, function(a) a.velocity = { 0, 0, 0 } end,\n"
    "  function(a) a.position = any() end, function(a) a:move(any()) end,\n"
    "  function(a) a.acceleration = any() * random(0, 1) end, function(a) a.color = 'red' end,\n"
    "  function(a) a.spin = any() * random(0, 1) end, function(a) a:move_to(any(), 9) end,\n"
    "  function(a) a.enabled = not a.enabled end,\n"
    "  function(a) a.collision = random(3) == 1 and 'block' or 'overlap' end,\n"
    "  function(a) world:spawn { parent = a, shape = ball, lifetime = 0.1 } end }\n"
    "local function meddle() if random(6) == 1 then edits[random(#edits)](all[random(20)]) end "
    "end\n"
    "world:on('tick', meddle) world:on('after_tick', meddle) world:on('overlap_end', meddle)\n"
    "world:every(0.1, function() local i = random(20) all[i]:destroy() all[i] = new() end)\n";

static uint64_t digest_motion(uint64_t digest, uint64_t id, carom_vec at, carom_vec velocity) {
    return carom_hash_vec(carom_hash_vec(carom_hash_word(digest, id), at), velocity);
}

static uint64_t digest_world(carom_world *world, size_t *coasting) {
    carom_actor_list actors;
    assert_ok(carom_world_actors(world, &actors, NULL));
    uint64_t digest = 0;
    for (size_t i = 0; i < actors.count; i++) {
        carom_actor_def def;
        carom_actor_state state;
        carom_actor_travel travel;
        assert_true(carom_actor_get(world, actors.items[i], &def));
        assert_true(carom_actor_get_state(world, actors.items[i], &state));
        digest = digest_motion(digest, state.id, state.transform.position, def.velocity);
        assert_ok(carom_actor_get_travel(world, actors.items[i], &travel, NULL));
        *coasting += travel.coasting;
    }
    return digest;
}

static void check_frame(uint64_t tick, const uint64_t *digests) {
    const carom_frame *frame = frame_at(tick);
    uint64_t digest = 0;
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_motion *motion = &frame->actors.items[i].motion;
        digest = digest_motion(digest, motion->id, motion->position, motion->velocity);
    }
    if (digest != digests[tick]) fail_msg("tick %d is not as the world was", (int)tick);
}

TEST(every_frame_has_the_very_bits_that_the_world_had_though_coasters_go_unread) {
    enum { TICKS = 2600 };
    static uint64_t digests[TICKS + 1];
    size_t coasting = 0;
    save("a.lua", meddling);
    play(0, NULL);
    for (uint64_t tick = 1; tick <= TICKS; tick++) {
        if (carom_run_step(run) != CAROM_RUN_PLAYING) fail_msg("%s", carom_run_error(run));
        digests[tick] = digest_world(carom_run_world(run), &coasting);
        check_frame(tick, digests);
        if (tick % 600 == 20) check_frame(tick - 19, digests);
        if (tick % 600 == 20 && tick > 600) check_frame(tick - 50, digests); // Not yet packed.
    }
    assert_true(coasting > 5 * (size_t)TICKS);
    for (int tick = TICKS; tick > 0; tick -= 97) check_frame((uint64_t)tick, digests);
}

TEST(an_event_with_no_handler_has_the_names_and_parts_of_its_moment) {
    save("a.lua",
         "local carom = require 'carom' local world, ball = carom.world, "
         "carom.shape.sphere(1) local a = world:spawn { type = 'dynamic', shape = ball, "
         "collision = 'overlap', name = 'actor11' } local b = world:spawn { shape = ball } "
         "world:step() b.name, a.name, a.position = 'late', nil, { 9, 0, 0 } "
         "world:once('after_tick', function() b.name = 'later' end) world:step() "
         "a.shape = carom.shape.compound { { shape = ball, name = 'head' } } "
         "a.position = { 0, 0, 0 }");
    play(3, NULL);
    const char *const wanted[][3] = {
        {"actor11", "actor2", ""}, {"actor1", "late", ""}, {"actor1", "later", "head"}};
    for (uint64_t tick = 1; tick <= 3; tick++) {
        const carom_frame *frame = frame_at(tick);
        assert_int_equal(frame->events.count, 1);
        const carom_frame_event *event = frame->events.items;
        carom_spare_name spare;
        assert_string_equal(carom_frame_name(event->a_name, event->a, &spare), wanted[tick - 1][0]);
        assert_string_equal(carom_frame_name(event->b_name, event->b, &spare), wanted[tick - 1][1]);
        assert_string_equal(carom_frame_text(event->a_part), wanted[tick - 1][2]);
    }
}

TEST(the_world_lists_a_coaster_only_when_it_starts_or_is_disturbed) {
    save("a.lua", "local carom = require 'carom' local a = carom.world:spawn { type = 'dynamic', "
                  "shape = carom.shape.sphere(1), collision = 'overlap', velocity = { 1, 0, 0 } } "
                  "carom.world:on('tick', function() if carom.world.time > 0.06 then "
                  "a.acceleration = { 0, 1, 0 } end end)");
    run = play_to(0, NULL, false);
    cursor = NULL;
    for (int tick = 1; tick <= 6; tick++) {
        carom_actor_list changed;
        assert_int_equal(carom_run_step(run), CAROM_RUN_PLAYING);
        assert_ok(carom_world_changed(carom_run_world(run), &changed, NULL));
        assert_int_equal(changed.count, tick == 1 || tick > 4);
    }
}

#define IN_PLAY(test) cmocka_unit_test_setup_teardown(test, enter_scratch, end_play)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_PLAY(actors_appear_move_change_and_go),
        IN_PLAY(data_is_followed_without_running_the_script),
        IN_PLAY(what_the_script_shows_lasts_as_long_as_it_says),
        IN_PLAY(a_huge_text_is_kept_only_in_part_and_no_character_is_split),
        IN_PLAY(a_test_leaves_its_input_and_its_failure),
        IN_PLAY(a_run_plays_alike_with_and_without_a_history),
        IN_PLAY(every_frame_has_the_very_bits_that_the_world_had_though_coasters_go_unread),
        IN_PLAY(an_event_with_no_handler_has_the_names_and_parts_of_its_moment),
        IN_PLAY(the_world_lists_a_coaster_only_when_it_starts_or_is_disturbed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
