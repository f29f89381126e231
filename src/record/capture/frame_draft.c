#include "record/capture/frame_draft.h"
#include "record/frame/fields.h"
#include <string.h>

#define MOST_TEXT_BYTES 65536 ///< Of one note, label, plot's name or addition to the hud.

/// Appends to one of the lists that a game can fill without end.
#define ADD_CAPPED(list, item)                                                                     \
    ((list)->count < CAROM_MOST_OF_A_KIND && CAROM_APPEND(NULL, list, item))
#define SPAN_OF(array)                                                                             \
    { (array).items, (array).count }

size_t carom_kept_length(const char *text) {
    size_t length = 0;
    while (length < MOST_TEXT_BYTES && text[length]) length++;
    while (length > 0 && (text[length] & 0xc0) == 0x80) length--;
    return length;
}

const char *carom_frame_draft_text(carom_frame_draft *draft, const char *text) {
    size_t length = text ? carom_kept_length(text) : 0;
    char *copy = length > 0 ? carom_arena_take(&draft->arena, length + 1, 1) : NULL;
    if (!copy) return "";
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

void carom_frame_draft_clear(carom_frame_draft *draft) {
    for (size_t i = 0; i < draft->actors.count; i++)
        carom_shape_release(draft->actors.items[i].shape);
    for (size_t i = 0; i < draft->draws.count; i++)
        carom_shape_release(draft->draws.items[i].shape);
    for (size_t i = 0; i < draft->queries.count; i++)
        carom_shape_release(draft->queries.items[i].shape);
    draft->actors.count = draft->moved.count = draft->removed.count = draft->coasting.count = 0;
    draft->events.count = draft->queries.count = 0;
    draft->draws.count = draft->notes.count = draft->plots.count = 0;
    carom_arena_rewind(&draft->arena);
}

void carom_frame_draft_free(carom_frame_draft *draft) {
    carom_frame_draft_clear(draft);
    void *blocks[] = {draft->actors.items,   draft->moved.items,  draft->removed.items,
                      draft->coasting.items, draft->events.items, draft->queries.items,
                      draft->draws.items,    draft->notes.items,  draft->plots.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(NULL, blocks[i]);
    carom_arena_clear(&draft->arena);
}

carom_changes carom_frame_draft_changes(const carom_frame_draft *draft) {
    return (carom_changes){
        .frame = {.tick = carom_world_tick(draft->world),
                  .time = carom_world_time(draft->world),
                  .tick_rate = carom_world_tick_rate(draft->world),
                  .has_materials = true,
                  .actors = SPAN_OF(draft->actors),
                  .draws = SPAN_OF(draft->draws),
                  .events = SPAN_OF(draft->events),
                  .queries = SPAN_OF(draft->queries),
                  .notes = SPAN_OF(draft->notes),
                  .plots = SPAN_OF(draft->plots),
                  .stats = carom_world_stats(draft->world)},
        .moved = SPAN_OF(draft->moved),
        .removed = SPAN_OF(draft->removed),
        .coasting = SPAN_OF(draft->coasting),
    };
}

static const char *kept_name(carom_frame_draft *draft, const char *name) {
    return name ? carom_arena_text(&draft->arena, name) : NULL;
}

static void add_contacts(carom_frame_draft *draft, carom_contact_list list,
                         carom_frame_motion *motion) {
    carom_frame_contact *contacts = carom_arena_take(&draft->arena, list.count, sizeof *contacts);
    if (!contacts) return;
    for (size_t i = 0; i < list.count; i++) {
        const carom_contact *contact = &list.items[i];
        contacts[i] = (carom_frame_contact){
            carom_actor_id(draft->world, contact->other), contact->point, contact->normal,
            carom_frame_surface_of(contact->part, contact->triangle,
                                   kept_name(draft, contact->material))};
    }
    motion->contacts.items = contacts;
    motion->contacts.count = list.count;
}

static void add_bends(carom_frame_draft *draft, const carom_actor_travel *travel,
                      carom_frame_motion *motion) {
    size_t size = travel->corner_count * sizeof(carom_vec);
    carom_vec *bends = carom_arena_take(&draft->arena, size, 1);
    if (!bends) return;
    motion->bends.items = memcpy(bends, travel->corners, size);
    motion->bends.count = travel->corner_count;
}

static void fill_motion(carom_frame_draft *draft, const carom_actor_travel *travel,
                        carom_frame_motion *motion) {
    motion->id = travel->id;
    motion->position = travel->transform.position;
    motion->rotation = travel->transform.rotation;
    motion->velocity = travel->velocity;
    motion->ground =
        carom_actor_is_null(travel->ground) ? 0 : carom_actor_id(draft->world, travel->ground);
    motion->ground_normal = travel->ground_normal;
    motion->ground_material = kept_name(draft, travel->ground_material);
    motion->contacts.items = NULL;
    motion->bends.items = NULL;
    motion->contacts.count = motion->bends.count = 0;
    if (travel->contacts.count > 0) add_contacts(draft, travel->contacts, motion);
    if (travel->corner_count > 0) add_bends(draft, travel, motion);
    if (travel->coasting) (void)CAROM_APPEND(NULL, &draft->coasting, travel->id);
}

static carom_frame_ids ids_of(carom_frame_draft *draft, carom_actor_list list) {
    uint64_t *ids = carom_arena_take(&draft->arena, list.count, sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; ids && i < list.count; i++) {
        ids[count] = carom_actor_id(draft->world, list.items[i]);
        count += ids[count] != 0;
    }
    return (carom_frame_ids){ids, count};
}

carom_frame_actor *carom_frame_draft_actor(carom_frame_draft *draft, carom_actor actor,
                                           const carom_actor_travel *travel) {
    if (!CAROM_RESERVE(NULL, &draft->actors, draft->actors.count + 1)) return NULL;
    carom_actor_def def;
    carom_actor_get(draft->world, actor, &def);
    carom_frame_actor *whole = &draft->actors.items[draft->actors.count++];
    *whole = (carom_frame_actor){
        .scale = travel->transform.scale,
        .shape = carom_shape_retain(def.shape),
        .visible = true,
        .enabled = def.enabled,
        .type = def.type,
        .movement = def.movement,
        .layer = def.layer,
        .collision = def.collision,
        .ignore = ids_of(draft, def.ignore),
        .parent = carom_actor_id(draft->world, def.parent),
        .acceleration = def.acceleration,
        .spin = def.spin,
        .one_way = def.one_way,
        .bounciness = def.bounciness,
        .friction = def.friction,
        .step_height = def.step_height,
        .max_slope = def.max_slope,
        .expires = carom_world_time(draft->world) + def.lifetime,
        .other_fields =
            carom_frame_fields_from(draft->world, &def, ~CAROM_FRAME_MEMBERS, &draft->arena),
    };
    // Only to a child does a layer that is in both sets differ from one that is blocked.
    if (!whole->parent) whole->collision.overlap &= ~whole->collision.block;
    fill_motion(draft, travel, &whole->motion);
    return whole;
}

void carom_frame_draft_motion(carom_frame_draft *draft, const carom_actor_travel *travel) {
    if (CAROM_RESERVE(NULL, &draft->moved, draft->moved.count + 1))
        fill_motion(draft, travel, &draft->moved.items[draft->moved.count++]);
}

static const char *part_name(carom_frame_draft *draft, const carom_shape *shape, uint32_t part) {
    const carom_shape_info *info = shape ? carom_shape_describe(shape) : NULL;
    if (!info || part >= info->part_count) return NULL;
    return carom_arena_text(&draft->arena, info->parts[part].name);
}

carom_frame_event *carom_frame_draft_event(carom_frame_draft *draft, const carom_event *event) {
    if (!CAROM_RESERVE(NULL, &draft->events, draft->events.count + 1)) return NULL;
    carom_frame_event *added = &draft->events.items[draft->events.count++];
    *added = carom_frame_event_of(draft->world, event);
    added->a_surface.material = kept_name(draft, added->a_surface.material);
    added->b_surface.material = kept_name(draft, added->b_surface.material);
    added->a_part = part_name(draft, event->shape_a, event->part_a);
    added->b_part = part_name(draft, event->shape_b, event->part_b);
    return added;
}

void carom_frame_draft_query(carom_frame_draft *draft, carom_frame_query query, carom_hit_list hits,
                             carom_actor_list actors) {
    if (draft->queries.count == CAROM_MOST_OF_A_KIND) return;
    size_t count = hits.count + actors.count;
    carom_frame_hit *kept = carom_arena_take(&draft->arena, count, sizeof *kept);
    if (!kept) return;
    for (size_t i = 0; i < hits.count; i++) {
        const carom_hit *hit = &hits.items[i];
        kept[i] =
            (carom_frame_hit){carom_actor_id(draft->world, hit->actor), hit->point, hit->normal};
    }
    for (size_t i = 0; i < actors.count; i++)
        kept[hits.count + i] =
            (carom_frame_hit){.actor = carom_actor_id(draft->world, actors.items[i])};
    query.fraction = hits.count > 0 ? hits.items[0].fraction : 1;
    query.hits.items = kept;
    query.hits.count = count;
    if (CAROM_APPEND(NULL, &draft->queries, query)) carom_shape_retain(query.shape);
}

void carom_frame_draft_note(carom_frame_draft *draft, carom_frame_note note) {
    if (draft->notes.count >= CAROM_MOST_OF_A_KIND && note.kind != CAROM_NOTE_FAILURE) return;
    note.text = carom_frame_draft_text(draft, note.text);
    (void)CAROM_APPEND(NULL, &draft->notes, note);
}

void carom_frame_draft_draw(carom_frame_draft *draft, carom_frame_draw drawing) {
    if (!ADD_CAPPED(&draft->draws, drawing)) return;
    carom_shape_retain(drawing.shape);
    draft->draws.items[draft->draws.count - 1].text = carom_frame_draft_text(draft, drawing.text);
}

void carom_frame_draft_plot(carom_frame_draft *draft, const char *name, double value) {
    if (ADD_CAPPED(&draft->plots, (carom_frame_number){.value = value}))
        draft->plots.items[draft->plots.count - 1].name = carom_frame_draft_text(draft, name);
}
