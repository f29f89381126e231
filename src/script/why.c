// Questions about a pair of actors: how far apart they are, and why they do or do not collide.
#include "script/actor.h"
#include <stdio.h>

static const char *const reasons[] = {
    [CAROM_WHY_DESTROYED] = "destroyed",
    [CAROM_WHY_DISABLED] = "disabled",
    [CAROM_WHY_BOTH_STATIC] = "both_static",
    [CAROM_WHY_FAMILY] = "family",
    [CAROM_WHY_IGNORED] = "ignored",
    [CAROM_WHY_UNSUPPORTED] = "unsupported",
    [CAROM_WHY_APART] = "apart",
    [CAROM_WHY_TOUCHING] = "touching",
    [CAROM_WHY_OVERLAPPING] = "overlapping",
};

/// One of the two actors.
typedef struct {
    const char *name, *layer;
    carom_actor_def def;
    bool alive;
    carom_response response; ///< To the other's layer.
    bool ignores;
} side;

static side side_of(lua_State *L, const carom_lua_actor *actor, carom_response response,
                    bool ignores) {
    carom_actor_def def = carom_lua_def_of(L, actor);
    bool alive = carom_actor_alive(actor->world->core, actor->looks.actor);
    return (side){
        actor->looks.name, actor->world->layers[def.layer], def, alive, response, ignores};
}

static const char *blame(lua_State *L, const side *a, bool a_is, const side *b, bool b_is,
                         const char *state) {
    if (a_is && b_is) return lua_pushfstring(L, "%s and %s are both %s", a->name, b->name, state);
    return lua_pushfstring(L, "%s is %s", a_is ? a->name : b->name, state);
}

static const char *explain_ignored(lua_State *L, const side *a, const side *b) {
    const side *const sides[] = {a, b, a};
    for (int i = 0; i < 2; i++) {
        const side *self = sides[i], *other = sides[i + 1];
        if (self->response == CAROM_IGNORE)
            return lua_pushfstring(L, "%s ignores layer %s, which %s is on", self->name,
                                   other->layer, other->name);
        if (self->ignores)
            return lua_pushfstring(L, "%s ignores %s, through its ignore field", self->name,
                                   other->name);
    }
    bool a_pushes = a->def.type == CAROM_DYNAMIC && a->def.movement == CAROM_PUSH;
    const side *pusher = a_pushes ? a : b, *other = a_pushes ? b : a;
    return lua_pushfstring(L, "%s is a pusher, so it passes through %s, which is %s", pusher->name,
                           other->name, other->def.type == CAROM_STATIC ? "static" : "one too");
}

static const char *explain_gap(lua_State *L, const side *a, const side *b, const carom_why *why) {
    char length[32];
    (void)snprintf(length, sizeof length, "%.4g", fabs(why->separation.distance));
    bool blocks = why->response == CAROM_BLOCK;
    if (why->reason == CAROM_WHY_APART)
        return lua_pushfstring(L, "%s and %s are %s m apart; they would %s", a->name, b->name,
                               length, blocks ? "block each other" : "overlap if they met");
    if (why->reason == CAROM_WHY_TOUCHING)
        return lua_pushfstring(L, "%s and %s are touching, %s", a->name, b->name,
                               blocks ? "and block each other" : "which is not yet an overlap");
    return lua_pushfstring(L, "%s and %s overlap by %s m%s", a->name, b->name, length,
                           blocks ? ", though they block each other" : "");
}

static const char *explain(lua_State *L, const side *a, const side *b, const carom_why *why) {
    switch (why->reason) {
    case CAROM_WHY_DESTROYED: return blame(L, a, !a->alive, b, !b->alive, "destroyed");
    case CAROM_WHY_DISABLED: return blame(L, a, !a->def.enabled, b, !b->def.enabled, "disabled");
    case CAROM_WHY_BOTH_STATIC:
        return blame(L, a, true, b, true,
                     "static, so they are never tested; give one of them type = 'dynamic'");
    case CAROM_WHY_FAMILY:
        return blame(L, a, true, b, true,
                     "in one family, and actors with the same root never collide");
    case CAROM_WHY_IGNORED: return explain_ignored(L, a, b);
    case CAROM_WHY_UNSUPPORTED:
        if (a->def.shape && b->def.shape)
            return blame(L, a, true, b, true,
                         "meshes or heightfields, and two of those never collide");
        return blame(L, a, !a->def.shape, b, !b->def.shape, "without a shape");
    default: return explain_gap(L, a, b, why);
    }
}

int carom_lua_why(lua_State *L) {
    static const char *const fields[] = {"reason", "text", "distance", NULL};
    const carom_lua_world *world = carom_lua_check_world(L);
    const carom_lua_actor *first = carom_lua_check_actor_in(L, 2, "a", world);
    const carom_lua_actor *second = carom_lua_check_actor_in(L, 3, "b", world);
    carom_why why = carom_world_why(world->core, first->looks.actor, second->looks.actor);
    side a = side_of(L, first, why.a_response, why.a_ignores);
    side b = side_of(L, second, why.b_response, why.b_ignores);
    const char *text = explain(L, &a, &b, &why);
    carom_lua_push_record(L, "why", fields);
    carom_lua_put_text(L, "reason", reasons[why.reason]);
    carom_lua_put_text(L, "text", text);
    if (why.measured) carom_lua_put_number(L, "distance", why.separation.distance);
    return 1;
}

int carom_lua_distance(lua_State *L) {
    const carom_lua_world *world = carom_lua_check_world(L);
    const carom_lua_actor *a = carom_lua_check_actor_in(L, 2, "a", world);
    const carom_lua_actor *b = carom_lua_check_actor_in(L, 3, "b", world);
    carom_lua_check_present(L, 2, "measure from");
    carom_lua_check_present(L, 3, "measure to");
    carom_separation gap;
    carom_error error;
    if (carom_world_distance(world->core, a->looks.actor, b->looks.actor, &gap, &error) != CAROM_OK)
        carom_lua_fail(L, "%.80s and %.80s: %s", a->looks.name, b->looks.name, error.message);
    lua_pushnumber(L, gap.distance);
    carom_lua_push_vec(L, gap.point_a);
    carom_lua_push_vec(L, gap.point_b);
    return 3;
}
