// Timers and tasks. They run in the order of their times, and then in the order made.
//
// Times are kept in whole nanoseconds, and a repeat is counted from its timer's start, so that no
// rounding makes one slip a tick: 3 * 0.1 is not 0.3 in doubles, but both are the start of a tick.
#include "base/heap.h"
#include "script/world/handle.h"

#define SHORTEST_PERIOD 1e-6  ///< Seconds. A timer fires once for each period that a tick spans.
#define MOST_CLOSING_DEPTH 16 ///< Of tasks that are cancelled by the `__close` of another.

static double nanoseconds(double seconds) {
    return floor(seconds * 1e9 + 0.5);
}

/// The latest time that counts as now: two equal times may round to neighbours.
static double horizon(const carom_lua_world *world) {
    return nanoseconds(carom_world_time(world->core)) * (1 + 0x1p-50) + 1;
}

static bool is_due_sooner(const void *first, const void *second) {
    const carom_lua_timer *a = first, *b = second;
    return a->time < b->time || (a->time == b->time && a->serial < b->serial);
}

static void note_place(const void *timer, size_t index) {
    *((const carom_lua_timer *)timer)->place = index + 1;
}

static const carom_heap_order by_time = {sizeof(carom_lua_timer), is_due_sooner, note_place};

static void schedule(carom_lua_world *world, carom_lua_handle *handle, double time) {
    carom_heap_add(&by_time, world->waiting, &world->waiting_count,
                   &(carom_lua_timer){time, handle->serial, &handle->place, handle->callee});
}

void carom_lua_unschedule(carom_lua_world *world, carom_lua_handle *handle) {
    if (!handle->place) return;
    carom_heap_remove(&by_time, world->waiting, &world->waiting_count, handle->place - 1);
    handle->place = 0;
}

/// A timer that is set by a timer waits for the next tick, or a chain of them would never end.
static void start(carom_lua_world *world, carom_lua_handle *handle, double seconds) {
    handle->start = carom_world_time(world->core);
    handle->period = seconds;
    handle->count = 1;
    double time = nanoseconds(handle->start + seconds);
    schedule(world, handle, world->firing ? fmax(time, horizon(world) + 1) : time);
}

/// Pushes the handle of a new timer or task, whose function or coroutine is the third argument.
static void create(lua_State *L, carom_lua_world *world, carom_lua_role role, double seconds) {
    world->waiting =
        carom_lua_buffer(L, 1, CAROM_WORLD_WAITING, world->timer_count + 1, sizeof *world->waiting);
    carom_lua_handle *handle = carom_lua_new_handle(L, 1, 3, role);
    handle->callee = lua_topointer(L, 3);
    start(world, handle, seconds);
    world->timer_count++;
}

static int add_timer(lua_State *L, carom_lua_role role, double least) {
    carom_lua_world *world = carom_lua_check_world(L);
    double seconds = carom_lua_check_range(L, 2, "seconds", least, INFINITY);
    carom_lua_check_function(L, 3, "the timer's handler");
    create(L, world, role, seconds);
    return 1;
}

int carom_lua_after(lua_State *L) {
    return add_timer(L, CAROM_HANDLE_AFTER, 0);
}

int carom_lua_every(lua_State *L) {
    return add_timer(L, CAROM_HANDLE_EVERY, SHORTEST_PERIOD);
}

int carom_lua_task(lua_State *L) {
    carom_lua_world *world = carom_lua_check_world(L);
    carom_lua_check_function(L, 2, "the task");
    lua_settop(L, 2);
    lua_State *thread = lua_newthread(L);
    lua_pushvalue(L, 2);
    lua_xmove(L, thread, 1);
    create(L, world, CAROM_HANDLE_TASK, 0);
    return 1;
}

int carom_lua_wait(lua_State *L) {
    double seconds =
        lua_isnoneornil(L, 1) ? 0 : carom_lua_check_range(L, 1, "seconds", 0, INFINITY);
    if (L != carom_script_of(L)->task || !lua_isyieldable(L))
        carom_lua_fail(L, "carom.wait works only in a task; start one with world:task(function() "
                          "... end)");
    lua_pushnumber(L, seconds);
    return lua_yield(L, 1);
}

static void switch_to(const carom_script *script, lua_State *running) {
    if (script->hooks.switched) script->hooks.switched(script->hooks.context, running);
}

/// Closes the to-be-closed variables of a task that is suspended or has failed. Returns false, with
/// the error on `L`'s stack, if it had failed or a `__close` does.
static bool close_task(lua_State *L, lua_State *thread) {
    carom_script *script = carom_script_of(L);
    // Lua 5.4.4 forgets how deep the C stack is when it closes a coroutine.
    if (script->closing_depth == MOST_CLOSING_DEPTH)
        carom_lua_fail(L, "tasks cancel one another as they close; the limit is %d deep",
                       MOST_CLOSING_DEPTH);
    script->closing_depth++;
    switch_to(script, thread);
    int status = lua_resetthread(thread);
    switch_to(script, L);
    script->closing_depth--;
    if (status != LUA_OK) lua_xmove(thread, L, 1);
    return status == LUA_OK;
}

void carom_lua_close_task(lua_State *L, int handle) {
    lua_getiuservalue(L, handle, CAROM_HANDLE_FUNCTION);
    lua_State *thread = lua_tothread(L, -1);
    if (lua_status(thread) == LUA_YIELD && !close_task(L, thread)) lua_error(L);
}

/// The coroutine is on top of the stack.
static void resume(lua_State *L, int world, carom_lua_handle *handle) {
    carom_lua_world *owner = lua_touserdata(L, world);
    carom_script *script = owner->script;
    lua_State *thread = lua_tothread(L, -1), *outer = script->task;
    int results = 0;
    script->task = thread;
    switch_to(script, thread);
    int status = lua_resume(thread, L, 0, &results);
    switch_to(script, L);
    script->task = outer;

    if (status == LUA_YIELD) {
        // A bare `coroutine.yield()` waits for the next tick.
        double seconds = results == 1 ? fmax(lua_tonumber(thread, -1), 0) : 0;
        lua_pop(thread, results);
        if (handle->reference != LUA_NOREF)
            start(owner, handle, seconds);
        else if (!close_task(L, thread)) // It was cancelled while it ran.
            lua_error(L);
        return;
    }
    carom_lua_finish(L, world, handle);
    if (status == LUA_OK) return;
    lua_xmove(thread, L, 1);
    carom_lua_keep_trace(L, thread, 0);
    close_task(L, thread); // As in any Lua, an error in a `__close` replaces the first.
    lua_error(L);
}

carom_lua_handle *carom_lua_next_due(carom_lua_world *world) {
    if (world->waiting_count == 0 || world->waiting->time > horizon(world)) return NULL;
    carom_lua_handle *handle = CAROM_OWNER(world->waiting->place, carom_lua_handle, place);
    carom_lua_unschedule(world, handle);
    // Timers fire in no order of memory, so ask for the next one early.
    if (world->waiting_count > 0) {
        const char *next = (char *)CAROM_OWNER(world->waiting->place, carom_lua_handle, place);
        __builtin_prefetch(next);
        __builtin_prefetch(next - 64); // Lua's own part of it.
        __builtin_prefetch(world->waiting->callee);
    }
    return handle;
}

void carom_lua_fire(lua_State *L, int world, carom_lua_handle *handle) {
    int top = lua_gettop(L);
    lua_getiuservalue(L, world, CAROM_WORLD_KEPT);
    lua_rawgeti(L, -1, handle->reference);
    lua_getiuservalue(L, -1, CAROM_HANDLE_FUNCTION);
    if (handle->role == CAROM_HANDLE_EVERY) {
        double time = handle->start + (double)++handle->count * handle->period;
        schedule(lua_touserdata(L, world), handle, nanoseconds(time));
    }
    if (handle->role == CAROM_HANDLE_AFTER) carom_lua_finish(L, world, handle);
    if (handle->role == CAROM_HANDLE_TASK)
        resume(L, world, handle);
    else
        lua_call(L, 0, 0);
    lua_settop(L, top);
}
