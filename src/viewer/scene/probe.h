// Questions about a frame, each answered by a world rebuilt from it.
#pragma once
#include "base/memory.h"
#include "carom/query.h"
#include "record/frame.h"

typedef struct {
    char text[640];
    bool measured; ///< `separation` is set.
    carom_separation separation;
} carom_verdict;

typedef struct {
    carom_bounds box;
    int depth;
} carom_tree_box;

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_tree_box) boxes;
    int depth;     ///< Of the deepest box.
    uint64_t hash; ///< Of the actors that it was built from.
} carom_tree_view;

/// A hash of what it is and where, and not of its id, which one added actor would shift.
uint64_t carom_likeness_of(const carom_frame_actor *actor);
/// Whether the actor `id` is `ancestor`, or one of its children at any remove.
bool carom_is_or_carries(const carom_frame *frame, uint64_t ancestor, uint64_t id);
/// What `world:why` says of a pair.
carom_verdict carom_probe_why(const carom_frame *frame, uint64_t a, uint64_t b);
/// Builds the tree again only if its actors have changed.
void carom_probe_tree(const carom_frame *frame, carom_tree_kind kind, carom_tree_view *tree);
