#include "explore/rules/referee.h"
#include "math/linear.h"

static const double LEVEL_TOLERANCE = 1e-6; ///< Metres a tick that count as keeping its height.
enum { LEVEL_TICKS = 2 };                   ///< The top of a jump may keep it for one.

bool carom_referee_open(carom_referee *referee) {
    size_t count = referee->rules->targets.count;
    if (!CAROM_RESERVE(NULL, &referee->watched, count) ||
        !CAROM_RESERVE(NULL, &referee->touched, count))
        return false;
    carom_referee_focus(referee, CAROM_VEC_ZERO, INFINITY);
    return carom_shape_sphere(NULL, CAROM_PIVOT_REACH, &referee->reach, NULL) == CAROM_OK;
}

void carom_referee_close(carom_referee *referee) {
    CAROM_RELEASE(NULL, &referee->watched);
    CAROM_RELEASE(NULL, &referee->touched);
    carom_shape_release(referee->reach);
    referee->reach = NULL;
}

void carom_referee_focus(carom_referee *referee, carom_vec point, double range) {
    carom_bounds column = {{point.x, -INFINITY, point.z}, {point.x, INFINITY, point.z}};
    referee->watched.count = 0;
    for (uint32_t i = 0; i < referee->rules->targets.count; i++)
        if (carom_bounds_gap(column, referee->rules->targets.items[i].bounds) <= range)
            referee->watched.items[referee->watched.count++] = i;
}

bool carom_probe(carom_world *world, const carom_rules *rules, carom_actor ignored,
                 const carom_shape *shape, carom_vec from, carom_vec to, carom_hit *hit) {
    carom_cast cast = {from, to, shape, .filter.as = rules->layer};
    cast.filter.ignore = (carom_actor_list){&ignored, !carom_actor_is_null(ignored)};
    carom_hit_list hits;
    if (carom_world_cast(world, &cast, &hits, NULL) != CAROM_OK || hits.count == 0) return false;
    if (hit) *hit = hits.items[0];
    return true;
}

void carom_referee_start(carom_referee *referee) {
    carom_actor_state state;
    carom_actor_get_state(referee->world, referee->actor, &state);
    carom_vec feet = carom_feet_of(state.bounds);
    referee->seen = (carom_sighting){feet, feet, feet, .stands = false};
    referee->touched.count = 0;
}

static void touch(carom_referee *referee, uint32_t target, carom_actor other) {
    referee->touched_id = carom_actor_id(referee->world, other);
    for (size_t i = 0; i < referee->touched.count; i++)
        if (referee->touched.items[i] == target) return;
    referee->touched.items[referee->touched.count++] = target;
}

static bool is_target(const carom_referee *referee, const carom_target *target, carom_actor actor) {
    if (target->id) return carom_actor_equal(target->actor, actor);
    if (carom_actor_id(referee->world, actor) < referee->first_late_id) return false;
    const char *name = referee->name_of(referee->context, actor);
    return name && strcmp(name, target->name) == 0;
}

bool carom_is_part_of_actor(const carom_referee *referee, carom_actor part) {
    for (carom_actor_def def; !carom_actor_equal(part, referee->actor); part = def.parent)
        if (!carom_actor_get(referee->world, part, &def)) return false;
    return true;
}

static void meet(carom_referee *referee, carom_actor own, carom_actor other) {
    for (size_t i = 0; i < referee->watched.count; i++) {
        uint32_t target = referee->watched.items[i];
        if (is_target(referee, &referee->rules->targets.items[target], other) &&
            carom_is_part_of_actor(referee, own))
            touch(referee, target, other);
    }
}

void carom_referee_hear(carom_referee *referee, const carom_event *event) {
    if (event->kind != CAROM_EVENT_HIT && event->kind != CAROM_EVENT_OVERLAP_BEGIN) return;
    meet(referee, event->a, event->b);
    meet(referee, event->b, event->a);
}

static bool is_near_pivot(const carom_referee *referee, carom_actor pivot, carom_bounds box) {
    carom_actor_state state;
    if (!carom_actor_get_state(referee->world, pivot, &state) || !state.alive ||
        carom_bounds_gap(box, state.bounds) > CAROM_PIVOT_REACH)
        return false;
    carom_actor_list near = {0};
    carom_filter any = {.by_layers = true, .layers = UINT64_MAX};
    carom_world_query_shape(referee->world, referee->reach, state.transform.position,
                            CAROM_QUAT_IDENTITY, &any, &near, NULL);
    for (size_t i = 0; i < near.count; i++)
        if (carom_actor_equal(near.items[i], referee->actor)) return true;
    return false;
}

/// Going from one flush actor onto the next raises no hit, and nor does nearing a pivot.
static void find_silent_touches(carom_referee *referee, carom_bounds box) {
    carom_contact_list contacts = {0};
    carom_actor_contacts(referee->world, referee->actor, &contacts, NULL);
    for (size_t i = 0; i < contacts.count; i++)
        meet(referee, referee->actor, contacts.items[i].other);
    for (size_t i = 0; i < referee->watched.count; i++) {
        const carom_target *target = &referee->rules->targets.items[referee->watched.items[i]];
        if (target->pivot && is_near_pivot(referee, target->actor, box))
            touch(referee, referee->watched.items[i], target->actor);
    }
}

static bool is_out(const carom_referee *referee, const carom_actor_state *state) {
    const carom_rules *rules = referee->rules;
    carom_vec middle = state->transform.position;
    if (rules->given_bounds)
        return !carom_bounds_overlap(rules->bounds, (carom_bounds){middle, middle});
    if (carom_bounds_overlap(rules->bounds, state->bounds)) return false;
    // A lift may take it well away from every static.
    carom_vec below = {middle.x, -CAROM_MAX_COORDINATE, middle.z};
    return carom_actor_is_null(state->ground) &&
           !carom_probe(referee->world, rules, referee->actor, NULL, middle, below, NULL);
}

static bool is_weightless(const carom_referee *referee) {
    carom_actor_def def;
    carom_actor_get(referee->world, referee->actor, &def);
    return !referee->seen.has_had_ground && def.movement != CAROM_WALK &&
           carom_is_zero(def.acceleration);
}

void carom_referee_look(carom_referee *referee) {
    carom_sighting *seen = &referee->seen;
    carom_actor_state state;
    carom_actor_get_state(referee->world, referee->actor, &state);
    carom_vec feet = carom_feet_of(state.bounds);
    bool grounded = !carom_actor_is_null(state.ground);
    seen->level_ticks = fabs(feet.y - seen->feet.y) < LEVEL_TOLERANCE ? seen->level_ticks + 1 : 0;
    seen->feet = feet;
    seen->ground = state.ground;
    seen->has_had_ground |= grounded;
    seen->out = is_out(referee, &state);
    seen->stands =
        !seen->out && (grounded || seen->level_ticks >= LEVEL_TICKS || is_weightless(referee));
    if (seen->stands) {
        seen->stood = feet;
        seen->has_dropped = false;
    }
    if (!seen->has_dropped) seen->drop = feet;
    seen->has_dropped |= feet.y < seen->stood.y - referee->rules->size.y / 2;
    if (referee->watched.count > 0) find_silent_touches(referee, state.bounds);
}

bool carom_is_passing_through(const carom_referee *referee) {
    const double least_depth = 1e-3;
    if (!referee->rules->has_one_ways) return false;
    carom_actor_def def;
    carom_actor_state state;
    carom_actor_get(referee->world, referee->actor, &def);
    carom_actor_get_state(referee->world, referee->actor, &state);
    carom_filter blockers = {.as = def.layer, .ignore = {&referee->actor, 1}};
    carom_actor_list near = {0};
    carom_world_query_shape(referee->world, def.shape, state.transform.position,
                            state.transform.rotation, &blockers, &near, NULL);
    carom_separation apart;
    for (size_t i = 0; i < near.count; i++)
        if (carom_actor_get(referee->world, near.items[i], &def) && !carom_is_zero(def.one_way) &&
            carom_world_distance(referee->world, referee->actor, near.items[i], &apart, NULL) ==
                CAROM_OK &&
            apart.distance < -least_depth)
            return true;
    return false;
}

double carom_referee_gap(const carom_referee *referee, const carom_target *target, double within,
                         carom_vec *nearest) {
    carom_actor_state own, other;
    if (!carom_actor_get_state(referee->world, target->actor, &other) || !other.alive ||
        !carom_actor_get_state(referee->world, referee->actor, &own))
        return INFINITY;
    carom_separation apart = {carom_bounds_gap(own.bounds, other.bounds),
                              .point_b = other.transform.position};
    if (apart.distance >= within) return INFINITY;
    (void)carom_world_distance(referee->world, referee->actor, target->actor, &apart, NULL);
    if (nearest) *nearest = apart.point_b;
    return apart.distance < within ? carom_most(apart.distance, 0) : INFINITY;
}
