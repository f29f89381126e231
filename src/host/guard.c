#include "host/guard.h"
#include "host/api/play.h"
#include "platform/interrupt.h"
#include <inttypes.h>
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

static void explain_stop(carom_run *run) {
    const carom_watchdog *watchdog = &run->watchdog;
    carom_buffer_clear(&run->error);
    carom_buffer_add(&run->error, watchdog->where);
    if (carom_interrupted())
        carom_buffer_add(&run->error, "interrupted");
    else if (watchdog->reason)
        carom_buffer_format(&run->error, "the script was still running when %s", watchdog->reason);
    else if (watchdog->growth > watchdog->most_growth)
        carom_memory_explain_growth(run);
    else if (watchdog->apart > watchdog->engine_limit * 1000)
        carom_buffer_format(&run->error,
                            "the script kept the engine busy for %.14g s without a break; "
                            "--time-limit SECONDS over %.14g allows more",
                            watchdog->engine_limit,
                            watchdog->engine_limit / CAROM_ENGINE_TIME_FACTOR);
    else
        carom_buffer_format(&run->error,
                            "the script ran past its time limit of %.14g s without a "
                            "break; --time-limit SECONDS changes that",
                            run->def.time_limit);
}

static void fail(carom_run *run) {
    run->state = CAROM_RUN_FAILED;
    if (!run->script) return;
    while (carom_names_report(&run->names, "\n", &run->error)) continue;
    if (carom_run_tick(run) > 0 || run->test.playing)
        carom_buffer_format(&run->error, "\nat tick %" PRIu64 " (%.6g s)", carom_run_tick(run),
                            carom_world_time(carom_run_world(run)));
    if (run->test.playing) carom_play_describe_events(run, &run->error);
    if (!run->capture) return;
    carom_run_end_line(run);
    carom_capture_note(run->capture, CAROM_NOTE_FAILURE, carom_buffer_string(&run->error));
    carom_capture_commit(run, NULL);
}

typedef struct {
    carom_run *run;
    lua_CFunction function;
} call;

static void call_protected(void *context) {
    const call *wanted = context;
    lua_State *L = wanted->run->L;
    lua_pushcfunction(L, carom_run_traceback);
    lua_pushcfunction(L, wanted->function);
    if (lua_pcall(L, 0, 0, 1) != LUA_OK && !is_quit(L, -1))
        set_error(wanted->run, "", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "");
    lua_settop(L, 0);
}

void carom_run_guard(carom_run *run, lua_CFunction function) {
    if (run->state != CAROM_RUN_PLAYING) return;
    if (!carom_watchdog_call(&run->watchdog, call_protected, &(call){run, function}))
        explain_stop(run);
    if (run->error.length > 0 || run->error.failed)
        fail(run);
    else if (run->quit && !run->test.playing)
        run->state = CAROM_RUN_ENDED;
}
