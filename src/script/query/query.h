// The methods that ask a world a question.
#pragma once
#include <lua.h>

int carom_lua_raycast(lua_State *L);
int carom_lua_raycast_all(lua_State *L);
int carom_lua_sweep(lua_State *L);
int carom_lua_sweep_all(lua_State *L);
int carom_lua_height_at(lua_State *L);
int carom_lua_query_shape(lua_State *L);
int carom_lua_query_point(lua_State *L);
int carom_lua_query_floor(lua_State *L);
int carom_lua_distance(lua_State *L);
int carom_lua_why(lua_State *L);
