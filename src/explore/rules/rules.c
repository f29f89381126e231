#include "explore/rules/rules.h"
#include "base/error.h"
#include "math/linear.h"

static const double LEAST_CELL = 0.05; ///< Metres: the default for an actor with next to no size.

carom_status carom_bound_statics(carom_world *world, carom_bounds *bounds, carom_error *error) {
    carom_actor_list actors;
    CAROM_TRY(carom_world_actors(world, &actors, error));
    bool any = false;
    for (size_t i = 0; i < actors.count; i++) {
        carom_actor_def def;
        carom_actor_state state;
        carom_actor_get(world, actors.items[i], &def);
        if (def.type != CAROM_STATIC || !def.shape) continue;
        carom_actor_get_state(world, actors.items[i], &state);
        *bounds = any ? carom_bounds_union(*bounds, state.bounds) : state.bounds;
        any = true;
    }
    if (any) return CAROM_OK;
    return CAROM_FAIL(error, CAROM_INVALID,
                      "there is no static actor to take the bounds from; give the option bounds");
}

carom_status carom_rules_measure(carom_rules *rules, carom_world *world, carom_actor actor,
                                 carom_error *error) {
    carom_actor_def def;
    carom_actor_state state;
    carom_actor_get(world, actor, &def);
    carom_actor_get_state(world, actor, &state);
    rules->size = carom_bounds_size(state.bounds);
    rules->step_height = def.step_height;
    rules->max_slope = def.max_slope;
    rules->layer = def.layer;
    if (rules->cell == 0) // Rounding takes off what the actor's position has added to its width.
        rules->cell = carom_most(round(carom_actor_width(rules) * 1e6) / 1e6, LEAST_CELL);
    carom_actor_list actors;
    CAROM_TRY(carom_world_actors(world, &actors, error));
    for (size_t i = 0; i < actors.count; i++)
        rules->has_one_ways |=
            carom_actor_get(world, actors.items[i], &def) && !carom_is_zero(def.one_way);
    if (rules->given_bounds) return CAROM_OK;
    CAROM_TRY(carom_bound_statics(world, &rules->bounds, error));
    rules->bounds.max.y = INFINITY;
    return CAROM_OK;
}

bool carom_rules_add_target(carom_rules *rules, const carom_world *world, carom_target target) {
    carom_actor_def def;
    carom_actor_state state;
    if (carom_actor_get(world, target.actor, &def)) {
        carom_actor_get_state(world, target.actor, &state);
        target.id = state.id;
        target.bounds = state.bounds;
        target.pivot = !def.shape;
    }
    for (size_t i = 0; i < rules->targets.count; i++) {
        const carom_target *old = &rules->targets.items[i];
        if (old->id == target.id && old->avoid == target.avoid &&
            (target.id || strcmp(old->name, target.name) == 0))
            return true;
    }
    return CAROM_APPEND(NULL, &rules->targets, target);
}
