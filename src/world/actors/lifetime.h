// The end of an actor: its lifetime, and the list of the destroyed. A destroyed actor keeps its
// slot until its last event has been read.
#pragma once
#include "world/actors/actors.h"

/// `mortals` must have room for one more, and the actor must have extras.
void carom_lifetime_set(carom_actors *actors, carom_clock clock, uint32_t slot, double seconds);
/// The seconds that the actor has left, or had when it was destroyed; 0 if they ran out.
double carom_lifetime_of(const carom_actors *actors, carom_clock clock, uint32_t slot);
/// Whether it is alive, and its lifetime lasts until `time`. An actor is destroyed only at the end
/// of a tick, but meets nothing new after its time is up.
bool carom_lives_at(const carom_actors *actors, carom_clock clock, carom_actor actor, double time);
/// Calls `destroy` for each actor whose lifetime has run out.
void carom_lifetimes_expire(carom_actors *actors, carom_clock clock,
                            void (*destroy)(carom_world *, carom_actor), carom_world *world);

/// Marks the actor as destroyed, and puts it last in the list.
void carom_dead_add(carom_actors *actors, carom_clock clock, uint32_t slot);
/// `previous` is the one before it in the list, or CAROM_NO_SLOT.
void carom_dead_remove(carom_actors *actors, uint32_t previous, uint32_t slot);
