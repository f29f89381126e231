// Reading the queue. Destroying an actor never touches it: each event is judged as it is read, so
// a destroy costs the same however many events wait.
#include "base/aligned.h"
#include "world/actors/lifetime.h"
#include "world/world.h"

/// The number of the event's pair, which may have been removed and added again since.
static uint32_t pair_of(const carom_pair_cache *cache, const carom_raised *raised) {
    uint32_t a = raised->event.a.index, b = raised->event.b.index;
    const carom_pair *pair = &cache->pairs.items[raised->pair];
    return pair->slots[0] == a && pair->slots[1] == b ? raised->pair : carom_pair_find(cache, a, b);
}

/// Whether the event is still to be delivered; if so, notes that it has been.
static bool admit(carom_world *world, carom_raised *raised) {
    const carom_actors *actors = &world->actors;
    carom_event *event = &raised->event;
    bool none_dead = world->queue.read > world->delivery.first_safe &&
                     raised->order >= CAROM_ORDER_MOVEMENT && event->time <= actors->next_expiry;
    bool a_lives = none_dead || carom_lives_at(actors, world->clock, event->a, event->time);
    bool b_lives = none_dead || raised->id_b == 0 ||
                   carom_lives_at(actors, world->clock, event->b, event->time);
    bool both_live = a_lives && b_lives;
    if (event->kind == CAROM_EVENT_HIT)
        return both_live || (a_lives && raised->stopped_a) || (b_lives && raised->stopped_b);
    if (event->kind > CAROM_EVENT_HIT) return both_live;

    carom_pair_cache *cache = &world->broad.cache;
    uint32_t number = pair_of(cache, raised);
    bool begins = event->kind == CAROM_EVENT_OVERLAP_BEGIN;
    if (number == CAROM_NO_PAIR ||
        (begins & !both_live) | (!begins & !cache->pairs.items[number].reported))
        return false;
    cache->pairs.items[number].reported = begins;
    if (!both_live) event->reason = CAROM_END_DESTROYED;
    // A manual move may have come to rely on the pair.
    if (raised->drops_pair && !world->delivery.moved_manually) carom_pair_remove(cache, number);
    return true;
}

static void prefetch_ahead(const carom_world *world) {
    const size_t ahead = 16;
    const carom_queue *queue = &world->queue;
    const carom_pair_cache *cache = &world->broad.cache;
    if (queue->read + 2 * ahead >= queue->ready.count) return;
    const carom_raised *later = &queue->ready.items[queue->read + ahead];
    carom_fetch(later + ahead, sizeof *later);
    if (later->event.kind > CAROM_EVENT_OVERLAP_BEGIN) return;
    carom_fetch(&cache->pairs.items[later->pair], 1);
    // An event that needs neither list asks for the first slot's, which saves a branch.
    uint32_t needs = -(uint32_t)later->drops_pair;
    carom_fetch(&cache->lists[later->event.a.index & needs], 1);
    carom_fetch(&cache->lists[later->event.b.index & needs], 1);
    if (later->order >= CAROM_ORDER_MOVEMENT && world->delivery.first_safe != SIZE_MAX) return;
    carom_fetch(carom_body_at(&world->actors, later->event.a.index), 1);
    carom_fetch(carom_body_at(&world->actors, later->event.b.index), 1);
}

static bool next_queued(carom_world *world, carom_event *event) {
    carom_queue *queue = &world->queue;
    while (queue->read < queue->ready.count) {
        prefetch_ahead(world);
        carom_raised *raised = &queue->ready.items[queue->read++];
        if (admit(world, raised)) {
            *event = raised->event;
            return true;
        }
        carom_event_release(&raised->event);
    }
    return false;
}

/// An event at the end of the tick that has just run.
static carom_event closing_event(const carom_world *world, carom_event_kind kind, uint32_t a,
                                 uint32_t b) {
    carom_pass next = carom_tick_pass(world->clock);
    carom_raised raised = carom_raise(&world->actors, &next, kind, a, b, 0);
    if (b != CAROM_NO_SLOT) carom_raised_orient(&raised);
    raised.event.tick = world->clock.tick;
    return raised.event;
}

/// Ends the next of a destroyed actor's open overlaps, by the other's id.
static bool next_ending(carom_world *world, uint32_t slot, carom_event *event) {
    carom_delivery_state *delivery = &world->delivery;
    carom_pair_cache *cache = &world->broad.cache;
    if (delivery->ending != slot) {
        carom_pairs_sort(cache, &world->actors, slot);
        delivery->ending = slot;
        delivery->ended = 0;
    }
    for (carom_edges edges = carom_edges_of(cache, slot); delivery->ended < edges.count;) {
        carom_contact_edge edge = edges.items[delivery->ended++];
        if (!cache->pairs.items[edge.pair].reported) continue;
        cache->pairs.items[edge.pair].reported = false;
        *event = closing_event(world, CAROM_EVENT_OVERLAP_END, slot, edge.other);
        event->reason = CAROM_END_DESTROYED;
        return true;
    }
    delivery->ending = CAROM_NO_SLOT;
    return false;
}

/// The next end of an overlap with a destroyed actor, or else its CAROM_EVENT_GONE.
static bool next_of_destroyed(carom_world *world, carom_event *event) {
    carom_actors *actors = &world->actors;
    for (uint32_t slot = actors->first_dead, previous = CAROM_NO_SLOT; slot != CAROM_NO_SLOT;
         previous = slot, slot = carom_detail_at(actors, slot)->next) {
        bool finished = world->delivery.ending != CAROM_NO_SLOT && world->delivery.ending != slot;
        if (!finished && next_ending(world, slot, event)) return true;
        if (carom_is(carom_body_at(actors, slot), CAROM_IS_PINNED)) continue;
        carom_dead_remove(actors, previous, slot);
        *event = closing_event(world, CAROM_EVENT_GONE, slot, CAROM_NO_SLOT);
        return true;
    }
    return false;
}

/// Frees what the event last read still holds: its shapes, and the slot of an actor that is gone.
static void forget_last(carom_world *world) {
    carom_event *last = &world->queue.last;
    carom_event_release(last);
    if (last->kind != CAROM_EVENT_GONE) return;
    last->kind = CAROM_EVENT_OVERLAP_END;
    carom_pair_cache *cache = &world->broad.cache;
    for (carom_edges edges; (edges = carom_edges_of(cache, last->a.index)).count > 0;)
        carom_pair_remove(cache, edges.items[edges.count - 1].pair);
    carom_memory_free(&world->movers, last->a.index);
    carom_slot_free(&world->actors, last->a.index);
}

bool carom_world_next_event(carom_world *world, carom_event *event) {
    carom_queue *queue = &world->queue;
    forget_last(world);
    if (!next_queued(world, &queue->last)) {
        // A lifetime ends after the events of its last tick, so that none of them is lost.
        if (queue->delivering)
            carom_lifetimes_expire(&world->actors, world->clock, carom_actor_destroy, world);
        if (!next_of_destroyed(world, &queue->last)) {
            queue->delivering = false;
            return false;
        }
    }
    *event = queue->last;
    return true;
}

const char *carom_event_material(const carom_world *world, const carom_event *event,
                                 carom_actor actor) {
    const carom_actors *actors = &world->actors;
    if (!carom_body_of(actors, actor)) return NULL;
    return carom_actor_equal(actor, event->a)
               ? carom_material_at(
                     actors, actor.index, event->shape_a,
                     (carom_spot){event->part_a, event->triangle_a, carom_negate(event->normal)})
               : carom_material_at(actors, actor.index, event->shape_b,
                                   (carom_spot){event->part_b, event->triangle_b, event->normal});
}
