// Rotations (`carom.quat` and `carom.look`) and transforms.
#include "script/values/values.h"

typedef struct {
    const carom_lua_class *class;
    carom_quat value;
} quat_value;

static const carom_lua_class quat_class;

void carom_lua_push_quat(lua_State *L, carom_quat quat) {
    quat_value *made = carom_lua_new(L, &quat_class, sizeof *made, 0);
    made->value = quat;
}

/// Reads a quat alone, or returns false.
static bool to_quat(lua_State *L, int index, carom_quat *quat) {
    const quat_value *found = carom_lua_to(L, index, &quat_class);
    if (found) *quat = found->value;
    return found != NULL;
}

carom_quat carom_lua_check_rotation(lua_State *L, int index, const char *what) {
    carom_quat quat;
    if (to_quat(L, index, &quat)) return quat;
    carom_vec degrees;
    // A table with a `w` is another library's quaternion, whose x, y and z are not degrees.
    bool foreign = carom_lua_push_option(L, index, "w");
    if (foreign) lua_pop(L, 1);
    if (foreign || (!lua_istable(L, index) && !carom_lua_to_vec(L, index, &degrees)))
        carom_lua_fail_type(L, index, what,
                            "degrees such as { 0, 90, 0 }, or a carom.quat(x, y, z, w)");
    return carom_quat_from_euler(carom_lua_check_xyz(L, index, what));
}

carom_transform carom_lua_check_transform(lua_State *L, int index, const char *what) {
    static const char *const keys[] = {"position", "rotation", "scale", NULL};
    carom_transform transform = CAROM_TRANSFORM_IDENTITY;
    if (lua_isnoneornil(L, index)) return transform;
    if (!lua_istable(L, index))
        carom_lua_fail_type(L, index, what, "a table such as { position = { 1, 2, 3 } }");
    index = lua_absindex(L, index);
    int top = lua_gettop(L);
    carom_lua_check_options(L, index, what, keys);
    if (carom_lua_push_option(L, index, "position"))
        transform.position = carom_lua_check_vec(L, -1, "position");
    if (carom_lua_push_option(L, index, "rotation"))
        transform.rotation = carom_lua_check_rotation(L, -1, "rotation");
    if (carom_lua_push_option(L, index, "scale"))
        transform.scale = carom_lua_check_extent(L, -1, "scale");
    lua_settop(L, top);
    const double most = CAROM_MAX_COORDINATE;
    carom_lua_limit_vec(L, transform.position, "position", -most, most);
    carom_lua_limit_vec(L, transform.scale, "scale", -1e9, 1e9);
    return transform;
}

static carom_quat self_of(lua_State *L) {
    return ((const quat_value *)carom_lua_check_self(L, &quat_class))->value;
}

static carom_vec check_direction(lua_State *L, int index, const char *what) {
    return carom_lua_rescale(carom_lua_check_vec(L, index, what));
}

static carom_quat check_components(lua_State *L) {
    static const char *const names[] = {"quat.x", "quat.y", "quat.z", "quat.w"};
    if (lua_gettop(L) < 4)
        carom_lua_fail(
            L,
            "quat takes x, y, z and w; or an axis and degrees, as in carom.quat({ 0, 1, 0 }, 90)");
    double parts[4];
    for (int i = 0; i < 4; i++) parts[i] = carom_lua_check_number(L, i + 1, names[i]);
    if (parts[0] == 0 && parts[1] == 0 && parts[2] == 0 && parts[3] == 0)
        carom_lua_fail(
            L, "quat(0, 0, 0, 0) is no rotation; quat(0, 0, 0, 1) is the one that does not turn");
    return carom_quat_normalized((carom_quat){parts[0], parts[1], parts[2], parts[3]});
}

static int make_quat(lua_State *L) {
    if (lua_gettop(L) == 0 || lua_type(L, 1) == LUA_TNUMBER) {
        carom_lua_push_quat(L, lua_gettop(L) == 0 ? CAROM_QUAT_IDENTITY : check_components(L));
        return 1;
    }
    carom_vec axis = check_direction(L, 1, "axis");
    carom_lua_push_quat(L, carom_quat_from_axis(axis, carom_lua_check_number(L, 2, "degrees")));
    return 1;
}

static int look(lua_State *L) {
    carom_vec direction = check_direction(L, 1, "direction");
    carom_vec up = lua_isnoneornil(L, 2) ? (carom_vec){0, 1, 0} : check_direction(L, 2, "up");
    carom_lua_push_quat(L, carom_quat_look(direction, up));
    return 1;
}

static int multiply(lua_State *L) {
    const quat_value *left = carom_lua_check(L, 1, "the left side of *", &quat_class);
    carom_quat right;
    if (to_quat(L, 2, &right)) {
        carom_lua_push_quat(L, carom_quat_normalized(carom_quat_multiply(left->value, right)));
        return 1;
    }
    carom_vec vec = carom_lua_check_vec(L, 2, "the right side of *");
    return carom_lua_give_result(L, carom_quat_rotate(left->value, vec));
}

/// A quaternion and its negative are the same rotation.
static int equal(lua_State *L) {
    carom_quat a, b;
    bool same = to_quat(L, 1, &a) && to_quat(L, 2, &b) &&
                ((a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w) ||
                 (a.x == -b.x && a.y == -b.y && a.z == -b.z && a.w == -b.w));
    lua_pushboolean(L, same);
    return 1;
}

static int to_text(lua_State *L) {
    lua_pushfstring(L, "rotation %s", carom_lua_push_vec_text(L, carom_quat_to_euler(self_of(L))));
    return 1;
}

static int inverse(lua_State *L) {
    carom_lua_push_quat(L, carom_quat_inverse(self_of(L)));
    return 1;
}

static int slerp(lua_State *L) {
    carom_quat self = self_of(L), goal = carom_lua_check_rotation(L, 2, "the other rotation");
    double fraction = carom_lua_check_range(L, 3, "the fraction", -1e9, 1e9);
    carom_lua_push_quat(L, carom_quat_slerp(self, goal, fraction));
    return 1;
}

static int euler(lua_State *L) {
    carom_lua_push_vec(L, carom_quat_to_euler(self_of(L)));
    return 1;
}

static const carom_lua_field fields[] = {
    {"x", carom_lua_get_number, .offset = offsetof(quat_value, value.x)},
    {"y", carom_lua_get_number, .offset = offsetof(quat_value, value.y)},
    {"z", carom_lua_get_number, .offset = offsetof(quat_value, value.z)},
    {"w", carom_lua_get_number, .offset = offsetof(quat_value, value.w)},
    {0},
};

static const luaL_Reg methods[] = {{"inverse", inverse}, {"euler", euler}, {"slerp", slerp}, {0}};
static const luaL_Reg metamethods[] = {
    {"__mul", multiply}, {"__eq", equal}, {"__tostring", to_text}, {0}};

static const carom_lua_class quat_class = {
    .name = "quat",
    .noun = "a quat",
    .plain = true,
    .members.fields = fields,
    .members.methods = methods,
    .metamethods = metamethods,
    .advice = "A quat is immutable, so assign a new rotation, as in actor.rotation = { 0, 90, 0 }",
};

void carom_lua_open_quat(lua_State *L) {
    static const luaL_Reg functions[] = {{"quat", make_quat}, {"look", look}, {0}};
    carom_lua_define(L, &quat_class);
    luaL_setfuncs(L, functions, 0);
}
