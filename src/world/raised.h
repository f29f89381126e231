// How events are stored, from when they are raised until they are read.
#pragma once
#include "world/body.h"

/// An event on its way to the queue, or in it.
typedef struct {
    carom_event event;
    uint64_t id_a, id_b;
    uint32_t order;            ///< Rises through one pair's events in a tick.
    uint32_t couple;           ///< A hint: the pair's couple, when it was raised.
    bool stopped_a, stopped_b; ///< A hit changed that actor's motion.
    bool parts;                ///< The pair roams, and needs no link once this has been read.
} carom_raised;

typedef CAROM_ARRAY(carom_raised) carom_raised_list;

/// Where an event goes among those of its tick.
typedef struct {
    double time;
    uint64_t key; ///< Its `id_a`, and above that, in the end, its rank.
    const carom_raised *raised;
} carom_ticket;

typedef struct {
    carom_raised_list ready; ///< Being delivered, from `read` on.
    size_t read;
    carom_raised_list held;   ///< From moves between deliveries, in call order.
    carom_raised_list staged; ///< From changes, for the tick that is about to run.
    CAROM_ARRAY(carom_ticket) tickets;
    carom_slots buckets;
    carom_event last;   ///< The one last read, which owns its shapes and its gone actor's slot.
    bool moved_by_hand; ///< A manual move has been tried since the last step.
    bool delivering;    ///< A step has filled `ready`, and no read has come up empty since.
    uint32_t first_dead, last_dead; ///< Destroyed but not yet gone, in order.
    size_t first_sure; ///< From here on in `ready`, only a change's event can name a dead actor.
    uint32_t dead_fetched;  ///< How many more of the destroyed have had their memory asked for.
    uint32_t ending, ended; ///< Whose overlaps are being ended, and how many links so far.
    uint64_t hash;
} carom_queue;
