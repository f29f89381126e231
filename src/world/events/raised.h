// An event from when it is raised until it is read.
#pragma once
#include "carom/event.h"
#include "world/actors/actors.h"

/// `order` counts up from here during movement, and from 0 for the changes before it.
#define CAROM_ORDER_MOVEMENT (1U << 30)

typedef struct {
    carom_event event;
    uint64_t id_a, id_b;
    uint32_t order;            ///< Rises through one pair's events in a tick.
    uint32_t pair;             ///< For a begin or end: its number in the pair cache, when raised.
    bool stopped_a, stopped_b; ///< A hit changed that actor's motion.
    bool drops_pair;           ///< The pair can leave the cache once this has been read.
} carom_raised;

typedef CAROM_ARRAY(carom_raised) carom_raised_list;

/// An event `time` seconds into the pass. `b` may be CAROM_NO_SLOT. Whoever fills in the rest calls
/// `carom_raised_orient` last, unless `a` has the lower id.
static inline carom_raised carom_raise(const carom_actors *actors, const carom_pass *pass,
                                       carom_event_kind kind, uint32_t a, uint32_t b, double time) {
    bool alone = b == CAROM_NO_SLOT;
    // Every member is named, or the compiler would clear the whole of it first, slowly.
    return (carom_raised){{kind,
                           CAROM_END_MOVED,
                           pass->clock.tick + 1,
                           carom_least(pass->start + time, pass->end),
                           carom_handle_at(actors, a),
                           alone ? (carom_actor){0, 0} : carom_handle_at(actors, b),
                           {0, 0, 0},
                           {0, 0, 0},
                           0,
                           0,
                           CAROM_NO_INDEX,
                           CAROM_NO_INDEX,
                           NULL,
                           NULL,
                           CAROM_NO_INDEX,
                           CAROM_NO_INDEX},
                          carom_body_at(actors, a)->id,
                          alone ? 0 : carom_body_at(actors, b)->id,
                          0,
                          0,
                          false,
                          false,
                          false};
}

/// Swaps the two sides if need be, so that `a` has the lower id.
void carom_raised_orient(carom_raised *raised);
