#include "world/movement/schedule.h"

/// A path that passes this near to the goal reaches it.
static const double GOAL_RADIUS = CAROM_OVERLAP_DEPTH;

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

/// The goal, but for a walker under gravity at the walker's own height.
static carom_vec way_to_goal(const carom_mover *mover) {
    carom_vec way = carom_sub(mover->extras->goal, mover->position);
    return carom_mover_falls(mover) ? carom_level(way) : way;
}

static double arrival_time(const carom_island *island, const carom_mover *mover) {
    if (!mover->seeking) return INFINITY;
    carom_vec way = way_to_goal(mover);
    if (carom_length(way) <= GOAL_RADIUS) return mover->since;
    carom_vec velocity = mover->plan.path.now;
    if (carom_mover_falls(mover)) velocity.y = 0;
    if (carom_dot(way, velocity) <= 0) return INFINITY;
    double duration = island->pass->duration;
    double seconds = carom_least(carom_dot(way, velocity) / carom_dot(velocity, velocity),
                                 duration - mover->since);
    bool reaches = carom_distance(way, carom_scale(velocity, seconds)) <= GOAL_RADIUS;
    return reaches ? carom_least(mover->since + seconds, duration) : INFINITY;
}

double carom_schedule_next(const carom_island *island, const carom_mover *mover) {
    if (mover->waiting) return INFINITY;
    return carom_least(mover->plan.until,
                       carom_least(arrival_time(island, mover), limit_time(island, mover)));
}

/// Stops the mover at `position`, which is no more than rounding away, and says why.
static void halt(carom_island *island, carom_mover *mover, carom_vec position,
                 const carom_plan *plan, carom_event_kind kind) {
    carom_mover_follow(island, mover, plan);
    carom_waypoint *here = &mover->track->points.items[mover->track->points.count - 1];
    mover->position = here->position = here->sweep.pivot = position;
    carom_mover_raise(
        island, mover,
        carom_raise(island->actors, island->pass, kind, mover->slot, CAROM_NO_SLOT, island->now));
}

static void arrive(carom_island *island, carom_mover *mover) {
    carom_mover_advance(island, mover);
    carom_vec goal = mover->extras->goal;
    carom_plan plan = {.spin = mover->plan.spin, .until = mover->plan.until};
    if (carom_mover_falls(mover)) {
        goal.y = mover->position.y;
        plan.own = (carom_motion){carom_upward(mover->plan.own.now.y),
                                  carom_upward(mover->plan.own.end.y)};
        if (!carom_mover_walks(mover)) plan.path = plan.own;
    }
    mover->seeking = false;
    halt(island, mover, goal, &plan, CAROM_EVENT_ARRIVE);
}

static void stop_at_limit(carom_island *island, carom_mover *mover) {
    carom_vec limit = carom_splat(CAROM_MAX_COORDINATE);
    carom_vec position = carom_mover_position(island, mover);
    mover->waiting = mover->out_of_range = true;
    mover->seeking = false;
    mover->ground = (carom_ground_state){0};
    mover->collider.entrapment = (carom_entrapment){0};
    halt(island, mover, carom_vec_least(carom_vec_most(position, carom_negate(limit)), limit),
         &(carom_plan){.until = INFINITY, .jammed = true}, CAROM_EVENT_OUT_OF_RANGE);
}

void carom_schedule_run(carom_island *island, carom_mover *mover) {
    if (mover->waiting) return;
    if (arrival_time(island, mover) <= island->now)
        arrive(island, mover);
    else if (limit_time(island, mover) <= island->now)
        stop_at_limit(island, mover);
}
