// `carom.model`. A model keeps each shape that it has given out, as a user value.
#include "script/values/model.h"

static const carom_lua_class model_class;

carom_model *carom_lua_check_model(lua_State *L, int index, const char *what) {
    return carom_lua_check_holder(L, index, &model_class, what, "a carom.model")->model;
}

carom_model **carom_lua_new_model(lua_State *L) {
    return &carom_lua_new_holder(L, &model_class, CAROM_VOLUME_COUNT)->model;
}

carom_model_options carom_lua_model_options(lua_State *L, int index) {
    static const char *const up_axes[] = {"y", "z", NULL};
    carom_model_options options = CAROM_MODEL_OPTIONS_DEFAULT;
    int top = lua_gettop(L);
    if (carom_lua_push_option(L, index, "scale"))
        options.scale = carom_lua_check_extent(L, -1, "scale");
    if (carom_lua_push_option(L, index, "up"))
        options.up = carom_lua_check_name(L, -1, "up axis", up_axes) ? CAROM_UP_Z : CAROM_UP_Y;
    lua_settop(L, top);
    return options;
}

void carom_lua_push_model(lua_State *L, int path, int options) {
    enum { BYTES_PER_TRIANGLE = 32 }; // Roughly, with its vertices.
    const carom_script *script = carom_script_of(L);
    static const char *const keys[] = {"scale", "up", NULL};
    carom_model_options chosen = CAROM_MODEL_OPTIONS_DEFAULT;
    if (options && carom_lua_check_options(L, options, "model", keys))
        chosen = carom_lua_model_options(L, options);
    const char *file = carom_lua_push_path(L, path, "the model's path");
    carom_model **model = carom_lua_new_model(L);

    carom_file_observer observer = carom_script_observer(script);
    carom_error error;
    carom_script_engine(script, true);
    carom_status status =
        carom_model_load(script->hooks.models, file, &chosen, &observer, model, &error);
    carom_script_engine(script, false);
    carom_lua_try(L, status, &error);
    lua_remove(L, -2);
    const carom_model_info *info = carom_model_describe(*model);
    if (info->warning) carom_script_warn(script, info->warning);
    carom_lua_charge_collector(L, info->triangle_count * BYTES_PER_TRIANGLE);
}

void carom_lua_push_model_shape(lua_State *L, int index, carom_volume volume) {
    index = lua_absindex(L, index);
    carom_model *model = carom_lua_check_model(L, index, "model");
    if (lua_getiuservalue(L, index, (int)volume + 1) != LUA_TNIL) return;
    lua_pop(L, 1);

    const carom_script *script = carom_script_of(L);
    carom_shape **owned = carom_lua_new_shape(L), *lent = NULL;
    carom_error error;
    carom_script_engine(script, true);
    carom_status status = carom_model_shape(model, volume, &lent, &error);
    carom_script_engine(script, false);
    carom_lua_try(L, status, &error);
    *owned = carom_shape_retain(lent);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, index, (int)volume + 1);
}

static int load(lua_State *L) {
    lua_settop(L, 2);
    carom_lua_push_model(L, 1, 2);
    return 1;
}

static int shape(lua_State *L) {
    carom_lua_check_self(L, &model_class);
    int volume = carom_lua_check_name(L, 2, "kind of shape", carom_volume_names);
    carom_lua_push_model_shape(L, 1, (carom_volume)volume);
    return 1;
}

static const carom_model_info *info_of(lua_State *L) {
    return carom_model_describe(carom_lua_check_model(L, 1, "model"));
}

CAROM_LUA_GETTER(get_bounds) {
    carom_lua_push_bounds(L, info_of(L)->bounds);
}

CAROM_LUA_GETTER(get_sphere) {
    carom_lua_push_sphere(L, carom_model_sphere(carom_lua_check_model(L, 1, "model")));
}

CAROM_LUA_GETTER(get_triangle_count) {
    lua_pushinteger(L, (lua_Integer)info_of(L)->triangle_count);
}

static int to_text(lua_State *L) {
    lua_pushfstring(L, "model %s", info_of(L)->path);
    return 1;
}

static const carom_lua_field fields[] = {
    {"bounds", .get = get_bounds},
    {"sphere", .get = get_sphere},
    {"triangle_count", .get = get_triangle_count},
    {0},
};

static const carom_lua_class model_class = {
    .name = "model",
    .noun = "a model",
    .members.fields = fields,
    .members.methods = (const luaL_Reg[]){{"shape", shape}, {0}},
    .metamethods =
        (const luaL_Reg[]){{"__gc", carom_lua_collect_holder}, {"__tostring", to_text}, {0}},
};

void carom_lua_open_model(lua_State *L) {
    carom_lua_define(L, &model_class);
    lua_pushcfunction(L, load);
    lua_setfield(L, -2, "model");
}
