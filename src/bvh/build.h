// Builds nodes over many entries at once, by the surface area heuristic.
#pragma once
#include "bvh/nodes.h"

/// Files `entries` under the root, which must be empty, and reorders them. Out of memory, it
/// returns false and leaves the root empty.
bool carom_nodes_build(carom_nodes *nodes, carom_entry *entries, size_t count);
