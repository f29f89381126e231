// One whole tick: handlers, timers, the core's step and the delivery of its events.
//
// The tick runs in a single protected call, and records its place before each step that can fail.
// After an error it is called again and carries on from there, so one bad handler costs the others
// nothing, and no handler pays for a `setjmp` of its own.
#include "script/actor.h"
#include "script/event.h"
#include "script/handle.h"

typedef enum { BEFORE, TICK_HANDLERS, TIMERS, EVENTS, AFTER_HANDLERS, DONE } phase;
/// Whose turn it is to hear of the current event.
typedef enum { TURN_A, TURN_B, TURN_WORLD, TURN_OVER } turn;
/// The stack of `carry_on`. The last two hold the current event as each side sees it, once made.
enum { WORLD = 1, KEPT, EVENT_METATABLE, VIEW_A, VIEW_B };

typedef struct {
    carom_lua_world *world;
    const carom_script_hooks *hooks; ///< Those that hear of this world.
    phase phase;
    uint64_t progress; ///< Rises with every step that is not taken again.
    bool walking;      ///< The world's cursor is partway through a list.
    uint64_t newest;   ///< Later handles were bound during this event or phase, and sit it out.

    carom_event event;
    turn turn;
    carom_lua_address sides[2]; ///< As they were when it started.
    uint64_t unbound;           ///< The world's then. While it has no more, their briefs hold.
    bool wanted[2];
    bool viewed[2]; ///< That side's view is on the stack.
    size_t source_count;
} tick;

static carom_lua_handle *next_handler(tick *t, carom_link *list, int kind) {
    carom_lua_world *world = t->world;
    if (!t->walking) world->cursor = list->next;
    while (world->cursor != list) {
        carom_lua_handle *handle = CAROM_OWNER(world->cursor, carom_lua_handle, link);
        world->cursor = world->cursor->next;
        if (handle->kind != kind || handle->serial > t->newest) continue;
        t->walking = true;
        t->progress++;
        return handle;
    }
    t->walking = false;
    return NULL;
}

/// Pushes its function. From then on, any allocation may collect the handle.
static void push_handler(lua_State *L, carom_lua_handle *handle) {
    lua_rawgeti(L, KEPT, handle->function);
    if (handle->role == CAROM_HANDLE_ONCE) carom_lua_finish(L, WORLD, handle);
}

static void enter(tick *t, phase next) {
    t->phase = next;
    t->progress++;
    t->newest = t->world->serial;
    t->world->firing = next == TIMERS;
}

static void run_tick_handlers(lua_State *L, tick *t, int kind) {
    for (carom_lua_handle *handle; (handle = next_handler(t, &t->world->handlers[kind], kind));) {
        push_handler(L, handle);
        lua_pushnumber(L, 1 / carom_world_tick_rate(t->world->core));
        lua_call(L, 1, 0);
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
    carom_lua_push_event(L, &t->event, as_b, EVENT_METATABLE);
    lua_copy(L, -1, VIEW_A + as_b);
    t->viewed[as_b] = true;
}

static void run_event_handlers(lua_State *L, tick *t, carom_link *list, bool as_b) {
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
    bool ended = event->kind == CAROM_EVENT_OVERLAP_END;
    carom_delivery delivery = {
        .event = event,
        .kind = carom_lua_event_kinds[event->kind],
        .reason = ended ? carom_lua_end_reasons[event->reason] : NULL,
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

/// Calls an actor's only handler for the current event, from its brief alone.
static void run_sole_handler(lua_State *L, tick *t, carom_lua_brief brief, bool as_b) {
    t->progress++;
    lua_rawgeti(L, KEPT, brief.function);
    push_pair(L, t, as_b);
    if (brief.wants_event) push_view(L, t, as_b);
    lua_call(L, 2 + brief.wants_event, 0);
}

static void tell_actor(lua_State *L, tick *t, bool as_b) {
    carom_lua_brief brief = t->sides[as_b].handlers[t->event.kind];
    if (t->wanted[as_b] && brief.function && t->world->unbound == t->unbound && !t->walking &&
        !t->hooks->delivered) {
        t->turn++; // An error must not bring it back here.
        run_sole_handler(L, t, brief, as_b);
        return;
    }
    if (t->wanted[as_b] && (brief.function || brief.listed))
        run_event_handlers(L, t, &t->sides[as_b].actor->handlers, as_b);
    t->turn++;
}

/// Takes the current event to all who have yet to hear of it.
static void deliver(lua_State *L, tick *t) {
    t->viewed[0] = t->viewed[1] = false;
    if (t->turn == TURN_A) tell_actor(L, t, false);
    if (t->turn == TURN_B) tell_actor(L, t, true);
    carom_link *list = &t->world->handlers[t->event.kind];
    if (t->walking || !carom_link_alone(list)) run_event_handlers(L, t, list, false);
    t->turn = TURN_OVER;
    t->progress++;
    if (t->hooks->delivered) tell_host(L, t);
}

static void start_event(tick *t) {
    const carom_world *core = t->world->core;
    const carom_actor handles[] = {t->event.a, t->event.b};
    for (int side = 0; side < 2; side++) {
        bool present = !carom_actor_is_null(handles[side]);
        t->sides[side] =
            present ? t->world->addresses[handles[side].index] : (carom_lua_address){0};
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

static void run_events(lua_State *L, tick *t) {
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
        run_events(L, t);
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
