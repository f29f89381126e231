// Questions about a pair of actors: how far apart they are, and why they do or do not collide.
#include "script/query/query.h"
#include "script/query/why_text.h"
#include "script/world/actor.h"

int carom_lua_why(lua_State *L) {
    static const char *const fields[] = {"reason", "text", "distance", NULL};
    const carom_lua_world *world = carom_lua_check_world(L);
    carom_actor pair[2];
    const char *names[2], *layers[2];
    for (int i = 0; i < 2; i++) {
        const carom_lua_actor *actor = carom_lua_check_actor_in(L, 2 + i, i ? "b" : "a", world);
        pair[i] = actor->looks.actor;
        names[i] = actor->looks.name;
        layers[i] = world->layers[carom_lua_def_of(L, actor).layer];
    }
    carom_why why;
    CAROM_IN_CORE(world->script, why = carom_world_why(world->core, pair[0], pair[1]));
    char text[512];
    carom_why_text(world->core, pair, names, layers, &why, text, sizeof text);
    carom_lua_push_record(L, "why", fields);
    carom_lua_put_text(L, "reason", carom_why_reasons[why.reason]);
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
    carom_status status;
    CAROM_IN_CORE(world->script, status = carom_world_distance(world->core, a->looks.actor,
                                                               b->looks.actor, &gap, &error));
    if (status != CAROM_OK)
        carom_lua_fail(L, "%.80s and %.80s: %s", a->looks.name, b->looks.name, error.message);
    lua_pushnumber(L, gap.distance);
    carom_lua_push_vec(L, gap.point_a);
    carom_lua_push_vec(L, gap.point_b);
    return 3;
}
