// `next` and `pairs`, in the order of order.h.
//
// A small table is searched at each step. A larger one gets a cache of its keys in order, kept for
// as long as the table lives. Lua cannot say whether a table has gained a key, so each walk starts
// by checking the cache against the table.
//
// That check would make a loop quadratic if it only ever took the first key, as one that drains a
// set does. So when many walks of a big table start and none finishes, the cache turns lazy: it is
// checked only when a walk reaches its end, and the keys found then follow the older ones. That
// order still depends on nothing but what the script has done.
#include "sandbox/library/library.h"
#include "sandbox/library/order.h"
#include <limits.h>
#include <stdlib.h>

enum {
    SMALL_TABLE = 6,  ///< Up to this many keys, searching beats keeping a cache.
    BIG_TABLE = 256,  ///< From this many keys, a cache may turn lazy...
    MANY_STARTS = 16, ///< ...after this many unfinished walks.
};

// Places on the stack. LIST and PLACES are the cache's user values, and are weak.
enum { TABLE = 1, KEY, CACHE, LIST, PLACES };
#define CACHES lua_upvalueindex(1) ///< Weak, from table to cache.

/// Places count from 1. The first `span` hold the keys 1 to `span`, and LIST holds the rest. PLACES
/// gives each listed key its place, and a key that the last rebuild dropped minus the place that
/// it would follow, for a walk that stands on it.
typedef struct {
    lua_Integer span, count;
    lua_Integer passed; ///< A lazy cache has given up this many places, whose keys had gone.
    int starts;
    bool lazy;
    bool appended; ///< It is no longer in order, and so stays lazy.
} key_cache;

static bool is_in_span(lua_State *L, int key, lua_Integer span) {
    return lua_isinteger(L, key) && lua_tointeger(L, key) > 0 && lua_tointeger(L, key) <= span;
}

/// The place that PLACES gives the key at `key`, or 0.
static lua_Integer place_of(lua_State *L, const key_cache *keys, int key) {
    if (is_in_span(L, key, keys->span) && lua_tointeger(L, key) > keys->passed)
        return lua_tointeger(L, key);
    if (lua_isnil(L, PLACES)) return 0;
    lua_pushvalue(L, key);
    lua_rawget(L, PLACES);
    lua_Integer place = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return place;
}

/// Pushes the key at a place and its value, and says whether the table still has it.
static bool push_entry(lua_State *L, const key_cache *keys, lua_Integer place) {
    if (place <= keys->span)
        lua_pushinteger(L, place);
    else
        lua_rawgeti(L, LIST, place - keys->span);
    lua_pushvalue(L, -1);
    return lua_rawget(L, TABLE) != LUA_TNIL;
}

/// Counts the keys that the cache lacks. If `list` is not 0, also puts them in the table there.
static int find_new_keys(lua_State *L, const key_cache *keys, int list) {
    int count = 0;
    for (lua_pushnil(L); lua_next(L, TABLE);) {
        lua_pop(L, 1);
        if (place_of(L, keys, -1) > keys->passed) continue;
        count++;
        if (!list) continue;
        lua_pushvalue(L, -1);
        lua_rawseti(L, list, count);
    }
    return count;
}

/// Pops a key into the next place of the new LIST and PLACES, which lie below it.
static void append_key(lua_State *L, key_cache *keys) {
    keys->count++;
    lua_pushvalue(L, -1);
    lua_rawseti(L, -4, keys->count - keys->span);
    lua_pushinteger(L, keys->count);
    lua_rawset(L, -3);
}

/// Carries the keys that the table still has from the cache to `fresh`, in their old order.
static void carry_over(lua_State *L, const key_cache *keys, key_cache *fresh) {
    for (lua_Integer place = keys->passed + 1; place <= keys->count; place++) {
        bool live = push_entry(L, keys, place);
        lua_pop(L, 1);
        if (live) {
            append_key(L, fresh);
        } else if (lua_isnil(L, -1)) {
            lua_pop(L, 1);
        } else {
            lua_pushinteger(L, -fresh->count);
            lua_rawset(L, -3);
        }
    }
}

/// Makes the cache anew: its live keys, then in order the `count` that it lacks. Returns the last
/// place of the former. Running out of memory leaves the cache as it was.
static lua_Integer rebuild(lua_State *L, key_cache *keys, int count) {
    lua_createtable(L, count, 0);
    int found = lua_gettop(L);
    carom_rank *ranks = lua_newuserdatauv(L, (size_t)count * sizeof *ranks, 0);
    count = find_new_keys(L, keys, found); // A collection may have taken some from a weak table.
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, found, i + 1);
        ranks[i] = carom_rank_of(L, -1);
        ranks[i].tag = i + 1;
        lua_pop(L, 1);
    }
    qsort(ranks, (size_t)count, sizeof *ranks, carom_rank_compare);

    key_cache fresh = {.starts = keys->starts, .lazy = keys->lazy};
    if (!keys->lazy) fresh.span = fresh.count = keys->span;
    carom_sandbox_push_weak_table(L, "v", count, 0);
    carom_sandbox_push_weak_table(L, "k", 0, count);
    if (keys->lazy) carry_over(L, keys, &fresh);
    lua_Integer old = fresh.count;
    fresh.appended = keys->lazy && old > 0;
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, found, ranks[i].tag);
        append_key(L, &fresh);
    }
    lua_copy(L, -2, LIST);
    lua_copy(L, -1, PLACES);
    lua_setiuservalue(L, CACHE, 2);
    lua_setiuservalue(L, CACHE, 1);
    lua_settop(L, PLACES);
    *keys = fresh;
    return old;
}

/// Puts a cache that is not lazy in order, if it lacks any key.
static void refresh(lua_State *L, key_cache *keys) {
    lua_Integer total = 0;
    bool complete = true;
    for (lua_pushnil(L); lua_next(L, TABLE); total++) {
        lua_pop(L, 1);
        complete = complete && place_of(L, keys, -1) > 0;
    }
    if (complete) return;
    lua_Integer span = 0;
    while (lua_rawgeti(L, TABLE, span + 1) != LUA_TNIL) {
        lua_pop(L, 1);
        span++;
    }
    lua_settop(L, CACHE);
    lua_settop(L, PLACES);
    for (int value = 1; value <= 2; value++) {
        lua_pushnil(L);
        lua_setiuservalue(L, CACHE, value);
    }
    *keys = (key_cache){.span = span, .count = span, .starts = keys->starts};
    if (total > span) rebuild(L, keys, (int)(total - span));
}

/// For a key that a cache in order does not have: the place that it would follow.
static lua_Integer search(lua_State *L, const key_cache *keys) {
    carom_rank rank = carom_rank_of(L, KEY);
    for (lua_Integer place = 1; place <= keys->count; place++) {
        bool after = push_entry(L, keys, place);
        if (after) {
            carom_rank other = carom_rank_of(L, -2);
            after = carom_rank_compare(&other, &rank) > 0;
        }
        lua_pop(L, 2);
        if (after) return place - 1;
    }
    return keys->count;
}

/// The place after which the walk goes on.
static lua_Integer resume(lua_State *L, key_cache *keys) {
    if (lua_isnil(L, KEY)) {
        if (!keys->lazy) refresh(L, keys);
        if (keys->count >= BIG_TABLE && !keys->lazy) keys->lazy = ++keys->starts > MANY_STARTS;
        return keys->passed;
    }
    lua_Integer place = place_of(L, keys, KEY);
    if (place == 0 && !keys->lazy) return search(L, keys);
    place = place < 0 ? -place : place;
    return place > keys->passed ? place : keys->passed;
}

static int next_in_cache(lua_State *L, key_cache *keys) {
    lua_Integer place = resume(L, keys);
    for (;;) {
        while (++place <= keys->count) {
            if (push_entry(L, keys, place)) return 2;
            lua_pop(L, 2);
            if (keys->lazy && place == keys->passed + 1) keys->passed = place;
        }
        int lacking = keys->lazy ? find_new_keys(L, keys, 0) : 0;
        if (lacking == 0) break;
        place = rebuild(L, keys, lacking);
    }
    if (!keys->appended) *keys = (key_cache){.span = keys->span, .count = keys->count};
    lua_pushnil(L);
    return 1;
}

/// Returns how many results it has pushed, or 0 if the table is not small.
static int next_by_search(lua_State *L) {
    enum { BEST = KEY + 1, BEST_VALUE };
    bool first = lua_isnil(L, KEY);
    carom_rank after = first ? (carom_rank){0} : carom_rank_of(L, KEY);
    carom_rank best = {.kind = INT_MAX};
    lua_settop(L, BEST_VALUE);
    lua_pushnil(L);
    for (int count = 0; lua_next(L, TABLE); lua_pop(L, 1)) {
        if (++count > SMALL_TABLE) return 0;
        carom_rank rank = carom_rank_of(L, -2);
        if (carom_rank_compare(&rank, &best) > 0) continue;
        if (!first && carom_rank_compare(&rank, &after) <= 0) continue;
        best = rank;
        lua_copy(L, -2, BEST);
        lua_copy(L, -1, BEST_VALUE);
    }
    return lua_isnil(L, BEST) ? 1 : 2;
}

static int stable_next(lua_State *L) {
    luaL_checktype(L, TABLE, LUA_TTABLE);
    lua_settop(L, KEY);
    lua_pushvalue(L, TABLE);
    if (lua_rawget(L, CACHES) != LUA_TNIL) {
        lua_getiuservalue(L, CACHE, 1);
        lua_getiuservalue(L, CACHE, 2);
        return next_in_cache(L, lua_touserdata(L, CACHE));
    }
    int results = next_by_search(L);
    if (results > 0) return results;
    lua_settop(L, KEY);
    key_cache *keys = lua_newuserdatauv(L, sizeof *keys, 2);
    *keys = (key_cache){0};
    lua_settop(L, PLACES);
    if (!lua_isnil(L, KEY)) refresh(L, keys);
    lua_pushvalue(L, TABLE);
    lua_pushvalue(L, CACHE);
    lua_rawset(L, CACHES);
    return next_in_cache(L, keys);
}

static int finish_pairs(lua_State *L, int status, lua_KContext context) {
    (void)L, (void)status, (void)context;
    return 3;
}

static int stable_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, finish_pairs);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

void carom_sandbox_open_next(lua_State *L) {
    carom_sandbox_push_weak_table(L, "k", 0, 0);
    lua_pushcclosure(L, stable_next, 1);
    lua_pushvalue(L, -1);
    lua_setglobal(L, "next");
    lua_pushcclosure(L, stable_pairs, 1);
    lua_setglobal(L, "pairs");
}
