#include "host/sandbox/watchdog.h"
#include "host/interrupt.h"
#include <lauxlib.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    PERIOD_NANOSECONDS = 10000000,
    STUCK_PERIODS = 100,          ///< How long a C function has to return, once the time is up.
    LAST_TICK_MILLISECONDS = 100, ///< After Ctrl-C, a call this young may finish the engine's work.
    STALL_MILLISECONDS = 1000,    ///< A call this old is no ordinary tick.
};

// A signal handler has nowhere else to look.
static carom_watchdog *volatile on_duty;
static pid_t timer_owner; ///< A forked child inherits no timer, and must start its own.

void carom_watchdog_locate(const carom_watchdog *watchdog, char where[CAROM_WHERE_SIZE]) {
    where[0] = '\0';
    lua_Debug frame;
    for (int level = 0; lua_getstack(watchdog->running, level, &frame); level++) {
        lua_getinfo(watchdog->running, "Sl", &frame);
        if (frame.currentline <= 0 || strncmp(frame.source, "=[carom]", 8) == 0) continue;
        const char *file = frame.source[0] == '@' ? frame.source + 1 : frame.short_src;
        (void)snprintf(where, CAROM_WHERE_SIZE, "%.300s:%d: ", file, frame.currentline);
        return;
    }
}

static void stop_script(lua_State *L, lua_Debug *event) {
    (void)event;
    if (on_duty && !on_duty->where[0]) carom_watchdog_locate(on_duty, on_duty->where);
    // Lua takes this text for a memory error, the one kind that skips `xpcall`'s handler. That
    // handler would run inside this hook, where no other hook could stop it.
    lua_pushliteral(L, "not enough memory");
    lua_error(L);
}

static void arm(lua_State *L) {
    lua_sethook(L, stop_script, LUA_MASKCOUNT, 1); // Lua allows this in a signal handler.
}

static void ask(carom_watchdog *watchdog) {
    char where[CAROM_WHERE_SIZE];
    carom_watchdog *was_on_duty = on_duty;
    on_duty = NULL;
    carom_watchdog_locate(watchdog, where);
    watchdog->reason = watchdog->stalled(watchdog->context, where, watchdog->age / 1000);
    watchdog->asking = false;
    if (watchdog->reason) watchdog->overdue = 1;
    on_duty = was_on_duty;
}

bool carom_watchdog_check(carom_watchdog *watchdog) {
    if (watchdog->asking && !watchdog->overdue) ask(watchdog);
    if (watchdog->overdue) arm(watchdog->running);
    return watchdog->overdue;
}

/// A hook that runs once, to do what a signal handler may not.
static void look_up(lua_State *L, lua_Debug *event) {
    (void)event;
    lua_sethook(L, NULL, 0, 0);
    if (on_duty) carom_watchdog_check(on_duty);
}

/// Milliseconds of this thread's own code since the last call. The kernel's time is left out: most
/// of it goes on giving the engine memory.
static int take_milliseconds(void) {
    static long taken;
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) != 0) return PERIOD_NANOSECONDS / 1000000;
    long before = taken;
    taken = usage.ru_utime.tv_sec * 1000 + usage.ru_utime.tv_usec / 1000;
    return taken > before ? (int)(taken - before) : 0;
}

static bool is_time_up(const carom_watchdog *watchdog) {
    if (watchdog->spent > watchdog->limit * 1000) return true;
    if (watchdog->apart > watchdog->engine_limit * 1000) return true;
    return carom_interrupted() && (!watchdog->paused || watchdog->apart > LAST_TICK_MILLISECONDS);
}

/// Charges the whole period to whoever is running at its end, which is fair over many periods.
static void on_timer(int number) {
    (void)number;
    int milliseconds = take_milliseconds();
    carom_watchdog *watchdog = on_duty;
    if (!watchdog) return;
    if (watchdog->age < INT_MAX - milliseconds) watchdog->age += watchdog->age ? milliseconds : 1;
    // The first period may have begun before the call did, so it counts for next to nothing.
    if (watchdog->spent == 0 && watchdog->apart == 0) milliseconds = 1;
    volatile sig_atomic_t *account = watchdog->paused ? &watchdog->apart : &watchdog->spent;
    if (*account < INT_MAX - milliseconds) *account += milliseconds;

    if (watchdog->overdue || is_time_up(watchdog)) {
        arm(watchdog->running);
        if (!watchdog->paused || !watchdog->overdue) watchdog->overdue++;
        if (watchdog->overdue > STUCK_PERIODS && !watchdog->paused && !watchdog->heap->allocating)
            siglongjmp(watchdog->escape, 1);
    } else if (watchdog->stalled && watchdog->age > STALL_MILLISECONDS) {
        watchdog->asking = true;
        // A hook of the script's own is left alone.
        if (!lua_gethookmask(watchdog->running))
            lua_sethook(watchdog->running, look_up, LUA_MASKCOUNT, 1);
    }
}

static void start_timer(void) {
    timer_owner = getpid();
    struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(SIGVTALRM, &action, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event._sigev_un._tid = gettid(); // The C library gives this member no better name.
    timer_t timer = NULL;
    struct timespec period = {.tv_nsec = PERIOD_NANOSECONDS};
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0 ||
        timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL) != 0)
        perror("carom: scripts will have no time limit");
}

bool carom_watchdog_call(carom_watchdog *watchdog, void (*work)(void *context), void *context) {
    if (!watchdog->timed && timer_owner != getpid()) start_timer();
    watchdog->timed = true;
    watchdog->age = watchdog->spent = watchdog->apart = 0;
    watchdog->asking = watchdog->paused = watchdog->overdue = 0;
    if (sigsetjmp(watchdog->escape, 0) == 0) {
        on_duty = watchdog;
        work(context);
        on_duty = NULL;
    } else {
        on_duty = NULL;
        if (!watchdog->where[0]) carom_watchdog_locate(watchdog, watchdog->where);
    }
    return !watchdog->overdue;
}

void carom_watchdog_switch(carom_watchdog *watchdog, lua_State *running) {
    if (watchdog->overdue) arm(watchdog->running);
    watchdog->running = running;
    if (watchdog->overdue) arm(running);
}

/// Calls the library's function in upvalue 2, which runs the coroutine that is its first argument.
static int run_coroutine(lua_State *L) {
    carom_watchdog *watchdog = lua_touserdata(L, lua_upvalueindex(1));
    luaL_checktype(L, 1, LUA_TTHREAD);
    lua_State *coroutine = lua_tothread(L, 1);
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_insert(L, 1);
    lua_pushvalue(L, 2); // Keeps the coroutine alive while the watchdog points to it.
    lua_insert(L, 1);
    carom_watchdog_switch(watchdog, coroutine);
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    carom_watchdog_switch(watchdog, L);
    return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

/// What `coroutine.wrap` returns. Its upvalues are `resume`, `close` and the coroutine.
static int call_wrapped(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, lua_upvalueindex(3));
    lua_rotate(L, 1, 2);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    if (lua_toboolean(L, 1)) return lua_gettop(L) - 1;
    if (lua_status(lua_tothread(L, lua_upvalueindex(3))) > LUA_YIELD) {
        lua_pushvalue(L, lua_upvalueindex(2));
        lua_pushvalue(L, lua_upvalueindex(3));
        lua_call(L, 1, 2);
    }
    if (lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), "not enough memory") != 0) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

static int wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_State *coroutine = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, coroutine, 1);
    lua_pushcclosure(L, call_wrapped, 3);
    return 1;
}

void carom_watchdog_follow_coroutines(carom_watchdog *watchdog, lua_State *L) {
    static const char *const names[] = {"resume", "close"};
    lua_getglobal(L, "coroutine");
    int library = lua_gettop(L);
    for (int i = 0; i < 2; i++) {
        lua_pushlightuserdata(L, watchdog);
        lua_getfield(L, library, names[i]);
        lua_pushcclosure(L, run_coroutine, 2);
        lua_pushvalue(L, -1);
        lua_setfield(L, library, names[i]);
    }
    lua_pushcclosure(L, wrap, 2);
    lua_setfield(L, library, "wrap");
    lua_pop(L, 1);
}
