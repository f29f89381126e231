// `tostring` and `string.format`, with no addresses. Objects are numbered as they are first shown.
#include "sandbox/library/library.h"
#include <math.h>
#include <string.h>

static const char numbers_key; ///< In the registry: weak, from value to number; at 0, the count.

static lua_Integer number_of(lua_State *L, int index) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &numbers_key);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    lua_Integer number = lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (number == 0) {
        lua_rawgeti(L, -1, 0);
        number = lua_tointeger(L, -1) + 1;
        lua_pop(L, 1);
        lua_pushinteger(L, number);
        lua_rawseti(L, -2, 0);
        lua_pushvalue(L, index);
        lua_pushinteger(L, number);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
    return number;
}

static bool shows_address(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TSTRING || !lua_topointer(L, index)) return false;
    if (luaL_getmetafield(L, index, "__tostring") == LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

/// The sign of a NaN differs between processors, and `printf` shows it.
static bool is_nan(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TNUMBER && isnan(lua_tonumber(L, index));
}

const char *carom_sandbox_to_text(lua_State *L, int index, size_t *length) {
    index = lua_absindex(L, index);
    if (is_nan(L, index)) {
        lua_pushliteral(L, "nan");
    } else if (shows_address(L, index)) {
        int name = luaL_getmetafield(L, index, "__name");
        const char *kind = name == LUA_TSTRING ? lua_tostring(L, -1) : luaL_typename(L, index);
        lua_pushfstring(L, "%s: #%I", kind, number_of(L, index));
        if (name != LUA_TNIL) lua_remove(L, -2);
    } else {
        return luaL_tolstring(L, index, length);
    }
    return lua_tolstring(L, -1, length);
}

static int to_string(lua_State *L) {
    luaL_checkany(L, 1);
    carom_sandbox_to_text(L, 1, NULL);
    return 1;
}

/// Turns the "%p" whose letter is at `at` in the format into a "%s" of the value's number.
static void replace_pointer(lua_State *L, size_t at, int argument) {
    size_t length = 0;
    const char *format = lua_tolstring(L, 1, &length);
    lua_pushlstring(L, format, at);
    lua_pushliteral(L, "s");
    lua_pushlstring(L, format + at + 1, length - at - 1);
    lua_concat(L, 3);
    lua_replace(L, 1);
    if (lua_topointer(L, argument))
        lua_pushfstring(L, "#%I", number_of(L, argument));
    else
        lua_pushliteral(L, "(null)");
    lua_replace(L, argument);
}

static int format_without_addresses(lua_State *L) {
    size_t length = 0;
    const char *format = luaL_checklstring(L, 1, &length);
    int argument = 1;
    for (size_t at = 0; at < length && argument < lua_gettop(L); at++) {
        if (format[at] != '%' || format[++at] == '%') continue;
        at += strspn(format + at, "-+ #0123456789.");
        argument++;
        if (format[at] == 'p') {
            replace_pointer(L, at, argument);
            format = lua_tostring(L, 1);
        } else if (format[at] == 's' && shows_address(L, argument)) {
            carom_sandbox_to_text(L, argument, NULL);
            lua_replace(L, argument);
        } else if (is_nan(L, argument)) {
            lua_pushnumber(L, (lua_Number)NAN);
            lua_replace(L, argument);
        }
    }
    return carom_sandbox_original(L);
}

void carom_sandbox_open_text(lua_State *L) {
    carom_sandbox_push_weak_table(L, "k", 0, 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &numbers_key);
    lua_register(L, "tostring", to_string);
    carom_sandbox_wrap(L, "string", "format", format_without_addresses);
}
