// What fixed and dynamic trees hold. Only this folder and its tests look inside.
#pragma once
#include "base/memory.h"
#include "bvh/dynamic_tree.h"
#include "bvh/tree.h"
#include "bvh/tree/nodes.h"

struct carom_tree {
    carom_nodes nodes;
    size_t count;
};

struct carom_dynamic_tree {
    carom_nodes nodes;
    size_t in_nodes;      ///< How many items are not pending.
    size_t slot_count;    ///< One more than the greatest item that it has held.
    size_t slot_capacity; ///< Of `nodes.slots`.
    /// Items inserted since the last commit. The slot of one is its position, with CAROM_ITEM_BIT.
    CAROM_ARRAY(carom_entry) pending;
};
