// What trees and indexes hold. Only this folder and its tests look inside.
#pragma once
#include "base/memory.h"
#include "bvh/dynamic_tree.h"
#include "bvh/nodes.h"
#include "bvh/tree.h"

struct carom_tree {
    carom_nodes nodes;
    size_t count;
};

struct carom_dynamic_tree {
    carom_nodes nodes;
    size_t filed;          ///< Items in the nodes.
    size_t place_count;    ///< One more than the greatest item that it has held.
    size_t place_capacity; ///< Of `nodes.places`.
    /// Items inserted since the last tidy. The place of one is its position, with CAROM_ITEM_BIT.
    CAROM_ARRAY(carom_entry) loose;
};
