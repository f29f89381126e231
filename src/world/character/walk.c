#include "world/character/snap.h"
#include "world/character/step_up.h"
#include "world/movement/response.h"

enum { MOST_SLOPE_CHANGES = 3 };
/// Being turned aside may multiply its speed by this at most.
static const double MOST_FLING = 2;

static carom_vec total_velocity(const carom_walker *w) {
    return carom_add(carom_mover_velocity(w->island, w->mover), w->mover->ground.carry);
}

/// Of the slopes underfoot, the one that lifts the level `velocity` most.
static carom_vec slope_for(const carom_contact_set *set, carom_vec velocity) {
    carom_vec best = CAROM_UP;
    double most = -INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (!candidate->underfoot || !carom_is_touching(candidate)) continue;
        carom_vec slope = carom_plane_toward(candidate, CAROM_UP);
        double rise = carom_along_slope(velocity, slope).y;
        if (rise <= most) continue;
        most = rise;
        best = slope;
    }
    return best;
}

/// What is left of the level velocity `wanted` after the walls, with the rise of the ground.
static carom_vec stride(const carom_walker *w, carom_moment moment, carom_vec wanted) {
    carom_vec slope = slope_for(w->set, wanted);
    carom_vec velocity = wanted;
    for (int change = 0; change < MOST_SLOPE_CHANGES; change++) {
        velocity = wanted;
        carom_solve_level(w->set, moment, slope, w->mover->ground.carry, &velocity);
        carom_vec before = slope;
        if (!carom_equal(velocity, wanted)) slope = slope_for(w->set, velocity);
        if (carom_equal(slope, before)) break;
    }
    return carom_along_slope(velocity, slope);
}

/// Turns a walker on the ground aside from pushers, so that a low one shoves it along and does not
/// scoop it up. It changes nothing if there is no room for that.
static void dodge_pushers(carom_contact_set *set, carom_vec *velocity) {
    const carom_terms terms = {.moment = CAROM_AT_TRAVEL, .forced = true};
    bool scooped = false;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        scooped |= carom_obstacle_at(set, candidate)->pusher && !candidate->underfoot &&
                   candidate->gap.normal.y > 0;
    }
    carom_vec turned = *velocity;
    if (scooped && carom_solve_aside(set, &terms, &turned)) *velocity = turned;
}

static void walk_on(const carom_walker *w, const carom_ground *ground) {
    carom_mover *mover = w->mover;
    carom_vec incoming = total_velocity(w);
    carom_stand_on(w, ground, incoming);
    carom_motion *motion = &mover->next.motion;
    carom_motion wanted =
        carom_flight(carom_level(carom_wish(w->island, mover, w->set, true)),
                     carom_level(mover->acceleration), carom_time_left(w->island));
    carom_refuse_cramped_steps(w, wanted.travel);
    carom_vec travel = stride(w, CAROM_AT_TRAVEL, wanted.travel);
    carom_step_result step = carom_step_up(w, wanted.travel, carom_level(travel));
    bool goes_on = step != CAROM_STEP_PUT_OFF;
    if (step != CAROM_NO_STEP)
        travel = goes_on ? stride(w, CAROM_AT_TRAVEL, wanted.travel) : CAROM_VEC_ZERO;
    motion->now = motion->end = carom_level(travel);
    if (!goes_on) {
        *motion = wanted;
    } else if (!carom_equal(wanted.now, wanted.end)) {
        motion->now = carom_level(stride(w, CAROM_AT_NOW, wanted.now));
        motion->end = carom_level(stride(w, CAROM_AT_END, wanted.end));
    }
    carom_wish_granted(w->island, mover, w->set, wanted.now, motion->now);
    motion->travel = carom_add(travel, mover->ground.carry);
    dodge_pushers(w->set, &motion->travel);
    carom_yield(w->island, mover, w->set, incoming);
}

/// Slides a velocity in the air. Steering into a slant must not drive a walker up it, nor slow its
/// fall or its jump along one that it is on, so then the slant only turns it aside.
static carom_vec glide(const carom_walker *w, carom_moment moment, carom_vec wanted) {
    carom_contact_set *set = w->set;
    carom_terms terms = {.moment = moment};
    carom_vec slid = wanted;
    carom_solve(set, &terms, &slid);
    // Only a fall that has just met a slope loses speed to it.
    bool steered = moment == CAROM_AT_NOW && (w->island->now == 0 || wanted.y > 0);
    bool climbs = slid.y > carom_most(wanted.y, 0) + CAROM_STILL;
    if (!climbs && !(steered && fabs(slid.y - wanted.y) > CAROM_STILL)) return slid;
    carom_vec turned = wanted;
    carom_solve_aside(set, &terms, &turned);
    // A groove that is nearly level would fling it out sideways.
    if (carom_length(turned) > MOST_FLING * carom_length(wanted)) turned.x = turned.z = 0;
    carom_solve(set, &terms, &turned);
    return turned;
}

static void fly(const carom_walker *w) {
    carom_mover *mover = w->mover;
    // Floors and ceilings do not turn it aside, but an edge that it is rising past does.
    for (size_t i = 0; i < w->set->count; i++) {
        carom_candidate *candidate = &w->set->items[i];
        double height = candidate->gap.normal.y;
        candidate->underfoot = height <= -mover->ground_limit ||
                               (height >= mover->ground_limit && mover->plan.motion.travel.y <= 0);
    }
    carom_vec incoming = total_velocity(w);
    carom_vec wish = carom_add(carom_wish(w->island, mover, w->set, false), mover->ground.carry);
    carom_vec velocity = glide(w, CAROM_AT_NOW, wish);
    carom_wish_granted(w->island, mover, w->set, wish, velocity);
    carom_motion flight = carom_flight(velocity, mover->acceleration, carom_time_left(w->island));
    carom_vec *carry = &mover->ground.carry;
    if (!carom_is_zero(*carry)) *carry = glide(w, CAROM_AT_NOW, *carry);
    mover->next.motion =
        (carom_motion){carom_sub(velocity, *carry), glide(w, CAROM_AT_TRAVEL, flight.travel),
                       carom_sub(glide(w, CAROM_AT_END, flight.end), *carry)};
    carom_yield(w->island, mover, w->set, incoming);
}

/// The ground that a walker in the air is coming down on. One that is still rising passes an edge.
static carom_ground landing(const carom_walker *w) {
    carom_ground ground = carom_find_ground(w->mover, w->set, CAROM_TOUCHING);
    if (!ground.candidate) return ground;
    const carom_obstacle *obstacle = carom_obstacle_at(w->set, ground.candidate);
    carom_vec relative = carom_sub(w->mover->plan.motion.travel, obstacle->motion.travel);
    bool meets = carom_dot(relative, ground.slope) <= CAROM_STILL;
    bool on_face = carom_dot(ground.slope, ground.face) > CAROM_PARALLEL;
    return meets && (on_face || relative.y <= 0) ? ground : (carom_ground){0};
}

/// The ground of a walker that had some. What has gone from under it between passes is not
/// snapped to: it falls.
static carom_ground keep_ground(const carom_walker *w) {
    bool starting = w->island->now == 0 && w->character->lifted == 0;
    carom_ground ground =
        carom_find_ground(w->mover, w->set, starting ? CAROM_CONTACT_RELEASE : CAROM_TOUCHING);
    if (!ground.candidate && !starting) ground = carom_snap(w);
    if (!ground.candidate) w->mover->ground.actor = (carom_actor){0};
    return ground;
}

void carom_walk(const carom_walker *w) {
    bool walked = carom_mover_walks(w->mover);
    carom_ground ground = walked ? keep_ground(w) : landing(w);
    if (ground.candidate) {
        walk_on(w, &ground);
        return;
    }

    if (walked || carom_mover_is_blocked(w->mover, w->set) || !carom_is_zero(w->mover->plan.shove))
        fly(w);
}

void carom_walk_finish(const carom_walker *w) {
    if (!carom_mover_walks(w->mover)) return;
    carom_ground ground = keep_ground(w);
    if (ground.candidate) carom_stand_on(w, &ground, total_velocity(w));
}
