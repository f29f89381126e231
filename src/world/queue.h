// Raising events, and putting them in order in the queue.
#pragma once
#include "world/state.h"

/// `order` counts up from here during movement, and from 0 for the changes before it.
#define CAROM_ORDER_MOVEMENT (1U << 30)

/// An event of the tick under way, `time` seconds into the pass. `b` may be CAROM_NO_SLOT.
/// Whoever fills in the rest calls `carom_raised_orient` last, unless `a` has the lower id.
static inline carom_raised carom_raise(const carom_world *world, carom_event_kind kind, uint32_t a,
                                       uint32_t b, double time) {
    // A manual move takes no time, but its events are sorted by how far along they are.
    if (!world->pass.manual)
        time = carom_least((double)world->tick / world->tick_rate + time,
                           (double)(world->tick + 1) / world->tick_rate);
    bool alone = b == CAROM_NO_SLOT;
    // Every member is named, or the compiler would clear the whole of it first, slowly.
    return (carom_raised){{kind,
                           CAROM_END_MOVED,
                           world->tick + 1,
                           time,
                           carom_handle_at(world, a),
                           alone ? (carom_actor){0, 0} : carom_handle_at(world, b),
                           {0, 0, 0},
                           {0, 0, 0},
                           0,
                           0,
                           CAROM_NO_INDEX,
                           CAROM_NO_INDEX,
                           NULL,
                           NULL},
                          carom_body_at(world, a)->id,
                          alone ? 0 : carom_body_at(world, b)->id,
                          0,
                          0,
                          false,
                          false,
                          false};
}

/// Swaps the two sides if need be, so that `a` has the lower id.
void carom_raised_orient(carom_raised *raised);

/// Makes room for the events of this pass. False when out of memory.
bool carom_queue_prepare(carom_world *world);
/// Begins a tick's delivery, with the events that were held for it.
void carom_queue_open(carom_world *world);
/// Queues this pass's events in order: for the delivery just opened, in which case it touches no
/// body; or after a manual move for the next.
void carom_queue_commit(carom_world *world);
/// Lets go of the shapes that unread events hold, and frees the queue.
void carom_queue_free(carom_world *world);
/// Lets go of the shapes that a queued event holds.
void carom_event_release(carom_event *event);
