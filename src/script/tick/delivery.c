// Taking each event of a tick to its actors' handlers, the world's and the host.
#include "script/tick/progress.h"
#include "script/world/actor.h"
#include "script/world/event.h"

/// The lines of the handlers that the current event has reached, with room for `count`.
static carom_source *sources(lua_State *L, size_t count) {
    return carom_lua_buffer(L, WORLD, CAROM_WORLD_SOURCES, count, sizeof(carom_source));
}

/// Pushes the actor on one side of the current event, and then the other.
static void push_pair(lua_State *L, const tick *t, bool as_b) {
    lua_rawgeti(L, KEPT, t->sides[as_b].reference);
    lua_rawgeti(L, KEPT, t->sides[!as_b].reference);
}

static void push_view(lua_State *L, tick *t, bool as_b) {
    if (t->viewed[as_b]) {
        lua_pushvalue(L, VIEW_A + as_b);
        return;
    }
    carom_lua_push_event(L, t->world->core, &t->event, as_b, EVENT_METATABLE);
    lua_copy(L, -1, VIEW_A + as_b);
    t->viewed[as_b] = true;
}

static void run_event_handlers(lua_State *L, tick *t, carom_ring *list, bool as_b) {
    for (carom_lua_handle *handle; (handle = next_handler(t, list, (int)t->event.kind));) {
        if (t->hooks->delivered) {
            sources(L, t->source_count + 1)[t->source_count] = handle->source;
            t->source_count++;
        }
        bool wants_event = handle->wants_event;
        push_handler(L, handle);
        push_pair(L, t, as_b);
        if (wants_event) push_view(L, t, as_b);
        lua_call(L, 2 + wants_event, 0);
    }
}

static void tell_host(lua_State *L, const tick *t) {
    const carom_event *event = &t->event;
    carom_delivery delivery = {
        .event = event,
        .kind = carom_lua_event_kinds[event->kind],
        .a = &t->sides[0].actor->looks,
        .b = t->sides[1].actor ? &t->sides[1].actor->looks : NULL,
        .part_a = carom_lua_part_name(event->shape_a, event->part_a),
        .part_b = carom_lua_part_name(event->shape_b, event->part_b),
        .for_a = t->wanted[0],
        .for_b = t->wanted[1],
        .handlers = sources(L, t->source_count),
        .handler_count = t->source_count,
    };
    t->hooks->delivered(t->hooks->context, L, &delivery);
}

/// Calls an actor's only handler for the current event, from its cache alone.
static void run_sole_handler(lua_State *L, tick *t, carom_lua_handler_cache cache, bool as_b) {
    t->progress++;
    lua_rawgeti(L, KEPT, cache.function);
    push_pair(L, t, as_b);
    if (cache.wants_event) push_view(L, t, as_b);
    lua_call(L, 2 + cache.wants_event, 0);
}

static void tell_actor(lua_State *L, tick *t, bool as_b) {
    carom_lua_handler_cache cache = t->sides[as_b].handlers[t->event.kind];
    bool listens = t->wanted[as_b] && (cache.function || cache.listed);
    // The cache does not know of a handler cancelled since, nor the line that a host is told.
    bool suffices = cache.function && t->world->unbound == t->unbound && !t->hooks->delivered;
    if (listens && !suffices) run_event_handlers(L, t, &t->sides[as_b].actor->handlers, as_b);
    t->turn++; // First, so that an error in a sole handler does not bring the event back to it.
    if (listens && suffices) run_sole_handler(L, t, cache, as_b);
}

/// Takes the current event to all who have yet to hear of it.
static void deliver(lua_State *L, tick *t) {
    t->viewed[0] = t->viewed[1] = false;
    if (t->turn == TURN_A) tell_actor(L, t, false);
    if (t->turn == TURN_B) tell_actor(L, t, true);
    carom_ring *list = &t->world->handlers[t->event.kind];
    if (t->walking || !carom_ring_alone(list)) run_event_handlers(L, t, list, false);
    t->turn = TURN_OVER;
    t->progress++;
    if (t->hooks->delivered) tell_host(L, t);
}

static void start_event(tick *t) {
    const carom_world *core = t->world->core;
    const carom_actor handles[] = {t->event.a, t->event.b};
    for (int side = 0; side < 2; side++) {
        bool present = !carom_actor_is_null(handles[side]);
        t->sides[side] = present ? t->world->routes[handles[side].index] : (carom_lua_route){0};
        t->wanted[side] = present && (t->event.kind != CAROM_EVENT_HIT || !t->sides[side].mortal ||
                                      carom_actor_alive(core, handles[side]));
    }
    t->unbound = t->world->unbound;
    t->turn = TURN_A;
    t->newest = t->world->serial;
    t->source_count = 0;
}

static void warn_out_of_range(lua_State *L, const tick *t, const carom_lua_actor *actor) {
    const char *place = carom_lua_push_vec_text(L, carom_lua_state_of(L, actor).transform.position);
    carom_source spawned = actor->looks.spawned;
    const char *line =
        spawned.file ? lua_pushfstring(L, "%s:%d: ", spawned.file, spawned.line) : "";
    const char *message = lua_pushfstring(
        L, "%s%s went out of range at %s in tick %I, and is disabled; the limit is %d km", line,
        actor->looks.name, place, (lua_Integer)t->event.tick, (int)(CAROM_MAX_COORDINATE / 1000));
    carom_script_warn(t->world->script, message);
}

/// Handles the events that are the module's own business.
static void take_notice(lua_State *L, const tick *t) {
    const carom_lua_actor *actor = carom_actor_user(t->world->core, t->event.a);
    if (t->event.kind == CAROM_EVENT_OUT_OF_RANGE) {
        warn_out_of_range(L, t, actor);
        return;
    }
    if (t->hooks->gone) t->hooks->gone(t->hooks->context, &actor->looks);
    lua_rawgeti(L, KEPT, actor->reference);
    carom_lua_retire(L, WORLD, lua_gettop(L));
}

static bool host_wants_delivery(const tick *t) {
    const carom_script_hooks *hooks = t->hooks;
    return hooks->delivered && !(hooks->unheard && hooks->unheard(hooks->context, &t->event));
}

void carom_lua_deliver(lua_State *L, tick *t) {
    lua_settop(L, KEPT);
    carom_lua_push_metatable(L, &carom_lua_event_class);
    lua_settop(L, VIEW_B);
    if (t->turn != TURN_OVER) deliver(L, t);
    while (carom_world_next_event(t->world->core, &t->event)) {
        t->progress++;
        if ((int)t->event.kind >= CAROM_LUA_ACTOR_KINDS) {
            take_notice(L, t);
            lua_settop(L, VIEW_B);
        } else if (t->world->listeners[t->event.kind] || host_wants_delivery(t)) {
            start_event(t);
            deliver(L, t);
        }
    }
}
