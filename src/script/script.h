// The Lua module, as a host sees it. The helpers for writing more bindings are in args.h.
//
// A function that takes a `lua_State` may raise a Lua error, so call it in protected mode. The
// others touch no Lua and never fail. Pointers last until the state is closed, unless noted.
#pragma once
#include "carom/carom.h"
#include "model/model.h"
#include <lauxlib.h>
#include <lua.h>
#include <signal.h>

/// The module's state in one Lua state, which owns it.
typedef struct carom_script carom_script;

/// A line of a script. `file` is NULL if no script was running.
typedef struct {
    const char *file;
    int line;
} carom_source;

/// From 0 to 1.
typedef struct {
    float r, g, b, a;
} carom_color;

/// What the module knows of an actor and the core does not. It lasts until the `gone` hook returns;
/// `name` and `model` last until the script next runs.
typedef struct {
    carom_actor actor;
    uint32_t position_writes, rotation_writes; ///< How many teleports of each kind it has had.
    uint64_t id;
    const char *name;
    carom_model *model; ///< May be NULL.
    carom_source spawned;
    carom_color color; ///< Only if `has_color`.
    bool has_color, visible;
    bool has_data;    ///< The script has given it a `data` table, or looked at that.
    bool data_unread; ///< That came from a level's file, and the script has not asked for it since.
} carom_looks;

/// What has happened to an actor, as the bits of a set that also holds each `carom_field` written.
/// CAROM_FIELD_POSITION covers `actor:move`, and CAROM_FIELD_VELOCITY covers `actor:move_to`.
#define CAROM_CHANGED_SPAWNED (UINT64_C(1) << 56)
#define CAROM_CHANGED_NAME (UINT64_C(1) << 57)
#define CAROM_CHANGED_LOOKS (UINT64_C(1) << 58) ///< `model`, `color` or `visible`.
#define CAROM_CHANGED_DATA (UINT64_C(1) << 59)  ///< `has_data` became true, or the table is new.

/// An event that has been to all its handlers. It lasts until the hook returns.
typedef struct {
    const carom_event *event;
    const char *kind;             ///< As scripts name it.
    const carom_looks *a, *b;     ///< `b` is NULL for an arrival.
    const char *part_a, *part_b;  ///< NULL if the shape has no parts, or that part no name.
    bool for_a, for_b;            ///< False for a side that was destroyed before a hit reached it.
    const carom_source *handlers; ///< Where each handler that ran was written, in order.
    size_t handler_count;
} carom_delivery;

/// A query that a script has made. It lasts until the hook returns.
typedef struct {
    const char *kind;   ///< The method's name, such as "raycast".
    carom_vec from, to; ///< Equal for the `query_` calls; `height_at` ends at its hit, if any.
    carom_shape *shape; ///< May be NULL.
    carom_quat rotation;
    carom_hit_list hits;     ///< What a cast or `height_at` returned.
    carom_actor_list actors; ///< What a `query_` call returned.
} carom_query;

/// How a script has used a name, in any world.
typedef enum {
    CAROM_GIVEN_NAME,   ///< An actor has been spawned with it, or renamed.
    CAROM_GIVEN_LAYER,  ///< An actor has been put on that layer.
    CAROM_LISTED_LAYER, ///< It is new to its world, as an actor's layer or a key of `collision`.
    CAROM_SOUGHT_NAME,  ///< No living actor has it.
    CAROM_SOUGHT_LAYER, ///< A query has named it, and its world has no such layer.
} carom_naming;

/// How a host joins in. Any function may be NULL. Those given a `lua_State` (the running thread)
/// may use its stack, if they leave it as it was, and may raise errors.
typedef struct {
    void *context;
    uint32_t threads;                 ///< For every world; 0 means 1.
    const carom_allocator *allocator; ///< For worlds and shapes. Shapes may outlive the state.
    carom_model_cache *models;        ///< Borrowed; may be NULL.
    bool no_finalizers; ///< No script can give a value a `__gc`, so no call need check for one.

    // These six hear of `carom.world` alone, whoever steps it. An error from the first three is
    // treated as a handler's is.
    void (*before_tick)(void *context, lua_State *L); ///< Before the "tick" handlers.
    void (*delivered)(void *context, lua_State *L, const carom_delivery *delivery);
    void (*after_tick)(void *context, lua_State *L); ///< After the "after_tick" handlers.
    void (*queried)(void *context, const carom_query *query);
    /// Is offered each event of a kind that has no handler. True spares it `delivered`, which costs
    /// more.
    bool (*unheard)(void *context, const carom_event *event);
    /// A destroyed actor has had its last event. Its handle can still be read.
    void (*gone)(void *context, const carom_looks *looks);

    /// Why a script may not read this file, directly or through a model; or NULL if it may. The
    /// text lasts until the next call. It may be asked twice, and while the engine is busy.
    const char *(*refuse_reading)(void *context, const char *path);
    /// For a host that looks for misspelt names. The name lasts until the hook returns.
    void (*named)(void *context, carom_naming how, const char *name);
    /// One line, with no newline. Without this, warnings go to stderr.
    void (*warn)(void *context, const char *message);

    /// A world, shape or model is about to be made. Only a finalizer frees one that was dropped,
    /// and Lua runs none when memory is refused, so a host with a limit may collect garbage here.
    void (*making)(void *context, lua_State *L);
    /// True before, and false after, work that may take long and runs no Lua: a step of any world,
    /// loading a model, building a large shape. Never nested.
    void (*engine)(void *context, bool busy);
    /// Is one higher for the length of each lesser call of the core, such as a spawn or a query,
    /// for a host that samples where the time goes. May be NULL.
    volatile sig_atomic_t *in_core;
    /// A task's coroutine is about to run, or has handed back to `running`.
    void (*switched)(void *context, lua_State *running);
    /// Asked after a handler, timer or task has failed. True abandons the tick and raises that
    /// error at once, for a run that is over: its world may lose events. Also asked between
    /// the ticks of `world:step(n)`, which true cuts short.
    bool (*must_stop)(void *context);
} carom_script_hooks;

/// Opens the module, pushes its table and changes no global. Call it once for each state. `hooks`
/// is copied, and may be NULL. Closing the state destroys its worlds, and calls no hook.
carom_script *carom_script_open(lua_State *L, const carom_script_hooks *hooks);
/// The entry point for `require "carom"` under a plain Lua.
int luaopen_carom(lua_State *L);
/// The module that was opened in this state, or NULL.
carom_script *carom_script_of(lua_State *L);

/// The core's side of `carom.world`. Read it and query it, but change it only through Lua.
carom_world *carom_script_world(const carom_script *script);
/// One whole tick of `carom.world`, as `world:step()`. If a handler fails, the tick is finished and
/// then the first error is raised, with its value unchanged.
void carom_script_step(lua_State *L);
/// A message handler for `lua_pcall`: turns any error value into its text and a traceback. For an
/// error that came out of a handler, timer or task, that is the traceback of where it was raised.
int carom_script_traceback(lua_State *L);

/// An actor of `carom.world`, or NULL if the handle is stale.
const carom_looks *carom_script_looks(const carom_script *script, carom_actor actor);
/// Takes the next actor of `carom.world` that a script has spawned or written to since it was last
/// taken, with the set of what has happened to it; or returns NULL. Actors come in the
/// order of their first change. One that is gone is not reported.
const carom_looks *carom_script_next_change(carom_script *script, uint64_t *changes);
/// The name of a layer of `carom.world`, or NULL. Layers count up from 0 and keep their names.
const char *carom_script_layer_name(const carom_script *script, uint32_t layer);

/// Pushes that actor's `data`, or nil unless `has_data`.
void carom_script_push_data(lua_State *L, carom_actor actor);
/// In the `delivered` hook: pushes the event as `a` sees it, or as `b` does. It is the kind of
/// value that handlers get, with `self` and `other` among its fields, and `pairs` lists them all.
void carom_script_push_event(lua_State *L, const carom_delivery *delivery, bool as_b);
