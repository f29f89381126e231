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
