// Stops a script that runs for too long, that bloats the process, or that Ctrl-C has interrupted.
//
// A standing hook would slow every loop, so a timer counts the time and sets the hook only once it
// is up. The timer follows this thread's processor time: a busy machine does not shorten the limit.
#pragma once
#include "sandbox/limits/lua_memory.h"
#include <stdatomic.h>

#define CAROM_WHERE_SIZE 320

/// Zero it, then set the first group of members.
typedef struct {
    double limit;        ///< Seconds of script in one call.
    double engine_limit; ///< Seconds of all else, so that a loop round the engine ends too.
    size_t most_growth;  ///< Bytes that the process, by any thread, may grow during its calls.
    /// Asked every few milliseconds once a call has run for a second. It may stop the call, by
    /// returning why in a string that lasts. Its own time counts toward no limit. May be NULL.
    const char *(*stalled)(void *context, const char *where, int seconds);
    void *context;
    const carom_lua_memory *lua_memory;
    lua_State *volatile running; ///< The coroutine that is running.

    volatile sig_atomic_t paused; ///< Above 0 while the time is not the script's.
    volatile sig_atomic_t spent;  ///< Milliseconds charged to the script.
    volatile sig_atomic_t apart;  ///< Milliseconds spent while paused.
    volatile sig_atomic_t age;    ///< Milliseconds of the call, even if a test has reset `spent`.
    atomic_size_t growth;         ///< Bytes so far.
    volatile sig_atomic_t asking; ///< `stalled` is due to be asked.
    volatile sig_atomic_t consulting; ///< It is being asked.
    const char *reason;               ///< What it answered, or NULL.
    volatile sig_atomic_t overdue;    ///< Above 0 once the time is up: the periods since.
    char where[CAROM_WHERE_SIZE];     ///< Where it was stopped, as "file:line: ", or "".
    intptr_t stack_start;             ///< Where the C stack stood when the call began.
} carom_watchdog;

/// Calls `work`, which runs Lua in protected mode. Once a limit is passed every instruction raises
/// an error, so no `pcall` can carry on. If the script is stuck inside a C function, such as a
/// pattern match, `work` is abandoned, and the state is fit only to be closed.
/// Returns false if the script was stopped. Each thread may be in one call at a time.
bool carom_watchdog_call(carom_watchdog *watchdog, void (*work)(void *context), void *context);
/// Whether the call is being stopped. For C code that loops with no Lua, and so meets no hook.
bool carom_watchdog_check(carom_watchdog *watchdog);
/// Says which coroutine runs from now on.
void carom_watchdog_switch(carom_watchdog *watchdog, lua_State *running);
/// Makes the `coroutine` library, which must be open, say so too.
void carom_watchdog_follow_coroutines(carom_watchdog *watchdog, lua_State *L);

/// Writes the nearest line of script as "file:line: ", or else "". It allocates nothing.
void carom_watchdog_locate(const carom_watchdog *watchdog, char where[CAROM_WHERE_SIZE]);
