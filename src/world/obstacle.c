#include "world/obstacle.h"
#include "world/scratch.h"

/// A mover thinner than this is padded out to it. That keeps a point on its own side of a
/// triangle, and out of the crack between two flush boxes. Less the depth that it may brush past,
/// it is still too thick for the slit at a seam between two flat meshes.
static const double LEAST_GIRTH = 0.65 * CAROM_SEAM;

static const carom_waypoint *waypoint_at(const carom_mover *pusher, double time) {
    size_t index = 0;
    while (index + 1 < pusher->path.count && pusher->path.items[index + 1].time <= time) index++;
    return &pusher->path.items[index];
}

static void find_pusher(const carom_scratch *scratch, const carom_mover *pusher,
                        carom_obstacle *obstacle) {
    const carom_waypoint *point = waypoint_at(pusher, scratch->now);
    carom_vec velocity = point->velocity;
    obstacle->placed = carom_posed(
        scratch->world, pusher->slot,
        carom_add_scaled(point->position, velocity, scratch->now - point->time), point->rotation);
    obstacle->motion = (carom_motion){velocity, velocity, velocity};
    if (point + 1 < pusher->path.items + pusher->path.count &&
        point[1].time < scratch->world->pass.duration)
        obstacle->until = point[1].time;
}

static void find_mover(const carom_scratch *scratch, carom_mover *mover, carom_obstacle *obstacle) {
    const carom_motion *own = &mover->plan.motion;
    obstacle->mover = mover;
    obstacle->placed = carom_posed(scratch->world, mover->slot,
                                   carom_mover_position(mover, scratch->now), mover->rotation);
    obstacle->motion = (carom_motion){own->travel, own->travel, own->travel};
    if (carom_mover_walks(mover) || !carom_is_zero(mover->plan.shove)) return;
    obstacle->motion.now = carom_add(carom_mover_velocity(scratch, mover), mover->footing.carry);
    obstacle->motion.end = carom_add(own->end, mover->footing.carry);
}

void carom_obstacle_of(const carom_scratch *scratch, const carom_mover *mover, uint32_t slot,
                       carom_obstacle *obstacle) {
    const carom_world *world = scratch->world;
    const carom_body *body = carom_body_at(world, slot);
    double girth = carom_least(carom_detail_at(world, mover->slot)->girth,
                               carom_detail_at(world, slot)->girth);
    *obstacle = (carom_obstacle){
        .slot = slot,
        .body = body,
        .pusher = carom_is(body, CAROM_IS_PUSHER),
        .one_way = (body->flags | carom_body_at(world, mover->slot)->flags) & CAROM_IS_ONE_WAY,
        .until = INFINITY,
        .pad = carom_most(0, LEAST_GIRTH - girth),
        .seam = carom_clamp(girth / 2, LEAST_GIRTH / 2, CAROM_SEAM)};
    carom_mover *moving = carom_mover_of(world, slot);
    if (!moving)
        obstacle->placed = carom_placed_at(world, slot);
    else if (obstacle->pusher)
        find_pusher(scratch, moving, obstacle);
    else
        find_mover(scratch, moving, obstacle);
}

carom_bounds carom_mover_course(const carom_scratch *scratch, const carom_mover *mover) {
    carom_bounds box = carom_bounds_moved(mover->box, carom_mover_position(mover, scratch->now));
    double seconds = scratch->world->pass.duration - scratch->now;
    return carom_bounds_swept(carom_bounds_grown(box, CAROM_SEAM),
                              carom_scale(mover->plan.motion.travel, seconds));
}

static carom_bounds whereabouts(const carom_scratch *scratch, const carom_body *body,
                                const carom_mover *mover, bool moving) {
    if (!mover) return carom_bounds_moved(body->box, body->position);
    if (carom_is(body, CAROM_IS_PUSHER)) return mover->covered;
    if (moving) return carom_mover_course(scratch, mover);
    return carom_bounds_moved(mover->box, carom_mover_position(mover, scratch->now));
}

bool carom_next_obstacle(const carom_scratch *scratch, carom_mover *mover, carom_bounds region,
                         bool moving, size_t *cursor, carom_obstacle *obstacle) {
    const carom_world *world = scratch->world;
    if (*cursor == 0) mover->reach = carom_bounds_union(mover->reach, region);
    while (*cursor < mover->blocker_count) {
        uint32_t slot = carom_mover_blocker(world, mover, (*cursor)++);
        const carom_body *body = carom_body_at(world, slot);
        const carom_mover *other = carom_mover_of(world, slot);
        if (scratch->shoving && other && other->blockable && !other->firm) continue;
        if (!carom_bounds_overlap(region, whereabouts(scratch, body, other, moving))) continue;
        carom_obstacle_of(scratch, mover, slot, obstacle);
        obstacle->frozen = !moving;
        if (!moving) obstacle->motion = (carom_motion){0};
        return true;
    }
    return false;
}

carom_vec carom_obstacle_carry(const carom_scratch *scratch, const carom_mover *mover,
                               const carom_obstacle *obstacle) {
    const carom_mover *pusher = carom_mover_of(scratch->world, obstacle->slot);
    if (!obstacle->pusher || !pusher) return CAROM_VEC_ZERO;
    if (pusher->turns == 0) return obstacle->motion.travel;
    const carom_waypoint *start = &pusher->path.items[0];
    carom_quat turn = carom_quat_multiply(pusher->rotation, carom_quat_inverse(start->rotation));
    carom_vec feet = carom_bounds_center(mover->box);
    feet.y = mover->box.min.y;
    carom_vec arm = carom_sub(carom_add(mover->path.items[0].position, feet), start->position);
    // A surface tilts in steps, and then lifts the walker or is snapped down to.
    carom_vec swing = carom_level(carom_sub(carom_quat_rotate(turn, arm), arm));
    return carom_add_scaled(obstacle->motion.travel, swing, 1 / scratch->world->pass.duration);
}
