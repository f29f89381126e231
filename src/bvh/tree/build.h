// Builds nodes over many entries at once, by the surface area heuristic.
#pragma once
#include "bvh/tree/nodes.h"

/// Puts `entries` under the SAH root of empty nodes, and reorders them. Out of memory, it
/// returns false and leaves the nodes empty.
bool carom_nodes_build(carom_nodes *nodes, carom_entry *entries, size_t count);
