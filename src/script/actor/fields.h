// What scripts can read, write and call on an actor, and how one is spawned.
#pragma once
#include "script/world/actor.h"

/// A spawn or a write that is being checked. Nothing changes until all of it has been accepted.
typedef struct {
    carom_actor_def def;
    carom_looks looks;
    carom_lua_collision_form collision;
    carom_lua_movement_form movement;
    uint64_t changes;
    uint32_t layer_count;
    int world;                  ///< Its stack index.
    int values[CAROM_SLOT_END]; ///< The stack index of each slot's new value, or 0.
} carom_lua_draft;

extern const luaL_Reg carom_lua_actor_methods[];

/// Defines the class, with a field for each of the core's. A field's `set` takes a draft.
void carom_lua_open_actor(lua_State *L);
int carom_lua_spawn(lua_State *L);
/// The class's `write` and `intercept`.
void carom_lua_write_field(lua_State *L, void *self, const carom_lua_field *field);
int carom_lua_write_motion(lua_State *L);

/// Sorts the keys of the table at `index` into `keys`, since its own order differs between runs and
/// what is made of it must not. It may have `most` and one more, for `others`.
size_t carom_lua_sorted_keys(lua_State *L, int index, const char *what, const char *wanted,
                             const char **keys, size_t most);
/// Has every movement table that names a new layer apply to it.
void carom_lua_apply_new_layers(lua_State *L, const carom_lua_world *world);

// For the table of fields.
void carom_lua_get_movement(lua_State *L, void *self, const carom_lua_field *field);
void carom_lua_set_movement(lua_State *L, int index, void *target, const carom_lua_field *field);
void carom_lua_get_layer(lua_State *L, void *self, const carom_lua_field *field);
void carom_lua_set_layer(lua_State *L, int index, void *target, const carom_lua_field *field);
void carom_lua_get_collision(lua_State *L, void *self, const carom_lua_field *field);
void carom_lua_set_collision(lua_State *L, int index, void *target, const carom_lua_field *field);
