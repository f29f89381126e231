// Raising events, and putting them in order in the queue.
#pragma once
#include "world/state.h"

/// `order` counts up from here during movement, and from 0 for the changes before it.
#define CAROM_ORDER_MOVEMENT (1U << 30)

/// An event of the tick under way, `time` seconds into the pass. `b` may be CAROM_NO_SLOT.
/// Whoever fills in the rest calls `carom_raised_orient` last, unless `a` has the lower id.
carom_raised carom_raise(const carom_world *world, carom_event_kind kind, uint32_t a, uint32_t b,
                         double time);
/// Swaps the two sides if need be, so that `a` has the lower id.
void carom_raised_orient(carom_raised *raised);

/// Puts the events of this pass in order, and makes room for them. False when out of memory.
bool carom_queue_prepare(carom_world *world);
/// Queues what was prepared: for delivery now, or after a manual move for the next delivery.
void carom_queue_commit(carom_world *world);
/// Lets go of the shapes that unread events hold, and frees the queue.
void carom_queue_free(carom_world *world);
/// Lets go of the shapes that a queued event holds.
void carom_event_release(carom_event *event);
