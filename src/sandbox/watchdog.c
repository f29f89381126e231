#include "sandbox/watchdog.h"
#include "platform/interrupt.h"
#include "sandbox/usage.h"
#include "script/args.h"
#include <errno.h>
#include <limits.h>
#include <stdio.h>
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
static volatile size_t resident; ///< Bytes, at the end of the last period.
static pid_t timer_owner;        ///< A forked child inherits no timer, and must start its own.

void carom_watchdog_locate(const carom_watchdog *watchdog, char where[CAROM_WHERE_SIZE]) {
    where[0] = '\0';
    lua_Debug frame;
    carom_source source = carom_lua_peek_source(watchdog->running, &frame);
    if (source.file)
        (void)snprintf(where, CAROM_WHERE_SIZE, "%.300s:%d: ", source.file, source.line);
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

/// Since the last call.
static int take_milliseconds(void) {
    static long taken;
    long before = taken;
    taken = carom_usage_milliseconds();
    if (taken < 0) return PERIOD_NANOSECONDS / 1000000;
    return taken > before ? (int)(taken - before) : 0;
}

/// Gives the watchdog, which may be NULL, the change in the process's size since the last call.
static void charge_growth(carom_watchdog *watchdog) {
    size_t before = resident;
    resident = carom_usage_resident();
    if (!watchdog) return;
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
static void on_timer(int number) {
    (void)number;
    carom_watchdog *watchdog = on_duty;
    int saved_errno = errno, milliseconds = take_milliseconds();
    charge_growth(watchdog);
    errno = saved_errno;
    if (!watchdog) return;
    if (watchdog->age < INT_MAX - milliseconds) watchdog->age += watchdog->age ? milliseconds : 1;
    // The first period may have begun before the call did, so it counts for next to nothing.
    if (watchdog->spent == 0 && watchdog->apart == 0) milliseconds = 1;
    volatile sig_atomic_t *account = watchdog->paused ? &watchdog->apart : &watchdog->spent;
    if (*account < INT_MAX - milliseconds) *account += milliseconds;

    if (watchdog->overdue || is_past_a_limit(watchdog)) {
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
    carom_usage_open();
    charge_growth(NULL);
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
    watchdog->stack_start = (intptr_t)__builtin_frame_address(0);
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
