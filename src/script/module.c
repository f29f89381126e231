// Opening the module.
#include "script/actor/fields.h"
#include "script/world/event.h"
#include "script/world/handle.h"
#include "script/world_class.h"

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
    carom_script *script = carom_script_create(L, hooks);

    lua_newtable(L);
    carom_lua_open_vec(L);
    carom_lua_open_quat(L);
    carom_lua_open_bounds(L);
    carom_lua_open_shape(L);
    carom_lua_open_model(L);
    carom_lua_open_handles(L);
    carom_lua_define(L, &carom_lua_event_class);
    carom_lua_open_actor(L);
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
