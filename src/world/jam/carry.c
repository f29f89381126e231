// Taking a jam's walkers along with their ground, before anything else moves them.
#include "world/jam/jam.h"
#include "world/movement/obstacles.h"

/// A body that has been set back so often, or by a quarter of its carry at once, stays behind.
enum { MOST_SETBACKS = 8 };

carom_vec carom_jam_carry_of(const carom_island *island, const carom_mover *mover) {
    double duration = island->pass->duration;
    if (!carom_mover_walks(mover)) return carom_scale(mover->plan.carry.now, duration);
    uint32_t slot = mover->ground.actor.index;
    const carom_body *ground = carom_body_of(island->actors, mover->ground.actor);
    if (!ground || !carom_is(ground, CAROM_IS_COLLIDABLE)) return CAROM_VEC_ZERO;
    carom_vec carry = CAROM_VEC_ZERO;
    if (!carom_is_zero(carom_traits_at(island->actors, slot)->surface_velocity)) {
        const carom_obstacle belt = {mover->ground.actor,
                                     .placed = carom_placed_at(island->actors, slot)};
        carry = carom_scale(carom_belt_velocity(island, &belt, mover->ground.normal), duration);
    }
    if (carom_is(ground, CAROM_IS_PUSHER | CAROM_HAS_MOVER)) {
        const carom_waypoints *points = &carom_island_mover(island, slot)->track->points;
        const carom_waypoint *start = points->items, *end = start + points->count - 1;
        carom_vec feet =
            carom_add_scaled(mover->position, carom_up_of(mover), carom_feet_of(mover));
        carom_vec arm = carom_sub(feet, start->position);
        carry = carom_add(carry, carom_sub(end->position, start->position));
        if (!carom_quat_identical(start->rotation, end->rotation))
            carry = carom_add(
                carry,
                carom_sub(carom_quat_rotate(carom_quat_multiply(
                                                end->rotation, carom_quat_inverse(start->rotation)),
                                            arm),
                          arm));
    }
    return carom_unlocked(mover, carry);
}

/// The body that a walker stands on, or NULL.
static carom_jam_body *body_under(const carom_jam *jam, const carom_jam_body *body) {
    if (!carom_mover_walks(body->mover)) return NULL;
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_body *other = carom_jam_side_of(jam, body, i).other;
        if (other && carom_actor_equal(other->actor, body->mover->ground.actor)) return other;
    }
    return NULL;
}

/// Has those that stand on the body, and on them, go as it now does.
static void take_riders_along(carom_jam *jam, carom_jam_body *body, int layers) {
    for (uint32_t i = 0; layers > 0 && i < body->count; i++) {
        carom_jam_body *rider = carom_jam_side_of(jam, body, i).other;
        if (!rider || rider->under != body || rider->irregular || rider->setbacks > MOST_SETBACKS ||
            carom_equal(rider->move, carom_jam_unlocked(rider, body->move)))
            continue;
        rider->move = carom_jam_unlocked(rider, body->move);
        rider->carry = rider->move;
        if (!rider->pending)
            jam->stack.items[jam->stack.count++] = (uint32_t)(rider - jam->bodies.items);
        rider->pending = true;
        take_riders_along(jam, rider, layers - 1);
    }
}

/// Sets the body back from each plane that its own carry takes it through. Returns whether it was.
static bool set_back(carom_jam *jam, carom_jam_body *body) {
    bool moved = false;
    for (uint32_t i = 0; i < body->count && !carom_is_zero(body->move); i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        double lack = -carom_jam_slack(&side, body->move),
               closing = -carom_dot(side.normal, body->move);
        if (closing <= CAROM_NOISE || carom_jam_may_give(side.plane, lack)) continue;
        carom_vec way = carom_jam_unlocked(body, side.normal);
        bool stays = ++body->setbacks > MOST_SETBACKS || 4 * lack > carom_length(body->move);
        body->move = stays ? CAROM_VEC_ZERO
                           : carom_add_scaled(body->move, way,
                                              carom_least(lack, closing) / carom_square(way));
        moved = true;
    }
    return moved;
}

/// Has its neighbours looked at again, and its riders go with it.
static void pass_on(carom_jam *jam, carom_jam_body *body) {
    take_riders_along(jam, body, CAROM_TALLEST_JAM_STACK);
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_body *other = carom_jam_side_of(jam, body, i).other;
        if (!other || other->pending || carom_is_zero(other->move)) continue;
        other->pending = true;
        jam->stack.items[jam->stack.count++] = (uint32_t)(other - jam->bodies.items);
    }
}

void carom_jam_carry(carom_jam *jam) {
    carom_jam_body *bodies = jam->bodies.items;
    for (uint32_t i = 0; i < jam->bodies.count; i++) {
        if (bodies[i].irregular) bodies[i].carry = CAROM_VEC_ZERO;
        bodies[i].move = bodies[i].carry;
        bodies[i].pending = !carom_is_zero(bodies[i].carry);
        if (bodies[i].pending) jam->stack.items[jam->stack.count++] = i;
    }
    if (jam->stack.count == 0 && jam->push == 0 && !jam->island->actors->prioritised) return;
    for (uint32_t i = 0; i < jam->bodies.count; i++) bodies[i].under = body_under(jam, &bodies[i]);
    for (uint32_t i = 0; i < jam->bodies.count; i++)
        if (!bodies[i].under) take_riders_along(jam, &bodies[i], CAROM_TALLEST_JAM_STACK);
    while (jam->stack.count > 0) {
        carom_jam_body *body = &bodies[jam->stack.items[--jam->stack.count]];
        bool moved = false;
        while (set_back(jam, body)) moved = true;
        body->pending = false;
        if (moved) pass_on(jam, body);
    }
    for (uint32_t i = 0; i < jam->bodies.count; i++) bodies[i].carried = bodies[i].move;
}
