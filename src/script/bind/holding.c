#include "script/bind/holding.h"
#include "script/bind/state.h"
#include <stdlib.h>

carom_lua_holding *carom_lua_hold(lua_State *L) {
    carom_script *script = carom_script_of(L);
    if (script->hooks.making) script->hooks.making(script->hooks.context, L);
    carom_lua_holding *holding = calloc(1, sizeof *holding);
    if (!holding) carom_lua_fail(L, "out of memory");
    carom_ring_append(&script->holdings, &holding->link);
    return holding;
}

static void release(carom_lua_holding *holding) {
    carom_shape_release(holding->shape);
    carom_model_release(holding->model);
    carom_world_destroy(holding->world);
    free(holding);
}

void carom_lua_release(carom_lua_holding **holding) {
    if (!*holding) return;
    carom_ring_remove(&(*holding)->link);
    release(*holding);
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

/// Finalizers run newest first, so this comes after those of all the module's values.
static int release_the_rest(lua_State *L) {
    carom_ring *head = &((carom_script *)lua_touserdata(L, 1))->holdings;
    for (carom_ring *link = head->next, *next = NULL; link != head; link = next) {
        next = link->next;
        release(CAROM_OWNER(link, carom_lua_holding, link));
    }
    carom_ring_init(head);
    return 0;
}

void carom_lua_open_holdings(lua_State *L) {
    carom_ring_init(&((carom_script *)lua_touserdata(L, -1))->holdings);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, release_the_rest);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
}
