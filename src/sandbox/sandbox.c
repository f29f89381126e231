#include "sandbox/sandbox.h"
#include "sandbox/heap.h"
#include "script/args.h"
#include <lualib.h>
#include <string.h>

void carom_sandbox_wrap(lua_State *L, const char *library, const char *name,
                        lua_CFunction wrapper) {
    lua_getglobal(L, library);
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, wrapper, 1);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

int carom_sandbox_original(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

void carom_sandbox_push_weak_table(lua_State *L, const char *mode, int items, int fields) {
    lua_createtable(L, items, fields);
    if (luaL_newmetatable(L, mode[0] == 'k' ? "carom.weak_keys" : "carom.weak_values")) {
        lua_pushstring(L, mode);
        lua_setfield(L, -2, "__mode");
    }
    lua_setmetatable(L, -2);
}

/// Bytecode is not checked, so it could break out.
static int load_text_only(lua_State *L) {
    if (lua_gettop(L) < 3) lua_settop(L, 3);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    return carom_sandbox_original(L);
}

/// A finalizer runs at no fixed moment, and where no hook can stop it.
static int set_metatable_without_gc(lua_State *L) {
    if (lua_istable(L, 2)) {
        lua_pushliteral(L, "__gc");
        if (lua_rawget(L, 2) != LUA_TNIL)
            carom_lua_fail(L, "__gc is not allowed in the sandbox; --unsafe allows it");
        lua_pop(L, 1);
    }
    return carom_sandbox_original(L);
}

static int count_without_ballast(lua_State *L) {
    bool counting = strcmp(luaL_optstring(L, 1, ""), "count") == 0;
    int results = carom_sandbox_original(L);
    if (counting && lua_isnumber(L, -1))
        lua_pushnumber(L, lua_tonumber(L, -1) - (double)carom_heap_of(L)->ballast / 1024);
    return results;
}

static int open_traceback_alone(lua_State *L) {
    lua_createtable(L, 0, 1);
    luaopen_debug(L);
    lua_getfield(L, -1, "traceback");
    lua_setfield(L, -3, "traceback");
    lua_pop(L, 1);
    return 1;
}

static void remove_field(lua_State *L, const char *library, const char *name) {
    lua_getglobal(L, library);
    lua_pushnil(L);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

/// Leaves `require` only `package.preload` to search, whatever the environment says.
static void confine_packages(lua_State *L) {
    remove_field(L, "package", "loadlib");
    remove_field(L, "package", "searchpath");
    lua_getglobal(L, "package");
    lua_pushliteral(L, "");
    lua_setfield(L, -2, "path");
    lua_pushliteral(L, "");
    lua_setfield(L, -2, "cpath");
    lua_getfield(L, -1, "searchers");
    for (lua_Integer i = luaL_len(L, -1); i > 1; i--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, i);
    }
    lua_pop(L, 2);
}

static void open_confined(lua_State *L) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},          {LUA_LOADLIBNAME, luaopen_package},
        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string},   {LUA_MATHLIBNAME, luaopen_math},
        {LUA_UTF8LIBNAME, luaopen_utf8},    {LUA_DBLIBNAME, open_traceback_alone},
    };
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        lua_pop(L, 1);
    }
    remove_field(L, "_G", "dofile");
    remove_field(L, "_G", "loadfile");
    remove_field(L, "string", "dump");
    carom_sandbox_wrap(L, "_G", "load", load_text_only);
    carom_sandbox_wrap(L, "_G", "setmetatable", set_metatable_without_gc);
    confine_packages(L);
}

void carom_sandbox_open(lua_State *L, int64_t seed, bool unsafe) {
    if (unsafe)
        luaL_openlibs(L);
    else
        open_confined(L);
    carom_sandbox_wrap(L, "_G", "collectgarbage", count_without_ballast);
    carom_sandbox_open_next(L);
    carom_sandbox_open_sort(L);
    carom_sandbox_open_text(L);
    carom_sandbox_open_math(L, seed);
}
