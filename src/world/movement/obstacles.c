#include "world/movement/obstacles.h"
#include "world/movement/priority.h"

static void place_pusher(const carom_island *island, const carom_mover *pusher,
                         carom_obstacle *obstacle) {
    const carom_waypoint *point = pusher->track->points.items;
    const carom_waypoint *last = point + pusher->track->points.count - 1;
    // One that stops just as the pass ends is still moving to its riders, as keyframes go on.
    while (point < last && point[1].time <= island->now && point[1].time < island->pass->duration)
        point++;
    carom_waypoint here = carom_waypoint_at(point, island->now);
    obstacle->placed = carom_posed(island->actors, pusher->slot, here.position, here.rotation);
    obstacle->sweep = here.sweep;
    obstacle->motion =
        carom_flight(here.sweep.velocity, here.sweep.acceleration, carom_time_left(island));
    if (point < last && point[1].time < island->pass->duration) obstacle->until = point[1].time;
}

static void place_mover(const carom_island *island, const carom_mover *mover,
                        carom_obstacle *obstacle) {
    obstacle->mover = true;
    obstacle->jammed = mover->plan.jammed;
    obstacle->shove = carom_motion_left(island, mover, &mover->plan.shove);
    obstacle->carry = carom_motion_left(island, mover, &mover->plan.carry);
    obstacle->borne = carom_motion_left(island, mover, &mover->plan.borne);
    obstacle->sweep = carom_mover_sweep(island, mover);
    obstacle->motion = (carom_motion){obstacle->sweep.velocity, mover->plan.path.end};
    obstacle->placed = carom_posed(island->actors, mover->slot, obstacle->sweep.pivot,
                                   carom_mover_rotation(island, mover));
}

static bool ever_turns(const carom_track *track) {
    for (size_t i = 0; i < track->points.count; i++)
        if (!carom_is_zero(track->points.items[i].sweep.spin)) return true;
    return false;
}

/// The pusher that a walker goes with, through any that it rides on, if all of that moves alike.
static const carom_mover *deck_of(const carom_island *island, const carom_mover *mover) {
    enum { TALLEST_STACK = 16 }; // Round walkers may each stand on the other.
    carom_lock lock = mover->extras->traits.lock;
    for (int layers = 0; layers < TALLEST_STACK && mover->rides != CAROM_NO_SLOT; layers++) {
        uint32_t slot = mover->rides;
        mover = carom_island_mover(island, slot);
        if (!mover || !carom_is_zero(mover->extras->traits.surface_velocity)) return NULL;
        if (carom_is(carom_body_at(island->actors, slot), CAROM_IS_PUSHER))
            return ever_turns(mover->track) ? NULL : mover;
        if (mover->extras->traits.lock != lock) return NULL;
    }
    return NULL;
}

static bool goes_in_step(const carom_island *island, const carom_mover *other,
                         const carom_mover *mover) {
    if (other->rides == CAROM_NO_SLOT) return false;
    carom_lock lock = other->extras->traits.lock;
    if (other->rides == mover->slot) return !lock || lock == mover->extras->traits.lock;
    const carom_mover *deck = deck_of(island, other);
    return deck && lock == mover->extras->traits.lock && deck == deck_of(island, mover);
}

static void hold_still(carom_obstacle *obstacle) {
    carom_sweep *sweep = &obstacle->sweep;
    obstacle->motion = obstacle->shove = (carom_motion){0};
    sweep->velocity = sweep->acceleration = sweep->spin = sweep->pivot = CAROM_VEC_ZERO;
    obstacle->turns = obstacle->yields = obstacle->outranks = false;
}

void carom_obstacle_of(const carom_island *island, const carom_mover *mover, uint32_t slot,
                       carom_obstacle *obstacle) {
    const carom_actors *actors = island->actors;
    const carom_body *body = carom_body_at(actors, slot);
    // Member by member, since clearing the whole struct first takes as long as all the rest.
    obstacle->actor = carom_handle_at(actors, slot);
    obstacle->id = body->id;
    obstacle->dynamic = carom_is(body, CAROM_IS_DYNAMIC);
    obstacle->pusher = carom_is(body, CAROM_IS_PUSHER);
    obstacle->mover = obstacle->jammed = obstacle->frozen = false;
    obstacle->one_way =
        (body->flags | carom_body_at(actors, mover->slot)->flags) & CAROM_IS_ONE_WAY;
    obstacle->front = obstacle->one_way ? carom_traits_at(actors, slot)->one_way : CAROM_VEC_ZERO;
    obstacle->until = INFINITY;
    obstacle->inradius = carom_least(carom_detail_at(actors, mover->slot)->inradius,
                                     carom_detail_at(actors, slot)->inradius);
    hold_still(obstacle);
    const carom_mover *moving = carom_mover_of(island->movers, actors, slot);
    if (moving && (moving->parked || (obstacle->pusher && island->pushers_parked))) {
        const carom_waypoint *end = &moving->track->points.items[moving->track->points.count - 1];
        obstacle->placed = carom_posed(actors, slot, end->position, end->rotation);
    } else if (!moving)
        obstacle->placed = carom_placed_at(actors, slot);
    else if (obstacle->pusher)
        place_pusher(island, moving, obstacle);
    else
        place_mover(island, moving, obstacle);
    obstacle->rider =
        obstacle->mover && carom_mover_walks(moving) && moving->ground.actor.index == mover->slot;
    obstacle->in_step = obstacle->mover && goes_in_step(island, moving, mover);
    if (obstacle->mover && actors->prioritised) carom_rank_obstacle(mover, moving, obstacle);
    obstacle->turns = moving && moving->turns && !carom_is_zero(obstacle->sweep.spin);
}

/// A box round where the mover goes in so many seconds from now.
static carom_bounds bounds_within(const carom_island *island, const carom_mover *mover,
                                  double seconds) {
    carom_bounds box = carom_bounds_moved(mover->turning_box, carom_mover_position(island, mover));
    if (carom_is_zero(mover->curve))
        return carom_bounds_swept(box, carom_scale(mover->plan.path.now, seconds));
    carom_sweep sweep = carom_mover_sweep(island, mover);
    return carom_bounds_sum(box, carom_sweep_travel_bounds(&sweep, seconds));
}

carom_bounds carom_bounds_ahead(const carom_island *island, const carom_mover *mover) {
    return carom_bounds_grown(bounds_within(island, mover, carom_time_left(island)), CAROM_SLOP);
}

static carom_obstacles obstacles_near(const carom_island *island, carom_mover *mover,
                                      carom_bounds box, unsigned sight) {
    // The distance at which contacts are kept, and room for a thin mover's padding.
    carom_bounds region = carom_bounds_grown(box, CAROM_CONTACT_RELEASE + CAROM_SLOP);
    mover->reach = carom_bounds_union(mover->reach, region);
    return (carom_obstacles){island, mover, region, sight, 0};
}

carom_obstacles carom_obstacles_along(const carom_island *island, carom_mover *mover,
                                      carom_vec position, carom_vec delta, unsigned sight) {
    return obstacles_near(
        island, mover, carom_bounds_swept(carom_bounds_moved(mover->collider.box, position), delta),
        sight);
}

carom_obstacles carom_obstacles_ahead(const carom_island *island, carom_mover *mover,
                                      double horizon) {
    return obstacles_near(island, mover, bounds_within(island, mover, horizon - island->now),
                          CAROM_PAST_CLEAR);
}

static carom_bounds bounds_of(const carom_obstacles *obstacles, const carom_body *body,
                              const carom_mover *mover) {
    if (!mover) return carom_body_bounds(body);
    if (carom_is(body, CAROM_IS_PUSHER)) return mover->track->covered;
    if (mover->parked) return carom_bounds_moved(mover->turning_box, mover->position);
    if (!(obstacles->sight & CAROM_AS_STILL)) return carom_bounds_ahead(obstacles->island, mover);
    return carom_bounds_moved(mover->turning_box, carom_mover_position(obstacles->island, mover));
}

static bool is_left_out(const carom_obstacles *obstacles, const carom_body *body,
                        const carom_mover *other) {
    unsigned sight = obstacles->sight;
    if (!other || other->parked)
        return (sight & CAROM_PAST_CLEAR) && body->id == obstacles->mover->clear_of;
    if ((sight & CAROM_PAST_LOWER) && carom_yields_to(other, obstacles->mover)) return true;
    if ((sight & CAROM_PAST_SHOVABLE) && carom_mover_is_blockable(other) && !other->firm)
        return true;
    return (sight & CAROM_PAST_BORNE) &&
           !(carom_is_still(other->plan.borne) && carom_is_zero(other->memory->shove));
}

bool carom_next_obstacle(carom_obstacles *obstacles, carom_obstacle *obstacle) {
    const carom_island *island = obstacles->island;
    while (obstacles->next < obstacles->mover->blocker_count) {
        uint32_t slot = carom_blocker_at(island, obstacles->mover, obstacles->next++);
        const carom_body *body = carom_body_at(island->actors, slot);
        const carom_mover *other = carom_mover_of(island->movers, island->actors, slot);
        if (is_left_out(obstacles, body, other) ||
            !carom_bounds_overlap(obstacles->region, bounds_of(obstacles, body, other)))
            continue;
        carom_obstacle_of(island, obstacles->mover, slot, obstacle);
        obstacle->frozen = obstacles->sight & CAROM_AS_STILL;
        if (obstacle->frozen) hold_still(obstacle);
        return true;
    }
    return false;
}

void carom_collide_at(const carom_island *island, carom_mover *mover, carom_vec position,
                      unsigned sight, carom_contact_set *set) {
    carom_obstacles near = carom_obstacles_along(island, mover, position, CAROM_VEC_ZERO, sight);
    set->obstacles.count = 0;
    while (CAROM_MAKE_ROOM(island->worker, &set->obstacles, set->obstacles.count + 1) &&
           carom_next_obstacle(&near, &set->obstacles.items[set->obstacles.count]))
        set->obstacles.count++;
    carom_probe probe = carom_probe_of(island, mover, position,
                                       carom_motion_left(island, mover, &mover->plan.path).now);
    set->up = carom_up_of(mover);
    set->lock = mover->extras->traits.lock;
    set->force = INFINITY;
    carom_find_candidates(&probe, set);
    if (island->actors->prioritised) carom_rank_set(island, mover, set);
}

double carom_cast_mover(const carom_island *island, carom_mover *mover, carom_vec position,
                        carom_vec delta, unsigned sight) {
    carom_obstacles near =
        carom_obstacles_along(island, mover, position, delta, sight | CAROM_AS_STILL);
    carom_probe probe = carom_probe_of(island, mover, position, delta);
    const carom_trajectory straight = {.seconds = 1};
    double share = 1;
    for (carom_obstacle obstacle; carom_next_obstacle(&near, &obstacle);)
        share = carom_least(share, carom_time_of_impact(&probe, &straight, &obstacle, 1));
    return share;
}

double carom_impact_time(carom_island *island, carom_mover *mover, const carom_obstacle *obstacle,
                         double horizon) {
    if (mover->turns) carom_mover_advance(island, mover);
    carom_sweep sweep = carom_mover_sweep(island, mover);
    carom_probe probe = carom_probe_of(island, mover, sweep.pivot, sweep.velocity);
    carom_trajectory trajectory = {
        sweep.acceleration, mover->turns ? sweep.spin : CAROM_VEC_ZERO, carom_time_left(island),
        carom_terms_of(&mover->plan, CAROM_AT_NOW), carom_terms_of(&mover->plan, CAROM_AT_END)};
    if (obstacle->pusher && !carom_mover_is_crushed(mover))
        trajectory.now.forced = trajectory.end.forced = true;
    if (island->now > mover->since) {
        trajectory.now.shove = carom_motion_left(island, mover, &mover->plan.shove).now;
        trajectory.now.carry = carom_motion_left(island, mover, &mover->plan.carry).now;
        trajectory.now.borne = carom_motion_left(island, mover, &mover->plan.borne).now;
    }
    double wait = carom_time_of_impact(&probe, &trajectory, obstacle,
                                       carom_least(horizon, obstacle->until) - island->now);
    return wait == INFINITY ? INFINITY : carom_least(island->now + wait, horizon);
}

carom_vec carom_belt_velocity(const carom_island *island, const carom_obstacle *obstacle,
                              carom_vec normal) {
    carom_vec local = carom_traits_at(island->actors, obstacle->actor.index)->surface_velocity;
    if (carom_is_zero(local)) return local;
    const carom_mat *basis = &obstacle->placed.basis;
    const carom_mat axes = {carom_normalized(basis->x), carom_normalized(basis->y),
                            carom_normalized(basis->z)};
    return carom_without(carom_mat_apply(&axes, local), normal);
}

carom_motion carom_carry_at(const carom_island *island, carom_mover *mover,
                            const carom_obstacle *obstacle, carom_vec point) {
    // A parabola keeps to this many radians of a circle within a millionth of its radius.
    const double longest_arc = 0.03, shortest_arc = 1e-5;
    if (obstacle->mover) {
        const carom_mover *other = carom_island_mover(island, obstacle->actor.index);
        return carom_motion_left(island, other, &other->plan.borne);
    }
    double rate = carom_length(obstacle->sweep.spin), left = carom_time_left(island);
    if (rate == 0) return obstacle->motion;
    carom_sweep sweep = carom_sweep_relative_to(
        &obstacle->sweep, carom_add(carom_mover_position(island, mover), point));
    carom_vec now = carom_sweep_velocity(&sweep, CAROM_VEC_ZERO, 0);
    double seconds = carom_least(left, longest_arc / rate);
    if (seconds * rate < shortest_arc) return carom_flight(now, sweep.acceleration, left);
    if (seconds < left) mover->next->until = carom_least(mover->next->until, island->now + seconds);
    // It sets off along the tangent, and ends exactly on the point.
    carom_vec bend =
        carom_add_scaled(carom_sweep_point(&sweep, CAROM_VEC_ZERO, seconds), now, -seconds);
    return carom_flight(now, carom_scale(bend, 2 / (seconds * seconds)), left);
}
