// Links: each actor's list of the others that it may meet soon, with what the pair does then.
#pragma once
#include "world/state.h"

static inline carom_response carom_response_to(carom_collision collision, uint32_t layer) {
    if (collision.block >> layer & 1) return CAROM_BLOCK;
    return collision.overlap >> layer & 1 ? CAROM_OVERLAP : CAROM_IGNORE;
}

/// What the pair does when it meets. If that is nothing, `reason` says why; it may be NULL.
carom_response carom_pair_response(const carom_world *world, uint32_t a, uint32_t b,
                                   carom_why_reason *reason);
/// Whether the list names the actor or one of its ancestors.
bool carom_list_covers(const carom_world *world, carom_actor_list list, uint32_t slot);
/// Whether the `ignore` list of `a` covers `b`.
bool carom_ignores(const carom_world *world, uint32_t a, uint32_t b);

static inline carom_link *carom_link_twin(const carom_world *world, const carom_link *link) {
    return &carom_body_at(world, link->other)->links.items[link->back];
}

static inline void carom_link_set_open(carom_world *world, carom_link *link, bool open) {
    link->open = open;
    carom_link_twin(world, link)->open = open;
}

static inline void carom_link_set_response(carom_world *world, carom_link *link,
                                           carom_response response) {
    link->response = response & 3U;
    carom_link_twin(world, link)->response = response & 3U;
}

/// False, with nothing changed, when out of memory.
bool carom_link_add(carom_world *world, uint32_t a, uint32_t b, carom_response response);
/// Removes both sides. The last link of each actor takes the place of the one removed.
void carom_link_remove(carom_world *world, uint32_t slot, size_t index);
/// The side that `a` holds, or NULL. It looks at `hint` first.
carom_link *carom_link_find(const carom_world *world, uint32_t a, uint32_t b, uint32_t hint);
/// Orders the actor's links by the others' ids.
void carom_links_sort(carom_world *world, uint32_t slot);
/// Wakes all that the actor blocks.
void carom_links_wake(carom_world *world, uint32_t slot);

static inline bool carom_has_blocker(const carom_body *body) {
    for (size_t i = 0; carom_is(body, CAROM_IS_SOLID) && i < body->links.count; i++)
        if (body->links.items[i].response == CAROM_BLOCK) return true;
    return false;
}

static inline bool carom_can_be_blocked(const carom_body *body) {
    return (body->flags & (CAROM_IS_DYNAMIC | CAROM_IS_PUSHER)) == CAROM_IS_DYNAMIC;
}
