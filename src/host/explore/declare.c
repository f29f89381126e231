// `carom.explore`: it checks the options, and declares a test that explores.
#include "host/api/api.h"
#include "host/explore/trial.h"
#include "math/linear.h"

static const double LEAST_CELL = 0.01;

static void read_keys(lua_State *L, carom_trial *trial) {
    size_t count = lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
    if (count == 0)
        carom_lua_fail_type(L, -1, "keys", "a list of the keys to press, such as { \"a\", \"d\" }");
    if (count > CAROM_MOST_EXPLORED_KEYS)
        carom_lua_fail(L, "keys has %zu keys; the limit is %d", count, CAROM_MOST_EXPLORED_KEYS);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        trial->keys[i] = carom_controls_check_key(L, -1);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (trial->keys[earlier] == trial->keys[i])
                carom_lua_fail(L, "keys has '%s' twice", lua_tostring(L, -1));
    }
    trial->rules.key_count = (uint32_t)count;
}

static void check_subject(lua_State *L, const char *what, int index) {
    const carom_looks *actor = carom_lua_to_actor(L, index);
    if (!actor && lua_type(L, index) != LUA_TSTRING)
        carom_lua_fail_type(L, index, what, "an actor or a name");
    if (actor && carom_lua_actor_world(actor) != carom_run_world(carom_run_of(L)))
        carom_lua_fail(L, "%s must be in carom.world", what);
}

/// Replaces the value on top of the stack, which may be a list, one actor or name, or nil, with a
/// list of its own.
static void copy_list(lua_State *L, const char *what) {
    int given = lua_gettop(L);
    bool is_list = lua_istable(L, given);
    lua_Integer count = is_list ? (lua_Integer)lua_rawlen(L, given) : !lua_isnil(L, given);
    lua_Integer entries = 0;
    for (lua_pushnil(L); is_list && lua_next(L, given); lua_pop(L, 1)) entries++;
    if (is_list && entries != count)
        carom_lua_fail(L, "%s must be a list of actors and names, with no gaps", what);
    lua_settop(L, given);
    lua_newtable(L);
    for (lua_Integer i = 1; i <= count; i++) {
        if (is_list)
            lua_rawgeti(L, given, i);
        else
            lua_pushvalue(L, given);
        check_subject(L, lua_pushfstring(L, "each of %s", what), -2);
        lua_pop(L, 1);
        lua_rawseti(L, given + 1, i);
    }
    lua_replace(L, given);
}

static carom_bounds check_bounds(lua_State *L) {
    int given = lua_gettop(L);
    if (!lua_istable(L, given) && strcmp(carom_lua_contents_of(L, given).kind, "bounds") != 0)
        carom_lua_fail_type(L, given, "bounds", "carom.bounds(min, max)");
    lua_getfield(L, given, "min");
    lua_getfield(L, given, "max");
    carom_bounds bounds = {carom_lua_check_vec(L, given + 1, "bounds.min"),
                           carom_lua_check_vec(L, given + 2, "bounds.max")};
    if (carom_smallest_part(carom_bounds_size(bounds)) < 0)
        carom_lua_fail(L, "bounds.min must not pass bounds.max");
    return bounds;
}

void carom_trial_check(lua_State *L, int index, const carom_gait *gait, carom_trial *trial) {
    static const char *const names[] = {"actor",  "keys", "reach", "avoid",  "state",
                                        "always", "cell", "ticks", "bounds", "seed",
                                        "params", "skip", NULL};
    if (!lua_istable(L, index)) carom_lua_fail_type(L, index, "the options", "a table");
    carom_lua_check_options(L, index, "explore", names);
    *trial = (carom_trial){.chosen = true, .source = carom_lua_source(L)};
    lua_newtable(L);
    int copy = lua_gettop(L);
    lua_getfield(L, index, "actor");
    check_subject(L, "actor", -1);
    lua_setfield(L, copy, "actor");
    for (const char *const *name = names + 2; name < names + 6; name++) {
        lua_getfield(L, index, *name);
        if (name < names + 4)
            copy_list(L, *name);
        else if (!lua_isnil(L, -1))
            carom_lua_check_function(L, -1, *name);
        lua_setfield(L, copy, *name);
    }
    lua_getfield(L, index, "keys");
    if (gait)
        trial->rules.gait = *gait;
    else
        read_keys(L, trial);
    if (carom_lua_push_option(L, index, "cell"))
        trial->rules.cell = carom_lua_check_range(L, -1, "cell", LEAST_CELL, CAROM_MAX_COORDINATE);
    if (carom_lua_push_option(L, index, "ticks"))
        trial->ticks = (uint64_t)carom_lua_check_integer(L, -1, "ticks", 1, LUA_MAXINTEGER);
    trial->rules.given_bounds = carom_lua_push_option(L, index, "bounds");
    if (trial->rules.given_bounds) trial->rules.bounds = check_bounds(L);
    lua_settop(L, copy);
}

/// The body of the test in a run that only lists it.
static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

static bool is_named(const char *wanted, const char *name) {
    return wanted && strcmp(wanted, name) == 0;
}

/// Its upvalue is `carom.test`.
static int declare(lua_State *L) {
    enum { NAME = 1, OPTIONS };
    static const char *const passed_on[] = {"seed", "params", "skip"};
    const double never = 1e15; // Seconds. The test plays only the input of a finding.
    carom_run *run = carom_run_of(L);
    if (run->set_up)
        carom_lua_fail(L, "declare explorations at the top level, not in a test or handler");
    const char *name = carom_lua_check_text(L, NAME, "the exploration's name");
    lua_settop(L, OPTIONS);
    carom_trial unused;
    bool plays = is_named(run->def.test, name);
    if ((plays || is_named(run->def.exploration, name)) && !run->trial->chosen)
        carom_trial_choose(L, OPTIONS, NULL);
    else
        carom_trial_check(L, OPTIONS, NULL, &unused);

    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, NAME);
    lua_newtable(L);
    lua_pushnumber(L, never);
    lua_setfield(L, -2, "timeout");
    for (size_t i = 0; i < CAROM_COUNT_OF(passed_on); i++) {
        lua_getfield(L, OPTIONS, passed_on[i]);
        lua_setfield(L, -2, passed_on[i]);
    }
    lua_pushcfunction(L, plays ? carom_load_playthrough : do_nothing);
    if (plays) {
        lua_call(L, 0, 2);
        lua_remove(L, -2);
    }
    size_t listed = run->tests.count;
    lua_call(L, 3, 0);
    if (run->tests.count > listed) run->tests.items[listed].explores = true;
    return 0;
}

void carom_open_explore(lua_State *L) {
    lua_getfield(L, -1, "test");
    lua_pushcclosure(L, declare, 1);
    lua_setfield(L, -2, "explore");
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, carom_load_playthrough);
    lua_setfield(L, -2, "carom.playthrough");
    lua_pop(L, 1);
}
