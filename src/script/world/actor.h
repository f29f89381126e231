// An actor as scripts see it. The core's `user` points here, and the core holds every field that
// affects collision; this holds the rest, and the Lua values that fields read back as.
#pragma once
#include "script/world/world.h"

/// The core's side of an actor, or what that last was.
typedef struct {
    carom_actor_def def;
    carom_actor_state state;
} carom_lua_last_state;

/// How `collision` was written, so that it reads back the same.
typedef struct {
    uint64_t named; ///< The layers that its table named.
    carom_response others;
    bool table, has_others;
} carom_lua_collision_form;

/// The same for `movement`.
typedef struct {
    bool table, has_others;
} carom_lua_movement_form;

struct carom_lua_actor {
    const carom_lua_class *class;
    carom_lua_world *world;
    uint64_t changes;
    bool gone; ///< Its last event has been delivered, and its handle is stale.
    carom_looks looks;
    carom_ring handlers; ///< Of every kind, in the order bound.
    carom_lua_collision_form collision;

    int reference;
    carom_lua_movement_form movement;
    bool named; ///< A script chose its name.
    char default_name[24];
    carom_source destroyed;              ///< The call of `destroy` on this very actor, if any.
    const carom_lua_last_state *remains; ///< Once gone; NULL if there was no memory for it.
    carom_ring unindexed;
    size_t name_place; ///< In the heap for its name, from 1; or 0.
    carom_ring changed;
};

/// The Lua values that an actor holds. The first few are its user values. Most actors have none of
/// the rest, which are the user values of its CAROM_SLOT_RARE.
typedef enum {
    CAROM_SLOT_WORLD = 1,
    CAROM_SLOT_SHAPE,
    CAROM_SLOT_NAME,
    CAROM_SLOT_COLOR,
    CAROM_SLOT_DATA,
    CAROM_SLOT_RARE,
    CAROM_SLOT_MODEL,
    CAROM_SLOT_IGNORE,
    CAROM_SLOT_PARENT,
    CAROM_SLOT_GROUND, ///< Once gone, as are the rest.
    CAROM_SLOT_GROUND_MATERIAL,
    CAROM_SLOT_REMAINS,
    CAROM_SLOT_END,
} carom_lua_slot;

extern const carom_lua_class carom_lua_actor_class;

/// Another actor has it once this one is gone.
static inline carom_lua_route *carom_lua_route_of(const carom_lua_actor *actor) {
    return &actor->world->routes[actor->looks.actor.index];
}

/// Unlinks the actor at stack index `index`, whose last event has come, and keeps its values.
void carom_lua_retire(lua_State *L, int world, int index);
/// Adds to what the host will be told.
void carom_lua_note_change(carom_lua_actor *actor, uint64_t changes);

void carom_lua_push_slot(lua_State *L, int index, carom_lua_slot slot);
void carom_lua_reserve_rare_slots(lua_State *L, int index);
/// Pops the value. It cannot fail, and a rare slot must have been reserved.
void carom_lua_set_slot(lua_State *L, int index, int slot);
/// These three work on a gone actor too.
void carom_lua_read_def(lua_State *L, const carom_lua_actor *actor, carom_actor_def *def);
carom_actor_def carom_lua_def_of(lua_State *L, const carom_lua_actor *actor);
carom_actor_state carom_lua_state_of(lua_State *L, const carom_lua_actor *actor);
/// Raises an error, which says where the actor at `index` was destroyed, if it is gone.
void carom_lua_check_present(lua_State *L, int index, const char *attempt);
/// An actor, gone or not, of this world.
carom_lua_actor *carom_lua_check_actor_in(lua_State *L, int index, const char *what,
                                          const carom_lua_world *world);
/// Reads an actor or a list of them, less those that are gone, into a buffer, which it pushes.
carom_actor_list carom_lua_push_handles(lua_State *L, int index, const char *what,
                                        const carom_lua_world *world);

/// Pushes the actor, or nil if the handle is stale. `world` is a stack index.
void carom_lua_push_actor(lua_State *L, int world, carom_actor actor);
/// Pushes a list of them.
void carom_lua_push_actors(lua_State *L, int world, carom_actor_list actors);

/// Says what was touched, in the table on top of the stack: the name of the part under `part_key`,
/// `triangle` and `material`.
void carom_lua_put_surface(lua_State *L, const carom_lua_world *world, carom_actor actor,
                           const char *part_key, uint32_t part, uint32_t triangle,
                           const char *material);

// The index of names. An actor is in it from its spawn until it is gone. Neither of these can fail.
void carom_lua_list_name(carom_lua_actor *actor);
void carom_lua_unlist_name(lua_State *L, int world, int index);
int carom_lua_find(lua_State *L);
int carom_lua_find_all(lua_State *L);
