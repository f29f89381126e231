// The broad phase as a whole: its memory, its copy and its invariants.
#include "world/broadphase/broadphase.h"
#include "base/aligned.h"
#include "world/actors/filter.h"

bool carom_broadphase_init(carom_broadphase *broad, const carom_allocator *allocator,
                           uint32_t threads) {
    *broad = (carom_broadphase){.allocator = allocator,
                                .cache.allocator = allocator,
                                .searches =
                                    carom_allocate(allocator, threads, sizeof(carom_pair_search))};
    if (!broad->searches) return false;
    broad->threads = threads;
    for (int i = CAROM_STATICS; i < CAROM_TREE_END; i++) {
        broad->trees[i] = carom_dynamic_tree_create(allocator);
        if (!broad->trees[i]) return false;
    }
    return true;
}

void carom_broadphase_free(carom_broadphase *broad) {
    const carom_allocator *memory = broad->allocator;
    for (int i = CAROM_STATICS; i < CAROM_TREE_END; i++)
        carom_dynamic_tree_destroy(broad->trees[i]);
    for (uint32_t i = 0; i < broad->threads; i++) {
        carom_free(memory, broad->searches[i].paired.items);
        carom_free(memory, broad->searches[i].additions.items);
        carom_free(memory, broad->searches[i].removals.items);
    }
    carom_aligned_free(memory, broad->proxies);
    carom_aligned_free(memory, broad->tree_pairs);
    carom_aligned_free(memory, broad->cache.lists);
    void *blocks[] = {broad->searches, broad->move_buffer.items, broad->cache.pairs.items,
                      broad->cache.free_pairs.items, broad->cache.edge_pool.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(memory, blocks[i]);
}

bool carom_broadphase_grow(carom_broadphase *broad, size_t slots) {
    const carom_allocator *memory = broad->allocator;
    if (slots <= broad->capacity) return true;
    if (!CAROM_RESERVE(memory, &broad->move_buffer, slots) ||
        !CAROM_ALIGNED_GROW(memory, broad->proxies, broad->capacity, slots) ||
        !CAROM_ALIGNED_GROW(memory, broad->tree_pairs, broad->capacity, slots) ||
        !CAROM_ALIGNED_GROW(memory, broad->cache.lists, broad->capacity, slots))
        return false;
    broad->capacity = slots;
    return true;
}

bool carom_broadphase_reserve_copy(carom_broadphase *to, const carom_broadphase *from) {
    for (int i = CAROM_STATICS; i < CAROM_TREE_END; i++)
        if (!carom_dynamic_tree_reserve_copy(to->trees[i], from->trees[i])) return false;
    return CAROM_RESERVE(to->allocator, &to->cache.pairs, from->cache.pairs.count) &&
           CAROM_RESERVE(to->allocator, &to->cache.free_pairs, from->cache.pairs.count) &&
           CAROM_RESERVE(to->allocator, &to->cache.edge_pool, from->cache.edge_pool.count);
}

void carom_broadphase_copy(carom_broadphase *to, const carom_broadphase *from, size_t slots,
                           size_t old_slots) {
    for (int i = CAROM_STATICS; i < CAROM_TREE_END; i++)
        carom_dynamic_tree_copy(to->trees[i], from->trees[i]);
    CAROM_COPY_ITEMS(to->proxies, from->proxies, slots);
    CAROM_COPY_ITEMS(to->tree_pairs, from->tree_pairs, slots);
    CAROM_COPY_ITEMS(to->cache.lists, from->cache.lists, slots);
    for (size_t i = slots; i < old_slots; i++) {
        to->proxies[i] = (carom_proxy){0};
        to->cache.lists[i] = (carom_edge_list){0};
    }
    CAROM_COPY(&to->cache.pairs, &from->cache.pairs);
    CAROM_COPY(&to->cache.free_pairs, &from->cache.free_pairs);
    CAROM_COPY(&to->cache.edge_pool, &from->cache.edge_pool);
    memcpy(to->cache.free_lists, from->cache.free_lists, sizeof to->cache.free_lists);
    CAROM_COPY(&to->move_buffer, &from->move_buffer);
    to->moved_sensors = from->moved_sensors;
    to->sensors_in_tree = from->sensors_in_tree;
    to->tree_saving = from->tree_saving;
    to->sensor_layers = from->sensor_layers;
}

typedef struct {
    const carom_broadphase *broad;
    const carom_actors *actors;
    uint32_t slot;
    bool found;
} audit;

static bool has_pair_if_needed(void *context, uint32_t other) {
    audit *a = context;
    const carom_broadphase *broad = a->broad;
    bool sensor = carom_is_moving_sensor(broad, a->slot);
    a->found |= other == a->slot;
    if (other == a->slot || broad->proxies[a->slot].moved || broad->proxies[other].moved)
        return true;
    if (sensor && carom_is_moving_sensor(broad, other))
        return carom_pair_response(a->actors, a->slot, other, NULL) != CAROM_BLOCK;
    return !carom_bounds_overlap(carom_fat_box(broad, a->slot), carom_fat_box(broad, other)) ||
           carom_pair_response(a->actors, a->slot, other, NULL) == CAROM_IGNORE ||
           (carom_pair_find(&broad->cache, a->slot, other) != CAROM_NO_PAIR &&
            (!sensor || broad->tree_pairs[a->slot]));
}

static const char *check_proxy(const carom_broadphase *broad, const carom_actors *actors,
                               uint32_t slot) {
    const carom_body *body = carom_body_at(actors, slot);
    bool has_proxy = broad->proxies[slot].tree != CAROM_NO_TREE;
    if (has_proxy != carom_is(body, CAROM_IS_COLLIDABLE)) return "a proxy is missing or left over";
    if (!has_proxy) return NULL;
    carom_bounds fat = carom_fat_box(broad, slot);
    if (!carom_bounds_enclose(carom_bounds_grown(fat, CAROM_NOISE), carom_body_bounds(body)))
        return "an actor is outside its fat box";
    audit a = {broad, actors, slot, false};
    for (int i = CAROM_STATICS; i < CAROM_TREE_END; i++)
        if (!carom_dynamic_tree_query(broad->trees[i], fat, has_pair_if_needed, &a))
            return "a pair is missing from the cache";
    return a.found ? NULL : "a proxy is missing from its tree";
}

const char *carom_broadphase_validate(const carom_broadphase *broad, const carom_actors *actors) {
    const char *fault = NULL;
    for (int i = CAROM_STATICS; !fault && i < CAROM_TREE_END; i++)
        fault = carom_dynamic_tree_validate(broad->trees[i]);
    for (uint32_t slot = 0; !fault && slot < actors->bodies.count; slot++) {
        fault = carom_pairs_validate(&broad->cache, actors, slot);
        if (!fault) fault = check_proxy(broad, actors, slot);
    }
    return fault;
}
