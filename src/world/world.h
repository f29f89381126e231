// A world is its subsystems. Only the files beside this one see them all.
#pragma once
#include "carom/carom.h"
#include "world/islands/islands.h"
#include "world/query/queries.h"
#include "world/sensors/sensors.h"

/// How far the reading of events has got, beyond what the queue knows.
typedef struct {
    /// From here on in the queue, no event of movement can name a dead actor. SIZE_MAX once an
    /// actor has been destroyed.
    size_t first_safe;
    bool moved_manually;    ///< A manual move has been tried since the last step.
    uint32_t ending, ended; ///< Whose overlaps are being ended, and how many pairs so far.
} carom_delivery_state;

struct carom_world {
    carom_queries queries; ///< First: see queries.h.
    carom_allocator allocator;
    carom_clock clock;
    carom_stats stats;
    carom_threads threads;

    carom_actors actors;
    carom_queue queue;
    carom_broadphase broad;
    carom_sensors sensors;
    carom_movers movers;
    carom_islands islands;
    carom_delivery_state delivery;
    bool replaced; ///< It has been copied over since `carom_world_changed` was last called.
};

/// Makes room in every subsystem for so many slots. False when out of memory.
bool carom_world_grow(carom_world *world, size_t slots);
/// Reads every field of the actor in a slot.
void carom_world_def_at(const carom_world *world, uint32_t slot, carom_actor_def *def);
