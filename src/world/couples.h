// Making and ending the links between actors. Each linked pair has one couple, which holds its
// state, and a link in each actor's list. A couple keeps its number for as long as it lasts.
#pragma once
#include "world/state.h"

static inline carom_couple *carom_couple_of(const carom_world *world, const carom_link *link) {
    return &world->couples.items[link->couple];
}

/// Returns its number; or CAROM_NO_COUPLE, with nothing changed, when out of memory.
uint32_t carom_couple_add(carom_world *world, uint32_t a, uint32_t b, carom_response response);
/// Lists the couple in `chases`, due at once, or drops it. A new couple is not listed.
void carom_couple_chase_if_due(carom_world *world, carom_couple *couple, carom_response response);
/// The last link of each actor takes the place of the one removed.
void carom_couple_remove(carom_world *world, uint32_t number);
void carom_couple_set_response(carom_world *world, carom_couple *couple, carom_response response);
/// The number of their couple, or CAROM_NO_COUPLE.
uint32_t carom_couple_between(const carom_world *world, uint32_t a, uint32_t b);
/// NULL if the two are not linked. It looks at the couple `hint` first.
carom_couple *carom_couple_find(const carom_world *world, uint32_t a, uint32_t b, uint32_t hint);
/// Orders the actor's links by the others' ids.
void carom_links_sort(carom_world *world, uint32_t slot);
/// Asks for the memory of some actors, their couples and their neighbours.
void carom_links_fetch(const carom_world *world, const uint32_t *slots, size_t count);
/// A link stays while an event that needs it may be unread.
static inline bool carom_couple_is_needed(const carom_world *world, const carom_couple *couple) {
    return couple->open || couple->told ||
           (carom_is(carom_body_at(world, couple->slots[0]), CAROM_IS_HELD) &&
            carom_is(carom_body_at(world, couple->slots[1]), CAROM_IS_HELD));
}

void carom_couples_free(carom_world *world);
