// `world:load`.
#pragma once
#include <lua.h>

int carom_lua_load(lua_State *L);
