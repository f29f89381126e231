// The module's own state, and the services that its files share.
#pragma once
#include "script/bind/class.h"
#include "script/bind/holding.h"

typedef struct carom_lua_world carom_lua_world;

struct carom_script {
    carom_script_hooks hooks;
    carom_ring holdings;
    const carom_lua_class *vec_class;    ///< The first class that was defined.
    const carom_lua_field *actor_fields; ///< The `writable_count` that can be written come first.
    int writable_count;
    const void *position_key, *rotation_key, *velocity_key; ///< Lua's one copy of each name.
    carom_lua_world *world;                                 ///< `carom.world`.
    lua_State *task;       ///< The coroutine of the task that is running, or NULL.
    int closing_depth;     ///< How many tasks are being closed, one within another.
    const char *last_file; ///< The file name that was last asked for.
    bool has_trace;        ///< The two user values that hold a traceback are set.
};

/// The user values of the state.
typedef enum {
    CAROM_SCRIPT_MODULE = 1,
    CAROM_SCRIPT_WORLD,
    CAROM_SCRIPT_FILES, ///< Keeps every `carom_source.file` alive.
    CAROM_SCRIPT_ACTOR_MEMBERS,
    CAROM_SCRIPT_ERROR,
    CAROM_SCRIPT_TRACE, ///< Where that error was raised.
    CAROM_SCRIPT_VALUES = CAROM_SCRIPT_TRACE,
} carom_script_value;

/// Makes the state, and keeps it in the registry. `hooks` may be NULL.
carom_script *carom_script_create(lua_State *L, const carom_script_hooks *hooks);
void carom_script_push_value(lua_State *L, carom_script_value which);
/// Pops the value.
void carom_script_set_value(lua_State *L, carom_script_value which);

/// Tells the host that long work with no Lua in it starts or ends. Raise no error in between.
void carom_script_engine(const carom_script *script, bool busy);
/// Runs a statement that calls the core and raises no error, as time that is not the script's.
#define CAROM_IN_CORE(script, statement)                                                           \
    do {                                                                                           \
        volatile sig_atomic_t *depth = (script)->hooks.in_core;                                    \
        if (depth) ++*depth;                                                                       \
        statement;                                                                                 \
        if (depth) --*depth;                                                                       \
    } while (0)
/// Whether the host says that the run is over.
bool carom_script_must_stop(const carom_script *script);
static inline void carom_script_named(const carom_script *script, carom_naming how,
                                      const char *name) {
    if (script->hooks.named) script->hooks.named(script->hooks.context, how, name);
}
void carom_script_warn(const carom_script *script, const char *message);
/// Makes the collector count memory that a value holds outside Lua.
void carom_lua_charge_collector(lua_State *L, size_t bytes);

/// Raises the core's message, unless `status` is CAROM_OK.
static inline void carom_lua_try(lua_State *L, carom_status status, const carom_error *error) {
    if (status != CAROM_OK) carom_lua_fail(L, "%s", error->message);
}

/// Makes room for `slots` more values on the stack.
void carom_lua_reserve(lua_State *L, int slots);
/// Where the function at `index` was written; for a C function, the line that is running.
carom_source carom_lua_function_source(lua_State *L, int index);
/// Notes where in `thread` the error on top of the stack was raised, unless that is known already.
void carom_lua_keep_trace(lua_State *L, lua_State *thread, int level);

/// Orders an array of strings for `qsort`.
int carom_lua_compare_names(const void *a, const void *b);
/// Whether `typed` is within a slip or two of the fingers from `name`.
bool carom_lua_near_miss(const char *name, const char *typed);

/// The length of a table whose keys are 1 to n and no others.
size_t carom_lua_check_list(lua_State *L, int index, const char *what);
/// As `carom_lua_push_option`, but a missing field is an error. `what` is the call's name.
void carom_lua_push_required(lua_State *L, int index, const char *what, const char *key);
/// Pushes a userdata with room for `count` items, which the collector frees after any error.
void *carom_lua_push_buffer(lua_State *L, size_t count, size_t size);
