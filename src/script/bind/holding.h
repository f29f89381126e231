// What a Lua value owns outside Lua. Lua skips a finalizer that it has no memory to call, so the
// module also lists every holding, and frees those that are left when the state closes. That list
// is also all that a snapshot needs beside Lua's memory, so the members of a holding never change
// after the call that made it.
#pragma once
#include "script/bind/class.h"
#include "script/bind/links.h"

/// Any member may be NULL.
typedef struct {
    carom_ring link;
    size_t snapshots; ///< It lasts while any has it, though it has left the list.
    carom_shape *shape;
    carom_model *model;
    carom_world *world;
} carom_lua_holding;

/// An instance that is nothing but a holding, which is NULL once it is collected.
typedef struct {
    const carom_lua_class *class;
    carom_lua_holding *held;
} carom_lua_holder;

/// Pushes a holder, and returns its empty holding.
carom_lua_holding *carom_lua_new_holder(lua_State *L, const carom_lua_class *class,
                                        int user_values);
/// The holding of the holder at `index`. `wanted` is as for `carom_lua_fail_type`.
carom_lua_holding *carom_lua_check_holder(lua_State *L, int index, const carom_lua_class *class,
                                          const char *what, const char *wanted);
/// A holder's `__gc`, which comes first among its metamethods.
int carom_lua_collect_holder(lua_State *L);

/// An empty holding. Make the value whose `__gc` lets go of it first, and the resource last.
carom_lua_holding *carom_lua_hold(lua_State *L);
/// Frees the holding, if there is one, and clears the pointer.
void carom_lua_release(carom_lua_holding **holding);
/// Has the module's state, which is on top of the stack, free what is left when it is collected.
void carom_lua_open_holdings(lua_State *L);
