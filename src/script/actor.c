// The life of an actor: spawn, writes, and what is kept once it is gone.
#include "script/actor.h"
#include "base/error.h"
#include "script/handle.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_WRITABLE = 32,
    MAX_PROTOTYPES = 32,                   // A chain of them may be a loop.
    WORKING_SLOTS = 32,                    // For the values that setters leave on the stack.
    CORE_FIELDS = CAROM_FIELD_USER * 2 - 1 // Every `carom_field`.
};

void carom_lua_push_slot(lua_State *L, int index, carom_lua_slot slot) {
    if (slot < CAROM_SLOT_RARE) {
        lua_getiuservalue(L, index, (int)slot);
    } else if (lua_getiuservalue(L, index, CAROM_SLOT_RARE) != LUA_TNIL) {
        lua_getiuservalue(L, -1, (int)slot - CAROM_SLOT_RARE);
        lua_remove(L, -2);
    }
}

static void reserve_rare_slots(lua_State *L, int index) {
    if (lua_getiuservalue(L, index, CAROM_SLOT_RARE) == LUA_TNIL) {
        lua_newuserdatauv(L, 0, CAROM_SLOT_END - 1 - CAROM_SLOT_RARE);
        lua_setiuservalue(L, index, CAROM_SLOT_RARE);
    }
    lua_pop(L, 1);
}

/// Pops the value. It cannot fail, and a rare slot must have been reserved.
static void set_slot(lua_State *L, int index, int slot) {
    if (slot < CAROM_SLOT_RARE) {
        lua_setiuservalue(L, index, slot);
        return;
    }
    lua_getiuservalue(L, index, CAROM_SLOT_RARE);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, slot - CAROM_SLOT_RARE);
    lua_pop(L, 1);
}

void carom_lua_note_change(carom_lua_actor *actor, uint32_t changes) {
    if (actor->gone) return;
    if (!actor->changes) carom_link_append(&actor->world->changed, &actor->changed);
    actor->changes |= changes;
}

/// Makes sure that `commit` will need no memory.
static void reserve(lua_State *L, int index, const carom_lua_draft *draft) {
    for (int slot = CAROM_SLOT_RARE + 1; slot < CAROM_SLOT_END; slot++)
        if (draft->values[slot]) reserve_rare_slots(L, index);
}

/// Applies the module's side of a draft that the core has accepted.
static void commit(lua_State *L, int index, const carom_lua_draft *draft) {
    carom_lua_actor *actor = lua_touserdata(L, index);
    actor->looks = draft->looks;
    actor->collision = draft->collision;
    actor->world->layer_count = draft->layer_count;
    if (draft->changes & CAROM_CHANGED_NAME) actor->named = draft->looks.name != NULL;
    if (!actor->named) actor->looks.name = actor->default_name;
    for (int slot = 1; slot < CAROM_SLOT_END; slot++) {
        if (!draft->values[slot]) continue;
        lua_pushvalue(L, draft->values[slot]);
        set_slot(L, index, slot);
    }
    if (draft->changes & (CAROM_FIELD_LIFETIME | CAROM_FIELD_PARENT))
        carom_lua_address_of(actor)->mortal = true;
    carom_lua_note_change(actor, draft->changes);
}

static void write_field(lua_State *L, void *self, const carom_lua_field *field) {
    carom_lua_actor *actor = self;
    carom_lua_check_present(L, 1, "change");
    lua_getiuservalue(L, 1, CAROM_SLOT_WORLD);
    carom_lua_draft draft = {.looks = actor->looks,
                             .collision = actor->collision,
                             .changes = field->change,
                             .layer_count = actor->world->layer_count,
                             .world = lua_gettop(L)};
    field->set(L, 3, &draft, field);
    reserve(L, 1, &draft);
    carom_error error;
    carom_status status = CAROM_OK;
    if (draft.changes & CORE_FIELDS)
        CAROM_IN_CORE(actor->world->script,
                      status = carom_actor_set(actor->world->core, actor->looks.actor, &draft.def,
                                               draft.changes & CORE_FIELDS, &error));
    if (status != CAROM_OK) carom_lua_fail(L, "%.80s: %s", actor->looks.name, error.message);

    bool renamed = draft.changes & CAROM_CHANGED_NAME;
    if (renamed) carom_lua_unlist_name(L, draft.world, 1);
    commit(L, 1, &draft);
    if (renamed) carom_lua_list_name(actor);
}

/// Copies each value of the table at `table` to `first` plus its field's place in the list, and
/// returns the set of those places. Setters then run in that order, not the table's own.
static uint32_t spread_fields(lua_State *L, int table, int first) {
    lua_settop(L, first + MAX_WRITABLE);
    carom_lua_push_members(L, &carom_lua_actor_class);
    int members = lua_gettop(L);
    const char *refused = NULL;
    uint32_t given = 0;
    for (lua_pushnil(L); lua_next(L, table);) {
        if (lua_type(L, -2) != LUA_TSTRING)
            carom_lua_fail(L, "spawn's fields need names, as in { shape = ... }");
        lua_pushvalue(L, -2);
        lua_rawget(L, members);
        const carom_lua_field *field = lua_touserdata(L, -1);
        lua_pop(L, 1);
        if (field && field->set) {
            int place = (int)(field - carom_lua_actor_fields);
            given |= 1U << place;
            lua_copy(L, -1, first + place);
        } else if (!refused || strcmp(lua_tostring(L, -2), refused) < 0) {
            refused = lua_tostring(L, -2);
        }
        lua_pop(L, 1);
    }
    if (refused) carom_lua_fail_member(L, &carom_lua_actor_class, refused, true);
    return given;
}

/// Fills the places that are not `given` from the table's prototypes, as indexing it would. Their
/// other keys are their own business.
static uint32_t inherit_fields(lua_State *L, int table, int first, uint32_t given) {
    lua_pushvalue(L, table);
    for (int depth = 0; depth < MAX_PROTOTYPES; depth++) {
        if (luaL_getmetafield(L, -1, "__index") != LUA_TTABLE) break;
        lua_remove(L, -2);
        for (int place = 0; carom_lua_actor_fields[place].set; place++) {
            if (given >> place & 1) continue;
            if (!carom_lua_push_option(L, -1, carom_lua_actor_fields[place].name)) continue;
            lua_replace(L, first + place);
            given |= 1U << place;
        }
    }
    return given;
}

static void take_shape_from_model(lua_State *L, carom_lua_draft *draft) {
    const carom_actor_def *def = &draft->def;
    bool still = def->type == CAROM_STATIC && carom_actor_is_null(def->parent);
    carom_volume volume =
        still || def->movement == CAROM_PUSH ? CAROM_VOLUME_MESH : CAROM_VOLUME_HULL;
    if (carom_model_describe(draft->looks.model)->authored_count) volume = CAROM_VOLUME_AUTHORED;
    carom_lua_push_model_shape(L, draft->values[CAROM_SLOT_MODEL], volume);
    draft->def.shape = carom_lua_check_shape(L, -1, "shape");
    draft->values[CAROM_SLOT_SHAPE] = lua_gettop(L);
}

static void read_draft(lua_State *L, carom_lua_draft *draft) {
    const int table = 2, first = 3;
    if (lua_isnoneornil(L, table)) return;
    if (!lua_istable(L, table))
        carom_lua_fail_type(L, table, "the argument of spawn", "a table of fields");
    carom_lua_reserve(L, MAX_WRITABLE + WORKING_SLOTS);
    uint32_t given = inherit_fields(L, table, first, spread_fields(L, table, first));
    for (uint32_t left = given; left; left &= left - 1) {
        int place = __builtin_ctz(left);
        const carom_lua_field *field = &carom_lua_actor_fields[place];
        field->set(L, first + place, draft, field);
        draft->changes |= field->change;
    }
    if (draft->looks.model && !draft->values[CAROM_SLOT_SHAPE]) take_shape_from_model(L, draft);
}

int carom_lua_spawn(lua_State *L) {
    carom_lua_world *world = carom_lua_check_world(L);
    lua_settop(L, 2);
    carom_lua_draft draft = {.def = carom_actor_def_default(),
                             .looks = {.visible = true, .spawned = carom_lua_source(L)},
                             .collision = {.others = CAROM_BLOCK},
                             .changes = CAROM_CHANGED_SPAWNED,
                             .layer_count = world->layer_count,
                             .world = 1,
                             .values = {[CAROM_SLOT_WORLD] = 1}};
    read_draft(L, &draft);

    carom_lua_actor *actor =
        carom_lua_new(L, &carom_lua_actor_class, sizeof *actor, CAROM_SLOT_RARE);
    int index = lua_gettop(L);
    *actor = (carom_lua_actor){.class = &carom_lua_actor_class, .world = world};
    carom_link_init(&actor->handlers);
    carom_link_init(&actor->changed);
    reserve(L, index, &draft);
    world->addresses = carom_lua_buffer(L, 1, CAROM_WORLD_ADDRESSES, world->address_count + 1,
                                        sizeof *world->addresses);
    actor->reference = carom_lua_keep(L, 1);

    draft.def.user = actor;
    carom_error error;
    carom_status status;
    CAROM_IN_CORE(world->script,
                  status = carom_actor_spawn(world->core, &draft.def, &draft.looks.actor, &error));
    if (status != CAROM_OK) {
        carom_lua_drop(L, 1, actor->reference);
        if (draft.looks.name) carom_lua_fail(L, "%.80s: %s", draft.looks.name, error.message);
        carom_lua_fail(L, "%s", error.message);
    }
    uint32_t place = draft.looks.actor.index;
    CAROM_ASSERT(place <= world->address_count);
    world->address_count += place == world->address_count;
    world->addresses[place] =
        (carom_lua_address){actor, .reference = (unsigned)actor->reference & INT_MAX};
    draft.looks.id = carom_actor_id(world->core, draft.looks.actor);
    (void)snprintf(actor->default_name, sizeof actor->default_name, "actor%" PRIu64,
                   draft.looks.id);
    commit(L, index, &draft);
    carom_lua_list_name(actor);
    return 1;
}

void carom_lua_retire(lua_State *L, int world, int index) {
    carom_lua_actor *actor = lua_touserdata(L, index);
    carom_world *core = actor->world->core;
    carom_lua_remains last = {carom_lua_def_of(L, actor), carom_lua_state_of(L, actor)};
    // The handle stays good only until the next event, and this comes first since it cannot fail.
    while (!carom_link_alone(&actor->handlers))
        carom_lua_finish(L, world, CAROM_OWNER(actor->handlers.next, carom_lua_handle, link));
    carom_lua_unlist_name(L, world, index);
    carom_link_remove(&actor->changed);
    carom_lua_drop(L, world, actor->reference);
    actor->gone = true;

    reserve_rare_slots(L, index);
    carom_lua_remains *remains = lua_newuserdatauv(L, sizeof *remains, 0);
    *remains = last;
    actor->remains = remains;
    set_slot(L, index, CAROM_SLOT_REMAINS);
    if (!carom_actor_id(core, last.state.ground)) return;
    carom_lua_push_actor(L, world, last.state.ground);
    set_slot(L, index, CAROM_SLOT_GROUND);
}

static bool in_core(const carom_lua_actor *actor) {
    return !actor->gone && actor->world->core;
}

static const carom_lua_remains *remains_of(lua_State *L, const carom_lua_actor *actor) {
    if (!actor->remains)
        carom_lua_fail(L, "%.80s is destroyed, and its values are lost", actor->looks.name);
    return actor->remains;
}

carom_actor_def carom_lua_def_of(lua_State *L, const carom_lua_actor *actor) {
    carom_actor_def def;
    if (in_core(actor) && carom_actor_get(actor->world->core, actor->looks.actor, &def)) return def;
    return remains_of(L, actor)->def;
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
    if (!found) {
        lua_pushnil(L);
        return;
    }
    lua_getiuservalue(L, world, CAROM_WORLD_KEPT);
    lua_rawgeti(L, -1, found->reference);
    lua_remove(L, -2);
}

void carom_lua_push_actors(lua_State *L, int world, carom_actor_list actors) {
    lua_createtable(L, (int)actors.count, 0);
    for (size_t i = 0; i < actors.count; i++) {
        carom_lua_push_actor(L, world, actors.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int to_text(lua_State *L) {
    const carom_looks *looks = carom_lua_check_actor(L, 1, "self");
    lua_pushfstring(L, "%s (actor %I)", looks->name, (lua_Integer)looks->id);
    return 1;
}

const carom_lua_class carom_lua_actor_class = {
    .name = "actor",
    .noun = "an actor",
    .fields = carom_lua_actor_fields,
    .methods = carom_lua_actor_methods,
    .metamethods = (const luaL_Reg[]){{"__tostring", to_text}, {0}},
    .write = write_field,
    .advice = "Keep values of your own in actor.data",
};
