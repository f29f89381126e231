// The inside of a run, shared by the files of this layer and no others.
#pragma once
#include "host/files/project.h"
#include "host/state/input.h"
#include "host/state/memory.h"
#include "host/state/names.h"
#include "host/state/trial.h"
#include "script/args.h"

typedef struct carom_capture carom_capture;

#define CAROM_RECENT_EVENTS 6

/// Enough of an event for a line in the report of a failure.
typedef struct {
    const char *kind;
    uint64_t tick;
    double time;
    char a[48], b[48];
} carom_recent_event;

/// The test that a run plays.
typedef struct {
    bool found;   ///< The top level has declared it.
    bool playing; ///< Its function has been called.
    double timeout, started;
    lua_Integer event_count;
    carom_recent_event recent[CAROM_RECENT_EVENTS]; ///< A ring, by `event_count`.
} carom_playing_test;

struct carom_run {
    carom_lua_memory lua_memory; ///< First, so that the memory of a Lua state leads to its run.
    carom_run_memory memory;
    carom_watchdog watchdog;
    lua_State *L;
    carom_script *script;
    carom_run_def def;
    carom_run *listing; ///< A run of the top level alone, if the def lacked the test's options.

    carom_run_state state;
    carom_buffer error; ///< Once this is set the run fails, whatever catches the Lua error.
    bool set_up;        ///< The top level has finished.
    bool quit, wrong_call;
    int exit_code;

    carom_project project;
    carom_controls controls;
    carom_param_list params; ///< It owns their text.
    CAROM_ARRAY(carom_test_info) tests;
    carom_playing_test test;
    carom_trial trial;
    carom_names names;
    carom_buffer line;      ///< What `io.write` has written that the history does not yet have.
    carom_capture *capture; ///< NULL unless the def asks for history.
    carom_buffer scratch;   ///< For a binding's own use, so that a Lua error leaks nothing.
};

static inline carom_run *carom_run_of(lua_State *L) {
    return (carom_run *)carom_lua_memory_of(L);
}

static inline carom_world *carom_run_world(const carom_run *run) {
    return carom_script_world(run->script);
}
