// Entering a run's Lua state, and turning whatever goes wrong there into the run's error.
#pragma once
#include "host/state.h"

/// Calls `function` in protected mode, under the limits, if the run is playing. Afterwards the run
/// has failed, has ended by `carom.quit`, or plays on.
void carom_run_guard(carom_run *run, lua_CFunction function);
/// `carom.quit`.
int carom_run_quit(lua_State *L);
