// What a host asks of `carom.world`, the world that it steps and shows.
#include "script/tick/tick.h"
#include "script/world/actor.h"
#include "script/world/event.h"

carom_world *carom_script_world(const carom_script *script) {
    return script->world->core;
}

static void push_host_world(lua_State *L) {
    carom_script_push_value(L, CAROM_SCRIPT_WORLD);
}

void carom_script_step(lua_State *L) {
    push_host_world(L);
    carom_lua_tick(L, lua_gettop(L));
    lua_pop(L, 1);
}

const carom_looks *carom_script_looks(const carom_script *script, carom_actor actor) {
    const carom_lua_actor *found = carom_actor_user(script->world->core, actor);
    return found ? &found->looks : NULL;
}

const carom_looks *carom_script_next_change(carom_script *script, uint64_t *changes) {
    const carom_ring *list = &script->world->changed;
    if (carom_ring_alone(list)) return NULL;
    carom_lua_actor *actor = CAROM_OWNER(list->next, carom_lua_actor, changed);
    carom_ring_remove(&actor->changed);
    *changes = actor->changes;
    actor->changes = 0;
    return &actor->looks;
}

const char *carom_script_layer_name(const carom_script *script, uint32_t layer) {
    return layer < script->world->layer_count ? script->world->layers[layer] : NULL;
}

/// Pushes an actor of `carom.world`, or nil if the handle is stale.
static void push_host_actor(lua_State *L, carom_actor actor) {
    push_host_world(L);
    carom_lua_push_actor(L, lua_gettop(L), actor);
    lua_remove(L, -2);
}

void carom_script_push_data(lua_State *L, carom_actor actor) {
    push_host_actor(L, actor);
    if (lua_isnil(L, -1)) return;
    carom_lua_push_slot(L, -1, CAROM_SLOT_DATA);
    lua_remove(L, -2);
}

void carom_script_push_event(lua_State *L, const carom_delivery *delivery, bool as_b) {
    const carom_event *event = delivery->event;
    carom_lua_push_metatable(L, &carom_lua_event_class);
    int first = lua_gettop(L);
    push_host_actor(L, as_b ? event->b : event->a);
    push_host_actor(L, as_b ? event->a : event->b);
    carom_lua_push_event(L, carom_script_world(carom_script_of(L)), event, as_b, first);
    lua_replace(L, first);
    lua_settop(L, first);
}
