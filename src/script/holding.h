// What a Lua value owns outside Lua. Lua skips a finalizer that it has no memory to call, so the
// module also lists every holding, and frees those that are left when the state closes.
#pragma once
#include "script/links.h"
#include "script/script.h"

/// Any member may be NULL.
typedef struct {
    carom_link link;
    carom_shape *shape;
    carom_model *model;
    carom_world *world;
} carom_lua_holding;

/// An empty holding. Make the value whose `__gc` lets go of it first, and the resource last.
carom_lua_holding *carom_lua_hold(lua_State *L);
/// Frees the holding, if there is one, and clears the pointer.
void carom_lua_let_go(carom_lua_holding **holding);
/// Has the module's state, which is on top of the stack, free what is left when it is collected.
void carom_lua_open_holdings(lua_State *L);
