#include "bvh/tree/edit.h"
#include "bvh/tree/kernels.h"

enum { THIN = CAROM_LANES / 2 }; ///< A node with no more than this looks for one to merge with.

static bool at_most_one(unsigned lanes) {
    return (lanes & (lanes - 1)) == 0;
}

static unsigned count_lanes(unsigned lanes) {
    lanes -= lanes >> 1 & 0x55;
    lanes = (lanes & 0x33) + (lanes >> 2 & 0x33);
    return (lanes + (lanes >> 4)) & 0xf;
}

static carom_entry entry_in(const carom_node *node, unsigned lane) {
    return carom_entry_of(carom_lane_box(node, lane), node->children[lane]);
}

static void add_to(carom_nodes *nodes, uint32_t node, carom_entry entry) {
    carom_nodes_put(nodes, node, carom_first_lane(~nodes->at[node].used), entry);
}

static void clear_lane(carom_node *node, unsigned lane) {
    carom_lane_set_box(node, lane, carom_box_empty());
    node->children[lane] = CAROM_ITEM_BIT;
    node->used &= ~(1U << lane);
}

/// Makes the boxes above `node` fit again.
static void refit(carom_nodes *nodes, const carom_node *node) {
    while (node->slot != CAROM_NOWHERE) {
        carom_node *parent = &nodes->at[node->slot / CAROM_LANES];
        carom_box box = carom_node_box(node);
        if (carom_box_equal(box, carom_lane_box(parent, node->slot % CAROM_LANES))) return;
        carom_lane_set_box(parent, node->slot % CAROM_LANES, box);
        node = parent;
    }
}

/// One entry that stands for some: the only one, or else a new node of them.
static carom_entry bundle(carom_nodes *nodes, uint32_t level, const carom_entry *entries,
                          size_t count) {
    if (count == 1) return entries[0];
    carom_box box = carom_box_empty();
    for (size_t i = 0; i < count; i++) box = carom_box_union(box, carom_entry_box(&entries[i]));
    return carom_entry_of(box, carom_nodes_add(nodes, level, entries, count));
}

/// Parts a full node's entries, and one more, at the first cut between them. Returns the node that
/// must take the second part, to which it sets `extra`.
static uint32_t split(carom_nodes *nodes, uint32_t number, carom_entry *extra) {
    const carom_node *node = &nodes->at[number];
    carom_box box = carom_entry_box(extra);
    carom_prefix_match match = nodes->kernels->match_prefix(node, CAROM_ALL_LANES, &box);
    unsigned far_lanes = match.same == CAROM_ALL_LANES ? 0x0f : match.shortest;
    carom_entry near[CAROM_LANES] = {*extra}, far[CAROM_LANES];
    size_t near_count = 1, far_count = 0;
    for (unsigned lane = 0; lane < CAROM_LANES; lane++)
        *(far_lanes >> lane & 1 ? &far[far_count++] : &near[near_count++]) = entry_in(node, lane);

    // As in a B-tree, the parts take the node's slot in its parent. But they go below it if that
    // adds nothing to the parent's height, or there is no room for the parent to split in turn.
    uint32_t slot = node->slot, level = carom_inner_lanes(node) ? node->level : 1;
    if (slot == CAROM_NOWHERE || nodes->at[slot / CAROM_LANES].level > level + 1 ||
        nodes->capacity - nodes->count <= CAROM_NODES_TO_INSERT) {
        nodes->at[number].level = level + 1;
        slot = number * CAROM_LANES;
        carom_node_clear(&nodes->at[number]);
    } else {
        carom_nodes_free(nodes, number);
    }
    carom_nodes_put(nodes, slot / CAROM_LANES, slot % CAROM_LANES,
                    bundle(nodes, level, far, far_count));
    *extra = bundle(nodes, level, near, near_count);
    return slot / CAROM_LANES;
}

/// Inserts an entry, searching up from `number` to a node whose cell holds it, and then down.
static void insert_near(carom_nodes *nodes, uint32_t number, carom_entry entry) {
    carom_box box = carom_entry_box(&entry);
    carom_node *node = &nodes->at[number];
    for (bool rising = true; node->used; node = &nodes->at[number]) {
        unsigned inner = carom_inner_lanes(node);
        if (!inner && !rising) break;
        carom_prefix_match match = nodes->kernels->match_prefix(node, node->used, &box);
        rising =
            rising && match.longest == node->used && !match.same && node->slot != CAROM_NOWHERE;
        if (rising) {
            number = node->slot / CAROM_LANES;
            continue;
        }
        if (!inner || !(at_most_one(match.longest) || match.same)) break;
        unsigned lane = carom_first_lane(match.longest);
        if (!(inner >> lane & 1)) {
            const carom_entry both[] = {entry_in(node, lane), entry};
            carom_nodes_put(nodes, number, lane, bundle(nodes, 1, both, 2));
            refit(nodes, node);
            return;
        }
        number = node->children[lane];
    }
    while (nodes->at[number].used == CAROM_ALL_LANES) number = split(nodes, number, &entry);
    add_to(nodes, number, entry);
    refit(nodes, &nodes->at[number]);
}

void carom_nodes_insert(carom_nodes *nodes, carom_entry entry) {
    insert_near(nodes, CAROM_RADIX_ROOT, entry);
}

/// Moves a thin node's entries to the node across its last cut, if they fit, and frees it.
static bool merge(carom_nodes *nodes, uint32_t number) {
    const carom_node *node = &nodes->at[number];
    carom_node *parent = &nodes->at[node->slot / CAROM_LANES];
    unsigned own = node->slot % CAROM_LANES, others = parent->used & ~(1U << own);
    carom_box box = carom_lane_box(parent, own);
    unsigned longest = nodes->kernels->match_prefix(parent, others, &box).longest;
    if (!at_most_one(longest) || !(longest & carom_inner_lanes(parent))) return false;
    unsigned lane = carom_first_lane(longest);
    uint32_t sibling = parent->children[lane];
    if (count_lanes(node->used) + count_lanes(nodes->at[sibling].used) > CAROM_LANES) return false;
    if (nodes->at[sibling].level < node->level) nodes->at[sibling].level = node->level;
    for (unsigned rest = node->used; rest; rest &= rest - 1)
        add_to(nodes, sibling, entry_in(node, carom_first_lane(rest)));
    carom_lane_set_box(parent, lane, carom_node_box(&nodes->at[sibling]));
    clear_lane(parent, own);
    carom_nodes_free(nodes, number);
    return true;
}

/// Returns a node that is still in use, at or above the one that held the item.
static uint32_t take_out(carom_nodes *nodes, uint32_t slot) {
    uint32_t number = slot / CAROM_LANES;
    carom_node *node = &nodes->at[number];
    clear_lane(node, slot % CAROM_LANES);
    while (node->slot != CAROM_NOWHERE && count_lanes(node->used) <= THIN) {
        uint32_t parent = node->slot / CAROM_LANES;
        bool alone = at_most_one(node->used);
        if (alone) {
            carom_nodes_put(nodes, parent, node->slot % CAROM_LANES,
                            entry_in(node, carom_first_lane(node->used)));
            carom_nodes_free(nodes, number);
        } else if (!node->level || !merge(nodes, number)) {
            break;
        }
        node = &nodes->at[number = parent];
    }
    refit(nodes, node);
    return number;
}

void carom_nodes_remove(carom_nodes *nodes, uint32_t slot) {
    take_out(nodes, slot);
}

/// Whether a node of items alone is still the right one for an item with this box.
static bool stays_in(const carom_nodes *nodes, const carom_node *node, const carom_box *box) {
    if (!node->level || carom_inner_lanes(node)) return false;
    carom_prefix_match match = nodes->kernels->match_prefix(node, node->used, box);
    return match.longest != node->used || match.same;
}

void carom_nodes_move(carom_nodes *nodes, uint32_t slot, carom_entry entry) {
    carom_node *node = &nodes->at[slot / CAROM_LANES];
    carom_box box = carom_entry_box(&entry);
    if (stays_in(nodes, node, &box) || nodes->capacity - nodes->count < CAROM_NODES_TO_INSERT) {
        carom_lane_set_box(node, slot % CAROM_LANES, box);
        refit(nodes, node);
        return;
    }
    bool sorted = node->level > 0;
    uint32_t near = take_out(nodes, slot);
    if (near == slot / CAROM_LANES && node->slot != CAROM_NOWHERE && !carom_inner_lanes(node))
        near = node->slot / CAROM_LANES;
    insert_near(nodes, sorted ? near : CAROM_RADIX_ROOT, entry);
}
