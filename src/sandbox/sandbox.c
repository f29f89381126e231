#include "sandbox/sandbox.h"
#include "sandbox/limits/lua_memory.h"
#include <lualib.h>
#include <string.h>

static int set_metatable_without_gc(lua_State *L) {
    carom_sandbox_refuse_finalizer(L, 2);
    return carom_sandbox_original(L);
}

static int count_without_ballast(lua_State *L) {
    bool counting = strcmp(luaL_optstring(L, 1, ""), "count") == 0;
    int results = carom_sandbox_original(L);
    if (counting && lua_isnumber(L, -1))
        lua_pushnumber(L, lua_tonumber(L, -1) - (double)carom_lua_memory_of(L)->ballast / 1024);
    return results;
}

static void open_confined(lua_State *L, carom_sandbox_writer *write) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},          {LUA_LOADLIBNAME, luaopen_package},
        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string},   {LUA_MATHLIBNAME, luaopen_math},
        {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        lua_pop(L, 1);
    }
    carom_sandbox_wrap(L, "_G", "setmetatable", set_metatable_without_gc);
    carom_sandbox_confine_loading(L);
    carom_sandbox_open_io(L, write);
    carom_sandbox_open_os(L);
    carom_sandbox_open_debug(L);
}

void carom_sandbox_open(lua_State *L, int64_t seed, bool unsafe, carom_sandbox_writer *write) {
    if (unsafe)
        luaL_openlibs(L);
    else
        open_confined(L, write);
    carom_sandbox_wrap(L, "_G", "collectgarbage", count_without_ballast);
    carom_sandbox_open_next(L);
    carom_sandbox_open_sort(L);
    carom_sandbox_open_text(L);
    carom_sandbox_open_math(L, seed);
    // Game libraries, such as hump, are written for LuaJIT, where this is a global.
    lua_getglobal(L, "table");
    lua_getfield(L, -1, "unpack");
    lua_setglobal(L, "unpack");
    lua_pop(L, 1);
}
