#include "host/state/state.h"
#include <string.h>

enum { LEAST_ENGINE_GARBAGE = 32 << 20 }; ///< Bytes that are worth a collection.

static const char advice[] = "--memory-limit MIB changes that";

static size_t engine_mebibytes(const carom_run_def *def) {
    return CAROM_ENGINE_MEMORY_FACTOR * def->memory_limit;
}

/// The two limits, as much again as Lua's for the allocators' waste, and the rest.
static size_t process_mebibytes(const carom_run_def *def) {
    return engine_mebibytes(def) + 2 * def->memory_limit + def->other_memory;
}

static void locate_refusal(void *context) {
    carom_run *run = context;
    char where[CAROM_WHERE_SIZE] = "";
    if (run->watchdog.running) carom_watchdog_locate(&run->watchdog, where);
    // More refusals may follow as the error is handled, with no script left on the stack.
    if (where[0]) memcpy(run->memory.where, where, sizeof where);
}

/// Halfway to the limit, but not so near that a run which lives there collects for every shape.
static size_t next_threshold(size_t used, size_t limit) {
    size_t half = used < limit ? (limit - used) / 2 : 0;
    return used + (half > limit / 64 ? half : limit / 64);
}

static void set_thresholds(carom_run *run) {
    carom_run_memory *memory = &run->memory;
    memory->lua_threshold = next_threshold(run->lua_memory.used, run->lua_memory.limit);
    // Lua cannot see how much a shape or a world holds, so it is also made to collect whenever
    // their memory has about doubled.
    size_t used = carom_budget_used(memory->budget), doubled = 2 * used + LEAST_ENGINE_GARBAGE;
    size_t halfway = next_threshold(used, engine_mebibytes(&run->def) << 20);
    memory->budget_threshold = halfway < doubled ? halfway : doubled;
}

bool carom_memory_limit(carom_run *run) {
    run->lua_memory = (carom_lua_memory){
        .limit = run->def.memory_limit << 20, .refusing = locate_refusal, .context = run};
    run->watchdog.most_growth = process_mebibytes(&run->def) << 20;
    run->memory.budget = carom_budget_create(engine_mebibytes(&run->def) << 20);
    if (run->memory.budget) set_thresholds(run);
    return run->memory.budget != NULL;
}

void carom_memory_make_room(carom_run *run, lua_State *L) {
    const carom_run_memory *memory = &run->memory;
    if (run->lua_memory.used <= memory->lua_threshold &&
        carom_budget_used(memory->budget) <= memory->budget_threshold)
        return;
    // The first runs the finalizers, and the second frees what they kept alive.
    for (int turn = 0; turn < 2; turn++) lua_gc(L, LUA_GCCOLLECT);
    set_thresholds(run);
}

bool carom_memory_explain_refusal(carom_run *run, const char *message) {
    const char *where = run->memory.where;
    if (run->lua_memory.refused && strstr(message, "not enough memory")) {
        carom_buffer_format(&run->error, "%s%sthe script ran past its memory limit of %zu MiB; %s",
                            where[0] ? where : run->def.script, where[0] ? "" : ": ",
                            run->def.memory_limit, advice);
        return true;
    }
    const char *cause = strstr(message, "out of memory");
    if (!cause || !carom_budget_refused(run->memory.budget)) return false;
    carom_buffer_add_bytes(&run->error, message, (size_t)(cause - message));
    if (cause == message) carom_buffer_format(&run->error, "%s: ", run->def.script);
    carom_buffer_format(&run->error,
                        "the script's worlds and shapes ran past their memory limit of %zu MiB, "
                        "which is %d times the script's own; %s",
                        engine_mebibytes(&run->def), CAROM_ENGINE_MEMORY_FACTOR, advice);
    return true;
}

void carom_memory_explain_growth(carom_run *run) {
    carom_buffer_format(&run->error,
                        "the run ran past its memory limit of %zu MiB in all, with its models, "
                        "output and history; %s",
                        process_mebibytes(&run->def), advice);
}
