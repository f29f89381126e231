// An actor's fields: one for each of the core's, and the module's own. A setter only checks its
// value and notes it in a draft.
#include "script/actor/fields.h"
#include "base/memory.h"
#include "carom/field.h"
#include <string.h>

#define SETTER(name)                                                                               \
    static void name(lua_State *L, int index, void *target,                                        \
                     __attribute__((unused)) const carom_lua_field *field)

static carom_actor_def *def_in(void *draft) {
    return &((carom_lua_draft *)draft)->def;
}

static carom_looks *looks_in(void *draft) {
    return &((carom_lua_draft *)draft)->looks;
}

static carom_looks *looks_of(void *actor) {
    return &((carom_lua_actor *)actor)->looks;
}

/// Has the field read back as the value at `index`. Its `offset` is its slot.
static void hold(lua_State *L, int index, void *draft, const carom_lua_field *field) {
    ((carom_lua_draft *)draft)->values[field->offset] = lua_absindex(L, index);
}

/// Replaces a table with a copy, so that changing one in a script never half changes an actor.
static void copy_table(lua_State *L, int index) {
    if (!lua_istable(L, index)) return;
    index = lua_absindex(L, index);
    lua_createtable(L, (int)lua_rawlen(L, index), 0);
    for (lua_pushnil(L); lua_next(L, index);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
    lua_replace(L, index);
}

CAROM_LUA_GETTER(get_held) {
    carom_lua_push_slot(L, 1, (carom_lua_slot)field->offset);
    copy_table(L, -1);
}

/// The member of a def that a field of the core's stands for.
#define MEMBER(type, def) (*(type *)(void *)((char *)(def) + field->offset))

/// Defines the getter and setter for one kind of the core's fields. `value` is the member.
#define ACCESSORS(kind, type, push, check)                                                         \
    CAROM_LUA_GETTER(get_##kind) {                                                                 \
        carom_actor_def def;                                                                       \
        carom_lua_read_def(L, self, &def);                                                         \
        type value = MEMBER(type, &def);                                                           \
        push;                                                                                      \
    }                                                                                              \
    SETTER(set_##kind) {                                                                           \
        MEMBER(type, def_in(target)) = check;                                                      \
    }

ACCESSORS(flag, bool, lua_pushboolean(L, value), carom_lua_check_boolean(L, index, field->name))
ACCESSORS(choice, uint32_t, lua_pushstring(L, field->choices[value]),
          (uint32_t)carom_lua_check_name(L, index, field->name, field->choices))
ACCESSORS(number, double, lua_pushnumber(L, value), carom_lua_check_number(L, index, field->name))
ACCESSORS(unlimited, double, isinf(value) ? lua_pushnil(L) : lua_pushnumber(L, value),
          lua_isnil(L, index) ? INFINITY : carom_lua_check_number(L, index, field->name))
ACCESSORS(vec, carom_vec, carom_lua_give_vec(L, value), carom_lua_check_vec(L, index, field->name))
ACCESSORS(rotation, carom_quat, carom_lua_push_quat(L, value),
          carom_lua_check_rotation(L, index, field->name))
// The world owns the text.
ACCESSORS(text, const char *,
          lua_pushstring(L, ((carom_lua_actor *)self)->world->core ? value : NULL),
          lua_isnil(L, index) ? NULL : carom_lua_check_text(L, index, field->name))
// The first choice is nil to a script.
ACCESSORS(optional, uint32_t, lua_pushstring(L, value ? field->choices[value] : NULL),
          lua_toboolean(L, index)
              ? 1 + (uint32_t)carom_lua_check_name(L, index, field->name, field->choices + 1)
              : 0)

CAROM_LUA_GETTER(get_name) {
    if (lua_getiuservalue(L, 1, CAROM_SLOT_NAME) == LUA_TNIL)
        lua_pushstring(L, looks_of(self)->name);
}

SETTER(set_name) {
    looks_in(target)->name = lua_isnil(L, index) ? NULL : carom_lua_check_text(L, index, "name");
    hold(L, index, target, field);
}

/// `false` is how a spawn says that a model is for looks alone.
SETTER(set_shape) {
    bool none = !lua_toboolean(L, index);
    def_in(target)->shape = none ? NULL : carom_lua_check_shape(L, index, "shape");
    if (none) lua_pushnil(L);
    hold(L, none ? -1 : index, target, field);
}

SETTER(set_model) {
    if (lua_type(L, index) == LUA_TSTRING) {
        carom_lua_push_model(L, index, 0);
        lua_replace(L, index);
    }
    looks_in(target)->model = lua_isnil(L, index) ? NULL : carom_lua_check_model(L, index, "model");
    hold(L, index, target, field);
}

SETTER(set_color) {
    carom_looks *looks = looks_in(target);
    looks->has_color = !lua_isnil(L, index);
    if (looks->has_color) looks->color = carom_lua_check_color(L, index, "color");
    copy_table(L, index);
    hold(L, index, target, field);
}

CAROM_LUA_GETTER(get_visible) {
    lua_pushboolean(L, looks_of(self)->visible);
}

SETTER(set_visible) {
    looks_in(target)->visible = carom_lua_check_boolean(L, index, "visible");
}

SETTER(set_scale) {
    def_in(target)->scale = carom_lua_check_extent(L, index, "scale");
}

SETTER(set_spin) {
    def_in(target)->spin = carom_lua_check_xyz(L, index, "spin");
}

static const carom_lua_world *world_in(lua_State *L, const void *draft) {
    return lua_touserdata(L, ((const carom_lua_draft *)draft)->world);
}

SETTER(set_ignore) {
    if (!lua_isnil(L, index))
        def_in(target)->ignore = carom_lua_push_handles(L, index, "ignore", world_in(L, target));
    copy_table(L, index);
    hold(L, index, target, field);
}

CAROM_LUA_GETTER(get_one_way) {
    carom_vec direction = carom_lua_def_of(L, self).one_way;
    if (carom_is_zero(direction))
        lua_pushnil(L);
    else
        carom_lua_give_vec(L, direction);
}

SETTER(set_one_way) {
    if (lua_isnil(L, index)) return;
    def_in(target)->one_way = carom_lua_check_vec(L, index, "one_way");
    if (carom_is_zero(def_in(target)->one_way))
        carom_lua_fail(L,
                       "one_way is zero; it must be a direction, or nil to block from all sides");
}

SETTER(set_parent) {
    hold(L, index, target, field);
    if (lua_isnil(L, index)) return;
    carom_lua_actor *parent = carom_lua_check_actor_in(L, index, "parent", world_in(L, target));
    carom_lua_check_present(L, index, "give a child to");
    def_in(target)->parent = parent->looks.actor;
}

/// Most actors never use theirs, so it is made on first sight.
CAROM_LUA_GETTER(get_data) {
    looks_of(self)->data_unread = false;
    if (lua_getiuservalue(L, 1, CAROM_SLOT_DATA) != LUA_TNIL) return;
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, CAROM_SLOT_DATA);
    looks_of(self)->has_data = true;
    carom_lua_note_change(self, CAROM_CHANGED_DATA);
}

SETTER(set_data) {
    if (!lua_istable(L, index)) carom_lua_fail_type(L, index, "data", "a table");
    looks_in(target)->has_data = true;
    looks_in(target)->data_unread = false;
    hold(L, index, target, field);
}

CAROM_LUA_GETTER(get_id) {
    lua_pushinteger(L, (lua_Integer)looks_of(self)->id);
}

CAROM_LUA_GETTER(get_alive) {
    const carom_lua_actor *actor = self;
    const carom_world *core = actor->world->core;
    lua_pushboolean(L, core && carom_actor_alive(core, actor->looks.actor));
}

CAROM_LUA_GETTER(get_bounds) {
    carom_lua_push_bounds(L, carom_lua_state_of(L, self).bounds);
}

/// What the actor's shape is made of; for a pivot, a point.
static const carom_shape_info *shape_of(lua_State *L) {
    static const carom_shape_info point = {.kind = CAROM_SHAPE_SPHERE};
    if (lua_getiuservalue(L, 1, CAROM_SLOT_SHAPE) == LUA_TNIL) return &point;
    return carom_shape_describe(carom_lua_check_shape(L, -1, "shape"));
}

CAROM_LUA_GETTER(get_corners) {
    const carom_shape_info *shape = shape_of(L);
    carom_vec corners[8];
    if (shape->part_count == 1) { // As a box fitted to a model is: the part's own box is tighter.
        const carom_part *part = shape->parts;
        carom_transform placed = {part->position, part->rotation, {1, 1, 1}};
        carom_bounds_corners(carom_shape_describe(part->shape)->bounds, &placed, corners);
    } else {
        carom_bounds_corners(shape->bounds, NULL, corners);
    }
    carom_transform transform = carom_lua_state_of(L, self).transform;
    for (int i = 0; i < 8; i++) corners[i] = carom_transform_point(&transform, corners[i]);
    carom_lua_push_corners(L, corners);
}

CAROM_LUA_GETTER(get_sphere) {
    const carom_shape_info *shape = shape_of(L);
    carom_actor_state state = carom_lua_state_of(L, self);
    carom_vec scale = state.transform.scale;
    double stretch = fmax(fabs(scale.x), fmax(fabs(scale.y), fabs(scale.z)));
    carom_sphere sphere = {carom_transform_point(&state.transform, shape->sphere.center),
                           shape->sphere.radius * stretch};
    if (shape->kind == CAROM_SHAPE_BOX)
        sphere.radius =
            carom_length(carom_mul(carom_sub(shape->bounds.max, shape->bounds.min), scale)) / 2;
    if (shape->kind == CAROM_SHAPE_AABB)
        sphere.radius = carom_distance(state.bounds.min, state.bounds.max) / 2;
    carom_lua_push_sphere(L, sphere);
}

CAROM_LUA_GETTER(get_world_position) {
    carom_lua_give_vec(L, carom_lua_state_of(L, self).transform.position);
}

CAROM_LUA_GETTER(get_world_rotation) {
    carom_lua_push_quat(L, carom_lua_state_of(L, self).transform.rotation);
}

enum { FORWARD, RIGHT, UP };

CAROM_LUA_GETTER(get_axis) {
    static const carom_vec axes[] = {[FORWARD] = {0, 0, -1}, [RIGHT] = {1, 0, 0}, [UP] = {0, 1, 0}};
    carom_quat rotation = carom_lua_state_of(L, self).transform.rotation;
    carom_lua_give_vec(L, carom_quat_rotate(rotation, axes[field->offset]));
}

CAROM_LUA_GETTER(get_ground) {
    if (((const carom_lua_actor *)self)->gone) {
        carom_lua_push_slot(L, 1, CAROM_SLOT_GROUND);
        return;
    }
    carom_actor ground = carom_lua_state_of(L, self).ground;
    lua_getiuservalue(L, 1, CAROM_SLOT_WORLD);
    carom_lua_push_actor(L, lua_gettop(L), ground);
}

CAROM_LUA_GETTER(get_ground_normal) {
    carom_actor_state state = carom_lua_state_of(L, self);
    if (carom_actor_is_null(state.ground))
        lua_pushnil(L);
    else
        carom_lua_give_vec(L, state.ground_normal);
}

CAROM_LUA_GETTER(get_ground_material) {
    const carom_lua_actor *actor = self;
    if (actor->gone || !actor->world->core)
        carom_lua_push_slot(L, 1, CAROM_SLOT_GROUND_MATERIAL);
    else
        lua_pushstring(L, carom_lua_state_of(L, actor).ground_material);
}

/// The core's fields that need more than their kind's getter and setter.
static const carom_lua_field special[] = {
    {"shape", get_held, set_shape, .offset = CAROM_SLOT_SHAPE},
    {"scale", get_vec, set_scale, .offset = offsetof(carom_actor_def, scale)},
    {"spin", get_vec, set_spin, .offset = offsetof(carom_actor_def, spin)},
    {"layer", carom_lua_get_layer, .set = carom_lua_set_layer},
    {"collision", carom_lua_get_collision, .set = carom_lua_set_collision},
    {"ignore", get_held, set_ignore, .offset = CAROM_SLOT_IGNORE},
    {"movement", carom_lua_get_movement, .set = carom_lua_set_movement},
    {"lock", get_optional, set_optional, .offset = offsetof(carom_actor_def, lock)},
    {"one_way", get_one_way, .set = set_one_way},
    {"parent", get_held, set_parent, .offset = CAROM_SLOT_PARENT},
};

static const carom_lua_field name_field = {"name", get_name, set_name, CAROM_SLOT_NAME,
                                           .bits = CAROM_CHANGED_NAME};

static const carom_lua_field look_fields[] = {
    {"model", get_held, set_model, CAROM_SLOT_MODEL, .bits = CAROM_CHANGED_LOOKS},
    {"color", get_held, set_color, CAROM_SLOT_COLOR, .bits = CAROM_CHANGED_LOOKS},
    {"visible", get_visible, set_visible, .bits = CAROM_CHANGED_LOOKS},
};

static const carom_lua_field last_fields[] = {
    {"data", get_data, set_data, CAROM_SLOT_DATA, .bits = CAROM_CHANGED_DATA},
    {"id", .get = get_id},
    {"alive", .get = get_alive},
    {"bounds", .get = get_bounds},
    {"corners", .get = get_corners},
    {"sphere", .get = get_sphere},
    {"world_position", .get = get_world_position},
    {"world_rotation", .get = get_world_rotation},
    {"forward", get_axis, .offset = FORWARD},
    {"right", get_axis, .offset = RIGHT},
    {"up", get_axis, .offset = UP},
    {"ground", .get = get_ground},
    {"ground_normal", .get = get_ground_normal},
    {"ground_material", .get = get_ground_material},
    {0},
};

static carom_lua_field bind_field(lua_State *L, const carom_field_info *info) {
    carom_lua_field field = {0};
    switch (info->kind) {
    case CAROM_VALUE_FLAG: field = (carom_lua_field){.get = get_flag, set_flag}; break;
    case CAROM_VALUE_CHOICE: field = (carom_lua_field){.get = get_choice, set_choice}; break;
    case CAROM_VALUE_VECTOR: field = (carom_lua_field){.get = get_vec, set_vec}; break;
    case CAROM_VALUE_ROTATION: field = (carom_lua_field){.get = get_rotation, set_rotation}; break;
    case CAROM_VALUE_NAME: field = (carom_lua_field){.get = get_text, set_text}; break;
    case CAROM_VALUE_SIGNED:
    case CAROM_VALUE_NUMBER:
        field = isinf(info->most) ? (carom_lua_field){.get = get_unlimited, set_unlimited}
                                  : (carom_lua_field){.get = get_number, set_number};
        break;
    default: break;
    }
    field.offset = info->offset;
    for (size_t i = 0; i < CAROM_COUNT_OF(special); i++)
        if (strcmp(special[i].name, info->name) == 0) field = special[i];
    if (!field.get) carom_lua_fail(L, "the actor field '%s' has no binding", info->name);
    return (carom_lua_field){info->name,   field.get, field.set,
                             field.offset, info->bit, info->choices};
}

/// The address of a member's name, which the class keeps alive.
static const void *key_of(lua_State *L, const char *name) {
    lua_pushstring(L, name);
    const void *key = lua_topointer(L, -1);
    lua_pop(L, 1);
    return key;
}

/// Scripts see the order of the fields, in `pairs` and in which of two mistakes is reported.
void carom_lua_open_actor(lua_State *L) {
    size_t core_count = 0;
    const carom_field_info *core = carom_actor_fields(&core_count);
    struct {
        carom_lua_members members;
        carom_lua_field fields[];
    } *made = lua_newuserdatauv(L,
                                sizeof *made + (1 + core_count) * sizeof name_field +
                                    sizeof look_fields + sizeof last_fields,
                                0);
    carom_script_set_value(L, CAROM_SCRIPT_ACTOR_MEMBERS);
    carom_lua_field *end = made->fields;
    *end++ = name_field;
    for (size_t i = 0; i < core_count; i++) {
        if (core[i].kind != CAROM_VALUE_POINTER && core[i].kind != CAROM_VALUE_RULES)
            *end++ = bind_field(L, &core[i]); // The rules are part of `movement`.
        for (size_t k = 0; core[i].bit == CAROM_FIELD_SHAPE && k < CAROM_COUNT_OF(look_fields); k++)
            *end++ = look_fields[k];
    }
    memcpy(end, last_fields, sizeof last_fields);
    carom_script *script = carom_script_of(L);
    script->actor_fields = made->fields;
    while (made->fields[script->writable_count].set) script->writable_count++;
    made->members = (carom_lua_members){made->fields, carom_lua_actor_methods,
                                        carom_lua_write_field, carom_lua_write_motion};
    carom_lua_define_with(L, &carom_lua_actor_class, &made->members);
    script->position_key = key_of(L, "position");
    script->rotation_key = key_of(L, "rotation");
    script->velocity_key = key_of(L, "velocity");
}
