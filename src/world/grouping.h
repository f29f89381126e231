// Grouping movers into islands, and moving those in parallel.
//
// Each mover claims the space that it is likely to look at in this pass. Its blockers are the
// linked actors in that space, and two movers are on one island if a chain of claims joins them.
// Claims are far smaller than fat boxes, so even a dense crowd falls into small islands. A mover
// that looks outside its claim gets a larger one, and only the island that it is then on moves
// again.
#pragma once
#include "world/state.h"

/// Moves each island that has a mover without a sound path: of pushers, or else of all the rest.
/// If that leaves any actor in `unlinked`, it must be called again once they have their links.
/// False when out of memory.
bool carom_move_islands(carom_world *world, bool pushers);
