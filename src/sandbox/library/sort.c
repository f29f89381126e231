// A stable `table.sort`. Lua's own picks pivots by the clock, so equal items land anywhere.
//
// It merge-sorts a copy, so an error in the comparison leaves the list as it was.
#include "sandbox/library/library.h"
#include <limits.h>

enum { LIST = 1, COMPARE, SOURCE, TARGET, LEFT, RIGHT }; // Places on the stack.

static bool right_goes_first(lua_State *L) {
    if (lua_isnil(L, COMPARE)) return lua_compare(L, RIGHT, LEFT, LUA_OPLT);
    lua_pushvalue(L, COMPARE);
    lua_pushvalue(L, RIGHT);
    lua_pushvalue(L, LEFT);
    lua_call(L, 2, 1);
    bool first = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return first;
}

/// Merges the runs that start at `left` and `middle`. The second stops short of `end`.
static void merge(lua_State *L, lua_Integer left, lua_Integer middle, lua_Integer end) {
    lua_Integer right = middle;
    lua_rawgeti(L, SOURCE, left);
    lua_rawgeti(L, SOURCE, right);
    for (lua_Integer to = left; to < end; to++) {
        bool take_right = left == middle || (right < end && right_goes_first(L));
        int taken = take_right ? RIGHT : LEFT;
        lua_pushvalue(L, taken);
        lua_rawseti(L, TARGET, to);
        lua_rawgeti(L, SOURCE, take_right ? ++right : ++left);
        lua_replace(L, taken);
    }
    lua_pop(L, 2);
}

static lua_Integer at_most(lua_Integer value, lua_Integer most) {
    return value < most ? value : most;
}

static int sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    lua_Integer count = luaL_len(L, LIST);
    if (count < 2) return 0;
    luaL_argcheck(L, count < INT_MAX, LIST, "array too big");
    if (!lua_isnoneornil(L, COMPARE)) luaL_checktype(L, COMPARE, LUA_TFUNCTION);
    lua_settop(L, COMPARE);
    lua_createtable(L, (int)count, 0);
    lua_createtable(L, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(L, LIST, i);
        lua_rawseti(L, SOURCE, i);
    }
    lua_Integer end = count + 1;
    for (lua_Integer width = 1; width < count; width *= 2) {
        for (lua_Integer left = 1; left < end; left += 2 * width)
            merge(L, left, at_most(left + width, end), at_most(left + 2 * width, end));
        lua_insert(L, SOURCE);
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, SOURCE, i);
        lua_seti(L, LIST, i);
    }
    return 0;
}

void carom_sandbox_open_sort(lua_State *L) {
    lua_getglobal(L, "table");
    lua_pushcfunction(L, sort);
    lua_setfield(L, -2, "sort");
    lua_pop(L, 1);
}
