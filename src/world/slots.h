// The storage of actors, and the flags and boxes that are worked out from their fields.
#pragma once
#include "world/state.h"

/// Makes sure that `first_free` names a slot. False when out of memory.
bool carom_slot_reserve(carom_world *world);
/// Takes the slot that `first_free` names, for an enabled static pivot with the next id.
uint32_t carom_slot_take(carom_world *world);
/// Frees all that the actor owns, and makes its handle stale. It must have no links.
void carom_slot_free(carom_world *world, uint32_t slot);

/// The actor's own extras, made now if it has none. NULL when out of memory.
carom_extras *carom_slot_extras(carom_world *world, uint32_t slot);

/// Brings the flags up to date with the fields.
void carom_slot_classify(carom_world *world, uint32_t slot);
/// Brings the box and girth up to date with the shape, rotation and scale.
void carom_slot_measure(carom_world *world, uint32_t slot);

/// Fails with CAROM_STALE unless the handle can be used.
carom_status carom_check_handle(const carom_world *world, carom_actor actor, carom_error *error);
/// Sorts `found_actors` by id, and lends it out.
carom_actor_list carom_lend_actors(carom_world *world);
