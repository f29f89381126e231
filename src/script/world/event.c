// The event class. It is a userdata, since a table of the same fields costs several times as much.
#include "script/world/event.h"

/// Its user values, of which it has no more than it needs.
enum { SELF = 1, OTHER, PART, OTHER_PART, OWN_MATERIAL, MATERIAL };

/// It is cut short after the last member that its kind has: the less garbage, the fewer
/// collections.
typedef struct {
    const carom_lua_class *class;
    uint64_t kind : 4, reason : 4, tick : 56;
    double time;
    carom_vec point;
    carom_vec normal;
    double depth, speed;
    uint32_t own_triangle, triangle;
} event_value;

static const size_t sizes[] = {
    [CAROM_EVENT_OVERLAP_END] = offsetof(event_value, point),
    [CAROM_EVENT_OVERLAP_BEGIN] = offsetof(event_value, normal),
    [CAROM_EVENT_HIT] = sizeof(event_value),
    [CAROM_EVENT_CRUSH] = sizeof(event_value),
    [CAROM_EVENT_ARRIVE] = offsetof(event_value, point),
};

/// Sets two user values of the event on top of the stack: `own` for its own side, and the next.
static void hold_names(lua_State *L, int own, bool as_b, const char *of_a, const char *of_b) {
    lua_pushstring(L, of_a);
    lua_setiuservalue(L, -2, own + as_b);
    lua_pushstring(L, of_b);
    lua_setiuservalue(L, -2, own + !as_b);
}

void carom_lua_push_event(lua_State *L, const carom_world *core, const carom_event *event,
                          bool as_b, int metatable) {
    bool parts = event->part_a != CAROM_NO_INDEX || event->part_b != CAROM_NO_INDEX;
    size_t size = sizes[event->kind];
    bool touches = size == sizeof(event_value);
    const char *material_a = touches ? carom_event_material(core, event, event->a) : NULL;
    const char *material_b = touches ? carom_event_material(core, event, event->b) : NULL;
    bool materials = material_a || material_b;
    event_value *made = lua_newuserdatauv(L, size,
                                          materials ? MATERIAL
                                          : parts   ? OTHER_PART
                                                    : OTHER);
    made->class = &carom_lua_event_class;
    made->kind = event->kind & 0xf;
    made->reason = event->reason & 0xf;
    made->tick = event->tick & UINT64_MAX >> 8;
    made->time = event->time;
    if (size > offsetof(event_value, point)) made->point = event->point;
    if (touches) {
        made->normal = as_b ? carom_negate(event->normal) : event->normal;
        made->depth = event->depth;
        made->speed = event->speed;
        made->own_triangle = as_b ? event->triangle_b : event->triangle_a;
        made->triangle = as_b ? event->triangle_a : event->triangle_b;
    }
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -3);
    lua_setiuservalue(L, -2, SELF);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, OTHER);
    if (parts)
        hold_names(L, PART, as_b, carom_lua_part_name(event->shape_a, event->part_a),
                   carom_lua_part_name(event->shape_b, event->part_b));
    if (materials) hold_names(L, OWN_MATERIAL, as_b, material_a, material_b);
}

enum {
    BEGIN = 1 << CAROM_EVENT_OVERLAP_BEGIN,
    END = 1 << CAROM_EVENT_OVERLAP_END,
    HIT = 1 << CAROM_EVENT_HIT,
    CRUSH = 1 << CAROM_EVENT_CRUSH,
};

CAROM_LUA_GETTER(get_kind) {
    lua_pushstring(L, carom_lua_event_kinds[((const event_value *)self)->kind]);
}

CAROM_LUA_GETTER(get_tick) {
    lua_pushinteger(L, (lua_Integer)((const event_value *)self)->tick);
}

CAROM_LUA_GETTER(get_held) {
    lua_getiuservalue(L, 1, (int)field->offset);
}

/// For a field that only some kinds of event have: those whose bits are in its `bits`.
CAROM_LUA_GETTER(get_if_present) {
    static const char *const reasons[] = {[CAROM_END_MOVED] = "moved",
                                          [CAROM_END_DESTROYED] = "destroyed",
                                          [CAROM_END_CHANGED] = "changed"};
    const event_value *event = self;
    if (!(field->bits >> event->kind & 1))
        lua_pushnil(L);
    else if (event->kind == CAROM_EVENT_OVERLAP_END)
        lua_pushstring(L, reasons[event->reason]);
    else
        (field->offset < offsetof(event_value, depth) ? carom_lua_get_vec
                                                      : carom_lua_get_number)(L, self, field);
}

CAROM_LUA_GETTER(get_triangle) {
    bool touches = (HIT | CRUSH) >> ((const event_value *)self)->kind & 1;
    uint32_t index = touches ? *(const uint32_t *)((char *)self + field->offset) : CAROM_NO_INDEX;
    if (index == CAROM_NO_INDEX)
        lua_pushnil(L);
    else
        lua_pushinteger(L, (lua_Integer)index + 1);
}

static const char *push_name(lua_State *L, int which) {
    lua_getiuservalue(L, 1, which);
    const carom_looks *looks = carom_lua_to_actor(L, -1);
    return looks ? looks->name : NULL;
}

static int to_text(lua_State *L) {
    const event_value *event = carom_lua_check_self(L, &carom_lua_event_class);
    const char *self = push_name(L, SELF), *other = push_name(L, OTHER);
    lua_pushfstring(L, "%s of %s%s%s in tick %I", carom_lua_event_kinds[event->kind], self,
                    other ? " with " : "", other ? other : "", (lua_Integer)event->tick);
    return 1;
}

static const carom_lua_field fields[] = {
    {"kind", .get = get_kind},
    {"tick", .get = get_tick},
    {"time", carom_lua_get_number, .offset = offsetof(event_value, time)},
    {"self", get_held, .offset = SELF},
    {"other", get_held, .offset = OTHER},
    {"point", get_if_present, .offset = offsetof(event_value, point), .bits = BEGIN | HIT | CRUSH},
    {"normal", get_if_present, .offset = offsetof(event_value, normal), .bits = HIT | CRUSH},
    {"speed", get_if_present, .offset = offsetof(event_value, speed), .bits = HIT},
    {"depth", get_if_present, .offset = offsetof(event_value, depth), .bits = HIT | CRUSH},
    {"part", get_held, .offset = PART},
    {"other_part", get_held, .offset = OTHER_PART},
    {"material", get_held, .offset = MATERIAL},
    {"triangle", get_triangle, .offset = offsetof(event_value, triangle)},
    {"own_material", get_held, .offset = OWN_MATERIAL},
    {"own_triangle", get_triangle, .offset = offsetof(event_value, own_triangle)},
    {"reason", get_if_present, .bits = END},
    {0},
};

const carom_lua_class carom_lua_event_class = {
    .name = "event",
    .noun = "an event",
    .plain = true,
    .members.fields = fields,
    .metamethods = (const luaL_Reg[]){{"__tostring", to_text}, {0}},
};
