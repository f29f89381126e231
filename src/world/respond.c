#include "world/respond.h"
#include "world/holds.h"
#include "world/rules.h"
#include "world/scratch.h"
#include "world/solve.h"

/// A gap that closes like scissors shoots out what is in it. Past this many times the speed of
/// the pusher, it crushes instead.
static const double MOST_LEVERAGE = 20;
/// A bouncer settles when its acceleration would undo the rebound within this many ticks.
static const double SETTLING_TICKS = 2;

/// The fastest that a pusher, or a mover that one shoves, comes at the mover.
static double hardest_push(const carom_scratch *scratch, const carom_touch **by_pusher,
                           carom_vec *normal) {
    const carom_terms terms = {.moment = CAROM_AT_TRAVEL, .forced = true};
    double hardest = 0;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(scratch, touch);
        if (!carom_touch_holds(touch) || (!obstacle->pusher && !obstacle->mover)) continue;
        carom_vec plane;
        double least = 0;
        double push = carom_touch_excess(touch, obstacle, &terms, CAROM_VEC_ZERO, &plane, &least);
        if (obstacle->pusher && push > 0 && (!*by_pusher || push > hardest)) {
            *by_pusher = touch;
            *normal = plane;
        }
        hardest = carom_most(hardest, push);
    }
    return hardest;
}

/// Finds the least velocity that gets out of the way, minding only what cannot be shoved in turn.
static bool find_shove(carom_scratch *scratch, double push, carom_vec *shove) {
    const carom_terms terms = {.moment = CAROM_AT_TRAVEL, .forced = true, .overbearing = true};
    *shove = CAROM_VEC_ZERO;
    return carom_solve(scratch, &terms, shove) && carom_length(*shove) <= MOST_LEVERAGE * push;
}

void carom_yield(carom_scratch *scratch, carom_mover *mover, carom_vec incoming) {
    carom_plan *plan = &mover->next;
    const carom_touch *by_pusher = NULL;
    carom_vec normal = CAROM_VEC_ZERO;
    double push = hardest_push(scratch, &by_pusher, &normal);
    plan->shove = CAROM_VEC_ZERO;
    if (push > 0 && !plan->jammed) plan->jammed = !find_shove(scratch, push, &plan->shove);
    if (plan->jammed) plan->shove = CAROM_VEC_ZERO;
    carom_terms terms = carom_terms_of(plan);
    if (!carom_solve(scratch, &terms, &plan->motion.travel)) plan->motion.travel = plan->shove;
    carom_holds_note_blocking(scratch, mover, incoming);
    if (plan->jammed && by_pusher) {
        double rest = scratch->world->pass.duration - scratch->now;
        carom_holds_crush(scratch, mover, by_pusher, normal,
                          carom_most(0, push * rest - by_pusher->gap.distance));
    }
}

/// The velocity of what the mover rubs against: a pusher's own, and else none.
static carom_vec surface_velocity(const carom_scratch *scratch, const carom_mover *mover) {
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(scratch, touch);
        if (touch->blocking && obstacle->pusher)
            return carom_obstacle_carry(scratch, mover, obstacle);
    }
    return CAROM_VEC_ZERO;
}

/// Takes friction's share from `velocity`, which a contact has just changed by `change`, and holds
/// what is left to the `terms`, if there are any.
static carom_vec rub(carom_scratch *scratch, const carom_mover *mover, const carom_terms *terms,
                     carom_vec velocity, carom_vec change) {
    double loss = mover->traits->friction * carom_length(change);
    if (loss == 0) return velocity;
    carom_vec normal = carom_normalized(change);
    carom_vec relative = carom_sub(velocity, surface_velocity(scratch, mover));
    carom_vec along = carom_add_scaled(relative, normal, -carom_dot(relative, normal));
    double speed = carom_length(along);
    velocity = carom_add_scaled(velocity, along, speed > loss ? -loss / speed : -1);
    if (terms) carom_solve(scratch, terms, &velocity);
    return carom_length(velocity) < CAROM_STILL / 2 ? CAROM_VEC_ZERO : velocity;
}

static carom_vec slide(carom_scratch *scratch, const carom_mover *mover, carom_moment moment,
                       carom_vec wanted) {
    carom_terms terms = {.moment = moment};
    carom_vec velocity = wanted;
    carom_solve(scratch, &terms, &velocity);
    return rub(scratch, mover, &terms, velocity, carom_sub(velocity, wanted));
}

static carom_vec press_on(carom_scratch *scratch, carom_mover *mover, carom_vec incoming) {
    carom_terms terms = {.moment = CAROM_AT_NOW};
    carom_vec wish = carom_wish(scratch, mover, false);
    carom_vec velocity = wish;
    carom_solve(scratch, &terms, &velocity);
    carom_wish_granted(scratch, mover, wish, velocity);
    return rub(scratch, mover, &terms, velocity, carom_sub(velocity, incoming));
}

/// How fast a bouncer really hits, given its `speed` along `normal` now. It got here along the
/// chord of its parabola, so it is lower than the parabola by now, and would lose that much height
/// with every bounce if the difference were not made up.
static double impact_speed(const carom_scratch *scratch, const carom_mover *mover, carom_vec normal,
                           double speed) {
    const carom_motion *motion = &mover->plan.motion;
    double leg = scratch->world->pass.duration - mover->since;
    double flown = scratch->now - mover->since;
    if (flown == 0) return speed;
    double pull = carom_dot(carom_sub(motion->end, motion->now), normal) / leg;
    return sqrt(speed * speed + pull * pull * flown * (leg - flown));
}

/// How much faster than `velocity` the mover is going along `normal`, because it is being shoved.
static double shoved_speed(const carom_mover *mover, carom_vec velocity, carom_vec normal) {
    double shove =
        carom_most(carom_dot(mover->footing.shove, normal), carom_dot(mover->plan.shove, normal));
    double own = carom_dot(velocity, normal);
    return own > -CAROM_STILL ? carom_most(0, shove - own) : 0;
}

/// Whether a bouncer is in a gap that other movers, and no pusher, are opening or closing. In any
/// other gap of its own size it would bounce to and fro for ever.
static bool is_jostled(const carom_scratch *scratch, const carom_mover *mover) {
    bool jostled = false;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(scratch, touch);
        if (!carom_touch_holds(touch)) continue;
        if (obstacle->pusher || (obstacle->mover && !carom_is_zero(obstacle->mover->plan.shove)))
            return false;
        jostled |= fabs(carom_dot(obstacle->motion.now, touch->gap.normal)) > CAROM_STILL;
    }
    return jostled && carom_is_zero(mover->plan.shove);
}

/// Sets `*again` if the rebound heads into another touch, which it bounces off in the next round.
static carom_vec bounce(carom_scratch *scratch, carom_mover *mover, carom_vec incoming,
                        bool *again) {
    carom_terms terms = {.moment = CAROM_AT_NOW, .forced = !mover->plan.jammed};
    carom_vec velocity = incoming;
    // Between a pusher and a wall there is nowhere to bounce to.
    if (!carom_solve(scratch, &terms, &velocity))
        return slide(scratch, mover, CAROM_AT_NOW, incoming);
    carom_vec lost = carom_sub(velocity, incoming);
    if (carom_is_zero(lost)) return incoming;

    carom_vec normal = carom_normalized(lost);
    double closing = carom_length(lost) - shoved_speed(mover, incoming, normal);
    double rebound =
        mover->traits->bounciness * impact_speed(scratch, mover, normal, carom_most(0, closing));
    double undone =
        -carom_dot(mover->acceleration, normal) * SETTLING_TICKS / scratch->world->tick_rate;
    if (rebound <= carom_most(undone, CAROM_STILL)) return press_on(scratch, mover, incoming);
    for (size_t i = 0; i < scratch->touches.count; i++)
        scratch->touches.items[i].bounced = scratch->touches.items[i].blocking;
    carom_vec reflected = carom_add_scaled(velocity, normal, carom_least(rebound, CAROM_MAX_RATE));
    velocity = reflected;
    carom_solve(scratch, &terms, &velocity);
    mover->denied = CAROM_VEC_ZERO;
    *again = !carom_equal(velocity, reflected) && is_jostled(scratch, mover);
    if (!*again) return rub(scratch, mover, &terms, velocity, carom_sub(velocity, incoming));
    for (size_t i = 0; i < scratch->touches.count; i++)
        scratch->touches.items[i].blocking = scratch->touches.items[i].bounced;
    return rub(scratch, mover, NULL, reflected, carom_sub(reflected, incoming));
}

static bool any_blocking(const carom_scratch *scratch) {
    for (size_t i = 0; i < scratch->touches.count; i++)
        if (scratch->touches.items[i].blocking) return true;
    return false;
}

void carom_respond(carom_scratch *scratch, carom_mover *mover) {
    carom_motion *motion = &mover->next.motion;
    carom_vec incoming = carom_mover_velocity(scratch, mover);
    bool again = false;
    carom_vec velocity = mover->movement == CAROM_BOUNCE ? bounce(scratch, mover, incoming, &again)
                                                         : press_on(scratch, mover, incoming);
    *motion =
        carom_flight(velocity, mover->acceleration, scratch->world->pass.duration - scratch->now);
    if (again) {
        carom_holds_note_blocking(scratch, mover, incoming);
        return;
    }
    motion->travel = slide(scratch, mover, CAROM_AT_TRAVEL, motion->travel);
    if (mover->movement == CAROM_STOP && any_blocking(scratch)) {
        *motion = (carom_motion){0};
        mover->acceleration = mover->denied = CAROM_VEC_ZERO;
    }
    motion->end = slide(scratch, mover, CAROM_AT_END, motion->end);
    carom_yield(scratch, mover, incoming);
}
