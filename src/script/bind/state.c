#include "script/bind/state.h"
#include <stdio.h>

static const char registry_key = 0; // Only its address is used.

carom_script *carom_script_create(lua_State *L, const carom_script_hooks *hooks) {
    carom_script *script = lua_newuserdatauv(L, sizeof *script, CAROM_SCRIPT_VALUES);
    *script = (carom_script){0};
    if (hooks) script->hooks = *hooks;
    carom_lua_open_holdings(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &registry_key);
    lua_newtable(L);
    carom_script_set_value(L, CAROM_SCRIPT_FILES);
    return script;
}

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

void carom_lua_charge_collector(lua_State *L, size_t bytes) {
    const size_t most = 1 << 20;
    size_t kibibytes = bytes / 1024 < most ? bytes / 1024 : most;
    if (kibibytes && lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, (int)kibibytes);
}
