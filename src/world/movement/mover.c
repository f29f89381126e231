#include "world/movement/mover.h"
#include "world/actors/family.h"

static const double DEGREES_PER_TURN = 5;
static const double MOST_TURNS = 64;

static void add_waypoint(carom_island *island, carom_mover *mover, bool leap) {
    carom_track *track = mover->track;
    carom_waypoint point = {mover->position, mover->rotation, mover->since,
                            mover->plan.motion.travel, leap};
    track->covered = carom_bounds_union(track->covered,
                                        carom_bounds_moved(mover->collider.box, mover->position));
    (void)CAROM_KEEP(island->worker, &track->points, point);
}

/// The velocity that takes it toward its goal. A walker under gravity leaves the height to that.
static carom_vec seek(carom_mover *mover, carom_vec velocity) {
    carom_vec offset = carom_sub(mover->extras->goal, mover->position);
    bool falls = carom_mover_falls(mover);
    carom_vec heading = carom_normalized(falls ? carom_level(offset) : offset);
    mover->acceleration = (carom_vec){0, falls ? mover->acceleration.y : 0, 0};
    return carom_add_scaled((carom_vec){0, falls ? velocity.y : 0, 0}, heading,
                            mover->extras->goal_speed);
}

static void plan_turns(carom_mover *mover, double duration) {
    double degrees = carom_length(mover->extras->traits.spin) * duration;
    if (degrees == 0) return;
    mover->turns = mover->turns_left =
        (int)carom_least(ceil(degrees / DEGREES_PER_TURN), MOST_TURNS);
    mover->turn = carom_quat_from_axis(mover->extras->traits.spin, degrees / mover->turns);
}

/// A manual move is given in world space, but a child moves in its parent's frame.
static carom_vec manual_velocity(const carom_island *island, uint32_t slot) {
    if (slot != island->pass->slot) return CAROM_VEC_ZERO;
    uint32_t parent = carom_parent_of(island->actors, slot);
    if (parent == CAROM_NO_SLOT) return island->pass->delta;
    carom_transform frame = carom_transform_at(island->actors, parent);
    frame.position = CAROM_VEC_ZERO;
    return carom_transform_to_local(&frame, island->pass->delta);
}

static void plan_flight(const carom_island *island, carom_mover *mover) {
    carom_vec velocity = CAROM_VEC_ZERO;
    if (!carom_pass_is_tick(island->pass)) {
        velocity = manual_velocity(island, mover->slot);
        mover->seeking = false;
        mover->ground.carry = CAROM_VEC_ZERO;
    } else if (carom_is(carom_body_at(island->actors, mover->slot), CAROM_IS_ENABLED)) {
        mover->acceleration = mover->extras->traits.acceleration;
        velocity = carom_detail_at(island->actors, mover->slot)->velocity;
        if (mover->seeking) velocity = seek(mover, velocity);
        plan_turns(mover, island->pass->duration);
    }
    carom_motion *motion = &mover->plan.motion;
    *motion = carom_flight(velocity, mover->acceleration, island->pass->duration);
    if (mover->movement != CAROM_WALK) mover->ground.carry = CAROM_VEC_ZERO;
    if (!carom_mover_is_blockable(mover) || motion->now.y > 0 || motion->travel.y > 0)
        mover->ground.actor = (carom_actor){0};
    if (carom_mover_walks(mover)) motion->travel.y = 0;
    motion->travel = carom_add(motion->travel, mover->ground.carry);
}

/// Most movers have the same `max_slope`, so the last answer is kept.
static double ground_limit(carom_island *island, double max_slope) {
    if (island->ground_limit > 0 && island->max_slope == max_slope) return island->ground_limit;
    double sine = 0, cosine = 0;
    carom_sin_cos_degrees(max_slope, &sine, &cosine);
    // A slope of exactly `max_slope` can be walked, even one modelled in single precision.
    island->ground_limit = carom_most(cosine - 1e-6, CAROM_LEAST_SUPPORT);
    island->max_slope = max_slope;
    return island->ground_limit;
}

/// The still mesh or heightfield whose triangles are worth caching, or CAROM_NO_SLOT. It is the
/// oldest, because the order of blockers is an accident.
static uint32_t level_of(const carom_island *island, const carom_mover *mover) {
    if (mover->collider.pieces.count != 1 || mover->turns > 0) return CAROM_NO_SLOT;
    uint32_t level = CAROM_NO_SLOT;
    uint64_t oldest = UINT64_MAX;
    for (size_t i = 0; i < mover->blocker_count; i++) {
        uint32_t slot = carom_blocker_at(island, mover, i);
        const carom_body *body = carom_body_at(island->actors, slot);
        if (carom_is(body, CAROM_HAS_MOVER) || body->id > oldest ||
            !carom_shape_describe(carom_detail_at(island->actors, slot)->shape)->surface)
            continue;
        oldest = body->id;
        level = slot;
    }
    return level;
}

static void start_collider(carom_island *island, carom_mover *mover) {
    const carom_body *body = carom_body_at(island->actors, mover->slot);
    carom_collider *collider = &mover->collider;
    collider->box = body->box;
    collider->entrapment = mover->memory->entrapment;
    collider->kept = &mover->memory->triangles;
    collider->cache_in_use = CAROM_CACHE_UNOPENED;
    collider->landings.count = collider->pieces.count = collider->contacts.count = 0;
    collider->grazed = false;
    if (!carom_mover_is_blockable(mover)) return;

    collider->shape = carom_posed(island->actors, mover->slot, CAROM_VEC_ZERO, mover->rotation);
    collider->front = mover->extras->traits.one_way;
    collider->gait = (carom_gait){mover->movement, mover->extras->traits.step_height};
    carom_collider_take_pieces(collider, island->worker);
    collider->level = level_of(island, mover);
    for (size_t i = 0; i < mover->memory->contacts.count; i++) {
        carom_persistent_contact contact = mover->memory->contacts.items[i];
        if (carom_is(body, CAROM_IS_FRESH)) contact.grace = 0;
        (void)CAROM_KEEP(island->worker, &collider->contacts, contact);
    }
}

void carom_mover_start(carom_island *island, carom_mover *mover) {
    const carom_body *body = carom_body_at(island->actors, mover->slot);
    const carom_detail *detail = carom_detail_at(island->actors, mover->slot);
    bool child = carom_is(body, CAROM_IS_CHILD);
    memset(&mover->movement, 0, sizeof *mover - offsetof(carom_mover, movement));
    mover->movement = detail->movement;
    mover->seeking = mover->extras->seeking;
    mover->position = child ? mover->extras->local.position : body->position;
    mover->rotation = child ? mover->extras->local.rotation : detail->rotation;
    mover->ground = mover->memory->ground;
    mover->last_depenetration = -1;
    mover->ground_limit = ground_limit(island, mover->extras->traits.max_slope);
    mover->track->covered = mover->reach = carom_body_bounds(body);
    mover->track->points.count = mover->raised.count = 0;
    plan_flight(island, mover);
    start_collider(island, mover);
    add_waypoint(island, mover, false);
}

carom_vec carom_mover_velocity(const carom_island *island, const carom_mover *mover) {
    const carom_motion *motion = &mover->plan.motion;
    if (island->now == mover->since) return motion->now;
    double duration = island->pass->duration;
    if (island->now == duration) return motion->end;
    return carom_lerp(motion->now, motion->end,
                      (island->now - mover->since) / (duration - mover->since));
}

void carom_mover_advance(carom_island *island, carom_mover *mover) {
    if (island->now == mover->since) return;
    carom_vec over_ground = carom_sub(mover->plan.motion.travel, mover->ground.carry);
    mover->strayed = carom_add_scaled(mover->strayed, over_ground, island->now - mover->since);
    mover->plan.motion.now = carom_mover_velocity(island, mover);
    mover->position = carom_mover_position(island, mover);
    mover->since = island->now;
    add_waypoint(island, mover, false);
}

static void disturb(carom_island *island, carom_mover *mover) {
    if (!mover->disturbed) mover->disturbed = CAROM_KEEP(island->worker, &island->disturbed, mover);
}

void carom_mover_follow(carom_island *island, carom_mover *mover, const carom_plan *plan) {
    carom_mover_advance(island, mover);
    if (!carom_equal(plan->motion.travel, mover->plan.motion.travel) ||
        !carom_equal(plan->shove, mover->plan.shove) || plan->jammed != mover->plan.jammed)
        disturb(island, mover);
    mover->plan = *plan;
    mover->track->points.items[mover->track->points.count - 1].velocity = plan->motion.travel;
}

void carom_mover_jump(carom_island *island, carom_mover *mover, carom_vec delta) {
    if (carom_is_zero(delta)) return;
    carom_mover_advance(island, mover);
    mover->position = carom_add(mover->position, delta);
    add_waypoint(island, mover, false);
    disturb(island, mover);
}

void carom_mover_orient(carom_island *island, carom_mover *mover, carom_quat rotation) {
    carom_collider *collider = &mover->collider;
    carom_mover_advance(island, mover);
    mover->rotation = rotation;
    collider->shape = carom_posed(island->actors, mover->slot, CAROM_VEC_ZERO, rotation);
    if (collider->shape.shape) collider->box = carom_placed_reach(&collider->shape);
    if (carom_mover_is_blockable(mover)) carom_collider_take_pieces(collider, island->worker);
}

void carom_mover_leap(carom_island *island, carom_mover *mover) {
    add_waypoint(island, mover, true);
    disturb(island, mover);
}

void carom_mover_raise(carom_island *island, carom_mover *mover, carom_raised raised) {
    // Either side of a pair may raise its hits, so the side is part of the order.
    bool higher = raised.id_b != 0 && raised.id_a > raised.id_b;
    raised.order = CAROM_ORDER_MOVEMENT + 2 * (uint32_t)mover->raised.count + higher;
    if (higher) carom_raised_orient(&raised);
    (void)CAROM_KEEP(island->worker, &mover->raised, raised);
}
