// The actors of a frame: all of each one that a script has changed, and the motion of the rest.
#include "host/capture/draft.h"
#include "host/capture/model_look.h"
#include "record/frame/fields.h"
#include <stdlib.h>
#include <string.h>

/// Where only the inspector reads `data`, a tick summarises about this many actors', in turn.
enum { SUMMARIES_A_TICK = 256 };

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

void carom_draft_script_changes(carom_capture *capture) {
    uint64_t changes = 0;
    for (const carom_looks *looks;
         (looks = carom_script_next_change(capture->sources.script, &changes));) {
        if (changes & (CAROM_CHANGED_SPAWNED | CAROM_CHANGED_NAME)) note_name(capture, looks);
        carom_captured_actor *known =
            touch(capture, looks->actor, looks->id, changes & ~motion_fields);
        if (!known || !looks->has_data || known->has_data) continue;
        size_t count = capture->data_owners.count;
        capture->data_owners_unsorted |=
            count > 0 && capture->data_owners.items[count - 1].id > looks->id;
        known->has_data =
            CAROM_APPEND(NULL, &capture->data_owners, (carom_data_owner){looks->id, looks->actor});
    }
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
        if (turns > 1 && (i + capture->commits) % turns != 0 &&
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

static void add_contacts(carom_capture *capture, carom_contact_list list,
                         carom_frame_motion *motion) {
    carom_frame_contact *contacts = carom_arena_take(&capture->arena, list.count, sizeof *contacts);
    if (!contacts) return;
    for (size_t i = 0; i < list.count; i++) {
        const carom_contact *contact = &list.items[i];
        contacts[i] = (carom_frame_contact){carom_actor_id(capture->world, contact->other),
                                            contact->point, contact->normal};
    }
    motion->contacts.items = contacts;
    motion->contacts.count = list.count;
}

static void add_bends(carom_capture *capture, const carom_actor_travel *travel,
                      carom_frame_motion *motion) {
    size_t size = travel->corner_count * sizeof(carom_vec);
    carom_vec *bends = carom_arena_take(&capture->arena, size, 1);
    if (!bends) return;
    motion->bends.items = memcpy(bends, travel->corners, size);
    motion->bends.count = travel->corner_count;
}

static void fill_motion(carom_capture *capture, const carom_actor_travel *travel,
                        carom_frame_motion *motion) {
    motion->id = travel->id;
    motion->position = travel->transform.position;
    motion->rotation = travel->transform.rotation;
    motion->velocity = travel->velocity;
    motion->ground =
        carom_actor_is_null(travel->ground) ? 0 : carom_actor_id(capture->world, travel->ground);
    motion->ground_normal = travel->ground_normal;
    motion->contacts.items = NULL;
    motion->bends.items = NULL;
    motion->contacts.count = motion->bends.count = 0;
    if (travel->contacts.count > 0) add_contacts(capture, travel->contacts, motion);
    if (travel->corner_count > 0) add_bends(capture, travel, motion);
}

static carom_frame_ids ids_of(carom_capture *capture, carom_actor_list list) {
    uint64_t *ids = carom_arena_take(&capture->arena, list.count, sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; ids && i < list.count; i++) {
        ids[count] = carom_actor_id(capture->world, list.items[i]);
        count += ids[count] != 0;
    }
    return (carom_frame_ids){ids, count};
}

static void add_whole(carom_capture *capture, carom_actor actor, const carom_actor_travel *travel) {
    const carom_looks *looks = carom_script_looks(capture->sources.script, actor);
    carom_actor_def def;
    carom_actor_get(capture->world, actor, &def);
    carom_buffer_clear(&capture->scratch);
    carom_draft_add_source(capture, looks->spawned);
    const char *data = capture->known.items[actor.index].data;
    carom_frame_actor whole = {
        .scale = travel->transform.scale,
        .shape = def.shape,
        .look = look_of(capture, looks->model),
        .color = looks->has_color ? carom_capture_color(looks->color) : (carom_rgba){0},
        .visible = looks->visible,
        .enabled = def.enabled,
        .type = def.type,
        .movement = def.movement,
        .layer = def.layer,
        .collision = def.collision,
        .ignore = ids_of(capture, def.ignore),
        .parent = carom_actor_id(capture->world, def.parent),
        .acceleration = def.acceleration,
        .spin = def.spin,
        .one_way = def.one_way,
        .bounciness = def.bounciness,
        .friction = def.friction,
        .step_height = def.step_height,
        .max_slope = def.max_slope,
        .expires = carom_world_time(capture->world) + def.lifetime,
        .name = looks->name,
        .source = carom_arena_text(&capture->arena, carom_buffer_string(&capture->scratch)),
        .data = data,
        .data_detail = data ? data + strlen(data) + 1 : NULL,
        .other_fields =
            carom_frame_fields_from(capture->world, &def, ~CAROM_FRAME_MEMBERS, &capture->arena),
    };
    fill_motion(capture, travel, &whole.motion);
    (void)CAROM_APPEND(NULL, &capture->actors, whole);
}

static void add_actor(carom_capture *capture, carom_actor actor) {
    carom_actor_travel travel;
    if (carom_actor_get_travel(capture->world, actor, &travel, NULL) != CAROM_OK) return;
    if (!travel.alive) {
        (void)CAROM_APPEND(NULL, &capture->removed, travel.id);
        return;
    }
    // The world can change these two on its own: through a parent, and by disabling a runaway.
    carom_captured_actor *known = &capture->known.items[actor.index];
    if (known->whole || !travel.enabled || !carom_equal(known->scale, travel.transform.scale)) {
        add_whole(capture, actor, &travel);
        known->scale = travel.transform.scale;
    } else if (CAROM_RESERVE(NULL, &capture->moved, capture->moved.count + 1)) {
        fill_motion(capture, &travel, &capture->moved.items[capture->moved.count++]);
    }
    if (travel.coasting) (void)CAROM_APPEND(NULL, &capture->coasting, travel.id);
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
