// `carom.param`: a value that a setting, a slider or a test's options may override.
#include "host/api/state.h"
#include "host/state/names.h"
#include <string.h>

enum { NAME = 1, DEFAULT, OPTIONS, VALUE }; // Places on the stack.

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

/// The name that follows `name`, or if that is NULL the first, among the params of the run's test.
static const char *next_test_param(const carom_run *run, const char *name) {
    if (!run->def.declared) return NULL;
    const carom_buffer *params = &run->def.declared->params;
    name = name ? after(after(name)) : params->bytes;
    return name && name < params->bytes + params->length ? name : NULL;
}

static const char *test_setting(const carom_run *run, const char *name) {
    for (const char *set = next_test_param(run, NULL); set; set = next_test_param(run, set))
        if (strcmp(set, name) == 0) return after(set);
    return NULL;
}

const char *carom_run_setting(const carom_run *run, const char *name) {
    const char *text = test_setting(run, name);
    for (size_t i = run->def.setting_count; !text && i-- > 0;)
        if (strcmp(run->def.settings[i].name, name) == 0) text = run->def.settings[i].text;
    return text;
}

static bool is_declared(const carom_run *run, const char *name) {
    for (size_t i = 0; i < run->api->params.count; i++)
        if (strcmp(run->api->params.items[i].name, name) == 0) return true;
    return false;
}

static carom_frame_param read_declaration(lua_State *L) {
    static const char *const names[] = {"min", "max", NULL};
    carom_frame_param param = {.min = -INFINITY, .max = INFINITY};
    param.name = carom_lua_check_text(L, NAME, "the param's name");
    if (carom_lua_check_options(L, OPTIONS, "param", names)) {
        if (carom_lua_push_option(L, OPTIONS, "min"))
            param.min = carom_lua_check_number(L, -1, "min");
        if (carom_lua_push_option(L, OPTIONS, "max"))
            param.max = carom_lua_check_range(L, -1, "max", param.min, INFINITY);
    }
    if (lua_type(L, DEFAULT) == LUA_TNUMBER) {
        param.initial = carom_lua_check_range(L, DEFAULT, param.name, param.min, param.max);
        param.whole = lua_isinteger(L, DEFAULT);
    } else if (lua_isboolean(L, DEFAULT)) {
        param.kind = CAROM_PARAM_BOOLEAN;
        param.initial = lua_toboolean(L, DEFAULT);
    } else if (lua_type(L, DEFAULT) == LUA_TSTRING) {
        param.kind = CAROM_PARAM_TEXT;
    } else {
        carom_lua_fail_type(L, DEFAULT, "a param's default", "a number, a boolean or a string");
    }
    return param;
}

/// Pushes the value that `text` stands for. If there is none, returns what it must be instead.
static const char *push_setting(lua_State *L, const carom_frame_param *param, const char *text) {
    if (param->kind == CAROM_PARAM_TEXT) {
        lua_pushstring(L, text);
        return NULL;
    }
    if (param->kind == CAROM_PARAM_BOOLEAN) {
        bool truth = strcmp(text, "true") == 0;
        lua_pushboolean(L, truth);
        return truth || strcmp(text, "false") == 0 ? NULL : "true or false";
    }
    if (!lua_stringtonumber(L, text) || !isfinite(lua_tonumber(L, -1))) return "a finite number";
    double value = lua_tonumber(L, -1);
    if (value < param->min || value > param->max) {
        carom_buffer *limit = &carom_run_of(L)->scratch;
        carom_buffer_clear(limit);
        carom_buffer_format(limit, "at %s %.14g", value < param->min ? "least" : "most",
                            value < param->min ? param->min : param->max);
        return carom_buffer_string(limit);
    }
    int exact = 0;
    lua_Integer whole = lua_tointegerx(L, -1, &exact);
    lua_pop(L, 1);
    if (param->whole && exact)
        lua_pushinteger(L, whole);
    else
        lua_pushnumber(L, value);
    return NULL;
}

static void declare(lua_State *L, carom_run *run, carom_frame_param param) {
    param.value = lua_isboolean(L, VALUE) ? lua_toboolean(L, VALUE) : param.initial;
    if (param.kind == CAROM_PARAM_NUMBER) param.value = lua_tonumber(L, VALUE);
    carom_arena *texts = &run->api->texts;
    param.name = carom_arena_text(texts, param.name);
    param.text =
        param.kind == CAROM_PARAM_TEXT ? carom_arena_text(texts, lua_tostring(L, VALUE)) : "";
    if (texts->failed || !CAROM_APPEND(NULL, &run->api->params, param))
        carom_lua_fail(L, "out of memory");
}

static int param(lua_State *L) {
    carom_run *run = carom_run_of(L);
    carom_frame_param declared = read_declaration(L);
    lua_settop(L, OPTIONS);
    const char *setting = carom_run_setting(run, declared.name);
    const char *wanted = setting ? push_setting(L, &declared, setting) : NULL;
    if (wanted) {
        run->wrong_call = !test_setting(run, declared.name);
        carom_run_halt(L, lua_pushfstring(L, "param '%s' is set to '%s'; it must be %s",
                                          declared.name, setting, wanted));
    }
    if (!setting) lua_pushvalue(L, DEFAULT);
    if (!is_declared(run, declared.name)) declare(L, run, declared);
    return 1;
}

void carom_open_params(lua_State *L) {
    lua_pushcfunction(L, param);
    lua_setfield(L, -2, "param");
}

bool carom_param_is_stray(const carom_run *run, const char *name, carom_buffer *text) {
    if (is_declared(run, name)) return false;
    carom_buffer_format(text, "%s has no param '%s'", run->def.script, name);
    _Static_assert(offsetof(carom_frame_param, name) == 0, "the list is read as one of names");
    carom_suggest(text, name, run->api->params.items, run->api->params.count,
                  sizeof *run->api->params.items);
    return true;
}

bool carom_find_stray_test_param(const carom_run *run, carom_buffer *text) {
    for (const char *set = next_test_param(run, NULL); set; set = next_test_param(run, set))
        if (carom_param_is_stray(run, set, text)) return true;
    return false;
}
