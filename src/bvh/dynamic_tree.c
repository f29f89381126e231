// New items wait in a plain list until the next tidy. If they outnumber the rest, that builds one
// tree of everything by the surface area heuristic. Otherwise they go in the sorted tree, as does
// any item that moves. Neither tree decays, so there is no other rebuild.
#include "bvh/build.h"
#include "bvh/edit.h"
#include "bvh/internal.h"
#include "bvh/kernels.h"

enum {
    SPARE_NODES = 16,      ///< Enough for a split at every level.
    FEWEST_TO_REBUILD = 64 ///< Fewer loose items than this are always filed one by one.
};

carom_dynamic_tree *carom_dynamic_tree_create(const carom_allocator *allocator) {
    carom_dynamic_tree *index = carom_allocate(allocator, 1, sizeof *index);
    if (index && carom_nodes_init(&index->nodes, allocator, 0)) return index;
    carom_free(allocator, index);
    return NULL;
}

void carom_dynamic_tree_destroy(carom_dynamic_tree *index) {
    if (!index) return;
    const carom_allocator *allocator = &index->nodes.allocator;
    carom_free(allocator, index->loose.items);
    carom_free(allocator, index->nodes.places);
    carom_nodes_release(&index->nodes);
    carom_free(allocator, index);
}

static bool reserve_places(carom_dynamic_tree *index, size_t count) {
    carom_nodes *nodes = &index->nodes;
    return count <= index->place_capacity ||
           carom_grow(&nodes->allocator, &nodes->places, &index->place_capacity, count,
                      sizeof *nodes->places);
}

bool carom_dynamic_tree_reserve_copy(carom_dynamic_tree *to, const carom_dynamic_tree *from) {
    return carom_nodes_reserve(&to->nodes, from->nodes.touched) &&
           reserve_places(to, from->place_count) &&
           CAROM_RESERVE(&to->nodes.allocator, &to->loose, from->loose.count);
}

void carom_dynamic_tree_copy(carom_dynamic_tree *to, const carom_dynamic_tree *from) {
    to->nodes.count = from->nodes.count;
    to->nodes.touched = from->nodes.touched;
    to->nodes.first_free = from->nodes.first_free;
    to->filed = from->filed;
    to->place_count = from->place_count;
    to->loose.count = from->loose.count;
    memcpy(to->nodes.at, from->nodes.at, from->nodes.touched * sizeof(carom_node));
    if (from->place_count > 0)
        memcpy(to->nodes.places, from->nodes.places, from->place_count * sizeof(uint32_t));
    if (from->loose.count > 0)
        memcpy(to->loose.items, from->loose.items, from->loose.count * sizeof(carom_entry));
}

static carom_entry entry_of(uint32_t item, carom_bounds box) {
    return carom_entry_of(carom_box_around(box), item | CAROM_ITEM_BIT);
}

static void set_loose(carom_dynamic_tree *index, size_t position, carom_entry entry) {
    index->loose.items[position] = entry;
    index->nodes.places[entry.child & ~CAROM_ITEM_BIT] = (uint32_t)position | CAROM_ITEM_BIT;
}

bool carom_dynamic_tree_insert(carom_dynamic_tree *index, uint32_t item, carom_bounds box) {
    if (!reserve_places(index, (size_t)item + 1) ||
        !CAROM_RESERVE(&index->nodes.allocator, &index->loose, index->loose.count + 1))
        return false;
    if (item >= index->place_count) index->place_count = (size_t)item + 1;
    set_loose(index, index->loose.count++, entry_of(item, box));
    return true;
}

static bool reserve_spare(carom_nodes *nodes) {
    size_t wanted = (size_t)nodes->count + SPARE_NODES;
    return wanted <= nodes->capacity || carom_nodes_reserve(nodes, wanted);
}

void carom_dynamic_tree_move(carom_dynamic_tree *index, uint32_t item, carom_bounds box) {
    carom_nodes *nodes = &index->nodes;
    uint32_t place = nodes->places[item];
    carom_entry entry = entry_of(item, box);
    if (place & CAROM_ITEM_BIT) {
        index->loose.items[place & ~CAROM_ITEM_BIT] = entry;
    } else {
        (void)reserve_spare(nodes); // Without it, only the shape of the tree suffers.
        carom_nodes_move(nodes, place, entry);
    }
}

/// The node at a place, or a root if the place is nowhere or loose.
static const carom_node *node_at(const carom_nodes *nodes, uint32_t place) {
    return &nodes->at[place & CAROM_ITEM_BIT ? 0 : place / CAROM_LANES];
}

void carom_dynamic_tree_move_many(carom_dynamic_tree *index, const uint32_t *items,
                                  const carom_bounds *boxes, size_t count) {
    // Each address is in the memory before it, so each step has a pass of its own over a few items.
    enum { FEW = 16, STEPS_UP = 3 };
    const carom_nodes *nodes = &index->nodes;
    for (size_t first = 0; first < count; first += FEW) {
        size_t few = count - first < FEW ? count - first : FEW;
        uint32_t places[FEW];
        for (size_t i = 0; i < few; i++) places[i] = nodes->places[items[first + i]];
        for (int step = 0; step < STEPS_UP; step++) {
            for (size_t i = 0; i < few; i++) {
                const carom_node *node = node_at(nodes, places[i]);
                carom_fetch(node, sizeof *node);
                places[i] = node->place;
            }
        }
        for (size_t i = first; i < first + few; i++)
            carom_dynamic_tree_move(index, items[i], boxes[i]);
    }
}

void carom_dynamic_tree_remove(carom_dynamic_tree *index, uint32_t item) {
    uint32_t place = index->nodes.places[item];
    if (place & CAROM_ITEM_BIT) {
        set_loose(index, place & ~CAROM_ITEM_BIT, index->loose.items[--index->loose.count]);
    } else {
        carom_nodes_remove(&index->nodes, place);
        index->filed--;
    }
}

size_t carom_dynamic_tree_count(const carom_dynamic_tree *index) {
    return index->filed + index->loose.count;
}

void carom_dynamic_tree_loosen(carom_dynamic_tree *index) {
    if (!CAROM_RESERVE(&index->nodes.allocator, &index->loose, carom_dynamic_tree_count(index)))
        return;
    for (uint32_t node = 0; node < index->nodes.touched; node++) {
        carom_entry entries[CAROM_LANES];
        size_t count = carom_node_entries(&index->nodes.at[node], entries);
        for (size_t i = 0; i < count; i++)
            if (entries[i].child & CAROM_ITEM_BIT)
                set_loose(index, index->loose.count++, entries[i]);
    }
    carom_nodes_clear(&index->nodes);
    index->filed = 0;
}

static void rebuild(carom_dynamic_tree *index) {
    carom_dynamic_tree_loosen(index);
    if (index->filed > 0) return;
    size_t count = index->loose.count;
    if (carom_nodes_build(&index->nodes, index->loose.items, count)) {
        index->filed = count;
        CAROM_RELEASE(&index->nodes.allocator, &index->loose);
    } else {
        for (size_t i = 0; i < count; i++) set_loose(index, i, index->loose.items[i]);
    }
}

void carom_dynamic_tree_tidy(carom_dynamic_tree *index) {
    if (index->loose.count == 0) return;
    // Moving items settle at four or five to a node, so with this much room they do not allocate.
    if (!carom_nodes_reserve(&index->nodes, carom_dynamic_tree_count(index) * 2 / 7)) return;
    if (index->loose.count >= FEWEST_TO_REBUILD && index->loose.count > index->filed)
        rebuild(index);
    while (index->loose.count > 0 && reserve_spare(&index->nodes)) {
        carom_nodes_insert(&index->nodes, index->loose.items[--index->loose.count]);
        index->filed++;
    }
}

/// Makes a node of the loose items from `first` on, for the kernels to search.
static void loose_node(const carom_dynamic_tree *index, size_t first, carom_node *node) {
    carom_node_clear(node);
    for (unsigned lane = 0; lane < CAROM_LANES && first + lane < index->loose.count; lane++)
        carom_lane_set(node, lane, index->loose.items[first + lane]);
}

// Searches of the trees are short, so these two are kept out of their way.
static __attribute__((noinline)) bool query_loose(const carom_dynamic_tree *index,
                                                  const carom_bounds *box, carom_visit_item visit,
                                                  void *context) {
    carom_box probe = carom_box_around(*box);
    const carom_entry *entry = index->loose.items;
    for (size_t left = index->loose.count; left > 0; left--, entry++)
        if (carom_boxes_touch(entry->box, probe) && !visit(context, entry->child & ~CAROM_ITEM_BIT))
            return false;
    return true;
}

static __attribute__((noinline)) double cast_loose(const carom_dynamic_tree *index,
                                                   const carom_bounds *box, const carom_vec *delta,
                                                   double limit, carom_visit_nearer visit,
                                                   void *context) {
    const carom_nodes *nodes = &index->nodes;
    for (size_t first = 0; first < index->loose.count; first += CAROM_LANES) {
        carom_node node;
        loose_node(index, first, &node);
        limit = nodes->kernels->cast(nodes->at, &node, box, delta, limit, visit, context);
    }
    return limit;
}

bool carom_dynamic_tree_query(const carom_dynamic_tree *index, carom_bounds box,
                              carom_visit_item visit, void *context) {
    if (index->loose.count > 0 && !query_loose(index, &box, visit, context)) return false;
    if (index->filed == 0) return true;
    const carom_nodes *nodes = &index->nodes;
    const carom_node *built = &nodes->at[CAROM_BUILT_ROOT], *sorted = &nodes->at[CAROM_SORTED_ROOT];
    return nodes->kernels->query(nodes->at, built->used ? built : sorted,
                                 built->used && sorted->used ? CAROM_SORTED_ROOT : CAROM_NOWHERE,
                                 &box, visit, context);
}

uint32_t carom_dynamic_tree_only_item(const carom_dynamic_tree *index) {
    if (index->loose.count > 0) return index->loose.items[0].child & ~CAROM_ITEM_BIT;
    const carom_node *root = index->nodes.at;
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

bool carom_dynamic_tree_query_many(const carom_dynamic_tree *index, const carom_bounds *boxes,
                                   size_t count, carom_visit_pairs visit, void *context) {
    const carom_nodes *nodes = &index->nodes;
    if (index->loose.count == 0)
        return index->filed == 0 ||
               nodes->kernels->query_many(nodes->at, boxes, count, visit, context);
    for (one_of_many one = {visit, context, 0}; one.box < count; one.box++)
        if (!carom_dynamic_tree_query(index, boxes[one.box], report_pair, &one)) return false;
    return true;
}

double carom_dynamic_tree_cast(const carom_dynamic_tree *index, carom_bounds box, carom_vec delta,
                               double limit, carom_visit_nearer visit, void *context) {
    if (index->loose.count > 0) limit = cast_loose(index, &box, &delta, limit, visit, context);
    if (index->filed == 0) return limit;
    const carom_nodes *nodes = &index->nodes;
    for (const carom_node *root = nodes->at; root < nodes->at + CAROM_ROOTS; root++)
        if (root->used)
            limit = nodes->kernels->cast(nodes->at, root, &box, &delta, limit, visit, context);
    return limit;
}

void carom_dynamic_tree_walk(const carom_dynamic_tree *index, carom_visit_node visit,
                             void *context) {
    carom_nodes_walk(&index->nodes, visit, context);
    for (size_t first = 0; first < index->loose.count; first += CAROM_LANES) {
        carom_node node;
        loose_node(index, first, &node);
        visit(context, carom_box_bounds(carom_node_box(&node)), 0);
    }
}

const char *carom_dynamic_tree_validate(const carom_dynamic_tree *index) {
    for (size_t i = 0; i < index->loose.count; i++)
        if (index->nodes.places[index->loose.items[i].child & ~CAROM_ITEM_BIT] !=
            (i | CAROM_ITEM_BIT))
            return "a loose item is not where it is filed";
    return carom_nodes_validate(&index->nodes, index->filed);
}
