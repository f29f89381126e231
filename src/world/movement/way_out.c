#include "world/movement/way_out.h"
#include "shape/query/way_out.h"
#include "world/actors/filter.h"

carom_vec carom_buried_depth(const carom_contact_set *set, const carom_mover *mover,
                             carom_vec position, const carom_obstacle **terrain) {
    carom_vec center = carom_add(position, carom_bounds_center(mover->collider.box));
    carom_vec deepest = CAROM_VEC_ZERO;
    for (size_t i = 0; i < set->obstacles.count; i++) {
        const carom_obstacle *obstacle = &set->obstacles.items[i];
        if (!carom_shape_describe(obstacle->placed.shape)->surface || obstacle->one_way) continue;
        carom_vec rise = carom_placed_rise(&obstacle->placed, center);
        double more = carom_dot(rise, rise) - carom_dot(deepest, deepest);
        bool tied = more == 0 && !carom_is_zero(rise) && *terrain && obstacle->id < (*terrain)->id;
        if (more <= 0 && !tied) continue;
        deepest = rise;
        *terrain = obstacle;
    }
    return deepest;
}

void carom_note_entered(carom_island *island, const carom_contact_set *set) {
    island->entered.count = 0;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        uint32_t slot = carom_obstacle_at(set, candidate)->actor.index;
        if (carom_is_penetrating(candidate) && !carom_was_entered(island, slot))
            (void)CAROM_KEEP(island->worker, &island->entered, slot);
    }
}

bool carom_was_entered(const carom_island *island, uint32_t slot) {
    for (size_t i = 0; i < island->entered.count; i++)
        if (island->entered.items[i] == slot) return true;
    return false;
}

/// A mover's blockers, as the search for a way out sees them.
typedef struct {
    carom_island *island;
    carom_mover *mover;
    carom_vec position;
    unsigned sight;
    const carom_contact_set *set; ///< What it touches at `position`.
    carom_vec middle;             ///< Relative to `position`.
    double holder;    ///< The diagonal of the largest solid piece that holds the middle, or 0.
    int firmness;     ///< Of the firmest actor that holds it, or 0.
    uint32_t terrain; ///< The one that it is under, or CAROM_NO_SLOT.
} surroundings;

static int firmness_of(const carom_obstacle *obstacle) {
    return !obstacle->dynamic ? 3 : obstacle->pusher ? 2 : 1;
}

/// The mover's whole shape must keep out of the actors that it is not in yet. Of those that it is
/// in, its middle stays on its own side of each surface, and of each solid too, such as a thin
/// ceiling, unless it is in one as firm already: being in a crate does not let it through a door.
static carom_barrier barrier_of(const surroundings *self, const carom_obstacle *obstacle,
                                bool surface) {
    if (obstacle->actor.index == self->terrain) return CAROM_BARS_NOTHING;
    if (!carom_was_entered(self->island, obstacle->actor.index)) return CAROM_BARS_ALL;
    return surface || self->firmness < firmness_of(obstacle) ? CAROM_BARS_MIDDLE
                                                             : CAROM_BARS_NOTHING;
}

static bool faces(const carom_placed *placed, carom_vec one_way, carom_vec normal) {
    return carom_is_zero(one_way) ||
           carom_dot(carom_normalized(carom_mat_apply(&placed->basis, one_way)), normal) >
               CAROM_ONE_WAY_LEAN;
}

/// Under a one-way rule, an actor is a blocker only if the mover starts on the side that blocks.
static bool blocks(const surroundings *self, const carom_obstacle *obstacle) {
    if (!obstacle->one_way) return true;
    for (size_t i = 0; i < self->set->count; i++)
        if (carom_obstacle_at(self->set, &self->set->items[i])->id == obstacle->id) return true;
    carom_placed own = self->mover->collider.shape;
    own.position = self->position;
    carom_gap gap = carom_pair_gap(&own, &obstacle->placed);
    return gap.distance > CAROM_CONTACT_RELEASE &&
           faces(&obstacle->placed, obstacle->front, gap.normal) &&
           faces(&own, self->mover->collider.front, carom_negate(gap.normal));
}

static carom_obstacles obstacles_along(const surroundings *self, carom_vec from, carom_vec delta) {
    return carom_obstacles_along(self->island, self->mover, carom_add(self->position, from), delta,
                                 self->sight | CAROM_AS_STILL);
}

typedef struct {
    const carom_pair_request *request;
    carom_bounds box; ///< Round the mover, at the start of the request.
} seam_guard;

/// A triangle would fit in the seam between two of a compound's parts, so one whose plane cuts the
/// mover is given a thickness.
static void thicken(void *context, const carom_piece_pair *pair) {
    const seam_guard *guard = context;
    carom_convex piece = *pair->piece;
    if (piece.core == CAROM_CORE_TRIANGLE) {
        carom_vec normal = carom_convex_face_normal(&piece, 0);
        double height = carom_dot(carom_bounds_center(guard->box), normal) -
                        carom_convex_extent(&piece, normal);
        double width = carom_dot(carom_bounds_size(guard->box), carom_vec_abs(normal));
        if (fabs(height) < width / 2 - CAROM_SEAM) piece.radius = CAROM_OVERLAP_DEPTH;
    }
    guard->request->visit(guard->request->context,
                          &(carom_piece_pair){pair->own, &piece, pair->barrier});
}

static void each_pair(void *context, const carom_pair_request *request) {
    const surroundings *self = context;
    // The contact set has every pair that so short a move can meet.
    if (carom_length(request->from) + carom_length(request->delta) < CAROM_CONTACT_RELEASE) {
        for (size_t i = 0; i < self->set->count; i++) {
            const carom_candidate *candidate = &self->set->items[i];
            carom_barrier barrier = barrier_of(self, carom_obstacle_at(self->set, candidate),
                                               candidate->piece.core == CAROM_CORE_TRIANGLE);
            request->visit(request->context,
                           &(carom_piece_pair){&candidate->own, &candidate->piece, barrier});
        }
        return;
    }
    const carom_collider *collider = &self->mover->collider;
    carom_obstacles near = obstacles_along(self, request->from, request->delta);
    seam_guard guard = {request, carom_bounds_moved(collider->box, request->from)};
    carom_pair_request guarded = {request->from, request->delta, thicken, &guard};
    if (collider->pieces.count > 1) request = &guarded;
    for (carom_obstacle obstacle; carom_next_obstacle(&near, &obstacle);) {
        if (!blocks(self, &obstacle)) continue;
        carom_barrier surface = barrier_of(self, &obstacle, true);
        carom_barriers barriers = {barrier_of(self, &obstacle, false), surface, surface};
        obstacle.placed.position = carom_sub(obstacle.placed.position, self->position);
        for (size_t i = 0; i < collider->pieces.count; i++) {
            carom_convex own = collider->pieces.items[i];
            own.radius += carom_seam_padding(&obstacle);
            carom_report_pairs(request, &own, &obstacle.placed, barriers);
        }
    }
}

/// Whether there is a surface between the mover's middle and its feet, after a move.
static bool has_floor(const surroundings *self, carom_vec move) {
    carom_vec middle = carom_add(carom_add(self->position, move), self->middle);
    carom_vec up = carom_up_of(self->mover);
    carom_vec down = carom_upward(
        carom_feet_of(self->mover) - carom_dot(self->middle, up) - CAROM_CONTACT_RELEASE, up);
    carom_obstacles near = obstacles_along(self, move, CAROM_VEC_ZERO);
    carom_impact impact;
    for (carom_obstacle obstacle; carom_next_obstacle(&near, &obstacle);)
        if (carom_placed_raycast(&obstacle.placed, middle, down, 1, &impact) && !impact.inside)
            return true;
    return false;
}

static double diagonal_of(const carom_mover *mover) {
    return carom_length(carom_bounds_size(mover->collider.box)) + CAROM_CONTACT_RELEASE;
}

/// Every floor has an edge, but a mover that would fall from there has not been helped out. A way
/// that is no longer than the mover, and the solid that holds its middle, is taken regardless.
static bool keeps_floor(void *context, carom_vec way) {
    const surroundings *self = context;
    const carom_mover *mover = self->mover;
    double length = carom_length(way);
    return length <= diagonal_of(mover) + self->holder ||
           (mover->movement != CAROM_WALK &&
            carom_height(mover->extras->traits.acceleration, carom_up_of(mover)) >= 0) ||
           carom_dot(way, carom_up_of(mover)) >= mover->ground_limit * length ||
           !has_floor(self, CAROM_VEC_ZERO) || has_floor(self, way);
}

static void find_holders(surroundings *self) {
    const carom_convex point = {.core = CAROM_CORE_POINT, .center = self->middle};
    for (size_t i = 0; i < self->set->count; i++) {
        const carom_candidate *candidate = &self->set->items[i];
        if (!carom_is_embedded(candidate) || candidate->piece.core == CAROM_CORE_TRIANGLE ||
            carom_convex_gap(&point, &candidate->piece).distance > CAROM_OVERLAP_DEPTH)
            continue;
        self->holder = carom_most(
            self->holder, carom_length(carom_bounds_size(carom_convex_bounds(&candidate->piece))));
        int firmness = firmness_of(carom_obstacle_at(self->set, candidate));
        if (firmness > self->firmness) self->firmness = firmness;
    }
}

/// The directions along the surface that the mover is deepest in: one also along another that it
/// touches, as a corridor's floor runs along its wall, and one across that.
static void find_creases(const carom_contact_set *set, carom_vec normal, carom_vec creases[2]) {
    carom_vec along = carom_scale(carom_cross(normal, set->up), 10 * CAROM_SLOP);
    for (size_t i = 0; i < set->count; i++) {
        carom_vec other = carom_cross(normal, set->items[i].gap.normal);
        if (carom_square(other) > carom_square(along)) along = other;
    }
    if (carom_length(along) < CAROM_SLOP) return;
    creases[0] = carom_normalized(along);
    creases[1] = carom_cross(normal, creases[0]);
}

bool carom_find_way_out(carom_island *island, carom_mover *mover, carom_vec position,
                        unsigned sight, bool searching, carom_vec *way) {
    carom_contact_set *set = &island->trial;
    carom_collide_at(island, mover, position, sight, set);
    carom_note_entered(island, set);
    carom_vec middle = carom_bounds_center(mover->collider.box);
    surroundings around = {island, mover, position, sight, set, middle, .terrain = CAROM_NO_SLOT};
    find_holders(&around);
    carom_way_query query = {.each_pair = each_pair,
                             .accepts = keeps_floor,
                             .context = &around,
                             .middle = middle,
                             .locked = carom_locked_axis(mover->extras->traits.lock),
                             .gap = CAROM_SKIN,
                             .near = diagonal_of(mover) + around.holder,
                             .far = 2 * CAROM_MAX_COORDINATE,
                             .doubtful = mover->collider.entrapment.stuck};

    const carom_obstacle *above = NULL;
    carom_vec rise = carom_buried_depth(set, mover, position, &above);
    if (above && !carom_is_zero(carom_unlocked(mover, rise))) {
        around.terrain = above->actor.index;
        (void)CAROM_KEEP(island->worker, &island->entered, around.terrain);
        query.accepts = NULL;
        return carom_straight_way_out(&query, carom_normalized(rise), carom_length(rise), way);
    }
    const carom_candidate *deepest = carom_deepest_candidate(set);
    if (!searching || !deepest || !carom_is_embedded(deepest))
        return carom_local_way_out(&query, way);
    // All that a mover looks at comes onto its island, so it looks far only as a last resort.
    if (island->now > 0) query.far = query.near;
    query.near = carom_least(query.near, diagonal_of(mover) - 2 * deepest->gap.distance);
    find_creases(set, deepest->gap.normal, query.creases);
    return carom_shortest_way_out(&query, way);
}
