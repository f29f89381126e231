// What scripts can read, write and call on an actor, and how one is spawned.
#pragma once
#include "script/world/actor.h"

/// A spawn or a write that is being checked. Nothing changes until all of it has been accepted.
typedef struct {
    carom_actor_def def;
    carom_looks looks;
    carom_lua_collision_form collision;
    uint64_t changes;
    uint32_t layer_count;
    int world;                  ///< Its stack index.
    int values[CAROM_SLOT_END]; ///< The stack index of each slot's new value, or 0.
} carom_lua_draft;

extern const luaL_Reg carom_lua_actor_methods[];

/// Defines the class, with a field for each of the core's. A field's `set` takes a draft.
void carom_lua_open_actor(lua_State *L);
int carom_lua_spawn(lua_State *L);
/// The class's `write`.
void carom_lua_write_field(lua_State *L, void *self, const carom_lua_field *field);

// `layer` and `collision`, for the table of fields.
void carom_lua_get_layer(lua_State *L, void *self, const carom_lua_field *field);
void carom_lua_set_layer(lua_State *L, int index, void *target, const carom_lua_field *field);
void carom_lua_get_collision(lua_State *L, void *self, const carom_lua_field *field);
void carom_lua_set_collision(lua_State *L, int index, void *target, const carom_lua_field *field);
