#include "bvh/tree/build.h"
#include "bvh/tree/internal.h"
#include "bvh/tree/kernels.h"

carom_tree *carom_tree_build(const carom_allocator *allocator, size_t count,
                             carom_bounds (*box_of)(const void *context, uint32_t item),
                             const void *context) {
    const size_t usual_items_per_node = 5;
    carom_tree *tree = carom_allocate(allocator, 1, sizeof *tree);
    if (!tree) return NULL;
    CAROM_ARRAY(carom_entry) entries = {0};
    bool built = count < CAROM_ITEM_BIT &&
                 carom_nodes_init(&tree->nodes, allocator, count / usual_items_per_node) &&
                 CAROM_RESERVE(allocator, &entries, count);
    for (uint32_t item = 0; built && item < count; item++) {
        carom_box box = carom_box_around(box_of(context, item));
        entries.items[item] = carom_entry_of(box, item | CAROM_ITEM_BIT);
    }
    built = built && carom_nodes_build(&tree->nodes, entries.items, count);
    CAROM_RELEASE(allocator, &entries);
    if (!built) {
        carom_nodes_release(&tree->nodes);
        carom_free(allocator, tree);
        return NULL;
    }
    carom_nodes_trim(&tree->nodes);
    tree->count = count;
    return tree;
}

void carom_tree_destroy(carom_tree *tree) {
    if (!tree) return;
    carom_nodes_release(&tree->nodes);
    carom_free(&tree->nodes.allocator, tree);
}

bool carom_tree_query(const carom_tree *tree, carom_bounds box, carom_visit_item visit,
                      void *context) {
    const carom_nodes *nodes = &tree->nodes;
    return nodes->kernels->query(nodes->at, nodes->at, CAROM_NOWHERE, &box, visit, context);
}

double carom_tree_cast(const carom_tree *tree, const carom_bounds *box, const carom_vec *delta,
                       double limit, carom_visit_nearer visit, void *context) {
    const carom_nodes *nodes = &tree->nodes;
    return nodes->kernels->cast(nodes->at, nodes->at, box, delta, limit, visit, context);
}

double carom_tree_nearest(const carom_tree *tree, carom_bounds box, double limit,
                          carom_visit_nearer visit, void *context) {
    const carom_nodes *nodes = &tree->nodes;
    return nodes->kernels->nearest(nodes->at, nodes->at, &box, limit, visit, context);
}

static double descend(const carom_node *nodes, const carom_node *node, double limit,
                      carom_rank_box rank, carom_visit_nearer visit, void *context) {
    double ranks[CAROM_LANES];
    uint32_t children[CAROM_LANES];
    size_t count = 0;
    for (unsigned rest = node->used; rest && limit >= 0; rest &= rest - 1) {
        unsigned lane = carom_first_lane(rest);
        double own = rank(context, carom_box_bounds(carom_lane_box(node, lane)), limit);
        size_t at = count++;
        for (; at > 0 && ranks[at - 1] > own; at--) {
            ranks[at] = ranks[at - 1];
            children[at] = children[at - 1];
        }
        ranks[at] = own;
        children[at] = node->children[lane];
    }
    for (size_t i = 0; i < count && ranks[i] <= limit; i++)
        limit = children[i] & CAROM_ITEM_BIT
                    ? visit(context, children[i] & ~CAROM_ITEM_BIT, limit)
                    : descend(nodes, &nodes[children[i]], limit, rank, visit, context);
    return limit;
}

double carom_tree_descend(const carom_tree *tree, double limit, carom_rank_box rank,
                          carom_visit_nearer visit, void *context) {
    return descend(tree->nodes.at, tree->nodes.at, limit, rank, visit, context);
}

const char *carom_tree_validate(const carom_tree *tree) {
    return carom_nodes_validate(&tree->nodes, tree->count);
}
