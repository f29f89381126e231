// A tree packed from leaves that come in an order of space, as a sweep and prune leaves them. Node
// `i` of a level holds the few from `i * CAROM_FANOUT` of the level below, so it stores only boxes.
#pragma once
#include "base/memory.h"
#include "bvh/box.h"

enum { CAROM_FANOUT = 8, CAROM_MOST_LEVELS = 12 };

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_box) boxes; ///< The caller appends the leaves'. The other levels follow them.
    uint32_t starts[CAROM_MOST_LEVELS]; ///< Of each level. The last is one node's children.
    int top;
} carom_packed_tree;

/// Adds the levels above the leaves. False when out of memory.
bool carom_packed_tree_finish(carom_packed_tree *tree, const carom_allocator *allocator);
/// Visits the place of each leaf that touches the box.
void carom_packed_tree_query(const carom_packed_tree *tree, carom_box box,
                             void (*visit)(void *context, uint32_t leaf), void *context);
