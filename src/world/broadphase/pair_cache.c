#include "world/broadphase/pair_cache.h"
#include "base/sort.h"
#include "world/actors/filter.h"

enum { PAIR_BITS = (1 << 29) - 1 };

static carom_contact_edge *items_of(carom_pair_cache *cache, carom_edge_list *list) {
    return list->doublings ? cache->edge_pool.items + list->first : list->inline_items;
}

static uint32_t room_of(uint32_t doublings) {
    return (uint32_t)CAROM_INLINE_EDGES << doublings;
}

/// Makes sure that a free list of this size is at hand. False when out of memory.
static bool stock(carom_pair_cache *cache, uint32_t doublings) {
    if (cache->free_lists[doublings]) return true;
    size_t first = cache->edge_pool.count, end = first + room_of(doublings);
    if (end >= UINT32_MAX || !CAROM_RESERVE(cache->allocator, &cache->edge_pool, end)) return false;
    cache->edge_pool.count = end;
    cache->edge_pool.items[first].other =
        0; // A free list's first edge leads to the next such list.
    cache->free_lists[doublings] = (uint32_t)first + 1;
    return true;
}

/// Moves the edges to a free list of another size, or back inline.
static void resize(carom_pair_cache *cache, carom_edge_list *list, uint32_t doublings) {
    carom_edge_list resized = {.count = list->count, .doublings = doublings};
    if (doublings) {
        resized.first = cache->free_lists[doublings] - 1;
        cache->free_lists[doublings] = cache->edge_pool.items[resized.first].other;
    }
    memcpy(items_of(cache, &resized), items_of(cache, list),
           list->count * sizeof(carom_contact_edge));
    if (list->doublings) {
        cache->edge_pool.items[list->first].other = cache->free_lists[list->doublings];
        cache->free_lists[list->doublings] = list->first + 1;
    }
    *list = resized;
}

static bool make_room(carom_pair_cache *cache, carom_edge_list *list) {
    if (list->count < room_of(list->doublings)) return true;
    if (!stock(cache, list->doublings + 1)) return false;
    resize(cache, list, list->doublings + 1);
    return true;
}

static bool add_free_pair(carom_pair_cache *cache) {
    size_t number = cache->pairs.count;
    if (number > PAIR_BITS || !CAROM_RESERVE(cache->allocator, &cache->free_pairs, number + 1) ||
        !CAROM_APPEND(cache->allocator, &cache->pairs, (carom_pair){0}))
        return false;
    cache->free_pairs.items[cache->free_pairs.count++] = (uint32_t)number;
    return true;
}

uint32_t carom_pair_add(carom_pair_cache *cache, uint32_t lower, uint32_t higher,
                        carom_response response) {
    carom_edge_list *first = &cache->lists[lower], *second = &cache->lists[higher];
    if (!make_room(cache, first) || !make_room(cache, second) ||
        (cache->free_pairs.count == 0 && !add_free_pair(cache)))
        return CAROM_NO_PAIR;
    uint32_t number = cache->free_pairs.items[--cache->free_pairs.count];
    cache->pairs.items[number] =
        (carom_pair){.slots = {lower, higher}, .places = {first->count, second->count}};
    items_of(cache, first)[first->count++] =
        (carom_contact_edge){higher, number & PAIR_BITS, 0, response & 3U};
    items_of(cache, second)[second->count++] =
        (carom_contact_edge){lower, number & PAIR_BITS, 1, response & 3U};
    return number;
}

static void remove_edge(carom_pair_cache *cache, uint32_t slot, uint32_t place) {
    carom_edge_list *list = &cache->lists[slot];
    carom_contact_edge *edges = items_of(cache, list), last = edges[--list->count];
    edges[place] = last;
    cache->pairs.items[last.pair].places[last.side] = place;
    if (list->doublings == 0) return;
    // Shrinking takes only a list that is free already, so it cannot fail.
    if (list->count < CAROM_INLINE_EDGES)
        resize(cache, list, 0);
    else if (list->count <= room_of(list->doublings) / 4 && cache->free_lists[list->doublings - 1])
        resize(cache, list, list->doublings - 1);
}

void carom_pair_remove(carom_pair_cache *cache, uint32_t number) {
    carom_pair pair = cache->pairs.items[number];
    remove_edge(cache, pair.slots[0], pair.places[0]);
    remove_edge(cache, pair.slots[1], pair.places[1]);
    cache->pairs.items[number] = (carom_pair){0};
    cache->free_pairs.items[cache->free_pairs.count++] = number;
}

uint32_t carom_pair_find(const carom_pair_cache *cache, uint32_t a, uint32_t b) {
    bool fewer = cache->lists[a].count <= cache->lists[b].count;
    carom_edges edges = carom_edges_of(cache, fewer ? a : b);
    for (size_t i = 0; i < edges.count; i++)
        if (edges.items[i].other == (fewer ? b : a)) return edges.items[i].pair;
    return CAROM_NO_PAIR;
}

void carom_pairs_refilter(carom_pair_cache *cache, carom_actors *actors, uint32_t slot) {
    carom_edges edges = carom_edges_of(cache, slot);
    for (size_t i = 0; i < edges.count; i++) {
        carom_response response = carom_pair_response(actors, slot, edges.items[i].other, NULL);
        carom_pair_disturb(actors, slot, edges.items[i].other, response);
        const carom_pair *pair = &cache->pairs.items[edges.items[i].pair];
        for (int side = 0; side < 2; side++)
            items_of(cache, &cache->lists[pair->slots[side]])[pair->places[side]].response =
                response & 3U;
    }
}

static bool leads_to_lower_id(const void *actors, const void *a, const void *b) {
    return carom_body_at(actors, ((const carom_contact_edge *)a)->other)->id <
           carom_body_at(actors, ((const carom_contact_edge *)b)->other)->id;
}

void carom_pairs_sort(carom_pair_cache *cache, const carom_actors *actors, uint32_t slot) {
    carom_edge_list *list = &cache->lists[slot];
    carom_contact_edge *edges = items_of(cache, list);
    carom_sort(edges, list->count, sizeof *edges, leads_to_lower_id, actors);
    for (uint32_t i = 0; i < list->count; i++)
        cache->pairs.items[edges[i].pair].places[edges[i].side] = i;
}

const char *carom_pairs_validate(const carom_pair_cache *cache, const carom_actors *actors,
                                 uint32_t slot) {
    const carom_body *body = carom_body_at(actors, slot);
    carom_edges edges = carom_edges_of(cache, slot);
    for (size_t i = 0; i < edges.count; i++) {
        const carom_contact_edge *edge = &edges.items[i];
        const carom_body *other = carom_body_at(actors, edge->other);
        if (edge->other == slot || !carom_is(other, CAROM_IS_USED))
            return "an edge leads to no one";
        const carom_pair *pair = &cache->pairs.items[edge->pair];
        if (pair->slots[edge->side] != slot || pair->places[edge->side] != i ||
            pair->slots[!edge->side] != edge->other || edge->side != (body->id > other->id))
            return "an edge's pair does not lead back";
        carom_edges theirs = carom_edges_of(cache, edge->other);
        uint32_t place = pair->places[!edge->side];
        if (place >= theirs.count || theirs.items[place].pair != edge->pair ||
            theirs.items[place].response != edge->response)
            return "an edge has no twin";
        if (carom_pair_find(cache, slot, edge->other) != edge->pair)
            return "a pair is cached twice";
        bool settled = !((body->flags | other->flags) & CAROM_IS_CHANGED) &&
                       (body->flags & other->flags & CAROM_IS_ALIVE);
        if (settled && edge->response != carom_pair_response(actors, slot, edge->other, NULL))
            return "a pair's response is out of date";
    }
    return NULL;
}
