// Playing one test. Its `t` is written in Lua, in lua/; this is the half that needs C.
// Call all that take a `lua_State` in protected mode, and only in a run whose def names a test.
#pragma once
#include "host/state/state.h"

#define CAROM_RECENT_EVENTS 6

/// Enough of an event for a line in the report of a failure.
typedef struct {
    const char *kind;
    uint64_t tick;
    double time;
    char a[48], b[48];
} carom_recent_event;

/// The test that a run plays.
struct carom_playing_test {
    bool found;   ///< The top level has declared it.
    bool playing; ///< Its function has been called.
    double timeout, started;
    lua_Integer event_count;
    carom_recent_event recent[CAROM_RECENT_EVENTS]; ///< A ring, by `event_count`.
};

/// Adds `carom.test` to the module, which is on the stack. Every run has this, test or none.
void carom_open_tests(lua_State *L);
/// Loads the test library, before the script can change a global. The module is on the stack.
void carom_play_open(lua_State *L);
/// Takes the function at `index` as the test to play. `timeout` is in simulated seconds.
void carom_play_choose(lua_State *L, int index, double timeout);
/// Plays the test up to its next tick. Returns true once it has passed; a failure halts the run.
bool carom_play_resume(lua_State *L);

void carom_play_before_tick(lua_State *L);
void carom_play_event(lua_State *L, const carom_delivery *delivery);
void carom_play_after_tick(lua_State *L);

/// Adds the last few events to the report of a failure.
void carom_play_describe_events(const carom_run *run, carom_buffer *text);
