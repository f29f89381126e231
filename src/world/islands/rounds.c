// Moving one island through a pass, in time order.
//
// Each mover follows its plan until its time-of-impact event: the first moment at which something
// blocks it. All whose events fall together form a round, with the movers that they are closing on.
// Every one of them decides from what the others were doing before the round, so the order of
// spawning does not matter. A change of course then brings the neighbours' events forward as need
// be.
#include "base/heap.h"
#include "world/islands/planning.h"
#include "world/movement/depenetration.h"
#include "world/movement/hits.h"
#include "world/movement/obstacles.h"
#include "world/movement/priority.h"
#include "world/movement/response.h"
#include "world/movement/schedule.h"
#include "world/movement/spin.h"

/// Events that come to nothing, because a neighbour has turned away since, are not responses. This
/// only makes sure that a pass ends. At half of it, a mover gives up its own motion.
enum { MOST_IMPACTS = 16 * CAROM_MAX_CONTACTS_PER_TICK };
/// A mover that is looked at so often with no time gone by gives up its own motion. At twice that,
/// it waits.
enum { MOST_REPEATS = 64 };
/// One whose shove among other movers changes so often has its huddle shoved as a whole, and
/// gives that up if it does not settle either.
enum { SHOVES_ALONE = 8, MOST_SHOVES = 256 };

/// On an island of a jam's size, one that other movers have turned aside so often gives up too.
enum { MOST_JOSTLES = 6 };

enum { MOST_CARRIES = 24 }; ///< Changes of a rider's carry, with no time gone by.

static const double INSTANT = 1e-9; ///< The share of a pass that counts as no time gone by.

static bool is_sooner(const void *first, const void *second) {
    const carom_toi_event *a = first, *b = second;
    return a->time != b->time ? a->time < b->time : a->mover->collider.id < b->mover->collider.id;
}

static const carom_heap_order BY_TIME = {sizeof(carom_toi_event), is_sooner, NULL};

static void set_event(carom_island_solver *solver, carom_mover *mover, double time, bool impact) {
    const carom_island *island = &solver->island;
    carom_member *member = carom_member_of(solver, mover);
    member->due = carom_most(time, island->now);
    member->due_impact = impact;
    if (time <= island->pass->duration &&
        CAROM_MAKE_ROOM(island->worker, &solver->events, solver->events.count + 1))
        carom_heap_add(&BY_TIME, solver->events.items, &solver->events.count,
                       &(carom_toi_event){member->due, mover});
}

/// Whether a walker stands on a mover that is now carried or shoved in another way.
static bool has_stale_carry(const carom_island_solver *solver, const carom_mover *mover) {
    const carom_island *island = &solver->island;
    const carom_member *member = carom_member_of(solver, mover);
    // A rider that shoves its own ground would chase it without end.
    if (!carom_mover_walks(mover) || member->repeats > MOST_CARRIES) return false;
    const carom_mover *under = carom_island_mover(island, mover->ground.actor.index);
    if (!under || !carom_mover_is_blockable(under)) return false;
    carom_motion borne = carom_motion_left(island, under, &under->plan.borne),
                 carry = carom_motion_left(island, mover, &mover->plan.carry);
    carom_vec belt = member->character.belt;
    return carom_distance(carom_unlocked(mover, carom_add(borne.now, belt)), carry.now) +
               carom_distance(carom_unlocked(mover, carom_add(borne.end, belt)), carry.end) >
           CAROM_STILL;
}

/// Whether something keeps a walker from going with its ground.
static bool is_held_back(const carom_island_solver *solver, const carom_mover *mover) {
    const carom_plan *plan = &mover->plan;
    return !carom_is_still(plan->carry) &&
           carom_distance(plan->carry.now, plan->borne.now) +
                   carom_distance(plan->carry.end, plan->borne.end) >
               CAROM_STILL &&
           carom_member_of(solver, mover)->repeats <= MOST_CARRIES;
}

static void predict(carom_island_solver *solver, carom_mover *mover) {
    carom_island *island = &solver->island;
    double planned = carom_schedule_next(island, mover);
    double horizon = carom_clamp(planned, island->now, island->pass->duration);
    double impact = INFINITY;
    if (carom_mover_is_blockable(mover) && !mover->waiting) {
        carom_obstacles near = carom_obstacles_ahead(island, mover, horizon);
        bool held_back = is_held_back(solver, mover);
        for (carom_obstacle obstacle; carom_next_obstacle(&near, &obstacle);) {
            impact = carom_least(impact, carom_impact_time(island, mover, &obstacle, horizon));
            planned = carom_least(planned, obstacle.until);
            // It may have answered a plan that the other has given up in this very round.
            if (obstacle.mover &&
                (held_back || (obstacle.outranks && !carom_is_still(mover->plan.shove) &&
                               !mover->plan.huddled)) &&
                carom_island_mover(island, obstacle.actor.index)->disturbed &&
                carom_has_contact_with(&mover->collider, obstacle.actor.index))
                impact = island->now;
        }
        if (has_stale_carry(solver, mover)) impact = island->now;
    }
    mover->clear_of = 0;
    set_event(solver, mover, carom_least(planned, impact), impact < planned);
}

/// Brings the mover's event forward if the new path of `other` meets its own sooner.
static void warn(carom_island_solver *solver, carom_mover *mover, const carom_mover *other) {
    carom_island *island = &solver->island;
    // What is being shoved or held back may be so no longer, even if the other has stepped away.
    double time = island->now;
    bool shoved = (!carom_is_still(mover->plan.shove) || is_held_back(solver, mover)) &&
                  !mover->plan.huddled && carom_has_contact_with(&mover->collider, other->slot);
    if (!shoved && !(mover->ground.actor.index == other->slot && has_stale_carry(solver, mover))) {
        if (!carom_bounds_overlap(carom_bounds_ahead(island, mover),
                                  carom_bounds_ahead(island, other)))
            return;
        carom_obstacle obstacle;
        double horizon =
            carom_clamp(carom_schedule_next(island, mover), island->now, island->pass->duration);
        carom_obstacle_of(island, mover, other->slot, &obstacle);
        time = carom_impact_time(island, mover, &obstacle, horizon);
    }
    if (time < carom_member_of(solver, mover)->due) set_event(solver, mover, time, true);
}

static void warn_neighbours(carom_island_solver *solver, const carom_mover *mover) {
    for (size_t i = 0; i < mover->blocker_count; i++) {
        carom_mover *other =
            carom_island_mover(&solver->island, carom_blocker_at(&solver->island, mover, i));
        if (other && carom_mover_is_blockable(other) && !other->waiting && !other->disturbed &&
            !carom_member_of(solver, other)->in_round)
            warn(solver, other, mover);
    }
}

static void add_to_round(carom_island_solver *solver, carom_mover *mover) {
    carom_member *member = carom_member_of(solver, mover);
    if (!member->in_round)
        member->in_round = CAROM_KEEP(solver->island.worker, &solver->round, mover);
}

/// Two movers work out the moment of their meeting apart, so their events may differ by rounding.
static void add_partners(carom_island_solver *solver, const carom_mover *mover) {
    const carom_contact_set *set = &solver->set;
    for (size_t i = 0; i < set->count; i++) {
        const carom_obstacle *obstacle = carom_obstacle_at(set, &set->items[i]);
        carom_vec relative = carom_sub(
            mover->next->path.now, carom_surface_velocity(&set->items[i], obstacle, CAROM_AT_NOW));
        carom_vec normal;
        if (obstacle->mover && carom_is_touching(&set->items[i]) &&
            carom_closing_speed(&set->items[i], relative, &normal) > CAROM_STILL)
            add_to_round(solver, carom_island_mover(&solver->island, obstacle->actor.index));
    }
}

static void look_round(carom_island *island, carom_mover *mover, carom_contact_set *set) {
    if (mover->turns) carom_mover_advance(island, mover);
    carom_collide(island, mover, set);
    if (set->count > 1 && carom_contacts_drop_passed(mover, set)) carom_collide(island, mover, set);
    carom_contacts_refresh(island, mover, set);
    if (mover->last_depenetration < island->now && carom_needs_depenetration(island, mover, set))
        carom_depenetrate(island, mover, set);
}

/// Moves it by `delta`, if that is not zero and the whole way is free.
static bool try_jump(carom_island *island, carom_mover *mover, carom_contact_set *set,
                     carom_vec delta) {
    if (carom_is_zero(delta) ||
        carom_cast_mover(island, mover, carom_mover_position(island, mover), delta, 0) < 1)
        return false;
    carom_mover_jump(island, mover, delta);
    carom_collide(island, mover, set);
    return true;
}

/// Past its limit of contacts, a mover keeps its velocity and goes only where it is taken. If that
/// will not settle it goes only where it is shoved, and failing that it waits for the next pass.
static void give_up(carom_island *island, carom_mover *mover, carom_contact_set *set,
                    const carom_member *member, bool waits) {
    carom_plan *plan = mover->next;
    plan->own.end = plan->own.now;
    plan->path = plan->borne =
        2 * member->repeats > 3 * MOST_REPEATS ? (carom_motion){0} : plan->carry;
    if (waits)
        *plan =
            (carom_plan){.own = plan->own, .force = INFINITY, .until = INFINITY, .jammed = true};
    else
        carom_yield(island, mover, set, plan->own.now);
    mover->waiting = waits;
    mover->collider.overrun |= waits;
    // One moment that does not settle must not make it a wall to crush others against.
    mover->waits_until =
        member->impacts > MOST_IMPACTS ? INFINITY : island->now + INSTANT * island->pass->duration;
}

static void count_repeat(const carom_island *island, carom_member *member) {
    bool same = island->now - member->seen <= INSTANT * island->pass->duration;
    member->repeats = same ? member->repeats + 1 : 0;
    if (!same) member->seen = island->now;
}

/// Whether it presses on a mover with which it has a lasting contact, and nothing carries or
/// shoves.
static bool is_jostled(const carom_mover *mover, const carom_contact_set *set) {
    bool presses = false;
    for (size_t i = 0; i < set->count; i++) {
        const carom_obstacle *obstacle = carom_obstacle_at(set, &set->items[i]);
        if (obstacle->pusher || obstacle->outranks || obstacle->yields ||
            !carom_is_still(obstacle->shove))
            return false;
        presses |= obstacle->mover && carom_is_touching(&set->items[i]) &&
                   carom_has_contact_with(&mover->collider, obstacle->actor.index);
    }
    return presses && mover->movement != CAROM_BOUNCE && carom_is_still(mover->plan.carry);
}

/// For a mover that has found no room, before a pusher crushes it. It may have had none only for
/// other movers, or have given up on their shoves, or be caught on a lip.
static void try_again_for_room(carom_island *island, carom_mover *mover, carom_member *member,
                               carom_contact_set *set) {
    if (member->repeats > 0) {
        carom_vec way =
            mover->cornered && !mover->lifted_over_lip ? carom_way_over_lip(set) : CAROM_VEC_ZERO;
        if (!try_jump(island, mover, set, way)) return;
        mover->lifted_over_lip = true;
        mover->nudged = carom_least(mover->nudged + carom_length(way), CAROM_MOST_NUDGE);
    } else if (!mover->next->jammed && member->shoves <= MOST_SHOVES) {
        return;
    }
    mover->next->jammed = mover->cornered = false;
    if (member->shoves > MOST_SHOVES) member->shoves = MOST_SHOVES / 2;
}

static bool needs_huddle(const carom_mover *mover, const carom_member *member,
                         const carom_contact_set *set) {
    const carom_plan *plan = mover->next;
    if (!plan->huddled)
        return member->repeats + member->shoves > SHOVES_ALONE && !mover->cornered &&
               !carom_is_still(plan->shove) && carom_touches_mover(set);
    const carom_terms terms = {.moment = CAROM_AT_NOW, .forced = true, .overbearing = true};
    return (member->repeats == 0 && !member->due_impact) || member->shoves > MOST_SHOVES ||
           (member->repeats < MOST_REPEATS && carom_is_blocked(set, &terms, plan->shove.now));
}

/// The id of a static convex blocker, nearly always a floor, that the `next` plan keeps outside of
/// a separating plane; or 0. Looking ahead can pass it over.
static uint64_t find_clear(const carom_mover *mover, const carom_contact_set *set) {
    const carom_motion *path = &mover->next->path;
    for (size_t i = 0; !mover->turns && mover->collider.pieces.count == 1 && i < set->count; i++) {
        const carom_gap *gap = &set->items[i].gap;
        const carom_obstacle *obstacle = carom_obstacle_at(set, &set->items[i]);
        if (!obstacle->dynamic && carom_is_steady(*path) && !carom_is_penetrating(&set->items[i]) &&
            carom_dot(path->now, gap->normal) >= 0 &&
            carom_shape_describe(obstacle->placed.shape)->convex)
            return obstacle->id;
    }
    return 0;
}

/// A mover that starts a tick in the open need not look round, since looking ahead finds all that
/// it can meet.
static bool sets_off_at_once(carom_island_solver *solver, carom_mover *mover) {
    const carom_island *island = &solver->island;
    carom_member *member = carom_member_of(solver, mover);
    uint32_t flags = carom_body_at(island->actors, mover->slot)->flags;
    if (island->now > 0 || member->impacts > 0 || mover->turns || mover->track->points.count > 1 ||
        !carom_pass_is_tick(island->pass) ||
        (flags & (CAROM_IS_IN_THE_OPEN | CAROM_IS_FRESH | CAROM_IS_BORNE)) != CAROM_IS_IN_THE_OPEN)
        return false;
    carom_walker walker = carom_walker_of(solver, mover);
    member->replanned = mover->collider.contacts.count > 0 &&
                        (mover->movement == CAROM_WALK ? carom_walk_on_plain_ground(&walker)
                                                       : carom_slide_on_one_face(island, mover));
    if (mover->collider.contacts.count > 0 && !member->replanned) return false;
    member->impacts++;
    island->worker->pairs_tested += mover->blocker_count; // By looking ahead.
    return true;
}

/// Decides the mover's `next` plan, and sets `replanned` if there is one.
static void visit(carom_island_solver *solver, carom_mover *mover) {
    carom_island *island = &solver->island;
    carom_contact_set *set = &solver->set;
    carom_member *member = carom_member_of(solver, mover);
    carom_schedule_run(island, mover);
    if (!carom_mover_is_blockable(mover) || mover->waiting || sets_off_at_once(solver, mover))
        return;
    look_round(island, mover, set);
    carom_plan *plan = mover->next;
    carom_mover_continue(island, mover);
    try_jump(island, mover, set, carom_way_over_seams(set, plan->path.now));
    add_partners(solver, mover);

    count_repeat(island, member);
    if ((plan->jammed || mover->cornered) && !carom_mover_is_crushed(mover) && carom_is_pushed(set))
        try_again_for_room(island, mover, member, set);
    mover->contested = needs_huddle(mover, member, set);
    if (mover->contested) return;
    double lasts = carom_follow_turning(set, &mover->collider, carom_mover_position(island, mover),
                                        plan->path.now);
    bool strides = mover->movement == CAROM_WALK && !member->due_impact &&
                   (carom_mover_walks(mover) || island->now == 0);
    bool blocked = !strides && carom_plan_is_blocked(plan, set);
    member->responses += blocked && (member->due_impact || mover->movement == CAROM_BOUNCE);
    bool spent = solver->crowded && blocked && member->due_impact && is_jostled(mover, set) &&
                 ++member->jostles > MOST_JOSTLES;
    member->shoves += blocked && !carom_is_still(plan->shove) && carom_touches_mover(set);
    bool waits = ++member->impacts > MOST_IMPACTS || member->repeats > 2 * MOST_REPEATS;
    spent |= 2 * member->impacts > MOST_IMPACTS;
    bool lets_go = member->repeats >= MOST_CARRIES && mover->rides != CAROM_NO_SLOT;
    mover->lags |= lets_go;
    bool responds = blocked || lets_go || strides || waits || island->now >= plan->until ||
                    !carom_is_still(plan->shove) || has_stale_carry(solver, mover) ||
                    is_held_back(solver, mover);
    member->replanned = responds || mover->turns;
    if (responds) {
        carom_walker walker = carom_walker_of(solver, mover);
        plan->until = island->now + lasts;
        if (waits || member->responses > CAROM_MAX_CONTACTS_PER_TICK || spent ||
            member->repeats > MOST_REPEATS)
            give_up(island, mover, set, member, waits);
        else if (mover->movement == CAROM_WALK)
            carom_walk(&walker);
        else
            carom_respond(island, mover, set);
    }
    if (mover->turns && !waits) carom_plan_spin(island, mover, set);
    mover->clear_of = find_clear(mover, set);
}

/// Gives each mover of a huddle its shove, and has it looked at again at once. If they have no
/// room, they refuse a higher mover and start afresh; or else each is left to find its own.
static void shove_huddle(carom_island_solver *solver, carom_mover *first) {
    carom_island *island = &solver->island;
    const carom_huddle *huddle = &solver->huddle;
    double force = first->plan.force;
    bool solved = carom_huddle_solve(&solver->huddle, island, first, &solver->set) &&
                  carom_member_of(solver, first)->shoves <= MOST_SHOVES;
    const carom_huddle_contact *refused = huddle->refused;
    if (refused) {
        carom_refuse(huddle->movers.items[refused->body], refused->higher);
        add_to_round(solver, refused->higher);
    }
    for (size_t i = 0; i < huddle->movers.count; i++) {
        carom_mover *mover = huddle->movers.items[i];
        carom_plan *plan = mover->next;
        carom_mover_continue(island, mover);
        if (solved) {
            plan->path = plan->shove = huddle->shoves.items[i];
            plan->force = force;
            mover->waiting = false;
        } else if (refused) {
            plan->path = carom_motion_sum(plan->own, plan->carry);
            plan->borne = plan->carry;
            plan->shove = (carom_motion){0};
        }
        plan->jammed &= !solved && !refused;
        plan->huddled = solved;
        plan->until = island->now;
        count_repeat(island, carom_member_of(solver, mover));
        mover->clear_of = 0;
        mover->contested = false;
        mover->cornered |= !solved && !refused;
        carom_mover_follow(island, mover, plan);
        add_to_round(solver, mover);
    }
}

static void play_round(carom_island_solver *solver) {
    carom_mover_list *round = &solver->round, *disturbed = &solver->island.disturbed;
    for (size_t i = 0; i < round->count; i++) visit(solver, round->items[i]);
    for (size_t i = 0; i < round->count; i++) {
        carom_member *member = carom_member_of(solver, round->items[i]);
        if (member->replanned)
            carom_mover_follow(&solver->island, round->items[i], round->items[i]->next);
        member->replanned = false;
    }
    for (size_t i = 0; i < round->count; i++)
        if (round->items[i]->contested) shove_huddle(solver, round->items[i]);
    for (size_t i = 0; i < round->count; i++) predict(solver, round->items[i]);
    for (size_t i = 0; i < disturbed->count; i++) {
        if (!carom_member_of(solver, disturbed->items[i])->in_round)
            predict(solver, disturbed->items[i]);
        warn_neighbours(solver, disturbed->items[i]);
    }
    while (round->count > 0)
        carom_member_of(solver, round->items[--round->count])->in_round = false;
    while (disturbed->count > 0) disturbed->items[--disturbed->count]->disturbed = false;
}

/// Moves the clock to the next event, and puts all that fall then in the round.
static bool call_round(carom_island_solver *solver) {
    while (solver->events.count > 0 &&
           (solver->round.count == 0 || solver->events.items[0].time == solver->island.now)) {
        carom_toi_event event = solver->events.items[0];
        carom_heap_remove(&BY_TIME, solver->events.items, &solver->events.count, 0);
        if (event.time != carom_member_of(solver, event.mover)->due) continue;
        solver->island.now = event.time;
        add_to_round(solver, event.mover);
    }
    return solver->round.count > 0;
}

void carom_start_member(carom_island_solver *solver, uint32_t index) {
    solver->island.now = 0;
    memset(&solver->members[index].character, 0,
           sizeof(carom_member) - offsetof(carom_member, character));
    carom_mover_start(&solver->island, &solver->island.movers->items[index]);
}

void carom_move_island(carom_island_solver *solver, const uint32_t *indices, size_t count) {
    carom_island *island = &solver->island;
    carom_mover *movers = island->movers->items;
    island->now = 0;
    solver->crowded = count >= CAROM_SMALLEST_JAM;
    if (!CAROM_MAKE_ROOM(island->worker, &solver->plans, count)) return;
    for (size_t i = 0; i < count; i++) movers[indices[i]].next = &solver->plans.items[i];
    // Of two movers inside each other, the newcomer is the one that moves.
    for (size_t i = count; count > 1 && i-- > 0;) {
        carom_mover *mover = &movers[indices[i]];
        if (carom_is(carom_body_at(island->actors, mover->slot), CAROM_IS_FRESH))
            look_round(island, mover, &solver->set);
    }
    for (size_t i = 0; i < count; i++) add_to_round(solver, &movers[indices[i]]);
    do play_round(solver);
    while (call_round(solver));
}
