// The exploration that a run takes part in: as a game that is searched, or as a test of one.
#pragma once
#include "explore/findings/finding.h"
#include "explore/rules/pilot.h"
#include "script/script.h"

typedef enum {
    CAROM_ASKS_NOTHING,
    CAROM_ASKS_TO_EXPLORE,
    CAROM_ASKS_FOR_A_WAY_OUT, ///< From the end of `route`, to one of `refuges`.
} carom_trial_request;

/// All zero: the run has none.
typedef struct {
    bool chosen;         ///< Its options are in the registry.
    carom_source source; ///< The line that declared it.
    uint32_t keys[CAROM_MOST_EXPLORED_KEYS];
    uint64_t ticks;
    carom_rules rules; ///< The names of its targets belong to the Lua state.

    bool open; ///< The rules are whole, and the referee is watching.
    carom_referee referee;
    carom_turn turn; ///< The latest.
    carom_buffer broken;

    // In a test. It cannot search while Lua is running, so it asks for that to be done in a pause.
    carom_route route; ///< What it has played.
    carom_pilot pilot;
    carom_trial_request request;
    carom_vec refuges[CAROM_MOST_REFUGES];
    size_t refuge_count;
    carom_buffer answer; ///< Why the test is to fail; or empty.
    carom_route culprit; ///< Input that shows why.
} carom_trial;
