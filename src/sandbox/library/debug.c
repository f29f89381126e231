// `debug`, which sees into the script's own functions alone. The upvalues, temporaries and
// metatables of C functions and userdata are what keep the sandbox shut and the process whole.
#include "sandbox/library/library.h"
#include <lualib.h>
#include <string.h>

/// False for a function of C, or of carom's own Lua.
static bool is_scripts_own(lua_State *L, int index) {
    static const char own_chunk[] = "=[carom]";
    if (!lua_isfunction(L, index) || lua_iscfunction(L, index)) return false;
    lua_Debug function;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">S", &function);
    return strncmp(function.source, own_chunk, sizeof own_chunk - 1) != 0;
}

static void check_own(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TFUNCTION);
    if (!is_scripts_own(L, index)) carom_sandbox_refuse(L, "changing a built-in function", NULL);
}

static int get_info(lua_State *L) {
    bool given = lua_isfunction(L, lua_isthread(L, 1) ? 2 : 1);
    carom_sandbox_original(L);
    if (given || !lua_istable(L, -1)) return 1;
    lua_getfield(L, -1, "func");
    if (!is_scripts_own(L, -1)) {
        lua_pushnil(L);
        lua_setfield(L, -3, "func");
    }
    lua_pop(L, 1);
    return 1;
}

static int get_upvalue(lua_State *L) {
    return lua_isfunction(L, 1) && !is_scripts_own(L, 1) ? 0 : carom_sandbox_original(L);
}

static int set_upvalue(lua_State *L) {
    check_own(L, 1);
    return carom_sandbox_original(L);
}

static int join_upvalues(lua_State *L) {
    check_own(L, 1);
    check_own(L, 3);
    return carom_sandbox_original(L);
}

/// Whether the arguments of `getlocal` or `setlocal` give a place on the stack that is no variable
/// of the script's. If so, pushes the name to show for it, or nil.
static bool is_hidden_local(lua_State *L) {
    int first = lua_isthread(L, 1) ? 2 : 1;
    lua_State *thread = first == 2 ? lua_tothread(L, 1) : L;
    lua_Debug frame;
    if (lua_isfunction(L, first)) return false;
    int place = (int)luaL_checkinteger(L, first + 1);
    if (!lua_getstack(thread, (int)luaL_checkinteger(L, first), &frame)) return false;
    if (!lua_checkstack(thread, 1)) luaL_error(L, "stack overflow");
    lua_getinfo(thread, "f", &frame);
    lua_xmove(thread, L, 1);
    bool own = is_scripts_own(L, -1);
    lua_pop(L, 1);
    const char *name = own ? lua_getlocal(thread, &frame, place) : NULL;
    if (name) lua_pop(thread, 1);
    if (name && (name[0] != '(' || place < 0)) return false;
    // A loop's state lies among the variables, so a walk of them must get past it.
    lua_pushstring(L, name && strcmp(name, "(for state)") == 0 ? name : NULL);
    return true;
}

static int reach_local(lua_State *L) {
    return is_hidden_local(L) ? 1 : carom_sandbox_original(L);
}

static int get_metatable(lua_State *L) {
    if (lua_isuserdata(L, 1) && luaL_getmetafield(L, 1, "__metatable") != LUA_TNIL) return 1;
    return carom_sandbox_original(L);
}

static int set_metatable(lua_State *L) {
    if (lua_isuserdata(L, 1)) carom_sandbox_refuse(L, "debug.setmetatable of a userdata", NULL);
    carom_sandbox_refuse_finalizer(L, 2);
    return carom_sandbox_original(L);
}

/// A coroutine has one hook, and that is the watchdog's. So the script's is always none.
static int get_hook(lua_State *L) {
    luaL_pushfail(L);
    return 1;
}

static int set_hook(lua_State *L) {
    if (!lua_isnoneornil(L, lua_isthread(L, 1) ? 2 : 1))
        carom_sandbox_refuse(L, "debug.sethook", NULL);
    return 0;
}

void carom_sandbox_open_debug(lua_State *L) {
    static const luaL_Reg wrappers[] = {{"traceback", NULL},
                                        {"getinfo", get_info},
                                        {"getupvalue", get_upvalue},
                                        {"setupvalue", set_upvalue},
                                        {"upvaluejoin", join_upvalues},
                                        {"getlocal", reach_local},
                                        {"setlocal", reach_local},
                                        {"getmetatable", get_metatable},
                                        {"setmetatable", set_metatable},
                                        {"gethook", get_hook},
                                        {"sethook", set_hook},
                                        {NULL, NULL}};
    carom_sandbox_push_library(L, "debug");
    carom_sandbox_add_wrappers(L, luaopen_debug, wrappers);
    carom_sandbox_add_refused(
        L, "debug.", "debug getregistry getuservalue setcstacklimit setuservalue upvalueid", NULL);
    lua_pop(L, 1);
}
