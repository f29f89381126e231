#include "world/joined.h"
#include "base/aligned.h"
#include "world/couples.h"
#include "world/links.h"
#include "world/watch.h"

static void follow_roamers(const carom_world *world, carom_scratch *scratch, carom_item_pair pair,
                           uint32_t number) {
    const carom_body *a = carom_body_at(world, pair.a), *b = carom_body_at(world, pair.b);
    if (carom_pair_response(world, pair.a, pair.b, NULL) != CAROM_OVERLAP) return;
    uint32_t lower = a->id < b->id ? pair.a : pair.b;
    carom_watch w = {.world = world,
                     .scratch = scratch,
                     .raised = &scratch->raised,
                     .a = lower,
                     .b = pair.a ^ pair.b ^ lower,
                     .couple = number,
                     .order = CAROM_ORDER_MOVEMENT,
                     .open = number != CAROM_NO_COUPLE && world->couples.items[number].open};
    // With no link, a change to either was not settled.
    if (((a->flags | b->flags) & CAROM_IS_FRESH) && !w.open) carom_watch_still(&w);
    carom_watch_follow(&w);
    if (w.order > CAROM_ORDER_MOVEMENT && !w.open)
        w.raised->items[w.raised->count - 1].parts = true;
}

static void fetch_shapes(const carom_world *world, carom_item_pair pair) {
    if (carom_body_at(world, pair.a)->flags & carom_body_at(world, pair.b)->flags & CAROM_IS_BOXY)
        return;
    carom_fetch(carom_detail_at(world, pair.a), sizeof(carom_detail));
    carom_fetch(carom_detail_at(world, pair.b), sizeof(carom_detail));
}

/// Adds a pair, or none, to the ring. Each address is in the memory before it, so a pair is looked
/// at three times on its way round, while the join goes on.
static void turn_ring(const carom_world *world, carom_scratch *scratch, carom_item_pair pair) {
    size_t turn = scratch->joined_count++;
    carom_joined *due = &scratch->joined[turn % CAROM_JOINED_RING];
    carom_joined *near = &scratch->joined[(turn + CAROM_JOINED_RING / 2) % CAROM_JOINED_RING];
    carom_fetch_far(carom_body_at(world, pair.a), sizeof(carom_body));
    carom_fetch_far(carom_body_at(world, pair.b), sizeof(carom_body));
    if (near->pair.a != near->pair.b) {
        near->couple = carom_couple_between(world, near->pair.a, near->pair.b);
        if (near->couple != CAROM_NO_COUPLE) carom_fetch(&world->couples.items[near->couple], 1);
        fetch_shapes(world, near->pair);
    }
    if (due->pair.a != due->pair.b) follow_roamers(world, scratch, due->pair, due->couple);
    due->pair = pair;
}

static void follow_joined(void *context, uint32_t worker, const carom_item_pair *pairs,
                          size_t count) {
    const carom_world *world = context;
    for (size_t i = 0; i < count; i++) turn_ring(world, &world->scratch[worker], pairs[i]);
}

/// Asks for what linking the pairs after `next` will need, in three steps.
static void fetch_ahead(const carom_world *world, const carom_raised *next, size_t left) {
    const size_t step = 8;
    if (left <= 3 * step) return;
    carom_fetch(&next[3 * step], sizeof *next);
    const carom_raised *near = &next[step], *far = &next[2 * step];
    // A pair that has a link asks for the first slot's memory, which saves a branch.
    uint32_t near_needs = -(uint32_t)(near->couple == CAROM_NO_COUPLE);
    uint32_t far_needs = -(uint32_t)(far->couple == CAROM_NO_COUPLE);
    carom_fetch(&carom_body_at(world, far->event.a.index & far_needs)->links, 1);
    carom_fetch(&carom_body_at(world, far->event.b.index & far_needs)->links, 1);
    carom_fetch(carom_body_at(world, near->event.a.index & near_needs)->links.items, 1);
    carom_fetch(carom_body_at(world, near->event.b.index & near_needs)->links.items, 1);
}

/// Links the roamers that have raised events without a link. A pair's events are side by side.
static bool link_joined(carom_world *world, const carom_raised_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        fetch_ahead(world, &list->items[i], list->count - i);
        carom_raised *raised = &list->items[i];
        if (raised->couple != CAROM_NO_COUPLE) continue;
        raised->couple = raised->order > CAROM_ORDER_MOVEMENT
                             ? raised[-1].couple
                             : carom_couple_add(world, raised->event.a.index, raised->event.b.index,
                                                CAROM_OVERLAP);
        if (raised->couple == CAROM_NO_COUPLE) return false;
    }
    return true;
}

bool carom_join_roamers(carom_world *world) {
    // Those that do not coast borrow the room after those that do.
    uint32_t *roamers = world->coasting.items;
    size_t count = world->coasting.count;
    size_t all = carom_dynamic_tree_count(world->indexes[CAROM_INDEX_ROAMING]);
    for (size_t i = 0; count < all && i < world->moving.count; i++)
        if (carom_is(carom_body_at(world, world->moving.items[i]), CAROM_IS_ROAMING))
            roamers[count++] = world->moving.items[i];
    bool whole = carom_sap_run(world->join, world->outlines, roamers, count, follow_joined, world);
    for (carom_scratch *s = world->scratch; s < world->scratch + world->threads; s++) {
        for (int k = 0; s->joined_count > 0 && k < CAROM_JOINED_RING; k++)
            turn_ring(world, s, (carom_item_pair){0});
        s->joined_count = 0;
    }
    whole &= carom_scratch_recover(world);
    for (uint32_t i = 0; whole && i < world->threads; i++)
        whole = link_joined(world, &world->scratch[i].raised);
    return whole;
}
