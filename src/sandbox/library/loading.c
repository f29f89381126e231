// `load`, `package` and their kin. Neither bytecode nor C is checked, so either could break out.
#include "sandbox/library/library.h"
#include <string.h>

static int load_text_only(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING && lua_tostring(L, 1)[0] == LUA_SIGNATURE[0]) {
        luaL_pushfail(L);
        lua_pushliteral(L, "a binary chunk is not allowed in the sandbox; --unsafe allows it");
        return 2;
    }
    if (lua_gettop(L) < 3) lua_settop(L, 3);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    return carom_sandbox_original(L);
}

/// LuaFileSystem, with every function refused. Libraries require it as they load, even for work
/// that is done on the text of a path alone.
static int open_lfs(lua_State *L) {
    lua_newtable(L);
    carom_sandbox_add_refused(L, "lfs.",
                              "attributes chdir currentdir dir link lock lock_dir mkdir rmdir "
                              "setmode symlinkattributes touch unlock",
                              NULL);
    return 1;
}

static int search_c_modules(lua_State *L) {
    if (strcmp(luaL_checkstring(L, 1), "lfs") == 0)
        lua_pushcfunction(L, open_lfs);
    else
        lua_pushliteral(L, "no C module is allowed in the sandbox; --unsafe allows them");
    return 1;
}

void carom_sandbox_confine_loading(lua_State *L) {
    carom_sandbox_wrap(L, "_G", "load", load_text_only);
    lua_pushglobaltable(L);
    carom_sandbox_add_refused(L, "", "dofile loadfile", "use require");
    lua_getglobal(L, "string");
    carom_sandbox_add_refused(L, "string.", "dump", NULL);
    lua_getglobal(L, "package");
    carom_sandbox_add_refused(L, "package.", "loadlib searchpath", NULL);
    // The environment has no say.
    lua_pushliteral(L, "");
    lua_setfield(L, -2, "path");
    lua_pushliteral(L, "");
    lua_setfield(L, -2, "cpath");
    lua_getfield(L, -1, "searchers");
    for (lua_Integer i = luaL_len(L, -1); i > 1; i--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, i);
    }
    lua_pushcfunction(L, search_c_modules);
    lua_rawseti(L, -2, 3);
    lua_pop(L, 4);
}
