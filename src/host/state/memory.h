// A run's three limits on memory: Lua's own, the engine's, and the growth of the whole process.
#pragma once
#include "host/state/def.h"
#include "sandbox/limits/budget.h"
#include "sandbox/limits/watchdog.h"

typedef struct {
    carom_budget *budget;
    /// Past either, garbage is collected before more is made.
    size_t lua_threshold, budget_threshold;
    char where[CAROM_WHERE_SIZE]; ///< Where Lua was last refused memory.
} carom_run_memory;

/// Sets the limits from the run's def, before its Lua state is made. False when out of memory.
bool carom_memory_limit(carom_run *run);
/// Collects garbage if dropped worlds and shapes could otherwise take the run past a limit.
void carom_memory_make_room(carom_run *run, lua_State *L);
/// If the error `message` came of a limit, sets the run's error and returns true.
bool carom_memory_explain_refusal(carom_run *run, const char *message);
/// Adds to the run's error why the watchdog found that the process had grown too much.
void carom_memory_explain_growth(carom_run *run);
