// A game's recording, set against what the game itself saw in each tick.
#include "carom/record.h"
#include "platform/file.h"
#include "record/history.h"
#include "support/test.h"
#include <stdlib.h>
#include <unistd.h>

enum { TICKS = 90, MOST_ACTORS = 200, WINDOW = 8 };

static char path[] = "/tmp/carom-recording-XXXXXX";

typedef struct {
    size_t count, events;
    struct {
        uint64_t id;
        carom_vec position;
        double friction;
        const char *name;
    } actors[MOST_ACTORS];
} sight;

typedef struct {
    carom_world *world, *saved[TICKS + 1];
    carom_shape *ball;
    carom_recording *recording;
    sight seen[TICKS + 1];
} game;

static void describe(void *context, carom_actor actor, carom_appearance *appearance) {
    appearance->name = carom_actor_user(((game *)context)->world, actor);
}

static game *begin(void) {
    game *self = calloc(1, sizeof *self);
    assert_ok(carom_world_create(NULL, &self->world, NULL));
    assert_ok(carom_shape_sphere(NULL, 0.5, &self->ball, NULL));
    carom_recording_def def = carom_recording_def_default(path);
    def.describe = describe, def.context = self, def.rollback_ticks = WINDOW;
    def.layers = (const char *[]){"ground", "ghosts", NULL};
    assert_ok(carom_recording_create(&def, self->world, &self->recording, NULL));
    return self;
}

static carom_history *end(game *self) {
    assert_ok(carom_recording_close(self->recording, NULL));
    for (size_t i = 0; i <= TICKS; i++) carom_world_destroy(self->saved[i]);
    carom_world_destroy(self->world);
    carom_shape_release(self->ball);
    carom_history *history = NULL;
    assert_ok(carom_history_open(path, &history, NULL));
    assert_false(carom_history_summarize(history).cut_off);
    return history;
}

static void meddle(game *self, test_rng *rng) {
    carom_actor_list live;
    assert_ok(carom_world_actors(self->world, &live, NULL));
    carom_actor_def def = carom_actor_def_default();
    def.friction = test_between(rng, 0, 1);
    def.user = (char *[]){"red", "green", "blue"}[test_below(rng, 3)];
    uint32_t deed = live.count > 3 ? test_below(rng, 5) : 0;
    carom_actor any =
        live.count > 0 ? live.items[test_below(rng, (uint32_t)live.count)] : (carom_actor){0};
    if (deed == 2) carom_actor_destroy(self->world, any);
    if (deed == 3)
        assert_ok(
            carom_actor_set(self->world, any, &def, CAROM_FIELD_FRICTION | CAROM_FIELD_USER, NULL));
    if (deed > 1) return;
    def.shape = self->ball;
    def.position = test_vec(rng, 3);
    def.type = test_below(rng, 3) ? CAROM_DYNAMIC : CAROM_STATIC;
    if (def.type == CAROM_DYNAMIC) def.velocity = test_vec(rng, 5);
    if (test_below(rng, 2)) def.collision = (carom_collision){.overlap = 1};
    assert_ok(carom_actor_spawn(self->world, &def, NULL, NULL));
}

static void play_tick(game *self, test_rng *rng, bool captured) {
    uint64_t tick = carom_world_tick(self->world);
    if (!self->saved[tick]) assert_ok(carom_world_create(NULL, &self->saved[tick], NULL));
    assert_ok(carom_world_copy(self->saved[tick], self->world, NULL));
    meddle(self, rng);
    assert_ok(carom_world_step(self->world, NULL));
    if (!captured) return;
    sight *seen = &self->seen[tick + 1];
    seen->events = 0;
    for (carom_event event; carom_world_next_event(self->world, &event);) {
        carom_recording_event(self->recording, &event);
        seen->events += event.kind != CAROM_EVENT_GONE;
    }
    assert_ok(carom_recording_capture(self->recording, NULL));
    carom_actor_list live;
    assert_ok(carom_world_actors(self->world, &live, NULL));
    seen->count = live.count;
    for (size_t i = 0; i < live.count; i++) {
        carom_actor_def def;
        carom_actor_get(self->world, live.items[i], &def);
        seen->actors[i] = (__typeof__(*seen->actors)){carom_actor_id(self->world, live.items[i]),
                                                      def.position, def.friction, def.user};
    }
}

static void check_frame(unsigned seed, const carom_frame *frame, const sight *seen) {
    bool same = frame->actors.count == seen->count && frame->events.count == seen->events;
    for (size_t i = 0; same && i < seen->count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        same = actor->motion.id == seen->actors[i].id &&
               actor->friction == seen->actors[i].friction &&
               carom_equal(actor->motion.position, seen->actors[i].position) &&
               strcmp(actor->name, seen->actors[i].name) == 0;
    }
    if (!same) fail_msg("seed %u: tick %d is not as the game saw it", seed, (int)frame->tick);
}

TEST(each_frame_is_its_tick_as_last_captured_whatever_was_rolled_back) {
    for (unsigned seed = 0; seed < 40; seed++) {
        test_rng rng = test_rng_from(seed);
        game *self = begin();
        bool captures_replays = seed % 2 == 0;
        uint64_t newest = 0;
        for (uint64_t tick = 0; tick < TICKS; tick = carom_world_tick(self->world)) {
            if (tick == newest && tick > WINDOW && test_below(&rng, 4) == 0)
                assert_ok(carom_world_copy(
                    self->world, self->saved[tick -= 1 + test_below(&rng, WINDOW)], NULL));
            play_tick(self, &rng, captures_replays || tick == newest);
            if (tick == newest) newest++;
        }
        carom_history *history = end(self);
        carom_cursor *cursor = carom_cursor_create(history);
        for (uint64_t tick = 1; tick <= TICKS; tick++) {
            const carom_frame *frame = NULL;
            assert_ok(carom_cursor_seek(cursor, tick, &frame, NULL));
            check_frame(seed, frame, &self->seen[tick]);
        }
        carom_cursor_destroy(cursor);
        carom_history_destroy(history);
        free(self);
    }
}

TEST(additions_show_in_their_own_tick_and_one_that_is_not_finite_is_refused) {
    game *self = begin();
    carom_recording *recording = self->recording;
    const carom_vec here = {1, 2, 3};
    carom_actor_def def = carom_actor_def_default();
    def.shape = self->ball;
    assert_ok(carom_actor_spawn(self->world, &def, NULL, NULL));
    carom_cast cast = {.from = here};
    carom_hit_list hits;
    assert_ok(carom_world_cast(self->world, &cast, &hits, NULL));
    carom_recording_cast(recording, &cast, hits);
    carom_recording_line(recording, here, CAROM_VEC_ZERO, 0x10203040);
    carom_recording_point(recording, (carom_vec){0, NAN, 0}, 0);
    carom_recording_shape(recording, self->ball, &CAROM_TRANSFORM_IDENTITY, 0);
    carom_recording_text(recording, here, "label", 0);
    carom_recording_plot(recording, "speed", 4);
    carom_recording_print(recording, "hello");
    carom_error error;
    assert_int_equal(carom_recording_capture(recording, &error), CAROM_INVALID);
    assert_string_equal(error.message, "a drawing's position.y is NaN; it must be a finite number");
    assert_ok(carom_world_step(self->world, NULL));
    assert_ok(carom_recording_capture(recording, NULL));

    carom_history *history = end(self);
    carom_cursor *cursor = carom_cursor_create(history);
    const carom_frame *frame = NULL;
    assert_ok(carom_cursor_seek(cursor, 0, &frame, NULL));
    assert_int_equal(frame->draws.count, 3);
    assert_int_equal(carom_rgba_word(frame->draws.items[0].color), 0x40302010);
    assert_string_equal(frame->draws.items[2].text, "label");
    assert_int_equal(frame->queries.items[0].hits.items[0].actor, 1);
    assert_string_equal(frame->plots.items[0].name, "speed");
    assert_string_equal(frame->notes.items[0].text, "hello");
    assert_string_equal(carom_frame_layer_name(frame, 1), "ghosts");
    assert_ok(carom_cursor_seek(cursor, 1, &frame, NULL));
    assert_int_equal(frame->draws.count + frame->queries.count + frame->notes.count, 0);
    carom_cursor_destroy(cursor);
    carom_history_destroy(history);
    free(self);
}

TEST(a_tick_left_out_ends_the_recording_and_keeps_what_came_before) {
    game *self = begin();
    assert_ok(carom_recording_capture(self->recording, NULL));
    for (int i = 0; i < 2; i++) assert_ok(carom_world_step(self->world, NULL));
    carom_error error;
    assert_int_equal(carom_recording_capture(self->recording, &error), CAROM_INVALID);
    assert_string_equal(error.message,
                        "tick 1 was not captured, and the world is at 2; capture after every step");
    carom_history *history = end(self);
    assert_int_equal(carom_history_summarize(history).last, 0);
    carom_history_destroy(history);
    free(self);
}

TEST(a_path_that_cannot_be_written_is_an_error_that_names_it) {
    carom_world *world = NULL;
    carom_recording *recording = NULL;
    carom_error error;
    assert_ok(carom_world_create(NULL, &world, NULL));
    carom_recording_def def = carom_recording_def_default("no/such/folder.carom");
    assert_int_equal(carom_recording_create(&def, world, &recording, &error), CAROM_INVALID);
    assert_non_null(strstr(error.message, "cannot write no/such/folder.carom"));
    assert_null(recording);
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_is_its_tick_as_last_captured_whatever_was_rolled_back),
        cmocka_unit_test(additions_show_in_their_own_tick_and_one_that_is_not_finite_is_refused),
        cmocka_unit_test(a_tick_left_out_ends_the_recording_and_keeps_what_came_before),
        cmocka_unit_test(a_path_that_cannot_be_written_is_an_error_that_names_it),
    };
    if (close(mkstemp(path)) != 0) return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    (void)remove(path);
    return failures;
}
