// Handlers, timers and tasks: a function that a world will call, and the handle that cancels it.
#pragma once
#include "script/world/world.h"

typedef enum {
    CAROM_HANDLE_ON,
    CAROM_HANDLE_ONCE,
    CAROM_HANDLE_AFTER,
    CAROM_HANDLE_EVERY,
    CAROM_HANDLE_TASK,
} carom_lua_role;

struct carom_lua_handle {
    const carom_lua_class *class;
    carom_lua_role role;
    int reference; ///< LUA_NOREF once it is finished or cancelled.
    uint64_t serial;

    union {
        struct { // A handler's.
            carom_ring link;
            carom_lua_actor *actor; ///< NULL for one of the world's.
            carom_source source;
            size_t ticker; ///< Its place in its world's `tickers`, if it is one.
            int function;  ///< A reference, which spares each call a look into the handle.
            uint8_t kind;
            bool wants_event; ///< Its function can see a third argument.
        };
        struct {          // A timer's or task's.
            size_t place; ///< In its world's `waiting`, from 1; or 0.
            const void *callee;
            double start, period;
            uint64_t count; ///< It is next due `count` periods after `start`.
        };
    };
};

/// The user values of a handle.
enum { CAROM_HANDLE_FUNCTION = 1, CAROM_HANDLE_WORLD };

/// Defines the class, and adds `wait` to the module's table on top of the stack.
void carom_lua_open_handles(lua_State *L);
/// Pushes a handle for the function or coroutine at `function`, in no list or heap yet.
carom_lua_handle *carom_lua_new_handle(lua_State *L, int world, int function, carom_lua_role role);
/// Makes sure that it never runs again, and lets go of it. It cannot fail.
void carom_lua_finish(lua_State *L, int world, carom_lua_handle *handle);

/// Closes the gaps in the world's `tickers`, and sorts them by actor and then in the order bound.
void carom_lua_order_tickers(carom_lua_world *world);

// Methods of both worlds and actors.
int carom_lua_on(lua_State *L);
int carom_lua_once(lua_State *L);

int carom_lua_after(lua_State *L);
int carom_lua_every(lua_State *L);
int carom_lua_task(lua_State *L);
int carom_lua_wait(lua_State *L);
/// Closes the `<close>` variables of the task whose handle is at that index, if it is waiting.
void carom_lua_close_task(lua_State *L, int handle);
/// Takes a timer or task out of the heap, if it is there.
void carom_lua_unschedule(carom_lua_world *world, carom_lua_handle *handle);
/// Takes the first timer or task that is due out of the heap, or returns NULL.
carom_lua_handle *carom_lua_next_due(carom_lua_world *world);
/// Runs what `carom_lua_next_due` returned. Its error leaves the world whole.
void carom_lua_fire(lua_State *L, int world, carom_lua_handle *handle);
