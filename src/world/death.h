// Destroying actors, by request or when their time is up.
#pragma once
#include "world/state.h"

/// Destroys the actors whose lifetimes have run out.
void carom_expire(carom_world *world);
/// Asks for the memory of some of the destroyed, from `first` on, and returns how many.
uint32_t carom_dead_fetch(const carom_world *world, uint32_t first);
/// The seconds that the actor has left, or had when it was destroyed; 0 if they ran out.
double carom_lifetime_of(const carom_world *world, uint32_t slot);
/// Whether it is alive, and its lifetime lasts until `time`. An actor is destroyed only at the end
/// of a tick, but meets nothing new after its time is up.
bool carom_lives_at(const carom_world *world, carom_actor actor, double time);
