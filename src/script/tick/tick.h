// Stepping a world from Lua: its handlers, its timers and the delivery of its events.
#pragma once
#include <lua.h>

/// Runs one whole tick of the world at stack index `world`.
void carom_lua_tick(lua_State *L, int world);
