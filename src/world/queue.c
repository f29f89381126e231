#include "world/queue.h"
#include "base/aligned.h"
#include "base/hash.h"
#include "world/couples.h"
#include "world/mover.h"
#include "world/order.h"
#include "world/scratch.h"

void carom_raised_orient(carom_raised *raised) {
    if (raised->id_a < raised->id_b) return;
    carom_raised old = *raised;
    raised->id_a = old.id_b;
    raised->id_b = old.id_a;
    raised->stopped_a = old.stopped_b;
    raised->stopped_b = old.stopped_a;
    raised->event.a = old.event.b;
    raised->event.b = old.event.a;
    raised->event.part_a = old.event.part_b;
    raised->event.part_b = old.event.part_a;
    raised->event.normal = carom_negate(old.event.normal);
}

static double pass_start(const carom_world *world) {
    return world->pass.manual ? 0 : carom_world_time(world);
}

/// The lists that hold this pass's events: the changes', each thread's, then each mover's.
static const carom_raised_list *source(const carom_world *world, size_t index) {
    if (index == 0) return &world->queue.staged;
    if (--index < world->threads) return &world->scratch[index].raised;
    index -= world->threads;
    return &world->movers.items[index].raised;
}

static size_t source_count(const carom_world *world) {
    return 1 + world->threads + world->movers.count;
}

enum { TICKS_BETWEEN_SHEDS = 16 };

static bool sheds(const carom_world *world) {
    return !world->pass.manual && world->tick % TICKS_BETWEEN_SHEDS == TICKS_BETWEEN_SHEDS - 1;
}

/// Gives back the room that a burst of events took, such as the begins of a world's first tick.
static void shed(carom_world *world, size_t count) {
    carom_queue *queue = &world->queue;
    if (queue->staged.count == 0) CAROM_SHED(&world->allocator, &queue->staged, count);
    CAROM_SHED(&world->allocator, &queue->tickets, 2 * count);
    CAROM_SHED(&world->allocator, &queue->buckets, count);
    queue->ready.count = queue->read = 0;
    CAROM_SHED(&world->allocator, &queue->ready, count);
}

bool carom_queue_prepare(carom_world *world) {
    carom_queue *queue = &world->queue;
    const carom_allocator *memory = &world->allocator;
    size_t count = 0;
    for (size_t i = 0; i < source_count(world); i++) count += source(world, i)->count;
    carom_raised_list *target = world->pass.manual ? &queue->held : &queue->ready;
    if (sheds(world)) shed(world, count);
    if (!CAROM_RESERVE(memory, &queue->tickets, 2 * count) ||
        !CAROM_RESERVE(memory, &queue->buckets, count + 2) ||
        !CAROM_RESERVE(memory, target, queue->held.count + count))
        return false;

    queue->tickets.count = count;
    return true;
}

static void sort_tickets(carom_world *world) {
    carom_queue *queue = &world->queue;
    size_t count = queue->tickets.count;
    if (count == 0) return;
    carom_ticket *ticket = queue->tickets.items + count;
    for (size_t i = 0; i < source_count(world); i++) {
        const carom_raised_list *list = source(world, i);
        for (size_t k = 0; k < list->count; k++)
            *ticket++ = (carom_ticket){i == 0 ? pass_start(world) : list->items[k].event.time,
                                       list->items[k].id_a, &list->items[k]};
    }
    carom_tickets_sort(queue->tickets.items, count, queue->buckets.items, pass_start(world),
                       world->pass.duration);
}

/// The shape that an event's part belongs to, kept in case the actor takes another.
static const carom_shape *keep_shape(const carom_world *world, carom_actor actor, uint32_t part) {
    if (part == CAROM_NO_INDEX) return NULL;
    return carom_shape_retain(carom_detail_at(world, actor.index)->shape);
}

static void accept(carom_world *world, carom_raised *raised) {
    carom_event *event = &raised->event;
    event->shape_a = keep_shape(world, event->a, event->part_a);
    event->shape_b = keep_shape(world, event->b, event->part_b);
    if (event->kind <= CAROM_EVENT_OVERLAP_BEGIN && raised->order >= CAROM_ORDER_MOVEMENT)
        world->couples.items[raised->couple].open = event->kind == CAROM_EVENT_OVERLAP_BEGIN;
    if (world->pass.manual || raised->order < CAROM_ORDER_MOVEMENT)
        event->time = carom_world_time(world);
    if (world->pass.manual) {
        carom_body_at(world, event->a.index)->flags |= CAROM_IS_HELD;
        if (raised->id_b) carom_body_at(world, event->b.index)->flags |= CAROM_IS_HELD;
    }
    uint64_t hash = carom_hash_word(world->queue.hash, raised->id_a << 3 | event->kind);
    world->queue.hash = carom_hash_number(carom_hash_word(hash, raised->id_b), event->time);
}

void carom_queue_open(carom_world *world) {
    carom_queue *queue = &world->queue;
    queue->ready.count = queue->read = 0;
    queue->delivering = true;
    queue->moved_by_hand = false;
    for (size_t i = 0; i < queue->held.count; i++) {
        const carom_raised *raised = &queue->held.items[i];
        carom_set_flag(carom_body_at(world, raised->event.a.index), CAROM_IS_HELD, false);
        if (raised->id_b)
            carom_set_flag(carom_body_at(world, raised->event.b.index), CAROM_IS_HELD, false);
        queue->ready.items[queue->ready.count++] = *raised;
    }
    queue->held.count = 0;
    queue->first_sure = queue->ready.count;
}

void carom_queue_commit(carom_world *world) {
    carom_queue *queue = &world->queue;
    carom_raised_list *target = world->pass.manual ? &queue->held : &queue->ready;
    sort_tickets(world);
    for (size_t i = 0; i < queue->tickets.count; i++) {
        const size_t ahead = 32;
        if (i + ahead < queue->tickets.count) {
            carom_fetch_far(queue->tickets.items[i + ahead].raised,
                            sizeof(carom_raised) + CAROM_CACHE_LINE / 2);
            carom_fetch_far(&target->items[target->count + ahead], sizeof(carom_raised));
        }
        if (i + ahead / 2 < queue->tickets.count) {
            const carom_raised *near = queue->tickets.items[i + ahead / 2].raised;
            if (near->event.kind <= CAROM_EVENT_OVERLAP_BEGIN)
                carom_fetch(&world->couples.items[near->couple], 1);
        }
        carom_raised *raised = &target->items[target->count++];
        *raised = *queue->tickets.items[i].raised;
        accept(world, raised);
    }
    queue->staged.count = 0;
    for (uint32_t i = 0; sheds(world) && i < world->threads; i++)
        CAROM_SHED(&world->allocator, &world->scratch[i].raised, queue->tickets.count);
}

void carom_event_release(carom_event *event) {
    if (event->shape_a) carom_shape_release((carom_shape *)event->shape_a);
    if (event->shape_b) carom_shape_release((carom_shape *)event->shape_b);
    event->shape_a = event->shape_b = NULL;
}

void carom_queue_free(carom_world *world) {
    carom_queue *queue = &world->queue;
    carom_event_release(&queue->last);
    for (size_t i = queue->read; i < queue->ready.count; i++)
        carom_event_release(&queue->ready.items[i].event);
    for (size_t i = 0; i < queue->held.count; i++) carom_event_release(&queue->held.items[i].event);
    CAROM_RELEASE(&world->allocator, &queue->ready);
    CAROM_RELEASE(&world->allocator, &queue->held);
    CAROM_RELEASE(&world->allocator, &queue->staged);
    CAROM_RELEASE(&world->allocator, &queue->tickets);
    CAROM_RELEASE(&world->allocator, &queue->buckets);
}
