#include "script/world/world.h"
#include <string.h>

carom_world *carom_lua_core_of(lua_State *L, const carom_lua_world *world) {
    if (!world->core) carom_lua_fail(L, "the world has been collected");
    return world->core;
}

void carom_lua_refuse_finalizer(lua_State *L) {
    // Lua answers -1 to anything that a finalizer asks of the collector.
    if (lua_gc(L, LUA_GCISRUNNING) < 0)
        carom_lua_fail(L, "__gc may read fields, destroy and cancel, but do no more to a world");
}

carom_lua_world *carom_lua_check_world(lua_State *L) {
    carom_lua_world *world = carom_lua_check_self(L, &carom_lua_world_class);
    carom_lua_core_of(L, world);
    carom_lua_refuse_finalizer(L);
    return world;
}

int carom_lua_keep(lua_State *L, int world) {
    lua_getiuservalue(L, world, CAROM_WORLD_KEPT);
    lua_pushvalue(L, -2);
    int reference = luaL_ref(L, -2);
    lua_pop(L, 1);
    return reference;
}

void carom_lua_push_kept(lua_State *L, int world, int reference) {
    lua_getiuservalue(L, world, CAROM_WORLD_KEPT);
    lua_rawgeti(L, -1, reference);
    lua_remove(L, -2);
}

void carom_lua_drop(lua_State *L, int world, int reference) {
    lua_getiuservalue(L, world, CAROM_WORLD_KEPT);
    luaL_unref(L, -1, reference);
    lua_pop(L, 1);
}

void *carom_lua_buffer(lua_State *L, int world, carom_lua_world_value which, size_t count,
                       size_t size) {
    int top = lua_gettop(L), old = top + 1;
    lua_getiuservalue(L, world, (int)which);
    void *items = lua_touserdata(L, old);
    if (lua_rawlen(L, old) < count * size) {
        void *grown = carom_lua_push_buffer(L, count + count / 2 + 8, size);
        if (items) memcpy(grown, items, lua_rawlen(L, old));
        lua_setiuservalue(L, world, (int)which);
        items = grown;
    }
    lua_settop(L, top);
    return items;
}

uint32_t carom_lua_find_layer(const carom_lua_world *world, const char *name, uint32_t count) {
    uint32_t layer = 0;
    while (layer < count && strcmp(world->layers[layer], name) != 0) layer++;
    return layer;
}

uint32_t carom_lua_check_layer(lua_State *L, int world, int index, const char *what,
                               uint32_t *count) {
    carom_lua_world *owner = lua_touserdata(L, world);
    const char *name = carom_lua_check_text(L, index, what);
    uint32_t layer = carom_lua_find_layer(owner, name, *count);
    if (layer < *count) return layer;
    if (*count == CAROM_MAX_LAYERS)
        carom_lua_fail(L, "%s '%.80s' is one too many; the limit is %d layers in a world", what,
                       name, CAROM_MAX_LAYERS);
    index = lua_absindex(L, index);
    lua_getiuservalue(L, world, CAROM_WORLD_LAYERS);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, *count + 1);
    lua_pop(L, 1);
    owner->layers[*count] = name;
    return (*count)++;
}

static int collect(lua_State *L) {
    carom_lua_world *world = carom_lua_check_self(L, &carom_lua_world_class);
    carom_lua_release(&world->held);
    world->core = NULL;
    return 0;
}

const carom_lua_class carom_lua_world_class = {
    .name = "world",
    .noun = "a world",
    .metamethods = (const luaL_Reg[]){{"__gc", collect}, {0}},
};
