// The pair cache: the pairs of actors that may meet soon. Each has one `carom_pair`, which keeps
// its number for as long as it lasts, and a contact edge in the list of each of its two actors.
#pragma once
#include "world/actors/actors.h"

#define CAROM_NO_PAIR UINT32_MAX

/// In a free entry, both slots are 0.
typedef struct {
    uint32_t slots[2];  ///< The lower id first.
    uint32_t places[2]; ///< Where it is in each one's edges.
    bool overlapping;   ///< The last event raised for the pair was a begin.
    bool reported;      ///< The last event read for the pair was a begin.
} carom_pair;

/// A pair, as one of its actors sees it.
typedef struct {
    uint32_t other;
    unsigned pair : 29;
    unsigned side : 1;     ///< Which of the pair's slots is this actor's.
    unsigned response : 2; ///< A carom_response.
} carom_contact_edge;

enum { CAROM_INLINE_EDGES = 3 };

/// One actor's edges, in half a cache line. All zero is empty.
typedef struct {
    union {
        carom_contact_edge inline_items[CAROM_INLINE_EDGES]; ///< While `doublings` is 0.
        uint32_t first;                                      ///< After that: in `edge_pool`.
    };
    uint32_t count;
    uint32_t doublings; ///< Of its room.
} carom_edge_list;

typedef struct {
    const carom_allocator *allocator;
    CAROM_ARRAY(carom_pair) pairs;
    carom_slots free_pairs; ///< It has room for every pair.
    carom_edge_list *lists; ///< By slot.

    // Long lists come from here and go back as they empty, so a steady world allocates nothing.
    CAROM_ARRAY(carom_contact_edge) edge_pool;
    uint32_t free_lists[28]; ///< By `doublings`: one more than where the first is, or 0.
} carom_pair_cache;

/// Borrowed until a pair is added or removed.
typedef struct {
    const carom_contact_edge *items;
    size_t count;
} carom_edges;

static inline carom_edges carom_edges_of(const carom_pair_cache *cache, uint32_t slot) {
    const carom_edge_list *list = &cache->lists[slot];
    return (carom_edges){
        list->doublings ? cache->edge_pool.items + list->first : list->inline_items, list->count};
}

/// `lower` has the lower id. Returns its number; or CAROM_NO_PAIR, with nothing changed, when out
/// of memory.
uint32_t carom_pair_add(carom_pair_cache *cache, uint32_t lower, uint32_t higher,
                        carom_response response);
/// The last edge of each actor takes the place of the one removed.
void carom_pair_remove(carom_pair_cache *cache, uint32_t number);
/// The number of their pair, or CAROM_NO_PAIR.
uint32_t carom_pair_find(const carom_pair_cache *cache, uint32_t a, uint32_t b);

/// Ends each actor's coast if a new or changed pair matters to it: any that blocks, and for one
/// that spins, any at all.
static inline void carom_pair_disturb(carom_actors *actors, uint32_t a, uint32_t b,
                                      carom_response response) {
    uint32_t needed = CAROM_IS_COASTING | (response == CAROM_BLOCK ? 0 : CAROM_IS_SPINNING);
    if (carom_is(carom_body_at(actors, a), needed)) carom_end_coast(actors, a);
    if (carom_is(carom_body_at(actors, b), needed)) carom_end_coast(actors, b);
}

/// Gives each of the actor's pairs the response that it has now, and disturbs them.
void carom_pairs_refilter(carom_pair_cache *cache, carom_actors *actors, uint32_t slot);
/// Orders the actor's edges by the others' ids.
void carom_pairs_sort(carom_pair_cache *cache, const carom_actors *actors, uint32_t slot);
const char *carom_pairs_validate(const carom_pair_cache *cache, const carom_actors *actors,
                                 uint32_t slot);
