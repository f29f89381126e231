// Which file and line of script is running, and the paths that are relative to it.
#include "platform/folder.h"
#include "script/bind/state.h"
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

carom_source carom_lua_peek_source(lua_State *L, lua_Debug *frame) {
    if (!find_script(L, frame, false)) return (carom_source){0};
    return (carom_source){file_of(frame), frame->currentline};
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
    carom_source source = carom_lua_peek_source(L, &frame);
    if (source.file) source.file = keep_file(L, source.file);
    return source;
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
    const char *script =
        !carom_path_is_absolute(name) && find_script(L, &frame, true) ? file_of(&frame) : "";
    luaL_Buffer path;
    luaL_buffinit(L, &path);
    luaL_addlstring(&path, script, (size_t)(carom_path_name(script) - script));
    luaL_addlstring(&path, name, strlen(name) + 1);
    carom_path_tidy(luaL_buffaddr(&path));
    luaL_buffsub(&path, 1);
    luaL_pushresult(&path);
    return lua_tostring(L, -1);
}
