// A tick under way, shared by tick.c and delivery.c and no other file.
//
// The tick runs in a single protected call, and records its place before each step that can fail.
// After an error it is called again and carries on from there, so one bad handler costs the others
// nothing, and no handler pays for a `setjmp` of its own.
#pragma once
#include "script/world/handle.h"

typedef enum { BEFORE, TICK_HANDLERS, TIMERS, EVENTS, AFTER_HANDLERS, DONE } phase;
/// Whose turn it is to hear of the current event.
typedef enum { TURN_A, TURN_B, TURN_WORLD, TURN_OVER } turn;
/// The stack of that call. The last two hold the current event as each side sees it, once made.
enum { WORLD = 1, KEPT, EVENT_METATABLE, VIEW_A, VIEW_B };

typedef struct {
    carom_lua_world *world;
    const carom_script_hooks *hooks; ///< Those that hear of this world.
    phase phase;
    uint64_t progress; ///< Rises with every step that is not taken again.
    bool walking;      ///< The world's cursor is partway through a list.
    size_t ticker;     ///< How many of the world's `tickers` have had their turn in this phase.
    uint64_t newest;   ///< Later handles were bound during this event or phase, and sit it out.

    carom_event event;
    turn turn;
    carom_lua_route sides[2]; ///< As they were when it started.
    uint64_t unbound;         ///< The world's then. While it has no more, their caches hold.
    bool wanted[2];
    bool viewed[2]; ///< That side's view is on the stack.
    size_t source_count;
} tick;

/// The next handler of that kind in the list, or NULL once it has been walked to its end.
static inline carom_lua_handle *next_handler(tick *t, carom_ring *list, int kind) {
    carom_lua_world *world = t->world;
    if (!t->walking) world->cursor = list->next;
    while (world->cursor != list) {
        carom_lua_handle *handle = CAROM_OWNER(world->cursor, carom_lua_handle, link);
        world->cursor = world->cursor->next;
        if (handle->kind != kind || handle->serial > t->newest) continue;
        t->walking = true;
        t->progress++;
        return handle;
    }
    t->walking = false;
    return NULL;
}

/// Pushes its function. From then on, any allocation may collect the handle.
static inline void push_handler(lua_State *L, carom_lua_handle *handle) {
    lua_rawgeti(L, KEPT, handle->function);
    if (handle->role == CAROM_HANDLE_ONCE) carom_lua_finish(L, WORLD, handle);
}

/// Finishes the current event, if there is one, and delivers the rest.
void carom_lua_deliver(lua_State *L, tick *t);
