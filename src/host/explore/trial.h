// A run's side of exploring: the options of `carom.explore`, and judging each tick by them.
// Call all that take a `lua_State` in protected mode.
#pragma once
#include "explore/findings/finding.h"
#include "explore/rules/pilot.h"
#include "host/state/state.h"

typedef enum {
    CAROM_ASKS_NOTHING,
    CAROM_ASKS_TO_EXPLORE,
    CAROM_ASKS_FOR_A_WAY_OUT, ///< From the end of `route`, to one of `refuges`.
} carom_trial_request;

/// The exploration that a run takes part in: as a game that is searched, or as a test of one.
/// All zero: it has none.
struct carom_trial {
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
};

/// Adds `carom.explore` to the module, which is on the stack and has `carom.test`; and makes
/// "carom.playthrough" ready to be required.
void carom_open_explore(lua_State *L);
/// Loads that module. It returns the module, and the body of an exploration's test.
int carom_load_playthrough(lua_State *L);

/// Checks the options at `index`. It fills in `trial`, which then owns nothing, and pushes a copy
/// of those that are Lua values. A level has a `gait` in place of keys; a script has NULL.
void carom_trial_check(lua_State *L, int index, const carom_gait *gait, carom_trial *trial);
/// The same, and makes them the run's trial.
void carom_trial_choose(lua_State *L, int index, const carom_gait *gait);
/// Finds the trial's actors and bounds, and starts to watch. Call it after the top level.
int carom_trial_open(lua_State *L);
/// Holds just those keys from the next tick on. False when out of memory.
bool carom_trial_hold(carom_run *run, uint32_t keys);
/// Fills in the trial's `turn`, after a tick.
void carom_trial_look(lua_State *L);
/// The name that an actor of the run's world was given, or NULL.
const char *carom_trial_name_of(void *run, carom_actor actor);
/// Adds the line that declared it, as "file:line: ", if a script did.
void carom_trial_add_source(const carom_trial *trial, carom_buffer *text);
void carom_trial_free(carom_trial *trial);

/// A digest of the values from `first` to the top of the stack. Tables count by their contents.
uint64_t carom_state_digest(lua_State *L, int first);
