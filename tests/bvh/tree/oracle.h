// Random boxes and searches that favour the hard cases, and brute force to judge the answers.
#pragma once
#include "bvh/tree/internal.h"
#include "bvh/tree/kernels.h"
#include "support/test.h"

enum { SCENE_ROOM = 3000 };

typedef enum {
    LAYOUT_GRID, ///< Whole coordinates, so that exact touches are common.
    LAYOUT_CLOUD,
    LAYOUT_PLANE,
    LAYOUT_LINE,
    LAYOUT_HEAP,  ///< Every box the same.
    LAYOUT_SIZES, ///< From 1 cm to 1 km, and a few that reach far down.
    LAYOUT_EDGE,  ///< Astride the edge of the world.
    LAYOUT_TINY,
    LAYOUT_COUNT
} layout;

typedef struct {
    test_rng rng;
    layout layout;
    uint32_t count;
    carom_bounds boxes[SCENE_ROOM];
    bool present[SCENE_ROOM];
    const carom_tree *tree; ///< What is searched: this, or else `dynamic`.
    const carom_dynamic_tree *dynamic;
} scene;

/// An empty scene whose layout follows from the seed. Release it with `free`.
scene *scene_create(uint64_t seed, uint32_t count);
carom_bounds scene_random_box(scene *s);
/// Each runs one random search, and fails if it misses an item or reports one far out of reach.
void check_query(scene *s);
void check_query_many(scene *s);
void check_cast(scene *s);
void check_nearest(scene *s);

/// The instruction sets that this machine has, by turns.
const carom_kernels *kernels_for(uint64_t turn);
/// The depth of the deepest node, and the nodes that a search for `point` would enter.
typedef struct {
    carom_vec point;
    int depth;
    size_t entered;
} tree_stats;

void tree_stats_node(void *context, carom_bounds box, int depth);
