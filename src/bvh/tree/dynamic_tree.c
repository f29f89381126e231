// New items wait in a plain list until the next commit. If they outnumber the rest, that builds one
// tree of everything by the surface area heuristic. Otherwise they go in the radix tree, as does
// any item that moves. Neither tree decays, so there is no other rebuild.
#include "bvh/tree/build.h"
#include "bvh/tree/edit.h"
#include "bvh/tree/internal.h"
#include "bvh/tree/kernels.h"

enum {
    SPARE_NODES = 16,      ///< Enough for a split at every level.
    FEWEST_TO_REBUILD = 64 ///< Fewer pending items than this are always inserted one by one.
};

carom_dynamic_tree *carom_dynamic_tree_create(const carom_allocator *allocator) {
    carom_dynamic_tree *tree = carom_allocate(allocator, 1, sizeof *tree);
    if (tree && carom_nodes_init(&tree->nodes, allocator, 0)) return tree;
    carom_free(allocator, tree);
    return NULL;
}

void carom_dynamic_tree_destroy(carom_dynamic_tree *tree) {
    if (!tree) return;
    const carom_allocator *allocator = &tree->nodes.allocator;
    carom_free(allocator, tree->pending.items);
    carom_free(allocator, tree->nodes.slots);
    carom_nodes_release(&tree->nodes);
    carom_free(allocator, tree);
}

static bool reserve_slots(carom_dynamic_tree *tree, size_t count) {
    carom_nodes *nodes = &tree->nodes;
    return count <= tree->slot_capacity ||
           carom_grow(&nodes->allocator, &nodes->slots, &tree->slot_capacity, count,
                      sizeof *nodes->slots);
}

bool carom_dynamic_tree_reserve_copy(carom_dynamic_tree *to, const carom_dynamic_tree *from) {
    return carom_nodes_reserve(&to->nodes, from->nodes.touched) &&
           reserve_slots(to, from->slot_count) &&
           CAROM_RESERVE(&to->nodes.allocator, &to->pending, from->pending.count);
}

void carom_dynamic_tree_copy(carom_dynamic_tree *to, const carom_dynamic_tree *from) {
    to->nodes.count = from->nodes.count;
    to->nodes.touched = from->nodes.touched;
    to->nodes.first_free = from->nodes.first_free;
    to->in_nodes = from->in_nodes;
    to->slot_count = from->slot_count;
    to->pending.count = from->pending.count;
    memcpy(to->nodes.at, from->nodes.at, from->nodes.touched * sizeof(carom_node));
    if (from->slot_count > 0)
        memcpy(to->nodes.slots, from->nodes.slots, from->slot_count * sizeof(uint32_t));
    if (from->pending.count > 0)
        memcpy(to->pending.items, from->pending.items, from->pending.count * sizeof(carom_entry));
}

static carom_entry entry_of(uint32_t item, carom_bounds box) {
    return carom_entry_of(carom_box_around(box), item | CAROM_ITEM_BIT);
}

static void set_pending(carom_dynamic_tree *tree, size_t position, carom_entry entry) {
    tree->pending.items[position] = entry;
    tree->nodes.slots[entry.child & ~CAROM_ITEM_BIT] = (uint32_t)position | CAROM_ITEM_BIT;
}

bool carom_dynamic_tree_insert(carom_dynamic_tree *tree, uint32_t item, carom_bounds box) {
    if (!reserve_slots(tree, (size_t)item + 1) ||
        !CAROM_RESERVE(&tree->nodes.allocator, &tree->pending, tree->pending.count + 1))
        return false;
    if (item >= tree->slot_count) tree->slot_count = (size_t)item + 1;
    set_pending(tree, tree->pending.count++, entry_of(item, box));
    return true;
}

static bool reserve_spare(carom_nodes *nodes) {
    size_t wanted = (size_t)nodes->count + SPARE_NODES;
    return wanted <= nodes->capacity || carom_nodes_reserve(nodes, wanted);
}

void carom_dynamic_tree_move(carom_dynamic_tree *tree, uint32_t item, carom_bounds box) {
    carom_nodes *nodes = &tree->nodes;
    uint32_t slot = nodes->slots[item];
    carom_entry entry = entry_of(item, box);
    if (slot & CAROM_ITEM_BIT) {
        tree->pending.items[slot & ~CAROM_ITEM_BIT] = entry;
    } else {
        (void)reserve_spare(nodes); // Without it, only the shape of the tree suffers.
        carom_nodes_move(nodes, slot, entry);
    }
}

void carom_dynamic_tree_remove(carom_dynamic_tree *tree, uint32_t item) {
    uint32_t slot = tree->nodes.slots[item];
    if (slot & CAROM_ITEM_BIT) {
        set_pending(tree, slot & ~CAROM_ITEM_BIT, tree->pending.items[--tree->pending.count]);
    } else {
        carom_nodes_remove(&tree->nodes, slot);
        tree->in_nodes--;
    }
}

size_t carom_dynamic_tree_count(const carom_dynamic_tree *tree) {
    return tree->in_nodes + tree->pending.count;
}

void carom_dynamic_tree_flatten(carom_dynamic_tree *tree) {
    if (!CAROM_RESERVE(&tree->nodes.allocator, &tree->pending, carom_dynamic_tree_count(tree)))
        return;
    for (uint32_t node = 0; node < tree->nodes.touched; node++) {
        carom_entry entries[CAROM_LANES];
        size_t count = carom_node_entries(&tree->nodes.at[node], entries);
        for (size_t i = 0; i < count; i++)
            if (entries[i].child & CAROM_ITEM_BIT)
                set_pending(tree, tree->pending.count++, entries[i]);
    }
    carom_nodes_clear(&tree->nodes);
    tree->in_nodes = 0;
}

static void rebuild(carom_dynamic_tree *tree) {
    carom_dynamic_tree_flatten(tree);
    if (tree->in_nodes > 0) return;
    size_t count = tree->pending.count;
    if (carom_nodes_build(&tree->nodes, tree->pending.items, count)) {
        tree->in_nodes = count;
        CAROM_RELEASE(&tree->nodes.allocator, &tree->pending);
    } else {
        for (size_t i = 0; i < count; i++) set_pending(tree, i, tree->pending.items[i]);
    }
}

void carom_dynamic_tree_commit(carom_dynamic_tree *tree) {
    if (tree->pending.count == 0) return;
    // Moving items settle at four or five to a node, so with this much room they do not allocate.
    if (!carom_nodes_reserve(&tree->nodes, carom_dynamic_tree_count(tree) * 2 / 7)) return;
    if (tree->pending.count >= FEWEST_TO_REBUILD && tree->pending.count > tree->in_nodes)
        rebuild(tree);
    while (tree->pending.count > 0 && reserve_spare(&tree->nodes)) {
        carom_nodes_insert(&tree->nodes, tree->pending.items[--tree->pending.count]);
        tree->in_nodes++;
    }
}

/// Makes a node of the pending items from `first` on, for the kernels to search.
static void pending_node(const carom_dynamic_tree *tree, size_t first, carom_node *node) {
    carom_node_clear(node);
    for (unsigned lane = 0; lane < CAROM_LANES && first + lane < tree->pending.count; lane++)
        carom_lane_set(node, lane, tree->pending.items[first + lane]);
}

// Searches of the trees are short, so these two are kept out of their way.
static __attribute__((noinline)) bool query_pending(const carom_dynamic_tree *tree,
                                                    const carom_bounds *box, carom_visit_item visit,
                                                    void *context) {
    carom_box probe = carom_box_around(*box);
    const carom_entry *entry = tree->pending.items;
    for (size_t left = tree->pending.count; left > 0; left--, entry++)
        if (carom_boxes_touch(entry->box, probe) && !visit(context, entry->child & ~CAROM_ITEM_BIT))
            return false;
    return true;
}

static __attribute__((noinline)) double cast_pending(const carom_dynamic_tree *tree,
                                                     const carom_bounds *box,
                                                     const carom_vec *delta, double limit,
                                                     carom_visit_nearer visit, void *context) {
    const carom_nodes *nodes = &tree->nodes;
    for (size_t first = 0; first < tree->pending.count; first += CAROM_LANES) {
        carom_node node;
        pending_node(tree, first, &node);
        limit = nodes->kernels->cast(nodes->at, &node, box, delta, limit, visit, context);
    }
    return limit;
}

bool carom_dynamic_tree_query(const carom_dynamic_tree *tree, carom_bounds box,
                              carom_visit_item visit, void *context) {
    if (tree->pending.count > 0 && !query_pending(tree, &box, visit, context)) return false;
    if (tree->in_nodes == 0) return true;
    const carom_nodes *nodes = &tree->nodes;
    const carom_node *sah = &nodes->at[CAROM_SAH_ROOT], *radix = &nodes->at[CAROM_RADIX_ROOT];
    return nodes->kernels->query(nodes->at, sah->used ? sah : radix,
                                 sah->used && radix->used ? CAROM_RADIX_ROOT : CAROM_NOWHERE, &box,
                                 visit, context);
}

static void sift(const carom_node *nodes, const carom_node *node, carom_admit_box admit,
                 carom_visit_item visit, void *context) {
    for (unsigned lanes = node->used; lanes; lanes &= lanes - 1) {
        unsigned lane = carom_first_lane(lanes);
        uint32_t child = node->children[lane];
        if (!admit(context, carom_box_bounds(carom_lane_box(node, lane)))) continue;
        if (child & CAROM_ITEM_BIT)
            visit(context, child & ~CAROM_ITEM_BIT);
        else
            sift(nodes, &nodes[child], admit, visit, context);
    }
}

void carom_dynamic_tree_sift(const carom_dynamic_tree *tree, carom_admit_box admit,
                             carom_visit_item visit, void *context) {
    for (size_t i = 0; i < tree->pending.count; i++)
        visit(context, tree->pending.items[i].child & ~CAROM_ITEM_BIT);
    for (int root = 0; root < CAROM_ROOTS; root++)
        sift(tree->nodes.at, &tree->nodes.at[root], admit, visit, context);
}

uint32_t carom_dynamic_tree_only_item(const carom_dynamic_tree *tree) {
    if (tree->pending.count > 0) return tree->pending.items[0].child & ~CAROM_ITEM_BIT;
    const carom_node *root = tree->nodes.at;
    while (!root->used) root++;
    return root->children[carom_first_lane(root->used)] & ~CAROM_ITEM_BIT;
}

typedef struct {
    carom_visit_pairs visit;
    void *context;
    uint32_t box;
} one_of_many;

static bool report_pair(void *context, uint32_t item) {
    const one_of_many *one = context;
    return one->visit(one->context, &one->box, &item, 1);
}

bool carom_dynamic_tree_query_many(const carom_dynamic_tree *tree, const carom_bounds *boxes,
                                   size_t count, carom_visit_pairs visit, void *context) {
    const carom_nodes *nodes = &tree->nodes;
    if (tree->pending.count == 0)
        return tree->in_nodes == 0 ||
               nodes->kernels->query_many(nodes->at, boxes, count, visit, context);
    for (one_of_many one = {visit, context, 0}; one.box < count; one.box++)
        if (!carom_dynamic_tree_query(tree, boxes[one.box], report_pair, &one)) return false;
    return true;
}

double carom_dynamic_tree_cast(const carom_dynamic_tree *tree, carom_bounds box, carom_vec delta,
                               double limit, carom_visit_nearer visit, void *context) {
    if (tree->pending.count > 0) limit = cast_pending(tree, &box, &delta, limit, visit, context);
    if (tree->in_nodes == 0) return limit;
    const carom_nodes *nodes = &tree->nodes;
    for (const carom_node *root = nodes->at; root < nodes->at + CAROM_ROOTS; root++)
        if (root->used)
            limit = nodes->kernels->cast(nodes->at, root, &box, &delta, limit, visit, context);
    return limit;
}

void carom_dynamic_tree_walk(const carom_dynamic_tree *tree, carom_visit_node visit,
                             void *context) {
    carom_nodes_walk(&tree->nodes, visit, context);
    for (size_t first = 0; first < tree->pending.count; first += CAROM_LANES) {
        carom_node node;
        pending_node(tree, first, &node);
        visit(context, carom_box_bounds(carom_node_box(&node)), 0);
    }
}

const char *carom_dynamic_tree_validate(const carom_dynamic_tree *tree) {
    for (size_t i = 0; i < tree->pending.count; i++)
        if (tree->nodes.slots[tree->pending.items[i].child & ~CAROM_ITEM_BIT] !=
            (i | CAROM_ITEM_BIT))
            return "a pending item is not in its slot";
    return carom_nodes_validate(&tree->nodes, tree->in_nodes);
}
