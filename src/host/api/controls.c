// `carom.input`.
#include "host/api/api.h"
#include <string.h>

uint32_t carom_controls_check_key(lua_State *L, int index) {
    const char *name = carom_lua_check_text(L, index, "key");
    uint32_t key = carom_key_find(name);
    if (key != CAROM_NO_KEY) {
        carom_run_of(L)->controls.asked[key] = true;
        return key;
    }
    if (strcmp(name, "enter") == 0)
        carom_lua_fail(L, "unknown key 'enter'; did you mean 'return'?");
    carom_lua_fail_name(L, "key", name, carom_key_names);
}

static int push_member(lua_State *L, const bool *keys) {
    lua_pushboolean(L, keys[carom_controls_check_key(L, 1)]);
    return 1;
}

static int down(lua_State *L) {
    return push_member(L, carom_run_of(L)->controls.down);
}

static int pressed(lua_State *L) {
    return push_member(L, carom_run_of(L)->controls.pressed);
}

static int released(lua_State *L) {
    return push_member(L, carom_run_of(L)->controls.released);
}

static int axis(lua_State *L) {
    const bool *held = carom_run_of(L)->controls.down;
    int negative = held[carom_controls_check_key(L, 1)];
    lua_pushinteger(L, held[carom_controls_check_key(L, 2)] - negative);
    return 1;
}

static int ray(lua_State *L) {
    // With no pointer, a ray that can still be cast: far overhead, and heading away.
    const double overhead = CAROM_MAX_COORDINATE / 2;
    carom_controls *controls = &carom_run_of(L)->controls;
    controls->ray_read = true;
    carom_lua_push_vec(L, controls->has_ray ? controls->from : (carom_vec){0, overhead, 0});
    carom_lua_push_vec(L, controls->has_ray ? controls->to : (carom_vec){0, overhead + 1, 0});
    return 2;
}

static int mouse(lua_State *L) {
    carom_controls *controls = &carom_run_of(L)->controls;
    controls->uses_mouse = true;
    lua_pushnumber(L, controls->dx);
    lua_pushnumber(L, controls->dy);
    return 2;
}

void carom_open_input(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"down", down}, {"pressed", pressed}, {"released", released},
        {"axis", axis}, {"ray", ray},         {"mouse", mouse},
        {NULL, NULL}};
    luaL_newlib(L, functions);
    carom_lua_hint_missing_keys(L, -1, "carom.input function");
    lua_setfield(L, -2, "input");
}
