// Following the actors' `data` tables, for the inspector and for `carom diff`.
//
// Nothing says when a script writes to a table, so each tick reads them all. No metamethod runs,
// and no Lua object is made. No result depends on an address or on the order of a hash table.
#pragma once
#include "base/buffer.h"
#include "record/containers/map.h"
#include <lua.h>

/// A table that this tick's search has reached. It belongs to the first entry that leads to it, so
/// one that is shared, or part of a cycle, is read once.
typedef struct {
    uint64_t identity; ///< A digest of the actor's id and the keys that lead here.
    uint64_t own;      ///< A digest of its entries, in which a table counts by its identity.
    uint64_t total;    ///< Of those and of all the tables that belong to them.
    size_t parent, entry_count;
    int depth;
    int index, key; ///< Where it and its entry's key are on the Lua stack.
    bool listed;    ///< The detail has a line for each of its entries.
    size_t place;   ///< If so, where its path is in `places`.
} carom_data_table;

/// An entry whose key or value is a table.
typedef struct {
    uint64_t key_digest, key_serial;
    int key; ///< On the Lua stack, with the value above it.
} carom_data_link;

/// A breadth-first search of each actor's `data` in turn. All zero is ready for use.
typedef struct {
    CAROM_ARRAY(carom_data_table) tables;
    size_t root;       ///< The `data` table of the actor that was last searched.
    carom_map numbers; ///< From a table's address to its place in `tables`, from 1.
    carom_map digests; ///< By serial, of the values that never change and are slow to digest.
    CAROM_ARRAY(carom_data_link) links;
    carom_buffer places;
} carom_data_search;

/// Forgets which tables have been reached.
void carom_data_begin_tick(carom_data_search *search);
/// Searches the table on top of the stack, and leaves what it reached above it. Returns a number
/// that changes if the summary or the detail would. Raises an error if the tables are too many.
uint64_t carom_data_search_actor(carom_data_search *search, lua_State *L, uint64_t id);
void carom_data_search_release(carom_data_search *search);
/// Of any value but a table.
uint64_t carom_data_digest(carom_data_search *search, lua_State *L, int index);

/// Steps through a table as `lua_next` does, and then gives its metatable, under a light userdata.
static inline bool carom_data_next(lua_State *L, int table) {
    if (lua_islightuserdata(L, -1)) {
        lua_pop(L, 1);
        return false;
    }
    if (lua_next(L, table)) return true;
    if (!lua_getmetatable(L, table)) return false;
    lua_pushlightuserdata(L, NULL);
    lua_insert(L, -2);
    return true;
}

/// Writes a frame actor's `data` for the table at `index`.
void carom_data_write_summary(lua_State *L, int index, carom_buffer *text);
/// Writes a frame actor's `data_detail` for the actor that was last searched.
void carom_data_write_detail(carom_data_search *search, lua_State *L, carom_buffer *text);
