// A world as scripts see it: the core's, plus names, layer names, handlers and timers.
//
// A world keeps alive every actor that is not gone and every handle that is not finished, and each
// of those keeps its world alive. So the pointers between them are always good, and dropping a
// reference in a script changes nothing.
#pragma once
#include "script/bind/links.h"
#include "script/values/values.h"

/// What a handler can listen for: the five kinds of event that actors get, then these.
enum {
    CAROM_LUA_ACTOR_KINDS = CAROM_EVENT_ARRIVE + 1,
    CAROM_LUA_TICK = CAROM_LUA_ACTOR_KINDS,
    CAROM_LUA_AFTER_TICK,
    CAROM_LUA_KINDS,
};

typedef struct carom_lua_actor carom_lua_actor;
typedef struct carom_lua_handle carom_lua_handle;

/// An actor's handlers for one kind of event, cached so that the usual delivery reads no handle.
/// All zero: it has none.
typedef struct {
    unsigned function : 30;   ///< The reference of its only one, which is no `once`; or else 0.
    unsigned wants_event : 1; ///< That function can see a third argument.
    unsigned listed : 1;      ///< Only the actor's list can tell.
} carom_lua_handler_cache;

/// All that most deliveries need of an actor. A step leaves little in the cache, and these lie side
/// by side where actors and handles do not.
typedef struct {
    carom_lua_actor *actor;
    unsigned reference : 31; ///< 0, under which the world keeps nothing, for no actor.
    unsigned mortal : 1; ///< It may be dead: it has had a lifetime or parent, or been destroyed.
    carom_lua_handler_cache handlers[CAROM_LUA_ACTOR_KINDS];
} carom_lua_route;

/// A timer or task that is waiting. Its keys are here, so that ordering the heap reads no handle.
typedef struct {
    double time;
    uint64_t serial;
    size_t *place;      ///< Its handle's.
    const void *callee; ///< The address of its function or coroutine, only ever to prefetch.
} carom_lua_timer;

struct carom_lua_world {
    const carom_lua_class *class;
    carom_script *script;
    carom_lua_holding *held;
    carom_world *core; ///< That of `held`; NULL once collected.
    bool stepping;

    const char *layers[CAROM_MAX_LAYERS]; ///< Those past `layer_count` belong to a call under way.
    uint32_t layer_count;
    bool has_movement_rules; ///< Some actor has been given a movement table.

    carom_ring handlers[CAROM_LUA_KINDS]; ///< The world's own, in the order bound.
    size_t listeners[CAROM_LUA_KINDS];    ///< How many there are, its actors' included.
    carom_ring *cursor;                   ///< The next handler that a delivery will visit.
    uint64_t serial;                      ///< Of the newest handle.
    uint64_t unbound;                     ///< How many handlers have been finished.

    /// Its actors' "tick" and "after_tick" handlers, with NULL for one that has been finished.
    carom_lua_handle **tickers;
    size_t ticker_count;
    bool tickers_changed; ///< Since they were last put in order.

    /// By the index in an actor's handle, which the core counts up from 0 and reuses.
    carom_lua_route *routes;
    size_t route_count;

    carom_lua_timer *waiting; ///< A heap, by time and then in the order made.
    size_t waiting_count;
    size_t timer_count; ///< The timers and tasks that are not finished. The heap has room for all.
    bool firing;        ///< Timers are being run, so a new one must wait for the next tick.

    carom_ring unindexed[2]; ///< Actors that `find` has yet to index: unnamed ones, then named.
    carom_ring changed;      ///< Actors that the host has yet to hear about.
};

/// The user values of a world.
typedef enum {
    CAROM_WORLD_KEPT = 1, ///< Its actors and handles, each under its `reference`.
    CAROM_WORLD_NAMES,    ///< From a name to the heap of actors that have it.
    CAROM_WORLD_LAYERS,   ///< Keeps the layers' names alive.
    // Buffers.
    CAROM_WORLD_ROUTES,
    CAROM_WORLD_WAITING,
    CAROM_WORLD_TICKERS,
    CAROM_WORLD_SOURCES, ///< The lines of the handlers that an event reached.
    CAROM_WORLD_VALUES = CAROM_WORLD_SOURCES,
} carom_lua_world_value;

extern const carom_lua_class carom_lua_world_class;

/// Raises an error if the world has been collected, which only a finalizer can see.
carom_world *carom_lua_core_of(lua_State *L, const carom_lua_world *world);
/// Raises an error inside a finalizer. Any allocation may run one, so it can come in the middle of
/// another call, which holds a list that the core has lent, or has made room for one more item.
void carom_lua_refuse_finalizer(lua_State *L);
/// A method's `self`. It refuses a finalizer.
carom_lua_world *carom_lua_check_world(lua_State *L);
/// Keeps the value on top of the stack alive, and returns its reference. `world` is a stack index.
int carom_lua_keep(lua_State *L, int world);
void carom_lua_push_kept(lua_State *L, int world, int reference);
/// Undoes `carom_lua_keep`. It cannot fail.
void carom_lua_drop(lua_State *L, int world, int reference);
/// One of the world's buffers, with room for `count` items. It moves when it grows.
void *carom_lua_buffer(lua_State *L, int world, carom_lua_world_value which, size_t count,
                       size_t size);

// A world numbers its layers in the order of first use, and never forgets one.
/// The number of the layer with that name among the first `count`; or else `count`.
uint32_t carom_lua_find_layer(const carom_lua_world *world, const char *name, uint32_t count);
/// The number of the layer named at `index`. A new name gets number `*count`, which then rises;
/// it is the world's for good only once the caller stores that count in `layer_count`.
uint32_t carom_lua_check_layer(lua_State *L, int world, int index, const char *what,
                               uint32_t *count);
