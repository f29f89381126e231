// Splits the entries in two, again and again, at the cheapest boundary between bins, and gathers
// the halves into wide nodes on the way back up, so that the spare lanes end up near the root.
// Size is a fourth axis to split on: it keeps huge boxes out of the nodes of small ones.
#include "bvh/tree/build.h"
#include <string.h>

enum {
    AXES = 4,
    MOST_BINS = 16,
    DEEPEST_SPLIT = 96, ///< Past this, ranges are just halved, which bounds the recursion.
};

typedef struct {
    carom_entry *entries;
    size_t count;
    carom_box keys; ///< The bounds of the entries' keys.
} range;

/// Entries that have no node yet.
typedef struct {
    carom_entry entries[CAROM_LANES];
    size_t count;
} group;

typedef struct {
    carom_float4 origin, scale;
    int count;
} binning;

typedef struct {
    carom_box boxes[AXES][MOST_BINS];
    uint32_t counts[AXES][MOST_BINS];
} bins;

typedef struct {
    int axis, bin; ///< The bins from this one on go to the right.
    float cost;
} split;

/// Twice the centre, and the longest side.
static carom_float4 key_of(const carom_entry *entry) {
    carom_box box = carom_entry_box(entry);
    return box.min + box.max;
}

static carom_box with_key(carom_box keys, carom_float4 key) {
    return carom_box_union(keys, (carom_box){key, key});
}

static range range_of(carom_entry *entries, size_t count) {
    range r = {entries, count, carom_box_empty()};
    for (size_t i = 0; i < count; i++) r.keys = with_key(r.keys, key_of(&entries[i]));
    return r;
}

static binning binning_of(const range *r) {
    int count = r->count < 64 ? MOST_BINS / 2 : MOST_BINS;
    carom_float4 spread = carom_float4_most(r->keys.max - r->keys.min, carom_float4_splat(1e-20F));
    return (binning){r->keys.min, ((float)count - 0.01F) / spread, count};
}

static carom_int4 bin_of(const binning *by, const carom_entry *entry) {
    // The mask keeps even a box that is not a number inside the bins.
    carom_int4 bin = __builtin_convertvector((key_of(entry) - by->origin) * by->scale, carom_int4);
    return bin & (by->count - 1);
}

static void fill_bins(bins *b, const binning *by, const range *r) {
    memset(b->counts, 0, sizeof b->counts);
    for (int axis = 0; axis < AXES; axis++)
        for (int bin = 0; bin < by->count; bin++) b->boxes[axis][bin] = carom_box_empty();
    for (size_t i = 0; i < r->count; i++) {
        carom_int4 bin = bin_of(by, &r->entries[i]);
        carom_box box = carom_entry_box(&r->entries[i]);
#pragma GCC unroll 4
        for (int axis = 0; axis < AXES; axis++) {
            b->boxes[axis][bin[axis]] = carom_box_union(b->boxes[axis][bin[axis]], box);
            b->counts[axis][bin[axis]]++;
        }
    }
}

/// A node tests all its lanes for the price of one, so entries are counted in whole nodes.
static float cost_of(carom_box box, size_t count) {
    uint32_t nodes = (uint32_t)(count + CAROM_LANES - 1) / CAROM_LANES;
    return carom_box_area(box) * (float)nodes;
}

static __attribute__((noinline)) split cheapest_split(const range *r, const binning *by) {
    bins b;
    fill_bins(&b, by, r);
    split best = {.cost = INFINITY};
    for (int axis = 0; axis < AXES; axis++) {
        float right[MOST_BINS];
        carom_box box = carom_box_empty();
        size_t count = 0;
        for (int bin = by->count - 1; bin > 0; bin--) {
            box = carom_box_union(box, b.boxes[axis][bin]);
            count += b.counts[axis][bin];
            right[bin] = count > 0 ? cost_of(box, count) : INFINITY;
        }
        box = carom_box_empty();
        count = 0;
        for (int bin = 1; bin < by->count; bin++) {
            box = carom_box_union(box, b.boxes[axis][bin - 1]);
            count += b.counts[axis][bin - 1];
            float cost = cost_of(box, count) + right[bin];
            if (cost < best.cost) best = (split){axis, bin, cost};
        }
    }
    return best;
}

/// Moves the left side to the front, and counts it. Always swapping beats guessing a branch.
static size_t partition(const range *r, const binning *by, split at) {
    size_t left = 0;
    for (size_t i = 0; i < r->count; i++) {
        carom_entry entry = r->entries[i];
        r->entries[i] = r->entries[left];
        r->entries[left] = entry;
        left += carom_int4_signs(bin_of(by, &entry) < at.bin) >> at.axis & 1;
    }
    return left;
}

static size_t divide(const range *r, int depth) {
    if (depth > DEEPEST_SPLIT) return r->count / 2;
    binning by = binning_of(r);
    size_t left = partition(r, &by, cheapest_split(r, &by));
    return left > 0 && left < r->count ? left : r->count / 2;
}

/// Replaces the group's entries with one node that holds them.
static bool close_group(carom_nodes *nodes, group *g) {
    if (!carom_nodes_reserve(nodes, (size_t)nodes->count + 1)) return false;
    carom_box box = carom_box_empty();
    for (size_t i = 0; i < g->count; i++)
        box = carom_box_union(box, carom_entry_box(&g->entries[i]));
    g->entries[0] = carom_entry_of(box, carom_nodes_add(nodes, 0, g->entries, g->count));
    g->count = 1;
    return true;
}

static bool gather(carom_nodes *nodes, carom_entry *entries, size_t count, int depth, group *out) {
    if (count <= CAROM_LANES) {
        for (size_t i = 0; i < count; i++) out->entries[i] = entries[i];
        out->count = count;
        return true;
    }
    range r = range_of(entries, count);
    size_t left = divide(&r, depth);
    group right;
    if (!gather(nodes, entries, left, depth + 1, out) ||
        !gather(nodes, entries + left, count - left, depth + 1, &right))
        return false;
    if (out->count + right.count > CAROM_LANES) {
        const size_t worth_a_node = 3;
        if (out->count >= worth_a_node && !close_group(nodes, out)) return false;
        if (right.count >= worth_a_node && !close_group(nodes, &right)) return false;
    }
    for (size_t i = 0; i < right.count; i++) out->entries[out->count++] = right.entries[i];
    return true;
}

bool carom_nodes_build(carom_nodes *nodes, carom_entry *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        carom_box box = carom_entry_box(&entries[i]);
        carom_float4 size = box.max - box.min;
        entries[i].box.max[3] = (float)carom_most(carom_most(size[0], size[1]), size[2]);
    }
    group top;
    if (!gather(nodes, entries, count, 0, &top)) {
        carom_nodes_clear(nodes);
        return false;
    }
    carom_nodes_fill(nodes, CAROM_SAH_ROOT, top.entries, top.count);
    return true;
}
