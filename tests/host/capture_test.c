// The frames that a run gives the viewer, held against the script that made them.
#include "cli/program.h"
#include "host/run.h"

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

#define IN_PLAY(test) cmocka_unit_test_setup_teardown(test, enter_scratch, end_play)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_PLAY(actors_appear_move_change_and_go),
        IN_PLAY(data_is_followed_without_running_the_script),
        IN_PLAY(what_the_script_shows_lasts_as_long_as_it_says),
        IN_PLAY(a_test_leaves_its_input_and_its_failure),
        IN_PLAY(a_run_plays_alike_with_and_without_a_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
