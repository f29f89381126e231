#include "world/mover.h"
#include "base/sort.h"
#include "world/broad.h"
#include "world/family.h"
#include "world/nearby.h"
#include "world/queue.h"
#include "world/scratch.h"
#include "world/slots.h"
#include <string.h>

static const double DEGREES_PER_TURN = 5;
static const double MOST_TURNS = 64;

/// Where it is likely to look in this pass. A wrong guess costs only time.
static carom_bounds first_claim(const carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    const carom_detail *detail = carom_detail_at(world, slot);
    const carom_footing *footing = &detail->extras->footing;
    carom_vec delta = body->delta;
    if (!world->pass.manual)
        delta = carom_add_scaled(delta, carom_add(footing->carry, footing->shove),
                                 world->pass.duration);
    double stride = carom_least(carom_length(delta), carom_length(carom_bounds_size(body->box)));
    carom_bounds box = carom_bounds_moved(body->box, body->position);
    // Whatever it slides along, it stays in the ball that has its travel for a diameter.
    carom_bounds deflected =
        detail->movement == CAROM_BOUNCE
            ? carom_bounds_grown(box, stride)
            : carom_bounds_grown(carom_bounds_moved(box, carom_scale(delta, 0.5)), stride / 2);
    carom_bounds claim = carom_bounds_union(carom_bounds_swept(box, delta), deflected);
    if (detail->movement == CAROM_WALK) {
        claim.min.y -= detail->extras->step_height + 2 * stride;
        claim.max.y += 2 * detail->extras->step_height + stride;
    }
    return carom_bounds_grown(claim, 2 * CAROM_REACH_MARGIN);
}

bool carom_mover_add(carom_world *world, uint32_t slot) {
    size_t old = world->movers.capacity;
    if (!carom_slot_extras(world, slot) ||
        !CAROM_RESERVE(&world->allocator, &world->movers, world->movers.count + 1))
        return false;
    memset(world->movers.items + old, 0, (world->movers.capacity - old) * sizeof(carom_mover));
    carom_mover *mover = &world->movers.items[world->movers.count];
    // With this much room, a path has both its ends whatever fails later.
    if (!CAROM_RESERVE(&world->allocator, &mover->path, 2)) return false;
    mover->slot = slot;
    mover->id = carom_body_at(world, slot)->id;
    mover->traits = carom_extras_at(world, slot);
    mover->claim = first_claim(world, slot);
    mover->grouped = mover->done = false;
    mover->blocker_count = 0;
    mover->raised.count = 0;
    carom_body_at(world, slot)->mover = (uint32_t)++world->movers.count;
    return true;
}

void carom_movers_free(carom_world *world) {
    for (size_t i = 0; i < world->movers.capacity; i++) {
        carom_mover *mover = &world->movers.items[i];
        CAROM_RELEASE(&world->allocator, &mover->pieces);
        CAROM_RELEASE(&world->allocator, &mover->path);
        CAROM_RELEASE(&world->allocator, &mover->holds);
        CAROM_RELEASE(&world->allocator, &mover->raised);
        carom_free(&world->allocator, mover->spare);
    }
    CAROM_RELEASE(&world->allocator, &world->movers);
}

typedef struct {
    carom_scratch *scratch;
    carom_mover *mover;
} piece_taker;

static bool take_piece(void *context, const carom_convex *piece) {
    const piece_taker *taker = context;
    return CAROM_KEEP(taker->scratch, &taker->mover->pieces, *piece);
}

static bool has_lower_part(const void *context, const void *a, const void *b) {
    (void)context;
    return ((const carom_convex *)a)->part < ((const carom_convex *)b)->part;
}

static void take_pieces(carom_scratch *scratch, carom_mover *mover) {
    mover->pieces.count = 0;
    if (!mover->blockable) return;
    carom_placed placed = carom_posed(scratch->world, mover->slot, CAROM_VEC_ZERO, mover->rotation);
    piece_taker taker = {scratch, mover};
    carom_placed_pieces(&placed, CAROM_VEC_ZERO, carom_bounds_grown(mover->box, CAROM_SEAM),
                        take_piece, &taker);
    if (mover->pieces.count > 1)
        carom_sort(mover->pieces.items, mover->pieces.count, sizeof(carom_convex), has_lower_part,
                   NULL);
}

static void mark(carom_scratch *scratch, carom_mover *mover, bool leap) {
    carom_waypoint point = {mover->position, mover->rotation, mover->since,
                            mover->plan.motion.travel, leap};
    mover->covered =
        carom_bounds_union(mover->covered, carom_bounds_moved(mover->box, mover->position));
    (void)CAROM_KEEP(scratch, &mover->path, point);
}

/// The velocity that takes it toward its goal. A walker under gravity leaves the height to that.
static carom_vec seek(carom_mover *mover, carom_vec velocity) {
    carom_vec offset = carom_sub(mover->traits->goal, mover->position);
    bool falls = carom_mover_falls(mover);
    carom_vec heading = carom_normalized(falls ? carom_level(offset) : offset);
    mover->acceleration = (carom_vec){0, falls ? mover->acceleration.y : 0, 0};
    return carom_add_scaled((carom_vec){0, falls ? velocity.y : 0, 0}, heading,
                            mover->traits->goal_speed);
}

static void plan_turns(carom_mover *mover, double duration) {
    double degrees = carom_length(mover->traits->spin) * duration;
    if (degrees == 0) return;
    mover->turns = mover->turns_left =
        (int)carom_least(ceil(degrees / DEGREES_PER_TURN), MOST_TURNS);
    mover->turn = carom_quat_from_axis(mover->traits->spin, degrees / mover->turns);
}

/// A manual move is given in world space, but a child moves in its parent's frame.
static carom_vec manual_velocity(const carom_world *world, uint32_t slot) {
    if (slot != world->pass.slot) return CAROM_VEC_ZERO;
    uint32_t parent = carom_parent_of(world, slot);
    if (parent == CAROM_NO_SLOT) return world->pass.delta;
    carom_transform frame = carom_transform_at(world, parent);
    frame.position = CAROM_VEC_ZERO;
    return carom_transform_to_local(&frame, world->pass.delta);
}

static void plan_flight(const carom_world *world, carom_mover *mover) {
    const carom_body *body = carom_body_at(world, mover->slot);
    carom_vec velocity = CAROM_VEC_ZERO;
    if (world->pass.manual) {
        velocity = manual_velocity(world, mover->slot);
        mover->footing.seeking = false;
        mover->footing.carry = CAROM_VEC_ZERO;
    } else if (carom_is(body, CAROM_IS_ENABLED)) {
        mover->acceleration = mover->traits->acceleration;
        velocity = mover->footing.seeking ? seek(mover, body->velocity) : body->velocity;
        plan_turns(mover, world->pass.duration);
    }
    carom_motion *motion = &mover->plan.motion;
    *motion = carom_flight(velocity, mover->acceleration, world->pass.duration);
    if (mover->movement != CAROM_WALK) mover->footing.carry = CAROM_VEC_ZERO;
    if (!mover->blockable || motion->now.y > 0 || motion->travel.y > 0)
        mover->footing.ground = (carom_actor){0};
    if (carom_mover_walks(mover)) motion->travel.y = 0;
    motion->travel = carom_add(motion->travel, mover->footing.carry);
}

/// Most movers have the same `max_slope`, so the last answer is kept.
static double ground_limit(carom_scratch *scratch, double max_slope) {
    if (scratch->ground_limit > 0 && scratch->max_slope == max_slope) return scratch->ground_limit;
    double sine = 0;
    double cosine = 0;
    carom_sin_cos_degrees(max_slope, &sine, &cosine);
    // A slope of exactly `max_slope` can be walked, even one modelled in single precision.
    scratch->ground_limit = carom_most(cosine - 1e-6, CAROM_LEAST_SUPPORT);
    scratch->max_slope = max_slope;
    return scratch->ground_limit;
}

void carom_mover_start(carom_scratch *scratch, carom_mover *mover) {
    const carom_world *world = scratch->world;
    uint32_t slot = mover->slot;
    const carom_body *body = carom_body_at(world, slot);
    const carom_detail *detail = carom_detail_at(world, slot);
    bool child = carom_is(body, CAROM_IS_CHILD);
    memset(&mover->movement, 0, offsetof(carom_mover, pieces) - offsetof(carom_mover, movement));
    mover->movement = detail->movement;
    mover->blockable = mover->blocker_count > 0;
    mover->position = child ? mover->traits->local.position : body->position;
    mover->rotation = child ? mover->traits->local.rotation : detail->rotation;
    mover->box = body->box;
    mover->footing = mover->traits->footing;
    mover->last_escape = -1;
    mover->ground_limit = ground_limit(scratch, mover->traits->max_slope);
    mover->covered = mover->reach = carom_bounds_moved(body->box, body->position);
    mover->path.count = mover->holds.count = mover->raised.count = 0;
    plan_flight(world, mover);
    take_pieces(scratch, mover);
    carom_nearby_start(world, mover);
    mark(scratch, mover, false);
    for (size_t i = 0; mover->blockable && i < mover->traits->holds.count; i++) {
        carom_hold hold = mover->traits->holds.items[i];
        if (carom_is(body, CAROM_IS_FRESH)) hold.grace = 0;
        (void)CAROM_KEEP(scratch, &mover->holds, hold);
    }
}

carom_vec carom_mover_velocity(const carom_scratch *scratch, const carom_mover *mover) {
    const carom_motion *motion = &mover->plan.motion;
    if (scratch->now == mover->since) return motion->now;
    double duration = scratch->world->pass.duration;
    if (scratch->now == duration) return motion->end;
    return carom_lerp(motion->now, motion->end,
                      (scratch->now - mover->since) / (duration - mover->since));
}

void carom_mover_advance(carom_scratch *scratch, carom_mover *mover) {
    if (scratch->now == mover->since) return;
    double seconds = scratch->now - mover->since;
    carom_vec travel = mover->plan.motion.travel;
    mover->roamed =
        carom_add_scaled(mover->roamed, carom_sub(travel, mover->footing.carry), seconds);
    mover->plan.motion.now = carom_mover_velocity(scratch, mover);
    mover->position = carom_add_scaled(mover->position, travel, seconds);
    mover->since = scratch->now;
    mark(scratch, mover, false);
}

static void disturb(carom_scratch *scratch, carom_mover *mover) {
    if (!mover->disturbed) mover->disturbed = CAROM_KEEP(scratch, &scratch->disturbed, mover);
}

void carom_mover_follow(carom_scratch *scratch, carom_mover *mover, const carom_plan *plan) {
    carom_mover_advance(scratch, mover);
    if (!carom_equal(plan->motion.travel, mover->plan.motion.travel) ||
        !carom_equal(plan->shove, mover->plan.shove) || plan->jammed != mover->plan.jammed)
        disturb(scratch, mover);
    mover->plan = *plan;
    mover->path.items[mover->path.count - 1].velocity = plan->motion.travel;
}

void carom_mover_jump(carom_scratch *scratch, carom_mover *mover, carom_vec delta) {
    if (carom_is_zero(delta)) return;
    carom_mover_advance(scratch, mover);
    mover->position = carom_add(mover->position, delta);
    mark(scratch, mover, false);
    disturb(scratch, mover);
}

void carom_mover_orient(carom_scratch *scratch, carom_mover *mover, carom_quat rotation) {
    carom_mover_advance(scratch, mover);
    mover->rotation = rotation;
    carom_placed placed = carom_posed(scratch->world, mover->slot, CAROM_VEC_ZERO, rotation);
    if (placed.shape) mover->box = carom_placed_reach(&placed);
    take_pieces(scratch, mover);
}

void carom_mover_leap(carom_scratch *scratch, carom_mover *mover) {
    mark(scratch, mover, true);
    disturb(scratch, mover);
}

void carom_mover_raise(carom_scratch *scratch, carom_mover *mover, carom_raised raised) {
    // Either side of a pair may raise its hits, so the side is part of the order.
    bool higher = raised.id_b != 0 && raised.id_a > raised.id_b;
    raised.order = CAROM_ORDER_MOVEMENT + 2 * (uint32_t)mover->raised.count + higher;
    if (higher) carom_raised_orient(&raised);
    (void)CAROM_KEEP(scratch, &mover->raised, raised);
}
