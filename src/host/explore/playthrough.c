// The half of "carom.playthrough" that needs C. The rest is in playthrough.lua.
#include "host/api/api.h"
#include "host/explore/trial.h"
#include "math/linear.h"
#include "playthrough_library.h"

/// Fails the test, with no traceback.
static int fail_test(lua_State *L) {
    carom_run_halt(L, luaL_checkstring(L, 1));
}

/// Compiles a script, and gives it and its path.
static int compile(lua_State *L) {
    const char *path = carom_lua_push_path(L, 1, "the script's path");
    const char *reason = carom_refuse_reading(carom_run_of(L), path, false);
    if (reason) carom_lua_fail(L, "cannot read %s: %s", path, reason);
    carom_load_module(L, path);
    lua_pushstring(L, path);
    return 2;
}

/// Takes the options; and for a level, its speed, its speed of jumping and whether it is flat.
static int choose(lua_State *L) {
    carom_gait gait = {lua_tonumber(L, 2), lua_tonumber(L, 3), lua_toboolean(L, 4)};
    carom_trial_choose(L, 1, lua_isnone(L, 2) ? NULL : &gait);
    return 0;
}

static double number_at(lua_State *L, lua_Integer key, const char *what) {
    lua_rawgeti(L, 1, key);
    return carom_lua_check_range(L, -1, what, -CAROM_MAX_COORDINATE, CAROM_MAX_COORDINATE);
}

static carom_action read_point(lua_State *L) {
    static const char *const what = "a point's x or z";
    carom_action action = {number_at(L, 1, what), number_at(L, 2, what), 0, 0};
    if (carom_lua_push_option(L, 1, "jump"))
        action.keys |= carom_lua_check_boolean(L, -1, "jump") ? CAROM_JUMPS : 0;
    if (carom_lua_push_option(L, 1, "turn"))
        action.keys |= carom_lua_check_boolean(L, -1, "turn") ? CAROM_TURNS : 0;
    if (carom_lua_push_option(L, 1, "wait"))
        action.ticks = (uint32_t)carom_lua_check_integer(L, -1, "wait", 0, INT32_MAX);
    return action;
}

static carom_action read_hold(lua_State *L) {
    const carom_trial *trial = carom_run_of(L)->trial;
    lua_rawgeti(L, 1, 1);
    carom_action action = {
        .ticks = (uint32_t)carom_lua_check_integer(L, -1, "a count of ticks", 0, INT32_MAX)};
    for (lua_Integer i = 2; lua_rawgeti(L, 1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        uint32_t key = carom_controls_check_key(L, -1), bit = 0;
        while (bit < trial->rules.key_count && trial->keys[bit] != key) bit++;
        if (bit == trial->rules.key_count)
            carom_lua_fail(L, "'%s' is not among the exploration's keys", lua_tostring(L, -1));
        action.keys |= 1U << bit;
    }
    return action;
}

/// Begins a piece of input.
static int act(lua_State *L) {
    carom_trial *trial = carom_run_of(L)->trial;
    if (!lua_istable(L, 1)) carom_lua_fail_type(L, 1, "each piece of input", "a table");
    carom_action action = trial->rules.key_count ? read_hold(L) : read_point(L);
    trial->pilot = (carom_pilot){.action = action};
    action.ticks = 0;
    if (!CAROM_APPEND(NULL, &trial->route, action)) carom_lua_fail(L, "out of memory");
    return 0;
}

/// Gives the next tick its keys, or returns a level's heading and jump. Nothing, if it is over.
static int steer(lua_State *L) {
    carom_run *run = carom_run_of(L);
    carom_trial *trial = run->trial;
    carom_pilot *pilot = &trial->pilot;
    if (trial->rules.key_count == 0) {
        double tick_rate = carom_world_tick_rate(carom_run_world(run));
        if (!carom_pilot_steer(pilot, &trial->rules.gait, tick_rate, &trial->referee.seen))
            return 0;
    } else {
        if (pilot->tick == pilot->action.ticks) return 0;
        trial->route.items[trial->route.count - 1].ticks = ++pilot->tick;
        if (!carom_trial_hold(run, pilot->action.keys)) carom_lua_fail(L, "out of memory");
    }
    carom_lua_push_vec(L, pilot->heading);
    lua_pushboolean(L, pilot->jump);
    return 2;
}

/// After a tick: whether it stands, where it last stood if it has left, what rule is broken, and
/// whether the game is over.
static int look(lua_State *L) {
    const carom_trial *trial = carom_run_of(L)->trial;
    carom_trial_look(L);
    carom_buffer *stood = &carom_run_of(L)->scratch;
    carom_buffer_clear(stood);
    if (trial->referee.seen.out) carom_add_point(stood, trial->referee.seen.stood);
    lua_pushboolean(L, trial->referee.seen.stands);
    lua_pushstring(L, stood->length > 0 ? stood->bytes : NULL);
    lua_pushstring(L, trial->turn.broken);
    lua_pushboolean(L, trial->turn.over);
    return 4;
}

/// Takes whether it is one to avoid, a name and maybe a point: of the targets with that name, the
/// one that started nearest. Gives whether it has been touched, or nothing if there is none.
static int touched(lua_State *L) {
    const carom_trial *trial = carom_run_of(L)->trial;
    const char *name = carom_lua_check_text(L, 2, "the actor's name");
    bool any = lua_isnoneornil(L, 3), found = false, was = false;
    carom_vec near = any ? CAROM_VEC_ZERO : carom_lua_check_vec(L, 3, "the actor's place");
    double least = INFINITY;
    for (size_t i = 0; i < trial->rules.targets.count; i++) {
        const carom_target *target = &trial->rules.targets.items[i];
        double distance = carom_distance(carom_bounds_center(target->bounds), near);
        if (target->avoid != lua_toboolean(L, 1) || strcmp(target->name, name) != 0 ||
            (!any && (!target->id || distance >= least)))
            continue;
        least = distance;
        was = (any && was) || carom_has_touched(&trial->referee, i);
        found = true;
    }
    lua_pushboolean(L, was);
    return found;
}

/// Asks for a search: for a way out if it is given refuges, and otherwise of the whole game.
static int ask(lua_State *L) {
    carom_trial *trial = carom_run_of(L)->trial;
    trial->refuge_count = lua_istable(L, 1) ? lua_rawlen(L, 1) : 0;
    if (!lua_isnone(L, 1) && (trial->refuge_count == 0 || trial->refuge_count > CAROM_MOST_REFUGES))
        carom_lua_fail(L, "gets_out takes a list of 1 to %d places", CAROM_MOST_REFUGES);
    for (size_t i = 0; i < trial->refuge_count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        trial->refuges[i] = carom_lua_check_vec(L, -1, "each place");
    }
    trial->request = trial->refuge_count ? CAROM_ASKS_FOR_A_WAY_OUT : CAROM_ASKS_TO_EXPLORE;
    return 0;
}

/// Gives why the test is to fail, or nil; and the keys that show it.
static int answer(lua_State *L) {
    const carom_trial *trial = carom_run_of(L)->trial;
    lua_pushstring(L, trial->answer.length > 0 ? trial->answer.bytes : NULL);
    lua_newtable(L);
    for (size_t i = 0; i < trial->culprit.count; i++) {
        lua_newtable(L);
        lua_pushinteger(L, trial->culprit.items[i].ticks);
        lua_rawseti(L, -2, 1);
        for (uint32_t bit = 0, place = 1; bit < trial->rules.key_count; bit++) {
            if (!(trial->culprit.items[i].keys >> bit & 1)) continue;
            lua_pushstring(L, carom_key_names[trial->keys[bit]]);
            lua_rawseti(L, -2, ++place);
        }
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 2;
}

int carom_load_playthrough(lua_State *L) {
    static const luaL_Reg functions[] = {{"fail", carom_library_fail},
                                         {"fail_test", fail_test},
                                         {"compile", compile},
                                         {"choose", choose},
                                         {"open", carom_trial_open},
                                         {"act", act},
                                         {"steer", steer},
                                         {"look", look},
                                         {"touched", touched},
                                         {"ask", ask},
                                         {"answer", answer},
                                         {NULL, NULL}};
    const char *text = embedded_files[0][1];
    if (carom_load_chunk(L, text, strlen(text), "=[carom]playthrough.lua") != LUA_OK) lua_error(L);
    luaL_newlib(L, functions);
    lua_pushinteger(L, CAROM_SETTLING_SECONDS);
    lua_call(L, 2, 2);
    return 2;
}
