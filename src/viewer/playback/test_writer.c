#include "viewer/playback/test_writer.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/utf8.h"
#include "model/level.h"
#include "platform/file.h"
#include "platform/folder.h"
#include "viewer/ui/line.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MOST_EVENTS 1000 ///< Later ones are not expected, so that the test can still be read.
#define MOST_ENDINGS 8   ///< Actors whose last position is checked, and names whose count is.
#define MOST_FILES 1000
#define PUT(test, ...) (void)fprintf((test)->file, __VA_ARGS__)

typedef struct {
    const char *name; ///< Quoted.
    int change;
} headcount;

typedef struct {
    FILE *file;
    uint64_t tick; ///< The last that the test has been told to `reach`.
    size_t events;
    carom_vec from, to; ///< The pointer's ray.
    carom_arena texts;  ///< What `quote` has returned.
    CAROM_ARRAY(headcount) census;
} draft;

/// As a Lua string.
static const char *quote(draft *test, const char *text) {
    carom_buffer lua = {0};
    carom_add_lua_string(&lua, carom_frame_text(text));
    const char *quoted = carom_arena_text(&test->texts, carom_buffer_string(&lua));
    test->texts.failed |= lua.failed;
    carom_buffer_free(&lua);
    return carom_frame_text(quoted);
}

/// What a test knows an actor by when the tick is over. A default name would not do: it holds an
/// id, which changes when another actor is added.
static const char *identify(draft *test, const carom_frame *frame, const char *name, uint64_t id) {
    const carom_frame_actor *actor = carom_frame_find(frame, id);
    if (actor) name = actor->name;
    if (carom_frame_is_own_name(name, id)) return quote(test, name);
    if (!actor) return "{ alive = false }";
    return carom_arena_text(
        &test->texts,
        carom_format("{ world_position = { %s } }", carom_format_vec(actor->motion.position).text)
            .text);
}

static carom_line exact_vec(carom_vec v) {
    return carom_format("{ %s, %s, %s }", carom_number_exact(v.x).text,
                        carom_number_exact(v.y).text, carom_number_exact(v.z).text);
}

static void put_params(draft *test, const carom_frame *frame) {
    bool any = false;
    for (size_t i = 0; i < frame->params.count; i++) {
        const carom_frame_param *param = &frame->params.items[i];
        if (param->kind != CAROM_PARAM_TEXT && param->value == param->initial) continue;
        carom_line number = carom_number_exact(param->value);
        const char *value =
            param->kind == CAROM_PARAM_TEXT ? quote(test, param->text) : number.text;
        if (param->kind == CAROM_PARAM_BOOLEAN) value = param->value != 0 ? "true" : "false";
        PUT(test, "%s[%s] = %s", any ? ", " : "  params = { ", quote(test, param->name), value);
        any = true;
    }
    if (any) PUT(test, " },\n");
}

static void put_head(draft *test, carom_history_info info, const char *module,
                     const carom_frame *last) {
    PUT(test,
        "-- A play, saved from the viewer: the same input must raise the same events, in order.\n"
        "local carom = require \"carom\"\n"
        "local world = carom.world\n"
        "require %s\n\n"
        "local options = {\n  seed = %" PRId64 ",\n  timeout = %.0f,\n",
        quote(test, module), (int64_t)info.seed, ceil(last->time) + 10);
    put_params(test, last);
    PUT(test,
        "}\n\ncarom.test(%s, options, function(t)\n"
        "  local at_start = {}\n"
        "  for _, actor in ipairs(world:actors()) do\n"
        "    at_start[actor.name] = (at_start[actor.name] or 0) + 1\n"
        "  end\n"
        "  local function gained(name) return #world:find_all(name) - (at_start[name] or 0) end\n"
        "  local function by(tick) return math.max(tick - world.tick, 0) / world.tick_rate + 0.1 "
        "end\n"
        "  local function reach(tick)\n"
        "    if world.tick < tick then t:step(tick - world.tick) end\n"
        "  end\n"
        "  local function ends_at(place, name)\n"
        "    local best\n"
        "    for _, actor in ipairs(name and world:find_all(name) or world:actors()) do\n"
        "      local at = actor.world_position\n"
        "      if not best or at:distance(place) < best:distance(place) then best = at end\n"
        "    end\n"
        "    t:near(best, place, nil, name)\n"
        "  end\n\n",
        quote(test,
              carom_format("%" PRIu64 " ticks of %s play as they did", last->tick, module).text));
}

static void reach(draft *test, uint64_t tick) {
    if (test->tick < tick) PUT(test, "  reach(%" PRIu64 ")\n", tick);
    test->tick = tick;
}

static bool has_key(carom_frame_texts keys, const char *key) {
    for (size_t i = 0; i < keys.count; i++)
        if (strcmp(keys.items[i], key) == 0) return true;
    return false;
}

static void put_key(draft *test, uint64_t tick, const char *verb, const char *key) {
    reach(test, tick - 1);
    PUT(test, "  t:%s(%s)\n", verb, quote(test, key));
}

static void put_input(draft *test, const carom_frame *frame) {
    const carom_frame_input *input = &frame->input;
    bool has_ray = !carom_is_zero(input->ray_from) || !carom_is_zero(input->ray_to);
    if (has_ray &&
        !(carom_equal(input->ray_from, test->from) && carom_equal(input->ray_to, test->to))) {
        reach(test, frame->tick - 1);
        test->from = input->ray_from, test->to = input->ray_to;
        PUT(test, "  t:pointer(%s, %s)\n", exact_vec(test->from).text, exact_vec(test->to).text);
    }
    if (input->mouse_dx != 0 || input->mouse_dy != 0) {
        reach(test, frame->tick - 1);
        PUT(test, "  t:mouse(%s, %s)\n", carom_number_exact(input->mouse_dx).text,
            carom_number_exact(input->mouse_dy).text);
    }
    // A key that went both ways in one tick must end as it did. Pressing one that is down does
    // nothing, so the first press is right whichever way it began.
    for (size_t i = 0; i < input->pressed.count; i++)
        put_key(test, frame->tick, "press", input->pressed.items[i]);
    for (size_t i = 0; i < input->released.count; i++) {
        const char *key = input->released.items[i];
        put_key(test, frame->tick, "release", key);
        if (!has_key(input->pressed, key)) continue;
        put_key(test, frame->tick, "press", key);
        if (!has_key(input->down, key)) put_key(test, frame->tick, "release", key);
    }
}

static void put_event(draft *test, const carom_frame *frame, const carom_frame_event *event) {
    if (event->kind > CAROM_EVENT_ARRIVE || ++test->events > MOST_EVENTS) return;
    // A hit may have gone to its survivor alone, so it is expected of one that still lives.
    bool turned = !carom_frame_find(frame, event->a) && carom_frame_find(frame, event->b);
    const char *names[] = {identify(test, frame, event->a_name, event->a),
                           identify(test, frame, event->b_name, event->b)};
    if (test->texts.failed) return;
    PUT(test, "  t:expect(%s, \"%s\", { ", names[turned], carom_event_words[event->kind]);
    if (event->b) PUT(test, "other = %s, ", names[!turned]);
    PUT(test, "within = by(%" PRIu64 ") })\n", frame->tick);
    if (test->events == MOST_EVENTS) PUT(test, "  -- Later events are not listed.\n");
}

/// Notes the name of each actor that has one of its own, with a `change`.
static void take_census(draft *test, const carom_frame *frame, int change) {
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        if (carom_frame_is_named(actor) &&
            !CAROM_APPEND(NULL, &test->census, (headcount){quote(test, actor->name), change}))
            test->texts.failed = true;
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const headcount *)a)->name, ((const headcount *)b)->name);
}

/// Checks the names that have gained or lost actors in the play, which an added one does not
/// change.
static void put_gains(draft *test) {
    headcount *all = test->census.items;
    size_t count = test->census.count;
    if (count > 0) qsort(all, count, sizeof *all, compare_names);
    for (size_t i = 0, written = 0; i < count && written < MOST_ENDINGS; i++) {
        if (i + 1 < count && compare_names(&all[i], &all[i + 1]) == 0) {
            all[i + 1].change += all[i].change;
        } else if (all[i].change != 0) {
            PUT(test, "  t:equal(gained(%s), %d)\n", all[i].name, all[i].change);
            written++;
        }
    }
}

static void put_ending(draft *test, const carom_frame *last) {
    reach(test, last->tick);
    PUT(test, "  t:equal(world.tick, %" PRIu64 ")\n", last->tick);
    put_gains(test);
    size_t written = 0;
    for (int rank = 0; rank < 3; rank++) { // Those with names, those without, and then children.
        for (size_t i = 0; i < last->actors.count && written < MOST_ENDINGS; i++) {
            const carom_frame_actor *actor = &last->actors.items[i];
            bool named = carom_frame_is_named(actor);
            if (actor->type != CAROM_DYNAMIC || (actor->parent ? 2 : !named) != rank) continue;
            PUT(test, "  ends_at({ %s }%s%s)\n", carom_format_vec(actor->motion.position).text,
                named ? ", " : "", named ? quote(test, actor->name) : "");
            written++;
        }
    }
    PUT(test, "end)\n");
}

static carom_status put_test(draft *test, carom_cursor *cursor, carom_history_summary held,
                             const char *module, carom_error *error) {
    if (!cursor) return CAROM_FAIL_MEMORY(error);
    const carom_frame *frame = NULL;
    CAROM_TRY(carom_cursor_seek(cursor, held.last, &frame, error));
    put_head(test, held.info, module, frame);
    if (held.first == 0) {
        take_census(test, frame, 1);
        CAROM_TRY(carom_cursor_seek(cursor, 0, &frame, error));
        take_census(test, frame, -1);
    }
    for (uint64_t tick = 1; tick <= held.last; tick++) {
        CAROM_TRY(carom_cursor_seek(cursor, tick, &frame, error));
        put_input(test, frame);
        for (size_t i = 0; i < frame->events.count; i++)
            put_event(test, frame, &frame->events.items[i]);
    }
    put_ending(test, frame);
    if (test->texts.failed) return CAROM_FAIL_MEMORY(error);
    return CAROM_OK;
}

/// Makes "door_play_test.lua", or "door_play2_test.lua" if that is taken, and so on.
static int create(const char *stem, int length, carom_test_path *path, FILE **file) {
    int fault = EEXIST;
    for (int number = 1; fault == EEXIST && number <= MOST_FILES; number++) {
        (void)snprintf(path->text, sizeof path->text, "%.*s_play%.0d_test.lua", length, stem,
                       number > 1 ? number : 0);
        fault = carom_file_create(path->text, file);
    }
    return fault;
}

static carom_status check_savable(carom_history_summary held, const char *name,
                                  carom_error *error) {
    const char *dot = strchr(name, '.');
    if (*carom_frame_text(held.info.test))
        return CAROM_FAIL(error, CAROM_INVALID, "this is a test already");
    if (held.empty || held.first > 1)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "no test was saved: the start of the play is not in its history");
    if (carom_is_level(name))
        return CAROM_FAIL(error, CAROM_INVALID,
                          "a test needs a script; 'carom new DIR --level FILE' writes one");
    if (!dot || strcmp(dot, ".lua") != 0)
        return CAROM_FAIL(
            error, CAROM_INVALID,
            "no test was saved: require cannot load '%s'; name it NAME.lua, with no other dot",
            name);
    return CAROM_OK;
}

carom_status carom_write_play_as_test(carom_history *history, uint64_t last, carom_test_path *saved,
                                      carom_error *error) {
    carom_history_summary held = carom_history_summarize(history);
    const char *script = carom_frame_text(held.info.script), *name = carom_path_name(script);
    CAROM_TRY(check_savable(held, name, error));
    held.last = last;
    FILE *file = NULL;
    int fault = create(script, (int)(strlen(script) - strlen(".lua")), saved, &file);
    if (fault) return carom_fail_to_write(saved->text, fault, error);

    carom_cursor *cursor = carom_cursor_create(history);
    carom_line module = carom_format("%.*s", (int)strcspn(name, "."), name);
    draft test = {.file = file};
    carom_status status = put_test(&test, cursor, held, module.text, error);
    carom_arena_clear(&test.texts);
    CAROM_RELEASE(NULL, &test.census);
    carom_cursor_destroy(cursor);
    bool failed = ferror(file);
    if ((fclose(file) != 0 || failed) && status == CAROM_OK)
        status = carom_fail_to_write(saved->text, errno, error);
    if (status != CAROM_OK) (void)remove(saved->text);
    return status;
}
