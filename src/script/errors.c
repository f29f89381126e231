// Raising errors at a script's line, and keeping the traceback of one that is raised again later.
#include "script/module.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char host_chunk[] = "=[carom]";

/// Finds the nearest script on the call stack; with `in_file`, the nearest that came from a file.
static bool find_script(lua_State *L, lua_Debug *frame, bool in_file) {
    for (int level = 0; lua_getstack(L, level, frame); level++) {
        lua_getinfo(L, "Sl", frame);
        if (frame->currentline < 0) continue;
        if (in_file ? frame->source[0] == '@'
                    : strncmp(frame->source, host_chunk, sizeof host_chunk - 1) != 0)
            return true;
    }
    return false;
}

/// `short_src` would cut a long path short.
static const char *file_of(const lua_Debug *frame) {
    return frame->source[0] == '@' ? frame->source + 1 : frame->short_src;
}

/// A copy of `file` that lasts as long as the state.
static const char *keep_file(lua_State *L, const char *file) {
    carom_script *script = carom_script_of(L);
    if (script->last_file && strcmp(script->last_file, file) == 0) return script->last_file;
    carom_script_push_value(L, CAROM_SCRIPT_FILES);
    if (lua_getfield(L, -1, file) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushstring(L, file);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, file);
    }
    script->last_file = lua_tostring(L, -1);
    lua_pop(L, 2);
    return script->last_file;
}

carom_source carom_lua_source(lua_State *L) {
    lua_Debug frame;
    if (!find_script(L, &frame, false)) return (carom_source){0};
    return (carom_source){keep_file(L, file_of(&frame)), frame.currentline};
}

carom_source carom_lua_function_source(lua_State *L, int index) {
    lua_Debug function;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">S", &function);
    if (function.linedefined <= 0) return carom_lua_source(L);
    return (carom_source){keep_file(L, file_of(&function)), function.linedefined};
}

const char *carom_lua_push_path(lua_State *L, int index, const char *what) {
    const char *name = carom_lua_check_text(L, index, what);
    if (!name[0]) carom_lua_fail_type(L, index, what, "a file's path");
    lua_Debug frame;
    const char *script = name[0] != '/' && find_script(L, &frame, true) ? file_of(&frame) : "";
    const char *slash = strrchr(script, '/');
    lua_pushlstring(L, script, slash ? (size_t)(slash + 1 - script) : 0);
    lua_pushstring(L, name);
    lua_concat(L, 2);
    const char *path = lua_tostring(L, -1);
    const carom_script_hooks *hooks = &carom_script_of(L)->hooks;
    if (hooks->reading) hooks->reading(hooks->context, path);
    return path;
}

void carom_lua_fail(lua_State *L, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    lua_Debug frame;
    if (find_script(L, &frame, false))
        lua_pushfstring(L, "%s:%d: %s", file_of(&frame), frame.currentline, message);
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
