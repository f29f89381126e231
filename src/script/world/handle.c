// Handles, and the binding of handlers.
#include "script/world/handle.h"
#include "script/world/actor.h"
#include <stdlib.h>

#define ACTOR_KINDS                                                                                \
    [CAROM_EVENT_OVERLAP_END] = "overlap_end", [CAROM_EVENT_OVERLAP_BEGIN] = "overlap_begin",      \
    [CAROM_EVENT_HIT] = "hit", [CAROM_EVENT_CRUSH] = "crush", [CAROM_EVENT_ARRIVE] = "arrive"

const char *const carom_lua_event_kinds[] = {ACTOR_KINDS, NULL};
static const char *const handler_kinds[] = {
    ACTOR_KINDS, [CAROM_LUA_TICK] = "tick", [CAROM_LUA_AFTER_TICK] = "after_tick", NULL};

static const carom_lua_class handle_class;

carom_lua_handle *carom_lua_new_handle(lua_State *L, int world, int function, carom_lua_role role) {
    carom_lua_world *owner = lua_touserdata(L, world);
    carom_lua_handle *handle = carom_lua_new(L, &handle_class, sizeof *handle, CAROM_HANDLE_WORLD);
    *handle = (carom_lua_handle){.class = &handle_class, .role = role, .reference = LUA_NOREF};
    lua_pushvalue(L, function);
    lua_setiuservalue(L, -2, CAROM_HANDLE_FUNCTION);
    lua_pushvalue(L, world);
    lua_setiuservalue(L, -2, CAROM_HANDLE_WORLD);
    handle->reference = carom_lua_keep(L, world);
    handle->serial = ++owner->serial;
    return handle;
}

static void unbind(lua_State *L, int world, carom_lua_handle *handle) {
    carom_lua_world *owner = lua_touserdata(L, world);
    if (owner->cursor == &handle->link) owner->cursor = handle->link.next;
    carom_ring_remove(&handle->link);
    owner->listeners[handle->kind]--;
    owner->unbound++;
    carom_lua_drop(L, world, handle->function);
    if (!handle->actor) return;
    if (handle->kind >= CAROM_LUA_ACTOR_KINDS) {
        owner->tickers[handle->ticker] = NULL;
        owner->tickers_changed = true;
        return;
    }
    carom_lua_route *route = carom_lua_route_of(handle->actor);
    carom_lua_handler_cache *cache = &route->handlers[handle->kind];
    if (route->actor == handle->actor &&
        (!cache->listed || carom_ring_alone(&handle->actor->handlers)))
        *cache = (carom_lua_handler_cache){0};
}

void carom_lua_finish(lua_State *L, int world, carom_lua_handle *handle) {
    if (handle->reference == LUA_NOREF) return;
    carom_lua_world *owner = lua_touserdata(L, world);
    if (handle->role == CAROM_HANDLE_ON || handle->role == CAROM_HANDLE_ONCE) {
        unbind(L, world, handle);
    } else {
        carom_lua_unschedule(owner, handle);
        owner->timer_count--;
    }
    carom_lua_drop(L, world, handle->reference);
    handle->reference = LUA_NOREF;
}

static void add_to_cache(const carom_lua_handle *handle) {
    carom_lua_route *route = carom_lua_route_of(handle->actor);
    carom_lua_handler_cache *cache = &route->handlers[handle->kind];
    if (route->actor != handle->actor) return; // An abandoned tick lost word that it was gone.
    if (cache->function || cache->listed || handle->role == CAROM_HANDLE_ONCE)
        *cache = (carom_lua_handler_cache){.listed = true};
    else
        *cache = (carom_lua_handler_cache){(unsigned)handle->function & 0x3fffffff,
                                           handle->wants_event, false};
}

static void add_to_tickers(carom_lua_world *world, carom_lua_handle *handle) {
    handle->ticker = world->ticker_count++;
    world->tickers[handle->ticker] = handle;
    world->tickers_changed = true;
}

static int compare_tickers(const void *a, const void *b) {
    const carom_lua_handle *first = *(carom_lua_handle *const *)a;
    const carom_lua_handle *second = *(carom_lua_handle *const *)b;
    if (first->actor != second->actor)
        return first->actor->looks.id < second->actor->looks.id ? -1 : 1;
    return (first->serial > second->serial) - (first->serial < second->serial);
}

void carom_lua_order_tickers(carom_lua_world *world) {
    if (!world->tickers_changed) return;
    carom_lua_handle **all = world->tickers;
    size_t count = 0;
    bool sorted = true; // As they are when each actor is given its handler as it is spawned.
    for (size_t i = 0; i < world->ticker_count; i++) {
        if (!all[i]) continue;
        sorted = sorted && (count == 0 || compare_tickers(&all[count - 1], &all[i]) < 0);
        all[count++] = all[i];
    }
    if (!sorted) qsort(all, count, sizeof(carom_lua_handle *), compare_tickers);
    for (size_t i = 0; i < count; i++) all[i]->ticker = i;
    world->ticker_count = count;
    world->tickers_changed = false;
}

static bool can_see_event(lua_State *L, int function) {
    lua_Debug info;
    lua_pushvalue(L, function);
    lua_getinfo(L, ">u", &info);
    return info.isvararg || info.nparams >= 3;
}

static int bind(lua_State *L, carom_lua_role role) {
    const int function = 3, world = 4;
    carom_lua_actor *actor = carom_lua_to(L, 1, &carom_lua_actor_class);
    if (!actor && !carom_lua_to(L, 1, &carom_lua_world_class))
        carom_lua_fail(L, "this is a method; call it with a colon, as in actor:%s('hit', ...)",
                       role == CAROM_HANDLE_ON ? "on" : "once");
    int kind = carom_lua_check_name(L, 2, "event kind", handler_kinds);
    carom_lua_check_function(L, function, "the handler");
    carom_lua_refuse_finalizer(L);
    lua_settop(L, function);
    if (actor) {
        carom_lua_check_present(L, 1, "add a handler to");
        lua_getiuservalue(L, 1, CAROM_SLOT_WORLD);
    } else {
        lua_pushvalue(L, 1);
    }
    carom_lua_world *owner = lua_touserdata(L, world);
    carom_source source = carom_lua_function_source(L, function);
    bool ticks = actor && kind >= CAROM_LUA_ACTOR_KINDS;
    if (ticks)
        owner->tickers = carom_lua_buffer(L, world, CAROM_WORLD_TICKERS, owner->ticker_count + 1,
                                          sizeof(carom_lua_handle *));

    carom_lua_handle *handle = carom_lua_new_handle(L, world, function, role);
    lua_pushvalue(L, function);
    handle->function = carom_lua_keep(L, world);
    lua_pop(L, 1);
    handle->actor = actor;
    handle->kind = (uint8_t)kind;
    handle->source = source;
    handle->wants_event = can_see_event(L, function);
    carom_ring_append(actor ? &actor->handlers : &owner->handlers[kind], &handle->link);
    owner->listeners[kind]++;
    if (ticks)
        add_to_tickers(owner, handle);
    else if (actor)
        add_to_cache(handle);
    return 1;
}

int carom_lua_on(lua_State *L) {
    return bind(L, CAROM_HANDLE_ON);
}

int carom_lua_once(lua_State *L) {
    return bind(L, CAROM_HANDLE_ONCE);
}

static int cancel(lua_State *L) {
    carom_lua_handle *handle = carom_lua_check_self(L, &handle_class);
    lua_getiuservalue(L, 1, CAROM_HANDLE_WORLD);
    carom_lua_finish(L, lua_gettop(L), handle);
    if (handle->role == CAROM_HANDLE_TASK) carom_lua_close_task(L, 1);
    return 0;
}

static const carom_lua_class handle_class = {
    .name = "handle",
    .noun = "a handle",
    .members.methods = (const luaL_Reg[]){{"cancel", cancel}, {0}},
};

void carom_lua_open_handles(lua_State *L) {
    carom_lua_define(L, &handle_class);
    lua_pushcfunction(L, carom_lua_wait);
    lua_setfield(L, -2, "wait");
}
