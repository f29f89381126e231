// Destroying actors, by request or when their time is up.
#pragma once
#include "world/state.h"

/// Destroys the actors whose lifetimes have run out.
void carom_expire(carom_world *world);
/// The seconds that the actor has left, or had when it was destroyed; 0 if they ran out.
double carom_lifetime_of(const carom_world *world, uint32_t slot);
