#include "host/play/play.h"
#include "host/api/api.h"
#include "test_library.h"
#include <inttypes.h>
#include <string.h>

static const char player_key; ///< In the registry: what lua/player.lua returned.

static int queue(lua_State *L, carom_input_change change) {
    if (!CAROM_APPEND(NULL, &carom_run_of(L)->controls.waiting, change))
        carom_lua_fail(L, "out of memory");
    return 0;
}

static int host_key(lua_State *L) {
    carom_input_kind kind = lua_toboolean(L, 2) ? CAROM_INPUT_PRESS : CAROM_INPUT_RELEASE;
    return queue(L, (carom_input_change){.kind = kind, .key = carom_controls_check_key(L, 1)});
}

static int host_pointer(lua_State *L) {
    carom_input_change change = {.kind = CAROM_INPUT_POINTER};
    change.from = carom_lua_check_vec(L, 1, "from");
    change.to = carom_lua_check_vec(L, 2, "to");
    return queue(L, change);
}

static int host_mouse(lua_State *L) {
    const double most = 1e9;
    carom_input_change change = {.kind = CAROM_INPUT_MOUSE};
    change.dx = carom_lua_check_range(L, 1, "dx", -most, most);
    change.dy = carom_lua_check_range(L, 2, "dy", -most, most);
    return queue(L, change);
}

static int host_callers(lua_State *L) {
    enum { MOST = 8 };
    lua_newtable(L);
    lua_Debug frame;
    for (int level = 1, count = 0; count < MOST && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.source[0] != '@' || frame.currentline <= 0) continue;
        lua_pushfstring(L, "%s:%d", frame.source + 1, frame.currentline);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int host_is_actor(lua_State *L) {
    const carom_looks *actor = carom_lua_to_actor(L, 1);
    lua_pushboolean(L, actor != NULL);
    lua_pushboolean(L, actor && carom_lua_actor_world(actor) == carom_run_world(carom_run_of(L)));
    return 2;
}

static int host_path(lua_State *L) {
    carom_world *world = carom_run_world(carom_run_of(L));
    carom_points bends = {0};
    (void)carom_actor_path(world, carom_lua_check_actor(L, 1, "actor")->actor, &bends, NULL);
    lua_createtable(L, (int)bends.count, 0);
    for (size_t i = 0; i < bends.count; i++) {
        carom_lua_push_vec(L, carom_points_at(bends, i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int host_teleports(lua_State *L) {
    const carom_looks *actor = carom_lua_check_actor(L, 1, "actor");
    lua_pushinteger(L, actor->position_writes);
    lua_pushinteger(L, actor->rotation_writes);
    return 2;
}

static int host_goal(lua_State *L) {
    carom_actor_state state = {0};
    carom_actor_get_state(carom_run_world(carom_run_of(L)),
                          carom_lua_check_actor(L, 1, "actor")->actor, &state);
    if (state.has_goal)
        carom_lua_push_vec(L, state.goal);
    else
        lua_pushnil(L);
    lua_pushnumber(L, state.turn_left);
    return 2;
}

/// Takes two actors, either of which may be nil, and perhaps a `carom.Closest` of approach.lua.
static int host_blame(lua_State *L) {
    const carom_looks *a = carom_lua_to_actor(L, 1), *b = carom_lua_to_actor(L, 2);
    carom_frame_blame blame = {a ? a->id : 0, b ? b->id : 0, .has_approach = lua_istable(L, 3)};
    if (carom_lua_push_option(L, 3, "tick")) blame.tick = (uint64_t)lua_tointeger(L, -1);
    if (carom_lua_push_option(L, 3, "gap")) blame.gap = lua_tonumber(L, -1);
    if (carom_lua_push_option(L, 3, "point_a")) carom_lua_to_vec(L, -1, &blame.point_a);
    if (carom_lua_push_option(L, 3, "point_b")) carom_lua_to_vec(L, -1, &blame.point_b);
    if (carom_lua_push_option(L, 3, "position_a")) carom_lua_to_vec(L, -1, &blame.position_a);
    if (carom_lua_push_option(L, 3, "position_b")) carom_lua_to_vec(L, -1, &blame.position_b);
    if (carom_lua_push_option(L, 3, "rotation_a"))
        blame.rotation_a = carom_lua_check_rotation(L, -1, "rotation");
    if (carom_lua_push_option(L, 3, "rotation_b"))
        blame.rotation_b = carom_lua_check_rotation(L, -1, "rotation");
    if (carom_run_of(L)->capture) carom_capture_blame(carom_run_of(L)->capture, blame);
    return 0;
}

/// Takes an actor's name; or a layer's, and true.
static int host_seek(lua_State *L) {
    carom_run *run = carom_run_of(L);
    const char *name = carom_lua_check_text(L, 1, "a name");
    carom_naming how = lua_toboolean(L, 2) ? CAROM_SOUGHT_LAYER : CAROM_SOUGHT_NAME;
    run->watchdog.paused++;
    carom_names_note(&run->names, how, name, &run->watchdog);
    run->watchdog.paused--;
    return 0;
}

static int host_to_vec(lua_State *L) {
    carom_vec vec;
    if (!carom_lua_to_vec(L, 1, &vec)) return 0;
    lua_pushnumber(L, vec.x);
    lua_pushnumber(L, vec.y);
    lua_pushnumber(L, vec.z);
    return 3;
}

static int host_check_kind(lua_State *L) {
    carom_lua_check_name(L, 1, "event", carom_lua_event_kinds);
    return 0;
}

static int host_check_options(lua_State *L) {
    const char *names[8] = {0};
    for (int i = 3; i <= lua_gettop(L) && i - 2 < (int)CAROM_COUNT_OF(names); i++)
        names[i - 3] = lua_tostring(L, i);
    carom_lua_check_options(L, 1, lua_tostring(L, 2), names);
    return 0;
}

static int host_check_amount(lua_State *L) {
    lua_pushnumber(L, carom_lua_check_range(L, 1, lua_tostring(L, 2), 0, INFINITY));
    return 1;
}

static int host_hint(lua_State *L) {
    carom_lua_hint_missing_keys(L, 1, lua_tostring(L, 2));
    return 0;
}

void carom_play_open(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"step", carom_run_step_world},
        {"traceback", carom_run_traceback},
        {"key", host_key},
        {"pointer", host_pointer},
        {"mouse", host_mouse},
        {"callers", host_callers},
        {"is_actor", host_is_actor},
        {"path", host_path},
        {"teleports", host_teleports},
        {"goal", host_goal},
        {"blame", host_blame},
        {"seek", host_seek},
        {"to_vec", host_to_vec},
        {"check_kind", host_check_kind},
        {"check_options", host_check_options},
        {"check_amount", host_check_amount},
        {"hint", host_hint},
        {NULL, NULL},
    };
    lua_newtable(L);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "carom");
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "host");
    carom_load_library(L, embedded_files);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &player_key);
}

static void push_player_field(lua_State *L, const char *name) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &player_key);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

void carom_play_choose(lua_State *L, int index, double timeout) {
    push_player_field(L, "choose");
    lua_pushvalue(L, index);
    lua_call(L, 1, 0);
    carom_run_of(L)->test->found = true;
    carom_run_of(L)->test->timeout = timeout;
}

bool carom_play_resume(lua_State *L) {
    carom_run *run = carom_run_of(L);
    if (!run->test->playing) run->test->started = carom_world_time(carom_run_world(run));
    run->test->playing = true;
    push_player_field(L, "resume");
    lua_call(L, 0, 2);
    if (!lua_toboolean(L, -2)) return false;
    if (!lua_isnil(L, -1)) carom_run_halt(L, lua_tostring(L, -1));
    carom_buffer_clear(&run->scratch);
    if (run->exit_code != 0)
        carom_buffer_format(&run->scratch, "the script called carom.quit(%d)", run->exit_code);
    else if (!carom_find_stray_test_param(run, &run->scratch))
        carom_names_report(&run->names, "", &run->scratch);
    if (run->scratch.length > 0) carom_run_halt(L, carom_buffer_string(&run->scratch));
    return true;
}

void carom_play_before_tick(lua_State *L) {
    carom_run *run = carom_run_of(L);
    if (!run->test->playing) return;
    if (run->quit) carom_run_halt(L, "the script has called carom.quit, so no more time can pass");
    const carom_world *world = carom_run_world(run);
    double sliver = 1e-6 / carom_world_tick_rate(world);
    if (carom_world_time(world) - run->test->started > run->test->timeout - sliver) {
        carom_buffer_clear(&run->scratch);
        carom_buffer_format(&run->scratch,
                            "the test passed its timeout of %.14g simulated seconds; "
                            "the option { timeout = seconds } gives it longer",
                            run->test->timeout);
        carom_run_halt(L, carom_buffer_string(&run->scratch));
    }
    run->watchdog.spent = 0; // The timeout bounds the ticks, so each may have the time limit.
}

static void copy_name(char *to, size_t size, const carom_looks *actor) {
    size_t length = actor ? strnlen(actor->name, size - 1) : 0;
    while (length > 0 && (actor->name[length] & 0xc0) == 0x80) length--; // Split no character.
    if (length > 0) memcpy(to, actor->name, length);
    to[length] = '\0';
}

static void log_side(lua_State *L, const carom_delivery *delivery, bool as_b) {
    push_player_field(L, as_b ? "as_b" : "as_a");
    if (as_b ? delivery->b && delivery->for_b : delivery->for_a)
        carom_script_push_event(L, delivery, as_b);
    else
        lua_pushboolean(L, false);
    lua_rawseti(L, -2, carom_run_of(L)->test->event_count + 1);
    lua_pop(L, 1);
}

void carom_play_event(lua_State *L, const carom_delivery *delivery) {
    carom_playing_test *test = carom_run_of(L)->test;
    log_side(L, delivery, true);
    log_side(L, delivery, false);
    carom_recent_event *recent = &test->recent[test->event_count++ % CAROM_RECENT_EVENTS];
    recent->kind = delivery->kind;
    recent->tick = delivery->event->tick;
    recent->time = delivery->event->time;
    copy_name(recent->a, sizeof recent->a, delivery->a);
    copy_name(recent->b, sizeof recent->b, delivery->b);
}

void carom_play_after_tick(lua_State *L) {
    push_player_field(L, "after_tick");
    lua_call(L, 0, 0);
}

void carom_play_describe_events(const carom_run *run, carom_buffer *text) {
    lua_Integer count = run->test->event_count;
    lua_Integer first = count > CAROM_RECENT_EVENTS ? count - CAROM_RECENT_EVENTS : 0;
    if (count == 0) carom_buffer_add(text, ", with no event so far");
    if (count > 0) carom_buffer_format(text, ", after %lld event%s", count, count == 1 ? "" : "s");
    if (count > 0) carom_buffer_add(text, first > 0 ? "; the last were:" : ":");
    for (lua_Integer i = first; i < count; i++) {
        const carom_recent_event *event = &run->test->recent[i % CAROM_RECENT_EVENTS];
        carom_buffer_format(text, "\n  tick %" PRIu64 "  %.4f s  %s  %s%s%s", event->tick,
                            event->time, event->kind, event->a, event->b[0] ? ", " : "", event->b);
    }
}
