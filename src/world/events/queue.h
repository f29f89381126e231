// The event queue. A pass raises events in no order, and its commit sorts them into the queue.
#pragma once
#include "world/events/order.h"

/// One thread's events.
typedef struct {
    carom_raised_list list;
    char gap[64]; ///< Keeps two threads off one cache line.
} carom_outbox;

typedef struct {
    const carom_allocator *allocator;
    carom_raised_list ready; ///< Being delivered, from `read` on.
    size_t read;
    carom_raised_list deferred; ///< From manual moves, for the next delivery, in call order.
    carom_raised_list staged;   ///< From changes, for the start of the next pass.
    carom_event last;           ///< The one last read, which owns its shapes.
    bool delivering;            ///< A step has filled `ready`, and no read has come up empty since.
    uint64_t hash;              ///< Of every event so far.

    // Working memory of a pass.
    carom_outbox *outboxes;
    uint32_t threads;
    CAROM_ARRAY(carom_sort_key) keys;
    carom_slots buckets;
} carom_queue;

/// False when out of memory. It may be freed either way.
bool carom_queue_init(carom_queue *queue, const carom_allocator *allocator, uint32_t threads);
void carom_queue_free(carom_queue *queue);
bool carom_queue_reserve_copy(carom_queue *to, const carom_queue *from);
void carom_queue_copy(carom_queue *to, const carom_queue *from);

/// Makes room for the events that the pass has raised. False when out of memory.
bool carom_queue_prepare(carom_queue *queue, const carom_pass *pass);
/// Queues them in order. A tick's begin a delivery, after those that were deferred to it; a manual
/// move's are deferred. It reads no `carom_body`, so other threads may be moving those.
void carom_queue_commit(carom_queue *queue, const carom_actors *actors, const carom_pass *pass);
/// Empties the outboxes, whether or not the pass was committed.
void carom_queue_end_pass(carom_queue *queue);

/// Lets go of the shapes that a queued event holds.
void carom_event_release(carom_event *event);
