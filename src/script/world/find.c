// `world:find` and `find_all`. The actors that share a name are a heap by id. An actor joins its
// heap only when a search might need it, so spawning stays cheap and most default names never
// become Lua strings.
#include "script/world/actor.h"
#include <string.h>

void carom_lua_list_name(carom_lua_actor *actor) {
    carom_pairing **unindexed = &actor->world->unindexed[actor->named];
    actor->indexed = false;
    actor->by_name.id = actor->looks.id;
    *unindexed = carom_pairing_add(*unindexed, &actor->by_name);
}

static carom_pairing *heap_for(lua_State *L, int names, int name) {
    lua_pushvalue(L, name);
    lua_rawget(L, names);
    carom_pairing *root = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return root;
}

/// Needs memory only for a name that has no heap yet.
static void set_heap(lua_State *L, int names, int name, carom_pairing *root) {
    lua_pushvalue(L, name);
    if (root)
        lua_pushlightuserdata(L, root);
    else
        lua_pushnil(L);
    lua_rawset(L, names);
}

void carom_lua_unlist_name(lua_State *L, int world, int index) {
    carom_lua_actor *actor = lua_touserdata(L, index);
    if (!actor->by_name.id) return;
    if (actor->indexed) {
        lua_getiuservalue(L, world, CAROM_WORLD_NAMES);
        lua_getiuservalue(L, index, CAROM_SLOT_NAME);
        int name = lua_gettop(L), names = name - 1;
        set_heap(L, names, name, carom_pairing_remove(heap_for(L, names, name), &actor->by_name));
        lua_pop(L, 2);
    } else {
        carom_pairing **unindexed = &actor->world->unindexed[actor->named];
        *unindexed = carom_pairing_remove(*unindexed, &actor->by_name);
    }
    actor->by_name.id = 0; // It is in no heap.
}

/// Pushes the actor that owns the node.
static carom_lua_actor *push_owner(lua_State *L, carom_pairing *node) {
    carom_lua_actor *actor = CAROM_OWNER(node, carom_lua_actor, by_name);
    carom_lua_push_kept(L, 1, actor->reference);
    return actor;
}

static void index_all(lua_State *L, int names, carom_pairing **unindexed) {
    while (*unindexed) {
        carom_pairing *node = *unindexed;
        carom_lua_actor *actor = push_owner(L, node);
        lua_getfield(L, -1, "name");
        int name = lua_gettop(L);
        carom_pairing *root = heap_for(L, names, name);
        set_heap(L, names, name, root ? root : node); // The last step that can fail.
        *unindexed = carom_pairing_remove(node, node);
        set_heap(L, names, name, carom_pairing_add(root, node));
        actor->indexed = true;
        lua_setiuservalue(L, -2, CAROM_SLOT_NAME);
        lua_pop(L, 1);
    }
}

static bool could_be_default(const char *name) {
    static const char prefix[] = "actor";
    size_t length = sizeof prefix - 1;
    return strncmp(name, prefix, length) == 0 && name[length] >= '1' && name[length] <= '9';
}

enum { NAME = 2, NAMES }; // The stack of a search.

int carom_lua_find(lua_State *L) {
    carom_lua_world *world = carom_lua_check_world(L);
    const char *text = carom_lua_check_text(L, NAME, "name");
    lua_settop(L, NAME);
    lua_getiuservalue(L, 1, CAROM_WORLD_NAMES);
    index_all(L, NAMES, &world->unindexed[true]);
    if (could_be_default(text)) index_all(L, NAMES, &world->unindexed[false]);

    for (carom_pairing *root; (root = heap_for(L, NAMES, NAME)); lua_pop(L, 1)) {
        const carom_lua_actor *actor = push_owner(L, root);
        if (carom_actor_alive(world->core, actor->looks.actor)) return 1;
        carom_lua_unlist_name(L, 1, lua_gettop(L));
    }
    carom_script_named(world->script, CAROM_SOUGHT_NAME, text);
    lua_pushnil(L);
    return 1;
}

/// Counts the living actors of the name, by moving each to a new heap in order. Unless `list` is 0
/// they are put in the table at that index, which has room for them, so nothing here can fail.
static int list_namesakes(lua_State *L, int list) {
    int count = 0;
    carom_pairing *rebuilt = NULL;
    for (carom_pairing *root = heap_for(L, NAMES, NAME), *node; (node = root);) {
        root = carom_pairing_remove(root, node);
        rebuilt = carom_pairing_add(rebuilt, node);
        const carom_lua_actor *actor = CAROM_OWNER(node, carom_lua_actor, by_name);
        if (!carom_actor_alive(actor->world->core, actor->looks.actor)) continue;
        count++;
        if (!list) continue;
        push_owner(L, node);
        lua_rawseti(L, list, count);
    }
    if (rebuilt) set_heap(L, NAMES, NAME, rebuilt);
    return count;
}

int carom_lua_find_all(lua_State *L) {
    carom_lua_find(L);
    lua_createtable(L, list_namesakes(L, 0), 0);
    list_namesakes(L, lua_gettop(L));
    return 1;
}
