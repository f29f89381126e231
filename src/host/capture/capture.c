#include "base/error.h"
#include "host/capture/draft.h"
#include "platform/clock.h"
#include <stdlib.h>
#include <string.h>

#define MOST_HUD_BYTES 16384

typedef CAROM_ARRAY(carom_frame_pair) pair_list;

void carom_draft_add_source(carom_capture *capture, carom_source source) {
    if (!source.file) return;
    carom_buffer_add(&capture->scratch, source.file);
    carom_buffer_add(&capture->scratch, ":");
    carom_buffer_add_integer(&capture->scratch, source.line > 0 ? source.line : 0);
}

/// Lets go of all that belonged to the frame just committed.
static void start_afresh(carom_capture *capture) {
    carom_frame_draft_clear(&capture->draft);
    capture->touched.count = 0;
    capture->tick_began = capture->engine_seconds = 0;
    capture->hud_is_new = capture->late = false;
    capture->blame = (carom_frame_blame){0};
    capture->commits++;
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
    capture->draft.world = capture->world = carom_script_world(sources.script);
}

void carom_capture_skip_to(carom_capture *capture, uint64_t tick) {
    capture->first_tick = tick;
    capture->late |= tick > 0;
}

void carom_capture_resume(carom_capture *capture, const carom_frame *frame) {
    carom_actor_list actors = {0};
    (void)carom_world_actors(capture->world, &actors, NULL);
    for (size_t i = 0; i < actors.count; i++)
        carom_draft_change(capture, carom_script_looks(capture->sources.script, actors.items[i]),
                           CAROM_CHANGED_SPAWNED);
    for (size_t i = 0; i < frame->draws.count; i++)
        carom_frame_draft_draw(&capture->draft, frame->draws.items[i]);
    carom_buffer_add(&capture->hud, carom_frame_text(frame->hud));
    capture->camera = frame->camera;
    capture->late = true;
}

static bool skips(const carom_capture *capture) {
    return capture->first_tick > 0;
}

void carom_capture_destroy(carom_capture *capture) {
    if (!capture) return;
    carom_frame_draft_free(&capture->draft);
    carom_history_destroy(capture->history);
    for (size_t i = 0; i < capture->known.count; i++) free(capture->known.items[i].data);
    for (size_t i = 0; i < capture->models.count; i++) {
        carom_model_release(capture->models.items[i].model);
        carom_look_release(capture->models.items[i].look);
    }
    void *blocks[] = {capture->touched.items, capture->known.items, capture->data_owners.items,
                      capture->models.items,  capture->hud.bytes,   capture->scratch.bytes,
                      capture->unnamed.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) free(blocks[i]);
    carom_map_clear(&capture->model_places);
    carom_data_search_release(&capture->search);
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
    return looks ? carom_arena_text(&capture->draft.arena, looks->name) : NULL;
}

/// Adds all of an event but its handlers. Returns NULL when out of memory.
static carom_frame_event *add_event(carom_capture *capture, const carom_event *event) {
    carom_draft_script_changes(capture);
    carom_frame_event *added = carom_frame_draft_event(&capture->draft, event);
    if (!added) return NULL;
    added->a_name = name_of(capture, event->a);
    added->b_name = added->b ? name_of(capture, event->b) : NULL;
    return added;
}

bool carom_capture_unheard(carom_capture *capture, const carom_event *event) {
    return skips(capture) || (!event->shape_a && !event->shape_b && add_event(capture, event));
}

void carom_capture_event(carom_capture *capture, const carom_delivery *delivery) {
    if (skips(capture)) return;
    carom_frame_event *added = add_event(capture, delivery->event);
    if (!added || delivery->handler_count == 0) return;
    carom_buffer_clear(&capture->scratch);
    for (size_t i = 0; i < delivery->handler_count; i++) {
        if (i > 0) carom_buffer_add(&capture->scratch, "\n");
        carom_draft_add_source(capture, delivery->handlers[i]);
    }
    added->handlers =
        carom_arena_text(&capture->draft.arena, carom_buffer_string(&capture->scratch));
}

static carom_query_kind query_kind(const char *method) {
    for (size_t kind = 0; carom_query_words[kind]; kind++)
        if (strcmp(carom_query_words[kind], method) == 0) return (carom_query_kind)kind;
    return strcmp(method, "sweep_all") == 0 ? CAROM_QUERY_SWEEP : CAROM_QUERY_RAY;
}

void carom_capture_query(carom_capture *capture, const carom_query *query) {
    if (skips(capture)) return;
    carom_frame_query asked = {query_kind(query->kind), query->from, query->to, query->shape,
                               .rotation = query->rotation};
    carom_frame_draft_query(&capture->draft, asked, query->hits, query->actors);
}

void carom_capture_gone(carom_capture *capture, const carom_looks *looks) {
    if (!skips(capture)) (void)CAROM_APPEND(NULL, &capture->draft.removed, looks->id);
}

void carom_capture_note(carom_capture *capture, carom_note_kind kind, const char *text) {
    carom_frame_note note = {.kind = kind, .text = text};
    if (kind == CAROM_NOTE_FAILURE) note.blame = capture->blame;
    if (!skips(capture)) carom_frame_draft_note(&capture->draft, note);
}

void carom_capture_blame(carom_capture *capture, carom_frame_blame blame) {
    capture->blame = blame;
}

void carom_capture_draw(carom_capture *capture, carom_frame_draw drawing) {
    if (drawing.until < (double)capture->first_tick / carom_world_tick_rate(capture->world)) return;
    carom_frame_draft_draw(&capture->draft, drawing);
}

void carom_capture_plot(carom_capture *capture, const char *name, double value) {
    if (!skips(capture)) carom_frame_draft_plot(&capture->draft, name, value);
}

void carom_capture_hud(carom_capture *capture, const char *text) {
    if (!capture->hud_is_new || !text) carom_buffer_clear(&capture->hud);
    capture->hud_is_new = true;
    if (!text || capture->hud.length > MOST_HUD_BYTES) return;
    if (capture->hud.length > 0) carom_buffer_add(&capture->hud, "\n");
    carom_buffer_add_bytes(&capture->hud, text, carom_kept_length(text));
}

void carom_capture_camera(carom_capture *capture, carom_frame_camera camera) {
    bool places = camera.has_position || camera.has_target || camera.has_offset || camera.follow;
    double fov = camera.fov > 0 ? camera.fov : capture->camera.fov;
    if (places || camera.fov == 0) capture->camera = camera;
    capture->camera.fov = fov;
}

void carom_capture_engine(carom_capture *capture, bool busy) {
    if (skips(capture)) return;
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
    if (carom_world_tick(capture->world) < capture->first_tick) {
        capture->hud_is_new = false;
        return;
    }
    capture->first_tick = 0;
    // A top level that steps the world has not yet given it a first frame, and nor have skipped
    // ticks.
    if (capture->commits == 1) carom_capture_commit(capture, L);
    capture->engine_seconds = 0;
    capture->tick_began = carom_now();
}

static carom_frame_texts list_keys(const bool *keys, const char **names) {
    size_t count = 0;
    for (const bool *key = keys; (key = memchr(key, true, CAROM_MAX_KEYS - (size_t)(key - keys)));
         key++)
        names[count++] = carom_key_names[key - keys];
    return (carom_frame_texts){names, count};
}

/// For a first frame that follows skipped ticks, and so lists every actor.
static void list_overlaps(carom_capture *capture, pair_list *pairs) {
    for (size_t i = 0; i < capture->touched.count; i++) {
        carom_actor_list others = {0};
        (void)carom_actor_overlapping(capture->world, capture->touched.items[i], &others, NULL);
        for (size_t k = 0; k < others.count; k++) {
            carom_frame_pair pair = {carom_actor_id(capture->world, capture->touched.items[i]),
                                     carom_actor_id(capture->world, others.items[k])};
            if (pair.a < pair.b) (void)CAROM_APPEND(NULL, pairs, pair);
        }
    }
}

static void append_frame(carom_capture *capture) {
    const char *layers[CAROM_MAX_LAYERS];
    uint32_t layer_count = 0;
    while (layer_count < CAROM_MAX_LAYERS &&
           (layers[layer_count] = carom_script_layer_name(capture->sources.script, layer_count)))
        layer_count++;
    const char *keys[3][CAROM_MAX_KEYS];
    const carom_controls *controls = capture->sources.controls;
    carom_changes changes = carom_frame_draft_changes(&capture->draft);
    carom_frame *frame = &changes.frame;
    frame->has_data_detail = !capture->brief_data;
    frame->params.items = capture->sources.params->items;
    frame->params.count = capture->sources.params->count;
    frame->layers = (carom_frame_texts){layers, layer_count};
    frame->camera = capture->camera;
    frame->hud = capture->hud.bytes;
    frame->phases.items = capture->phases;
    frame->phases.count = CAROM_COUNT_OF(capture->phases);
    frame->input = (carom_frame_input){.down = list_keys(controls->down, keys[0]),
                                       .pressed = list_keys(controls->pressed, keys[1]),
                                       .released = list_keys(controls->released, keys[2]),
                                       .uses_mouse = controls->uses_mouse,
                                       .mouse_dx = controls->dx,
                                       .mouse_dy = controls->dy};
    if (controls->ray_read) {
        frame->input.ray_from = controls->from;
        frame->input.ray_to = controls->to;
    }
    pair_list open = {0};
    if (capture->late) list_overlaps(capture, &open);
    frame->overlaps.items = open.items;
    frame->overlaps.count = open.count;
    carom_history_append(capture->history, &changes, NULL); // It keeps a failure, for its reader.
    CAROM_RELEASE(NULL, &open);
}

void carom_capture_commit(carom_capture *capture, lua_State *L) {
    if (skips(capture)) return;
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
