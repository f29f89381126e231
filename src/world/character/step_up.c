#include "world/character/step_up.h"
#include "world/character/ground.h"
#include "world/movement/obstacles.h"

enum {
    MOST_STEPS = 64,   ///< In one pass.
    TALLEST_STACK = 16 ///< Of riders that a shoved walker takes up a step.
};
/// A step is tried at least this far ahead, so that a slow walker finds more than a seam under it.
static const double LEAST_STRIDE = 10 * CAROM_SLOP;

/// Goes ahead from `up` above the walker, and down again. Returns how far it must rise to go that
/// way, or 0 if it ends on something that it may not step onto, or has no room to stand on.
static double try_stride(const carom_walker *w, double up, carom_vec ahead) {
    carom_mover *mover = w->mover;
    carom_vec raised = carom_add(mover->position, carom_upward(up, w->set->up));
    ahead =
        carom_scale(ahead, carom_cast_mover(w->island, mover, raised, ahead, w->character->sight));
    if (carom_length(ahead) < CAROM_SLOP) return 0;
    carom_vec over = carom_add(raised, ahead);
    double down = up * carom_cast_mover(w->island, mover, over, carom_upward(-up, w->set->up),
                                        w->character->sight);
    if (down == up) return up; // It clears the obstacle altogether.
    carom_vec landed = carom_add(over, carom_upward(-down, w->set->up));
    carom_collide_at(w->island, mover, landed, w->character->sight, w->set);
    carom_ground ground = carom_find_ground(mover, w->set, CAROM_TOUCHING);
    if (!ground.candidate) return 0;
    // On a bevel the face's plane is near the feet, but the contact itself is not.
    double contact = carom_dot(ground.candidate->gap.point_b, w->set->up) - carom_feet_of(mover);
    double height = up - down + carom_most(contact, ground.rise);
    if (height > up + CAROM_SLOP || !carom_has_headroom(w, landed, &ground)) return 0;
    // It rises no more than it must, but something on the way may be higher than where it lands.
    height = carom_least(height + CAROM_TOUCHING, up);
    carom_vec low = carom_add(mover->position, carom_upward(height, w->set->up));
    bool clear = w->character->steps == 0 &&
                 carom_cast_mover(w->island, mover, low, ahead, w->character->sight) == 1;
    // A cast passes what is near enough to be touched, and would hold it back.
    return clear ? carom_least(height + CAROM_SEAM, up) : up;
}

/// How far the walker must rise, looking from `up` above it, to get farther than it does with
/// `blocked`; or 0 if it cannot.
static double try_step(const carom_walker *w, double up, carom_vec wanted, carom_vec blocked) {
    carom_collide_at(w->island, w->mover,
                     carom_add(w->mover->position, carom_upward(up, w->set->up)),
                     w->character->sight, w->set);
    carom_vec velocity = wanted;
    const carom_terms terms = carom_ground_terms(w, CAROM_MIDWAY);
    carom_solve_level(w->set, &terms, w->set->up, &velocity);
    double speed = carom_length(velocity);
    if (carom_dot(carom_sub(velocity, blocked), wanted) <= CAROM_STILL * speed || speed == 0)
        return 0;

    // A whole stride can clear what a short one lands on the side of; a short one can find the
    // first stair where a whole one lands on the second.
    double brief = LEAST_STRIDE / speed;
    double height = 0;
    if (carom_time_left(w->island) > brief)
        height = try_stride(w, up, carom_scale(velocity, carom_time_left(w->island)));
    return height > 0 ? height : try_stride(w, up, carom_scale(velocity, brief));
}

/// Of the triangles that share an edge or a corner, rounding decides which one is `blocking`.
static bool holds_back(const carom_contact_set *set, const carom_candidate *candidate) {
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].blocking &&
            carom_distance(set->items[i].gap.point_b, candidate->gap.point_b) <= CAROM_NOISE)
            return true;
    return false;
}

/// How far the walker must rise to be over the lowest of the pieces that hold it back.
static double lowest_top(const carom_walker *w) {
    double top = INFINITY;
    for (size_t i = 0; i < w->set->count; i++) {
        const carom_candidate *candidate = &w->set->items[i];
        if (holds_back(w->set, candidate))
            top = carom_least(top, carom_convex_extent(&candidate->piece, w->set->up));
    }
    // At exactly the gap that counts as touching, rounding would decide whether it stands on that.
    return top - carom_feet_of(w->mover) + CAROM_TOUCHING + CAROM_SKIN;
}

/// The mover of an obstacle that stands on `under`, or NULL.
static carom_mover *rider_of(const carom_island *island, const carom_mover *under, uint32_t slot) {
    carom_mover *other = carom_island_mover(island, slot);
    bool rides =
        other && carom_mover_is_blockable(other) && !other->waiting &&
        carom_actor_equal(other->ground.actor, carom_handle_at(island->actors, under->slot));
    return rides ? other : NULL;
}

/// The share of `height` that a mover can rise by, with so many `layers` of riders.
static double room_above(const carom_walker *w, carom_mover *mover, double height, int layers) {
    carom_vec position = carom_mover_position(w->island, mover),
              up = carom_upward(height, w->set->up);
    carom_obstacles near = carom_obstacles_along(w->island, mover, position, up, CAROM_AS_STILL);
    carom_probe probe = carom_probe_of(w->island, mover, position, up);
    const carom_trajectory straight = {.seconds = 1};
    double share = 1;
    for (carom_obstacle obstacle; carom_next_obstacle(&near, &obstacle);) {
        carom_mover *rider = layers > 0 ? rider_of(w->island, mover, obstacle.actor.index) : NULL;
        if (rider) carom_mover_advance(w->island, rider);
        share = carom_least(share, rider ? room_above(w, rider, height, layers - 1)
                                         : carom_time_of_impact(&probe, &straight, &obstacle, 1));
    }
    return share;
}

static void lift(carom_island *island, carom_mover *mover, carom_vec rise, int layers) {
    carom_mover_advance(island, mover);
    carom_bounds above =
        carom_bounds_swept(carom_bounds_moved(mover->collider.box, mover->position), rise);
    for (size_t i = 0; layers > 0 && i < mover->blocker_count; i++) {
        carom_mover *rider = rider_of(island, mover, carom_blocker_at(island, mover, i));
        if (rider &&
            carom_bounds_overlap(
                above, carom_bounds_moved(rider->turning_box, carom_mover_position(island, rider))))
            lift(island, rider, rise, layers - 1);
    }
    carom_mover_jump(island, mover, rise);
}

static double step_height_for(const carom_walker *w, carom_vec wanted, carom_vec blocked) {
    double least = lowest_top(w);
    double most = w->character->sunk + w->mover->extras->traits.step_height + CAROM_TOUCHING;
    double up = most * room_above(w, w->mover, most,
                                  w->character->sight & CAROM_PAST_BORNE ? TALLEST_STACK : 0);
    double height = try_step(w, up, wanted, blocked);
    // A whole step up may put its head against a lintel that it fits under.
    return height == 0 && least < up ? try_step(w, least, wanted, blocked) : height;
}

/// Whether anything that holds the walker back touches it low enough to be a step.
static bool is_held_low(const carom_walker *w) {
    double highest = carom_feet_of(w->mover) + w->character->sunk +
                     w->mover->extras->traits.step_height + CAROM_SLOP;
    for (size_t i = 0; i < w->set->count; i++) {
        const carom_candidate *candidate = &w->set->items[i];
        // A round surface can be stood on only above some way up its side.
        double side = w->mover->ground_limit - carom_dot(candidate->gap.normal, w->set->up);
        if (candidate->blocking && carom_dot(candidate->gap.point_b, w->set->up) +
                                           candidate->piece.radius * carom_most(side, 0) <=
                                       highest)
            return true;
    }
    return false;
}

carom_step_result carom_step_up(const carom_walker *w, carom_vec wanted, carom_vec blocked,
                                bool shoved) {
    carom_mover *mover = w->mover;
    if (w->character->steps >= MOST_STEPS || w->character->lifted > 0 || !is_held_low(w))
        return CAROM_NO_STEP;
    carom_mover_advance(w->island, mover);
    // Those that it shoves or carries will be out of its way.
    w->character->sight = CAROM_PAST_LOWER | (shoved ? CAROM_PAST_BORNE : 0);
    double height = step_height_for(w, wanted, blocked);
    bool late = !shoved && w->island->now > 0 &&
                carom_length(wanted) * carom_time_left(w->island) < LEAST_STRIDE;
    double rise = late ? 0 : height;
    w->character->lifted += rise;
    w->character->steps += rise > 0;
    if (rise > 0)
        lift(w->island, mover, carom_upward(rise, w->set->up), shoved ? TALLEST_STACK : 0);
    carom_collide(w->island, mover, w->set);
    if (rise == 0) {
        carom_find_ground(mover, w->set, CAROM_TOUCHING);
        carom_refuse_cramped_steps(w, wanted);
    }
    return late && height != 0 ? CAROM_STEP_PUT_OFF : CAROM_STEP_TRIED;
}

bool carom_is_mid_step(const carom_walker *w) {
    if (w->character->lifted == 0 || carom_time_left(w->island) == 0) return false;
    carom_mover_advance(w->island, w->mover);
    return carom_length(carom_level(w->mover->strayed, w->set->up)) < LEAST_STRIDE / 2 &&
           !carom_is_still(w->mover->plan.shove);
}
