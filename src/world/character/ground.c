#include "world/character/ground.h"
#include "world/movement/hits.h"
#include "world/movement/obstacles.h"

/// A round walker hangs below the stair that it is on, so it meets the next more than a step above
/// its feet. It may keep to an edge that is this many steps above them.
static const double STAIR_SLACK = 1.5;

/// Of the walkable faces that hold the contact point, the one nearest the contact's normal.
static bool find_face(const carom_mover *mover, const carom_candidate *candidate,
                      carom_ground *ground) {
    carom_vec up = carom_up_of(mover);
    double flatness = carom_dot(ground->slope, up);
    size_t count = carom_convex_face_count(&candidate->piece);
    ground->face = ground->slope;
    // A round surface has no faces, and on any peak the walker's own flat sole will do.
    double felt = carom_flatness_for(mover, ground->slope), limit = mover->ground_limit;
    if (count == 0 || felt > CAROM_PARALLEL) return felt >= limit;
    // Rounding must not decide whether the side of a box leads onto its top.
    const double square = 1e-9;
    double best = square;
    carom_shortlist faces =
        carom_convex_faces_at(&candidate->piece, candidate->gap.point_b, CAROM_SLOP);
    for (size_t i = 0; i < faces.count; i++) {
        carom_vec face = carom_convex_face_normal(&candidate->piece, carom_shortlist_at(faces, i));
        double agreement = carom_dot(face, ground->slope), height = carom_dot(face, up);
        if (carom_flatness_for(mover, face) < limit ||
            carom_convex_extent(&candidate->piece, face) - carom_dot(candidate->gap.point_b, face) >
                CAROM_SLOP)
            continue;
        // Where the contact is flatter than a face that leans its way, it is rounding a crest.
        ground->on_slope |= height <= flatness + CAROM_UPRIGHT_ROUNDING &&
                            agreement > height * flatness + CAROM_UPRIGHT_ROUNDING;
        if (agreement <= best) continue;
        best = agreement;
        ground->face = face;
    }
    return best > square;
}

/// Whether the candidate can be stood on.
static inline __attribute__((always_inline)) bool
judge(const carom_mover *mover, const carom_candidate *candidate, carom_ground *ground) {
    carom_vec up = carom_up_of(mover);
    *ground = (carom_ground){.candidate = candidate, .slope = carom_plane_toward(candidate, up)};
    double limit = mover->ground_limit, flatness = carom_flatness_for(mover, ground->slope);
    if (candidate->passable || flatness < CAROM_LEAST_SUPPORT) return false;
    if (flatness >= limit && carom_is_on_face(candidate, ground->slope)) {
        // It is square on a face, as it nearly always is.
        ground->face = ground->slope;
        ground->gentle = true;
        ground->on_slope = flatness < 1 - CAROM_UPRIGHT_ROUNDING;
        return true;
    }
    double feet = -carom_convex_extent(&candidate->own, carom_negate(up));
    if (find_face(mover, candidate, ground)) {
        // A round walker touches a slope above its feet, and a flat sole on a ridge reaches under
        // the plane of the face. Neither is a step.
        double under = carom_dot(candidate->gap.point_b, ground->face) +
                       carom_convex_extent(&candidate->own, carom_negate(ground->face));
        if (!ground->on_slope)
            ground->rise = carom_least(under / carom_dot(ground->face, up),
                                       carom_dot(candidate->gap.point_b, up) - feet);
    } else {
        // A solid that is low as a whole, such as a log, is a step however steep its sides are.
        if (candidate->piece.core == CAROM_CORE_TRIANGLE) return false;
        ground->face = up;
        bool under_sole =
            flatness >= limit && carom_dot(candidate->gap.point_b, up) <= feet + CAROM_SLOP;
        ground->rise = under_sole ? 0 : carom_convex_extent(&candidate->piece, up) - feet;
    }
    double step = mover->extras->traits.step_height + CAROM_SLOP;
    bool walkable = flatness >= limit;
    ground->gentle = walkable && ground->rise <= step;
    return walkable || ground->rise <= step * (carom_mover_walks(mover) ? STAIR_SLACK : 1);
}

/// In a mesh, the far side of a crest is another triangle, whose edge looks like that of a step.
static void share_crest(carom_contact_set *set, const carom_mover *mover,
                        const carom_candidate *crest) {
    for (size_t i = 0; i < set->count; i++) {
        carom_candidate *candidate = &set->items[i];
        candidate->underfoot |=
            carom_distance(candidate->gap.point_b, crest->gap.point_b) <= CAROM_SLOP &&
            carom_flatness_for(mover, carom_plane_toward(candidate, set->up)) >=
                mover->ground_limit;
    }
}

carom_ground carom_find_ground(const carom_mover *mover, carom_contact_set *set, double gap) {
    carom_ground best = {0};
    double best_score = -INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        carom_candidate *candidate = &set->items[i];
        carom_ground ground;
        // A lower mover is shoved and not trodden on, unless the walker has walked onto it.
        bool yields = carom_obstacle_at(set, candidate)->yields;
        if ((yields && !carom_mover_walks(mover)) ||
            (candidate->gap.distance > gap && !carom_is_touching(candidate)) ||
            !judge(mover, candidate, &ground))
            continue;
        candidate->underfoot |= ground.gentle && !yields;
        if (ground.on_slope && set->count > 1) share_crest(set, mover, candidate);
        // What it really touches comes first, then the ground that it had, then the flattest, and
        // of two that are as flat the near side of a crest, or else the face that it is most nearly
        // on.
        bool same =
            carom_actor_equal(mover->ground.actor, carom_obstacle_at(set, candidate)->actor);
        double score =
            4 * carom_is_touching(candidate) + 2 * same - 8 * yields +
            carom_dot(ground.slope, set->up) +
            (1 - CAROM_PARALLEL) * (ground.on_slope + carom_dot(ground.face, ground.slope) / 4);
        if (score <= best_score) continue;
        best_score = score;
        best = ground;
    }
    return best;
}

bool carom_only_brushes(const carom_walker *w, const carom_ground *ground) {
    const carom_obstacle *obstacle = carom_obstacle_at(w->set, ground->candidate);
    // One that stands idle on the walker's deck is met as one that sleeps on a floor.
    bool idle = obstacle->in_step &&
                carom_distance(obstacle->motion.now, obstacle->carry.now) <= CAROM_STILL;
    return obstacle->mover && !idle && !ground->gentle && w->character->lifted <= CAROM_SLOP &&
           !carom_actor_equal(obstacle->actor, w->mover->ground.actor);
}

typedef struct {
    carom_vec up;
    double step_top; ///< The height of a step, from the walker's position.
    bool found;
} ceiling_search;

static void note_ceiling(void *context, const carom_piece_query *query, const carom_convex *piece,
                         const carom_gap *gap) {
    // The edges of the next stairs may lean over a round walker too, but less, or lower down.
    const double overhead = -0.5;
    ceiling_search *search = context;
    search->found |= gap->distance < -CAROM_TOUCHING - carom_seam_padding(query->obstacle) &&
                     carom_dot(gap->normal, search->up) < overhead &&
                     carom_dot(gap->point_b, search->up) > search->step_top;
    (void)piece;
}

/// Whether a walker that is `ahead` of `position` would have its head in one of the blockers near
/// `position`. To look for more blockers would take it out of its claim at every stair; but
/// only an upright walker's box holds all that is over its sole.
static bool is_in_ceiling(carom_island *island, carom_mover *mover, carom_vec position,
                          carom_vec ahead, unsigned sight) {
    double step = mover->extras->traits.step_height;
    bool upright = carom_up_of(mover).y == 1;
    carom_obstacles near = carom_obstacles_along(
        island, mover, position, upright ? CAROM_VEC_ZERO : ahead, sight | CAROM_AS_STILL);
    if (upright) near.region.min.y = carom_least(near.region.min.y + step, near.region.max.y);
    carom_probe probe = carom_probe_of(island, mover, carom_add(position, ahead), CAROM_VEC_ZERO);
    ceiling_search search = {carom_up_of(mover), carom_feet_of(mover) + step, false};
    for (carom_obstacle obstacle; carom_next_obstacle(&near, &obstacle);)
        if (!obstacle.one_way) carom_find_gaps(&probe, &obstacle, 0, note_ceiling, &search);
    return search.found;
}

bool carom_has_headroom(const carom_walker *w, carom_vec position, const carom_ground *ground) {
    if (ground->rise <= CAROM_SLOP) return true;
    // The front of its sole has this far to go to be over the edge.
    const carom_candidate *candidate = ground->candidate;
    carom_vec up = w->set->up,
              ahead = carom_normalized(carom_level(carom_negate(ground->slope), up));
    carom_vec lowest = carom_add_scaled(carom_negate(up), ahead, 1e-6);
    carom_vec sole = carom_add(candidate->own.center, carom_core_support(&candidate->own, lowest));
    double way = carom_most(0, carom_dot(carom_sub(candidate->gap.point_b, sole), ahead));
    position = carom_add_scaled(position, up, ground->rise);
    return !is_in_ceiling(w->island, w->mover, position, carom_scale(ahead, way),
                          w->character->sight);
}

/// Whether the walker has something lower than the candidate to stand on.
static bool stands_below(const carom_contact_set *set, const carom_mover *mover,
                         const carom_candidate *candidate) {
    for (size_t i = 0; i < set->count; i++) {
        const carom_gap *gap = &set->items[i].gap;
        if (carom_dot(gap->normal, set->up) >= mover->ground_limit &&
            carom_dot(carom_sub(candidate->gap.point_b, gap->point_b), set->up) > CAROM_SLOP &&
            carom_dot(gap->normal, candidate->gap.normal) < CAROM_PARALLEL)
            return true;
    }
    return false;
}

void carom_refuse_cramped_steps(const carom_walker *w, carom_vec velocity) {
    for (size_t i = 0; i < w->set->count; i++) {
        carom_candidate *candidate = &w->set->items[i];
        carom_ground ground;
        if (candidate->underfoot && carom_is_touching(candidate) &&
            carom_dot(velocity, candidate->gap.normal) < 0 &&
            stands_below(w->set, w->mover, candidate) && judge(w->mover, candidate, &ground))
            candidate->underfoot =
                carom_has_headroom(w, carom_mover_position(w->island, w->mover), &ground);
    }
}

/// How fast the walker must rise at that moment, besides its `carry`, to keep up with all of its
/// ground that it touches.
static double lift_by(const carom_walker *w, const carom_ground *ground, const carom_motion *carry,
                      carom_moment moment) {
    carom_vec up = w->set->up;
    double lift = -INFINITY;
    for (size_t i = 0; i < w->set->count; i++) {
        const carom_candidate *candidate = &w->set->items[i];
        if (candidate->obstacle != ground->candidate->obstacle || !candidate->underfoot ||
            !carom_is_touching(candidate))
            continue;
        carom_vec surface =
            carom_surface_velocity(candidate, carom_obstacle_at(w->set, candidate), moment);
        carom_vec normal = carom_plane_toward(candidate, up);
        lift =
            carom_most(lift, carom_dot(carom_sub(surface, carom_motion_at(carry, moment)), normal) /
                                 carom_dot(normal, up));
    }
    return lift;
}

/// A walker goes with the point under its feet, but a deck that tilts touches it elsewhere. Making
/// up the difference straight up or down keeps it on its spot. Whatever was left to the solver
/// would be made up along the deck's normal or, under a rider, sideways.
static carom_motion carry_on_turning(const carom_walker *w, const carom_ground *ground,
                                     carom_motion carry) {
    carom_vec up = w->set->up;
    double now = lift_by(w, ground, &carry, CAROM_AT_NOW);
    if (now == -INFINITY) return carry;
    double end = carom_most(now, lift_by(w, ground, &carry, CAROM_AT_END));
    return carom_motion_sum(carry, (carom_motion){carom_upward(now, up), carom_upward(end, up)});
}

carom_motion carom_carry_on(const carom_walker *w, const carom_obstacle *obstacle, carom_vec point,
                            carom_vec face) {
    carom_motion carry = carom_carry_at(w->island, w->mover, obstacle, point);
    carom_vec belt = w->character->belt =
        w->island->pushers_parked ? CAROM_VEC_ZERO : carom_belt_velocity(w->island, obstacle, face);
    return (carom_motion){carom_unlocked(w->mover, carom_add(carry.now, belt)),
                          carom_unlocked(w->mover, carom_add(carry.end, belt))};
}

carom_motion carom_stand_on(const carom_walker *w, const carom_ground *ground, carom_vec velocity) {
    carom_mover *mover = w->mover;
    carom_vec middle = carom_bounds_center(mover->collider.box),
              feet = carom_add_scaled(carom_level(middle, w->set->up), w->set->up,
                                      carom_feet_of(mover));
    const carom_candidate *nearest =
        carom_nearest_flush(w->set, ground->candidate, ground->face, middle, true);
    const carom_obstacle *obstacle = carom_obstacle_at(w->set, nearest);
    carom_note_hit(w->island, mover, w->set, nearest, ground->face, velocity, 0);
    mover->ground = (carom_ground_state){obstacle->actor, ground->face, nearest->piece.part,
                                         nearest->piece.triangle};
    mover->strayed = CAROM_VEC_ZERO;
    w->character->lifted = 0;
    w->character->sunk = ground->rise;
    carom_contacts_mark_ground(mover);
    carom_motion carry = carom_carry_on(w, obstacle, feet, ground->face);
    return obstacle->turns && obstacle->pusher ? carry_on_turning(w, ground, carry) : carry;
}

/// Makes the flattest contact the ground, if it is flatter than `least`.
static void name_flattest(carom_mover *mover, double least) {
    mover->ground.actor = (carom_actor){0};
    for (size_t i = 0; i < mover->collider.contacts.count; i++) {
        const carom_contact *contact = &mover->collider.contacts.items[i].contact;
        double height = carom_flatness_for(mover, contact->normal);
        if (height <= least || mover->collider.contacts.items[i].parted) continue;
        least = height;
        mover->ground =
            (carom_ground_state){contact->other, contact->normal, contact->part, contact->triangle};
    }
}

void carom_name_ground(const carom_actors *actors, carom_mover *mover) {
    carom_vec up = carom_up_of(mover);
    if (mover->movement != CAROM_WALK) {
        name_flattest(mover, mover->ground_limit);
    } else if (mover->slipped) {
        mover->ground.actor = (carom_actor){0};
    } else if (!carom_mover_walks(mover) && carom_height(mover->acceleration, up) < 0 &&
               fabs(carom_dot(mover->plan.own.end, up)) <= CAROM_STILL &&
               carom_dot(mover->curve, up) > -CAROM_SLOP) {
        // It hangs in a groove between steep slopes, and must stand there to be able to jump out.
        name_flattest(mover, CAROM_LEAST_SUPPORT);
        mover->ground.normal = up;
        // What it has from its last ground takes it on along a groove that is not moving.
        const carom_body *body = carom_body_of(actors, mover->ground.actor);
        if (body && !carom_is(body, CAROM_IS_DYNAMIC) && !carom_is_still(mover->plan.carry))
            mover->ground.actor = (carom_actor){0};
    }
}
