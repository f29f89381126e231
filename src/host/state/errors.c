#include "host/state/state.h"
#include <string.h>

static char quit_marker; ///< Its address is the error with which `carom.quit` leaves the script.

static bool is_quit(lua_State *L, int index) {
    return lua_touserdata(L, index) == &quit_marker;
}

int carom_run_quit(lua_State *L) {
    carom_run *run = carom_run_of(L);
    int code = lua_isnoneornil(L, 1) ? 0 : (int)carom_lua_check_integer(L, 1, "code", 0, 255);
    if (!run->quit) run->exit_code = code;
    run->quit = true;
    lua_pushlightuserdata(L, &quit_marker);
    return lua_error(L);
}

int carom_run_traceback(lua_State *L) {
    return is_quit(L, 1) ? 1 : carom_script_traceback(L);
}

static int step_world(lua_State *L) {
    carom_script_step(L);
    return 0;
}

int carom_run_step_world(lua_State *L) {
    lua_pushcfunction(L, step_world);
    return lua_pcall(L, 0, 0, 0) == LUA_OK || is_quit(L, -1) ? 0 : lua_error(L);
}

/// Adds a message and its traceback, less the frames that are carom's own.
static void add_message(carom_buffer *text, const char *message) {
    static const char *const hidden[] = {"\n\t[carom]", "\n\t[C]: in ?",
                                         "\n\t[C]: in function 'xpcall'", "\n\t(...tail calls...)"};
    const char *line = strstr(message, "\nstack traceback:");
    carom_buffer_add_bytes(text, message, line ? (size_t)(line - message) : strlen(message));
    size_t before = text->length;
    int shown = 0;
    for (size_t length = 0; line && *line; line += length) {
        length = 1 + strcspn(line + 1, "\n");
        bool show = true;
        for (size_t i = 0; i < CAROM_COUNT_OF(hidden); i++)
            show = show && strncmp(line, hidden[i], strlen(hidden[i])) != 0;
        if (show) carom_buffer_add_bytes(text, line, length);
        shown += show;
    }
    if (shown == 1 && !text->failed) text->bytes[text->length = before] = '\0';
}

/// Sets the run's error, unless it has one.
static void set_error(carom_run *run, const char *where, const char *message) {
    if (run->error.length > 0 || carom_memory_explain_refusal(run, message)) return;
    carom_buffer_add(&run->error, where);
    add_message(&run->error, *message ? message : "(an empty error message)");
}

void carom_run_halt(lua_State *L, const char *message) {
    carom_run *run = carom_run_of(L);
    char where[CAROM_WHERE_SIZE];
    carom_watchdog_locate(&run->watchdog, where);
    set_error(run, where, message);
    lua_pushstring(L, carom_buffer_string(&run->error));
    lua_error(L);
    __builtin_unreachable();
}

void carom_run_call(carom_run *run, lua_CFunction function) {
    lua_State *L = run->L;
    lua_pushcfunction(L, carom_run_traceback);
    lua_pushcfunction(L, function);
    if (lua_pcall(L, 0, 0, 1) != LUA_OK && !is_quit(L, -1))
        set_error(run, "", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "");
    lua_settop(L, 0);
}
