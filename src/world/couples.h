// Making and ending the links between actors. Each linked pair has one couple, which holds its
// state, and a link in each actor's list. A couple keeps its number for as long as it lasts.
#pragma once
#include "world/state.h"

static inline carom_couple *carom_couple_of(const carom_world *world, const carom_link *link) {
    return &world->couples.items[link->couple];
}

/// False, with nothing changed, when out of memory.
bool carom_couple_add(carom_world *world, uint32_t a, uint32_t b, carom_response response);
/// The last link of each actor takes the place of the one removed.
void carom_couple_remove(carom_world *world, uint32_t number);
void carom_couple_set_response(carom_world *world, carom_couple *couple, carom_response response);
/// NULL if the two are not linked. It looks at the couple `hint` first.
carom_couple *carom_couple_find(const carom_world *world, uint32_t a, uint32_t b, uint32_t hint);
/// Orders the actor's links by the others' ids.
void carom_links_sort(carom_world *world, uint32_t slot);
void carom_couples_free(carom_world *world);
