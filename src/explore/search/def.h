// What an exploration is made from.
#pragma once
#include "explore/players/game.h"

typedef struct {
    uint64_t ticks;
    size_t cells;
    size_t reached, required; ///< Targets.
    bool proving;             ///< The search is over, and its findings are being checked.
} carom_explore_progress;

/// All that it points to is borrowed.
typedef struct {
    const carom_rules *rules;
    const carom_world *world; ///< At the start.
    carom_actor actor;
    const carom_game_class *game; ///< NULL for a still level, whose walker is steered.
    /// The name that an actor of that world was given, or NULL.
    const char *(*name_of)(void *context, carom_actor actor);
    void *context;

    uint64_t seed;
    uint64_t ticks; ///< The budget; or 0, for one that grows with what is found.
    uint32_t jobs;  ///< Threads. No result depends on it.
    size_t memory;  ///< Bytes for the archive and the snapshots.

    /// Also find the routes to the targets, and the floor. Ctrl-C then ends only the search: it is
    /// put aside, so that what has been found can be checked.
    bool full_report;
    /// May be NULL. Any thread may call it, but only one at a time.
    void (*progress)(void *context, carom_explore_progress progress);
    void *progress_context;
} carom_explore_def;

/// Why a search ended.
typedef enum {
    CAROM_SEARCH_COMPLETE, ///< Nothing new turns up.
    CAROM_SEARCH_OUT_OF_TICKS,
    CAROM_SEARCH_OUT_OF_MEMORY,
    CAROM_SEARCH_INTERRUPTED,
    CAROM_SEARCH_HUNG,     ///< The script ran past a limit on time.
    CAROM_SEARCH_ESCAPED,  ///< It was looking for a way out, and has found one.
    CAROM_SEARCH_RESTLESS, ///< The game's `state` hardly ever repeats.
} carom_search_end;
