// An actor's methods.
#include "script/actor/fields.h"
#include "script/world/event.h"
#include "script/world/handle.h"

static carom_lua_actor *self_of(lua_State *L) {
    carom_lua_actor *actor = carom_lua_check_self(L, &carom_lua_actor_class);
    carom_lua_core_of(L, actor->world);
    return actor;
}

/// For a method that changes the world, or borrows a list from it.
static carom_lua_actor *active_self_of(lua_State *L) {
    carom_lua_actor *actor = self_of(L);
    if (!actor->world->script->hooks.no_finalizers) carom_lua_refuse_finalizer(L);
    return actor;
}

static int push_world(lua_State *L) {
    lua_getiuservalue(L, 1, CAROM_SLOT_WORLD);
    return lua_gettop(L);
}

/// Makes a call of the core, which takes the actor and then these arguments, and raises its error.
#define ASK_CORE(L, actor, function, ...)                                                          \
    do {                                                                                           \
        carom_error error;                                                                         \
        carom_status status;                                                                       \
        CAROM_IN_CORE(                                                                             \
            (actor)->world->script,                                                                \
            status = function((actor)->world->core, (actor)->looks.actor, __VA_ARGS__, &error));   \
        if (status != CAROM_OK)                                                                    \
            carom_lua_fail(L, "%.80s: %s", (actor)->looks.name, error.message);                    \
    } while (0)

static int destroy(lua_State *L) {
    carom_lua_actor *actor = self_of(L);
    if (!carom_actor_alive(actor->world->core, actor->looks.actor)) return 0;
    actor->destroyed = carom_lua_source(L);
    carom_lua_route_of(actor)->mortal = true;
    CAROM_IN_CORE(actor->world->script,
                  carom_actor_destroy(actor->world->core, actor->looks.actor));
    return 0;
}

static int overlaps(lua_State *L) {
    const carom_lua_actor *actor = self_of(L);
    const carom_lua_actor *other = carom_lua_check_actor_in(L, 2, "the other", actor->world);
    bool found;
    CAROM_IN_CORE(
        actor->world->script,
        found = carom_actor_overlaps(actor->world->core, actor->looks.actor, other->looks.actor));
    lua_pushboolean(L, found);
    return 1;
}

static int overlapping(lua_State *L) {
    const carom_lua_actor *actor = active_self_of(L);
    carom_actor_list others = {0};
    if (!actor->gone) ASK_CORE(L, actor, carom_actor_overlapping, &others);
    carom_lua_push_actors(L, push_world(L), others);
    return 1;
}

static int contacts(lua_State *L) {
    static const char *const fields[] = {"other",    "point",    "normal", "other_part",
                                         "material", "triangle", NULL};
    const carom_lua_actor *actor = active_self_of(L);
    carom_contact_list list = {0};
    if (!actor->gone) ASK_CORE(L, actor, carom_actor_contacts, &list);
    int world = push_world(L);
    lua_createtable(L, (int)list.count, 0);
    for (size_t i = 0; i < list.count; i++) {
        carom_lua_push_record(L, "contact", fields);
        carom_lua_push_actor(L, world, list.items[i].other);
        lua_setfield(L, -2, "other");
        carom_lua_put_vec(L, "point", list.items[i].point);
        carom_lua_put_vec(L, "normal", list.items[i].normal);
        carom_lua_put_surface(L, actor->world, list.items[i].other, "other_part",
                              list.items[i].part, list.items[i].triangle, list.items[i].material);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/// Pushes a hit of the actor at index 1. It has the fields of a hit event, and like a query's hit
/// it calls the other `actor`.
static void push_hit(lua_State *L, int world, const carom_event *event, bool as_b) {
    static const char *const fields[] = {
        "actor",    "kind",     "tick",         "time",         "self", "other",
        "point",    "normal",   "speed",        "depth",        "part", "other_part",
        "material", "triangle", "own_material", "own_triangle", NULL};
    carom_lua_push_metatable(L, &carom_lua_event_class);
    int first = lua_gettop(L), view = first + 3;
    lua_pushvalue(L, 1);
    carom_lua_push_actor(L, world, as_b ? event->a : event->b);
    carom_lua_push_event(L, ((const carom_lua_world *)lua_touserdata(L, world))->core, event, as_b,
                         first);
    carom_lua_push_record(L, "hit", fields);
    for (int i = 0; fields[i]; i++) {
        lua_getfield(L, view, i == 0 ? "other" : fields[i]);
        lua_setfield(L, -2, fields[i]);
    }
    lua_replace(L, first);
    lua_settop(L, first);
}

static int move(lua_State *L) {
    carom_lua_actor *actor = active_self_of(L);
    carom_vec delta = carom_lua_check_vec(L, 2, "delta");
    carom_lua_check_present(L, 1, "move");
    carom_event_list hits = {0};
    ASK_CORE(L, actor, carom_actor_move, delta, &hits);
    carom_lua_note_change(actor, CAROM_FIELD_POSITION);
    int world = push_world(L);
    lua_createtable(L, (int)hits.count, 0);
    lua_Integer count = 0;
    for (size_t i = 0; i < hits.count; i++) {
        const carom_event *hit = &hits.items[i];
        bool as_b = carom_actor_equal(hit->b, actor->looks.actor);
        if (!as_b && !carom_actor_equal(hit->a, actor->looks.actor)) continue; // Of one it shoved.
        push_hit(L, world, hit, as_b);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int move_to(lua_State *L) {
    static const char *const keys[] = {"within", NULL};
    carom_lua_actor *actor = active_self_of(L);
    carom_vec goal = carom_lua_check_vec(L, 2, "position");
    double speed = carom_lua_check_number(L, 3, "speed");
    carom_lua_check_options(L, 4, "move_to", keys);
    double within =
        carom_lua_push_option(L, 4, "within") ? carom_lua_check_number(L, -1, "within") : 0;
    carom_lua_check_present(L, 1, "move");
    ASK_CORE(L, actor, carom_actor_move_near, goal, speed, within);
    carom_lua_note_change(actor, CAROM_FIELD_VELOCITY);
    return 0;
}

static int pose_to(lua_State *L) {
    static const char *const keys[] = {"position", "rotation", NULL};
    carom_lua_actor *actor = active_self_of(L);
    if (!lua_istable(L, 2))
        carom_lua_fail_type(L, 2, "the pose", "a table such as { position = { 1, 2, 3 } }");
    enum { POSITION = 4, ROTATION };
    lua_settop(L, POSITION - 1);
    carom_lua_spread_options(L, 2, "pose_to", keys);
    double seconds = lua_isnoneornil(L, 3) ? 0 : carom_lua_check_number(L, 3, "seconds");
    bool moves = !lua_isnil(L, POSITION), turns = !lua_isnil(L, ROTATION);
    carom_vec position = moves ? carom_lua_check_vec(L, POSITION, "position") : CAROM_VEC_ZERO;
    carom_quat rotation =
        turns ? carom_lua_check_rotation(L, ROTATION, "rotation") : CAROM_QUAT_IDENTITY;
    if (actor->gone) carom_lua_check_present(L, 1, "move");
    ASK_CORE(L, actor, carom_actor_pose_to, moves ? &position : NULL, turns ? &rotation : NULL,
             seconds);
    carom_lua_note_change(actor, CAROM_FIELD_VELOCITY | CAROM_FIELD_SPIN);
    return 0;
}

static int convert(lua_State *L, carom_vec (*through)(const carom_transform *, carom_vec)) {
    carom_transform transform = carom_lua_state_of(L, self_of(L)).transform;
    return carom_lua_give_result(L, through(&transform, carom_lua_check_vec(L, 2, "point")));
}

static int to_world(lua_State *L) {
    return convert(L, carom_transform_point);
}

static int to_local(lua_State *L) {
    return convert(L, carom_transform_to_local);
}

const luaL_Reg carom_lua_actor_methods[] = {
    {"on", carom_lua_on},   {"once", carom_lua_once},     {"destroy", destroy},
    {"overlaps", overlaps}, {"overlapping", overlapping}, {"contacts", contacts},
    {"move", move},         {"move_to", move_to},         {"pose_to", pose_to},
    {"to_world", to_world}, {"to_local", to_local},       {0},
};
