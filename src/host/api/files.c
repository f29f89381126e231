// The files that a script reads: itself, its modules and `carom.read`. Each one is watched, found
// or not, so that creating a missing module reloads too.
#include "host/api/api.h"
#include "platform/file.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/// Reads a file into the run's scratch text. Returns 0 or an `errno`.
static int read_file(carom_run *run, const char *path) {
    if (run->def.watch) carom_watch_note(run->def.watch, path);
    carom_buffer_clear(&run->scratch);
    run->watchdog.paused++;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int fault = descriptor < 0 ? errno : 0;
    if (descriptor >= 0) {
        fault = carom_buffer_add_file(&run->scratch, descriptor, run->heap.limit);
        close(descriptor);
    }
    run->watchdog.paused--;
    return fault;
}

static const char *explain(int fault) {
    return fault == EFBIG ? "it is larger than the script's memory limit" : strerror(fault);
}

/// Compiles the scratch text, less any byte-order mark and "#!" line, and pushes it.
static void compile(lua_State *L, const char *path) {
    const carom_buffer *source = &carom_run_of(L)->scratch;
    const char *text = carom_buffer_string(source);
    size_t skipped = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (text[skipped] == '#') skipped += strcspn(text + skipped, "\n");
    const char *name = lua_pushfstring(L, "@%s", path);
    if (carom_load_chunk(L, text + skipped, source->length - skipped, name) != LUA_OK) {
        if (text[skipped] == LUA_SIGNATURE[0])
            lua_pushfstring(L, "%s: bytecode is not allowed in the sandbox", path);
        lua_error(L);
    }
    lua_remove(L, -2);
}

void carom_load_script(lua_State *L) {
    carom_run *run = carom_run_of(L);
    int fault = read_file(run, run->def.script);
    if (fault) {
        run->wrong_call = true;
        carom_run_halt(L,
                       lua_pushfstring(L, "cannot read %s: %s", run->def.script, explain(fault)));
    }
    compile(L, run->def.script);
}

static int read_text(lua_State *L) {
    carom_run *run = carom_run_of(L);
    const char *path = carom_lua_push_path(L, 1, "path");
    int fault = read_file(run, path);
    if (fault) carom_lua_fail(L, "cannot read %s: %s", path, explain(fault));
    lua_pushlstring(L, carom_buffer_string(&run->scratch), run->scratch.length);
    return 1;
}

/// Adds the two places where a module may be in the folder of `file`, as `package.path` has them.
static void add_places_beside(luaL_Buffer *places, const char *file) {
    const char *slash = strrchr(file, '/');
    for (int i = 0; i < 2; i++) {
        luaL_addlstring(places, file, slash ? (size_t)(slash - file) + 1 : 0);
        luaL_addstring(places, i == 0 ? "?.lua;" : "?/init.lua;");
    }
}

/// Pushes every place to look, each ended by ";".
static const char *push_places(lua_State *L) {
    const char *requirer = carom_lua_source(L).file;
    lua_getfield(L, lua_upvalueindex(1), "path");
    const char *more = lua_tostring(L, -1);
    luaL_Buffer places;
    luaL_buffinit(L, &places);
    add_places_beside(&places, carom_run_of(L)->def.script);
    if (requirer) add_places_beside(&places, requirer);
    add_places_beside(&places, "");
    luaL_addstring(&places, more ? more : "");
    luaL_addchar(&places, ';');
    luaL_pushresult(&places);
    return lua_tostring(L, -1);
}

/// Pushes the path that a place gives a module. The folder before the last "?" may hold others.
static const char *push_path(lua_State *L, const char *place, size_t length, const char *module) {
    const char *mark = memrchr(place, '?', length);
    size_t before = mark ? (size_t)(mark - place) : length;
    lua_pushlstring(L, place, before);
    lua_pushstring(L, mark ? module : "");
    lua_pushlstring(L, place + before + (mark != NULL), length - before - (mark != NULL));
    lua_concat(L, 3);
    return lua_tostring(L, -1);
}

/// One of `package.searchers`. Its upvalue is `package`.
static int search(lua_State *L) {
    const char *name = carom_lua_check_text(L, 1, "the module's name");
    size_t upward = strspn(name, "./"); // The dots of a leading "../" are not separators.
    lua_pushlstring(L, name, upward);
    luaL_gsub(L, name + upward, ".", "/");
    lua_concat(L, 2);
    const char *module = lua_tostring(L, -1);
    const char *place = push_places(L);
    lua_pushliteral(L, "");
    int tried = lua_gettop(L);
    for (size_t length = 0; *place; place += length + 1) {
        length = strcspn(place, ";");
        if (length == 0) continue;
        const char *path = push_path(L, place, length, module);
        int fault = read_file(carom_run_of(L), path);
        if (!fault) {
            compile(L, path);
            lua_insert(L, -2);
            return 2;
        }
        if (fault != ENOENT && fault != ENOTDIR)
            carom_lua_fail(L, "cannot read %s: %s", path, explain(fault));
        const char *line = lua_pushfstring(L, "no file '%s'", path);
        const char *before = lua_tostring(L, tried);
        if (!strstr(before, line)) {
            lua_pushfstring(L, "%s%s%s", before, *before ? "\n\t" : "", line);
            lua_replace(L, tried);
        }
        lua_settop(L, tried);
    }
    return 1;
}

void carom_open_files(lua_State *L) {
    lua_pushcfunction(L, read_text);
    lua_setfield(L, -2, "read");
    // It takes the place of the search for Lua files, after `package.preload`.
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "searchers");
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, search, 1);
    lua_rawseti(L, -2, 2);
    lua_pop(L, 2);
}
