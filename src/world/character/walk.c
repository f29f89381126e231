// A walker's velocity is solved in the frame of its ground, which it keeps through a jump. So it
// meets a moving deck, and all that moves with it, just as it would a still one.
#include "world/character/snap.h"
#include "world/character/step_up.h"
#include "world/movement/hits.h"
#include "world/movement/obstacles.h"
#include "world/movement/response.h"

enum { MOST_SLOPE_CHANGES = 3 };
/// Being turned aside may multiply its speed by this at most.
static const double MOST_FLING = 2;

/// Of the slopes underfoot, the one that lifts the level `velocity` most.
static carom_vec slope_for(const carom_contact_set *set, carom_vec velocity) {
    carom_vec up = set->up, best = up;
    double most = -INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (!candidate->underfoot || !carom_is_touching(candidate)) continue;
        carom_vec slope = carom_plane_toward(candidate, up);
        // The tangent at an edge leads down through the air, however high the ledge.
        if (carom_dot(velocity, slope) > 0 && carom_is_on_edge(candidate)) slope = up;
        double rise = carom_slope_rise(velocity, slope, up);
        if (rise <= most) continue;
        most = rise;
        best = slope;
    }
    return best;
}

/// Replaces a level velocity by what the walls leave of it, with the rise of the ground. False if
/// the terms are forced and there is no room.
static bool stride(carom_contact_set *set, const carom_terms *terms, carom_vec *velocity) {
    const carom_vec wanted = *velocity, up = set->up;
    carom_vec slope = slope_for(set, wanted), along = carom_along_slope(wanted, slope, up);
    // What stops it only from going down the slope, it passes over.
    if (set->count > 1 && carom_height(along, up) < 0 && carom_is_blocked(set, terms, along) &&
        !carom_is_blocked(set, terms, wanted))
        return true;
    for (int change = 0; change < MOST_SLOPE_CHANGES; change++) {
        *velocity = wanted;
        bool solved = carom_solve_level(set, terms, slope, velocity);
        carom_vec assumed = carom_along_slope(*velocity, slope, up);
        if (change > 0 || !carom_equal(*velocity, wanted)) slope = slope_for(set, *velocity);
        *velocity = carom_along_slope(*velocity, slope, up);
        if (fabs(carom_dot(carom_sub(*velocity, assumed), up)) <= CAROM_STILL ||
            !carom_is_blocked(set, terms, *velocity))
            return solved;
    }
    // Each slope turns it onto the other, under something that leans over both.
    *velocity = CAROM_VEC_ZERO;
    return false;
}

/// One wall after another may turn a walker right round, but it never walks against its steering.
static bool is_opposed(const carom_walker *w, carom_vec velocity) {
    return carom_dot(carom_level(velocity, w->set->up), w->character->steering) <
           -CAROM_STILL * carom_length(w->character->steering);
}

/// The walker's own velocity over the ground.
static carom_vec own_stride(const carom_walker *w, carom_moment moment, carom_vec wanted) {
    const carom_terms terms = carom_ground_terms(w, moment);
    stride(w->set, &terms, &wanted);
    return is_opposed(w, wanted) ? CAROM_VEC_ZERO : wanted;
}

static bool is_all_still(const carom_walker *w) {
    return carom_set_is_static(w->set) && carom_is_still(w->mover->next->carry);
}

/// The level velocity that the walker must have to keep ahead of what shoves it. False if that asks
/// nothing more than `*velocity`.
static bool find_level_shove(const carom_walker *w, carom_vec *velocity) {
    if (is_all_still(w) || w->mover->plan.jammed) return false;
    carom_terms terms = carom_ground_terms(w, CAROM_MIDWAY);
    terms.forced = terms.overbearing = terms.only_pushes = true;
    carom_vec shoved = *velocity;
    if (!carom_solve_level(w->set, &terms, w->set->up, &shoved) || carom_equal(shoved, *velocity))
        return false;
    *velocity = shoved;
    return true;
}

/// Writes the plan at one moment, from the walker's own velocity over the ground. A shove takes it
/// along the ground if there is room, so that a low pusher does not scoop it up.
static void plan_stride(const carom_walker *w, carom_moment moment, carom_vec own, bool shoved) {
    carom_plan *plan = w->mover->next;
    carom_terms terms = carom_ground_terms(w, moment);
    carom_vec over_ground = carom_level(own, w->set->up);
    terms.forced = terms.overbearing = true;
    if (!shoved || !stride(w->set, &terms, &over_ground) ||
        carom_length(over_ground) > CAROM_MOST_LEVERAGE * w->character->shove_speed)
        over_ground = own;
    *carom_velocity_at(&plan->path, moment) = carom_add(over_ground, terms.frame);
    *carom_velocity_at(&plan->borne, moment) = carom_add(carom_sub(over_ground, own), terms.frame);
    *carom_velocity_at(&plan->own, moment) = carom_level(own, w->set->up);
}

/// Takes a step that is standing still, if its ground carries it into one.
static void step_off_ground(const carom_walker *w, carom_vec own) {
    carom_plan *plan = w->mover->next;
    const carom_motion carry = plan->carry;
    const carom_terms terms = {.moment = CAROM_MIDWAY};
    carom_vec wanted =
                  carom_level(carom_add(own, carom_motion_at(&carry, CAROM_MIDWAY)), w->set->up),
              blocked = wanted;
    bool meets = false;
    for (size_t i = 0; i < w->set->count; i++) {
        const carom_candidate *candidate = &w->set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(w->set, candidate);
        carom_plane plane;
        meets |= !obstacle->mover && carom_is_still(obstacle->motion) && !obstacle->turns &&
                 !candidate->underfoot && carom_is_touching(candidate) &&
                 carom_violation(candidate, obstacle, &terms, wanted, &plane) > 0;
    }
    if (!meets) return;
    plan->carry = (carom_motion){0};
    carom_solve_level(w->set, &terms, w->set->up, &blocked);
    carom_step_up(w, wanted, blocked, true);
    plan->carry = carry;
}

/// `ground` is NULL in the middle of a step.
static void walk_on(const carom_walker *w, const carom_ground *ground) {
    carom_mover *mover = w->mover;
    carom_plan *plan = mover->next;
    carom_vec incoming = carom_add(plan->own.now, plan->carry.now);
    if (ground) plan->carry = carom_stand_on(w, ground, incoming);
    carom_motion wanted =
        carom_flight(carom_level(carom_wish(mover, w->set, true), w->set->up),
                     carom_level(mover->acceleration, w->set->up), carom_time_left(w->island));
    if (w->island->now == 0 && carom_is_steady(wanted) && carom_is_zero(w->character->steering))
        w->character->steering = wanted.now;
    carom_vec goal = carom_motion_at(&wanted, CAROM_MIDWAY);
    carom_refuse_cramped_steps(w, goal);
    if (!carom_is_still(plan->carry)) step_off_ground(w, goal);
    carom_vec own = own_stride(w, CAROM_MIDWAY, goal), reached = own,
              shove = carom_level(own, w->set->up);
    bool shoved = find_level_shove(w, &shove);
    if (shoved) {
        carom_terms terms = carom_ground_terms(w, CAROM_MIDWAY);
        terms.overbearing = true;
        w->character->shove_speed = 2 * carom_length(shove);
        goal = reached = shove;
        carom_refuse_cramped_steps(w, goal);
        stride(w->set, &terms, &reached);
    }
    carom_step_result step = carom_step_up(w, goal, carom_level(reached, w->set->up), shoved);
    if (!is_all_still(w)) // Looking for ground or a step has filled the set afresh.
        carom_follow_turning(w->set, &mover->collider, carom_mover_position(w->island, mover),
                             plan->path.now);
    bool steady =
        carom_is_steady(wanted) && carom_is_steady(plan->carry) && carom_set_is_steady(w->set);
    if (step == CAROM_STEP_PUT_OFF) {
        plan->own = wanted;
        plan->path = plan->borne = plan->carry;
    } else if (steady) {
        plan_stride(w, CAROM_AT_NOW,
                    step == CAROM_NO_STEP ? own : own_stride(w, CAROM_AT_NOW, wanted.now), shoved);
        plan->own.end = plan->own.now;
        plan->path.end = plan->path.now;
        plan->borne.end = plan->borne.now;
    } else {
        own = own_stride(w, CAROM_AT_NOW, wanted.now);
        plan_stride(w, CAROM_AT_NOW, own, shoved);
        carom_mark_leaving(w->set, plan->carry.now, own);
        plan_stride(w, CAROM_AT_END, own_stride(w, CAROM_AT_END, wanted.end), shoved);
    }
    carom_wish_granted(w->island, mover, w->set, wanted.now, plan->own.now);
    if (steady && is_all_still(w) && carom_is_still(plan->shove))
        carom_note_hits(w->island, mover, w->set, incoming);
    else
        carom_yield(w->island, mover, w->set, incoming);
    // A mover that it is going over may have turned it aside since.
    if (carom_is_still(plan->shove) && carom_is_still(plan->carry) &&
        (is_opposed(w, plan->path.now) || is_opposed(w, plan->path.end)))
        plan->path = plan->borne = (carom_motion){0};
}

/// Slides a velocity in the air. Steering into a slant must not drive a walker up it, nor slow its
/// fall or its jump along one that it is on, so then the slant only turns it aside.
static carom_vec glide(const carom_walker *w, const carom_terms *terms, carom_vec wanted) {
    carom_vec slid = wanted;
    carom_solve(w->set, terms, &slid);
    carom_vec up = w->set->up;
    double rise = carom_height(wanted, up), left = carom_height(slid, up);
    // Only a fall that has just met a slope loses speed to it.
    bool steered = terms->moment == CAROM_AT_NOW && (w->island->now == 0 || rise > 0);
    bool climbs = left > carom_most(rise, 0) + CAROM_STILL;
    if (!climbs && !(steered && fabs(left - rise) > CAROM_STILL)) return slid;
    // To keep up a fall that is only rounding, it would have to go far along a level groove.
    carom_vec turned = fabs(rise) > CAROM_STILL ? wanted : carom_level(wanted, up);
    carom_solve_aside(w->set, terms, &turned);
    // A groove that is nearly level would fling it out sideways.
    if (carom_length(turned) > MOST_FLING * carom_length(wanted)) turned = carom_upward(rise, up);
    carom_solve(w->set, terms, &turned);
    return turned;
}

static bool slides_down(carom_vec wanted, carom_vec slid, carom_vec up) {
    return carom_dot(slid, up) < -CAROM_STILL &&
           carom_dot(slid, up) > carom_dot(wanted, up) + CAROM_STILL;
}

static void fly(const carom_walker *w) {
    carom_mover *mover = w->mover;
    carom_plan *plan = mover->next;
    // Floors and ceilings do not turn it aside, but an edge that it is rising past does.
    for (size_t i = 0; i < w->set->count; i++) {
        carom_candidate *candidate = &w->set->items[i];
        double height = carom_flatness_for(mover, candidate->gap.normal);
        candidate->underfoot =
            height <= -mover->ground_limit ||
            (height >= mover->ground_limit && carom_height(plan->own.now, w->set->up) <= 0);
    }
    carom_vec old_carry = plan->carry.now, incoming = carom_add(plan->own.now, old_carry);
    carom_vec wish = carom_wish(mover, w->set, false);
    // What it has from its last ground is lost to the things that did not move with that.
    carom_vec carry = carom_is_zero(old_carry)
                          ? old_carry
                          : glide(w, &(carom_terms){.moment = CAROM_AT_NOW}, old_carry);
    wish = carom_add(wish, carom_sub(old_carry, carry));
    plan->carry = plan->borne = (carom_motion){carry, carry};
    carom_terms now = carom_ground_terms(w, CAROM_AT_NOW),
                end = carom_ground_terms(w, CAROM_AT_END);
    plan->own = carom_flight(glide(w, &now, wish), mover->acceleration, carom_time_left(w->island));
    carom_wish_granted(w->island, mover, w->set, wish, plan->own.now);
    carom_mark_leaving(w->set, carry, plan->own.now);
    carom_vec falling = plan->own.end;
    plan->own.end = glide(w, &end, falling);
    mover->slipped |= !carom_actor_is_null(mover->memory->ground.actor) &&
                      (slides_down(wish, plan->own.now, w->set->up) ||
                       slides_down(falling, plan->own.end, w->set->up));
    plan->path = carom_motion_sum(plan->own, plan->carry);
    carom_yield(w->island, mover, w->set, incoming);
}

/// The ground that a walker in the air is coming down on. One that is still rising passes an edge.
static carom_ground landing(const carom_walker *w) {
    carom_ground ground = carom_find_ground(w->mover, w->set, CAROM_TOUCHING);
    if (!ground.candidate) return ground;
    const carom_obstacle *obstacle = carom_obstacle_at(w->set, ground.candidate);
    const carom_motion *path = &w->mover->next->path;
    carom_vec relative =
        carom_sub(path->now, carom_surface_velocity(ground.candidate, obstacle, CAROM_AT_NOW));
    if (fabs(carom_dot(relative, ground.slope)) <= CAROM_STILL &&
        carom_dot(w->mover->acceleration, ground.slope) > 0)
        return (carom_ground){0};
    bool meets = carom_dot(relative, ground.slope) <= CAROM_STILL;
    bool on_face = carom_dot(ground.slope, ground.face) > CAROM_PARALLEL;
    return meets && (on_face || carom_dot(relative, w->set->up) <= CAROM_STILL) ? ground
                                                                                : (carom_ground){0};
}

/// Whether a script has just turned the walker where it stands, which may lift a corner.
static bool has_been_turned(const carom_walker *w) {
    const carom_teleport *last = &w->mover->extras->teleport;
    return last->tick == w->island->pass->clock.tick + 1 && carom_equal(last->from, last->to) &&
           carom_is_alive(w->island->actors, w->mover->ground.actor) &&
           !carom_is(carom_body_at(w->island->actors, w->mover->ground.actor.index),
                     CAROM_IS_FRESH | CAROM_IS_DYNAMIC);
}

/// The ground of a walker that had some. What has gone from under it between passes is not
/// snapped to: it falls.
static carom_ground keep_ground(const carom_walker *w) {
    bool starting = w->island->now == 0 && w->character->lifted == 0;
    carom_ground ground =
        carom_find_ground(w->mover, w->set, starting ? CAROM_CONTACT_RELEASE : CAROM_TOUCHING);
    if (ground.candidate ? !starting && carom_only_brushes(w, &ground)
                         : !starting || has_been_turned(w) || carom_find_bank(w))
        ground = carom_snap(w);
    if (ground.candidate) return ground;
    // A groove is no ground to walk on, but it carries.
    for (size_t i = 0; starting && i < w->set->obstacles.count; i++)
        if (carom_actor_equal(w->set->obstacles.items[i].actor, w->mover->ground.actor) &&
            !w->set->obstacles.items[i].turns)
            w->mover->next->carry =
                carom_carry_on(w, &w->set->obstacles.items[i], CAROM_VEC_ZERO, w->set->up);
    w->mover->ground.actor = (carom_actor){0};
    return ground;
}

void carom_walk(const carom_walker *w) {
    bool walked = carom_mover_walks(w->mover);
    if (walked && carom_is_mid_step(w)) {
        walk_on(w, NULL);
        return;
    }
    carom_ground ground = walked ? keep_ground(w) : landing(w);
    if (ground.candidate)
        walk_on(w, &ground);
    else if (walked || carom_plan_is_blocked(w->mover->next, w->set) || w->mover->plan.jammed ||
             !carom_is_still(w->mover->plan.shove))
        fly(w);
}

bool carom_is_on_plain_ground(const carom_walker *w) {
    return carom_mover_walks(w->mover) && carom_is_zero(w->character->belt) &&
           carom_is_on_one_face(w->mover, w->set, w->mover->ground.normal);
}

bool carom_walk_on_plain_ground(const carom_walker *w) {
    carom_mover *mover = w->mover;
    carom_vec up = carom_up_of(mover), normal = mover->ground.normal, own = mover->plan.path.now;
    if (!carom_mover_walks(mover) || !carom_is_steady(mover->plan.path) ||
        !carom_is_still(mover->plan.carry) || !carom_equal(up, mover->memory->up) ||
        carom_dot(normal, up) < mover->ground_limit)
        return false;
    carom_vec path = carom_along_slope(own, normal, up);
    *mover->next = mover->plan;
    mover->next->own = (carom_motion){own, own};
    mover->next->path = (carom_motion){path, path};
    w->character->steering = own;
    const carom_shape *shape = carom_detail_at(w->island->actors, mover->ground.actor.index)->shape;
    if (carom_dot(path, normal) >= 0 && mover->collider.pieces.count == 1 &&
        carom_shape_describe(shape)->convex)
        mover->clear_of = carom_body_at(w->island->actors, mover->ground.actor.index)->id;
    return true;
}

void carom_walk_finish(const carom_walker *w) {
    carom_plan *plan = &w->mover->plan;
    if (!carom_mover_walks(w->mover)) return;
    *w->mover->next = *plan;
    carom_ground ground = keep_ground(w);
    if (ground.candidate)
        plan->carry = carom_stand_on(w, &ground, carom_add(plan->own.end, plan->carry.end));
}
