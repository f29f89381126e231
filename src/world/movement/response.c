#include "world/movement/response.h"
#include "world/movement/hits.h"
#include "world/movement/obstacles.h"

/// A bouncer settles when its acceleration would undo the rebound within this many ticks.
static const double SETTLING_TICKS = 2;

/// The hardest that something which cannot give way comes at the mover.
typedef struct {
    double speed;
    const carom_candidate *by_pusher; ///< The hardest of those that are pushers, or NULL,
    carom_vec normal;                 ///< and its plane.
} push;

static push hardest_push(const carom_contact_set *set, carom_moment moment) {
    const carom_terms terms = {.moment = moment, .forced = true};
    push hardest = {0};
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
        if (!carom_constrains(candidate, moment) || (!obstacle->pusher && !obstacle->mover))
            continue;
        carom_plane plane;
        double speed = carom_violation(candidate, obstacle, &terms, CAROM_VEC_ZERO, &plane);
        if (obstacle->pusher && speed > 0 && (!hardest.by_pusher || speed > hardest.speed)) {
            hardest.by_pusher = candidate;
            hardest.normal = plane.normal;
        }
        hardest.speed = carom_most(hardest.speed, speed);
    }
    return hardest;
}

bool carom_is_pushed(const carom_contact_set *set) {
    return hardest_push(set, CAROM_AT_NOW).by_pusher || hardest_push(set, CAROM_AT_END).by_pusher;
}

static bool is_blocked_by_rider(const carom_contact_set *set) {
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].blocking && carom_obstacle_at(set, &set->items[i])->rider) return true;
    return false;
}

/// Fits the plan's path at one moment to what pushes the mover, and returns that push. Its shove is
/// the least velocity that gets out of the way, minding only what cannot be shoved in turn.
static push give_way(carom_contact_set *set, carom_plan *plan, carom_moment moment) {
    push hardest = hardest_push(set, moment);
    carom_vec *shove = carom_velocity_at(&plan->shove, moment),
              *path = carom_velocity_at(&plan->path, moment);
    if (!plan->huddled) *shove = CAROM_VEC_ZERO;
    plan->force = set->force;
    if (hardest.speed > 0 && !plan->jammed && !plan->huddled) {
        // What a walker is carried with would overrun it if it stood still, but is no hit.
        const carom_terms terms = {.moment = moment,
                                   .forced = true,
                                   .overbearing = true,
                                   .quiet = !carom_is_still(plan->carry)};
        // The least way off a slope that lifts it would leave a load too low to let it keep its
        // spot.
        if (hardest.by_pusher && hardest.by_pusher->underfoot && carom_touches_mover(set))
            *shove = carom_upward(
                carom_most(0, carom_height(carom_motion_at(&plan->carry, moment), set->up)),
                set->up);
        plan->jammed = !carom_solve(set, &terms, shove) ||
                       carom_length(*shove) > CAROM_MOST_LEVERAGE * hardest.speed;
    }
    if (plan->jammed) plan->shove = (carom_motion){0};
    carom_terms terms = carom_terms_of(plan, moment);
    carom_vec wanted = *path, *borne = carom_velocity_at(&plan->borne, moment);
    bool solved = carom_solve(set, &terms, path);
    if (!solved && !carom_is_zero(terms.carry)) { // It cannot go on being carried with the others.
        terms.carry = CAROM_VEC_ZERO;
        *path = wanted;
        solved = carom_solve(set, &terms, path);
    }
    if (!solved) *path = *shove;
    // A rider that had what it takes from the mover's own motion would only take that again.
    if (solved && !carom_equal(wanted, *borne) && is_blocked_by_rider(set)) {
        terms.quiet = true;
        carom_solve(set, &terms, borne);
    } else {
        *borne = carom_add(*borne, carom_sub(*path, wanted));
    }
    return hardest;
}

void carom_yield(carom_island *island, carom_mover *mover, carom_contact_set *set,
                 carom_vec incoming) {
    carom_plan *plan = mover->next;
    bool steady = carom_is_steady(plan->path) && carom_is_steady(plan->borne) &&
                  carom_set_is_steady(set) && (!plan->huddled || carom_is_steady(plan->shove));
    push now = give_way(set, plan, CAROM_AT_NOW), end = now;
    if (steady) {
        plan->path.end = plan->path.now;
        plan->shove.end = plan->shove.now;
        plan->borne.end = plan->borne.now;
    } else {
        carom_mark_leaving(set, CAROM_VEC_ZERO, plan->path.now);
        end = give_way(set, plan, CAROM_AT_END);
    }
    carom_note_hits(island, mover, set, incoming);
    if (plan->jammed && plan->force < INFINITY) mover->contested = !mover->cornered;
    const push *crush = now.by_pusher ? &now : &end;
    if (!plan->jammed || !crush->by_pusher || carom_mover_is_crushed(mover)) return;
    mover->contested = !mover->cornered;
    if (!mover->contested)
        carom_note_crush(island, mover, set, crush->by_pusher, crush->normal,
                         carom_most(0, (now.speed + end.speed) / 2 * carom_time_left(island) -
                                           crush->by_pusher->gap.distance));
}

/// What the set leaves of a velocity. It marks no candidate.
static carom_vec try_solve(const carom_mover *mover, carom_contact_set *set, bool level,
                           carom_vec velocity) {
    const carom_terms terms = {.moment = CAROM_AT_NOW, .frame = mover->next->carry.now};
    if (level)
        carom_solve_level(set, &terms, set->up, &velocity);
    else
        carom_solve(set, &terms, &velocity);
    for (size_t i = 0; i < set->count; i++) set->items[i].blocking = false;
    return velocity;
}

carom_vec carom_wish(carom_mover *mover, carom_contact_set *set, bool level) {
    carom_vec velocity = mover->next->own.now;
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
        (mover->pressing && carom_contacts_press(island, mover, set)))
        mover->denied = carom_sub(wish, left);
}

/// The motion of what the mover rubs against, where it does: zero unless that can carry it.
static carom_motion rubbed_surface(const carom_island *island, carom_mover *mover,
                                   const carom_contact_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (!candidate->blocking) continue;
        // Of a flat contact, the point under the mover's middle stands for all.
        carom_vec middle = carom_bounds_center(mover->collider.box);
        carom_vec point = carom_add_scaled(
            middle, candidate->normal,
            carom_dot(carom_sub(candidate->gap.point_b, middle), candidate->normal));
        carom_motion carry =
            carom_carry_at(island, mover, carom_obstacle_at(set, candidate), point);
        carom_vec belt =
            carom_belt_velocity(island, carom_obstacle_at(set, candidate), candidate->normal);
        carry = (carom_motion){carom_unlocked(mover, carom_add(carry.now, belt)),
                               carom_unlocked(mover, carom_add(carry.end, belt))};
        if (!carom_is_still(carry)) return carry;
    }
    return (carom_motion){0};
}

carom_vec carom_rubbed(const carom_mover *mover, carom_vec velocity, carom_vec change,
                       carom_vec surface) {
    double loss = mover->extras->traits.friction * carom_length(change);
    if (loss == 0) return velocity;
    carom_vec along = carom_without(carom_sub(velocity, surface), carom_normalized(change));
    double speed = carom_length(along);
    return carom_add_scaled(velocity, along, speed > loss ? -loss / speed : -1);
}

bool carom_rebounds(const carom_island *island, const carom_mover *mover, carom_vec normal,
                    double closing) {
    double undone =
        -carom_dot(mover->acceleration, normal) * SETTLING_TICKS / island->pass->clock.rate;
    return mover->extras->traits.bounciness * closing > carom_most(undone, CAROM_STILL);
}

/// Takes friction's share from `velocity`, which a contact has just changed by `change`, and holds
/// what is left to the `terms`, if there are any.
static carom_vec rub(carom_island *island, carom_mover *mover, carom_contact_set *set,
                     const carom_terms *terms, carom_vec velocity, carom_vec change) {
    if (mover->extras->traits.friction == 0 || carom_is_zero(change)) return velocity;
    carom_motion surface = rubbed_surface(island, mover, set);
    velocity = carom_rubbed(mover, velocity, change,
                            carom_motion_at(&surface, terms ? terms->moment : CAROM_AT_NOW));
    if (terms) carom_solve(set, terms, &velocity);
    mover->dragged |= !carom_is_still(surface);
    return carom_unless_still(velocity);
}

static carom_vec slide(carom_island *island, carom_mover *mover, carom_contact_set *set,
                       carom_moment moment, carom_vec wanted) {
    carom_terms terms = {.moment = moment};
    carom_vec velocity = wanted;
    carom_solve(set, &terms, &velocity);
    return rub(island, mover, set, &terms, velocity, carom_sub(velocity, wanted));
}

static carom_vec press_on(carom_island *island, carom_mover *mover, carom_contact_set *set,
                          carom_vec incoming) {
    carom_terms terms = {.moment = CAROM_AT_NOW};
    carom_vec wish = carom_wish(mover, set, false);
    carom_vec velocity = wish;
    carom_solve(set, &terms, &velocity);
    carom_wish_granted(island, mover, set, wish, velocity);
    return rub(island, mover, set, &terms, velocity, carom_sub(velocity, incoming));
}

/// How much faster than `velocity` the mover is going along `normal`, because it is being shoved.
static double shoved_speed(const carom_mover *mover, carom_vec velocity, carom_vec normal) {
    double shove = carom_most(carom_dot(mover->memory->shove, normal),
                              carom_dot(mover->next->shove.now, normal));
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
        if (obstacle->pusher || obstacle->outranks || !carom_is_still(obstacle->shove))
            return false;
        jostled |= fabs(carom_dot(obstacle->motion.now, candidate->gap.normal)) > CAROM_STILL;
    }
    return jostled && carom_is_still(mover->plan.shove);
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
    // A gap that closes like scissors shoves it out, at a speed that is not its to keep.
    if (carom_length(lost) >
        carom_length(incoming) + 2 * hardest_push(set, CAROM_AT_NOW).speed + CAROM_STILL)
        return press_on(island, mover, set, incoming);

    carom_vec normal = carom_normalized(lost);
    double closing = carom_length(lost) - shoved_speed(mover, incoming, normal);
    if (!carom_rebounds(island, mover, normal, closing))
        return press_on(island, mover, set, incoming);
    double rebound = mover->extras->traits.bounciness * closing;
    for (size_t i = 0; i < set->count; i++)
        set->items[i].bounced = set->items[i].blocking && !set->items[i].dull;
    carom_vec reflected = carom_add_scaled(velocity, normal, carom_least(rebound, CAROM_MAX_RATE));
    velocity = reflected;
    carom_solve(set, &terms, &velocity);
    mover->denied = CAROM_VEC_ZERO;
    *again = !carom_equal(velocity, reflected) && is_jostled(set, mover);
    if (!*again) return rub(island, mover, set, &terms, velocity, carom_sub(velocity, incoming));
    for (size_t i = 0; i < set->count; i++) set->items[i].blocking = set->items[i].bounced;
    return rub(island, mover, set, NULL, reflected, carom_sub(reflected, incoming));
}

/// What the mover does when the candidate blocks it.
static carom_movement movement_at(const carom_island *island, const carom_mover *mover,
                                  const carom_contact_set *set, const carom_candidate *candidate) {
    carom_movement_rules rules = mover->extras->traits.movement_rules;
    if (rules.count == 0) return mover->movement;
    carom_vec normal = carom_plane_toward(candidate, mover->next->own.now);
    candidate = carom_nearest_flush(set, candidate, normal,
                                    carom_bounds_center(mover->collider.box), false);
    uint32_t slot = carom_obstacle_at(set, candidate)->actor.index;
    const char *material = carom_present_material(
        island->actors, slot,
        (carom_spot){candidate->piece.part, candidate->piece.triangle, normal});
    for (size_t i = 0; material && i < rules.count; i++)
        if (rules.items[i].material && strcmp(rules.items[i].material, material) == 0)
            return rules.items[i].movement;
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i].layer == carom_body_at(island->actors, slot)->layer)
            return rules.items[i].movement;
    return mover->movement;
}

/// Whether the mover is to bounce. If its rules have it bounce off only some of the candidates,
/// `*velocity` is first slid along the rest.
static bool prepare_bounce(const carom_island *island, const carom_mover *mover,
                           carom_contact_set *set, carom_vec *velocity) {
    if (mover->extras->traits.movement_rules.count == 0) return mover->movement == CAROM_BOUNCE;
    const carom_terms forced = {.moment = CAROM_AT_NOW, .forced = !mover->plan.jammed};
    bool bounces = false;
    for (size_t i = 0; i < set->count; i++) {
        carom_candidate *candidate = &set->items[i];
        carom_plane plane;
        candidate->dull = !carom_is_touching(candidate) ||
                          movement_at(island, mover, set, candidate) != CAROM_BOUNCE;
        bounces |= !candidate->dull && carom_violation(candidate, carom_obstacle_at(set, candidate),
                                                       &forced, *velocity, &plane) > 0;
    }
    if (bounces)
        carom_solve(set, &(carom_terms){.moment = CAROM_AT_NOW, .only_dull = true}, velocity);
    return bounces;
}

static bool is_stopped(const carom_island *island, const carom_mover *mover,
                       const carom_contact_set *set) {
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].blocking && movement_at(island, mover, set, &set->items[i]) == CAROM_STOP)
            return true;
    return false;
}

void carom_respond(carom_island *island, carom_mover *mover, carom_contact_set *set) {
    carom_plan *plan = mover->next;
    carom_vec incoming = plan->own.now;
    bool again = false;
    mover->dragged = false;
    carom_vec velocity = incoming;
    velocity = prepare_bounce(island, mover, set, &velocity)
                   ? bounce(island, mover, set, velocity, &again)
                   : press_on(island, mover, set, incoming);
    plan->own = plan->path = carom_flight(velocity, mover->acceleration, carom_time_left(island));
    if (again) {
        carom_note_hits(island, mover, set, incoming);
        return;
    }
    carom_mark_leaving(set, CAROM_VEC_ZERO, velocity);
    plan->own.end = slide(island, mover, set, CAROM_AT_END, plan->own.end);
    if (is_stopped(island, mover, set)) {
        plan->own = (carom_motion){0};
        mover->acceleration = mover->denied = CAROM_VEC_ZERO;
    }
    plan->path = plan->own;
    plan->borne = mover->dragged ? plan->own : (carom_motion){0};
    if (carom_set_is_static(set) && carom_is_still(plan->shove) && !plan->jammed)
        carom_note_hits(island, mover, set, incoming);
    else
        carom_yield(island, mover, set, incoming);
}

bool carom_is_on_one_face(const carom_mover *mover, const carom_contact_set *set,
                          carom_vec normal) {
    if (set->count != 1 || mover->collider.contacts.count != 1) return false;
    const carom_candidate *candidate = set->items;
    const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
    return !obstacle->dynamic && !obstacle->one_way && !carom_is_penetrating(candidate) &&
           carom_is_touching(candidate) && carom_is_on_face(candidate, normal) &&
           carom_equal(carom_plane_toward(candidate, set->up), normal);
}

bool carom_slide_on_one_face(const carom_island *island, carom_mover *mover) {
    carom_persistent_contact *face = mover->collider.contacts.items;
    const carom_traits *traits = &mover->extras->traits;
    carom_vec normal = face->contact.normal, now = mover->plan.own.now, end = mover->plan.own.end;
    if (mover->movement == CAROM_STOP || traits->movement_rules.count > 0 || traits->lock ||
        fabs(carom_dot(now, normal)) > CAROM_STILL ||
        carom_dot(end, normal) >= -carom_speed_rounding(end) ||
        !carom_is_zero(
            carom_traits_at(island->actors, face->contact.other.index)->surface_velocity))
        return false;
    carom_vec slid = carom_without(end, normal);
    slid = carom_rubbed(mover, slid, carom_sub(slid, end), CAROM_VEC_ZERO);
    *mover->next = mover->plan;
    mover->next->own.end = mover->next->path.end = carom_unless_still(slid);
    face->grace = CAROM_PASSES_OF_GRACE;
    return true;
}
