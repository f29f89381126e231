// The nodes that fixed and dynamic trees are both made of. A node has eight lanes, each empty or
// holding an item or another node. A lane's box is exactly the union of the boxes below it, and
// every node but a root has at least two lanes in use.
#pragma once
#include "base/aligned.h"
#include "bvh/box.h"
#include "bvh/visit.h"
#include <string.h>

enum { CAROM_LANES = 8, CAROM_ALL_LANES = 0xff };

/// The first nodes are the roots of two trees, either of which may be empty.
enum {
    CAROM_SAH_ROOT,   ///< Of items that were added all at once: see build.h.
    CAROM_RADIX_ROOT, ///< Of items that were added one at a time: see edit.h.
    CAROM_ROOTS
};

/// A child is a node's number, or an item with this bit set.
#define CAROM_ITEM_BIT 0x80000000U
/// A slot is a node's number times CAROM_LANES, plus a lane. This is a root's.
#define CAROM_NOWHERE UINT32_MAX

typedef struct {
    /// The least x, y and z, then the greatest. An empty lane is inside out, so it meets nothing.
    union {
        _Alignas(64) float faces[6][CAROM_LANES];
        carom_float4 halves[6][2];
    };
    uint32_t children[CAROM_LANES];
    uint32_t slot;  ///< Where its parent holds it. In a free node, the next free node.
    uint32_t used;  ///< A bit for each lane.
    uint32_t level; ///< In the radix tree, about its height, from 1; 0 in the SAH tree.
} carom_node;

/// A child and its box, outside any node.
typedef union {
    carom_box box;
    struct {
        float min[3];
        uint32_t child; ///< In a spare component of the box.
    };
} carom_entry;

typedef struct carom_kernels carom_kernels;

typedef struct {
    carom_node *at;
    const carom_kernels *kernels;
    uint32_t count, capacity; ///< Nodes in use, and room.
    uint32_t touched;         ///< No node from here on has been used.
    uint32_t first_free;      ///< Of those before `touched`.
    uint32_t *slots;          ///< By item; NULL if nobody asks where items are.
    carom_allocator allocator;
} carom_nodes;

/// Makes empty roots, with room for `capacity` nodes. False when out of memory.
bool carom_nodes_init(carom_nodes *nodes, const carom_allocator *allocator, size_t capacity);
void carom_nodes_release(carom_nodes *nodes);
/// Leaves only empty roots.
void carom_nodes_clear(carom_nodes *nodes);
/// Makes room for `wanted` nodes in all, which may move them. False when out of memory.
bool carom_nodes_reserve(carom_nodes *nodes, size_t wanted);
/// Gives back the room that was never used, if the allocator agrees.
void carom_nodes_trim(carom_nodes *nodes);
/// A new node holding `entries`, in no parent. There must be room for it.
uint32_t carom_nodes_add(carom_nodes *nodes, uint32_t level, const carom_entry *entries,
                         size_t count);
/// Replaces all that a node holds.
void carom_nodes_fill(carom_nodes *nodes, uint32_t node, const carom_entry *entries, size_t count);
void carom_nodes_free(carom_nodes *nodes, uint32_t node);
void carom_nodes_walk(const carom_nodes *nodes, carom_visit_node visit, void *context);
/// Names the first broken invariant, or returns NULL. The nodes should hold `items` items.
const char *carom_nodes_validate(const carom_nodes *nodes, size_t items);

/// Copies out what a node holds, and returns how many entries that is.
size_t carom_node_entries(const carom_node *node, carom_entry entries[CAROM_LANES]);
void carom_node_clear(carom_node *node);

static inline carom_entry carom_entry_of(carom_box box, uint32_t child) {
    const carom_int4 spare = {0, 0, 0, -1};
    carom_float4 bits = (carom_float4)(carom_int4){0, 0, 0, (int32_t)child};
    return (carom_entry){.box = {carom_float4_select(spare, bits, box.min), box.max}};
}

/// The box without the child's bits, which are not fit for arithmetic.
static inline carom_box carom_entry_box(const carom_entry *entry) {
    const carom_int4 axes = {-1, -1, -1, 0};
    return (carom_box){(carom_float4)((carom_int4)entry->box.min & axes), entry->box.max};
}

static inline unsigned carom_first_lane(unsigned lanes) {
    return (unsigned)__builtin_ctz(lanes);
}

static inline carom_box carom_lane_box(const carom_node *node, unsigned lane) {
    return (carom_box){{node->faces[0][lane], node->faces[1][lane], node->faces[2][lane], 0},
                       {node->faces[3][lane], node->faces[4][lane], node->faces[5][lane], 0}};
}

static inline void carom_lane_set_box(carom_node *node, unsigned lane, carom_box box) {
    for (int axis = 0; axis < 3; axis++) {
        node->faces[axis][lane] = box.min[axis];
        node->faces[axis + 3][lane] = box.max[axis];
    }
}

static inline void carom_lane_set(carom_node *node, unsigned lane, carom_entry entry) {
    carom_lane_set_box(node, lane, entry.box);
    node->children[lane] = entry.child;
    node->used |= 1U << lane;
}

/// Puts an entry in a lane and tells it where it is. Leaves the boxes above as they were.
static inline void carom_nodes_put(carom_nodes *nodes, uint32_t node, unsigned lane,
                                   carom_entry entry) {
    carom_lane_set(&nodes->at[node], lane, entry);
    uint32_t slot = node * CAROM_LANES + lane;
    if (!(entry.child & CAROM_ITEM_BIT)) {
        nodes->at[entry.child].slot = slot;
    } else if (nodes->slots) {
        nodes->slots[entry.child & ~CAROM_ITEM_BIT] = slot;
    }
}

/// The least of each vector's components, side by side.
static inline carom_float4 carom_least_of_each(carom_float4 x, carom_float4 y, carom_float4 z) {
    carom_float4 xy = carom_float4_least(__builtin_shufflevector(x, y, 0, 4, 1, 5),
                                         __builtin_shufflevector(x, y, 2, 6, 3, 7));
    z = carom_float4_least(z, __builtin_shufflevector(z, z, 2, 3, 0, 1));
    return carom_float4_least(__builtin_shufflevector(xy, z, 0, 1, 4, 4),
                              __builtin_shufflevector(xy, z, 2, 3, 5, 5));
}

static inline carom_box carom_node_box(const carom_node *node) {
    carom_float4 least[3], most[3];
    for (int axis = 0; axis < 3; axis++) {
        least[axis] = carom_float4_least(node->halves[axis][0], node->halves[axis][1]);
        most[axis] = -carom_float4_most(node->halves[axis + 3][0], node->halves[axis + 3][1]);
    }
    return (carom_box){carom_least_of_each(least[0], least[1], least[2]),
                       -carom_least_of_each(most[0], most[1], most[2])};
}

/// A bit for each lane that holds a node.
static inline unsigned carom_inner_lanes(const carom_node *node) {
    carom_int4 halves[2];
    memcpy(halves, node->children, sizeof halves);
    return (carom_int4_signs(halves[0]) | carom_int4_signs(halves[1]) << 4) ^ CAROM_ALL_LANES;
}
