// Reading the queue. Destroying an actor never touches it: each event is judged as it is read, so
// a destroy costs the same however many events wait.
#include "base/aligned.h"
#include "world/couples.h"
#include "world/death.h"
#include "world/queue.h"
#include "world/slots.h"

enum { AHEAD = 12 }; ///< How many events lie between one step of fetching and the next.

/// Whether the event is still to be delivered; if so, notes that it has been.
static bool admit(carom_world *world, carom_raised *raised) {
    carom_event *event = &raised->event;
    bool no_dead = world->queue.read > world->queue.first_sure &&
                   raised->order >= CAROM_ORDER_MOVEMENT && event->time <= world->next_expiry;
    bool a_lives = no_dead || carom_lives_at(world, event->a, event->time);
    bool b_lives = no_dead || raised->id_b == 0 || carom_lives_at(world, event->b, event->time);
    bool both_live = a_lives && b_lives;
    if (event->kind == CAROM_EVENT_HIT)
        return both_live || (a_lives && raised->stopped_a) || (b_lives && raised->stopped_b);
    if (event->kind > CAROM_EVENT_HIT) return both_live;

    carom_couple *couple = carom_couple_find(world, event->a.index, event->b.index, raised->couple);
    bool begins = event->kind == CAROM_EVENT_OVERLAP_BEGIN;
    if (!couple || (begins & !both_live) | (!begins & !couple->told)) return false;
    couple->told = begins;
    if (!both_live) event->reason = CAROM_END_DESTROYED;
    // A manual move may have come to rely on the link.
    if (raised->parts && !world->queue.moved_by_hand)
        carom_couple_remove(world, (uint32_t)(couple - world->couples.items));
    return true;
}

/// Asks for what the events after the next will need, in two steps.
static void fetch_ahead(const carom_world *world) {
    const carom_queue *queue = &world->queue;
    if (queue->read + 3 * (size_t)AHEAD >= queue->ready.count) return;
    const carom_raised *near = &queue->ready.items[queue->read + AHEAD], *far = near + AHEAD;
    carom_fetch(far + AHEAD, sizeof *far);
    if (far->event.kind <= CAROM_EVENT_OVERLAP_BEGIN)
        carom_fetch(&world->couples.items[far->couple], 1);
    bool judged = (far->order < CAROM_ORDER_MOVEMENT) | (queue->first_sure == SIZE_MAX);
    // An event that needs neither body asks for the first slot's, which saves a branch.
    uint32_t needs = -(uint32_t)(far->parts | judged), parts = -(uint32_t)near->parts;
    const uint32_t slots[2][2] = {{far->event.a.index & needs, far->event.b.index & needs},
                                  {near->event.a.index & parts, near->event.b.index & parts}};
    for (int side = 0; side < 2; side++) {
        carom_fetch(&carom_body_at(world, slots[0][side])->links, 1);
        if (judged) carom_fetch(&carom_body_at(world, slots[0][side])->flags, 1);
        carom_fetch(carom_body_at(world, slots[1][side])->links.items, 1);
    }
}

static bool next_queued(carom_world *world, carom_event *event) {
    carom_queue *queue = &world->queue;
    while (queue->read < queue->ready.count) {
        fetch_ahead(world);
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
static carom_event parting(const carom_world *world, carom_event_kind kind, uint32_t a,
                           uint32_t b) {
    carom_raised raised = carom_raise(world, kind, a, b, 0);
    if (b != CAROM_NO_SLOT) carom_raised_orient(&raised);
    raised.event.tick = world->tick;
    return raised.event;
}

/// Ends the next of a destroyed actor's open overlaps, by the other's id.
static bool next_ending(carom_world *world, uint32_t slot, carom_event *event) {
    carom_queue *queue = &world->queue;
    const carom_body *body = carom_body_at(world, slot);
    if (queue->ending != slot) {
        carom_links_sort(world, slot);
        queue->ending = slot;
        queue->ended = 0;
    }
    while (queue->ended < body->links.count) {
        const carom_link *link = &body->links.items[queue->ended++];
        if (!carom_couple_of(world, link)->told) continue;
        carom_couple_of(world, link)->told = false;
        *event = parting(world, CAROM_EVENT_OVERLAP_END, slot, link->other);
        event->reason = CAROM_END_DESTROYED;
        return true;
    }
    queue->ending = CAROM_NO_SLOT;
    return false;
}

static bool next_farewell(carom_world *world, carom_event *event) {
    carom_queue *queue = &world->queue;
    uint32_t previous = CAROM_NO_SLOT;
    for (uint32_t slot = queue->first_dead; slot != CAROM_NO_SLOT;) {
        uint32_t next = carom_detail_at(world, slot)->next;
        bool finished = queue->ending != CAROM_NO_SLOT && queue->ending != slot;
        if (!finished && next_ending(world, slot, event)) return true;
        if (carom_is(carom_body_at(world, slot), CAROM_IS_HELD)) {
            previous = slot;
            slot = next;
            continue;
        }
        if (previous == CAROM_NO_SLOT)
            queue->first_dead = next;
        else
            carom_detail_at(world, previous)->next = next;
        if (next == CAROM_NO_SLOT) queue->last_dead = previous;
        if (queue->dead_fetched == 0) queue->dead_fetched = carom_dead_fetch(world, next) + 1;
        queue->dead_fetched--;
        *event = parting(world, CAROM_EVENT_GONE, slot, CAROM_NO_SLOT);
        return true;
    }
    return false;
}

static void forget_last(carom_world *world) {
    carom_event *last = &world->queue.last;
    carom_event_release(last);
    if (last->kind != CAROM_EVENT_GONE) return;
    last->kind = CAROM_EVENT_OVERLAP_END;
    const carom_body *body = carom_body_at(world, last->a.index);
    while (body->links.count > 0)
        carom_couple_remove(world, body->links.items[body->links.count - 1].couple);
    carom_slot_free(world, last->a.index);
}

bool carom_world_next_event(carom_world *world, carom_event *event) {
    carom_queue *queue = &world->queue;
    forget_last(world);
    if (!next_queued(world, &queue->last)) {
        // A lifetime ends after the events of its last tick, so that none of them is lost.
        if (queue->delivering) carom_expire(world);
        if (!next_farewell(world, &queue->last)) {
            queue->delivering = false;
            return false;
        }
    }
    *event = queue->last;
    return true;
}
