// What all the folders of this layer know of a run. What only one needs, that one defines.
#pragma once
#include "host/state/input.h"
#include "host/state/memory.h"
#include "host/state/names.h"
#include "script/args.h"

typedef struct carom_api carom_api;
typedef struct carom_capture carom_capture;
typedef struct carom_playing_test carom_playing_test;
typedef struct carom_trial carom_trial;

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

    carom_controls controls;
    CAROM_ARRAY(carom_test_info) tests;
    carom_names names;
    carom_buffer scratch; ///< For a binding's own use, so that a Lua error leaks nothing.

    carom_api *api;
    carom_playing_test *test;
    carom_trial *trial;
    carom_capture *capture; ///< NULL unless the def asks for history.
};

static inline carom_run *carom_run_of(lua_State *L) {
    return (carom_run *)carom_lua_memory_of(L);
}

static inline carom_world *carom_run_world(const carom_run *run) {
    return carom_script_world(run->script);
}

// errors.c: a script ends a run by an error, or by `carom.quit`, which travels as one.
/// `carom.quit`.
int carom_run_quit(lua_State *L);
/// Steps the world once. `carom.quit` in a handler does not make that an error.
int carom_run_step_world(lua_State *L);
/// The message handler of a run: it adds a traceback to all but the error of `carom.quit`.
int carom_run_traceback(lua_State *L);
/// Ends the run with this error, which no `pcall` can undo. The nearest script line goes first.
_Noreturn void carom_run_halt(lua_State *L, const char *message);
/// Calls `function` in protected mode, and makes any error but a quit the run's.
void carom_run_call(carom_run *run, lua_CFunction function);
