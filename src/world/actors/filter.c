#include "world/actors/filter.h"
#include "world/actors/family.h"

bool carom_list_covers(const carom_actors *actors, carom_actor_list list, uint32_t slot) {
    for (; list.count > 0 && slot != CAROM_NO_SLOT; slot = carom_parent_of(actors, slot))
        for (size_t i = 0; i < list.count; i++)
            if (carom_actor_equal(list.items[i], carom_handle_at(actors, slot))) return true;
    return false;
}

bool carom_ignores(const carom_actors *actors, uint32_t a, uint32_t b) {
    const carom_extras *extras = carom_extras_at(actors, a);
    return carom_list_covers(actors, (carom_actor_list){extras->ignore.items, extras->ignore.count},
                             b);
}

/// Says what keeps the pair from colliding, or CAROM_WHY_APART if nothing does.
static carom_why_reason filter_pair(const carom_actors *actors, uint32_t a, uint32_t b,
                                    carom_response *response) {
    const carom_body *first = carom_body_at(actors, a);
    const carom_body *second = carom_body_at(actors, b);
    uint32_t both = first->flags & second->flags;
    uint32_t either = first->flags | second->flags;
    if (!(both & CAROM_IS_ALIVE)) return CAROM_WHY_DESTROYED;
    if (!(both & CAROM_IS_ENABLED)) return CAROM_WHY_DISABLED;
    if (!(either & CAROM_IS_DYNAMIC)) return CAROM_WHY_BOTH_STATIC;
    if ((either & CAROM_IS_CHILD) && carom_root_of(actors, a) == carom_root_of(actors, b))
        return CAROM_WHY_FAMILY;

    carom_response mine = carom_response_to(first->collision, second->layer);
    carom_response theirs = carom_response_to(second->collision, first->layer);
    *response = mine < theirs ? mine : theirs;
    if (*response == CAROM_IGNORE) return CAROM_WHY_IGNORED;
    if (!(both & CAROM_IS_COLLIDABLE)) return CAROM_WHY_UNSUPPORTED;
    if (!(either & CAROM_NEEDS_FULL_FILTER)) return CAROM_WHY_APART;

    if (carom_ignores(actors, a, b) || carom_ignores(actors, b, a)) return CAROM_WHY_IGNORED;
    if (carom_is_trigger_child(first) || carom_is_trigger_child(second)) *response = CAROM_OVERLAP;
    if (*response == CAROM_BLOCK && !carom_can_be_blocked(first) && !carom_can_be_blocked(second))
        return CAROM_WHY_IGNORED;
    return CAROM_WHY_APART;
}

carom_response carom_pair_response(const carom_actors *actors, uint32_t a, uint32_t b,
                                   carom_why_reason *reason) {
    carom_response response = CAROM_IGNORE;
    carom_why_reason found = filter_pair(actors, a, b, &response);
    if (reason) *reason = found;
    return found == CAROM_WHY_APART ? response : CAROM_IGNORE;
}
