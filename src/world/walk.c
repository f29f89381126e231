#include "world/walk.h"
#include "world/gather.h"
#include "world/respond.h"
#include "world/scratch.h"
#include "world/snap.h"
#include "world/solve.h"

enum { MOST_STEPS = 16, MOST_SLOPE_CHANGES = 3 };
/// A step is tried at least this far ahead, so that a slow walker finds more than a seam under it.
static const double LEAST_STRIDE = 10 * CAROM_SEAM;

/// Being turned aside may multiply its speed by this at most.
static const double MOST_FLING = 2;

static double time_left(const carom_scratch *scratch) {
    return scratch->world->pass.duration - scratch->now;
}

static carom_vec total_velocity(const carom_scratch *scratch, const carom_mover *mover) {
    return carom_add(carom_mover_velocity(scratch, mover), mover->footing.carry);
}

/// Of the slopes underfoot, the one that lifts the level `velocity` most.
static carom_vec slope_for(const carom_scratch *scratch, carom_vec velocity) {
    carom_vec best = CAROM_UP;
    double most = -INFINITY;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (!touch->underfoot || !carom_touch_holds(touch)) continue;
        carom_vec slope = carom_touch_plane_toward(touch, CAROM_UP);
        double rise = carom_along_slope(velocity, slope).y;
        if (rise <= most) continue;
        most = rise;
        best = slope;
    }
    return best;
}

/// What is left of the level velocity `wanted` after the walls, with the rise of the ground.
static carom_vec stride(carom_scratch *scratch, const carom_mover *mover, carom_moment moment,
                        carom_vec wanted) {
    carom_vec slope = slope_for(scratch, wanted);
    carom_vec velocity = wanted;
    for (int change = 0; change < MOST_SLOPE_CHANGES; change++) {
        velocity = wanted;
        carom_solve_level(scratch, moment, slope, mover->footing.carry, &velocity);
        carom_vec before = slope;
        if (!carom_equal(velocity, wanted)) slope = slope_for(scratch, velocity);
        if (carom_equal(slope, before)) break;
    }
    return carom_along_slope(velocity, slope);
}

/// Goes ahead from `up` above the walker, and down again. Returns how far it must rise to go that
/// way, or 0 if it ends on something that it may not step onto, or has no room to stand on.
static double try_stride(carom_scratch *scratch, carom_mover *mover, double up, carom_vec ahead) {
    carom_vec raised = carom_add(mover->position, carom_upward(up));
    ahead = carom_scale(ahead, carom_probe(scratch, mover, raised, ahead));
    if (carom_length(ahead) < CAROM_SEAM) return 0;
    carom_vec over = carom_add(raised, ahead);
    double down = up * carom_probe(scratch, mover, over, carom_upward(-up));
    if (down == up) return up; // It clears the obstacle altogether.
    carom_vec landed = carom_add(over, carom_upward(-down));
    carom_gather(scratch, mover, landed);
    carom_ground ground = carom_find_ground(scratch, mover, CAROM_TOUCHING);
    if (!ground.touch) return 0;
    // On a bevel the face's plane is near the feet, but the contact itself is not.
    double contact = ground.touch->gap.point_b.y - mover->box.min.y;
    double height = up - down + carom_most(contact, ground.rise);
    if (height > up + CAROM_SEAM || !carom_has_headroom(scratch, mover, landed, &ground)) return 0;
    // Clearing only the top that it lands on would catch it again on anything higher on the way.
    return mover->steps > 0 ? up : carom_least(height + CAROM_TOUCHING, up);
}

/// How far the walker must rise, looking from `up` above it, to get farther than it does with
/// `blocked`; or 0 if it cannot.
static double try_step(carom_scratch *scratch, carom_mover *mover, double up, carom_vec wanted,
                       carom_vec blocked) {
    carom_gather(scratch, mover, carom_add(mover->position, carom_upward(up)));
    carom_vec velocity = wanted;
    carom_solve_level(scratch, CAROM_AT_TRAVEL, CAROM_UP, mover->footing.carry, &velocity);
    double speed = carom_length(velocity);
    if (carom_dot(carom_sub(velocity, blocked), wanted) <= CAROM_STILL * speed || speed == 0)
        return 0;

    // A whole stride can clear what a short one lands on the side of; a short one can find the
    // first stair where a whole one lands on the second.
    double brief = LEAST_STRIDE / speed;
    double height = 0;
    if (time_left(scratch) > brief)
        height = try_stride(scratch, mover, up, carom_scale(velocity, time_left(scratch)));
    return height > 0 ? height : try_stride(scratch, mover, up, carom_scale(velocity, brief));
}

/// How far the walker must rise to be over the lowest of the pieces that hold it back.
static double lowest_top(const carom_scratch *scratch, const carom_mover *mover) {
    double top = INFINITY;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (touch->blocking) top = carom_least(top, carom_convex_extent(&touch->piece, CAROM_UP));
    }
    return top - mover->box.min.y + CAROM_TOUCHING;
}

static double step_height_for(carom_scratch *scratch, carom_mover *mover, carom_vec wanted,
                              carom_vec blocked) {
    double least = lowest_top(scratch, mover);
    double most = mover->sunk + mover->traits->step_height + CAROM_TOUCHING;
    double up = most * carom_probe(scratch, mover, mover->position, carom_upward(most));
    double height = try_step(scratch, mover, up, wanted, blocked);
    // A whole step up may put its head against a lintel that it fits under.
    return height == 0 && least < up ? try_step(scratch, mover, least, wanted, blocked) : height;
}

/// Whether anything that holds the walker back touches it low enough to be a step.
static bool is_held_low(const carom_scratch *scratch, const carom_mover *mover) {
    double highest = mover->box.min.y + mover->sunk + mover->traits->step_height + CAROM_SEAM;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (touch->blocking && touch->gap.point_b.y <= highest) return true;
    }
    return false;
}

/// Rises for a step, if there is one that gets the walker on. Returns false if the walker must
/// leave that for the next pass, because too little of this one is left to get onto it.
static bool step_up(carom_scratch *scratch, carom_mover *mover, carom_vec wanted,
                    carom_vec blocked) {
    carom_mover_advance(scratch, mover);
    double height = step_height_for(scratch, mover, wanted, blocked);
    bool late = scratch->now > 0 && carom_length(wanted) * time_left(scratch) < LEAST_STRIDE;
    mover->lifted = late ? 0 : height;
    mover->steps += mover->lifted > 0;
    carom_mover_jump(scratch, mover, carom_upward(mover->lifted));
    carom_gather(scratch, mover, mover->position);
    if (mover->lifted == 0) {
        carom_find_ground(scratch, mover, CAROM_TOUCHING);
        carom_refuse_cramped_steps(scratch, mover, wanted);
    }
    return !late || height == 0;
}

static void walk_on(carom_scratch *scratch, carom_mover *mover, const carom_ground *ground) {
    carom_vec incoming = total_velocity(scratch, mover);
    carom_stand_on(scratch, mover, ground, incoming);
    carom_motion *motion = &mover->next.motion;
    carom_motion wanted = carom_flight(carom_level(carom_wish(scratch, mover, true)),
                                       carom_level(mover->acceleration), time_left(scratch));
    carom_refuse_cramped_steps(scratch, mover, wanted.travel);
    carom_vec travel = stride(scratch, mover, CAROM_AT_TRAVEL, wanted.travel);
    bool goes_on = true;
    if (mover->steps < MOST_STEPS && is_held_low(scratch, mover)) {
        goes_on = step_up(scratch, mover, wanted.travel, carom_level(travel));
        travel = goes_on ? stride(scratch, mover, CAROM_AT_TRAVEL, wanted.travel) : CAROM_VEC_ZERO;
    }
    motion->now = motion->end = carom_level(travel);
    if (!goes_on) {
        *motion = wanted;
    } else if (!carom_equal(wanted.now, wanted.end)) {
        motion->now = carom_level(stride(scratch, mover, CAROM_AT_NOW, wanted.now));
        motion->end = carom_level(stride(scratch, mover, CAROM_AT_END, wanted.end));
    }
    carom_wish_granted(scratch, mover, wanted.now, motion->now);
    motion->travel = carom_add(travel, mover->footing.carry);
    carom_solve_pushed(scratch, &motion->travel);
    carom_yield(scratch, mover, incoming);
}

/// Slides a velocity in the air. Steering into a slant must not drive a walker up it, nor slow its
/// fall or its jump along one that it is on, so then the slant only turns it aside.
static carom_vec glide(carom_scratch *scratch, carom_moment moment, carom_vec wanted) {
    carom_terms terms = {.moment = moment};
    carom_vec slid = wanted;
    carom_solve(scratch, &terms, &slid);
    // Only a fall that has just met a slope loses speed to it.
    bool steered = moment == CAROM_AT_NOW && (scratch->now == 0 || wanted.y > 0);
    bool climbs = slid.y > carom_most(wanted.y, 0) + CAROM_STILL;
    if (!climbs && !(steered && fabs(slid.y - wanted.y) > CAROM_STILL)) return slid;
    carom_vec turned = wanted;
    carom_solve_aside(scratch, moment, &turned);
    // A groove that is nearly level would fling it out sideways.
    if (carom_length(turned) > MOST_FLING * carom_length(wanted)) turned.x = turned.z = 0;
    carom_solve(scratch, &terms, &turned);
    return turned;
}

static void fly(carom_scratch *scratch, carom_mover *mover) {
    // Floors and ceilings do not turn it aside, but an edge that it is rising past does.
    for (size_t i = 0; i < scratch->touches.count; i++) {
        carom_touch *touch = &scratch->touches.items[i];
        double height = touch->gap.normal.y;
        touch->underfoot = height <= -mover->ground_limit ||
                           (height >= mover->ground_limit && mover->plan.motion.travel.y <= 0);
    }
    carom_vec incoming = total_velocity(scratch, mover);
    carom_vec wish = carom_add(carom_wish(scratch, mover, false), mover->footing.carry);
    carom_vec velocity = glide(scratch, CAROM_AT_NOW, wish);
    carom_wish_granted(scratch, mover, wish, velocity);
    carom_motion flight = carom_flight(velocity, mover->acceleration, time_left(scratch));
    carom_vec *carry = &mover->footing.carry;
    if (!carom_is_zero(*carry)) *carry = glide(scratch, CAROM_AT_NOW, *carry);
    mover->next.motion =
        (carom_motion){carom_sub(velocity, *carry), glide(scratch, CAROM_AT_TRAVEL, flight.travel),
                       carom_sub(glide(scratch, CAROM_AT_END, flight.end), *carry)};
    carom_yield(scratch, mover, incoming);
}

/// The ground that a walker in the air is coming down on. One that is still rising passes an edge.
static carom_ground landing(carom_scratch *scratch, const carom_mover *mover) {
    carom_ground ground = carom_find_ground(scratch, mover, CAROM_TOUCHING);
    if (!ground.touch) return ground;
    const carom_obstacle *obstacle = carom_obstacle_at(scratch, ground.touch);
    carom_vec relative = carom_sub(mover->plan.motion.travel, obstacle->motion.travel);
    bool meets = carom_dot(relative, ground.slope) <= CAROM_STILL;
    bool on_face = carom_dot(ground.slope, ground.face) > CAROM_PARALLEL;
    return meets && (on_face || relative.y <= 0) ? ground : (carom_ground){0};
}

/// The ground of a walker that had some. What has gone from under it between passes is not
/// snapped to: it falls.
static carom_ground keep_ground(carom_scratch *scratch, carom_mover *mover) {
    bool starting = scratch->now == 0 && mover->lifted == 0;
    carom_ground ground =
        carom_find_ground(scratch, mover, starting ? CAROM_CONTACT_RELEASE : CAROM_TOUCHING);
    if (!ground.touch && !starting) ground = carom_snap(scratch, mover);
    if (!ground.touch) mover->footing.ground = (carom_actor){0};
    return ground;
}

void carom_walk(carom_scratch *scratch, carom_mover *mover) {
    bool walked = carom_mover_walks(mover);
    carom_ground ground = walked ? keep_ground(scratch, mover) : landing(scratch, mover);
    if (ground.touch) {
        walk_on(scratch, mover, &ground);
        return;
    }

    if (walked || carom_is_held_back(scratch, mover) || !carom_is_zero(mover->plan.shove))
        fly(scratch, mover);
}

void carom_walk_finish(carom_scratch *scratch, carom_mover *mover) {
    if (!carom_mover_walks(mover)) return;
    carom_ground ground = keep_ground(scratch, mover);
    if (ground.touch) carom_stand_on(scratch, mover, &ground, total_velocity(scratch, mover));
}
