// The overlaps between roamers, whose pairs come from the join and not from links.
#pragma once
#include "world/state.h"

/// Raises their begins and ends, and links each pair that has one. Every roamer must have its
/// outline for the tick. False when out of memory.
bool carom_join_roamers(carom_world *world);
