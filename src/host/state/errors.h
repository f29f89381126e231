// How a script ends a run: by an error, or by `carom.quit`, which travels as one.
#pragma once
#include "host/state/state.h"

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
