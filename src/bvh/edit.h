// Changes to nodes, one item at a time. A full node splits sideways, as in a B-tree, so that no
// order of insertion makes the tree deep. None of these allocates.
#pragma once
#include "bvh/nodes.h"

/// There must be room for one more node. The tree keeps its shape best with room for a few.
void carom_nodes_insert(carom_nodes *nodes, carom_entry entry);
void carom_nodes_remove(carom_nodes *nodes, uint32_t place);
/// Changes an item's box and leaves it where it is.
void carom_nodes_reshape(carom_nodes *nodes, uint32_t place, carom_box box);
