// A tree over a changing set of boxes. Each belongs to an item: a small integer that the caller
// chooses. Searches see every change at once; they only read, allocate nothing, and may run on any
// number of threads between changes. Touching a box counts.
#pragma once
#include "bvh/visit.h"

typedef struct carom_dynamic_tree carom_dynamic_tree;

/// NULL when out of memory.
carom_dynamic_tree *carom_dynamic_tree_create(const carom_allocator *allocator);
/// Accepts NULL.
void carom_dynamic_tree_destroy(carom_dynamic_tree *tree);

/// Makes room in `to` for a copy of `from`. False when out of memory. Either way `to` keeps what it
/// holds.
bool carom_dynamic_tree_reserve_copy(carom_dynamic_tree *to, const carom_dynamic_tree *from);
/// Makes `to` the same as `from`, which is another tree. There must be room.
void carom_dynamic_tree_copy(carom_dynamic_tree *to, const carom_dynamic_tree *from);

/// Adds an item that is not in the tree. False, with nothing changed, when out of memory.
bool carom_dynamic_tree_insert(carom_dynamic_tree *tree, uint32_t item, carom_bounds box);
/// Gives an item a new box, near its old one or far away. Cannot fail.
void carom_dynamic_tree_move(carom_dynamic_tree *tree, uint32_t item, carom_bounds box);
/// Cannot fail.
void carom_dynamic_tree_remove(carom_dynamic_tree *tree, uint32_t item);
/// New items wait in a list that every search scans. This moves them into the tree, so call it
/// before a batch of searches. Out of memory, it leaves the tree right but slower.
void carom_dynamic_tree_commit(carom_dynamic_tree *tree);
/// Moves every item back to that list, where a change costs almost nothing, until the next commit.
void carom_dynamic_tree_flatten(carom_dynamic_tree *tree);

size_t carom_dynamic_tree_count(const carom_dynamic_tree *tree);
/// The item of a tree whose count is 1.
uint32_t carom_dynamic_tree_only_item(const carom_dynamic_tree *tree);

/// As `carom_dynamic_tree_query` for each box, in no order, but several times faster: it works on
/// some while it waits for the memory of others.
bool carom_dynamic_tree_query_many(const carom_dynamic_tree *tree, const carom_bounds *boxes,
                                   size_t count, carom_visit_pairs visit, void *context);

/// Reports at least each item whose box, and every enclosing node's, is admitted. `visit` cannot
/// end this.
void carom_dynamic_tree_sift(const carom_dynamic_tree *tree, carom_admit_box admit,
                             carom_visit_item visit, void *context);

// The searches and the check are as their namesakes in tree.h. A query's box may be infinite.
bool carom_dynamic_tree_query(const carom_dynamic_tree *tree, carom_bounds box,
                              carom_visit_item visit, void *context);
double carom_dynamic_tree_cast(const carom_dynamic_tree *tree, carom_bounds box, carom_vec delta,
                               double limit, carom_visit_nearer visit, void *context);
void carom_dynamic_tree_walk(const carom_dynamic_tree *tree, carom_visit_node visit, void *context);
const char *carom_dynamic_tree_validate(const carom_dynamic_tree *tree);
