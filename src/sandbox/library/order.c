#include "sandbox/library/order.h"
#include "sandbox/limits/lua_memory.h"
#include <lauxlib.h>
#include <string.h>

enum { POSITIVE, INTEGER, FLOAT, STRING, BOOLEAN, LIBRARY_FUNCTION, OBJECT };

static const uint64_t sign_bit = (uint64_t)1 << 63;

/// Makes the string at `name` the least of itself and the names under which the module on the top
/// of the stack, whose own name is below it, holds the function.
static void search_module(lua_State *L, int function, int name) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_rawequal(L, -1, function)) continue;
        const char *found = lua_pushfstring(L, "%s.%s", lua_tostring(L, -4), lua_tostring(L, -2));
        if (lua_rawlen(L, name) == 0 || strcmp(found, lua_tostring(L, name)) < 0)
            lua_copy(L, -1, name);
        lua_pop(L, 1);
    }
}

/// A plain C function is no object and has no serial, so it goes by its name, such as "math.abs".
static const char *name_function(lua_State *L, int function, size_t *length) {
    luaL_checkstack(L, 10, NULL);
    int top = lua_gettop(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "carom.function_names");
    lua_pushvalue(L, function);
    if (lua_rawget(L, top + 1) == LUA_TNIL) {
        lua_pushliteral(L, "");
        lua_replace(L, top + 2);
        lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
        for (lua_pushnil(L); lua_next(L, top + 3); lua_pop(L, 1))
            if (lua_type(L, -2) == LUA_TSTRING && lua_istable(L, -1))
                search_module(L, function, top + 2);
        lua_pushvalue(L, function);
        lua_pushvalue(L, top + 2);
        lua_rawset(L, top + 1);
    }
    const char *name = lua_tolstring(L, top + 2, length);
    lua_settop(L, top);
    return name;
}

/// Each number becomes a word that sorts as the number does.
static carom_rank rank_number(lua_State *L, int index) {
    if (lua_isinteger(L, index)) {
        lua_Integer value = lua_tointeger(L, index);
        return (carom_rank){value > 0 ? POSITIVE : INTEGER, .number = (uint64_t)value ^ sign_bit};
    }
    double value = lua_tonumber(L, index);
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (carom_rank){FLOAT, .number = bits & sign_bit ? ~bits : bits | sign_bit};
}

carom_rank carom_rank_of(lua_State *L, int index) {
    carom_rank rank = {.kind = STRING};
    switch (lua_type(L, index)) {
    case LUA_TSTRING: rank.text = lua_tolstring(L, index, &rank.length); return rank;
    case LUA_TNUMBER: return rank_number(L, index);
    case LUA_TBOOLEAN: return (carom_rank){BOOLEAN, .number = (uint64_t)lua_toboolean(L, index)};
    default: break;
    }
    rank = (carom_rank){OBJECT, .number = carom_lua_memory_serial(L, index)};
    if (rank.number != 0) return rank;
    // Of those with no name, only the distance between addresses is left, which one build keeps.
    rank = (carom_rank){LIBRARY_FUNCTION, .number = (uintptr_t)lua_topointer(L, index)};
    rank.text = name_function(L, lua_absindex(L, index), &rank.length);
    return rank;
}

int carom_rank_compare(const void *a, const void *b) {
    const carom_rank *x = a;
    const carom_rank *y = b;
    if (x->kind != y->kind) return x->kind - y->kind;
    if (x->text) {
        int order = memcmp(x->text, y->text, x->length < y->length ? x->length : y->length);
        if (order != 0) return order;
        if (x->length != y->length) return x->length < y->length ? -1 : 1;
    }
    return (x->number > y->number) - (x->number < y->number);
}
