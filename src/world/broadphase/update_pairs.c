// Adding and removing pairs, to match the fat boxes. Threads search the trees for the moved proxies
// and list the changes; one thread then makes them.
//
// In a large world nearly every actor and edge that this reads is a cache miss. So each step is
// done for a batch of actors at once, and prefetches what the next step will need.
#include "base/aligned.h"
#include "world/actors/family.h"
#include "world/actors/filter.h"
#include "world/broadphase/broadphase.h"

enum {
    BATCH = 32, ///< One for each bit of an entry of `paired`.
    SEARCHES_PER_SHARE = 4 * BATCH,
    AHEAD = 8, ///< How many changes ahead memory is prefetched.
};

typedef struct {
    carom_broadphase *broad;
    const carom_actors *actors;
    carom_threads *threads;
    bool removes; ///< A manual move removes no pair, since the caller may be reading its events.
} update;

typedef struct {
    const update *u;
    carom_pair_search *search;
    const uint32_t *slots;
    size_t count;
    uint32_t searchers[BATCH]; ///< Which of `slots` has each box of the search under way.
    uint32_t found;            ///< A bit for each of `slots` that has met a proxy.
} batch;

/// Crosses off the pairs that are cached already, and lists the rest.
static bool note_found(void *context, const uint32_t *boxes, const uint32_t *items, size_t count) {
    batch *b = context;
    carom_pair_changes *additions = &b->search->additions;
    if (!CAROM_RESERVE(b->u->broad->allocator, additions, additions->count + count)) return false;
    uint32_t *paired = b->search->paired.items, found = 0;
    carom_pair_change *next = additions->items + additions->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t searcher = b->searchers[boxes[i]];
        uint32_t slot = b->slots[searcher], other = items[i], bit = 1U << searcher;
        *next = (carom_pair_change){.a = slot, .b = other};
        next += !(paired[other] & bit) & (other != slot);
        paired[other] &= ~bit;
        found |= bit;
    }
    additions->count = (size_t)(next - additions->items);
    b->found |= found;
    return true;
}

/// Statics do not meet each other, and moving sensors find each other in another way.
static bool searches(carom_proxy_tree own, carom_proxy_tree tree) {
    return own != CAROM_NO_TREE && (own != tree || tree == CAROM_DYNAMICS);
}

static bool search_trees(batch *b) {
    const carom_broadphase *broad = b->u->broad;
    for (carom_proxy_tree tree = CAROM_STATICS; tree < CAROM_TREE_END; tree++) {
        if (carom_dynamic_tree_count(broad->trees[tree]) == 0) continue;
        carom_bounds boxes[BATCH];
        size_t count = 0;
        for (uint32_t i = 0; i < b->count; i++) {
            if (!searches(broad->proxies[b->slots[i]].tree, tree)) continue;
            b->searchers[count] = i;
            boxes[count++] = carom_fat_box(broad, b->slots[i]);
        }
        if (count > 0 &&
            !carom_dynamic_tree_query_many(broad->trees[tree], boxes, count, note_found, b))
            return false;
    }
    return true;
}

/// Lists the actor's pairs that were not crossed off or that ignore each other, and clears its bit.
static bool note_lost(const batch *b, size_t index) {
    carom_edges edges = carom_edges_of(&b->u->broad->cache, b->slots[index]);
    carom_pair_changes *removals = &b->search->removals;
    uint32_t *paired = b->search->paired.items;
    bool room = CAROM_RESERVE(b->u->broad->allocator, removals, removals->count + edges.count);
    size_t count = removals->count;
    for (size_t i = 0; i < edges.count; i++) {
        carom_contact_edge edge = edges.items[i];
        if (room) {
            removals->items[count] =
                (carom_pair_change){b->slots[index], edge.other, .pair = edge.pair};
            count += (paired[edge.other] >> index & 1) | (edge.response == CAROM_IGNORE);
        }
        paired[edge.other] &= ~(1U << index);
    }
    removals->count = count;
    return room;
}

/// A pair stays in the cache while an event that needs it may be unread.
static bool is_needed(const carom_actors *actors, const carom_pair *pair) {
    return pair->overlapping || pair->reported ||
           (carom_is(carom_body_at(actors, pair->slots[0]), CAROM_IS_PINNED) &&
            carom_is(carom_body_at(actors, pair->slots[1]), CAROM_IS_PINNED));
}

/// Keeps, of the changes from these on, those that are to be made.
static void filter_changes(const batch *b, size_t first_addition, size_t first_removal) {
    carom_broadphase *broad = b->u->broad;
    const carom_actors *actors = b->u->actors;
    carom_pair_changes *additions = &b->search->additions, *removals = &b->search->removals;
    for (size_t i = first_addition; i < additions->count; i++)
        carom_fetch(carom_body_at(actors, additions->items[i].b), sizeof(carom_body));
    for (size_t i = first_removal; i < removals->count; i++)
        carom_fetch(&broad->cache.pairs.items[removals->items[i].pair], 1);
    size_t kept = first_addition;
    for (size_t i = first_addition; i < additions->count; i++) {
        carom_pair_change change = additions->items[i];
        // Most of what a child finds is its kin.
        if (carom_is(carom_body_at(actors, change.a), CAROM_IS_CHILD) &&
            carom_root_of(actors, change.a) == carom_root_of(actors, change.b))
            continue;
        // When both search, the pair is the lower slot's to add.
        bool theirs = change.b < change.a && broad->proxies[change.b].moved;
        change.response = carom_pair_response(actors, change.a, change.b, NULL);
        if (carom_body_at(actors, change.a)->id > carom_body_at(actors, change.b)->id)
            change = (carom_pair_change){change.b, change.a, .response = change.response};
        additions->items[kept] = change;
        kept += !theirs & (change.response != CAROM_IGNORE);
    }
    additions->count = kept;
    kept = first_removal;
    for (size_t i = first_removal; i < removals->count; i++) {
        carom_pair_change change = removals->items[i];
        if (b->u->removes && !is_needed(actors, &broad->cache.pairs.items[change.pair]))
            removals->items[kept++] = change;
        else if (!carom_is_moving_sensor(broad, change.b))
            broad->tree_pairs[change.a] = CAROM_ANY_TREE_PAIRS;
    }
    removals->count = kept;
}

/// Finds the pairs that the actors lack, and those that they no longer need.
static bool search_batch(batch *b) {
    carom_broadphase *broad = b->u->broad;
    for (size_t i = 0; i < b->count; i++) {
        carom_edges edges = carom_edges_of(&broad->cache, b->slots[i]);
        for (size_t k = 0; k < edges.count; k++)
            b->search->paired.items[edges.items[k].other] |= 1U << i;
    }
    size_t first_addition = b->search->additions.count, first_removal = b->search->removals.count;
    bool whole = search_trees(b);
    for (size_t i = 0; i < b->count; i++) {
        whole &= note_lost(b, i);
        broad->tree_pairs[b->slots[i]] = b->found >> i & 1;
    }
    filter_changes(b, first_addition, first_removal);
    return whole;
}

static void search_share(void *context, uint32_t thread, size_t begin, size_t end) {
    const update *u = context;
    const carom_broadphase *broad = u->broad;
    const uint32_t *moved = broad->move_buffer.items;
    carom_worker *worker = &u->threads->workers[thread];
    carom_pair_search *search = &broad->searches[thread];
    worker->out_of_memory |=
        !CAROM_RESERVE_ZEROED(broad->allocator, &search->paired, u->actors->bodies.count);
    for (size_t i = begin; i < end && !worker->out_of_memory; i += BATCH) {
        batch b = {.u = u,
                   .search = search,
                   .slots = moved + i,
                   .count = end - i < BATCH ? end - i : BATCH};
        worker->out_of_memory |= !search_batch(&b);
    }
}

static void prefetch_change(const carom_pair_cache *cache, const carom_pair_changes *changes,
                            size_t index) {
    if (index + AHEAD >= changes->count) return;
    carom_fetch(&cache->lists[changes->items[index + AHEAD].a], 1);
    carom_fetch(&cache->lists[changes->items[index + AHEAD].b], 1);
}

static void remove_pairs(carom_pair_cache *cache, const carom_pair_changes *removals) {
    for (size_t i = 0; i < removals->count; i++) {
        prefetch_change(cache, removals, i);
        // Both of its actors may have listed it.
        const carom_pair *pair = &cache->pairs.items[removals->items[i].pair];
        if (pair->slots[0] != pair->slots[1]) carom_pair_remove(cache, removals->items[i].pair);
    }
}

static bool add_pairs(carom_broadphase *broad, carom_actors *actors,
                      const carom_pair_changes *additions) {
    for (size_t i = 0; i < additions->count; i++) {
        prefetch_change(&broad->cache, additions, i);
        carom_pair_change change = additions->items[i];
        if (carom_pair_add(&broad->cache, change.a, change.b, change.response) == CAROM_NO_PAIR)
            return false;
        broad->tree_pairs[change.a] = broad->tree_pairs[change.b] = CAROM_ANY_TREE_PAIRS;
        carom_pair_disturb(actors, change.a, change.b, change.response);
    }
    return true;
}

bool carom_broadphase_update_pairs(carom_broadphase *broad, carom_actors *actors,
                                   const carom_pass *pass, carom_threads *threads) {
    carom_slots *moved = &broad->move_buffer;
    if (moved->count == 0) return true;
    carom_broadphase_prepare(broad, moved->count - broad->moved_sensors);
    broad->moved_sensors = 0;
    update u = {broad, actors, threads, carom_pass_is_tick(pass)};
    carom_workers_run(threads->pool, moved->count, SEARCHES_PER_SHARE, search_share, &u);
    bool whole = carom_threads_succeeded(threads);
    for (uint32_t i = 0; whole && i < threads->count; i++)
        remove_pairs(&broad->cache, &broad->searches[i].removals);
    for (uint32_t i = 0; i < threads->count; i++) {
        carom_pair_search *search = &broad->searches[i];
        whole = whole && add_pairs(broad, actors, &search->additions);
        // Pairing every actor at once, as after spawning them, takes far more room than a tick
        // does.
        CAROM_SHED(broad->allocator, &search->additions, broad->cache.pairs.count / 8);
        search->additions.count = search->removals.count = 0;
    }
    if (!whole) return false;
    for (size_t i = 0; i < moved->count; i++) broad->proxies[moved->items[i]].moved = false;
    moved->count = 0;
    return true;
}
