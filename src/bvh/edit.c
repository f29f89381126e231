#include "bvh/edit.h"
#include "bvh/kernels.h"

enum { OVERFULL = CAROM_LANES + 1, LEAST_AFTER_SPLIT = 3 };

/// Makes the boxes above `node` fit again.
static void refit(carom_nodes *nodes, const carom_node *node) {
    while (node->place != CAROM_NOWHERE) {
        carom_node *parent = &nodes->at[node->place / CAROM_LANES];
        carom_box box = carom_node_box(node);
        if (carom_box_equal(box, carom_lane_box(parent, node->place % CAROM_LANES))) return;
        carom_lane_set_box(parent, node->place % CAROM_LANES, box);
        node = parent;
    }
}

/// As `refit`, when all that changed below `node` is that `box` was added.
static void enlarge(carom_nodes *nodes, const carom_node *node, carom_box box) {
    while (node->place != CAROM_NOWHERE) {
        carom_node *parent = &nodes->at[node->place / CAROM_LANES];
        carom_box old = carom_lane_box(parent, node->place % CAROM_LANES);
        if (carom_box_encloses(old, box)) return;
        carom_lane_set_box(parent, node->place % CAROM_LANES, carom_box_union(old, box));
        node = parent;
    }
}

typedef struct {
    carom_entry entries[OVERFULL];
    size_t left; ///< How many go in the first node.
    carom_box boxes[2];
} halves;

/// Sorts the entries along each axis, and cuts where the two boxes have the least area.
static halves halve(const carom_entry entries[OVERFULL]) {
    carom_float4 keys[OVERFULL];
    carom_int4 ranks[OVERFULL] = {0};
    for (int i = 0; i < OVERFULL; i++) {
        keys[i] = carom_entry_box(&entries[i]).min + entries[i].box.max;
        for (int j = 0; j < i; j++) {
            carom_int4 before = keys[i] < keys[j];
            ranks[j] -= before;
            ranks[i] += before + 1;
        }
    }
    halves best = {0};
    float least = INFINITY;
    int best_axis = 0;
    for (int axis = 0; axis < 3; axis++) {
        carom_box sorted[OVERFULL], from[OVERFULL];
        for (int i = 0; i < OVERFULL; i++) sorted[ranks[i][axis]] = carom_entry_box(&entries[i]);
        carom_box box = carom_box_empty();
        for (int i = OVERFULL - 1; i >= 0; i--) from[i] = box = carom_box_union(box, sorted[i]);
        box = sorted[0];
        for (size_t left = 2; left <= OVERFULL - LEAST_AFTER_SPLIT; left++) {
            box = carom_box_union(box, sorted[left - 1]);
            float area = carom_box_area(box) + carom_box_area(from[left]);
            if (left < LEAST_AFTER_SPLIT || area >= least) continue;
            least = area;
            best_axis = axis;
            best.left = left;
            best.boxes[0] = box;
            best.boxes[1] = from[left];
        }
    }
    for (int i = 0; i < OVERFULL; i++) best.entries[ranks[i][best_axis]] = entries[i];
    return best;
}

/// Shares a full node's entries, and one more, with a new node. Returns the new node, and the
/// node that should take it.
static carom_entry split(carom_nodes *nodes, uint32_t node, carom_entry extra, uint32_t *taker) {
    carom_entry all[OVERFULL];
    all[carom_node_entries(&nodes->at[node], all)] = extra;
    halves h = halve(all);
    carom_nodes_fill(nodes, node, h.entries, h.left);
    uint32_t sibling = carom_nodes_add(nodes, h.entries + h.left, OVERFULL - h.left);
    uint32_t place = nodes->at[node].place;
    if (nodes->count == nodes->capacity) {
        *taker = node; // There is no room for a split further up, so the tree grows down.
    } else if (place == CAROM_NOWHERE) {
        carom_entry old_root = carom_entry_of(h.boxes[0], node);
        *taker = nodes->root = carom_nodes_add(nodes, &old_root, 1);
    } else {
        *taker = place / CAROM_LANES;
        carom_lane_set_box(&nodes->at[*taker], place % CAROM_LANES, h.boxes[0]);
    }
    return carom_entry_of(h.boxes[1], sibling);
}

void carom_nodes_insert(carom_nodes *nodes, carom_entry entry) {
    carom_box box = carom_entry_box(&entry);
    uint32_t node = nodes->kernels->choose(nodes->at, nodes->root, &box);
    while (nodes->at[node].used == CAROM_ALL_LANES) entry = split(nodes, node, entry, &node);
    carom_nodes_put(nodes, node, carom_first_lane(~nodes->at[node].used), entry);
    enlarge(nodes, &nodes->at[node], box);
}

void carom_nodes_remove(carom_nodes *nodes, uint32_t place) {
    uint32_t number = place / CAROM_LANES;
    carom_node *node = &nodes->at[number];
    carom_lane_set_box(node, place % CAROM_LANES, carom_box_empty());
    node->children[place % CAROM_LANES] = CAROM_ITEM_BIT;
    node->used &= ~(1U << place % CAROM_LANES);
    if (node->place != CAROM_NOWHERE && !(node->used & (node->used - 1))) {
        // The last child takes its node's place.
        unsigned lane = carom_first_lane(node->used);
        uint32_t parent = node->place / CAROM_LANES;
        carom_nodes_put(nodes, parent, node->place % CAROM_LANES,
                        carom_entry_of(carom_lane_box(node, lane), node->children[lane]));
        carom_nodes_free(nodes, number);
        node = &nodes->at[parent];
    }
    refit(nodes, node);
}

void carom_nodes_reshape(carom_nodes *nodes, uint32_t place, carom_box box) {
    carom_node *node = &nodes->at[place / CAROM_LANES];
    carom_lane_set_box(node, place % CAROM_LANES, box);
    refit(nodes, node);
}
