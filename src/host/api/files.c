// The files that a script reads, and `carom.read`. Each one is watched, found or not, so that
// creating a missing one reloads too.
#include "host/api/state.h"
#include "sandbox/sandbox.h"
#include <errno.h>
#include <string.h>

/// Fails the run, whatever the script does next, if an output would replace the file.
static bool clashes(carom_run *run, const char *path) {
    if (!run->def.outputs || !carom_outputs_clash(run->def.outputs, path)) return false;
    if (run->def.watch) carom_watch_note(run->def.watch, path); // So a test's suite learns of it.
    run->wrong_call = true;
    if (run->error.length == 0) carom_buffer_add(&run->error, run->def.outputs->clash.message);
    return true;
}

const char *carom_refuse_reading(carom_run *run, const char *path, bool as_module) {
    run->watchdog.paused++;
    bool foreign = !run->def.unsafe && carom_project_is_foreign(&run->api->project, path);
    const char *reason = !foreign && clashes(run, path) ? "it is one of the run's outputs" : NULL;
    if (!reason && !run->def.unsafe && !run->def.source)
        reason = carom_project_refuse(&run->api->project, path, as_module);
    if (!reason && run->def.watch) carom_watch_note(run->def.watch, path);
    run->watchdog.paused--;
    return reason;
}

/// Reads a file into the run's scratch text, or returns why not. `any_kind` lets in a pipe.
static const char *read_file(carom_run *run, const char *path, bool any_kind) {
    carom_buffer_clear(&run->scratch);
    run->watchdog.paused++;
    FILE *file = NULL;
    int fault = any_kind && !(file = fopen(path, "rb")) ? errno : 0;
    if (!any_kind) fault = carom_file_open(path, &file);
    if (file) {
        fault = carom_stream_read(file, run->lua_memory.limit, &run->scratch);
        (void)fclose(file);
    }
    run->watchdog.paused--;
    if (fault == EFBIG) return "it is larger than the script's memory limit";
    return fault ? carom_file_explain(fault) : NULL;
}

/// Compiles the scratch text, less any byte-order mark and "#!" line. Pushes it, or else the error.
static bool compile(lua_State *L, const char *path) {
    const carom_buffer *source = &carom_run_of(L)->scratch;
    const char *text = carom_buffer_string(source);
    size_t skipped = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (text[skipped] == '#') skipped += strcspn(text + skipped, "\n");
    const char *name = lua_pushfstring(L, "@%s", path);
    bool compiled = carom_load_chunk(L, text + skipped, source->length - skipped, name) == LUA_OK;
    lua_remove(L, -2);
    if (!compiled && text[skipped] == LUA_SIGNATURE[0])
        lua_pushfstring(L, "%s: bytecode is not allowed in the sandbox", path);
    return compiled;
}

void carom_load_module(lua_State *L, const char *path) {
    const char *reason = read_file(carom_run_of(L), path, false);
    if (reason) carom_lua_fail(L, "cannot read %s: %s", path, reason);
    if (!compile(L, path)) lua_error(L);
}

/// The user wrote none of it, so an error is the fault of the level or the flags, and has no trace.
static int run_source(lua_State *L) {
    carom_run *run = carom_run_of(L);
    const char *source = run->def.source;
    if (carom_load_chunk(L, source, strlen(source), "=[carom]level") != LUA_OK) lua_error(L);
    lua_pushstring(L, run->def.script);
    if (lua_pcall(L, 1, 0, 0) == LUA_OK) return 0;
    if (!lua_isstring(L, -1) || run->quit || run->error.length > 0) lua_error(L);
    run->wrong_call = true;
    carom_buffer_add(&run->error, lua_tostring(L, -1));
    return lua_error(L);
}

void carom_load_script(lua_State *L) {
    carom_run *run = carom_run_of(L);
    if (run->def.source) {
        lua_pushcfunction(L, run_source);
        return;
    }
    const char *path = run->def.script;
    if (run->def.watch) carom_watch_note(run->def.watch, path);
    const char *reason = clashes(run, path) ? "" : read_file(run, path, true);
    if (reason) {
        run->wrong_call = true;
        carom_run_halt(L, lua_pushfstring(L, "cannot read %s: %s", path, reason));
    }
    if (compile(L, path)) return;
    // A test file may be a link to any file at all, and Lua's error would quote from that.
    const char *message = lua_tostring(L, -1), *quote = strstr(message, " near ");
    if (quote && carom_refuse_reading(run, path, false))
        lua_pushlstring(L, message, (size_t)(quote - message));
    lua_error(L);
}

static int read_text(lua_State *L) {
    carom_run *run = carom_run_of(L);
    const char *path = carom_lua_push_path(L, 1, "path");
    const char *reason = carom_refuse_reading(run, path, false);
    if (!reason) reason = read_file(run, path, run->def.unsafe);
    if (reason) carom_lua_fail(L, "cannot read %s: %s", path, reason);
    lua_pushlstring(L, carom_buffer_string(&run->scratch), run->scratch.length);
    return 1;
}

/// Wraps a function of Lua's own whose first argument names a file.
static int open_unless_output(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING && clashes(carom_run_of(L), lua_tostring(L, 1)))
        carom_run_halt(L, "");
    return carom_sandbox_original(L);
}

void carom_open_files(lua_State *L) {
    static const char *const readers[][2] = {
        {"io", "open"}, {"io", "lines"}, {"io", "input"}, {"_G", "loadfile"}, {"_G", "dofile"}};
    lua_pushcfunction(L, read_text);
    lua_setfield(L, -2, "read");
    for (size_t i = 0; carom_run_of(L)->def.unsafe && i < CAROM_COUNT_OF(readers); i++)
        carom_sandbox_wrap(L, readers[i][0], readers[i][1], open_unless_output);
}
