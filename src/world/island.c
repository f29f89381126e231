#include "world/island.h"
#include "world/escape.h"
#include "world/finish.h"
#include "world/gather.h"
#include "world/holds.h"
#include "world/hop.h"
#include "world/respond.h"
#include "world/schedule.h"
#include "world/scratch.h"
#include "world/solve.h"
#include "world/walk.h"

/// Alarms that ring for nothing, because a neighbour turned away since, are not responses. This
/// only makes sure that a pass ends.
enum { MOST_IMPACTS = 16 * CAROM_MAX_CONTACTS_PER_TICK };

static bool rings_first(carom_alarm a, carom_alarm b) {
    return a.time != b.time ? a.time < b.time : a.mover->id < b.mover->id;
}

static void set_alarm(carom_scratch *scratch, carom_mover *mover, double time, bool impact) {
    mover->due = carom_most(time, scratch->now);
    mover->due_impact = impact;
    carom_alarm alarm = {mover->due, mover};
    if (time > scratch->world->pass.duration || !CAROM_KEEP(scratch, &scratch->alarms, alarm))
        return;
    carom_alarm *heap = scratch->alarms.items;
    size_t at = scratch->alarms.count - 1;
    for (; at > 0 && rings_first(alarm, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = alarm;
}

static carom_alarm take_alarm(carom_scratch *scratch) {
    carom_alarm *heap = scratch->alarms.items;
    carom_alarm first = heap[0];
    size_t count = --scratch->alarms.count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && rings_first(heap[child + 1], heap[child])) child++;
        if (!rings_first(heap[child], heap[count])) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

/// When the obstacle first asks something of the mover, if that is by `horizon`.
static double impact_time(carom_scratch *scratch, carom_mover *mover,
                          const carom_obstacle *obstacle, double horizon) {
    double seconds = carom_least(horizon, obstacle->until) - scratch->now;
    double wait = carom_time_to(scratch, mover, carom_mover_position(mover, scratch->now),
                                mover->plan.motion.travel, seconds, obstacle, CAROM_SKIN);
    return wait == INFINITY ? INFINITY : carom_least(scratch->now + wait, horizon);
}

static void predict(carom_scratch *scratch, carom_mover *mover) {
    double planned = carom_schedule_next(scratch, mover);
    double horizon = carom_clamp(planned, scratch->now, scratch->world->pass.duration);
    double impact = INFINITY;
    if (mover->blockable && !mover->waiting) {
        carom_bounds region =
            carom_mover_sweep(mover, carom_mover_position(mover, scratch->now),
                              carom_scale(mover->plan.motion.travel, horizon - scratch->now));
        carom_obstacle obstacle;
        for (size_t at = 0; carom_next_obstacle(scratch, mover, region, true, &at, &obstacle);) {
            impact = carom_least(impact, impact_time(scratch, mover, &obstacle, horizon));
            planned = carom_least(planned, obstacle.until);
        }
    }
    set_alarm(scratch, mover, carom_least(planned, impact), impact < planned);
}

/// Brings the mover's alarm forward if the new course of `other` meets its own sooner.
static void warn(carom_scratch *scratch, carom_mover *mover, const carom_mover *other) {
    if (!carom_bounds_overlap(carom_mover_course(scratch, mover),
                              carom_mover_course(scratch, other)))
        return;
    // What is being shoved may be shoved no longer.
    double time = scratch->now;
    if (carom_is_zero(mover->plan.shove)) {
        carom_obstacle obstacle;
        double horizon = carom_clamp(carom_schedule_next(scratch, mover), scratch->now,
                                     scratch->world->pass.duration);
        carom_obstacle_of(scratch, mover, other->slot, &obstacle);
        time = impact_time(scratch, mover, &obstacle, horizon);
    }
    if (time < mover->due) set_alarm(scratch, mover, time, true);
}

static void warn_neighbours(carom_scratch *scratch, const carom_mover *mover) {
    const carom_world *world = scratch->world;
    for (size_t i = 0; i < mover->blocker_count; i++) {
        carom_mover *other = carom_mover_of(world, carom_mover_blocker(world, mover, i));
        if (other && other->blockable && !other->waiting && !other->in_round && !other->disturbed)
            warn(scratch, other, mover);
    }
}

static void join_round(carom_scratch *scratch, carom_mover *mover) {
    if (!mover->in_round) mover->in_round = CAROM_KEEP(scratch, &scratch->round, mover);
}

/// Two movers work out the moment of their meeting apart, so their alarms may differ by rounding.
static void call_partners(carom_scratch *scratch, const carom_mover *mover) {
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(scratch, touch);
        carom_vec relative = carom_sub(mover->plan.motion.travel, obstacle->motion.travel);
        carom_vec plane;
        if (obstacle->mover && carom_touch_holds(touch) &&
            carom_touch_closing(touch, relative, &plane) > CAROM_STILL)
            join_round(scratch, obstacle->mover);
    }
}

static void look_round(carom_scratch *scratch, carom_mover *mover) {
    carom_gather(scratch, mover, carom_mover_position(mover, scratch->now));
    carom_holds_refresh(scratch, mover);
    if (mover->last_escape < scratch->now && carom_is_embedded(scratch, mover))
        carom_escape(scratch, mover);
}

/// Past the limit, a mover keeps its velocity and waits for the next pass.
static void wait(carom_scratch *scratch, carom_mover *mover) {
    carom_vec velocity = carom_mover_velocity(scratch, mover);
    mover->next = (carom_plan){.motion = {.now = velocity, .end = velocity}, .jammed = true};
    mover->waiting = true;
}

/// Decides the mover's `next` plan, and sets `replanned` if there is one.
static void visit(carom_scratch *scratch, carom_mover *mover) {
    carom_schedule_run(scratch, mover);
    if (!mover->blockable || mover->waiting) return;
    look_round(scratch, mover);
    carom_hop_seam(scratch, mover);
    call_partners(scratch, mover);

    bool held_back = carom_is_held_back(scratch, mover);
    mover->responses += held_back;
    mover->impacts += mover->due_impact;
    bool starts_or_rides = carom_mover_walks(mover) || scratch->now == 0;
    mover->replanned = held_back || !carom_is_zero(mover->plan.shove) ||
                       (mover->movement == CAROM_WALK && starts_or_rides && !mover->due_impact) ||
                       mover->impacts > MOST_IMPACTS;
    if (!mover->replanned) return;
    mover->next = mover->plan;
    mover->next.motion.now = carom_mover_velocity(scratch, mover);
    if (mover->responses > CAROM_MAX_CONTACTS_PER_TICK || mover->impacts > MOST_IMPACTS)
        wait(scratch, mover);
    else if (mover->movement == CAROM_WALK)
        carom_walk(scratch, mover);
    else
        carom_respond(scratch, mover);
}

static void play_round(carom_scratch *scratch) {
    carom_mover_list *round = &scratch->round;
    carom_mover_list *disturbed = &scratch->disturbed;
    for (size_t i = 0; i < round->count; i++) visit(scratch, round->items[i]);
    for (size_t i = 0; i < round->count; i++) {
        carom_mover *mover = round->items[i];
        if (mover->replanned) carom_mover_follow(scratch, mover, &mover->next);
        mover->replanned = false;
    }
    for (size_t i = 0; i < round->count; i++) predict(scratch, round->items[i]);
    for (size_t i = 0; i < disturbed->count; i++) {
        if (!disturbed->items[i]->in_round) predict(scratch, disturbed->items[i]);
        warn_neighbours(scratch, disturbed->items[i]);
    }
    while (round->count > 0) round->items[--round->count]->in_round = false;
    while (disturbed->count > 0) disturbed->items[--disturbed->count]->disturbed = false;
}

/// Moves the clock to the next alarm, and puts all that ring then in the round.
static bool call_round(carom_scratch *scratch) {
    while (scratch->alarms.count > 0 &&
           (scratch->round.count == 0 || scratch->alarms.items[0].time == scratch->now)) {
        carom_alarm alarm = take_alarm(scratch);
        if (alarm.time != alarm.mover->due) continue;
        scratch->now = alarm.time;
        join_round(scratch, alarm.mover);
    }
    return scratch->round.count > 0;
}

void carom_island_move(carom_scratch *scratch, const uint32_t *members, size_t count) {
    const carom_world *world = scratch->world;
    carom_mover *movers = world->movers.items;
    scratch->now = 0;
    for (size_t i = 0; i < count; i++) carom_mover_start(scratch, &movers[members[i]]);
    // Of two movers inside each other, the newcomer is the one that moves.
    for (size_t i = count; count > 1 && i-- > 0;) {
        carom_mover *mover = &movers[members[i]];
        if (carom_is(carom_body_at(world, mover->slot), CAROM_IS_FRESH)) look_round(scratch, mover);
    }
    for (size_t i = 0; i < count; i++) join_round(scratch, &movers[members[i]]);
    do play_round(scratch);
    while (call_round(scratch));

    carom_finish(scratch, members, count);
}
