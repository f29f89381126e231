// The actors of a frame: all of each one that a script has changed, and the motion of the rest.
#include "host/capture/capture.h"
#include "host/capture/draft.h"
#include <stdlib.h>
#include <string.h>

/// Where only the inspector reads `data`, a tick summarises about this many actors', in turn.
enum { SUMMARIES_A_TICK = 256 };
/// A level has hundreds of tables that nothing touches. Each is summarised once in this many ticks.
enum { UNREAD_TURNS = 128 };

static const uint64_t motion_fields =
    CAROM_FIELD_POSITION | CAROM_FIELD_ROTATION | CAROM_FIELD_VELOCITY;

static carom_captured_actor *known_of(carom_capture *capture, carom_actor actor, uint64_t id) {
    while (capture->known.count <= actor.index)
        if (!CAROM_APPEND(NULL, &capture->known, (carom_captured_actor){0})) return NULL;
    carom_captured_actor *known = &capture->known.items[actor.index];
    if (known->id != id) {
        free(known->data);
        *known = (carom_captured_actor){.id = id};
    }
    return known;
}

/// Has this commit list the actor. Returns NULL when out of memory.
static carom_captured_actor *touch(carom_capture *capture, carom_actor actor, uint64_t id,
                                   bool whole) {
    carom_captured_actor *known = known_of(capture, actor, id);
    if (!known) return NULL;
    if (known->commit != capture->commits) {
        if (!CAROM_APPEND(NULL, &capture->touched, actor)) return NULL;
        known->whole = known->commit == 0;
        known->commit = capture->commits;
    }
    known->whole |= whole;
    return known;
}

static void note_name(carom_capture *capture, const carom_looks *looks) {
    size_t word = looks->actor.index / 64;
    uint64_t bit = (uint64_t)1 << looks->actor.index % 64;
    while (capture->unnamed.count <= word)
        if (!CAROM_APPEND(NULL, &capture->unnamed, 0)) return;
    capture->unnamed.items[word] &= ~bit;
    if (!carom_frame_is_own_name(looks->name, looks->id)) capture->unnamed.items[word] |= bit;
}

void carom_draft_change(carom_capture *capture, const carom_looks *looks, uint64_t changes) {
    if (changes & (CAROM_CHANGED_SPAWNED | CAROM_CHANGED_NAME)) note_name(capture, looks);
    carom_captured_actor *known = touch(capture, looks->actor, looks->id, changes & ~motion_fields);
    if (!known || !looks->has_data || known->has_data) return;
    size_t count = capture->data_owners.count;
    capture->data_owners_unsorted |=
        count > 0 && capture->data_owners.items[count - 1].id > looks->id;
    known->has_data =
        CAROM_APPEND(NULL, &capture->data_owners, (carom_data_owner){looks->id, looks->actor});
}

void carom_draft_script_changes(carom_capture *capture) {
    uint64_t changes = 0;
    for (const carom_looks *looks;
         (looks = carom_script_next_change(capture->sources.script, &changes));)
        carom_draft_change(capture, looks, changes);
}

/// The table is on top of the stack.
static void refresh_data(carom_capture *capture, lua_State *L, carom_data_owner data_owner) {
    carom_captured_actor *known = &capture->known.items[data_owner.actor.index];
    carom_buffer *text = &capture->scratch;
    int table = lua_gettop(L);
    bool detailed = !capture->brief_data;
    uint64_t digest = detailed ? carom_data_search_actor(&capture->search, L, data_owner.id) : 0;
    if (detailed && digest == known->digest) return;
    carom_buffer_clear(text);
    carom_data_write_summary(L, table, text);
    carom_buffer_add_bytes(text, "", 1);
    if (detailed) carom_data_write_detail(&capture->search, L, text);
    if (text->failed || (!detailed && known->data && strcmp(text->bytes, known->data) == 0)) return;
    char *copy = realloc(known->data, text->length + 1);
    if (!copy) return;
    known->data = memcpy(copy, text->bytes, text->length + 1);
    known->digest = digest;
    touch(capture, data_owner.actor, data_owner.id, true);
}

static int by_id(const void *a, const void *b) {
    uint64_t first = ((const carom_data_owner *)a)->id, second = ((const carom_data_owner *)b)->id;
    return (first > second) - (first < second);
}

static void follow_data(carom_capture *capture, lua_State *L) {
    carom_data_owner *data_owners = capture->data_owners.items;
    size_t count = capture->data_owners.count, kept = 0;
    if (capture->data_owners_unsorted) qsort(data_owners, count, sizeof *data_owners, by_id);
    capture->data_owners_unsorted = false;
    for (size_t i = 0; i < count; i++)
        if (carom_actor_alive(capture->world, data_owners[i].actor))
            data_owners[kept++] = data_owners[i];
    capture->data_owners.count = kept;

    carom_data_begin_tick(&capture->search);
    size_t turns = capture->brief_data ? kept / SUMMARIES_A_TICK + 1 : 1;
    for (size_t i = 0, top = (size_t)lua_gettop(L); i < kept; i++) {
        bool unread =
            capture->brief_data &&
            carom_script_looks(capture->sources.script, data_owners[i].actor)->data_unread;
        size_t period = unread ? turns * UNREAD_TURNS : turns;
        if (period > 1 && (i + capture->commits) % period != 0 &&
            capture->known.items[data_owners[i].actor.index].data)
            continue;
        carom_script_push_data(L, data_owners[i].actor);
        if (lua_istable(L, -1)) refresh_data(capture, L, data_owners[i]);
        lua_settop(L, (int)top);
    }
}

static carom_look *look_of(carom_capture *capture, carom_model *model) {
    if (!model) return NULL;
    size_t count = capture->models.count;
    uint64_t place = carom_map_get(&capture->model_places, (uintptr_t)model, 0);
    if (place) return capture->models.items[place - 1].look;
    if (!CAROM_RESERVE(NULL, &capture->models, count + 1) ||
        !carom_map_put(&capture->model_places, (uintptr_t)model, 0, count + 1))
        return NULL;
    carom_look *look = NULL;
    (void)carom_look_of_model(carom_model_describe(model), &look, NULL);
    capture->models.items[capture->models.count++] =
        (carom_captured_model){carom_model_retain(model), look};
    return look;
}

static void add_whole(carom_capture *capture, carom_actor actor, const carom_actor_travel *travel) {
    carom_frame_actor *whole = carom_frame_draft_actor(&capture->draft, actor, travel);
    if (!whole) return;
    const carom_looks *looks = carom_script_looks(capture->sources.script, actor);
    carom_buffer_clear(&capture->scratch);
    carom_draft_add_source(capture, looks->spawned);
    whole->look = look_of(capture, looks->model);
    if (looks->has_color) whole->color = carom_capture_color(looks->color);
    whole->visible = looks->visible;
    whole->name = looks->name;
    whole->source = carom_arena_text(&capture->draft.arena, carom_buffer_string(&capture->scratch));
    carom_captured_actor *known = &capture->known.items[actor.index];
    known->scale = whole->scale;
    known->spin = whole->spin;
    known->carried_velocity = travel->carried_velocity;
    whole->data = known->data;
    whole->data_detail = whole->data ? whole->data + strlen(whole->data) + 1 : NULL;
}

/// The world scales a child with its parent, disables a runaway, carries a walker, and ends the
/// spin of what turns to a pose.
static bool changed_by_itself(const carom_capture *capture, carom_actor actor,
                              const carom_actor_travel *travel) {
    const carom_captured_actor *known = &capture->known.items[actor.index];
    if (!travel->enabled || !carom_equal(known->scale, travel->transform.scale) ||
        !carom_equal(known->carried_velocity, travel->carried_velocity))
        return true;
    carom_actor_def def;
    return !carom_is_zero(known->spin) && carom_actor_get(capture->world, actor, &def) &&
           !carom_equal(known->spin, def.spin);
}

static void add_actor(carom_capture *capture, carom_actor actor) {
    carom_actor_travel travel;
    if (carom_actor_get_travel(capture->world, actor, &travel, NULL) != CAROM_OK) return;
    if (!travel.alive) {
        (void)CAROM_APPEND(NULL, &capture->draft.removed, travel.id);
        return;
    }
    carom_captured_actor *known = &capture->known.items[actor.index];
    if (known->whole || changed_by_itself(capture, actor, &travel)) {
        add_whole(capture, actor, &travel);
    } else {
        carom_frame_draft_motion(&capture->draft, &travel);
    }
}

void carom_draft_actors(carom_capture *capture, lua_State *L) {
    carom_draft_script_changes(capture);
    if (L) follow_data(capture, L);
    ++*capture->sources.paused;
    carom_actor_list changed = {0};
    carom_world_changed(capture->world, &changed, NULL);
    for (size_t i = 0; i < changed.count; i++)
        touch(capture, changed.items[i], carom_actor_id(capture->world, changed.items[i]), false);
    for (size_t i = 0; i < capture->touched.count; i++)
        add_actor(capture, capture->touched.items[i]);
    --*capture->sources.paused;
}
