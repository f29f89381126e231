// Giving every actor that moves in a pass its path. Movers that may block each other form an
// island, and islands are moved in parallel.
//
// Each mover claims the space that it is likely to look at. Its blockers are the actors in that
// space that it has a blocking pair with, and two movers are on one island if a chain of claims
// leads from one to the other. Claims are far smaller than fat boxes, so even a dense crowd falls
// into small islands. A mover that looks outside its claim gets a larger one, and only the island
// that it is then on is moved again.
#pragma once
#include "world/broadphase/broadphase.h"
#include "world/character/character.h"
#include "world/jam/jam.h"
#include "world/movement/huddle.h"

/// What the islands keep for each mover, at the same index.
typedef struct {
    carom_bounds claim;
    bool pusher;
    bool grouped; ///< It is in `order`.
    bool done;    ///< Its path is sound.

    // Moving its island again clears all from here on.
    carom_character character;
    int responses;      ///< How often it has been blocked in this pass.
    int jostles;        ///< How often by a mover that it was on already.
    int impacts;        ///< How often it has expected to be.
    int shoves;         ///< How often its shove has changed while it touched another mover.
    int repeats;        ///< How often it has been looked at again with no time gone by.
    double seen;        ///< When it was last looked at.
    bool in_round;      ///< It is in the solver's `round`.
    bool replanned;     ///< It has a `next` plan.
    bool due_impact;    ///< It is next looked at for an impact, not for its schedule.
    double due;         ///< When that is.
    size_t finished_at; ///< How many waypoints it and its ground had when it was finished.
} carom_member;

/// A time at which a mover is to be looked at. It is void if the mover's `due` has changed since.
typedef struct {
    double time;
    carom_mover *mover;
} carom_toi_event;

/// One thread's working memory, for one island at a time.
typedef struct {
    carom_island island;
    carom_member *members;
    bool crowded;                        ///< The island is large enough for a jam.
    carom_contact_set set;               ///< Of the mover being looked at.
    CAROM_ARRAY(carom_toi_event) events; ///< A heap.
    carom_mover_list round;
    CAROM_ARRAY(carom_plan) plans; ///< The `next` of each mover.
    carom_huddle huddle;
    carom_jam jam;
    carom_waypoints waypoints;
    char gap[64]; ///< Keeps two threads off one cache line.
} carom_island_solver;

/// Nothing here lasts from one pass to the next but memory.
typedef struct {
    const carom_allocator *allocator;
    CAROM_ARRAY(carom_member) members;
    carom_slots order;  ///< Indices of movers, island by island.
    carom_slots ends;   ///< Where each island ends in `order`.
    carom_slots marked; ///< The actors that a graph search has marked.
    carom_island_solver *solvers;
    uint32_t threads;
} carom_islands;

/// All that planning a pass works on. It wakes actors and sets their `delta`, but moves none.
typedef struct {
    carom_islands *islands;
    carom_actors *actors;
    carom_broadphase *broad;
    carom_movers *movers;
    carom_threads *threads;
    const carom_pass *pass;
} carom_planner;

/// False when out of memory. It may be freed either way.
bool carom_islands_init(carom_islands *islands, const carom_allocator *allocator, uint32_t threads);
void carom_islands_free(carom_islands *islands);

/// Fills the actors' `moving` and the movers, and updates pairs to match. False when out of memory.
bool carom_plan_paths(const carom_planner *planner);
/// Wakes all that the actor blocks.
void carom_wake_blocked(carom_actors *actors, const carom_broadphase *broad, uint32_t slot);
