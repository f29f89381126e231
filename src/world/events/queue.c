#include "world/events/queue.h"
#include "base/aligned.h"
#include "base/hash.h"

enum { TICKS_BETWEEN_SHEDS = 16 };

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
    raised->event.triangle_a = old.event.triangle_b;
    raised->event.triangle_b = old.event.triangle_a;
    raised->event.normal = carom_negate(old.event.normal);
}

void carom_event_release(carom_event *event) {
    if (event->shape_a) carom_shape_release((carom_shape *)event->shape_a);
    if (event->shape_b) carom_shape_release((carom_shape *)event->shape_b);
    event->shape_a = event->shape_b = NULL;
}

static void retain_shapes(carom_event *event) {
    carom_shape_retain((carom_shape *)event->shape_a);
    carom_shape_retain((carom_shape *)event->shape_b);
}

/// Visits each event that holds a reference to its shapes.
static void visit_queued(carom_queue *queue, void (*visit)(carom_event *)) {
    visit(&queue->last);
    for (size_t i = queue->read; i < queue->ready.count; i++) visit(&queue->ready.items[i].event);
    for (size_t i = 0; i < queue->deferred.count; i++) visit(&queue->deferred.items[i].event);
}

bool carom_queue_init(carom_queue *queue, const carom_allocator *allocator, uint32_t threads) {
    *queue = (carom_queue){.allocator = allocator,
                           .outboxes = carom_allocate(allocator, threads, sizeof(carom_outbox))};
    queue->threads = queue->outboxes ? threads : 0;
    return queue->outboxes;
}

void carom_queue_free(carom_queue *queue) {
    visit_queued(queue, carom_event_release);
    for (uint32_t i = 0; i < queue->threads; i++)
        carom_free(queue->allocator, queue->outboxes[i].list.items);
    void *blocks[] = {queue->ready.items, queue->deferred.items, queue->staged.items,
                      queue->outboxes,    queue->keys.items,     queue->buckets.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(queue->allocator, blocks[i]);
}

bool carom_queue_reserve_copy(carom_queue *to, const carom_queue *from) {
    return CAROM_RESERVE(to->allocator, &to->ready, from->ready.count) &&
           CAROM_RESERVE(to->allocator, &to->deferred, from->deferred.count) &&
           CAROM_RESERVE(to->allocator, &to->staged, from->staged.count);
}

void carom_queue_copy(carom_queue *to, const carom_queue *from) {
    visit_queued(to, carom_event_release);
    to->read = from->read;
    to->ready.count = from->ready.count;
    for (size_t i = from->read; i < from->ready.count; i++)
        to->ready.items[i] = from->ready.items[i];
    CAROM_COPY(&to->deferred, &from->deferred);
    CAROM_COPY(&to->staged, &from->staged);
    to->last = from->last;
    to->delivering = from->delivering;
    to->hash = from->hash;
    visit_queued(to, retain_shapes);
}

/// Whether the pass gives back the room that a burst of events took, such as the begins of a
/// world's first tick.
static bool sheds(const carom_pass *pass) {
    return carom_pass_is_tick(pass) &&
           pass->clock.tick % TICKS_BETWEEN_SHEDS == TICKS_BETWEEN_SHEDS - 1;
}

static carom_raised_list *target_of(carom_queue *queue, const carom_pass *pass) {
    return carom_pass_is_tick(pass) ? &queue->ready : &queue->deferred;
}

bool carom_queue_prepare(carom_queue *queue, const carom_pass *pass) {
    const carom_allocator *memory = queue->allocator;
    size_t count = queue->staged.count;
    for (uint32_t i = 0; i < queue->threads; i++) count += queue->outboxes[i].list.count;
    if (sheds(pass)) {
        if (queue->staged.count == 0) CAROM_SHED(memory, &queue->staged, count);
        CAROM_SHED(memory, &queue->keys, 2 * count);
        CAROM_SHED(memory, &queue->buckets, count);
        queue->ready.count = queue->read = 0;
        CAROM_SHED(memory, &queue->ready, count);
    }
    if (!CAROM_RESERVE(memory, &queue->keys, 2 * count) ||
        !CAROM_RESERVE(memory, &queue->buckets, count + 2) ||
        !CAROM_RESERVE(memory, target_of(queue, pass), queue->deferred.count + count))
        return false;
    queue->keys.count = count;
    return true;
}

static void sort_keys(carom_queue *queue, const carom_pass *pass) {
    size_t count = queue->keys.count;
    if (count == 0) return;
    carom_sort_key *key = queue->keys.items + count;
    for (size_t k = 0; k < queue->staged.count; k++)
        *key++ =
            (carom_sort_key){pass->start, queue->staged.items[k].id_a, &queue->staged.items[k]};
    for (uint32_t i = 0; i < queue->threads; i++) {
        const carom_raised_list *list = &queue->outboxes[i].list;
        for (size_t k = 0; k < list->count; k++)
            *key++ =
                (carom_sort_key){list->items[k].event.time, list->items[k].id_a, &list->items[k]};
    }
    carom_sort_events(queue->keys.items, count, queue->buckets.items, pass->start, pass->duration);
}

/// The shape that an event's part or triangle belongs to, kept in case the actor takes another.
static const carom_shape *keep_shape(const carom_actors *actors, carom_actor actor, uint32_t part,
                                     uint32_t triangle) {
    if ((part & triangle) == CAROM_NO_INDEX) return NULL;
    return carom_shape_retain(carom_detail_at(actors, actor.index)->shape);
}

void carom_queue_commit(carom_queue *queue, const carom_actors *actors, const carom_pass *pass) {
    const size_t ahead = 32;
    bool tick = carom_pass_is_tick(pass);
    if (tick) {
        CAROM_COPY(&queue->ready, &queue->deferred);
        queue->deferred.count = queue->read = 0;
        queue->delivering = true;
    }
    carom_raised_list *target = target_of(queue, pass);
    sort_keys(queue, pass);
    for (size_t i = 0; i < queue->keys.count; i++) {
        if (i + ahead < queue->keys.count) {
            carom_fetch_far(queue->keys.items[i + ahead].raised,
                            sizeof(carom_raised) + CAROM_CACHE_LINE / 2);
            carom_fetch_far(&target->items[target->count + ahead], sizeof(carom_raised));
        }
        carom_raised *raised = &target->items[target->count++];
        *raised = *queue->keys.items[i].raised;
        carom_event *event = &raised->event;
        event->shape_a = keep_shape(actors, event->a, event->part_a, event->triangle_a);
        event->shape_b = keep_shape(actors, event->b, event->part_b, event->triangle_b);
        if (!tick || raised->order < CAROM_ORDER_MOVEMENT)
            event->time = carom_clock_time(pass->clock);
        uint64_t hash = carom_hash_word(queue->hash, raised->id_a << 3 | event->kind);
        queue->hash = carom_hash_number(carom_hash_word(hash, raised->id_b), event->time);
    }
    queue->staged.count = 0;
    for (uint32_t i = 0; sheds(pass) && i < queue->threads; i++)
        CAROM_SHED(queue->allocator, &queue->outboxes[i].list, queue->keys.count);
}

void carom_queue_end_pass(carom_queue *queue) {
    for (uint32_t i = 0; i < queue->threads; i++) queue->outboxes[i].list.count = 0;
}
