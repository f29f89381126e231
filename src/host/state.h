// The inside of a run, shared by the files of this layer and no others.
#pragma once
#include "host/api/controls.h"
#include "host/capture/capture.h"
#include "host/files/project.h"
#include "host/memory.h"
#include "host/state/names.h"
#include "script/args.h"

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
    carom_heap heap; ///< First, so that the heap of a Lua state leads to its run.
    carom_run_memory memory;
    carom_watchdog watchdog;
    lua_State *L;
    carom_script *script;
    carom_run_def def;
    carom_run *scout; ///< The run that learnt the test's options, if the def lacked them.

    carom_run_state state;
    carom_buffer error; ///< Once this is set the run fails, whatever catches the Lua error.
    bool set_up;        ///< The top level has finished.
    bool quit, wrong_call;
    int exit_code;

    carom_project project;
    carom_controls controls;
    CAROM_ARRAY(carom_frame_param) params; ///< It owns their text.
    CAROM_ARRAY(carom_test_info) tests;
    carom_playing_test test;
    carom_names names;
    carom_buffer line;      ///< What `io.write` has written that the history does not yet have.
    carom_capture *capture; ///< NULL unless the def asks for history.
    carom_buffer scratch;   ///< For a binding's own use, so that a Lua error leaks nothing.
};

static inline carom_run *carom_run_of(lua_State *L) {
    return (carom_run *)carom_heap_of(L);
}

static inline carom_world *carom_run_world(const carom_run *run) {
    return carom_script_world(run->script);
}

/// The hooks through which the Lua module reports to the run.
carom_script_hooks carom_run_hooks(carom_run *run);
/// Starts the def's outputs, if the run is the one that writes them.
void carom_run_start_outputs(carom_run *run);
/// Steps the world once. `carom.quit` in a handler does not make that an error.
int carom_run_step_world(lua_State *L);
/// The message handler of a run: it adds a traceback to all but the error of `carom.quit`.
int carom_run_traceback(lua_State *L);
/// Ends the run with this error, which no `pcall` can undo. The nearest script line goes first.
_Noreturn void carom_run_halt(lua_State *L, const char *message);
/// Shows a piece of the script's output, and keeps it in the history.
void carom_run_note(carom_run *run, carom_note_kind kind, const char *text, size_t length);
/// The run's `carom_sandbox_writer`.
void carom_run_write(lua_State *L, bool to_stderr, const char *text, size_t length);
/// Keeps in the history a line that the script has begun to write.
void carom_run_end_line(carom_run *run);
