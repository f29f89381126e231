#include "base/memory.h"
#include "record/compare.h"
#include "record/containers/map.h"
#include "story.h"

enum { TICKS = 1900 };

static carom_history *new_history(size_t memory) {
    carom_history *history = NULL;
    assert_ok(carom_history_create(&(carom_history_def){.memory = memory}, &history, NULL));
    return history;
}

static void check_tick(carom_cursor *cursor, uint64_t seed, uint64_t tick,
                       const uint64_t *digests) {
    if (digest_frame(frame_at(cursor, tick)) != digests[tick])
        fail_msg("seed %d: tick %d is not as it was given", (int)seed, (int)tick);
}

TEST(every_tick_reads_back_as_it_was_given_in_any_order) {
    static uint64_t digests[TICKS];
    for (uint64_t seed = 0; seed < 6; seed++) {
        story tale;
        // With most actors still, chunks share a base. With none, each has its own.
        story_begin(&tale, seed, seed % 2 ? 21 : 0);
        carom_history *history = new_history(0);
        carom_cursor *live = carom_cursor_create(history), *lagging = carom_cursor_create(history);
        for (uint64_t tick = 0; tick < TICKS; tick++) {
            digests[tick] = story_tell(&tale, history, seed < 2 ? 0.9 : 0.03);
            check_tick(live, seed, tick, digests);
            if (tick % 37 == 0) check_tick(lagging, seed, tick * 9 / 10, digests);
        }
        for (int i = 0; i < 40; i++) check_tick(live, seed, test_below(&tale.rng, TICKS), digests);
        for (uint64_t tick = 602; tick > 597; tick--) check_tick(live, seed, tick, digests);
        carom_cursor_destroy(live);
        carom_cursor_destroy(lagging);
        carom_history_destroy(history);
        story_end(&tale);
    }
}

static uint64_t digest_actor(const carom_frame *frame, uint64_t id) {
    const carom_frame_actor *actor = carom_frame_find(frame, id);
    return digest_frame(&(carom_frame){.actors = {actor, actor != NULL}, .layers = frame->layers});
}

TEST(a_cursor_lists_every_actor_that_its_last_step_changed) {
    story tale;
    story_begin(&tale, 3, 12);
    carom_history *history = new_history(0);
    for (uint64_t tick = 0; tick < 700; tick++) story_tell(&tale, history, 0.1);
    carom_cursor *ahead = carom_cursor_create(history), *behind = carom_cursor_create(history);
    size_t told = 0;
    for (uint64_t tick = 1; tick < 700; tick++) {
        const carom_frame *frames[] = {frame_at(behind, tick - 1), frame_at(ahead, tick)};
        carom_frame_ids ids;
        if (!carom_cursor_changed(ahead, &ids)) continue;
        told++;
        for (int side = 0; side < 2; side++) {
            for (size_t i = 0; i < frames[side]->actors.count; i++) {
                uint64_t id = frames[side]->actors.items[i].motion.id;
                size_t place = 0;
                while (place < ids.count && ids.items[place] != id) place++;
                if (place == ids.count &&
                    digest_actor(frames[0], id) != digest_actor(frames[1], id))
                    fail_msg("tick %d: actor %d changed unlisted", (int)tick, (int)id);
            }
        }
    }
    assert_in_range(told, 350, 697);
    carom_cursor_destroy(ahead);
    carom_cursor_destroy(behind);
    carom_history_destroy(history);
    story_end(&tale);
}

TEST(past_its_limit_a_history_forgets_the_oldest_ticks_and_keeps_the_rest) {
    enum { LONG = 9000, LIMIT = 3 << 19 };
    static uint64_t digests[LONG];
    story tale;
    story_begin(&tale, 7, 14);
    carom_history *history = new_history(LIMIT);
    for (uint64_t tick = 0; tick < LONG; tick++) {
        digests[tick] = story_tell(&tale, history, 0.9);
        assert_in_range(carom_history_summarize(history).memory, 1, LIMIT);
    }
    carom_history_summary held = carom_history_summarize(history);
    assert_in_range(held.first, 1, LONG - 1000);
    assert_int_equal(held.last, LONG - 1);
    carom_cursor *cursor = carom_cursor_create(history);
    for (uint64_t tick = held.first; tick < LONG; tick++) check_tick(cursor, 7, tick, digests);
    const carom_frame *frame = NULL;
    assert_int_equal(carom_cursor_seek(cursor, held.first - 1, &frame, NULL), CAROM_INVALID);
    carom_cursor_destroy(cursor);
    carom_history_destroy(history);
    story_end(&tale);
}

TEST(a_shape_goes_with_the_last_tick_that_used_it_and_not_before) {
    test_memory memory = {0};
    carom_allocator allocator = test_allocator(&memory);
    carom_history *history = new_history(1 << 20);
    carom_frame_actor actors[] = {carom_frame_actor_default(1), carom_frame_actor_default(2)};
    for (uint64_t tick = 0; tick < 20000; tick++) {
        carom_changes changes = {.frame = {.tick = tick, .actors = {actors, tick == 0 ? 2 : 1}}};
        assert_ok(carom_shape_sphere(&allocator, (double)tick, &actors[0].shape, NULL));
        actors[1].shape = actors[0].shape;
        assert_ok(carom_history_append(history, &changes, NULL));
        carom_shape_release(actors[0].shape);
    }
    assert_in_range(memory.live, 1000, 4000);
    carom_cursor *cursor = carom_cursor_create(history);
    uint64_t first = carom_history_summarize(history).first;
    const carom_frame *frame = frame_at(cursor, first);
    assert_near(carom_shape_describe(frame->actors.items[0].shape)->radius, (double)first, 0);
    assert_near(carom_shape_describe(frame->actors.items[1].shape)->radius, 0, 0);
    carom_cursor_destroy(cursor);
    carom_history_destroy(history);
    assert_int_equal(memory.live, 0);
}

TEST(a_tick_given_again_is_added_to_and_no_other_may_come_out_of_turn) {
    carom_history *history = new_history(0);
    carom_cursor *cursor = carom_cursor_create_light(history);
    carom_frame_note note = {CAROM_NOTE_PRINT, .text = "first"};
    carom_changes changes = {.frame = {.tick = 5, .notes = {&note, 1}}};
    assert_ok(carom_history_append(history, &changes, NULL));
    assert_int_equal(frame_at(cursor, 5)->notes.count, 1);
    note.text = "second";
    assert_ok(carom_history_append(history, &changes, NULL));
    assert_string_equal(frame_at(cursor, 5)->notes.items[0].text, "first");
    assert_string_equal(frame_at(cursor, 5)->notes.items[1].text, "second");

    carom_error error;
    changes.frame.tick = 7;
    assert_int_equal(carom_history_append(history, &changes, &error), CAROM_INVALID);
    assert_string_equal(error.message, "tick 7 cannot follow tick 5");
    changes.frame.tick = 4;
    assert_int_equal(carom_history_append(history, &changes, NULL), CAROM_INVALID);
    carom_cursor_destroy(cursor);
    carom_history_destroy(history);
}

TEST(straight_flight_takes_next_to_no_memory) {
    enum { MOVERS = 200, STEPS = 1201 };
    static carom_frame_actor actors[MOVERS];
    static carom_frame_motion moved[MOVERS];
    test_rng rng = test_rng_from(1);
    for (size_t i = 0; i < MOVERS; i++) {
        actors[i] = carom_frame_actor_default(i + 1);
        actors[i].motion.velocity = test_vec(&rng, 5);
        moved[i] = actors[i].motion;
    }
    carom_history *history = new_history(0);
    for (uint64_t tick = 0; tick < STEPS; tick++) {
        for (size_t i = 0; tick > 0 && i < MOVERS; i++)
            moved[i].position = carom_add_scaled(moved[i].position, moved[i].velocity, 1 / 60.0);
        carom_changes changes = {
            .frame = {.tick = tick, .tick_rate = 60, .actors = {actors, tick ? 0 : MOVERS}},
            .moved = {moved, tick ? MOVERS : 0}};
        assert_ok(carom_history_append(history, &changes, NULL));
    }
    assert_ok(carom_history_finish(history, NULL)); // Waits for the last chunk to be packed.
    assert_in_range(carom_history_summarize(history).memory, 1, MOVERS * STEPS / 4);
    carom_history_destroy(history);
}

TEST(a_map_holds_what_a_table_holds) {
    enum { SIDE = 24 };
    uint64_t table[SIDE][SIDE] = {{0}};
    carom_map map = {0};
    test_rng rng = test_rng_from(3);
    for (uint64_t step = 1; step < 20000; step++) {
        uint32_t a = test_below(&rng, SIDE), b = test_below(&rng, SIDE);
        assert_int_equal(carom_map_get(&map, a, b), table[a][b]);
        bool removes = test_below(&rng, 5) < 2;
        if (removes) assert_int_equal(carom_map_remove(&map, a, b), table[a][b]);
        if (!removes) assert_true(carom_map_put(&map, a, b, step));
        table[a][b] = removes ? 0 : step;
    }
    carom_map_clear(&map);
}

static void check_difference(const carom_frame *a, const carom_frame *b, const char *subject,
                             const char *field, const char *first, const char *second) {
    carom_frame_difference found;
    assert_true(carom_frames_differ(a, b, &found));
    assert_string_equal(found.subject, subject);
    assert_string_equal(found.field, field);
    assert_string_equal(found.values[0], first);
    assert_string_equal(found.values[1], second);
}

TEST(a_difference_is_named_by_its_first_actor_and_field) {
    carom_frame_actor old[] = {carom_frame_actor_default(1), carom_frame_actor_default(4)};
    carom_frame_actor now[] = {old[0], old[1]};
    carom_frame_event events[] = {
        {CAROM_EVENT_HIT, .a = 1, .b = 4, .speed = 2, .handlers = "a.lua:1"},
        {CAROM_EVENT_HIT, .a = 1, .b = 4, .speed = 2, .handlers = "a.lua:9"}};
    carom_frame a = {.actors = {old, 2}, .events = {&events[0], 1}};
    carom_frame b = {.actors = {now, 2}, .events = {&events[1], 1}, .hud = "other"};
    now[0].source = "a.lua:3";
    events[0].b_name = "actor4";
    now[0].motion.position.x = -0.0;
    assert_false(carom_frames_differ(&a, &b, &(carom_frame_difference){0}));

    const char *hit = "hit of actor actor1 (id 1) with actor4 (id 4)";
    events[1].speed = 3;
    check_difference(&a, &b, hit, "speed", "2", "3");
    b.events.count = 0;
    check_difference(&a, &b, hit, "kind", "hit", "no event");
    old[1].motion.position.y = 1;
    now[1].motion.position.y = nextafter(1, 2);
    check_difference(&a, &b, "actor actor4 (id 4)", "position", "0, 1, 0",
                     "0, 1.0000000000000002, 0");
    now[1].motion.id = 3;
    check_difference(&a, &b, "actor actor3 (id 3)", "alive", "false", "true");
    now[0].movement = CAROM_BOUNCE;
    check_difference(&a, &b, "actor actor1 (id 1)", "movement", "slide", "bounce");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tick_reads_back_as_it_was_given_in_any_order),
        cmocka_unit_test(a_cursor_lists_every_actor_that_its_last_step_changed),
        cmocka_unit_test(past_its_limit_a_history_forgets_the_oldest_ticks_and_keeps_the_rest),
        cmocka_unit_test(a_shape_goes_with_the_last_tick_that_used_it_and_not_before),
        cmocka_unit_test(a_tick_given_again_is_added_to_and_no_other_may_come_out_of_turn),
        cmocka_unit_test(straight_flight_takes_next_to_no_memory),
        cmocka_unit_test(a_map_holds_what_a_table_holds),
        cmocka_unit_test(a_difference_is_named_by_its_first_actor_and_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
