// Destroying actors, by request or when their time is up.
#pragma once
#include "world/state.h"

/// Destroys the actors whose lifetimes have run out.
void carom_expire(carom_world *world);
