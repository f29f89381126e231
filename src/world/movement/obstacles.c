#include "world/movement/obstacles.h"

static void place_pusher(const carom_island *island, const carom_mover *pusher,
                         carom_obstacle *obstacle) {
    const carom_waypoint *point = pusher->track->points.items;
    const carom_waypoint *last = point + pusher->track->points.count - 1;
    while (point < last && point[1].time <= island->now) point++;
    carom_vec velocity = point->velocity;
    obstacle->placed = carom_posed(
        island->actors, pusher->slot,
        carom_add_scaled(point->position, velocity, island->now - point->time), point->rotation);
    obstacle->motion = (carom_motion){velocity, velocity, velocity};
    if (point < last && point[1].time < island->pass->duration) obstacle->until = point[1].time;
}

static void place_mover(const carom_island *island, const carom_mover *mover,
                        carom_obstacle *obstacle) {
    const carom_motion *own = &mover->plan.motion;
    obstacle->mover = true;
    obstacle->jammed = mover->plan.jammed;
    obstacle->shove = mover->plan.shove;
    obstacle->placed = carom_posed(island->actors, mover->slot, carom_mover_position(island, mover),
                                   mover->rotation);
    obstacle->motion = (carom_motion){own->travel, own->travel, own->travel};
    if (carom_mover_walks(mover) || !carom_is_zero(mover->plan.shove)) return;
    obstacle->motion.now = carom_add(carom_mover_velocity(island, mover), mover->ground.carry);
    obstacle->motion.end = carom_add(own->end, mover->ground.carry);
}

void carom_obstacle_of(const carom_island *island, const carom_mover *mover, uint32_t slot,
                       carom_obstacle *obstacle) {
    const carom_actors *actors = island->actors;
    const carom_body *body = carom_body_at(actors, slot);
    *obstacle = (carom_obstacle){
        .actor = carom_handle_at(actors, slot),
        .id = body->id,
        .dynamic = carom_is(body, CAROM_IS_DYNAMIC),
        .pusher = carom_is(body, CAROM_IS_PUSHER),
        .one_way = (body->flags | carom_body_at(actors, mover->slot)->flags) & CAROM_IS_ONE_WAY,
        .until = INFINITY,
        .inradius = carom_least(carom_detail_at(actors, mover->slot)->inradius,
                                carom_detail_at(actors, slot)->inradius)};
    if (obstacle->one_way) obstacle->front = carom_traits_at(actors, slot)->one_way;
    const carom_mover *moving = carom_island_mover(island, slot);
    if (!moving)
        obstacle->placed = carom_placed_at(actors, slot);
    else if (obstacle->pusher)
        place_pusher(island, moving, obstacle);
    else
        place_mover(island, moving, obstacle);
}

carom_bounds carom_bounds_ahead(const carom_island *island, const carom_mover *mover) {
    carom_bounds box = carom_bounds_moved(mover->collider.box, carom_mover_position(island, mover));
    return carom_bounds_swept(carom_bounds_grown(box, CAROM_SLOP),
                              carom_scale(mover->plan.motion.travel, carom_time_left(island)));
}

carom_obstacles carom_obstacles_along(const carom_island *island, carom_mover *mover,
                                      carom_vec position, carom_vec delta, unsigned sight) {
    // The distance at which contacts are kept, and room for a thin mover's padding.
    carom_bounds region = carom_bounds_grown(
        carom_bounds_swept(carom_bounds_moved(mover->collider.box, position), delta),
        CAROM_CONTACT_RELEASE + CAROM_SLOP);
    mover->reach = carom_bounds_union(mover->reach, region);
    return (carom_obstacles){island, mover, region, sight, 0};
}

static carom_bounds bounds_of(const carom_obstacles *obstacles, const carom_body *body,
                              const carom_mover *mover) {
    if (!mover) return carom_body_bounds(body);
    if (carom_is(body, CAROM_IS_PUSHER)) return mover->track->covered;
    if (!(obstacles->sight & CAROM_AS_STILL)) return carom_bounds_ahead(obstacles->island, mover);
    return carom_bounds_moved(mover->collider.box, carom_mover_position(obstacles->island, mover));
}

bool carom_next_obstacle(carom_obstacles *obstacles, carom_obstacle *obstacle) {
    const carom_island *island = obstacles->island;
    while (obstacles->next < obstacles->mover->blocker_count) {
        uint32_t slot = carom_blocker_at(island, obstacles->mover, obstacles->next++);
        const carom_mover *other = carom_island_mover(island, slot);
        if ((obstacles->sight & CAROM_PAST_SHOVABLE) && other && carom_mover_is_blockable(other) &&
            !other->firm)
            continue;
        if (!carom_bounds_overlap(obstacles->region,
                                  bounds_of(obstacles, carom_body_at(island->actors, slot), other)))
            continue;
        carom_obstacle_of(island, obstacles->mover, slot, obstacle);
        obstacle->frozen = obstacles->sight & CAROM_AS_STILL;
        if (obstacle->frozen) obstacle->motion = (carom_motion){0};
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
    carom_probe probe = carom_probe_of(island, mover, position, mover->plan.motion.travel, sight);
    carom_find_candidates(&probe, set);
}

double carom_cast_mover(const carom_island *island, carom_mover *mover, carom_vec position,
                        carom_vec delta) {
    carom_obstacles near = carom_obstacles_along(island, mover, position, delta, CAROM_AS_STILL);
    carom_probe probe = carom_probe_of(island, mover, position, delta, 0);
    double share = 1;
    for (carom_obstacle obstacle; carom_next_obstacle(&near, &obstacle);)
        share =
            carom_least(share, carom_time_of_impact(&probe, &obstacle, carom_terms_of(&mover->plan),
                                                    1, CAROM_SKIN));
    return share;
}

carom_vec carom_obstacle_carry(const carom_island *island, const carom_mover *mover,
                               const carom_obstacle *obstacle) {
    const carom_mover *pusher = carom_island_mover(island, obstacle->actor.index);
    if (!obstacle->pusher || !pusher) return CAROM_VEC_ZERO;
    if (pusher->turns == 0) return obstacle->motion.travel;
    const carom_waypoint *start = &pusher->track->points.items[0];
    carom_quat turn = carom_quat_multiply(pusher->rotation, carom_quat_inverse(start->rotation));
    carom_vec feet = carom_bounds_center(mover->collider.box);
    feet.y = mover->collider.box.min.y;
    carom_vec arm =
        carom_sub(carom_add(mover->track->points.items[0].position, feet), start->position);
    // A surface tilts in steps, and then lifts the walker or is snapped down to.
    carom_vec swing = carom_level(carom_sub(carom_quat_rotate(turn, arm), arm));
    return carom_add_scaled(obstacle->motion.travel, swing, 1 / island->pass->duration);
}
