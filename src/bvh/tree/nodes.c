#include "bvh/tree/nodes.h"
#include "base/error.h"
#include "base/memory.h"
#include "bvh/tree/kernels.h"

static bool resize(carom_nodes *nodes, size_t capacity) {
    if (capacity >= CAROM_ITEM_BIT / CAROM_LANES || capacity >= SIZE_MAX / sizeof(carom_node))
        return false;
    carom_node *at = carom_aligned_resize(&nodes->allocator, nodes->at, nodes->touched * sizeof *at,
                                          capacity * sizeof *at);
    if (!at) return false;
    nodes->at = at;
    nodes->capacity = (uint32_t)capacity;
    return true;
}

bool carom_nodes_init(carom_nodes *nodes, const carom_allocator *allocator, size_t capacity) {
    *nodes = (carom_nodes){.allocator = carom_allocator_or_default(allocator),
                           .kernels = carom_kernels_best()};
    if (!resize(nodes, capacity + CAROM_ROOTS)) return false;
    carom_nodes_clear(nodes);
    return true;
}

void carom_nodes_release(carom_nodes *nodes) {
    carom_aligned_free(&nodes->allocator, nodes->at);
}

void carom_nodes_clear(carom_nodes *nodes) {
    nodes->count = nodes->touched = 0;
    for (int root = 0; root < CAROM_ROOTS; root++)
        carom_nodes_add(nodes, root == CAROM_RADIX_ROOT, NULL, 0);
}

bool carom_nodes_reserve(carom_nodes *nodes, size_t wanted) {
    size_t grown = (size_t)nodes->capacity + nodes->capacity / 4;
    return wanted <= nodes->capacity || resize(nodes, wanted > grown ? wanted : grown);
}

void carom_nodes_trim(carom_nodes *nodes) {
    if (nodes->touched < nodes->capacity) (void)resize(nodes, nodes->touched);
}

void carom_node_clear(carom_node *node) {
    for (int face = 0; face < 6; face++)
        node->halves[face][0] = node->halves[face][1] =
            carom_float4_splat(face < 3 ? INFINITY : -INFINITY);
    for (unsigned lane = 0; lane < CAROM_LANES; lane++) node->children[lane] = CAROM_ITEM_BIT;
    node->used = 0;
}

size_t carom_node_entries(const carom_node *node, carom_entry entries[CAROM_LANES]) {
    size_t count = 0;
    for (unsigned rest = node->used; rest; rest &= rest - 1) {
        unsigned lane = carom_first_lane(rest);
        entries[count++] = carom_entry_of(carom_lane_box(node, lane), node->children[lane]);
    }
    return count;
}

void carom_nodes_fill(carom_nodes *nodes, uint32_t node, const carom_entry *entries, size_t count) {
    carom_node_clear(&nodes->at[node]);
    for (unsigned lane = 0; lane < count; lane++) carom_nodes_put(nodes, node, lane, entries[lane]);
}

uint32_t carom_nodes_add(carom_nodes *nodes, uint32_t level, const carom_entry *entries,
                         size_t count) {
    CAROM_ASSERT(nodes->count < nodes->capacity);
    uint32_t node = nodes->first_free;
    if (nodes->count++ == nodes->touched) {
        node = nodes->touched++;
    } else {
        nodes->first_free = nodes->at[node].slot;
    }
    nodes->at[node].slot = CAROM_NOWHERE;
    nodes->at[node].level = level;
    carom_nodes_fill(nodes, node, entries, count);
    return node;
}

void carom_nodes_free(carom_nodes *nodes, uint32_t node) {
    nodes->at[node].used = 0;
    nodes->at[node].slot = nodes->first_free;
    nodes->first_free = node;
    nodes->count--;
}

static void walk(const carom_nodes *nodes, const carom_node *node, int depth,
                 carom_visit_node visit, void *context) {
    visit(context, carom_box_bounds(carom_node_box(node)), depth);
    for (unsigned lane = 0; lane < CAROM_LANES; lane++) {
        uint32_t child = node->children[lane];
        if (!(child & CAROM_ITEM_BIT)) walk(nodes, &nodes->at[child], depth + 1, visit, context);
    }
}

void carom_nodes_walk(const carom_nodes *nodes, carom_visit_node visit, void *context) {
    for (const carom_node *root = nodes->at; root < nodes->at + CAROM_ROOTS; root++)
        if (root->used) walk(nodes, root, 0, visit, context);
}

typedef struct {
    size_t nodes, items;
} tally;

static const char *validate_lane(const carom_nodes *nodes, uint32_t slot, tally *seen) {
    const carom_node *node = &nodes->at[slot / CAROM_LANES];
    unsigned lane = slot % CAROM_LANES;
    uint32_t child = node->children[lane];
    carom_box box = carom_lane_box(node, lane);
    if (!(node->used >> lane & 1)) {
        bool blank = carom_box_equal(box, carom_box_empty()) && child == CAROM_ITEM_BIT;
        return blank ? NULL : "an empty lane is not blank";
    }
    if (child & CAROM_ITEM_BIT) {
        seen->items++;
        bool lost = nodes->slots && nodes->slots[child & ~CAROM_ITEM_BIT] != slot;
        return lost ? "an item is not in its slot" : NULL;
    }
    if (child >= nodes->touched) return "a child is not a node";
    const carom_node *below = &nodes->at[child];
    if (below->slot != slot) return "a node does not know its parent";
    if (!below->level != !node->level) return "a node is in the wrong tree";
    if (!(below->used & (below->used - 1))) return "a node has fewer than two children";
    if (!carom_box_equal(box, carom_node_box(below))) return "a box does not fit its children";
    seen->nodes++;
    const char *fault = NULL;
    for (unsigned i = 0; i < CAROM_LANES && !fault; i++)
        fault = validate_lane(nodes, child * CAROM_LANES + i, seen);
    return fault;
}

const char *carom_nodes_validate(const carom_nodes *nodes, size_t items) {
    tally seen = {.nodes = CAROM_ROOTS};
    for (uint32_t slot = 0; slot < CAROM_ROOTS * CAROM_LANES; slot++) {
        if (nodes->at[slot / CAROM_LANES].slot != CAROM_NOWHERE) return "a root has a parent";
        const char *fault = validate_lane(nodes, slot, &seen);
        if (fault) return fault;
    }
    if (seen.items != items) return "the count of items is wrong";
    if (seen.nodes != nodes->count) return "the count of nodes is wrong";
    uint32_t next = nodes->first_free;
    for (uint32_t i = nodes->count; i < nodes->touched; i++, next = nodes->at[next].slot)
        if (next >= nodes->touched || nodes->at[next].used) return "the free list is broken";
    return NULL;
}
