// Checks on plain Lua values. Tables are read raw, so that no script runs in the middle of a call.
#include "script/bind/state.h"
#include <string.h>

bool carom_lua_push_option(lua_State *L, int index, const char *key) {
    if (!lua_istable(L, index)) return false;
    index = lua_absindex(L, index);
    lua_pushstring(L, key);
    if (lua_rawget(L, index) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

void carom_lua_push_required(lua_State *L, int index, const char *what, const char *key) {
    if (!carom_lua_push_option(L, index, key))
        carom_lua_fail(L, "%s needs '%s', as in { %s = ... }", what, key, key);
}

double carom_lua_check_number(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER) carom_lua_fail_type(L, index, what, "a number");
    double number = lua_tonumber(L, index);
    if (isnan(number)) carom_lua_fail(L, "%s is NaN; it must be a finite number", what);
    if (isinf(number)) carom_lua_fail(L, "%s is %g; it must be a finite number", what, number);
    return number;
}

double carom_lua_check_range(lua_State *L, int index, const char *what, double least, double most) {
    double number = carom_lua_check_number(L, index, what);
    if (number < least)
        carom_lua_fail(L, "%s is %.14g; it must be at least %.14g", what, number, least);
    if (number > most)
        carom_lua_fail(L, "%s is %.14g; it must be at most %.14g", what, number, most);
    return number;
}

lua_Integer carom_lua_check_integer(lua_State *L, int index, const char *what, lua_Integer least,
                                    lua_Integer most) {
    carom_lua_check_range(L, index, what, (double)least, (double)most);
    int whole = 0;
    lua_Integer integer = lua_tointegerx(L, index, &whole);
    if (!whole) carom_lua_fail_type(L, index, what, "a whole number");
    return integer;
}

bool carom_lua_check_boolean(lua_State *L, int index, const char *what) {
    if (!lua_isboolean(L, index)) carom_lua_fail_type(L, index, what, "true or false");
    return lua_toboolean(L, index);
}

const char *carom_lua_check_text(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING) carom_lua_fail_type(L, index, what, "a string");
    size_t length = 0;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length) carom_lua_fail(L, "%s must not hold a zero byte", what);
    return text;
}

void carom_lua_check_function(lua_State *L, int index, const char *what) {
    if (!lua_isfunction(L, index)) carom_lua_fail_type(L, index, what, "a function");
}

size_t carom_lua_check_list(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index)) carom_lua_fail_type(L, index, what, "a list");
    index = lua_absindex(L, index);
    size_t length = lua_rawlen(L, index), count = 0;
    bool numbered = true;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        numbered = numbered && key >= 1 && (size_t)key <= length;
        count++;
    }
    if (!numbered || count != length)
        carom_lua_fail(L, "%s must be a list, with no gaps and no named keys", what);
    return length;
}

void *carom_lua_push_buffer(lua_State *L, size_t count, size_t size) {
    if (count > SIZE_MAX / 2 / size) carom_lua_fail(L, "out of memory");
    return lua_newuserdatauv(L, count * size, 0);
}
