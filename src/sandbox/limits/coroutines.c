// The `coroutine` library, made to tell the watchdog which coroutine runs.
#include "sandbox/limits/watchdog.h"
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

// Lua 5.4.4 forgets how deep the C stack is when it closes a coroutine, so a chain of `__close`s
// that close other coroutines would run off its end. Lua's own limit keeps well under this.
enum { MOST_STACK_BYTES = 2 << 20 };

/// Calls the library's function in upvalue 2, which runs the coroutine that is its first argument.
static int run_coroutine(lua_State *L) {
    carom_watchdog *watchdog = lua_touserdata(L, lua_upvalueindex(1));
    luaL_checktype(L, 1, LUA_TTHREAD);
    if (llabs(watchdog->stack_start - (intptr_t)__builtin_frame_address(0)) > MOST_STACK_BYTES)
        return luaL_error(L, "C stack overflow");
    lua_State *coroutine = lua_tothread(L, 1);
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_insert(L, 1);
    lua_pushvalue(L, 2); // Keeps the coroutine alive while the watchdog points to it.
    lua_insert(L, 1);
    carom_watchdog_switch(watchdog, coroutine);
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    carom_watchdog_switch(watchdog, L);
    return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

/// What `coroutine.wrap` returns. Its upvalues are `resume`, `close` and the coroutine.
static int call_wrapped(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, lua_upvalueindex(3));
    lua_rotate(L, 1, 2);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    if (lua_toboolean(L, 1)) return lua_gettop(L) - 1;
    if (lua_status(lua_tothread(L, lua_upvalueindex(3))) > LUA_YIELD) {
        lua_pushvalue(L, lua_upvalueindex(2));
        lua_pushvalue(L, lua_upvalueindex(3));
        lua_call(L, 1, 2);
    }
    if (lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), "not enough memory") != 0) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

static int wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_State *coroutine = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, coroutine, 1);
    lua_pushcclosure(L, call_wrapped, 3);
    return 1;
}

void carom_watchdog_follow_coroutines(carom_watchdog *watchdog, lua_State *L) {
    static const char *const names[] = {"resume", "close"};
    lua_getglobal(L, "coroutine");
    int library = lua_gettop(L);
    for (int i = 0; i < 2; i++) {
        lua_pushlightuserdata(L, watchdog);
        lua_getfield(L, library, names[i]);
        lua_pushcclosure(L, run_coroutine, 2);
        lua_pushvalue(L, -1);
        lua_setfield(L, library, names[i]);
    }
    lua_pushcclosure(L, wrap, 2);
    lua_setfield(L, library, "wrap");
    lua_pop(L, 1);
}
