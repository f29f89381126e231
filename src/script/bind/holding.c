#include "script/bind/holding.h"
#include "base/memory.h"
#include "script/bind/state.h"
#include "script/snapshot.h"
#include <stdlib.h>

carom_lua_holding *carom_lua_hold(lua_State *L) {
    carom_script *script = carom_script_of(L);
    if (script->hooks.making) script->hooks.making(script->hooks.context, L);
    carom_lua_holding *holding = calloc(1, sizeof *holding);
    if (!holding) carom_lua_fail(L, "out of memory");
    carom_ring_append(&script->holdings, &holding->link);
    return holding;
}

static void free_if_unused(carom_lua_holding *holding) {
    if (holding->snapshots > 0 || !carom_ring_alone(&holding->link)) return;
    carom_shape_release(holding->shape);
    carom_model_release(holding->model);
    carom_world_destroy(holding->world);
    free(holding);
}

void carom_lua_release(carom_lua_holding **holding) {
    if (!*holding) return;
    carom_ring_remove(&(*holding)->link);
    free_if_unused(*holding);
    *holding = NULL;
}

carom_lua_holding *carom_lua_new_holder(lua_State *L, const carom_lua_class *class,
                                        int user_values) {
    carom_lua_holder *made = carom_lua_new(L, class, sizeof *made, user_values);
    made->held = NULL;
    made->held = carom_lua_hold(L);
    return made->held;
}

carom_lua_holding *carom_lua_check_holder(lua_State *L, int index, const carom_lua_class *class,
                                          const char *what, const char *wanted) {
    const carom_lua_holder *found = carom_lua_to(L, index, class);
    if (!found || !found->held) carom_lua_fail_type(L, index, what, wanted);
    return found->held;
}

int carom_lua_collect_holder(lua_State *L) {
    carom_lua_release(&((carom_lua_holder *)lua_touserdata(L, 1))->held);
    return 0;
}

carom_lua_contents carom_lua_contents_of(lua_State *L, int index) {
    carom_lua_contents contents = {.kind = luaL_typename(L, index)};
    const carom_lua_holder *instance = lua_touserdata(L, index);
    if (!instance || lua_rawlen(L, index) < sizeof(void *) || !lua_getmetatable(L, index))
        return contents;
    const carom_lua_class *class = instance->class;
    carom_lua_push_metatable(L, class);
    bool ours = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    if (!ours) return contents;
    contents.kind = class->name;
    if (class->plain) {
        contents.bytes = &instance->held;
        contents.size = lua_rawlen(L, index) - offsetof(carom_lua_holder, held);
    } else if (class->metamethods && class->metamethods->func == carom_lua_collect_holder &&
               instance->held) {
        contents.shape = instance->held->shape;
        contents.model = instance->held->model;
    }
    return contents;
}

static void release_all(carom_ring *head) {
    for (carom_ring *link = head->next, *next = NULL; link != head; link = next) {
        next = link->next;
        carom_ring_init(link);
        free_if_unused(CAROM_OWNER(link, carom_lua_holding, link));
    }
    carom_ring_init(head);
}

/// Finalizers run newest first, so this comes after those of all the module's values.
static int release_the_rest(lua_State *L) {
    release_all(&((carom_script *)lua_touserdata(L, 1))->holdings);
    return 0;
}

void carom_lua_open_holdings(lua_State *L) {
    carom_ring_init(&((carom_script *)lua_touserdata(L, -1))->holdings);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, release_the_rest);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
}

typedef struct {
    carom_lua_holding *holding;
    carom_world *world; ///< A copy of its world, if it has one.
} saved_holding;

struct carom_script_snapshot {
    const carom_allocator *allocator;
    CAROM_ARRAY(saved_holding) holdings;
};

static bool save_holding(carom_script_snapshot *snapshot, carom_lua_holding *holding) {
    if (!CAROM_APPEND(snapshot->allocator, &snapshot->holdings, (saved_holding){holding, NULL}))
        return false;
    holding->snapshots++;
    if (!holding->world) return true;
    carom_world_def def = carom_world_def_default();
    def.allocator = snapshot->allocator;
    carom_world **copy = &snapshot->holdings.items[snapshot->holdings.count - 1].world;
    return carom_world_create(&def, copy, NULL) == CAROM_OK &&
           carom_world_copy(*copy, holding->world, NULL) == CAROM_OK;
}

carom_script_snapshot *carom_script_save(carom_script *script, const carom_allocator *allocator) {
    carom_script_snapshot *snapshot = carom_allocate(allocator, 1, sizeof *snapshot);
    if (!snapshot) return NULL;
    snapshot->allocator = allocator;
    for (carom_ring *link = script->holdings.next; link != &script->holdings; link = link->next) {
        if (save_holding(snapshot, CAROM_OWNER(link, carom_lua_holding, link))) continue;
        carom_script_snapshot_destroy(snapshot);
        return NULL;
    }
    return snapshot;
}

bool carom_script_restore(carom_script *script, const carom_script_snapshot *snapshot) {
    const saved_holding *saved = snapshot->holdings.items;
    for (size_t i = 0; i < snapshot->holdings.count; i++)
        if (saved[i].world &&
            carom_world_copy(saved[i].holding->world, saved[i].world, NULL) != CAROM_OK)
            return false;
    release_all(&script->holdings);
    for (size_t i = 0; i < snapshot->holdings.count; i++)
        carom_ring_append(&script->holdings, &saved[i].holding->link);
    return true;
}

void carom_script_snapshot_destroy(carom_script_snapshot *snapshot) {
    if (!snapshot) return;
    for (size_t i = 0; i < snapshot->holdings.count; i++) {
        carom_world_destroy(snapshot->holdings.items[i].world);
        snapshot->holdings.items[i].holding->snapshots--;
        free_if_unused(snapshot->holdings.items[i].holding);
    }
    CAROM_RELEASE(snapshot->allocator, &snapshot->holdings);
    carom_free(snapshot->allocator, snapshot);
}
