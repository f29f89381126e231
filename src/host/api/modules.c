// `require`. A module is known by its file, since one name may mean a different file in each
// folder.
//
// `package.loaded[name]` holds what that name last gave. A script may still put a module there, or
// take one out so that its file runs again.
#include "host/api/api.h"
#include "platform/folder.h"
#include <string.h>

// The upvalues of `require`. The first is where Lua's own has it, and the searcher has it too.
#define PACKAGE lua_upvalueindex(1)
#define ORIGINAL lua_upvalueindex(2) ///< Lua's own `require`.
#define MODULES lua_upvalueindex(3)  ///< By the real path of the file.
#define GIVEN lua_upvalueindex(4)    ///< By name: what was last put in `package.loaded` from here.
#define FILES lua_upvalueindex(5)    ///< By the caller's file and the name: a real path, or false.

typedef struct {
    const char *module; ///< Its name, as a path.
    int tried;          ///< The index of the text that lists where it was not.
    const char *caller; ///< A file to pass over, or NULL.
    bool absolute;      ///< Relative paths are passed over too.
} search;

static bool is_found(lua_State *L, const search *wanted, const char *path) {
    if (wanted->caller && strcmp(path, wanted->caller) == 0) return false;
    if (wanted->absolute && !carom_path_is_absolute(path)) return false;
    const char *reason = carom_refuse_reading(carom_run_of(L), path, true);
    if (!reason && carom_file_examine(path).kind == CAROM_FILE_REGULAR) return true;
    const char *line =
        lua_pushfstring(L, reason ? "cannot read '%s': %s" : "no file '%s'", path, reason);
    const char *before = lua_tostring(L, wanted->tried);
    if (!strstr(before, line)) {
        lua_pushfstring(L, "%s%s%s", before, *before ? "\n\t" : "", line);
        lua_replace(L, wanted->tried);
    }
    return false;
}

/// Tries each template, taken as relative to the folder of `beside`, and pushes the path found.
static bool look(lua_State *L, const search *wanted, const char *beside, const char *templates) {
    int top = lua_gettop(L);
    for (size_t length = 0; *(templates += strspn(templates, ";")); templates += length) {
        length = strcspn(templates, ";");
        const char *template = lua_pushlstring(L, templates, length);
        lua_pushlstring(L, beside, (size_t)(carom_path_name(beside) - beside));
        luaL_gsub(L, template, "?", wanted->module);
        lua_concat(L, 2);
        lua_remove(L, -2);
        bool found = is_found(L, wanted, lua_tostring(L, -1));
        lua_settop(L, top + found);
        if (found) return true;
    }
    return false;
}

/// Leaves on top of the stack the path of the module named at index 1, or else where it was not.
static bool find(lua_State *L) {
    static const char usual[] = "?.lua;?/init.lua";
    const char *name = carom_lua_check_text(L, 1, "the module's name");
    size_t upward = strspn(name, "./"); // The dots of a leading "../" are not separators.
    lua_getfield(L, PACKAGE, "path");
    const char *more = lua_tostring(L, -1), *caller = carom_lua_source(L).file;
    lua_pushlstring(L, name, upward);
    luaL_gsub(L, name + upward, ".", "/");
    lua_concat(L, 2);
    lua_pushliteral(L, "");
    search wanted = {lua_tostring(L, -2), lua_gettop(L), caller, false};
    if (caller && look(L, &wanted, caller, usual)) return true;
    wanted.caller = NULL;
    if (look(L, &wanted, carom_run_of(L)->def.script, usual) || look(L, &wanted, "", usual) ||
        look(L, &wanted, "", more ? more : ""))
        return true;
    wanted.absolute = true;
    return upward == 0 && look(L, &wanted, "", LUA_PATH_DEFAULT);
}

/// One of `package.searchers`.
static int search_files(lua_State *L) {
    if (!find(L)) return 1;
    carom_load_module(L, lua_tostring(L, -1));
    lua_insert(L, -2);
    return 2;
}

/// Pushes the real path of the module named at index 1, or false. Unless `afresh`, an earlier
/// answer will do, so that a `require` in a handler costs no search in each tick.
static void push_file(lua_State *L, bool afresh) {
    const char *caller = carom_lua_source(L).file;
    lua_pushfstring(L, "%s%c%s", caller ? caller : "", 0, lua_tostring(L, 1));
    int key = lua_gettop(L);
    lua_pushvalue(L, key);
    if (lua_rawget(L, FILES) == LUA_TNIL || afresh) {
        carom_buffer *real = &carom_run_of(L)->scratch;
        if (find(L) && !carom_path_resolve(lua_tostring(L, -1), real))
            lua_pushstring(L, real->bytes);
        else
            lua_pushboolean(L, false);
        lua_pushvalue(L, key);
        lua_pushvalue(L, -2);
        lua_rawset(L, FILES);
    }
    lua_replace(L, key);
    lua_settop(L, key);
}

/// Sets what `name` last gave to the value on top of the stack.
static void give(lua_State *L, const char *name) {
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, GIVEN, name);
}

/// Calls Lua's own in this function's frame, so that errors and tracebacks look as usual.
static int require_as_lua(lua_State *L) {
    lua_settop(L, 1);
    return lua_tocfunction(L, ORIGINAL)(L);
}

static int require(lua_State *L) {
    enum { LOADED = 2, CURRENT, LAST, FILE_KEY }; // Places on the stack.
    const char *name = luaL_checkstring(L, 1);
    lua_settop(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(L, LOADED, name);
    lua_getfield(L, GIVEN, name);
    bool present = lua_toboolean(L, CURRENT);
    if (present && !lua_rawequal(L, CURRENT, LAST)) return require_as_lua(L);
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    if (lua_getfield(L, -1, name) != LUA_TNIL) return require_as_lua(L);
    lua_settop(L, LAST);
    push_file(L, !present);
    if (!lua_toboolean(L, FILE_KEY)) return require_as_lua(L);

    bool taken_out = !present && !lua_isnil(L, LAST);
    lua_rawget(L, MODULES);
    if (!taken_out && lua_toboolean(L, -1)) {
        give(L, name);
        return 1;
    }
    lua_pushnil(L);
    give(L, name);
    int results = require_as_lua(L);
    int module = lua_gettop(L) - results + 1;
    push_file(L, false);
    lua_pushvalue(L, module);
    give(L, name);
    lua_rawset(L, MODULES);
    return results;
}

/// `package.searchpath`, for the files that `require` may read.
static int search_path(lua_State *L) {
    const char *name = carom_lua_check_text(L, 1, "the module's name");
    const char *templates = carom_lua_check_text(L, 2, "the path");
    const char *separator = luaL_optstring(L, 3, "."), *replacement = luaL_optstring(L, 4, "/");
    if (*separator) name = luaL_gsub(L, name, separator, replacement);
    lua_pushnil(L);
    lua_pushliteral(L, "");
    return look(L, &(search){name, lua_gettop(L), NULL, false}, "", templates) ? 1 : 2;
}

void carom_open_modules(lua_State *L) {
    carom_open_walk(L);
    lua_getglobal(L, "package");
    if (!carom_run_of(L)->def.unsafe) {
        lua_pushcfunction(L, search_path);
        lua_setfield(L, -2, "searchpath");
    }
    // It takes the place of the search for Lua files, after `package.preload`.
    lua_getfield(L, -1, "searchers");
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, search_files, 1);
    lua_rawseti(L, -2, 2);
    lua_pop(L, 1);

    lua_getglobal(L, "require");
    for (int table = 0; table < 3; table++) lua_newtable(L);
    lua_pushcclosure(L, require, 5);
    lua_setglobal(L, "require");
}
