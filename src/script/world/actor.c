// The actor class: the values that an actor holds, and what is kept of it once it is gone.
#include "script/world/actor.h"
#include "script/world/handle.h"

void carom_lua_push_slot(lua_State *L, int index, carom_lua_slot slot) {
    if (slot < CAROM_SLOT_RARE) {
        lua_getiuservalue(L, index, (int)slot);
    } else if (lua_getiuservalue(L, index, CAROM_SLOT_RARE) != LUA_TNIL) {
        lua_getiuservalue(L, -1, (int)slot - CAROM_SLOT_RARE);
        lua_remove(L, -2);
    }
}

void carom_lua_reserve_rare_slots(lua_State *L, int index) {
    if (lua_getiuservalue(L, index, CAROM_SLOT_RARE) == LUA_TNIL) {
        lua_newuserdatauv(L, 0, CAROM_SLOT_END - 1 - CAROM_SLOT_RARE);
        lua_setiuservalue(L, index, CAROM_SLOT_RARE);
    }
    lua_pop(L, 1);
}

void carom_lua_set_slot(lua_State *L, int index, int slot) {
    if (slot < CAROM_SLOT_RARE) {
        lua_setiuservalue(L, index, slot);
        return;
    }
    lua_getiuservalue(L, index, CAROM_SLOT_RARE);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, slot - CAROM_SLOT_RARE);
    lua_pop(L, 1);
}

void carom_lua_note_change(carom_lua_actor *actor, uint64_t changes) {
    if (actor->gone) return;
    if (!actor->changes) carom_ring_append(&actor->world->changed, &actor->changed);
    actor->changes |= changes;
}

void carom_lua_retire(lua_State *L, int world, int index) {
    carom_lua_actor *actor = lua_touserdata(L, index);
    carom_world *core = actor->world->core;
    carom_lua_last_state last = {carom_lua_def_of(L, actor), carom_lua_state_of(L, actor)};
    // The handle stays good only until the next event, and this comes first since it cannot fail.
    while (!carom_ring_alone(&actor->handlers))
        carom_lua_finish(L, world, CAROM_OWNER(actor->handlers.next, carom_lua_handle, link));
    carom_lua_unlist_name(L, world, index);
    carom_ring_remove(&actor->changed);
    carom_lua_drop(L, world, actor->reference);
    actor->gone = true;

    carom_lua_reserve_rare_slots(L, index);
    carom_lua_last_state *remains = lua_newuserdatauv(L, sizeof *remains, 0);
    *remains = last;
    actor->remains = remains;
    carom_lua_set_slot(L, index, CAROM_SLOT_REMAINS);
    if (!carom_actor_id(core, last.state.ground)) return;
    carom_lua_push_actor(L, world, last.state.ground);
    carom_lua_set_slot(L, index, CAROM_SLOT_GROUND);
    lua_pushstring(L, last.state.ground_material);
    carom_lua_set_slot(L, index, CAROM_SLOT_GROUND_MATERIAL);
}

static bool in_core(const carom_lua_actor *actor) {
    return !actor->gone && actor->world->core;
}

static const carom_lua_last_state *remains_of(lua_State *L, const carom_lua_actor *actor) {
    if (!actor->remains)
        carom_lua_fail(L, "%.80s is destroyed, and its values are lost", actor->looks.name);
    return actor->remains;
}

void carom_lua_read_def(lua_State *L, const carom_lua_actor *actor, carom_actor_def *def) {
    if (!in_core(actor) || !carom_actor_get(actor->world->core, actor->looks.actor, def))
        *def = remains_of(L, actor)->def;
}

carom_actor_def carom_lua_def_of(lua_State *L, const carom_lua_actor *actor) {
    carom_actor_def def;
    carom_lua_read_def(L, actor, &def);
    return def;
}

carom_actor_state carom_lua_state_of(lua_State *L, const carom_lua_actor *actor) {
    carom_actor_state state;
    if (in_core(actor) && carom_actor_get_state(actor->world->core, actor->looks.actor, &state))
        return state;
    return remains_of(L, actor)->state;
}

/// Replaces the actor on top of the stack with the one whose end took it: itself, or an ancestor.
static const carom_lua_actor *find_cause(lua_State *L) {
    for (;;) {
        const carom_lua_actor *actor = lua_touserdata(L, -1);
        if (actor->destroyed.file || !(carom_lua_def_of(L, actor).lifetime > 0)) return actor;
        carom_lua_push_slot(L, -1, CAROM_SLOT_PARENT);
        const carom_lua_actor *parent = lua_touserdata(L, -1);
        if (!parent || carom_lua_state_of(L, parent).alive) return actor;
        lua_remove(L, -2);
    }
}

void carom_lua_check_present(lua_State *L, int index, const char *attempt) {
    const carom_lua_actor *actor = lua_touserdata(L, index);
    if (in_core(actor)) return;
    lua_pushvalue(L, index);
    const carom_lua_actor *cause = find_cause(L);
    const char *with = cause == actor ? "" : lua_pushfstring(L, " with %s", cause->looks.name);
    if (cause->destroyed.file)
        carom_lua_fail(L, "cannot %s %.80s: it was destroyed%.90s at %s:%d", attempt,
                       actor->looks.name, with, cause->destroyed.file, cause->destroyed.line);
    bool expired = isfinite(carom_lua_def_of(L, cause).lifetime);
    carom_lua_fail(L, "cannot %s %.80s: it was destroyed%.90s%s", attempt, actor->looks.name, with,
                   expired ? " when its lifetime ran out" : "");
}

const carom_looks *carom_lua_to_actor(lua_State *L, int index) {
    const carom_lua_actor *actor = carom_lua_to(L, index, &carom_lua_actor_class);
    return actor ? &actor->looks : NULL;
}

const carom_looks *carom_lua_check_actor(lua_State *L, int index, const char *what) {
    return &((carom_lua_actor *)carom_lua_check(L, index, what, &carom_lua_actor_class))->looks;
}

carom_world *carom_lua_actor_world(const carom_looks *looks) {
    return CAROM_OWNER(looks, carom_lua_actor, looks)->world->core;
}

carom_lua_actor *carom_lua_check_actor_in(lua_State *L, int index, const char *what,
                                          const carom_lua_world *world) {
    carom_lua_actor *actor = carom_lua_check(L, index, what, &carom_lua_actor_class);
    if (actor->world != world)
        carom_lua_fail(L, "%s must be in the same world, but %.80s is in another", what,
                       actor->looks.name);
    return actor;
}

carom_actor_list carom_lua_push_handles(lua_State *L, int index, const char *what,
                                        const carom_lua_world *world) {
    index = lua_absindex(L, index);
    bool single = carom_lua_to_actor(L, index) != NULL;
    if (!single && !lua_istable(L, index))
        carom_lua_fail_type(L, index, what, "an actor or a list of actors");
    size_t length = single ? 1 : carom_lua_check_list(L, index, what), count = 0;
    carom_actor *handles = carom_lua_push_buffer(L, length, sizeof *handles);
    for (lua_Integer i = 1; i <= (lua_Integer)length; i++) {
        if (single)
            lua_pushvalue(L, index);
        else
            lua_rawgeti(L, index, i);
        if (!carom_lua_to_actor(L, -1))
            carom_lua_fail_type(L, -2, lua_pushfstring(L, "%s[%I]", what, i), "an actor");
        const carom_lua_actor *actor = carom_lua_check_actor_in(L, -1, what, world);
        if (!actor->gone) handles[count++] = actor->looks.actor;
        lua_pop(L, 1);
    }
    return (carom_actor_list){handles, count};
}

void carom_lua_push_actor(lua_State *L, int world, carom_actor actor) {
    const carom_lua_world *owner = lua_touserdata(L, world);
    const carom_lua_actor *found = carom_actor_user(owner->core, actor);
    if (found)
        carom_lua_push_kept(L, world, found->reference);
    else
        lua_pushnil(L);
}

void carom_lua_push_actors(lua_State *L, int world, carom_actor_list actors) {
    lua_createtable(L, (int)actors.count, 0);
    for (size_t i = 0; i < actors.count; i++) {
        carom_lua_push_actor(L, world, actors.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void carom_lua_put_surface(lua_State *L, const carom_lua_world *world, carom_actor actor,
                           const char *part_key, uint32_t part, uint32_t triangle,
                           const char *material) {
    carom_actor_def def;
    if (part != CAROM_NO_INDEX && carom_actor_get(world->core, actor, &def))
        carom_lua_put_text(L, part_key, carom_lua_part_name(def.shape, part));
    if (triangle != CAROM_NO_INDEX) carom_lua_put_integer(L, "triangle", triangle + 1ULL);
    if (material) carom_lua_put_text(L, "material", material);
}

static int to_text(lua_State *L) {
    const carom_looks *looks = carom_lua_check_actor(L, 1, "self");
    lua_pushfstring(L, "%s (actor %I)", looks->name, (lua_Integer)looks->id);
    return 1;
}

const carom_lua_class carom_lua_actor_class = {
    .name = "actor",
    .noun = "an actor",
    .metamethods = (const luaL_Reg[]){{"__tostring", to_text}, {0}},
    .advice = "Keep values of your own in actor.data",
};
