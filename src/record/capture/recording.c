// A game's recording: its file, and the capture of each tick.
#include "record/capture/recording.h"
#include "base/error.h"
#include <inttypes.h>
#include <stdlib.h>

#define MOST_ROLLBACK_TICKS 100000
#define HISTORY_MEMORY ((size_t)8 << 20) ///< Nothing reads the history but its file.

carom_recording_def carom_recording_def_default(const char *path) {
    return (carom_recording_def){.path = path, .rollback_ticks = 120};
}

static carom_held_frame *held_at(carom_recording *recording, uint64_t tick) {
    return &recording->held[tick % (recording->def.rollback_ticks + 1)];
}

static void destroy(carom_recording *recording) {
    carom_history_destroy(recording->history);
    carom_draft_discard(&recording->file);
    for (uint32_t i = 0; i <= recording->def.rollback_ticks; i++)
        carom_frame_draft_free(&recording->held[i].draft);
    carom_frame_draft_free(&recording->next);
    CAROM_RELEASE(NULL, &recording->listed);
    carom_map_clear(&recording->live);
    carom_arena_clear(&recording->texts);
    carom_free(NULL, recording);
}

static carom_status start_file(carom_recording *recording, const carom_recording_def *def,
                               carom_error *error) {
    const char *path = recording->def.path = carom_arena_text(&recording->texts, def->path);
    for (size_t i = 0; def->layers && i < CAROM_MAX_LAYERS && def->layers[i]; i++)
        recording->layers[recording->layer_count++] =
            carom_arena_text(&recording->texts, def->layers[i]);
    if (recording->texts.failed) return CAROM_FAIL_MEMORY(error);
    carom_history_def wanted = {.info.script = def->title, .memory = HISTORY_MEMORY};
    CAROM_TRY(carom_history_create(&wanted, &recording->history, error));
    CAROM_TRY(carom_draft_open(&recording->file, path, error));
    // So that a game which crashes leaves its recording. If this fails, the close tries again.
    (void)carom_draft_publish(&recording->file);
    return carom_history_record(recording->history, carom_draft_location(&recording->file), path,
                                error);
}

carom_status carom_recording_create(const carom_recording_def *def, carom_world *world,
                                    carom_recording **recording, carom_error *error) {
    if (!def->path || !*def->path)
        return CAROM_FAIL(error, CAROM_INVALID, "a recording needs a path");
    CAROM_TRY(
        carom_check_number(def->rollback_ticks, 0, MOST_ROLLBACK_TICKS, "rollback_ticks", error));
    carom_recording *made =
        carom_allocate(NULL, 1, sizeof *made + (def->rollback_ticks + 1) * sizeof *made->held);
    if (!made) return CAROM_FAIL_MEMORY(error);
    made->def = *def;
    made->next.world = world;
    carom_status status = start_file(made, def, error);
    if (status == CAROM_OK)
        *recording = made;
    else
        destroy(made);
    return status;
}

/// Gives the history all but the last `kept` ticks.
static carom_status settle(carom_recording *recording, uint64_t kept, carom_error *error) {
    while (recording->end - recording->first > kept) {
        carom_held_frame *frame = held_at(recording, recording->first++);
        CAROM_TRY(carom_history_append(recording->history, &frame->changes, error));
        carom_frame_draft_clear(&frame->draft);
    }
    return CAROM_OK;
}

carom_status carom_recording_close(carom_recording *recording, carom_error *error) {
    if (!recording) return CAROM_OK;
    carom_error fault = {0};
    if (recording->end == 0 && carom_recording_capture(recording, NULL) != CAROM_OK)
        fault = recording->fault;
    settle(recording, 0, &fault);
    carom_history_finish(recording->history, &fault);
    // After a failed write, an older file at the path is worth more than a piece of this one.
    if (!fault.status || recording->file.aside.length == 0)
        carom_draft_close(&recording->file, 0, &fault);
    destroy(recording);
    return fault.status ? CAROM_FAIL(error, fault.status, "%s", fault.message) : CAROM_OK;
}

/// Never 0, which a map does not hold.
static uint64_t word_of(carom_actor actor) {
    return ((uint64_t)actor.generation << 32 | actor.index) + 1;
}

static carom_actor actor_of(uint64_t word) {
    return (carom_actor){(uint32_t)(word - 1), (uint32_t)((word - 1) >> 32)};
}

/// Forgets `tick` and those after it. The actors that went in them count as live once more.
static bool roll_back(carom_recording *recording, uint64_t tick) {
    bool kept = true;
    while (recording->end > tick) {
        carom_frame_draft *dropped = &held_at(recording, --recording->end)->draft;
        for (size_t i = 0; i < dropped->removed.count; i++)
            kept &= carom_map_put(&recording->live, dropped->removed.items[i], 0,
                                  word_of((carom_actor){0}));
        carom_frame_draft_clear(dropped);
    }
    return kept;
}

static bool add_actor(carom_recording *recording, carom_actor actor) {
    carom_frame_draft *draft = &recording->next;
    carom_actor_travel travel;
    if (!carom_actor_alive(draft->world, actor)) return true;
    if (carom_actor_get_travel(draft->world, actor, &travel, NULL) != CAROM_OK) return false;
    carom_frame_actor *whole = carom_frame_draft_actor(draft, actor, &travel);
    if (!whole) return false;
    carom_appearance appearance = carom_appearance_of(recording, actor);
    whole->name = carom_frame_draft_text(draft, appearance.name);
    whole->data = carom_frame_draft_text(draft, appearance.data);
    whole->color = carom_rgba_of(appearance.color);
    whole->visible = !appearance.hidden;
    return carom_map_put(&recording->live, travel.id, 0, word_of(actor));
}

static int by_handle(const void *a, const void *b) {
    uint64_t first = word_of(*(const carom_actor *)a), second = word_of(*(const carom_actor *)b);
    return (first > second) - (first < second);
}

static bool add_actors(carom_recording *recording, bool all) {
    carom_world *world = recording->next.world;
    carom_actor_list changed = {0};
    if (carom_world_changed(world, &changed, NULL) != CAROM_OK ||
        (all && carom_world_actors(world, &changed, NULL) != CAROM_OK))
        return false;
    bool may_repeat = recording->listed.count > 0;
    for (size_t i = 0; i < changed.count; i++)
        if (!CAROM_APPEND(NULL, &recording->listed, changed.items[i])) return false;
    carom_actor *listed = recording->listed.items;
    if (may_repeat) qsort(listed, recording->listed.count, sizeof *listed, by_handle);
    for (size_t i = 0; i < recording->listed.count; i++)
        if ((i == 0 || !carom_actor_equal(listed[i], listed[i - 1])) &&
            !add_actor(recording, listed[i]))
            return false;
    recording->listed.count = 0;
    return true;
}

static bool add_removals(carom_recording *recording) {
    carom_frame_draft *draft = &recording->next;
    for (size_t i = 0; i < recording->live.capacity; i++) {
        carom_map_slot slot = recording->live.slots[i];
        carom_actor actor = actor_of(slot.value);
        bool gone = slot.value && !(carom_actor_alive(draft->world, actor) &&
                                    carom_actor_id(draft->world, actor) == slot.a);
        if (gone && !CAROM_APPEND(NULL, &draft->removed, slot.a)) return false;
    }
    for (size_t i = 0; i < draft->removed.count; i++)
        carom_map_remove(&recording->live, draft->removed.items[i], 0);
    return true;
}

static carom_status check_tick(const carom_recording *recording, uint64_t tick,
                               carom_error *error) {
    if (tick > recording->end)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "tick %" PRIu64 " was not captured, and the world is at %" PRIu64
                          "; capture after every step",
                          recording->end, tick);
    if (tick < recording->first)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "tick %" PRIu64
                          " is too old to capture again; rollback_ticks is %" PRIu32,
                          tick, recording->def.rollback_ticks);
    return CAROM_OK;
}

static carom_status capture(carom_recording *recording, carom_error *error) {
    carom_frame_draft *draft = &recording->next;
    uint64_t tick = carom_world_tick(draft->world);
    bool afresh = tick != recording->end || recording->end == 0;
    if (recording->end == 0) recording->first = recording->end = tick;
    CAROM_TRY(check_tick(recording, tick, error));
    if (!roll_back(recording, tick) || !add_actors(recording, afresh))
        return CAROM_FAIL_MEMORY(error);
    bool lost_some = afresh || recording->saw_gone ||
                     recording->live.count != carom_world_stats(draft->world).actors;
    if ((lost_some && !add_removals(recording)) || draft->arena.failed)
        return CAROM_FAIL_MEMORY(error);
    recording->saw_gone = false;
    for (size_t i = 0; i < draft->draws.count; i++)
        draft->draws.items[i].until = carom_world_time(draft->world);

    carom_held_frame *frame = held_at(recording, recording->end++);
    carom_frame_draft spare = frame->draft;
    *frame = (carom_held_frame){*draft, carom_frame_draft_changes(draft)};
    frame->changes.frame.layers = (carom_frame_texts){recording->layers, recording->layer_count};
    spare.world = draft->world;
    *draft = spare;
    return settle(recording, recording->def.rollback_ticks, error);
}

carom_status carom_recording_capture(carom_recording *recording, carom_error *error) {
    if (!recording) return CAROM_OK;
    if (!recording->fault.status) capture(recording, &recording->fault);
    carom_error fault = recording->fault.status ? recording->fault : recording->refused;
    recording->refused.status = CAROM_OK;
    return fault.status ? CAROM_FAIL(error, fault.status, "%s", fault.message) : CAROM_OK;
}
