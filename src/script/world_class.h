// `carom.world` and `carom.new_world`.
#pragma once
#include <lua.h>

/// Defines the class, makes `carom.world` and adds to the module's table on top of the stack.
void carom_lua_open_world(lua_State *L);
