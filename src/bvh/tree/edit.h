// Changes to nodes, one item at a time. None allocates.
//
// The radix tree orders items by the Morton codes of their centres: each of its nodes spans a run
// of their bits, so each lane has a cell of space to itself. The shape of the tree
// follows from where the items are, and not from how they came there, so it never decays. No cell
// is stored: the centre of a lane's box is always among its items' centres, and so inside its cell.
// Only speed depends on the cells. Searches go by the boxes.
#pragma once
#include "bvh/tree/nodes.h"

/// The room, in nodes, that an insertion needs. The tree keeps its shape best with more.
enum { CAROM_NODES_TO_INSERT = 2 };

void carom_nodes_insert(carom_nodes *nodes, carom_entry entry);
void carom_nodes_remove(carom_nodes *nodes, uint32_t slot);
/// With no room for an insertion, the item takes its new box where it is.
void carom_nodes_move(carom_nodes *nodes, uint32_t slot, carom_entry entry);
