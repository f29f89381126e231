// Raising errors at a script's line, and keeping the traceback of one that is raised again later.
#include "script/bind/state.h"
#include <stdarg.h>
#include <stdio.h>

void carom_lua_fail(lua_State *L, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    lua_Debug frame;
    carom_source source = carom_lua_peek_source(L, &frame);
    if (source.file)
        lua_pushfstring(L, "%s:%d: %s", source.file, source.line, message);
    else
        lua_pushstring(L, message);
    lua_error(L);
    __builtin_unreachable();
}

void carom_lua_reserve(lua_State *L, int slots) {
    if (!lua_checkstack(L, slots)) carom_lua_fail(L, "out of memory for the stack");
}

static const char *describe(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN: return lua_toboolean(L, index) ? "true" : "false";
    case LUA_TNUMBER: return isnan(lua_tonumber(L, index)) ? "NaN" : luaL_tolstring(L, index, NULL);
    case LUA_TSTRING: return lua_pushfstring(L, "the string '%s'", lua_tostring(L, index));
    case LUA_TUSERDATA:
        if (luaL_getmetafield(L, index, "noun") == LUA_TSTRING) return lua_tostring(L, -1);
        return "a userdata";
    default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
    }
}

void carom_lua_fail_type(lua_State *L, int index, const char *what, const char *wanted) {
    carom_lua_reserve(L, 4);
    carom_lua_fail(L, "%s must be %s, not %.100s", what, wanted,
                   describe(L, lua_absindex(L, index)));
}

void carom_lua_keep_trace(lua_State *L, lua_State *thread, int level) {
    carom_script *script = carom_script_of(L);
    carom_script_push_value(L, CAROM_SCRIPT_ERROR);
    bool known = script->has_trace && lua_rawequal(L, -1, -2);
    lua_pop(L, 1);
    if (known) return;
    luaL_traceback(L, thread, NULL, level);
    carom_script_set_value(L, CAROM_SCRIPT_TRACE);
    lua_pushvalue(L, -1);
    carom_script_set_value(L, CAROM_SCRIPT_ERROR);
    script->has_trace = true;
}

int carom_script_traceback(lua_State *L) {
    lua_settop(L, 1);
    carom_script *script = carom_script_of(L);
    if (script) {
        carom_lua_keep_trace(L, L, 1);
        carom_script_push_value(L, CAROM_SCRIPT_TRACE);
        script->has_trace = false;
    } else {
        luaL_traceback(L, L, NULL, 1);
    }
    if (lua_isstring(L, 1))
        lua_pushvalue(L, 1);
    else if (!luaL_callmeta(L, 1, "__tostring") || !lua_isstring(L, -1))
        lua_pushfstring(L, "the error raised is %s, not a message", describe(L, 1));
    lua_pushliteral(L, "\n");
    lua_pushvalue(L, 2);
    lua_concat(L, 3);
    return 1;
}
