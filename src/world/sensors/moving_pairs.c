// Testing the pairs of two moving sensors, which come from a sweep and prune.
#include "base/aligned.h"
#include "world/actors/filter.h"
#include "world/sensors/narrow_phase.h"

static void test_pair(const carom_sensor_pass *pass, uint32_t thread, carom_item_pair slots,
                      uint32_t number) {
    const carom_actors *actors = pass->paths.actors;
    const carom_body *a = carom_body_at(actors, slots.a), *b = carom_body_at(actors, slots.b);
    if (carom_pair_response(actors, slots.a, slots.b, NULL) != CAROM_OVERLAP) return;
    uint32_t lower = a->id < b->id ? slots.a : slots.b;
    carom_overlap_test test =
        carom_overlap_test_of(pass, thread, lower, slots.a ^ slots.b ^ lower, number);
    // A pair that was not cached has not been tested since a change to either.
    if (((a->flags | b->flags) & CAROM_IS_FRESH) && !test.overlapping)
        carom_overlap_test_still(&test);
    carom_overlap_test_paths(&test);
    if (test.order > CAROM_ORDER_MOVEMENT && !test.overlapping)
        test.raised->items[test.raised->count - 1].drops_pair = true;
}

/// Adds a pair, or none, to a pipeline of three stages that hides its cache misses: prefetch the
/// two actors; look the pair up; test it.
static void advance_pipeline(const carom_sensor_pass *pass, uint32_t thread,
                             carom_item_pair slots) {
    const carom_actors *actors = pass->paths.actors;
    const carom_pair_cache *cache = &pass->broad->cache;
    carom_sensor_scratch *scratch = &pass->sensors->scratch[thread];
    size_t last = scratch->pipelined++ % CAROM_PAIR_PIPELINE;
    size_t middle = (last + CAROM_PAIR_PIPELINE / 2) % CAROM_PAIR_PIPELINE;
    carom_fetch_far(carom_body_at(actors, slots.a), sizeof(carom_body));
    carom_fetch_far(carom_body_at(actors, slots.b), sizeof(carom_body));
    carom_fetch_far(&cache->lists[slots.a], 1);
    carom_fetch_far(&cache->lists[slots.b], 1);

    carom_item_pair next = scratch->pipeline[middle].slots;
    if (next.a != next.b) {
        uint32_t number = scratch->pipeline[middle].number = carom_pair_find(cache, next.a, next.b);
        if (number != CAROM_NO_PAIR) carom_fetch(&cache->pairs.items[number], 1);
    }
    carom_item_pair due = scratch->pipeline[last].slots;
    if (due.a != due.b) test_pair(pass, thread, due, scratch->pipeline[last].number);
    scratch->pipeline[last].slots = slots;
}

static void take_pairs(void *pass, uint32_t thread, const carom_item_pair *pairs, size_t count) {
    for (size_t i = 0; i < count; i++) advance_pipeline(pass, thread, pairs[i]);
}

/// Caches the pairs that have raised events and were not cached. A pair's events are side by side.
static bool cache_pairs(const carom_sensor_pass *pass, carom_raised_list *list) {
    carom_pair_cache *cache = &pass->broad->cache;
    for (size_t i = 0; i < list->count; i++) {
        carom_raised *raised = &list->items[i];
        if (raised->pair != CAROM_NO_PAIR) continue;
        raised->pair = raised->order > CAROM_ORDER_MOVEMENT
                           ? raised[-1].pair
                           : carom_pair_add(cache, raised->event.a.index, raised->event.b.index,
                                            CAROM_OVERLAP);
        if (raised->pair == CAROM_NO_PAIR) return false;
    }
    return true;
}

bool carom_sensors_test_moving_pairs(const carom_sensor_pass *pass) {
    carom_sensors *sensors = pass->sensors;
    carom_sensor_pass shared = *pass;
    bool whole = carom_forecast_pairs(
        sensors->forecast,
        &(carom_forecast_step){sensors->swept_boxes, sensors->swerved, sensors->moving.items,
                               sensors->moving.count, take_pairs, &shared});
    for (uint32_t i = 0; i < sensors->threads; i++) {
        for (int k = 0; sensors->scratch[i].pipelined > 0 && k < CAROM_PAIR_PIPELINE; k++)
            advance_pipeline(pass, i, (carom_item_pair){0});
        sensors->scratch[i].pipelined = 0;
    }
    whole &= carom_threads_succeeded(pass->threads);
    for (uint32_t i = 0; whole && i < sensors->threads; i++)
        whole = cache_pairs(pass, &pass->queue->outboxes[i].list);
    return whole;
}
