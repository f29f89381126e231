// Bounding volumes as values: axis-aligned boxes and spheres.
#include "math/linear.h"
#include "script/values/values.h"

typedef struct {
    const carom_lua_class *class;
    carom_bounds value;
} bounds_value;

typedef struct {
    const carom_lua_class *class;
    carom_sphere value;
} sphere_value;

static const carom_lua_class bounds_class, sphere_class;

carom_points carom_lua_push_points(lua_State *L, int index, const char *what) {
    index = lua_absindex(L, index);
    size_t count = carom_lua_check_list(L, index, what);
    carom_vec *points = carom_lua_push_buffer(L, count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        if (!carom_lua_to_finite_vec(L, -1, &points[i]))
            carom_lua_check_vec(L, -2, lua_pushfstring(L, "%s[%I]", what, (lua_Integer)i + 1));
        lua_pop(L, 1);
    }
    return carom_points_from(points, count);
}

void carom_lua_push_corners(lua_State *L, const carom_vec corners[8]) {
    lua_createtable(L, 8, 0);
    for (int i = 0; i < 8; i++) {
        carom_lua_push_vec(L, corners[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

void carom_lua_push_bounds(lua_State *L, carom_bounds bounds) {
    bounds_value *made = carom_lua_new(L, &bounds_class, sizeof *made, 0);
    made->value = bounds;
}

void carom_lua_push_sphere(lua_State *L, carom_sphere sphere) {
    sphere_value *made = carom_lua_new(L, &sphere_class, sizeof *made, 0);
    made->value = sphere;
}

static carom_bounds check_corners(lua_State *L, int min, int max) {
    carom_bounds box;
    box.min = carom_lua_check_vec(L, min, "min");
    box.max = carom_lua_check_vec(L, max, "max");
    carom_lua_limit_vec(L, box.min, "min", -CAROM_MAX_COORDINATE, CAROM_MAX_COORDINATE);
    carom_lua_limit_vec(L, box.max, "max", -CAROM_MAX_COORDINATE, CAROM_MAX_COORDINATE);
    if (box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z)
        carom_lua_fail(L, "min is %s; it must not exceed max, %s, on any axis",
                       carom_lua_push_vec_text(L, box.min), carom_lua_push_vec_text(L, box.max));
    return box;
}

bool carom_lua_is_bounds(lua_State *L, int index) {
    if (!carom_lua_push_option(L, index, "min") && !carom_lua_push_option(L, index, "max"))
        return carom_lua_to(L, index, &bounds_class) != NULL;
    lua_pop(L, 1);
    return true;
}

carom_bounds carom_lua_check_bounds(lua_State *L, int index, const char *what) {
    static const char *const keys[] = {"min", "max", NULL};
    if (!lua_istable(L, index))
        return ((const bounds_value *)carom_lua_check(L, index, what, &bounds_class))->value;
    index = lua_absindex(L, index);
    carom_lua_check_options(L, index, what, keys);
    carom_lua_push_required(L, index, what, "min");
    carom_lua_push_required(L, index, what, "max");
    carom_bounds box = check_corners(L, -2, -1);
    lua_pop(L, 2);
    return box;
}

static int make_bounds(lua_State *L) {
    carom_lua_push_bounds(L, check_corners(L, 1, 2));
    return 1;
}

static int bounds_of(lua_State *L) {
    carom_bounds box;
    carom_error error;
    carom_lua_try(L, carom_bounds_of(carom_lua_push_points(L, 1, "points"), &box, &error), &error);
    carom_lua_push_bounds(L, box);
    return 1;
}

static int sphere_of(lua_State *L) {
    carom_points points = carom_lua_push_points(L, 1, "points");
    carom_sphere sphere;
    carom_error error;
    carom_lua_try(L, carom_sphere_of(points, &sphere, &error), &error);
    carom_lua_push_sphere(L, sphere);
    return 1;
}

static carom_bounds self_of(lua_State *L) {
    return ((const bounds_value *)carom_lua_check_self(L, &bounds_class))->value;
}

CAROM_LUA_GETTER(get_center) {
    carom_lua_push_vec(L, carom_bounds_center(((const bounds_value *)self)->value));
}

CAROM_LUA_GETTER(get_size) {
    carom_lua_push_vec(L, carom_bounds_size(((const bounds_value *)self)->value));
}

static int corners(lua_State *L) {
    carom_bounds self = self_of(L);
    carom_transform transform = carom_lua_check_transform(L, 2, "transform");
    carom_vec points[8];
    carom_bounds_corners(self, &transform, points);
    carom_lua_push_corners(L, points);
    return 1;
}

static int transformed(lua_State *L) {
    carom_bounds self = self_of(L);
    carom_transform transform = carom_lua_check_transform(L, 2, "transform");
    carom_bounds box = carom_bounds_transformed(self, &transform);
    carom_lua_limit_vec(L, carom_sub(box.max, box.min), "size", 0, 1e100);
    carom_lua_push_bounds(L, box);
    return 1;
}

static int overlaps(lua_State *L) {
    carom_bounds self = self_of(L);
    lua_pushboolean(L, carom_bounds_overlap(self, carom_lua_check_bounds(L, 2, "the other box")));
    return 1;
}

static int contains(lua_State *L) {
    carom_bounds self = self_of(L);
    lua_pushboolean(L, carom_bounds_contain(self, carom_lua_check_vec(L, 2, "point")));
    return 1;
}

static int contains_xz(lua_State *L) {
    carom_bounds self = self_of(L);
    lua_pushboolean(L, carom_bounds_contain_xz(self, carom_lua_check_vec(L, 2, "point")));
    return 1;
}

static int bounds_equal(lua_State *L) {
    const bounds_value *a = carom_lua_to(L, 1, &bounds_class);
    const bounds_value *b = carom_lua_to(L, 2, &bounds_class);
    lua_pushboolean(L, a && b && carom_equal(a->value.min, b->value.min) &&
                           carom_equal(a->value.max, b->value.max));
    return 1;
}

static int bounds_text(lua_State *L) {
    carom_bounds self = self_of(L);
    lua_pushfstring(L, "bounds from %s to %s", carom_lua_push_vec_text(L, self.min),
                    carom_lua_push_vec_text(L, self.max));
    return 1;
}

static int sphere_overlaps(lua_State *L) {
    const sphere_value *self = carom_lua_check_self(L, &sphere_class);
    const sphere_value *other = carom_lua_check(L, 2, "the other sphere", &sphere_class);
    lua_pushboolean(L, carom_spheres_overlap(self->value, other->value));
    return 1;
}

static int sphere_equal(lua_State *L) {
    const sphere_value *a = carom_lua_to(L, 1, &sphere_class);
    const sphere_value *b = carom_lua_to(L, 2, &sphere_class);
    lua_pushboolean(L, a && b && carom_equal(a->value.center, b->value.center) &&
                           a->value.radius == b->value.radius);
    return 1;
}

static int sphere_text(lua_State *L) {
    const sphere_value *self = carom_lua_check_self(L, &sphere_class);
    lua_pushfstring(L, "sphere of radius %f at %s", self->value.radius,
                    carom_lua_push_vec_text(L, self->value.center));
    return 1;
}

static const carom_lua_field bounds_fields[] = {
    {"min", carom_lua_get_vec, .offset = offsetof(bounds_value, value.min)},
    {"max", carom_lua_get_vec, .offset = offsetof(bounds_value, value.max)},
    {"center", .get = get_center},
    {"size", .get = get_size},
    {0},
};

static const luaL_Reg bounds_methods[] = {
    {"corners", corners},   {"transformed", transformed}, {"overlaps", overlaps},
    {"contains", contains}, {"contains_xz", contains_xz}, {0},
};

static const carom_lua_class bounds_class = {
    .name = "bounds",
    .noun = "a carom.bounds",
    .plain = true,
    .members.fields = bounds_fields,
    .members.methods = bounds_methods,
    .metamethods = (const luaL_Reg[]){{"__eq", bounds_equal}, {"__tostring", bounds_text}, {0}},
};

static const carom_lua_field sphere_fields[] = {
    {"center", carom_lua_get_vec, .offset = offsetof(sphere_value, value.center)},
    {"radius", carom_lua_get_number, .offset = offsetof(sphere_value, value.radius)},
    {0},
};

static const carom_lua_class sphere_class = {
    .name = "sphere",
    .noun = "a bounding sphere",
    .plain = true,
    .members.fields = sphere_fields,
    .members.methods = (const luaL_Reg[]){{"overlaps", sphere_overlaps}, {0}},
    .metamethods = (const luaL_Reg[]){{"__eq", sphere_equal}, {"__tostring", sphere_text}, {0}},
};

void carom_lua_open_bounds(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"bounds", make_bounds}, {"bounds_of", bounds_of}, {"sphere_of", sphere_of}, {0}};
    carom_lua_define(L, &bounds_class);
    carom_lua_define(L, &sphere_class);
    luaL_setfuncs(L, functions, 0);
}
