// The fields and methods of a world, and the making of one.
#include "script/world_class.h"
#include "script/actor/fields.h"
#include "script/level/load.h"
#include "script/query/query.h"
#include "script/tick/tick.h"
#include "script/world/handle.h"
#include <inttypes.h>

static carom_lua_world *push_world(lua_State *L, carom_world_def def) {
    enum { EMPTY_WORLD_BYTES = 16 * 1024 }; // Roughly.
    carom_script *script = carom_script_of(L);
    carom_lua_world *world =
        carom_lua_new(L, &carom_lua_world_class, sizeof *world, CAROM_WORLD_VALUES);
    *world =
        (carom_lua_world){&carom_lua_world_class, script, .layers = {"default"}, .layer_count = 1};
    for (int kind = 0; kind < CAROM_LUA_KINDS; kind++) carom_ring_init(&world->handlers[kind]);
    carom_ring_init(&world->changed);
    for (int named = 0; named < 2; named++) carom_ring_init(&world->unindexed[named]);
    for (int value = CAROM_WORLD_KEPT; value <= CAROM_WORLD_LAYERS; value++) {
        lua_newtable(L);
        lua_setiuservalue(L, -2, value);
    }
    if (script->hooks.threads) def.threads = script->hooks.threads;
    def.allocator = script->hooks.allocator;
    carom_error error;
    world->held = carom_lua_hold(L);
    carom_lua_try(L, carom_world_create(&def, &world->held->world, &error), &error);
    world->core = world->held->world;
    carom_lua_charge_collector(L, EMPTY_WORLD_BYTES);
    return world;
}

static int new_world(lua_State *L) {
    static const char *const keys[] = {"tick_rate", NULL};
    carom_world_def def = carom_world_def_default();
    carom_lua_check_options(L, 1, "new_world", keys);
    if (carom_lua_push_option(L, 1, "tick_rate"))
        def.tick_rate = carom_lua_check_number(L, -1, "tick_rate");
    push_world(L, def);
    return 1;
}

CAROM_LUA_GETTER(get_tick) {
    lua_pushinteger(L, (lua_Integer)carom_world_tick(carom_lua_core_of(L, self)));
}

CAROM_LUA_GETTER(get_time) {
    lua_pushnumber(L, carom_world_time(carom_lua_core_of(L, self)));
}

/// A whole rate reads as an integer, so that it prints as it was written.
CAROM_LUA_GETTER(get_tick_rate) {
    lua_pushnumber(L, carom_world_tick_rate(carom_lua_core_of(L, self)));
    int whole = 0;
    lua_Integer rate = lua_tointegerx(L, -1, &whole);
    if (whole) lua_pushinteger(L, rate);
}

static void set_tick_rate(lua_State *L, int index, void *target, const carom_lua_field *field) {
    (void)target;
    carom_world *core = carom_lua_check_world(L)->core;
    double rate = carom_lua_check_number(L, index, field->name);
    carom_error error;
    carom_lua_try(L, carom_world_set_tick_rate(core, rate, &error), &error);
}

static int step(lua_State *L) {
    const carom_script *script = carom_lua_check_world(L)->script;
    lua_Integer count = lua_isnoneornil(L, 2) ? 1
                                              : carom_lua_check_integer(L, 2, "the number of ticks",
                                                                        0, LUA_MAXINTEGER);
    for (lua_Integer i = 0; i < count && !(i > 0 && carom_script_must_stop(script)); i++)
        carom_lua_tick(L, 1);
    return 0;
}

static int actors(lua_State *L) {
    carom_actor_list list;
    carom_error error;
    const carom_lua_world *world = carom_lua_check_world(L);
    carom_status status;
    CAROM_IN_CORE(world->script, status = carom_world_actors(world->core, &list, &error));
    carom_lua_try(L, status, &error);
    carom_lua_push_actors(L, 1, list);
    return 1;
}

static int hash(lua_State *L) {
    const carom_lua_world *world = carom_lua_check_world(L);
    uint64_t digest;
    CAROM_IN_CORE(world->script, digest = carom_world_hash(world->core));
    lua_pushstring(L, carom_format("%016" PRIx64, digest).text);
    return 1;
}

static int stats(lua_State *L) {
    static const char *const names[] = {"actors", "moved", "pairs_tested", "events", NULL};
    carom_stats last = carom_world_stats(carom_lua_check_world(L)->core);
    carom_lua_push_record(L, "stats", names);
    carom_lua_put_integer(L, "actors", last.actors);
    carom_lua_put_integer(L, "moved", last.moved);
    carom_lua_put_integer(L, "pairs_tested", last.pairs_tested);
    carom_lua_put_integer(L, "events", last.events);
    return 1;
}

static const carom_lua_field fields[] = {
    {"tick", .get = get_tick},
    {"time", .get = get_time},
    {"tick_rate", get_tick_rate, .set = set_tick_rate},
    {0},
};

static const luaL_Reg methods[] = {
    {"step", step},
    {"spawn", carom_lua_spawn},
    {"load", carom_lua_load},
    {"find", carom_lua_find},
    {"find_all", carom_lua_find_all},
    {"actors", actors},
    {"on", carom_lua_on},
    {"once", carom_lua_once},
    {"after", carom_lua_after},
    {"every", carom_lua_every},
    {"task", carom_lua_task},
    {"hash", hash},
    {"stats", stats},
    {"raycast", carom_lua_raycast},
    {"raycast_all", carom_lua_raycast_all},
    {"sweep", carom_lua_sweep},
    {"sweep_all", carom_lua_sweep_all},
    {"height_at", carom_lua_height_at},
    {"query_shape", carom_lua_query_shape},
    {"query_point", carom_lua_query_point},
    {"query_floor", carom_lua_query_floor},
    {"distance", carom_lua_distance},
    {"why", carom_lua_why},
    {0},
};

void carom_lua_open_world(lua_State *L) {
    static const carom_lua_members members = {.fields = fields, .methods = methods};
    carom_lua_define_with(L, &carom_lua_world_class, &members);
    carom_lua_world *world = push_world(L, carom_world_def_default());
    lua_pushvalue(L, -1);
    carom_script_set_value(L, CAROM_SCRIPT_WORLD);
    world->script->world = world;
    lua_setfield(L, -2, "world");
    lua_pushcfunction(L, new_world);
    lua_setfield(L, -2, "new_world");
}
