// Finding where overlaps begin and end: after a change, and along the paths of a pass.
#pragma once
#include "world/state.h"

/// Stages a begin or an end for each of the actor's pairs whose state is out of date. Its links
/// must be up to date. Out of memory, it returns false and may be called again.
bool carom_overlaps_settle(carom_world *world, uint32_t slot);

/// Raises the begins and ends of every pair with a moving actor. False when
/// out of memory.
bool carom_overlaps_follow(carom_world *world);
