// Spawns and writes. Each checks all its values in a draft, and only then changes anything.
#include "base/error.h"
#include "script/actor/fields.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_PROTOTYPES = 32, // A chain of them may be a loop.
    WORKING_SLOTS = 32,  // For the values that setters leave on the stack.
};
#define CORE_FIELDS (CAROM_CHANGED_SPAWNED - 1) ///< Room for every `carom_field`.

/// Makes sure that `commit` will need no memory.
static void reserve(lua_State *L, int index, const carom_lua_draft *draft) {
    for (int slot = CAROM_SLOT_RARE + 1; slot < CAROM_SLOT_END; slot++)
        if (draft->values[slot]) carom_lua_reserve_rare_slots(L, index);
}

/// Applies the module's side of a draft that the core has accepted.
static void commit(lua_State *L, int index, const carom_lua_draft *draft) {
    carom_lua_actor *actor = lua_touserdata(L, index);
    actor->looks = draft->looks;
    actor->looks.position_writes += (draft->changes & CAROM_FIELD_POSITION) != 0;
    actor->looks.rotation_writes += (draft->changes & CAROM_FIELD_ROTATION) != 0;
    actor->collision = draft->collision;
    actor->movement = draft->movement;
    if (draft->changes & CAROM_CHANGED_NAME) actor->named = draft->looks.name != NULL;
    if (!actor->named) actor->looks.name = actor->default_name;
    carom_lua_world *world = actor->world;
    bool new_layers = world->layer_count < draft->layer_count;
    for (; world->layer_count < draft->layer_count; world->layer_count++)
        carom_script_named(world->script, CAROM_LISTED_LAYER, world->layers[world->layer_count]);
    if (draft->changes & CAROM_FIELD_LAYER)
        carom_script_named(world->script, CAROM_GIVEN_LAYER, world->layers[draft->def.layer]);
    if (draft->changes & (CAROM_CHANGED_SPAWNED | CAROM_CHANGED_NAME))
        carom_script_named(world->script, CAROM_GIVEN_NAME, actor->looks.name);
    for (int slot = 1; slot < CAROM_SLOT_END; slot++) {
        if (!draft->values[slot]) continue;
        lua_pushvalue(L, draft->values[slot]);
        carom_lua_set_slot(L, index, slot);
    }
    if (draft->changes & (CAROM_FIELD_LIFETIME | CAROM_FIELD_PARENT))
        carom_lua_route_of(actor)->mortal = true;
    carom_lua_note_change(actor, draft->changes);
    if (draft->changes & (CAROM_CHANGED_SPAWNED | CAROM_CHANGED_NAME)) carom_lua_list_name(actor);
    if (new_layers) carom_lua_apply_new_layers(L, world);
}

/// Scripts most often write to actors in the order of their spawning.
static void fetch_later_actor(const carom_lua_actor *actor) {
    const size_t header = 128; // About the size of Lua's own part of it.
    size_t place = actor->looks.actor.index + 2;
    if (place >= actor->world->route_count) return;
    const char *later = (const char *)actor->world->routes[place].actor;
    if (!later) return;
    __builtin_prefetch(later - header);
    __builtin_prefetch(later);
    __builtin_prefetch(later + offsetof(carom_lua_actor, looks.id) - 1);
}

static inline void check_writable(lua_State *L, const carom_lua_actor *actor) {
    if (actor->gone || !actor->world->core) carom_lua_check_present(L, 1, "change");
    if (!actor->world->script->hooks.no_finalizers) carom_lua_refuse_finalizer(L);
}

// The writes that scripts make every tick, which change nothing of the module's own.
int carom_lua_write_motion(lua_State *L) {
    carom_lua_actor *actor = lua_touserdata(L, 1);
    const void *key = lua_topointer(L, 2);
    const carom_script *script = actor->world->script;
    if (key != script->position_key && key != script->rotation_key && key != script->velocity_key)
        return carom_lua_write_member(L);
    check_writable(L, actor);
    carom_actor_def def; // The core reads only the one member.
    carom_field field = CAROM_FIELD_ROTATION;
    if (key == script->rotation_key) {
        def.rotation = carom_lua_check_rotation(L, 3, "rotation");
    } else if (key == script->position_key) {
        def.position = carom_lua_check_vec(L, 3, "position");
        field = CAROM_FIELD_POSITION;
    } else {
        def.velocity = carom_lua_check_vec(L, 3, "velocity");
        field = CAROM_FIELD_VELOCITY;
    }
    carom_error error;
    carom_status status;
    CAROM_IN_CORE(script, status = carom_actor_set(actor->world->core, actor->looks.actor, &def,
                                                   field, &error));
    if (status != CAROM_OK) carom_lua_fail(L, "%.80s: %s", actor->looks.name, error.message);
    if (field == CAROM_FIELD_ROTATION) {
        actor->looks.rotation_writes++;
    } else {
        actor->looks.position_writes += field == CAROM_FIELD_POSITION;
        fetch_later_actor(actor);
    }
    if (!(actor->changes & field)) carom_lua_note_change(actor, field);
    return 0;
}

void carom_lua_write_field(lua_State *L, void *self, const carom_lua_field *field) {
    carom_lua_actor *actor = self;
    check_writable(L, actor);
    lua_getiuservalue(L, 1, CAROM_SLOT_WORLD);
    carom_lua_draft draft = {.looks = actor->looks,
                             .collision = actor->collision,
                             .movement = actor->movement,
                             .changes = field->bits,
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

    if (draft.changes & CAROM_CHANGED_NAME) carom_lua_unlist_name(L, draft.world, 1);
    commit(L, 1, &draft);
}

/// Copies each value of the table at `table` to `first` plus its field's place in the list, and
/// returns the set of those places. Setters then run in that order, not the table's own.
static uint64_t spread_fields(lua_State *L, const carom_script *script, int table, int first) {
    lua_settop(L, first + script->writable_count);
    carom_lua_push_members(L, &carom_lua_actor_class);
    int members = lua_gettop(L);
    const char *refused = NULL;
    uint64_t given = 0;
    for (lua_pushnil(L); lua_next(L, table);) {
        if (lua_type(L, -2) != LUA_TSTRING)
            carom_lua_fail(L, "spawn's fields need names, as in { shape = ... }");
        lua_pushvalue(L, -2);
        lua_rawget(L, members);
        const carom_lua_field *field = lua_touserdata(L, -1);
        lua_pop(L, 1);
        if (field && field->set) {
            int place = (int)(field - script->actor_fields);
            given |= UINT64_C(1) << place;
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
static uint64_t inherit_fields(lua_State *L, const carom_script *script, int table, int first,
                               uint64_t given) {
    lua_pushvalue(L, table);
    for (int depth = 0; depth < MAX_PROTOTYPES; depth++) {
        if (luaL_getmetafield(L, -1, "__index") != LUA_TTABLE) break;
        lua_remove(L, -2);
        for (int place = 0; place < script->writable_count; place++) {
            if (given >> place & 1) continue;
            if (!carom_lua_push_option(L, -1, script->actor_fields[place].name)) continue;
            lua_replace(L, first + place);
            given |= UINT64_C(1) << place;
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

static void read_draft(lua_State *L, const carom_script *script, carom_lua_draft *draft) {
    const int table = 2, first = 3;
    if (lua_isnoneornil(L, table)) return;
    if (!lua_istable(L, table))
        carom_lua_fail_type(L, table, "the argument of spawn", "a table of fields");
    carom_lua_reserve(L, script->writable_count + WORKING_SLOTS);
    uint64_t given =
        inherit_fields(L, script, table, first, spread_fields(L, script, table, first));
    for (uint64_t left = given; left; left &= left - 1) {
        int place = __builtin_ctzll(left);
        const carom_lua_field *field = &script->actor_fields[place];
        field->set(L, first + place, draft, field);
        draft->changes |= field->bits;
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
    read_draft(L, world->script, &draft);

    carom_lua_actor *actor =
        carom_lua_new(L, &carom_lua_actor_class, sizeof *actor, CAROM_SLOT_RARE);
    int index = lua_gettop(L);
    *actor = (carom_lua_actor){.class = &carom_lua_actor_class, .world = world};
    carom_ring_init(&actor->handlers);
    carom_ring_init(&actor->changed);
    carom_ring_init(&actor->unindexed);
    reserve(L, index, &draft);
    world->routes =
        carom_lua_buffer(L, 1, CAROM_WORLD_ROUTES, world->route_count + 1, sizeof *world->routes);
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
    CAROM_ASSERT(place <= world->route_count);
    world->route_count += place == world->route_count;
    world->routes[place] =
        (carom_lua_route){actor, .reference = (unsigned)actor->reference & INT_MAX};
    draft.looks.id = carom_actor_id(world->core, draft.looks.actor);
    (void)snprintf(actor->default_name, sizeof actor->default_name, "actor%" PRIu64,
                   draft.looks.id);
    commit(L, index, &draft);
    return 1;
}
