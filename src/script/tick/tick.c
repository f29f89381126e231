// One whole tick: handlers, timers, the core's step and the delivery of its events.
#include "script/tick/tick.h"
#include "script/tick/progress.h"
#include "script/world/actor.h"

static void enter(tick *t, phase next) {
    t->phase = next;
    t->progress++;
    t->newest = t->world->serial;
    t->ticker = 0;
    t->world->firing = next == TIMERS;
}

static void call_tick_handler(lua_State *L, const tick *t, carom_lua_handle *handle) {
    const carom_lua_actor *actor = handle->actor;
    push_handler(L, handle);
    if (actor) lua_rawgeti(L, KEPT, actor->reference);
    lua_pushnumber(L, 1 / carom_world_tick_rate(t->world->core));
    lua_call(L, actor ? 2 : 1, 0);
}

/// The world's, and then its actors'.
static void run_tick_handlers(lua_State *L, tick *t, int kind) {
    carom_lua_world *world = t->world;
    if (t->ticker == 0) {
        for (carom_lua_handle *handle; (handle = next_handler(t, &world->handlers[kind], kind));)
            call_tick_handler(L, t, handle);
        carom_lua_order_tickers(world);
    }
    while (world->listeners[kind] && t->ticker < world->ticker_count) {
        carom_lua_handle *handle = world->tickers[t->ticker++];
        t->progress++;
        if (handle && handle->kind == kind && handle->serial <= t->newest &&
            carom_actor_alive(world->core, handle->actor->looks.actor))
            call_tick_handler(L, t, handle);
    }
}

static void run_timers(lua_State *L, tick *t) {
    for (carom_lua_handle *handle; (handle = carom_lua_next_due(t->world));) {
        t->progress++;
        carom_lua_fire(L, WORLD, handle);
    }
}

static void move(lua_State *L, tick *t) {
    carom_error error;
    carom_script_engine(t->world->script, true);
    carom_status status = carom_world_step(t->world->core, &error);
    carom_script_engine(t->world->script, false);
    enter(t, status == CAROM_OK ? EVENTS : DONE);
    carom_lua_try(L, status, &error);
}

/// Takes the world and the tick.
static int carry_on(lua_State *L) {
    tick *t = lua_touserdata(L, 2);
    const carom_script_hooks *hooks = t->hooks;
    lua_settop(L, WORLD);
    lua_getiuservalue(L, WORLD, CAROM_WORLD_KEPT);
    carom_lua_reserve(L, VIEW_B + 2 * LUA_MINSTACK); // The host's hooks get their share.
    if (t->phase == BEFORE) {
        enter(t, TICK_HANDLERS);
        if (hooks->before_tick) hooks->before_tick(hooks->context, L);
    }
    if (t->phase == TICK_HANDLERS) {
        run_tick_handlers(L, t, CAROM_LUA_TICK);
        enter(t, TIMERS);
    }
    if (t->phase == TIMERS) {
        run_timers(L, t);
        move(L, t);
    }
    if (t->phase == EVENTS) {
        carom_lua_deliver(L, t);
        enter(t, AFTER_HANDLERS);
    }
    if (t->phase == AFTER_HANDLERS) {
        run_tick_handlers(L, t, CAROM_LUA_AFTER_TICK);
        enter(t, DONE);
        if (hooks->after_tick) hooks->after_tick(hooks->context, L);
    }
    return 0;
}

static int note_trace(lua_State *L) {
    carom_lua_keep_trace(L, L, 1);
    return 1;
}

/// Leaves the error on the stack if it fails.
static bool attempt(lua_State *L, int world, tick *t, int message_handler) {
    lua_pushcfunction(L, carry_on);
    lua_pushvalue(L, world);
    lua_pushlightuserdata(L, t);
    return lua_pcall(L, 2, 0, message_handler) == LUA_OK;
}

/// Finishes a tick after its first error, and counts the errors that follow.
static int recover(lua_State *L, int world, tick *t) {
    int later = 0;
    while (t->phase != DONE && !carom_script_must_stop(t->world->script)) {
        uint64_t before = t->progress;
        if (attempt(L, world, t, 0)) break;
        lua_pop(L, 1);
        later++;
        if (t->progress == before) break; // It cannot even be called: no memory, or no stack.
    }
    return later;
}

/// Raises the error at `error`, with the traceback that is above it, or nil.
static void raise_first(lua_State *L, carom_script *script, int error, int later) {
    script->has_trace = false;
    if (!lua_isnil(L, -1)) {
        if (later)
            lua_pushfstring(L, "%s\n(and %d more error%s in that tick)", lua_tostring(L, -1), later,
                            later > 1 ? "s" : "");
        carom_script_set_value(L, CAROM_SCRIPT_TRACE);
        lua_pushvalue(L, error);
        carom_script_set_value(L, CAROM_SCRIPT_ERROR);
        script->has_trace = true;
    }
    lua_pushvalue(L, error);
    lua_error(L);
}

void carom_lua_tick(lua_State *L, int world) {
    static const carom_script_hooks no_hooks = {0};
    carom_lua_world *owner = lua_touserdata(L, world);
    carom_script *script = owner->script;
    if (owner->stepping)
        carom_lua_fail(L, "cannot step a world from inside its own handler, timer or task");
    carom_lua_reserve(L, 8);
    tick t = {owner, owner == script->world ? &script->hooks : &no_hooks, .turn = TURN_OVER};
    owner->stepping = true;
    script->has_trace = false;
    lua_pushcfunction(L, note_trace);
    if (attempt(L, world, &t, lua_gettop(L))) {
        owner->stepping = false;
        lua_pop(L, 1);
        return;
    }

    int error = lua_gettop(L);
    if (script->has_trace)
        carom_script_push_value(L, CAROM_SCRIPT_TRACE);
    else
        lua_pushnil(L);
    int later = recover(L, world, &t);
    owner->stepping = owner->firing = false;
    raise_first(L, script, error, later);
}
