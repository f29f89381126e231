// `require "carom.walk"`, which is written in Lua.
#include "host/api/api.h"
#include "walk_library.h"

static int fail(lua_State *L) {
    carom_lua_fail(L, "%s", luaL_checkstring(L, 1));
}

static int warn(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    carom_run_note(carom_run_of(L), CAROM_NOTE_WARNING, text, length);
    return 0;
}

/// Takes a list of names and a name, and gives the one that it is a near miss of, or nil.
static int suggest(lua_State *L) {
    size_t count = lua_rawlen(L, 1);
    const char **names = (const char **)lua_newuserdatauv(L, (count + 1) * sizeof *names, 0);
    for (size_t i = 0; i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        names[i] = lua_tostring(L, -1);
    }
    lua_pushstring(L, count > 0 ? carom_lua_suggestion(names, luaL_checkstring(L, 2)) : NULL);
    return 1;
}

/// Each file is given one table, with these functions and those before it by name. The last file
/// is the module.
static int load_walk(lua_State *L) {
    static const luaL_Reg functions[] = {{"fail", fail}, {"warn", warn}, {"suggest", suggest}, {0}};
    luaL_newlib(L, functions);
    int parts = lua_gettop(L);
    for (size_t i = 0; i < CAROM_COUNT_OF(embedded_files); i++) {
        const char *file = embedded_files[i].name, *text = embedded_files[i].text;
        const char *name = lua_pushfstring(L, "=[carom]%s", file);
        if (carom_load_chunk(L, text, strlen(text), name) != LUA_OK) lua_error(L);
        lua_pushvalue(L, parts);
        lua_call(L, 1, 1);
        lua_pushlstring(L, file, strcspn(file, "."));
        lua_pushvalue(L, -2);
        lua_rawset(L, parts);
    }
    return 1;
}

void carom_open_walk(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, load_walk);
    lua_setfield(L, -2, "carom.walk");
    lua_pop(L, 1);
}
