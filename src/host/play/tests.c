// `carom.test`. A run only lists the tests declared, but for the one that it is to play.
#include "host/api/api.h"
#include "host/play/play.h"
#include <string.h>

enum { NAME = 1, OPTIONS, BODY }; // Places on the stack.
#define LINES lua_upvalueindex(1) ///< From each name to the line that declared it.

static const double default_timeout = 60;
static const lua_Integer most_seeds = 1000000;

/// Adds the names and values of the table on top of the stack to `params`.
static void read_params(lua_State *L, carom_buffer *params) {
    if (!lua_istable(L, -1)) carom_lua_fail_type(L, -1, "params", "a table of names and values");
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            carom_lua_fail_type(L, -2, "a param's name", "a string");
        const char *name = carom_lua_check_text(L, -2, "a param's name");
        carom_buffer_format(params, "%s%c", name, '\0');
        if (lua_isinteger(L, -1))
            carom_buffer_format(params, LUA_INTEGER_FMT, lua_tointeger(L, -1));
        else if (lua_type(L, -1) == LUA_TNUMBER)
            carom_buffer_add(params, carom_number_exact(carom_lua_check_number(L, -1, name)).text);
        else if (lua_isboolean(L, -1))
            carom_buffer_add(params, lua_toboolean(L, -1) ? "true" : "false");
        else if (lua_type(L, -1) == LUA_TSTRING)
            carom_buffer_add(params, carom_lua_check_text(L, -1, name));
        else
            carom_lua_fail_type(L, -1, name, "a number, a boolean or a string");
        carom_buffer_add_bytes(params, "", 1);
    }
}

/// Leaves the params in the run's scratch text. Returns the reason to skip the test, or NULL.
static const char *read_options(lua_State *L, carom_test_info *test, double *timeout) {
    static const char *const names[] = {"seeds", "seed", "timeout", "params", "skip", NULL};
    carom_buffer *params = &carom_run_of(L)->scratch;
    carom_buffer_clear(params);
    if (!carom_lua_check_options(L, OPTIONS, "test", names)) return NULL;
    if (carom_lua_push_option(L, OPTIONS, "seeds"))
        test->seeds = (uint32_t)carom_lua_check_integer(L, -1, "seeds", 1, most_seeds);
    test->has_seed = carom_lua_push_option(L, OPTIONS, "seed");
    if (test->has_seed)
        test->seed = carom_lua_check_integer(L, -1, "seed", -CAROM_MAX_SEED, CAROM_MAX_SEED);
    if (carom_lua_push_option(L, OPTIONS, "timeout"))
        *timeout = carom_lua_check_range(L, -1, "timeout", 0, INFINITY);
    if (carom_lua_push_option(L, OPTIONS, "params")) read_params(L, params);
    if (!carom_lua_push_option(L, OPTIONS, "skip") || !lua_toboolean(L, -1)) return NULL;
    return lua_isboolean(L, -1) ? "no reason given" : carom_lua_check_text(L, -1, "skip");
}

static void list(lua_State *L, carom_test_info test, const char *name, const char *skip) {
    carom_run *run = carom_run_of(L);
    test.name = strdup(name);
    test.skip = skip ? strdup(skip) : NULL;
    carom_buffer_add_bytes(&test.params, run->scratch.bytes, run->scratch.length);
    if (test.name && (test.skip || !skip) && !test.params.failed && !run->scratch.failed &&
        CAROM_APPEND(NULL, &run->tests, test))
        return;
    carom_test_info_free(&test);
    carom_lua_fail(L, "out of memory");
}

static int declare(lua_State *L) {
    carom_run *run = carom_run_of(L);
    if (run->set_up) carom_lua_fail(L, "declare tests at the top level, not in a test or handler");
    const char *name = carom_lua_check_text(L, NAME, "the test's name");
    if (lua_isfunction(L, OPTIONS) && lua_gettop(L) > OPTIONS)
        carom_lua_fail(L, "a test's options go before its function");
    if (lua_isfunction(L, OPTIONS)) {
        lua_pushnil(L);
        lua_insert(L, OPTIONS);
    }
    carom_lua_check_function(L, BODY, "the test's body");
    // A run that plays a test follows one that has checked them all.
    if (run->def.test && (run->test->found || strcmp(name, run->def.test) != 0)) return 0;

    carom_test_info test = {.line = carom_lua_source(L).line, .seeds = 1};
    double timeout = default_timeout;
    const char *skip = read_options(L, &test, &timeout);
    if (run->def.test) {
        carom_play_choose(L, BODY, timeout);
        return 0;
    }
    if (lua_getfield(L, LINES, name) != LUA_TNIL)
        carom_lua_fail(L, "there is already a test named '%s', at line %d", name,
                       (int)lua_tointeger(L, -1));
    lua_pushinteger(L, test.line);
    lua_setfield(L, LINES, name);
    list(L, test, name, skip);
    return 0;
}

void carom_open_tests(lua_State *L) {
    lua_newtable(L);
    lua_pushcclosure(L, declare, 1);
    lua_setfield(L, -2, "test");
}
