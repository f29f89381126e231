#include "viewer/playback/test_writer.h"
#include "base/error.h"
#include "platform/file.h"
#include "platform/folder.h"
#include "record/containers/arena.h"
#include "record/number.h"
#include "record/utf8.h"
#include "viewer/ui/line.h"
#include <errno.h>
#include <string.h>

#define MOST_EVENTS 1000 ///< Later ones are not expected, so that the test can still be read.
#define MOST_ENDINGS 8   ///< Actors whose last position is checked.
#define MOST_FILES 1000
#define PUT(test, ...) (void)fprintf((test)->file, __VA_ARGS__)

typedef struct {
    FILE *file;
    uint64_t tick; ///< That the test has reached, at the line being written.
    size_t events;
    carom_vec from, to; ///< The pointer's ray.
    carom_arena texts;  ///< What `quote` has returned.
} draft;

/// As a Lua string.
static const char *quote(draft *test, const char *text) {
    text = carom_frame_text(text);
    char *quoted = carom_arena_take(&test->texts, strlen(text) + 1, sizeof "\\255"), *end = quoted;
    if (!quoted) return "";
    for (*end++ = '"'; *text;) {
        size_t length = carom_utf8_length(text);
        unsigned char first = (unsigned char)*text;
        if (length == 0 || first < ' ' || first == 0x7f)
            end += sprintf(end, "\\%03u", first);
        else
            end += sprintf(end, "%s%.*s", strchr("\"\\", first) ? "\\" : "", (int)length, text);
        text += length > 0 ? length : 1;
    }
    memcpy(end, "\"", sizeof "\"");
    return quoted;
}

/// A test looks an actor up by the name that it has when the tick is over, if it is still there.
static const char *quote_name(draft *test, const carom_frame *frame, const char *name,
                              uint64_t id) {
    const carom_frame_actor *actor = carom_frame_find(frame, id);
    carom_spare_name spare;
    return quote(test, carom_frame_name(actor ? actor->name : name, id, &spare));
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
        carom_number_text number = carom_number_exact(param->value);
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
        "  local function reach(tick)\n"
        "    if world.tick < tick then t:step(tick - world.tick) end\n"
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
    double wait = (double)(frame->tick - test->tick) / frame->tick_rate;
    // A hit may have gone to its survivor alone, so it is expected of one that still lives.
    bool turned = !carom_frame_find(frame, event->a) && carom_frame_find(frame, event->b);
    const char *names[] = {quote_name(test, frame, event->a_name, event->a),
                           quote_name(test, frame, event->b_name, event->b)};
    PUT(test, "  t:expect(%s, \"%s\", { ", names[turned], carom_event_words[event->kind]);
    if (event->b) PUT(test, "other = %s, ", names[!turned]);
    PUT(test, "within = %s }) -- tick %" PRIu64 "\n",
        carom_number_exact(ceil(wait * 10 + 1) / 10).text, frame->tick);
    test->tick = frame->tick;
    if (test->events == MOST_EVENTS) PUT(test, "  -- Later events are not listed.\n");
}

static bool is_first_of_its_name(const carom_frame *frame, size_t place) {
    const char *name = carom_frame_text(frame->actors.items[place].name);
    for (size_t i = 0; *name && i < place; i++)
        if (strcmp(name, carom_frame_text(frame->actors.items[i].name)) == 0) return false;
    return true;
}

static void put_ending(draft *test, const carom_frame *last) {
    reach(test, last->tick);
    PUT(test, "  t:equal(#world:actors(), %zu)\n", last->actors.count);
    size_t tried = 0;
    for (size_t i = 0; i < last->actors.count && tried < MOST_ENDINGS; i++) {
        const carom_frame_actor *actor = &last->actors.items[i];
        if (actor->type != CAROM_DYNAMIC) continue;
        tried++;
        if (!is_first_of_its_name(last, i)) continue;
        PUT(test, "  t:near(world:find(%s).world_position, { %s })\n",
            quote_name(test, last, NULL, actor->motion.id),
            carom_format_vec(actor->motion.position).text);
    }
    PUT(test, "end)\n");
}

static carom_status put_test(draft *test, carom_cursor *cursor, carom_history_summary held,
                             const char *module, carom_error *error) {
    if (!cursor) return CAROM_FAIL_MEMORY(error);
    const carom_frame *frame = NULL;
    CAROM_TRY(carom_cursor_seek(cursor, held.last, &frame, error));
    put_head(test, held.info, module, frame);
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
    carom_cursor_destroy(cursor);
    bool failed = ferror(file);
    if ((fclose(file) != 0 || failed) && status == CAROM_OK)
        status = carom_fail_to_write(saved->text, errno, error);
    if (status != CAROM_OK) (void)remove(saved->text);
    return status;
}
