// Reading what the world has worked out about an actor.
#include "base/sort.h"
#include "world/couples.h"
#include "world/mover.h"
#include "world/slots.h"

/// Contacts are brought up to date by movement, so one that a change has broken since is left out.
static bool still_touch(const carom_world *world, carom_actor a, carom_actor b) {
    if (!carom_actor_alive(world, b)) return false;
    uint32_t flags = carom_body_at(world, a.index)->flags | carom_body_at(world, b.index)->flags;
    if (!(flags & CAROM_IS_CHANGED)) return true;
    carom_why why = carom_world_why(world, a, b);
    return why.response == CAROM_BLOCK && why.separation.distance <= CAROM_CONTACT_RELEASE;
}

bool carom_actor_get_state(const carom_world *world, carom_actor actor, carom_actor_state *state) {
    const carom_body *body = carom_body_of(world, actor);
    if (!body) return false;
    const carom_shape *shape = carom_detail_at(world, actor.index)->shape;
    const carom_footing *footing = &carom_extras_at(world, actor.index)->footing;
    *state = (carom_actor_state){.id = body->id,
                                 .alive = carom_is(body, CAROM_IS_ALIVE),
                                 .transform = carom_transform_at(world, actor.index),
                                 .bounds = carom_bounds_moved(body->box, body->position)};
    if (shape && carom_shape_describe(shape)->surface)
        state->bounds = carom_shape_bounds(shape, &state->transform);
    if (still_touch(world, actor, footing->ground)) {
        state->ground = footing->ground;
        state->ground_normal = footing->ground_normal;
    }
    return true;
}

uint64_t carom_actor_id(const carom_world *world, carom_actor actor) {
    const carom_body *body = carom_body_of(world, actor);
    return body ? body->id : 0;
}

void *carom_actor_user(const carom_world *world, carom_actor actor) {
    return carom_body_of(world, actor) ? carom_detail_at(world, actor.index)->user : NULL;
}

bool carom_actor_alive(const carom_world *world, carom_actor actor) {
    const carom_body *body = carom_body_of(world, actor);
    return body && carom_is(body, CAROM_IS_ALIVE);
}

carom_status carom_world_actors(carom_world *world, carom_actor_list *actors, carom_error *error) {
    if (!CAROM_RESERVE(&world->allocator, &world->found_actors, world->alive))
        return CAROM_FAIL_MEMORY(error);
    world->found_actors.count = 0;
    for (uint32_t slot = 0; slot < world->bodies.count; slot++)
        if (carom_is(carom_body_at(world, slot), CAROM_IS_ALIVE))
            world->found_actors.items[world->found_actors.count++] = carom_handle_at(world, slot);
    *actors = carom_lend_actors(world);
    return CAROM_OK;
}

carom_status carom_world_changed(carom_world *world, carom_actor_list *actors, carom_error *error) {
    if (!CAROM_RESERVE(&world->allocator, &world->found_actors, world->altered.count))
        return CAROM_FAIL_MEMORY(error);
    world->found_actors.count = 0;
    for (size_t i = 0; i < world->altered.count; i++) {
        uint32_t slot = world->altered.items[i];
        carom_set_flag(carom_body_at(world, slot), CAROM_IS_ALTERED, false);
        if (carom_is(carom_body_at(world, slot), CAROM_IS_ALIVE))
            world->found_actors.items[world->found_actors.count++] = carom_handle_at(world, slot);
    }
    world->altered.count = 0;
    *actors = (carom_actor_list){world->found_actors.items, world->found_actors.count};
    return CAROM_OK;
}

/// Fills `found_points`. False when out of memory.
static bool find_corners(carom_world *world, uint32_t slot) {
    uint32_t index = carom_extras_at(world, slot)->last_mover;
    const carom_mover *mover = index < world->last_movers ? &world->movers.items[index] : NULL;
    world->found_points.count = 0;
    if (!mover || mover->id != carom_body_at(world, slot)->id) return true;
    for (size_t i = 1; i + 1 < mover->path.count; i++)
        if (!carom_equal(mover->path.items[i].position, mover->path.items[i - 1].position) &&
            !CAROM_APPEND(&world->allocator, &world->found_points, mover->path.items[i].position))
            return false;
    return true;
}

carom_status carom_actor_path(carom_world *world, carom_actor actor, carom_points *corners,
                              carom_error *error) {
    CAROM_TRY(carom_check_handle(world, actor, error));
    if (!find_corners(world, actor.index)) return CAROM_FAIL_MEMORY(error);
    *corners = carom_points_from(world->found_points.items, world->found_points.count);
    return CAROM_OK;
}

carom_status carom_actor_overlapping(carom_world *world, carom_actor actor,
                                     carom_actor_list *others, carom_error *error) {
    CAROM_TRY(carom_check_handle(world, actor, error));
    const carom_body *body = carom_body_at(world, actor.index);
    world->found_actors.count = 0;
    for (size_t i = 0; i < body->links.count; i++) {
        const carom_link *link = &body->links.items[i];
        if (carom_couple_of(world, link)->told &&
            !CAROM_APPEND(&world->allocator, &world->found_actors,
                          carom_handle_at(world, link->other)))
            return CAROM_FAIL_MEMORY(error);
    }
    *others = carom_lend_actors(world);
    return CAROM_OK;
}

/// Lists the contacts that `keeper` holds with `other`, as `asker`, one of the two, sees them.
static bool list_holds(carom_world *world, uint32_t keeper, uint32_t other, uint32_t asker) {
    const carom_holds *holds = &carom_extras_at(world, keeper)->holds;
    for (size_t i = 0; i < holds->count; i++) {
        carom_contact contact = holds->items[i].contact;
        if (holds->items[i].parted ||
            !carom_actor_equal(contact.other, carom_handle_at(world, other)) ||
            !still_touch(world, carom_handle_at(world, keeper), contact.other))
            continue;
        if (asker != keeper) {
            contact.other = carom_handle_at(world, keeper);
            contact.normal = carom_negate(contact.normal);
        }
        if (!CAROM_APPEND(&world->allocator, &world->found_contacts, contact)) return false;
    }
    return true;
}

static bool contact_precedes(const void *world, const void *first, const void *second) {
    const carom_contact *a = first;
    const carom_contact *b = second;
    if (a->other.index != b->other.index)
        return carom_actor_id(world, a->other) < carom_actor_id(world, b->other);
    if (a->normal.y != b->normal.y) return a->normal.y > b->normal.y;
    return a->normal.x != b->normal.x ? a->normal.x < b->normal.x : a->normal.z < b->normal.z;
}

/// Fills `found_contacts`. False when out of memory.
static bool find_contacts(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    world->found_contacts.count = 0;
    for (size_t i = 0; i < body->links.count; i++) {
        uint32_t other = body->links.items[i].other;
        if (body->links.items[i].response != CAROM_BLOCK) continue;
        // When both were blocked, both hold the contact; it is listed once.
        size_t before = world->found_contacts.count;
        if (!list_holds(world, slot, other, slot) ||
            (world->found_contacts.count == before && !list_holds(world, other, slot, slot)))
            return false;
    }
    carom_sort(world->found_contacts.items, world->found_contacts.count, sizeof(carom_contact),
               contact_precedes, world);
    return true;
}

carom_status carom_actor_contacts(carom_world *world, carom_actor actor,
                                  carom_contact_list *contacts, carom_error *error) {
    CAROM_TRY(carom_check_handle(world, actor, error));
    if (!find_contacts(world, actor.index)) return CAROM_FAIL_MEMORY(error);
    *contacts = (carom_contact_list){world->found_contacts.items, world->found_contacts.count};
    return CAROM_OK;
}

carom_status carom_actor_get_travel(carom_world *world, carom_actor actor,
                                    carom_actor_travel *travel, carom_error *error) {
    const carom_body *body = carom_body_of(world, actor);
    if (!body) return carom_check_handle(world, actor, error);
    world->found_contacts.count = world->found_points.count = 0;
    if (carom_is(body, CAROM_IS_DYNAMIC) &&
        !(find_contacts(world, actor.index) && find_corners(world, actor.index)))
        return CAROM_FAIL_MEMORY(error);
    const carom_detail *detail = carom_detail_at(world, actor.index);
    const carom_footing *footing = &carom_extras_at(world, actor.index)->footing;
    bool stands =
        !carom_actor_is_null(footing->ground) && still_touch(world, actor, footing->ground);
    // Member by member, since clearing the whole struct first takes as long as all the rest.
    travel->id = body->id;
    travel->alive = carom_is(body, CAROM_IS_ALIVE);
    travel->enabled = carom_is(body, CAROM_IS_ENABLED);
    travel->coasting = carom_is(body, CAROM_IS_ALIVE | CAROM_IS_STEADY);
    travel->transform.position = body->position;
    travel->transform.rotation = detail->rotation;
    travel->transform.scale = detail->scale;
    travel->velocity = body->velocity;
    travel->ground = stands ? footing->ground : (carom_actor){0};
    travel->ground_normal = stands ? footing->ground_normal : CAROM_VEC_ZERO;
    travel->contacts =
        (carom_contact_list){world->found_contacts.items, world->found_contacts.count};
    travel->corners = world->found_points.items;
    travel->corner_count = world->found_points.count;
    return CAROM_OK;
}
