#include "sandbox/limits/watchdog.h"
#include "platform/interrupt.h"
#include "platform/timer.h"
#include "script/args.h"
#include <limits.h>
#include <stdio.h>

enum {
    STUCK_PERIODS = 100,          ///< How long a C function has to return, once the time is up.
    LAST_TICK_MILLISECONDS = 100, ///< After Ctrl-C, a call this young may finish the engine's work.
    STALL_MILLISECONDS = 1000,    ///< A call this old is no ordinary tick.
};

static _Thread_local carom_watchdog *active; // A hook has nowhere else to look.

void carom_watchdog_locate(const carom_watchdog *watchdog, char where[CAROM_WHERE_SIZE]) {
    where[0] = '\0';
    lua_Debug frame;
    carom_source source = carom_lua_peek_source(watchdog->running, &frame);
    if (source.file)
        (void)snprintf(where, CAROM_WHERE_SIZE, "%.300s:%d: ", source.file, source.line);
}

static void stop_script(lua_State *L, lua_Debug *event) {
    (void)event;
    if (active && !active->where[0]) carom_watchdog_locate(active, active->where);
    // Lua takes this text for a memory error, the one kind that skips `xpcall`'s handler. That
    // handler would run inside this hook, where no other hook could stop it.
    lua_pushliteral(L, "not enough memory");
    lua_error(L);
}

static void arm(lua_State *L) {
    lua_sethook(L, stop_script, LUA_MASKCOUNT, 1); // Lua allows this in a signal handler.
}

static void ask_whether_to_stop(carom_watchdog *watchdog) {
    char where[CAROM_WHERE_SIZE];
    watchdog->consulting = true;
    carom_watchdog_locate(watchdog, where);
    watchdog->reason = watchdog->stalled(watchdog->context, where, watchdog->age / 1000);
    watchdog->asking = false;
    if (watchdog->reason) watchdog->overdue = 1;
    watchdog->consulting = false;
}

bool carom_watchdog_check(carom_watchdog *watchdog) {
    if (watchdog->asking && !watchdog->overdue) ask_whether_to_stop(watchdog);
    if (watchdog->overdue) arm(watchdog->running);
    return watchdog->overdue;
}

/// A hook that runs once, to do what a signal handler may not.
static void check_once(lua_State *L, lua_Debug *event) {
    (void)event;
    lua_sethook(L, NULL, 0, 0);
    if (active) carom_watchdog_check(active);
}

static void charge_growth(carom_watchdog *watchdog, size_t before, size_t resident) {
    size_t sum = watchdog->growth + resident;
    size_t growth = sum > before ? sum - before : 0;
    // What is freed between its calls is not seen, but it cannot hold more than there is.
    if (!watchdog->overdue) watchdog->growth = growth < resident ? growth : resident;
}

static bool is_past_a_limit(const carom_watchdog *watchdog) {
    if (watchdog->spent > watchdog->limit * 1000) return true;
    if (watchdog->apart > watchdog->engine_limit * 1000) return true;
    if (watchdog->growth > watchdog->most_growth) return true;
    return carom_interrupted() && (!watchdog->paused || watchdog->apart > LAST_TICK_MILLISECONDS);
}

/// Charges the whole period to whoever is running at its end, which is fair over many periods.
static bool on_timer(void *context, int milliseconds, size_t before, size_t resident) {
    carom_watchdog *watchdog = context;
    if (watchdog->consulting) return false;
    charge_growth(watchdog, before, resident);
    if (watchdog->age < INT_MAX - milliseconds) watchdog->age += watchdog->age ? milliseconds : 1;
    // The first period may have begun before the call did, so it counts for next to nothing.
    if (watchdog->spent == 0 && watchdog->apart == 0) milliseconds = 1;
    volatile sig_atomic_t *account = watchdog->paused ? &watchdog->apart : &watchdog->spent;
    if (*account < INT_MAX - milliseconds) *account += milliseconds;

    if (watchdog->overdue || is_past_a_limit(watchdog)) {
        arm(watchdog->running);
        if (!watchdog->paused || !watchdog->overdue) watchdog->overdue++;
        return watchdog->overdue > STUCK_PERIODS && !watchdog->paused &&
               !watchdog->lua_memory->allocating;
    }
    if (watchdog->stalled && watchdog->age > STALL_MILLISECONDS) {
        watchdog->asking = true;
        // A hook of the script's own is left alone.
        if (!lua_gethookmask(watchdog->running))
            lua_sethook(watchdog->running, check_once, LUA_MASKCOUNT, 1);
    }
    return false;
}

bool carom_watchdog_call(carom_watchdog *watchdog, void (*work)(void *context), void *context) {
    if (!carom_timer_start()) perror("carom: scripts will have no time limit");
    watchdog->age = watchdog->spent = watchdog->apart = 0;
    watchdog->asking = watchdog->paused = watchdog->overdue = 0;
    watchdog->stack_start = (intptr_t)__builtin_frame_address(0);
    active = watchdog;
    bool finished = carom_timer_call(&(carom_timer_alarm){on_timer, watchdog}, work, context);
    active = NULL;
    if (!finished && !watchdog->where[0]) carom_watchdog_locate(watchdog, watchdog->where);
    return !watchdog->overdue;
}

void carom_watchdog_switch(carom_watchdog *watchdog, lua_State *running) {
    if (watchdog->overdue) arm(watchdog->running);
    watchdog->running = running;
    if (watchdog->overdue) arm(running);
}
