// Opening the module, and the state that its files share.
#include "script/actor.h"
#include "script/event.h"
#include "script/handle.h"
#include <stdio.h>

static const char registry_key = 0; // Only its address is used.

carom_script *carom_script_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &registry_key);
    carom_script *script = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return script;
}

void carom_script_push_value(lua_State *L, carom_script_value which) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &registry_key);
    lua_getiuservalue(L, -1, (int)which);
    lua_remove(L, -2);
}

void carom_script_set_value(lua_State *L, carom_script_value which) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &registry_key);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, (int)which);
    lua_pop(L, 1);
}

void carom_script_engine(const carom_script *script, bool busy) {
    if (script->hooks.engine) script->hooks.engine(script->hooks.context, busy);
}

bool carom_script_must_stop(const carom_script *script) {
    return script->hooks.must_stop && script->hooks.must_stop(script->hooks.context);
}

void carom_script_warn(const carom_script *script, const char *message) {
    if (script->hooks.warn)
        script->hooks.warn(script->hooks.context, message);
    else
        (void)fprintf(stderr, "warning: %s\n", message);
}

void carom_lua_weigh(lua_State *L, size_t bytes) {
    const size_t most = 1 << 20;
    size_t kibibytes = bytes / 1024 < most ? bytes / 1024 : most;
    if (kibibytes && lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, (int)kibibytes);
}

/// The names that a host adds read as nil where there is none, so that a script can ask.
static int read_missing_name(lua_State *L) {
    static const char *const hosted[] = {"test",   "input", "draw", "hud",  "plot",
                                         "camera", "param", "read", "quit", NULL};
    lua_settop(L, 2);
    if (lua_type(L, 2) == LUA_TSTRING && carom_lua_find_name(hosted, lua_tostring(L, 2)) >= 0)
        return 0;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, 2, 1);
    return 1;
}

static void hint_missing_names(lua_State *L) {
    carom_lua_hint_missing_keys(L, -1, "carom field");
    lua_getmetatable(L, -1);
    lua_getfield(L, -1, "__index");
    lua_pushcclosure(L, read_missing_name, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}

carom_script *carom_script_open(lua_State *L, const carom_script_hooks *hooks) {
    luaL_checkversion(L);
    carom_lua_reserve(L, LUA_MINSTACK);
    carom_script *script = lua_newuserdatauv(L, sizeof *script, CAROM_SCRIPT_VALUES);
    *script = (carom_script){0};
    if (hooks) script->hooks = *hooks;
    carom_lua_open_holdings(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &registry_key);
    lua_newtable(L);
    carom_script_set_value(L, CAROM_SCRIPT_FILES);

    lua_newtable(L);
    carom_lua_open_vec(L);
    carom_lua_open_quat(L);
    carom_lua_open_bounds(L);
    carom_lua_open_shape(L);
    carom_lua_open_model(L);
    carom_lua_open_handles(L);
    carom_lua_define(L, &carom_lua_event_class);
    carom_lua_define(L, &carom_lua_actor_class);
    carom_lua_open_world(L);
    hint_missing_names(L);
    lua_pushvalue(L, -1);
    carom_script_set_value(L, CAROM_SCRIPT_MODULE);
    return script;
}

/// A test runner may forget the module and require it again, but values that it made live on.
int luaopen_carom(lua_State *L) {
    if (carom_script_of(L))
        carom_script_push_value(L, CAROM_SCRIPT_MODULE);
    else
        carom_script_open(L, NULL);
    return 1;
}
