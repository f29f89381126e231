#include "world/movement/response.h"
#include "world/movement/hits.h"
#include "world/movement/obstacles.h"

/// A gap that closes like scissors shoots out what is in it. Past this many times the speed of
/// the pusher, it crushes instead.
static const double MOST_LEVERAGE = 20;
/// A bouncer settles when its acceleration would undo the rebound within this many ticks.
static const double SETTLING_TICKS = 2;

/// The fastest that a pusher, or a mover that one shoves, comes at the mover.
static double hardest_push(const carom_contact_set *set, const carom_candidate **by_pusher,
                           carom_vec *normal) {
    const carom_terms terms = {.moment = CAROM_AT_TRAVEL, .forced = true};
    double hardest = 0;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
        if (!carom_is_touching(candidate) || (!obstacle->pusher && !obstacle->mover)) continue;
        carom_plane plane;
        double push = carom_violation(candidate, obstacle, &terms, CAROM_VEC_ZERO, &plane);
        if (obstacle->pusher && push > 0 && (!*by_pusher || push > hardest)) {
            *by_pusher = candidate;
            *normal = plane.normal;
        }
        hardest = carom_most(hardest, push);
    }
    return hardest;
}

/// Finds the least velocity that gets out of the way, minding only what cannot be shoved in turn.
static bool find_shove(carom_contact_set *set, double push, carom_vec *shove) {
    const carom_terms terms = {.moment = CAROM_AT_TRAVEL, .forced = true, .overbearing = true};
    *shove = CAROM_VEC_ZERO;
    return carom_solve(set, &terms, shove) && carom_length(*shove) <= MOST_LEVERAGE * push;
}

void carom_yield(carom_island *island, carom_mover *mover, carom_contact_set *set,
                 carom_vec incoming) {
    carom_plan *plan = &mover->next;
    const carom_candidate *by_pusher = NULL;
    carom_vec normal = CAROM_VEC_ZERO;
    double push = hardest_push(set, &by_pusher, &normal);
    plan->shove = CAROM_VEC_ZERO;
    if (push > 0 && !plan->jammed) plan->jammed = !find_shove(set, push, &plan->shove);
    if (plan->jammed) plan->shove = CAROM_VEC_ZERO;
    carom_terms terms = carom_terms_of(plan);
    if (!carom_solve(set, &terms, &plan->motion.travel)) plan->motion.travel = plan->shove;
    carom_note_hits(island, mover, set, incoming);
    if (plan->jammed && by_pusher) {
        double rest = carom_time_left(island);
        carom_note_crush(island, mover, set, by_pusher, normal,
                         carom_most(0, push * rest - by_pusher->gap.distance));
    }
}

/// What the set leaves of a velocity. It marks no candidate.
static carom_vec try_solve(const carom_mover *mover, carom_contact_set *set, bool level,
                           carom_vec velocity) {
    if (level)
        carom_solve_level(set, CAROM_AT_NOW, CAROM_UP, mover->ground.carry, &velocity);
    else
        carom_solve(set, &(carom_terms){.moment = CAROM_AT_NOW}, &velocity);
    for (size_t i = 0; i < set->count; i++) set->items[i].blocking = false;
    return velocity;
}

carom_vec carom_wish(const carom_island *island, carom_mover *mover, carom_contact_set *set,
                     bool level) {
    carom_vec velocity = carom_mover_velocity(island, mover);
    carom_vec denied = mover->denied;
    if (carom_is_zero(denied)) return velocity;
    // What a contact took is gone for good once the mover has left that contact, unless the next
    // would drive it back from there: the two are then the sides of one notch, left by a tangent.
    double rounding = carom_speed_rounding(denied);
    if (carom_length(try_solve(mover, set, level, denied)) > rounding &&
        carom_dot(try_solve(mover, set, level, velocity), carom_normalized(denied)) > -rounding)
        mover->denied = CAROM_VEC_ZERO;
    return carom_add(velocity, mover->denied);
}

void carom_wish_granted(const carom_island *island, carom_mover *mover,
                        const carom_contact_set *set, carom_vec wish, carom_vec left) {
    if (island->now == 0 || !carom_is_zero(mover->denied) ||
        carom_contacts_press(island, mover, set))
        mover->denied = carom_sub(wish, left);
}

/// The velocity of what the mover rubs against: a pusher's own, and else none.
static carom_vec surface_velocity(const carom_island *island, const carom_mover *mover,
                                  const carom_contact_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
        if (candidate->blocking && obstacle->pusher)
            return carom_obstacle_carry(island, mover, obstacle);
    }
    return CAROM_VEC_ZERO;
}

/// Takes friction's share from `velocity`, which a contact has just changed by `change`, and holds
/// what is left to the `terms`, if there are any.
static carom_vec rub(carom_island *island, const carom_mover *mover, carom_contact_set *set,
                     const carom_terms *terms, carom_vec velocity, carom_vec change) {
    double loss = mover->extras->traits.friction * carom_length(change);
    if (loss == 0) return velocity;
    carom_vec normal = carom_normalized(change);
    carom_vec relative = carom_sub(velocity, surface_velocity(island, mover, set));
    carom_vec along = carom_add_scaled(relative, normal, -carom_dot(relative, normal));
    double speed = carom_length(along);
    velocity = carom_add_scaled(velocity, along, speed > loss ? -loss / speed : -1);
    if (terms) carom_solve(set, terms, &velocity);
    return carom_length(velocity) < CAROM_STILL / 2 ? CAROM_VEC_ZERO : velocity;
}

static carom_vec slide(carom_island *island, const carom_mover *mover, carom_contact_set *set,
                       carom_moment moment, carom_vec wanted) {
    carom_terms terms = {.moment = moment};
    carom_vec velocity = wanted;
    carom_solve(set, &terms, &velocity);
    return rub(island, mover, set, &terms, velocity, carom_sub(velocity, wanted));
}

static carom_vec press_on(carom_island *island, carom_mover *mover, carom_contact_set *set,
                          carom_vec incoming) {
    carom_terms terms = {.moment = CAROM_AT_NOW};
    carom_vec wish = carom_wish(island, mover, set, false);
    carom_vec velocity = wish;
    carom_solve(set, &terms, &velocity);
    carom_wish_granted(island, mover, set, wish, velocity);
    return rub(island, mover, set, &terms, velocity, carom_sub(velocity, incoming));
}

/// How fast a bouncer really hits, given its `speed` along `normal` now. It got here along the
/// chord of its parabola, so it is lower than the parabola by now, and would lose that much height
/// with every bounce if the difference were not made up.
static double impact_speed(const carom_island *island, const carom_mover *mover, carom_vec normal,
                           double speed) {
    const carom_motion *motion = &mover->plan.motion;
    double leg = island->pass->duration - mover->since;
    double flown = island->now - mover->since;
    if (flown == 0) return speed;
    double pull = carom_dot(carom_sub(motion->end, motion->now), normal) / leg;
    return sqrt(speed * speed + pull * pull * flown * (leg - flown));
}

/// How much faster than `velocity` the mover is going along `normal`, because it is being shoved.
static double shoved_speed(const carom_mover *mover, carom_vec velocity, carom_vec normal) {
    double shove =
        carom_most(carom_dot(mover->memory->shove, normal), carom_dot(mover->plan.shove, normal));
    double own = carom_dot(velocity, normal);
    return own > -CAROM_STILL ? carom_most(0, shove - own) : 0;
}

/// Whether a bouncer is in a gap that other movers, and no pusher, are opening or closing. In any
/// other gap of its own size it would bounce to and fro for ever.
static bool is_jostled(const carom_contact_set *set, const carom_mover *mover) {
    bool jostled = false;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
        if (!carom_is_touching(candidate)) continue;
        if (obstacle->pusher || (obstacle->mover && !carom_is_zero(obstacle->shove))) return false;
        jostled |= fabs(carom_dot(obstacle->motion.now, candidate->gap.normal)) > CAROM_STILL;
    }
    return jostled && carom_is_zero(mover->plan.shove);
}

/// Sets `*again` if the rebound heads into another contact, which it bounces off in the next round.
static carom_vec bounce(carom_island *island, carom_mover *mover, carom_contact_set *set,
                        carom_vec incoming, bool *again) {
    carom_terms terms = {.moment = CAROM_AT_NOW, .forced = !mover->plan.jammed};
    carom_vec velocity = incoming;
    // Between a pusher and a wall there is nowhere to bounce to.
    if (!carom_solve(set, &terms, &velocity))
        return slide(island, mover, set, CAROM_AT_NOW, incoming);
    carom_vec lost = carom_sub(velocity, incoming);
    if (carom_is_zero(lost)) return incoming;

    carom_vec normal = carom_normalized(lost);
    double closing = carom_length(lost) - shoved_speed(mover, incoming, normal);
    double rebound = mover->extras->traits.bounciness *
                     impact_speed(island, mover, normal, carom_most(0, closing));
    double undone =
        -carom_dot(mover->acceleration, normal) * SETTLING_TICKS / island->pass->clock.rate;
    if (rebound <= carom_most(undone, CAROM_STILL)) return press_on(island, mover, set, incoming);
    for (size_t i = 0; i < set->count; i++) set->items[i].bounced = set->items[i].blocking;
    carom_vec reflected = carom_add_scaled(velocity, normal, carom_least(rebound, CAROM_MAX_RATE));
    velocity = reflected;
    carom_solve(set, &terms, &velocity);
    mover->denied = CAROM_VEC_ZERO;
    *again = !carom_equal(velocity, reflected) && is_jostled(set, mover);
    if (!*again) return rub(island, mover, set, &terms, velocity, carom_sub(velocity, incoming));
    for (size_t i = 0; i < set->count; i++) set->items[i].blocking = set->items[i].bounced;
    return rub(island, mover, set, NULL, reflected, carom_sub(reflected, incoming));
}

static bool any_blocking(const carom_contact_set *set) {
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].blocking) return true;
    return false;
}

void carom_respond(carom_island *island, carom_mover *mover, carom_contact_set *set) {
    carom_motion *motion = &mover->next.motion;
    carom_vec incoming = carom_mover_velocity(island, mover);
    bool again = false;
    carom_vec velocity = mover->movement == CAROM_BOUNCE
                             ? bounce(island, mover, set, incoming, &again)
                             : press_on(island, mover, set, incoming);
    *motion = carom_flight(velocity, mover->acceleration, carom_time_left(island));
    if (again) {
        carom_note_hits(island, mover, set, incoming);
        return;
    }
    motion->travel = slide(island, mover, set, CAROM_AT_TRAVEL, motion->travel);
    if (mover->movement == CAROM_STOP && any_blocking(set)) {
        *motion = (carom_motion){0};
        mover->acceleration = mover->denied = CAROM_VEC_ZERO;
    }
    motion->end = slide(island, mover, set, CAROM_AT_END, motion->end);
    carom_yield(island, mover, set, incoming);
}
