// A level becomes a list of tables, `each` sees them all, and only then is anything spawned.
#include "script/level/load.h"
#include "model/level.h"
#include "script/actor/fields.h"
#include "script/values/model.h"

enum { WORLD = 1, PATH, OPTIONS, EACH, LIST }; // Places on the stack. LIST has fields, node, ...
enum { BYTES_PER_PIECE = 64 };                 // Roughly, for a triangle or a part.

/// A whole number is an integer, so that it prints as it was written.
static void push_json(lua_State *L, json_t *value) {
    carom_lua_reserve(L, 3);
    if (json_is_object(value) || json_is_array(value)) {
        lua_createtable(L, (int)json_array_size(value), (int)json_object_size(value));
        for (size_t i = 0; i < json_array_size(value); i++) {
            push_json(L, json_array_get(value, i));
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            lua_pushlstring(L, json_object_iter_key(at), json_object_iter_key_len(at));
            push_json(L, json_object_iter_value(at));
            lua_rawset(L, -3);
        }
    } else if (json_is_string(value)) {
        lua_pushlstring(L, json_string_value(value), json_string_length(value));
    } else if (json_is_number(value)) {
        double number = json_number_value(value);
        if (number == floor(number) && fabs(number) <= 0x1p53)
            lua_pushinteger(L, (lua_Integer)number);
        else
            lua_pushnumber(L, number);
    } else if (json_is_boolean(value)) {
        lua_pushboolean(L, json_is_true(value));
    } else {
        lua_pushnil(L);
    }
}

/// Sets `shape` or `model` to the one value that `made` keeps for it, so that instances are equal.
static void put_shared(lua_State *L, int made, carom_shape *shape, carom_model *model) {
    const void *key = shape ? (const void *)shape : model;
    if (!key) return;
    if (lua_rawgetp(L, made, key) == LUA_TNIL) {
        lua_pop(L, 1);
        if (shape) {
            carom_shape **held = carom_lua_new_shape(L);
            *held = carom_shape_retain(shape);
        } else {
            carom_model **held = carom_lua_new_model(L);
            *held = carom_model_retain(model);
        }
        const carom_shape_info *info = shape ? carom_shape_describe(shape) : NULL;
        size_t pieces = info ? info->triangle_count + info->part_count
                             : carom_model_describe(model)->triangle_count;
        carom_lua_charge_collector(L, pieces * BYTES_PER_PIECE);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, made, key);
    }
    lua_setfield(L, -2, shape ? "shape" : "model");
}

static void put_flag(lua_State *L, const char *key, bool flag) {
    lua_pushboolean(L, flag);
    lua_setfield(L, -2, key);
}

static void push_fields(lua_State *L, int made, const carom_level_actor *actor) {
    lua_createtable(L, 0, 8);
    carom_lua_put_text(L, "name", actor->name);
    carom_lua_put_text(L, "type", "static");
    carom_lua_put_text(L, "material", actor->material);
    carom_lua_put_text(L, "collision", carom_level_collision_name(actor));
    carom_lua_put_vec(L, "position", actor->transform.position);
    carom_lua_put_vec(L, "scale", actor->transform.scale);
    carom_lua_push_quat(L, actor->transform.rotation);
    lua_setfield(L, -2, "rotation");
    put_shared(L, made, actor->shape, NULL);
    put_shared(L, made, NULL, actor->model);
    if (actor->model && !actor->shape) put_flag(L, "shape", false);
    if (actor->hidden) put_flag(L, "visible", false);
    if (actor->color.alpha > 0) {
        carom_lua_put_text(
            L, "color",
            carom_format("#%02x%02x%02x", actor->color.red, actor->color.green, actor->color.blue)
                .text);
    }
    if (actor->data) {
        push_json(L, actor->data);
        lua_setfield(L, -2, "data");
    }
}

/// Takes a `carom_level_info`, and returns the LIST.
static int list_actors(lua_State *L) {
    static const char *const names[] = {"class", "parent", "id", NULL};
    enum { MADE = 2 };
    const carom_level_info *level = lua_touserdata(L, 1);
    for (size_t i = 0; i < level->warning_count; i++)
        carom_script_warn(carom_script_of(L), level->warnings[i]);
    lua_newtable(L);
    lua_createtable(L, 2 * (int)level->actor_count, 0);
    for (size_t i = 0; i < level->actor_count; i++) {
        const carom_level_actor *actor = &level->actors[i];
        push_fields(L, MADE, actor);
        lua_rawseti(L, -2, 2 * (lua_Integer)i + 1);
        carom_lua_push_record(L, "node", names);
        carom_lua_put_text(L, "class", actor->class_name);
        carom_lua_put_text(L, "parent", actor->parent);
        if (actor->id) carom_lua_put_integer(L, "id", actor->id);
        lua_rawseti(L, -2, 2 * (lua_Integer)i + 2);
    }
    return 1;
}

static void push_list(lua_State *L, const carom_script *script) {
    carom_model_options options = carom_lua_model_options(L, OPTIONS);
    const char *path = carom_lua_push_path(L, PATH, "the level's path");
    lua_replace(L, PATH);
    carom_file_observer observer = carom_script_observer(script);
    carom_level *level = NULL;
    carom_error error;
    if (script->hooks.making) script->hooks.making(script->hooks.context, L);
    carom_script_engine(script, true);
    carom_status status =
        carom_level_load(script->hooks.models, path, &options, &observer, &level, &error);
    carom_script_engine(script, false);
    carom_lua_try(L, status, &error);
    lua_pushcfunction(L, list_actors);
    lua_pushlightuserdata(L, (void *)carom_level_describe(level));
    bool listed = lua_pcall(L, 1, 1, 0) == LUA_OK;
    carom_level_release(level);
    if (!listed) lua_error(L);
}

static bool is_ignored(lua_State *L, int fields) {
    bool ignored = lua_getfield(L, fields, "collision") == LUA_TSTRING &&
                   strcmp(lua_tostring(L, -1), "ignore") == 0;
    lua_pop(L, 1);
    return ignored;
}

static bool is_false(lua_State *L, int index) {
    return lua_isboolean(L, index) && !lua_toboolean(L, index);
}

/// Puts false in place of the fields at `place` if `each` leaves that actor out.
static void offer(lua_State *L, lua_Integer place) {
    enum { FIELDS = LIST + 1 };
    lua_rawgeti(L, LIST, place);
    if (lua_getfield(L, FIELDS, "data") == LUA_TNIL) {
        lua_newtable(L);
        lua_setfield(L, FIELDS, "data");
    }
    lua_getfield(L, FIELDS, "shape");
    bool looks_only = is_false(L, -1);
    lua_pushvalue(L, EACH);
    lua_pushvalue(L, FIELDS);
    lua_rawgeti(L, LIST, place + 1);
    lua_call(L, 2, 1);
    if (is_false(L, -1)) lua_rawseti(L, LIST, place);
    // What was only looks, and is now to collide, takes its shape from its model.
    lua_getfield(L, FIELDS, "shape");
    if (looks_only && is_false(L, -1) && !is_ignored(L, FIELDS)) {
        lua_pushnil(L);
        lua_setfield(L, FIELDS, "shape");
    }
    lua_settop(L, LIST);
}

/// Takes the world, the LIST, and a table with room for the actors.
static int spawn_all(lua_State *L) {
    lua_Integer count = 0, length = (lua_Integer)lua_rawlen(L, 2);
    for (lua_Integer place = 1; place < length; place += 2, lua_settop(L, 3)) {
        lua_pushcfunction(L, carom_lua_spawn);
        lua_pushvalue(L, 1);
        if (lua_rawgeti(L, 2, place) != LUA_TTABLE) continue;
        lua_call(L, 2, 1);
        ((carom_lua_actor *)lua_touserdata(L, -1))->looks.data_unread = true;
        lua_rawseti(L, 3, ++count);
    }
    return 0;
}

static void destroy_all(lua_State *L, int actors) {
    for (lua_Integer i = 1; lua_rawgeti(L, actors, i) != LUA_TNIL; i++) {
        lua_getfield(L, -1, "destroy");
        lua_insert(L, -2);
        lua_call(L, 1, 0);
    }
    lua_pop(L, 1);
}

int carom_lua_load(lua_State *L) {
    static const char *const keys[] = {"scale", "up", "each", NULL};
    const carom_script *script = carom_lua_check_world(L)->script;
    lua_settop(L, OPTIONS);
    carom_lua_check_options(L, OPTIONS, "load", keys);
    if (carom_lua_push_option(L, OPTIONS, "each")) carom_lua_check_function(L, EACH, "each");
    lua_settop(L, EACH);
    push_list(L, script);
    lua_Integer length = (lua_Integer)lua_rawlen(L, LIST);
    for (lua_Integer place = 1; place < length && !lua_isnil(L, EACH); place += 2) offer(L, place);

    lua_createtable(L, (int)(length / 2), 0);
    int actors = lua_gettop(L);
    lua_pushcfunction(L, spawn_all);
    lua_pushvalue(L, WORLD);
    lua_pushvalue(L, LIST);
    lua_pushvalue(L, actors);
    if (lua_pcall(L, 3, 0, 0) == LUA_OK) return 1;
    destroy_all(L, actors);
    return lua_error(L);
}
