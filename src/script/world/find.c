// `world:find` and `find_all`. The actors that share a name are a heap by id. An actor joins its
// heap only when a search might need it, so spawning stays cheap and most default names never
// become Lua strings.
#include "base/heap.h"
#include "base/sort.h"
#include "script/world/actor.h"

/// A userdata, so that a snapshot holds it. It is dropped once it is empty.
typedef struct {
    size_t count, capacity;
    carom_lua_actor *heap[];
} namesakes;

static bool is_older(const void *a, const void *b) {
    return (*(carom_lua_actor *const *)a)->looks.id < (*(carom_lua_actor *const *)b)->looks.id;
}

static void note_place(const void *actor, size_t index) {
    (*(carom_lua_actor *const *)actor)->name_place = index + 1;
}

static const carom_heap_order by_id = {sizeof(carom_lua_actor *), is_older, note_place};

void carom_lua_list_name(carom_lua_actor *actor) {
    carom_ring_append(&actor->world->unindexed[actor->named], &actor->unindexed);
}

static namesakes *namesakes_of(lua_State *L, int names, int name) {
    lua_pushvalue(L, name);
    lua_rawget(L, names);
    namesakes *found = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return found;
}

void carom_lua_unlist_name(lua_State *L, int world, int index) {
    carom_lua_actor *actor = lua_touserdata(L, index);
    carom_ring_remove(&actor->unindexed);
    if (!actor->name_place) return;
    int names = lua_gettop(L) + 1;
    lua_getiuservalue(L, world, CAROM_WORLD_NAMES);
    lua_getiuservalue(L, index, CAROM_SLOT_NAME);
    namesakes *same = namesakes_of(L, names, names + 1);
    carom_heap_remove(&by_id, (void *)same->heap, &same->count, actor->name_place - 1);
    actor->name_place = 0;
    lua_pushnil(L);
    if (same->count == 0) lua_rawset(L, names);
    lua_settop(L, names - 1);
}

/// Those of the name, with room for one more.
static namesakes *make_room(lua_State *L, int names, int name) {
    namesakes *old = namesakes_of(L, names, name);
    size_t count = old ? old->count : 0, capacity = 2 * count + 1;
    if (old && count < old->capacity) return old;
    lua_pushvalue(L, name);
    namesakes *grown = lua_newuserdatauv(L, sizeof *grown + capacity * by_id.size, 0);
    *grown = (namesakes){count, capacity};
    if (old) memcpy((void *)grown->heap, (void *)old->heap, count * by_id.size);
    lua_rawset(L, names);
    return grown;
}

static void index_all(lua_State *L, int names, carom_ring *unindexed) {
    while (!carom_ring_alone(unindexed)) {
        carom_lua_actor *actor = CAROM_OWNER(unindexed->next, carom_lua_actor, unindexed);
        carom_lua_push_kept(L, 1, actor->reference);
        lua_getfield(L, -1, "name");
        namesakes *same = make_room(L, names, lua_gettop(L)); // The last step that can fail.
        carom_ring_remove(&actor->unindexed);
        carom_heap_add(&by_id, (void *)same->heap, &same->count, (void *)&actor);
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

    for (const namesakes *same; (same = namesakes_of(L, NAMES, NAME)); lua_pop(L, 1)) {
        const carom_lua_actor *actor = same->heap[0];
        carom_lua_push_kept(L, 1, actor->reference);
        if (carom_actor_alive(world->core, actor->looks.actor)) return 1;
        carom_lua_unlist_name(L, 1, lua_gettop(L));
    }
    carom_script_named(world->script, CAROM_SOUGHT_NAME, text);
    lua_pushnil(L);
    return 1;
}

static bool sorts_first(const void *context, const void *a, const void *b) {
    (void)context;
    return is_older(a, b);
}

int carom_lua_find_all(lua_State *L) {
    carom_lua_find(L);
    namesakes *same = namesakes_of(L, NAMES, NAME);
    lua_createtable(L, same ? (int)same->count : 0, 0);
    if (!same) return 1;
    // In order, they are still a heap. The table has room for all, so nothing here can fail.
    carom_sort((void *)same->heap, same->count, by_id.size, sorts_first, NULL);
    for (size_t i = 0, listed = 0; i < same->count; i++) {
        carom_lua_actor *actor = same->heap[i];
        actor->name_place = i + 1;
        if (!carom_actor_alive(actor->world->core, actor->looks.actor)) continue;
        carom_lua_push_kept(L, 1, actor->reference);
        lua_rawseti(L, -2, (lua_Integer)++listed);
    }
    return 1;
}
