#include "base/error.h"
#include "host/capture/draft.h"
#include "platform/clock.h"
#include <stdlib.h>
#include <string.h>

#define MOST_OF_A_KIND 20000 ///< Draws, queries, notes or plots in a tick. A runaway makes more.
#define MOST_HUD_BYTES 16384
#define MOST_TEXT_BYTES 65536 ///< Of one note, label, plot's name or addition to the hud.

/// Appends to one of the lists that a script can fill without end.
#define ADD_CAPPED(list, item) ((list)->count < MOST_OF_A_KIND && CAROM_APPEND(NULL, list, item))

/// How much of a script's text a frame keeps. It splits no character.
static size_t kept_length(const char *text) {
    size_t length = 0;
    while (length < MOST_TEXT_BYTES && text[length]) length++;
    while (length > 0 && (text[length] & 0xc0) == 0x80) length--;
    return length;
}

/// A copy that lasts until the commit. `text` may be NULL.
static const char *keep_text(carom_capture *capture, const char *text) {
    size_t length = text ? kept_length(text) : 0;
    char *copy = length > 0 ? carom_arena_take(&capture->arena, length + 1, 1) : NULL;
    if (!copy) return "";
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

void carom_draft_add_source(carom_capture *capture, carom_source source) {
    if (!source.file) return;
    carom_buffer_add(&capture->scratch, source.file);
    carom_buffer_add(&capture->scratch, ":");
    carom_buffer_add_integer(&capture->scratch, source.line > 0 ? source.line : 0);
}

/// Lets go of all that belonged to the frame just committed.
static void start_afresh(carom_capture *capture) {
    for (size_t i = 0; i < capture->draws.count; i++)
        carom_shape_release(capture->draws.items[i].shape);
    for (size_t i = 0; i < capture->queries.count; i++)
        carom_shape_release(capture->queries.items[i].shape);
    capture->touched.count = capture->actors.count = capture->moved.count = 0;
    capture->removed.count = capture->events.count = capture->queries.count = 0;
    capture->draws.count = capture->notes.count = capture->plots.count = 0;
    capture->coasting.count = 0;
    capture->tick_began = capture->engine_seconds = 0;
    capture->hud_is_new = false;
    capture->blame = (carom_frame_blame){0};
    capture->commits++;
    carom_arena_rewind(&capture->arena);
}

carom_status carom_capture_create(carom_history_info info, bool brief_data, carom_capture **capture,
                                  carom_error *error) {
    carom_history_def wanted = {.info = info};
    carom_history *history = NULL;
    CAROM_TRY(carom_history_create(&wanted, &history, error));
    *capture = calloc(1, sizeof **capture);
    if (!*capture) {
        carom_history_destroy(history);
        return CAROM_FAIL_MEMORY(error);
    }
    **capture = (carom_capture){history, .brief_data = brief_data, .commits = 1,
                                .phases = {{"engine", 0}, {"script", 0}}};
    return CAROM_OK;
}

void carom_capture_attach(carom_capture *capture, carom_capture_sources sources) {
    capture->sources = sources;
    capture->world = carom_script_world(sources.script);
}

void carom_capture_destroy(carom_capture *capture) {
    if (!capture) return;
    start_afresh(capture);
    carom_history_destroy(capture->history);
    for (size_t i = 0; i < capture->known.count; i++) free(capture->known.items[i].data);
    for (size_t i = 0; i < capture->models.count; i++) {
        carom_model_release(capture->models.items[i].model);
        carom_look_release(capture->models.items[i].look);
    }
    void *blocks[] = {capture->touched.items, capture->actors.items,      capture->moved.items,
                      capture->removed.items, capture->events.items,      capture->queries.items,
                      capture->draws.items,   capture->notes.items,       capture->plots.items,
                      capture->known.items,   capture->data_owners.items, capture->models.items,
                      capture->hud.bytes,     capture->scratch.bytes,     capture->coasting.items,
                      capture->unnamed.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) free(blocks[i]);
    carom_map_clear(&capture->model_places);
    carom_data_search_release(&capture->search);
    carom_arena_clear(&capture->arena);
    free(capture);
}

carom_history *carom_capture_history(const carom_capture *capture) {
    return capture->history;
}

/// NULL for "actor<id>", which a frame need not spell out.
static const char *name_of(carom_capture *capture, carom_actor actor) {
    size_t word = actor.index / 64;
    if (word < capture->unnamed.count && capture->unnamed.items[word] >> actor.index % 64 & 1)
        return NULL;
    const carom_looks *looks = carom_script_looks(capture->sources.script, actor);
    return looks ? carom_arena_text(&capture->arena, looks->name) : NULL;
}

/// Adds all of an event but its parts and handlers. Returns NULL when out of memory.
static carom_frame_event *add_event(carom_capture *capture, const carom_event *event) {
    carom_draft_script_changes(capture);
    if (!CAROM_RESERVE(NULL, &capture->events, capture->events.count + 1)) return NULL;
    carom_frame_event *added = &capture->events.items[capture->events.count++];
    *added = carom_frame_event_of(event, carom_actor_id(capture->world, event->a),
                                  carom_actor_id(capture->world, event->b));
    added->a_name = name_of(capture, event->a);
    added->b_name = added->b ? name_of(capture, event->b) : NULL;
    return added;
}

bool carom_capture_unheard(carom_capture *capture, const carom_event *event) {
    return !event->shape_a && !event->shape_b && add_event(capture, event);
}

void carom_capture_event(carom_capture *capture, const carom_delivery *delivery) {
    carom_frame_event *added = add_event(capture, delivery->event);
    if (!added) return;
    added->a_part = carom_arena_text(&capture->arena, delivery->part_a);
    added->b_part = carom_arena_text(&capture->arena, delivery->part_b);
    if (delivery->handler_count == 0) return;
    carom_buffer_clear(&capture->scratch);
    for (size_t i = 0; i < delivery->handler_count; i++) {
        if (i > 0) carom_buffer_add(&capture->scratch, "\n");
        carom_draft_add_source(capture, delivery->handlers[i]);
    }
    added->handlers = carom_arena_text(&capture->arena, carom_buffer_string(&capture->scratch));
}

static carom_query_kind query_kind(const char *method) {
    for (size_t kind = 0; carom_query_words[kind]; kind++)
        if (strcmp(carom_query_words[kind], method) == 0) return (carom_query_kind)kind;
    return strcmp(method, "sweep_all") == 0 ? CAROM_QUERY_SWEEP : CAROM_QUERY_RAY;
}

void carom_capture_query(carom_capture *capture, const carom_query *query) {
    if (capture->queries.count == MOST_OF_A_KIND) return;
    carom_frame_query kept = {query_kind(query->kind), query->from,  query->to, query->shape,
                              query->rotation,         .fraction = 1};
    size_t count = query->hits.count + query->actors.count;
    carom_frame_hit *hits = carom_arena_take(&capture->arena, count, sizeof *hits);
    if (!hits) return;
    for (size_t i = 0; i < query->hits.count; i++) {
        const carom_hit *hit = &query->hits.items[i];
        if (i == 0) kept.fraction = hit->fraction;
        hits[i] =
            (carom_frame_hit){carom_actor_id(capture->world, hit->actor), hit->point, hit->normal};
    }
    for (size_t i = 0; i < query->actors.count; i++)
        hits[query->hits.count + i] =
            (carom_frame_hit){.actor = carom_actor_id(capture->world, query->actors.items[i])};
    kept.hits.items = hits;
    kept.hits.count = count;
    if (ADD_CAPPED(&capture->queries, kept)) carom_shape_retain(kept.shape);
}

void carom_capture_gone(carom_capture *capture, const carom_looks *looks) {
    (void)CAROM_APPEND(NULL, &capture->removed, looks->id);
}

void carom_capture_note(carom_capture *capture, carom_note_kind kind, const char *text) {
    if (capture->notes.count >= MOST_OF_A_KIND && kind != CAROM_NOTE_FAILURE) return;
    carom_frame_note note = {.kind = kind, .text = keep_text(capture, text)};
    if (kind == CAROM_NOTE_FAILURE) note.blame = capture->blame;
    (void)CAROM_APPEND(NULL, &capture->notes, note);
}

void carom_capture_blame(carom_capture *capture, carom_frame_blame blame) {
    capture->blame = blame;
}

void carom_capture_draw(carom_capture *capture, carom_frame_draw drawing) {
    if (!ADD_CAPPED(&capture->draws, drawing)) return;
    carom_shape_retain(drawing.shape);
    capture->draws.items[capture->draws.count - 1].text = keep_text(capture, drawing.text);
}

void carom_capture_plot(carom_capture *capture, const char *name, double value) {
    if (ADD_CAPPED(&capture->plots, (carom_frame_number){.value = value}))
        capture->plots.items[capture->plots.count - 1].name = keep_text(capture, name);
}

void carom_capture_hud(carom_capture *capture, const char *text) {
    if (!capture->hud_is_new || !text) carom_buffer_clear(&capture->hud);
    capture->hud_is_new = true;
    if (!text || capture->hud.length > MOST_HUD_BYTES) return;
    if (capture->hud.length > 0) carom_buffer_add(&capture->hud, "\n");
    carom_buffer_add_bytes(&capture->hud, text, kept_length(text));
}

void carom_capture_camera(carom_capture *capture, carom_frame_camera camera) {
    bool places = camera.has_position || camera.has_target || camera.has_offset || camera.follow;
    double fov = camera.fov > 0 ? camera.fov : capture->camera.fov;
    if (places || camera.fov == 0) capture->camera = camera;
    capture->camera.fov = fov;
}

void carom_capture_engine(carom_capture *capture, bool busy) {
    if (busy)
        capture->engine_began = carom_now();
    else
        capture->engine_seconds += carom_now() - capture->engine_began;
}

static uint8_t channel(float level) {
    return (uint8_t)floorf(level * 255 + 0.5F);
}

carom_rgba carom_capture_color(carom_color color) {
    carom_rgba bytes = {channel(color.r), channel(color.g), channel(color.b), channel(color.a)};
    if (carom_rgba_word(bytes) == 0) bytes.a = 1; // All zero would leave the choice to the viewer.
    return bytes;
}

void carom_capture_before_tick(carom_capture *capture, lua_State *L) {
    // A top level that steps the world has not yet given it a frame 0.
    if (capture->commits == 1) carom_capture_commit(capture, L);
    capture->engine_seconds = 0;
    capture->tick_began = carom_now();
}

static carom_frame_texts list_keys(const bool *keys, const char **names) {
    size_t count = 0;
    for (const bool *key = keys; (key = memchr(key, true, CAROM_MAX_KEYS - (size_t)(key - keys)));
         key++)
        names[count++] = carom_key_names()[key - keys];
    return (carom_frame_texts){names, count};
}

#define SPAN_OF(array)                                                                             \
    { (array).items, (array).count }

static void append_frame(carom_capture *capture) {
    const char *layers[CAROM_MAX_LAYERS];
    uint32_t layer_count = 0;
    while (layer_count < CAROM_MAX_LAYERS &&
           (layers[layer_count] = carom_script_layer_name(capture->sources.script, layer_count)))
        layer_count++;
    const char *keys[3][CAROM_MAX_KEYS];
    const carom_controls *controls = capture->sources.controls;
    carom_changes changes = {
        .frame =
            {
                .tick = carom_world_tick(capture->world),
                .time = carom_world_time(capture->world),
                .tick_rate = carom_world_tick_rate(capture->world),
                .has_data_detail = !capture->brief_data,
                .actors = SPAN_OF(capture->actors),
                .draws = SPAN_OF(capture->draws),
                .params = SPAN_OF(*capture->sources.params),
                .layers = {layers, layer_count},
                .camera = capture->camera,
                .hud = capture->hud.bytes,
                .events = SPAN_OF(capture->events),
                .queries = SPAN_OF(capture->queries),
                .notes = SPAN_OF(capture->notes),
                .plots = SPAN_OF(capture->plots),
                .phases = {capture->phases, CAROM_COUNT_OF(capture->phases)},
                .input = {.down = list_keys(controls->down, keys[0]),
                          .pressed = list_keys(controls->pressed, keys[1]),
                          .released = list_keys(controls->released, keys[2]),
                          .uses_mouse = controls->uses_mouse,
                          .mouse_dx = controls->dx,
                          .mouse_dy = controls->dy},
                .stats = carom_world_stats(capture->world),
            },
        .moved = SPAN_OF(capture->moved),
        .removed = SPAN_OF(capture->removed),
        .coasting = SPAN_OF(capture->coasting),
    };
    if (controls->ray_read) {
        changes.frame.input.ray_from = controls->from;
        changes.frame.input.ray_to = controls->to;
    }
    carom_history_append(capture->history, &changes, NULL); // It keeps a failure, for its reader.
}

void carom_capture_commit(carom_capture *capture, lua_State *L) {
    if (capture->tick_began > 0) {
        capture->phases[0].value = capture->engine_seconds;
        capture->phases[1].value = carom_now() - capture->tick_began - capture->engine_seconds;
    }
    carom_draft_actors(capture, L && lua_checkstack(L, LUA_MINSTACK) ? L : NULL);
    ++*capture->sources.paused;
    append_frame(capture);
    start_afresh(capture);
    --*capture->sources.paused;
}
