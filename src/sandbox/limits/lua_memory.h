// The memory of one Lua state: it holds the state to a limit, and numbers its objects.
//
// An object's address differs from run to run, but the order in which objects are made does not.
// So each block starts with a serial number, and that is what orders objects as table keys.
#pragma once
#include "sandbox/limits/slabs.h"
#include <lua.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Zero it, then set `limit`.
typedef struct {
    size_t used, limit; ///< Bytes.
    size_t ballast;     ///< Bytes that Lua counts and `used` does not.
    /// Told when a request is over the limit, if the Lua stack is fit to be read at that moment.
    void (*refusing)(void *context);
    void *context;
    bool refused; ///< A request has been over the limit.

    volatile sig_atomic_t allocating; ///< A block is being taken or given back.
    uint64_t serial;                  ///< Of the newest object.
    const char *newest;               ///< Its block.
    size_t newest_size;        ///< If it is a userdata that has been given no buffer; or else 0.
    size_t buffer_holder_size; ///< Of the userdata that holds a `luaL_Buffer`'s memory.
    /// From the start of a block to what `lua_topointer` gives for it.
    ptrdiff_t thread_offset, userdata_offset[3];

    carom_slabs slabs;
} carom_lua_memory;

/// A whole Lua state as it once was. Destroy its `blocks` when done.
typedef struct {
    carom_lua_memory memory;
    carom_regions_image *blocks;
} carom_lua_image;

/// Makes a state with no libraries, which allocates from `memory`; or returns NULL.
lua_State *carom_lua_memory_new_state(carom_lua_memory *memory);
/// Closes that state, and frees all its memory.
void carom_lua_memory_close_state(lua_State *L);
/// From now on the state collects its garbage sooner, and so is smaller. It may raise an error.
void carom_lua_memory_drop_ballast(lua_State *L);
/// Saves every byte of a state that is not running. False if the allocator refuses.
bool carom_lua_memory_save(carom_lua_memory *memory, const carom_allocator *allocator,
                           carom_lua_image *image);
void carom_lua_memory_restore(carom_lua_memory *memory, const carom_lua_image *image);
/// That of a state that was made that way.
carom_lua_memory *carom_lua_memory_of(lua_State *L);
/// The serial of the table, closure, userdata or coroutine at `index`. Returns 0 for a light
/// userdata or a C function with no upvalues, which are not objects.
uint64_t carom_lua_memory_serial(lua_State *L, int index);
