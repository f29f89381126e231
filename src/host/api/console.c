// What a script says: `print`, `warn` and `io.write`. It is shown, and kept in the history.
#include "host/api/state.h"
#include "host/run.h"
#include "sandbox/sandbox.h"
#include <string.h>

void carom_run_end_line(carom_run *run) {
    carom_buffer *line = &run->api->line;
    if (line->length == 0) return;
    if (line->bytes[line->length - 1] == '\n') line->bytes[line->length - 1] = '\0';
    carom_capture_note(run->capture, CAROM_NOTE_PRINT, line->bytes);
    carom_buffer_clear(line);
}

void carom_run_break_line(const carom_run *run, FILE *stream) {
    if (!run->def.mid_line || !*run->def.mid_line || stream != run->def.output) return;
    (void)fputc('\n', stream);
    *run->def.mid_line = false;
}

void carom_run_write(lua_State *L, bool to_stderr, const char *text, size_t length) {
    carom_run *run = carom_run_of(L);
    bool ends_line = length > 0 && text[length - 1] == '\n';
    run->watchdog.paused++;
    if (run->capture) carom_buffer_add_bytes(&run->api->line, text, length);
    if (ends_line) carom_run_end_line(run);
    if (run->def.output) {
        if (!to_stderr && length > 0 && run->def.mid_line) *run->def.mid_line = !ends_line;
        (void)fwrite(text, 1, length, to_stderr ? stderr : run->def.output);
        (void)fflush(run->def.output);
    }
    run->watchdog.paused--;
}

void carom_run_note(carom_run *run, carom_note_kind kind, const char *text, size_t length) {
    run->watchdog.paused++; // A full pipe is no fault of the script's.
    carom_run_end_line(run);
    if (run->capture) carom_capture_note(run->capture, kind, text);
    if (run->def.output && kind == CAROM_NOTE_PRINT) {
        (void)fwrite(text, 1, length, run->def.output);
        (void)fputc('\n', run->def.output);
        if (run->def.mid_line) *run->def.mid_line = false;
        (void)fflush(run->def.output);
    }
    if (run->def.output && kind == CAROM_NOTE_WARNING) (void)fprintf(stderr, "warning: %s\n", text);
    run->watchdog.paused--;
}

static int print(lua_State *L) {
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        carom_sandbox_to_text(L, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    carom_run_note(carom_run_of(L), CAROM_NOTE_PRINT, lua_tostring(L, -1), lua_rawlen(L, -1));
    return 0;
}

/// As Lua's own, it is silent until `warn "@on"`. Its upvalue says whether it is on.
static int warn(lua_State *L) {
    int count = lua_gettop(L);
    const char *first = luaL_checkstring(L, 1);
    for (int i = 2; i <= count; i++) luaL_checkstring(L, i);
    if (count == 1 && first[0] == '@') {
        bool on = strcmp(first, "@on") == 0;
        lua_pushboolean(L, on);
        if (on || strcmp(first, "@off") == 0) lua_replace(L, lua_upvalueindex(1));
    } else if (lua_toboolean(L, lua_upvalueindex(1))) {
        lua_concat(L, count);
        carom_run_note(carom_run_of(L), CAROM_NOTE_WARNING, lua_tostring(L, 1), lua_rawlen(L, 1));
    }
    return 0;
}

void carom_open_console(lua_State *L) {
    lua_register(L, "print", print);
    lua_pushboolean(L, false);
    lua_pushcclosure(L, warn, 1);
    lua_setglobal(L, "warn");
}
