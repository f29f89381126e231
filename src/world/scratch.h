// The working memory of one thread. It is kept from tick to tick, so a steady tick allocates
// nothing.
#pragma once
#include "world/touch.h"

/// A pair that needs a link, or no longer does.
typedef struct {
    uint32_t a, b;
    union {
        carom_response response; ///< Of the link that it needs.
        uint32_t couple;         ///< That it no longer needs.
    };
} carom_meeting;

typedef CAROM_ARRAY(carom_meeting) carom_meetings;

enum { CAROM_JOINED_RING = 16 };

/// Two roamers whose memory is on its way.
typedef struct {
    carom_item_pair pair;
    uint32_t couple;
} carom_joined;

/// A time at which a mover is to be looked at. It is void if the mover's `due` has changed since.
typedef struct {
    double time;
    carom_mover *mover;
} carom_alarm;

typedef CAROM_ARRAY(carom_mover *) carom_mover_list;

struct carom_scratch {
    const carom_world *world;
    /// Work goes on without the item that did not fit, and the whole pass is then abandoned.
    bool out_of_memory;

    carom_slots escaped; ///< Coasting actors that have left their fat boxes.
    carom_slots seen;    ///< By slot: a bit for each actor in a batch that has a link to it.
    carom_meetings meetings, partings;

    carom_joined joined[CAROM_JOINED_RING]; ///< The latest pairs from the join,
    size_t joined_count;                    ///< of this many in the pass.

    carom_intervals spans;
    carom_raised_list raised;
    size_t pairs_tested;

    double now;                            ///< Seconds into the pass, in the island being moved.
    bool escaping;                         ///< Touches give the true shortest way out.
    bool shoving;                          ///< Movers that are not `firm` block nothing.
    CAROM_ARRAY(carom_obstacle) obstacles; ///< Those of `touches`.
    CAROM_ARRAY(carom_touch) touches;
    carom_slots entered; ///< The actors that the mover being freed began inside.
    CAROM_ARRAY(carom_alarm) alarms;
    double max_slope, ground_limit; ///< Of the last mover to start.
    carom_waypoints waypoints;
    carom_mover_list round, disturbed, shoved;

    char gap[64]; ///< Keeps two threads off one cache line.
};

/// Appends to an array. False, noted in the scratch, when out of memory.
#define CAROM_KEEP(scratch, array, ...)                                                            \
    (CAROM_APPEND(&(scratch)->world->allocator, array, __VA_ARGS__) ||                             \
     ((scratch)->out_of_memory = true, false))

static inline const carom_obstacle *carom_obstacle_at(const carom_scratch *scratch,
                                                      const carom_touch *touch) {
    return &scratch->obstacles.items[touch->obstacle];
}

/// Whether every thread has had the memory it asked for since the last call.
bool carom_scratch_recover(carom_world *world);
void carom_scratch_free(carom_world *world);
