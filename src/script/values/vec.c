// `carom.vec`: an immutable vector. One that a script holds is always finite.
#include "script/values/values.h"
#include <float.h>
#include <stdio.h>

typedef struct {
    const carom_lua_class *class;
    carom_vec value;
} vec_value;

static const carom_lua_class vec_class;
static const char *const axes[] = {"x", "y", "z", NULL};

static bool is_finite(carom_vec v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

void carom_lua_push_vec(lua_State *L, carom_vec vec) {
    vec_value *made = carom_lua_new(L, &vec_class, sizeof *made, 0);
    made->value = vec;
}

void carom_lua_give_vec(lua_State *L, carom_vec vec) {
    vec_value *made = lua_newuserdatauv(L, sizeof *made, 0);
    *made = (vec_value){&vec_class, vec};
    lua_pushvalue(L, lua_upvalueindex(CAROM_LUA_VEC_UPVALUE));
    lua_setmetatable(L, -2);
}

void carom_lua_get_vec(lua_State *L, void *self, const carom_lua_field *field) {
    carom_lua_give_vec(L, *(const carom_vec *)((const char *)self + field->offset));
}

void carom_lua_put_vec(lua_State *L, const char *key, carom_vec vec) {
    carom_lua_push_vec(L, vec);
    lua_setfield(L, -2, key);
}

/// Pushes one component of a table: by number if it has a first item, and otherwise by name.
static int push_component(lua_State *L, int table, int axis, bool numbered) {
    if (numbered) return lua_rawgeti(L, table, axis + 1);
    lua_pushstring(L, axes[axis]);
    return lua_rawget(L, table);
}

/// Whether a table gives no z, by number or by name.
static bool lacks_z(lua_State *L, int table) {
    bool lacks = push_component(L, table, 2, true) == LUA_TNIL;
    lacks = push_component(L, table, 2, false) == LUA_TNIL && lacks;
    lua_pop(L, 2);
    return lacks;
}

bool carom_lua_to_vec(lua_State *L, int index, carom_vec *vec) {
    if (!lua_istable(L, index)) {
        const vec_value *found = carom_lua_to(L, index, &vec_class);
        if (found) *vec = found->value;
        return found != NULL;
    }
    index = lua_absindex(L, index);
    size_t length = lua_rawlen(L, index);
    bool whole = length <= 3;
    for (int axis = 0; axis < 2; axis++)
        whole = push_component(L, index, axis, length > 0) == LUA_TNUMBER && whole;
    whole = (push_component(L, index, 2, length > 0) == LUA_TNUMBER || lacks_z(L, index)) && whole;
    if (whole) *vec = (carom_vec){lua_tonumber(L, -3), lua_tonumber(L, -2), lua_tonumber(L, -1)};
    lua_pop(L, 3);
    return whole;
}

bool carom_lua_to_finite_vec(lua_State *L, int index, carom_vec *vec) {
    return carom_lua_to_vec(L, index, vec) && is_finite(*vec);
}

static __attribute__((noinline)) carom_vec check_table(lua_State *L, int index, const char *what) {
    carom_vec vec;
    if (carom_lua_to_finite_vec(L, index, &vec)) return vec;
    index = lua_absindex(L, index);
    if (lua_istable(L, index)) {
        size_t length = lua_rawlen(L, index);
        if (length == 1 || length > 3)
            carom_lua_fail(L, "%s must have 2 or 3 numbers, as in { 1, 2, 3 }, not %zu", what,
                           length);
        for (int axis = 0; axis < 3; axis++) {
            const char *component = lua_pushfstring(L, "%s.%s", what, axes[axis]);
            push_component(L, index, axis, length > 0);
            carom_lua_check_number(L, -1, component);
            lua_pop(L, 2);
        }
    }
    carom_lua_fail_type(L, index, what, "a vector such as { 1, 2, 3 }");
}

carom_vec carom_lua_check_vec(lua_State *L, int index, const char *what) {
    const vec_value *found = carom_lua_to(L, index, &vec_class);
    return found ? found->value : check_table(L, index, what);
}

carom_vec carom_lua_check_xyz(lua_State *L, int index, const char *what) {
    carom_vec vec = carom_lua_check_vec(L, index, what);
    if (vec.z == 0 && lua_istable(L, index) && lacks_z(L, lua_absindex(L, index)))
        carom_lua_fail(L,
                       "%s must have 3 numbers, as in { 1, 2, 3 }, not 2; only a position or a "
                       "direction may leave out z",
                       what);
    return vec;
}

carom_vec carom_lua_check_extent(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER) return carom_lua_check_xyz(L, index, what);
    double extent = carom_lua_check_number(L, index, what);
    return (carom_vec){extent, extent, extent};
}

carom_vec carom_lua_rescale(carom_vec v) {
    double largest = fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
    if (largest == 0 || (largest > 1e-50 && largest < 1e50)) return v;
    return (carom_vec){v.x / largest, v.y / largest, v.z / largest};
}

void carom_lua_limit_vec(lua_State *L, carom_vec vec, const char *what, double least, double most) {
    const double components[] = {vec.x, vec.y, vec.z};
    for (int axis = 0; axis < 3; axis++) {
        if (components[axis] >= least && components[axis] <= most) continue;
        lua_pushnumber(L, components[axis]);
        const char *component = lua_pushfstring(L, "%s.%s", what, axes[axis]);
        carom_lua_check_range(L, -2, component, least, most);
    }
}

const char *carom_lua_push_vec_text(lua_State *L, carom_vec vec) {
    char text[96];
    // Adding zero turns -0 into 0.
    (void)snprintf(text, sizeof text, "(%.14g, %.14g, %.14g)", vec.x + 0.0, vec.y + 0.0,
                   vec.z + 0.0);
    return lua_pushstring(L, text);
}

int carom_lua_give_result(lua_State *L, carom_vec result) {
    if (!is_finite(result)) carom_lua_limit_vec(L, result, "result", -DBL_MAX, DBL_MAX);
    carom_lua_give_vec(L, result);
    return 1;
}

static int give_number(lua_State *L, double result) {
    lua_pushnumber(L, result);
    if (!isfinite(result)) carom_lua_check_number(L, -1, "the result");
    return 1;
}

static carom_vec self_of(lua_State *L) {
    return ((const vec_value *)carom_lua_check_self(L, &vec_class))->value;
}

static carom_vec other_of(lua_State *L) {
    return carom_lua_check_vec(L, 2, "the other vector");
}

static int make_vec(lua_State *L) {
    if (lua_gettop(L) == 0) return carom_lua_give_result(L, CAROM_VEC_ZERO);
    if (lua_gettop(L) == 1 && (lua_istable(L, 1) || lua_isuserdata(L, 1)))
        return carom_lua_give_result(L, carom_lua_check_vec(L, 1, "vec"));
    double x = carom_lua_check_number(L, 1, "vec.x");
    double y = carom_lua_check_number(L, 2, "vec.y");
    double z = lua_isnone(L, 3) ? 0 : carom_lua_check_number(L, 3, "vec.z");
    return carom_lua_give_result(L, (carom_vec){x, y, z});
}

static int add(lua_State *L) {
    carom_vec a = carom_lua_check_vec(L, 1, "the left side of +");
    return carom_lua_give_result(L, carom_add(a, carom_lua_check_vec(L, 2, "the right side of +")));
}

static int subtract(lua_State *L) {
    carom_vec a = carom_lua_check_vec(L, 1, "the left side of -");
    return carom_lua_give_result(L, carom_sub(a, carom_lua_check_vec(L, 2, "the right side of -")));
}

static int multiply(lua_State *L) {
    carom_vec a = carom_lua_check_extent(L, 1, "the left side of *");
    return carom_lua_give_result(L,
                                 carom_mul(a, carom_lua_check_extent(L, 2, "the right side of *")));
}

static int divide(lua_State *L) {
    carom_vec a = carom_lua_check_extent(L, 1, "the left side of /");
    carom_vec b = carom_lua_check_extent(L, 2, "the right side of /");
    if (b.x == 0 || b.y == 0 || b.z == 0) carom_lua_fail(L, "cannot divide a vec by zero");
    return carom_lua_give_result(L, (carom_vec){a.x / b.x, a.y / b.y, a.z / b.z});
}

static int negate(lua_State *L) {
    return carom_lua_give_result(L, carom_negate(self_of(L)));
}

static int equal(lua_State *L) {
    const vec_value *a = carom_lua_to(L, 1, &vec_class), *b = carom_lua_to(L, 2, &vec_class);
    lua_pushboolean(L, a && b && carom_equal(a->value, b->value));
    return 1;
}

static int to_text(lua_State *L) {
    carom_lua_push_vec_text(L, self_of(L));
    return 1;
}

static int length(lua_State *L) {
    return give_number(L, carom_length(self_of(L)));
}

static int normalized(lua_State *L) {
    return carom_lua_give_result(L, carom_normalized(carom_lua_rescale(self_of(L))));
}

/// A method that gives what the core's function of that name does for `self` and another vector.
#define OF_TWO_VECTORS(name, give)                                                                 \
    static int name(lua_State *L) {                                                                \
        carom_vec self = self_of(L);                                                               \
        return give(L, carom_##name(self, other_of(L)));                                           \
    }
OF_TWO_VECTORS(dot, give_number)
OF_TWO_VECTORS(cross, carom_lua_give_result)
OF_TWO_VECTORS(distance, give_number)
OF_TWO_VECTORS(angle, give_number)

static int lerp(lua_State *L) {
    carom_vec self = self_of(L), goal = other_of(L);
    double fraction = carom_lua_check_number(L, 3, "the fraction");
    return carom_lua_give_result(L, fraction == 1 ? goal : carom_lerp(self, goal, fraction));
}

static int move_toward(lua_State *L) {
    carom_vec self = self_of(L), goal = other_of(L);
    double step = carom_lua_check_number(L, 3, "the step");
    if (step >= carom_distance(self, goal)) return carom_lua_give_result(L, goal);
    return carom_lua_give_result(
        L,
        carom_add_scaled(self, carom_normalized(carom_lua_rescale(carom_sub(goal, self))), step));
}

static int reflect(lua_State *L) {
    carom_vec self = self_of(L);
    carom_vec normal = carom_normalized(carom_lua_rescale(carom_lua_check_vec(L, 2, "the normal")));
    return carom_lua_give_result(L, carom_add_scaled(self, normal, -2 * carom_dot(self, normal)));
}

static int unpack(lua_State *L) {
    carom_vec self = self_of(L);
    return give_number(L, self.x) + give_number(L, self.y) + give_number(L, self.z);
}

static int with(lua_State *L) {
    carom_vec self = self_of(L);
    if (!carom_lua_check_options(L, 2, "with", axes))
        carom_lua_fail_type(L, 2, "the argument of with", "a table such as { y = 0 }");
    if (carom_lua_push_option(L, 2, "x")) self.x = carom_lua_check_number(L, -1, "x");
    if (carom_lua_push_option(L, 2, "y")) self.y = carom_lua_check_number(L, -1, "y");
    if (carom_lua_push_option(L, 2, "z")) self.z = carom_lua_check_number(L, -1, "z");
    return carom_lua_give_result(L, self);
}

static const carom_lua_field fields[] = {
    {"x", carom_lua_get_number, .offset = offsetof(vec_value, value.x)},
    {"y", carom_lua_get_number, .offset = offsetof(vec_value, value.y)},
    {"z", carom_lua_get_number, .offset = offsetof(vec_value, value.z)},
    {0},
};

static const luaL_Reg methods[] = {
    {"length", length},     {"normalized", normalized},
    {"dot", dot},           {"cross", cross},
    {"distance", distance}, {"angle", angle},
    {"lerp", lerp},         {"move_toward", move_toward},
    {"reflect", reflect},   {"unpack", unpack},
    {"with", with},         {0},
};

static const luaL_Reg metamethods[] = {
    {"__add", add},    {"__sub", subtract}, {"__mul", multiply},     {"__div", divide},
    {"__unm", negate}, {"__eq", equal},     {"__tostring", to_text}, {0},
};

static const carom_lua_class vec_class = {
    .name = "vec",
    .noun = "a vec",
    .plain = true,
    .members.fields = fields,
    .members.methods = methods,
    .metamethods = metamethods,
    .numbered = true,
    .advice = "A vec is immutable, so assign a new one, as in "
              "actor.position = actor.position:with { x = 1 }",
};

void carom_lua_open_vec(lua_State *L) {
    carom_lua_define(L, &vec_class);
    carom_lua_push_metatable(L, &vec_class);
    lua_pushcclosure(L, make_vec, CAROM_LUA_VEC_UPVALUE);
    lua_setfield(L, -2, "vec");
}
