#include "world/movement/schedule.h"

/// A path that passes this near to the goal reaches it.
static const double GOAL_RADIUS = CAROM_OVERLAP_DEPTH;

/// Sums of tick lengths are off by less than this share of a tick.
static const double TICK_ROUNDING = 1e-6;

static double room_on_axis(double position, double delta) {
    if (delta == 0) return INFINITY;
    double limit = delta > 0 ? CAROM_MAX_COORDINATE : -CAROM_MAX_COORDINATE;
    return carom_most(0, (limit - position) / delta);
}

double carom_room_for(carom_vec position, carom_vec delta) {
    return carom_least(
        room_on_axis(position.x, delta.x),
        carom_least(room_on_axis(position.y, delta.y), room_on_axis(position.z, delta.z)));
}

static bool leaves_range_within(const carom_mover *mover, double seconds) {
    carom_sweep sweep = {.velocity = mover->plan.path.now, .acceleration = mover->curve};
    carom_bounds covered =
        carom_bounds_moved(carom_sweep_travel_bounds(&sweep, seconds), mover->position);
    return carom_is_out_of_range(covered.min) || carom_is_out_of_range(covered.max);
}

static double limit_time(const carom_island *island, const carom_mover *mover) {
    // The way out of a blocker may have led past the limit.
    if (carom_is_out_of_range(mover->position)) return mover->since;
    double within = 0, beyond = island->pass->duration - mover->since;
    double most =
        carom_most(carom_largest(mover->plan.path.now), carom_largest(mover->plan.path.end)) *
        beyond;
    if (carom_largest(mover->position) + most < CAROM_MAX_COORDINATE ||
        !leaves_range_within(mover, beyond))
        return INFINITY;
    for (int halvings = 0; halvings < DBL_MANT_DIG; halvings++) {
        double middle = (within + beyond) / 2;
        *(leaves_range_within(mover, middle) ? &beyond : &within) = middle;
    }
    return carom_least(mover->since + beyond, island->pass->duration);
}

/// A time in the pass, or INFINITY if it is past the end by more than rounding.
static double within_pass(const carom_island *island, double time) {
    double duration = island->pass->duration;
    if (fabs(time - duration) <= TICK_ROUNDING * duration) return duration;
    return time < duration ? time : INFINITY;
}

/// How far the mover gets toward its goal. An arrival puts it right on that, which must not undo a
/// shove that gathers speed.
static carom_vec travel_in(const carom_mover *mover, carom_vec velocity, double seconds) {
    carom_sweep sweep = {.velocity = velocity};
    if (!carom_is_steady(mover->plan.shove) && carom_is_still(mover->plan.carry) &&
        mover->extras->goal.travel.within == 0)
        sweep.acceleration =
            carom_mover_falls(mover) ? carom_level(mover->curve, carom_up_of(mover)) : mover->curve;
    return carom_sweep_travel(&sweep, seconds);
}

static double travel_end(const carom_island *island, const carom_mover *mover) {
    if (!mover->travelling) return INFINITY;
    const carom_travel *travel = &mover->extras->goal.travel;
    carom_vec way = carom_way_to_goal(mover), velocity = mover->plan.path.now;
    if (carom_mover_falls(mover)) velocity = carom_level(velocity, carom_up_of(mover));
    if (travel->seconds > 0) {
        double due = within_pass(island, travel->seconds);
        if (due == INFINITY ||
            (due >= mover->since &&
             carom_distance(way, travel_in(mover, velocity, travel->seconds - mover->since)) <=
                 GOAL_RADIUS))
            return due;
    }
    double radius = travel->within + GOAL_RADIUS;
    if (carom_length(way) <= radius) return mover->since;
    if (carom_dot(way, velocity) <= 0) return INFINITY;
    double duration = island->pass->duration,
           nearest = carom_dot(way, velocity) / carom_square(velocity);
    double miss = carom_square(carom_add_scaled(way, velocity, -nearest));
    double early =
        sqrt(carom_most(0, travel->within * travel->within - miss) / carom_square(velocity));
    double seconds = carom_least(nearest - early, duration - mover->since);
    bool reaches = carom_distance(way, travel_in(mover, velocity, seconds)) <= radius;
    return reaches ? carom_least(mover->since + seconds, duration) : INFINITY;
}

static double turn_end(const carom_island *island, const carom_mover *mover) {
    if (!mover->turning || !carom_equal(mover->plan.spin, mover->spin)) return INFINITY;
    return within_pass(island, mover->since + carom_most(mover->turn_left, 0));
}

double carom_schedule_next(const carom_island *island, const carom_mover *mover) {
    if (mover->waiting) return INFINITY;
    return carom_least(carom_least(mover->plan.until, limit_time(island, mover)),
                       carom_least(travel_end(island, mover), turn_end(island, mover)));
}

static void announce(carom_island *island, carom_mover *mover, carom_event_kind kind) {
    carom_mover_raise(
        island, mover,
        carom_raise(island->actors, island->pass, kind, mover->slot, CAROM_NO_SLOT, island->now));
}

/// Has the mover go on by `plan` from a pose that is no more than rounding away.
static void halt(carom_island *island, carom_mover *mover, carom_vec position, carom_quat rotation,
                 const carom_plan *plan) {
    carom_mover_follow(island, mover, plan);
    carom_waypoint *here = &mover->track->points.items[mover->track->points.count - 1];
    mover->position = here->position = here->sweep.pivot = position;
    mover->rotation = here->rotation = rotation;
}

static void end_travel(carom_island *island, carom_mover *mover) {
    carom_mover_advance(island, mover);
    const carom_travel *travel = &mover->extras->goal.travel;
    carom_vec up = carom_up_of(mover), goal = travel->position;
    carom_plan plan = {.spin = mover->plan.spin, .force = INFINITY, .until = mover->plan.until};
    if (carom_mover_falls(mover)) {
        goal = carom_add_scaled(carom_level(goal, up), up, carom_dot(mover->position, up));
        plan.own = (carom_motion){carom_upward(carom_height(mover->plan.own.now, up), up),
                                  carom_upward(carom_height(mover->plan.own.end, up), up)};
        if (!carom_mover_walks(mover)) plan.path = plan.own;
    }
    goal = carom_add(carom_unlocked(mover, goal),
                     carom_sub(mover->position, carom_unlocked(mover, mover->position)));
    mover->travelling = false;
    halt(island, mover, travel->within > 0 ? mover->position : goal, mover->rotation, &plan);
}

static void end_turn(carom_island *island, carom_mover *mover) {
    carom_mover_advance(island, mover);
    carom_plan plan = mover->plan;
    plan.spin = mover->spin = CAROM_VEC_ZERO;
    mover->turning = false;
    halt(island, mover, mover->position, mover->extras->goal.turn.rotation, &plan);
}

static void stop_at_limit(carom_island *island, carom_mover *mover) {
    carom_vec limit = carom_splat(CAROM_MAX_COORDINATE);
    carom_vec position = carom_mover_position(island, mover);
    mover->waiting = mover->out_of_range = true;
    mover->waits_until = INFINITY;
    mover->travelling = mover->turning = false;
    mover->ground = (carom_ground_state){0};
    mover->collider.entrapment = (carom_entrapment){0};
    halt(island, mover, carom_vec_least(carom_vec_most(position, carom_negate(limit)), limit),
         carom_mover_rotation(island, mover),
         &(carom_plan){.force = INFINITY, .until = INFINITY, .jammed = true});
    announce(island, mover, CAROM_EVENT_OUT_OF_RANGE);
}

void carom_schedule_run(carom_island *island, carom_mover *mover) {
    if (mover->waiting) return;
    bool travelled = travel_end(island, mover) <= island->now,
         turned = turn_end(island, mover) <= island->now;
    if (travelled) end_travel(island, mover);
    if (turned) end_turn(island, mover);
    if ((travelled || turned) && !mover->travelling && !mover->turning)
        announce(island, mover, CAROM_EVENT_ARRIVE);
    if (!travelled && limit_time(island, mover) <= island->now) stop_at_limit(island, mover);
}

void carom_goal_commit(const carom_mover *mover, const carom_pass *pass, carom_goal *goal) {
    if (goal->travel.active) {
        goal->travel.active = mover->travelling;
        goal->travel.seconds -= pass->duration;
        if (goal->travel.seconds < TICK_ROUNDING * pass->duration) goal->travel.seconds = 0;
    }
    if (goal->turn.active) {
        goal->turn.active = mover->turning;
        goal->turn.seconds = mover->turn_left;
    }
}
