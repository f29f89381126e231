#include "world/movement/mover.h"
#include "world/actors/family.h"

/// The sine of the least angle at which a velocity counts as steered into a contact, and not as
/// left over from sliding along it.
static const double STEERED = 0.02;

static carom_waypoint *last_waypoint(const carom_mover *mover) {
    return &mover->track->points.items[mover->track->points.count - 1];
}

static void set_sweep(carom_waypoint *point, const carom_mover *mover) {
    point->sweep.velocity = mover->plan.path.now;
    point->sweep.acceleration = mover->curve;
    point->sweep.spin = mover->plan.spin;
    point->sweep.pivot = mover->position;
}

static void add_waypoint(carom_island *island, carom_mover *mover) {
    carom_track *track = mover->track;
    track->covered =
        carom_bounds_union(track->covered, carom_bounds_moved(mover->turning_box, mover->position));
    if (!CAROM_MAKE_ROOM(island->worker, &track->points, track->points.count + 1)) return;
    carom_waypoint *point = &track->points.items[track->points.count++];
    point->position = mover->position;
    point->rotation = mover->rotation;
    point->time = mover->since;
    set_sweep(point, mover);
}

/// The velocity that takes it toward its goal. A walker under gravity leaves the height to that.
static carom_vec seek(const carom_island *island, carom_mover *mover, carom_vec velocity,
                      carom_vec carry) {
    const carom_travel *travel = &mover->extras->goal.travel;
    carom_vec way = carom_way_to_goal(mover), heading = carom_normalized(way),
              up = carom_up_of(mover);
    bool falls = carom_mover_falls(mover);
    mover->acceleration = carom_upward(falls ? carom_height(mover->acceleration, up) : 0, up);
    double speed = travel->speed;
    if (travel->seconds > 0 || speed == 0) { // A pose is not reached early.
        double timely =
            carom_length(way) / (travel->seconds > 0 ? travel->seconds : island->pass->duration);
        speed = speed > 0 ? carom_least(speed, timely) : timely;
    }
    // It leans against ground that carries it off its course, if it is fast enough.
    carom_vec drift = carom_without(falls ? carom_level(carry, up) : carry, heading);
    double spare = speed * speed - carom_square(drift);
    carom_vec fall = carom_upward(falls ? carom_height(velocity, up) : 0, up);
    if (carom_is_zero(drift) || spare <= 0) return carom_add_scaled(fall, heading, speed);
    return carom_add_scaled(carom_sub(fall, drift), heading, sqrt(spare));
}

/// What was level before its up changed is no jump.
static bool takes_off(const carom_mover *mover, carom_motion own) {
    carom_vec up = carom_up_of(mover), mean = carom_add(own.now, own.end);
    if (carom_height(own.now, up) > 0 && carom_height(own.now, mover->memory->up) > 0) return true;
    return carom_height(mean, up) > 0 && carom_height(mover->acceleration, up) > 0;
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

static carom_vec acceleration_of(const carom_island *island, carom_motion motion) {
    double left = carom_time_left(island);
    return left > 0 && !carom_is_steady(motion)
               ? carom_scale(carom_sub(motion.end, motion.now), 1 / left)
               : CAROM_VEC_ZERO;
}

static uint32_t ride_of(const carom_mover *mover) {
    return carom_mover_walks(mover) && !mover->lags ? mover->ground.actor.index : CAROM_NO_SLOT;
}

static void plan_flight(const carom_island *island, carom_mover *mover) {
    carom_vec velocity = CAROM_VEC_ZERO, carry = CAROM_VEC_ZERO;
    if (!carom_pass_is_tick(island->pass)) {
        velocity = manual_velocity(island, mover->slot);
        mover->travelling = mover->turning = false;
    } else if (!carom_is(carom_body_at(island->actors, mover->slot), CAROM_IS_ENABLED)) {
        mover->travelling = mover->turning = false;
    } else {
        mover->acceleration = carom_unlocked(mover, mover->extras->traits.acceleration);
        mover->spin = carom_spin_of(island->actors, mover->slot);
        velocity = carom_detail_at(island->actors, mover->slot)->velocity;
        if (mover->movement == CAROM_WALK) carry = mover->memory->carry;
        if (mover->travelling)
            velocity = seek(island, mover, velocity,
                            carom_mover_walks(mover) ? mover->memory->drift : carry);
    }
    carom_motion own = carom_flight(velocity, mover->acceleration, island->pass->duration),
                 path = own;
    if (!carom_mover_is_blockable(mover) || takes_off(mover, own))
        mover->ground.actor = (carom_actor){0};
    carom_vec up = carom_up_of(mover);
    if (carom_mover_walks(mover))
        path = (carom_motion){carom_level(own.now, up), carom_level(own.end, up)};
    carom_plan *plan = &mover->plan;
    plan->own = own;
    plan->carry.now = plan->carry.end = plan->borne.now = plan->borne.end = carry;
    plan->path = carom_motion_sum(path, (carom_motion){carry, carry});
    mover->rides = ride_of(mover);
    plan->spin = mover->spin;
    plan->until = plan->force = INFINITY;
    mover->curve =
        carom_mover_walks(mover) ? carom_level(mover->acceleration, up) : mover->acceleration;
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
    if (mover->collider.pieces.count != 1 || mover->turns) return CAROM_NO_SLOT;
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
    collider->box = mover->turning_box = body->box;
    if (!carom_is_zero(mover->spin) && !carom_is(body, CAROM_IS_CHILD))
        mover->turns = carom_turning_box(island->actors, mover->slot, island->pass->duration,
                                         &mover->turning_box);
    collider->entrapment = mover->memory->entrapment;
    collider->kept = &mover->memory->triangles;
    collider->cache_in_use = CAROM_CACHE_UNOPENED;
    collider->landings.count = collider->pieces.count = collider->contacts.count = 0;
    collider->grazed = collider->overrun = false;
    if (!carom_mover_is_blockable(mover)) return;

    collider->shape = carom_posed(island->actors, mover->slot, CAROM_VEC_ZERO, mover->rotation);
    collider->front = mover->extras->traits.one_way;
    carom_collider_take_pieces(collider, island->worker);
    collider->level = level_of(island, mover);
    carom_persistent_contacts *contacts = &collider->contacts;
    if (!CAROM_MAKE_ROOM(island->worker, contacts, mover->memory->contacts.count)) return;
    contacts->count = mover->memory->contacts.count;
    for (size_t i = 0; i < contacts->count; i++) {
        const carom_persistent_contact *kept = &mover->memory->contacts.items[i];
        contacts->items[i] = *kept;
        if (carom_is(body, CAROM_IS_FRESH)) contacts->items[i].grace = 0;
        mover->pressing |= !kept->ground && carom_dot(mover->plan.own.now, kept->contact.normal) <
                                                -STEERED * carom_length(mover->plan.own.now);
    }
}

void carom_mover_start(carom_island *island, carom_mover *mover) {
    const carom_body *body = carom_body_at(island->actors, mover->slot);
    const carom_detail *detail = carom_detail_at(island->actors, mover->slot);
    bool child = carom_is(body, CAROM_IS_CHILD);
    memset(&mover->movement, 0, offsetof(carom_mover, collider) - offsetof(carom_mover, movement));
    mover->movement = detail->movement;
    mover->collider.gait = carom_gait_of(island->actors, mover->slot);
    mover->travelling = mover->extras->goal.travel.active;
    mover->turning = mover->extras->goal.turn.active;
    if (mover->turning) mover->turn_left = mover->extras->goal.turn.seconds;
    mover->position = child ? mover->extras->local.position : body->position;
    mover->rotation = child ? mover->extras->local.rotation : detail->rotation;
    mover->ground = mover->memory->ground;
    mover->last_depenetration = -1;
    mover->ground_limit = ground_limit(island, mover->extras->traits.max_slope);
    mover->track->covered = mover->reach = carom_body_bounds(body);
    mover->track->points.count = mover->raised.count = 0;
    plan_flight(island, mover);
    start_collider(island, mover);
    add_waypoint(island, mover);
}

bool carom_plan_is_blocked(const carom_plan *plan, carom_contact_set *set) {
    carom_terms terms = carom_terms_of(plan, CAROM_AT_NOW);
    if (carom_is_blocked(set, &terms, plan->path.now)) return true;
    if (carom_is_steady(plan->path) && carom_set_is_steady(set)) return false;
    carom_mark_leaving(set, CAROM_VEC_ZERO, plan->path.now);
    terms = carom_terms_of(plan, CAROM_AT_END);
    return carom_is_blocked(set, &terms, plan->path.end);
}

carom_motion carom_motion_left(const carom_island *island, const carom_mover *mover,
                               const carom_motion *motion) {
    if (island->now == mover->since || carom_is_steady(*motion)) return *motion;
    double duration = island->pass->duration;
    if (island->now == duration) return (carom_motion){motion->end, motion->end};
    return (carom_motion){carom_lerp(motion->now, motion->end,
                                     (island->now - mover->since) / (duration - mover->since)),
                          motion->end};
}

/// Drops the part of the mover's plan, or of a copy, that is past.
static void drop_past(const carom_island *island, const carom_mover *mover, carom_plan *plan) {
    if (island->now == mover->since) return;
    carom_motion *motions[] = {&plan->own, &plan->path, &plan->carry, &plan->shove, &plan->borne};
    for (size_t i = 0; i < CAROM_COUNT_OF(motions); i++)
        if (!carom_is_steady(*motions[i]))
            *motions[i] = carom_motion_left(island, mover, motions[i]);
}

void carom_mover_continue(const carom_island *island, carom_mover *mover) {
    *mover->next = mover->plan;
    drop_past(island, mover, mover->next);
}

carom_sweep carom_mover_sweep(const carom_island *island, const carom_mover *mover) {
    return (carom_sweep){carom_motion_left(island, mover, &mover->plan.path).now, mover->curve,
                         mover->plan.spin, carom_mover_position(island, mover)};
}

carom_quat carom_mover_rotation(const carom_island *island, const carom_mover *mover) {
    return carom_turned(mover->rotation, mover->plan.spin, island->now - mover->since);
}

void carom_mover_advance(carom_island *island, carom_mover *mover) {
    if (island->now == mover->since) return;
    double seconds = island->now - mover->since;
    carom_vec start = mover->position, carry = mover->plan.carry.now,
              velocity = mover->plan.path.now;
    if (!carom_is_zero(mover->curve)) {
        carom_bounds travel = carom_sweep_travel_bounds(&last_waypoint(mover)->sweep, seconds);
        mover->track->covered = carom_bounds_union(
            mover->track->covered,
            carom_bounds_sum(carom_bounds_moved(mover->turning_box, start), travel));
    }
    mover->position = carom_mover_position(island, mover);
    mover->rotation = carom_mover_rotation(island, mover);
    drop_past(island, mover, &mover->plan);
    mover->since = island->now;
    if (mover->turning && carom_equal(mover->plan.spin, mover->spin)) mover->turn_left -= seconds;
    carom_vec over_ground = carom_sub(carom_add(velocity, mover->plan.path.now),
                                      carom_add(carry, mover->plan.carry.now));
    mover->strayed = carom_add_scaled(mover->strayed, over_ground, seconds / 2);
    add_waypoint(island, mover);
    if (!mover->turns || carom_is_zero(mover->plan.spin) || !carom_mover_is_blockable(mover))
        return;
    carom_collider *collider = &mover->collider;
    collider->shape = carom_posed(island->actors, mover->slot, CAROM_VEC_ZERO, mover->rotation);
    collider->box = carom_placed_reach(&collider->shape);
    carom_collider_take_pieces(collider, island->worker);
}

static void disturb(carom_island *island, carom_mover *mover) {
    if (!mover->disturbed) mover->disturbed = CAROM_KEEP(island->worker, &island->disturbed, mover);
}

/// Whether they differ by no more than rounding, which is not worth telling the neighbours of.
static bool alike(carom_motion a, carom_motion b) {
    return carom_largest(carom_sub(a.now, b.now)) + carom_largest(carom_sub(a.end, b.end)) <
           CAROM_STILL / 8;
}

void carom_mover_follow(carom_island *island, carom_mover *mover, const carom_plan *plan) {
    carom_mover_advance(island, mover);
    const carom_plan *old = &mover->plan;
    mover->lags |= plan->jammed || !alike(plan->borne, plan->carry);
    uint32_t rode = mover->rides;
    mover->rides = ride_of(mover);
    if (mover->rides != rode && rode != CAROM_NO_SLOT &&
        carom_is(carom_body_at(island->actors, rode), CAROM_HAS_MOVER))
        disturb(island, mover);
    if (!alike(plan->path, old->path) || !alike(plan->shove, old->shove) ||
        !alike(plan->borne, old->borne) || !carom_equal(plan->spin, old->spin) ||
        plan->jammed != old->jammed || (plan->force != old->force && !carom_is_still(plan->shove)))
        disturb(island, mover);
    if (!carom_equal(plan->path.now, old->path.now) || !carom_equal(plan->path.end, old->path.end))
        mover->curve = acceleration_of(island, plan->path);
    mover->plan = *plan;
    set_sweep(last_waypoint(mover), mover);
}

void carom_mover_go_straight(carom_island *island, carom_mover *mover, carom_vec delta) {
    mover->plan.path.now = mover->plan.path.end = carom_scale(delta, 1 / island->pass->duration);
    mover->curve = CAROM_VEC_ZERO;
    set_sweep(last_waypoint(mover), mover);
    mover->position = carom_add(mover->position, delta);
    mover->since = island->pass->duration;
    add_waypoint(island, mover);
}

void carom_mover_jump(carom_island *island, carom_mover *mover, carom_vec delta) {
    delta = carom_unlocked(mover, delta);
    if (carom_is_zero(delta)) return;
    carom_mover_advance(island, mover);
    mover->position = carom_add(mover->position, delta);
    mover->clear_of = 0;
    add_waypoint(island, mover);
    disturb(island, mover);
}

void carom_mover_raise(carom_island *island, carom_mover *mover, carom_raised raised) {
    // Either side of a pair may raise its hits, so the side is part of the order.
    bool higher = raised.id_b != 0 && raised.id_a > raised.id_b;
    raised.order = CAROM_ORDER_MOVEMENT + 2 * (uint32_t)mover->raised.count + higher;
    if (higher) carom_raised_orient(&raised);
    (void)CAROM_KEEP(island->worker, &mover->raised, raised);
}
