#include "sandbox/library/library.h"
#include "script/args.h"
#include <string.h>

void carom_sandbox_refuse(lua_State *L, const char *what, const char *instead) {
    carom_lua_fail(L, "%s is not allowed in the sandbox; %s%s--unsafe allows it", what,
                   instead ? instead : "", instead ? ", or " : "");
}

/// Its upvalues are its name and the advice.
static int refused(lua_State *L) {
    carom_sandbox_refuse(L, lua_tostring(L, lua_upvalueindex(1)),
                         lua_touserdata(L, lua_upvalueindex(2)));
}

void carom_sandbox_add_refused(lua_State *L, const char *prefix, const char *names,
                               const char *instead) {
    for (size_t length = 0; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        lua_pushfstring(L, "%s%s", prefix, lua_pushlstring(L, names, length));
        lua_pushlightuserdata(L, (void *)instead);
        lua_pushcclosure(L, refused, 2);
        lua_rawset(L, -3);
    }
}

void carom_sandbox_push_library(lua_State *L, const char *name) {
    lua_newtable(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    lua_setglobal(L, name);
}

void carom_sandbox_add_wrappers(lua_State *L, lua_CFunction open, const luaL_Reg *wrappers) {
    open(L);
    for (; wrappers->name; wrappers++) {
        lua_getfield(L, -1, wrappers->name);
        if (wrappers->func) lua_pushcclosure(L, wrappers->func, 1);
        lua_setfield(L, -3, wrappers->name);
    }
    lua_pop(L, 1);
}

void carom_sandbox_refuse_finalizer(lua_State *L, int index) {
    if (!lua_istable(L, index)) return;
    lua_pushliteral(L, "__gc");
    if (lua_rawget(L, index) != LUA_TNIL) carom_sandbox_refuse(L, "__gc", NULL);
    lua_pop(L, 1);
}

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
