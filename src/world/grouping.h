// Grouping movers into islands, and moving those in parallel.
#pragma once
#include "world/state.h"

/// Moves each island that has a mover without a sound path: of pushers, or else of all the rest.
/// It leaves in `unlinked` those whose fat boxes grew. False when out of memory.
bool carom_move_islands(carom_world *world, bool pushers);
