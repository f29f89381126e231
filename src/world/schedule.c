#include "world/schedule.h"
#include "world/queue.h"
#include "world/scratch.h"
#include "world/turn.h"

/// A course that passes this near to the goal reaches it.
static const double GOAL_RADIUS = CAROM_OVERLAP_DEPTH;

static double room_on_axis(double position, double delta) {
    if (delta == 0) return INFINITY;
    double edge = delta > 0 ? CAROM_MAX_COORDINATE : -CAROM_MAX_COORDINATE;
    return carom_most(0, (edge - position) / delta);
}

double carom_room_for(carom_vec position, carom_vec delta) {
    return carom_least(
        room_on_axis(position.x, delta.x),
        carom_least(room_on_axis(position.y, delta.y), room_on_axis(position.z, delta.z)));
}

static double edge_time(const carom_scratch *scratch, const carom_mover *mover) {
    // The way out of a blocker may have led past the edge.
    if (carom_is_past_edge(mover->position)) return mover->since;
    double time = mover->since + carom_room_for(mover->position, mover->plan.motion.travel);
    return time < scratch->world->pass.duration ? time : INFINITY;
}

/// Each turn falls in the middle of the time that it stands for.
static double turn_time(const carom_scratch *scratch, const carom_mover *mover) {
    if (mover->turns_left == 0) return INFINITY;
    return scratch->world->pass.duration * (mover->turns - mover->turns_left + 0.5) / mover->turns;
}

/// The goal, but for a walker under gravity at the walker's own height.
static carom_vec way_to_goal(const carom_mover *mover) {
    carom_vec way = carom_sub(mover->traits->goal, mover->position);
    return carom_mover_falls(mover) ? carom_level(way) : way;
}

static double arrival_time(const carom_scratch *scratch, const carom_mover *mover) {
    if (!mover->footing.seeking) return INFINITY;
    carom_vec way = way_to_goal(mover);
    if (carom_length(way) <= GOAL_RADIUS) return mover->since;
    carom_vec velocity = mover->plan.motion.travel;
    if (carom_mover_falls(mover)) velocity.y = 0;
    if (carom_dot(way, velocity) <= 0) return INFINITY;
    double duration = scratch->world->pass.duration;
    double seconds = carom_least(carom_dot(way, velocity) / carom_dot(velocity, velocity),
                                 duration - mover->since);
    bool reaches = carom_distance(way, carom_scale(velocity, seconds)) <= GOAL_RADIUS;
    return reaches ? carom_least(mover->since + seconds, duration) : INFINITY;
}

double carom_schedule_next(const carom_scratch *scratch, const carom_mover *mover) {
    if (mover->waiting) return INFINITY;
    return carom_least(turn_time(scratch, mover),
                       carom_least(arrival_time(scratch, mover), edge_time(scratch, mover)));
}

/// Stops the mover at `position`, which is no more than rounding away, and says why.
static void halt(carom_scratch *scratch, carom_mover *mover, carom_vec position,
                 const carom_plan *plan, carom_event_kind kind) {
    carom_mover_follow(scratch, mover, plan);
    mover->position = mover->path.items[mover->path.count - 1].position = position;
    carom_mover_raise(scratch, mover,
                      carom_raise(scratch->world, kind, mover->slot, CAROM_NO_SLOT, scratch->now));
}

static void arrive(carom_scratch *scratch, carom_mover *mover) {
    carom_mover_advance(scratch, mover);
    carom_vec goal = mover->traits->goal;
    carom_plan plan = {0};
    if (carom_mover_falls(mover)) {
        const carom_motion *motion = &mover->plan.motion;
        goal.y = mover->position.y;
        plan.motion.now.y = motion->now.y;
        plan.motion.travel.y = carom_mover_walks(mover) ? 0 : motion->travel.y;
        plan.motion.end.y = motion->end.y;
    }
    mover->footing.seeking = false;
    halt(scratch, mover, goal, &plan, CAROM_EVENT_ARRIVE);
}

static void strand(carom_scratch *scratch, carom_mover *mover) {
    carom_vec edge = carom_splat(CAROM_MAX_COORDINATE);
    carom_vec position = carom_mover_position(mover, scratch->now);
    mover->waiting = mover->stranded = true;
    mover->footing = (carom_footing){0};
    halt(scratch, mover, carom_vec_least(carom_vec_most(position, carom_negate(edge)), edge),
         &(carom_plan){.jammed = true}, CAROM_EVENT_OUT_OF_RANGE);
}

void carom_schedule_run(carom_scratch *scratch, carom_mover *mover) {
    if (mover->waiting) return;
    bool turns = turn_time(scratch, mover) <= scratch->now;
    if (arrival_time(scratch, mover) <= scratch->now)
        arrive(scratch, mover);
    else if (edge_time(scratch, mover) <= scratch->now)
        strand(scratch, mover);
    if (turns && !mover->waiting) carom_turn(scratch, mover);
}
