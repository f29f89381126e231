#include "world/contact/narrow_phase.h"
#include "base/sort.h"
#include "world/actors/filter.h"

typedef struct {
    carom_worker *worker;
    carom_collider *collider;
} piece_taker;

static bool take_piece(void *context, const carom_convex *piece) {
    const piece_taker *taker = context;
    return CAROM_KEEP(taker->worker, &taker->collider->pieces, *piece);
}

static bool has_lower_part(const void *context, const void *a, const void *b) {
    (void)context;
    return ((const carom_convex *)a)->part < ((const carom_convex *)b)->part;
}

void carom_collider_take_pieces(carom_collider *collider, carom_worker *worker) {
    collider->pieces.count = 0;
    carom_placed_pieces(&collider->shape, CAROM_VEC_ZERO,
                        carom_bounds_grown(collider->box, CAROM_SLOP), take_piece,
                        &(piece_taker){worker, collider});
    if (collider->pieces.count > 1)
        carom_sort(collider->pieces.items, collider->pieces.count, sizeof(carom_convex),
                   has_lower_part, NULL);
}

/// A mover that is stuck deep in a thin piece may be nearest to leaving it by the side. It is held
/// by the face that its centre is over instead, so that it cannot sink through.
static void keep_side(carom_candidate *candidate, const carom_collider *collider,
                      carom_vec offset) {
    carom_convex center = {.core = CAROM_CORE_POINT,
                           .center = carom_add(carom_bounds_center(collider->box), offset)};
    carom_gap gap = carom_convex_gap(&center, &candidate->piece);
    carom_vec face = carom_convex_nearest_face(&candidate->piece, gap.normal);
    if (gap.distance > 0 && carom_dot(face, gap.normal) > CAROM_PARALLEL)
        candidate->gap.normal = face;
}

bool carom_has_contact_with(const carom_collider *collider, uint32_t slot) {
    for (size_t i = 0; i < collider->contacts.count; i++)
        if (collider->contacts.items[i].contact.other.index == slot) return true;
    return false;
}

/// Whether the one-way rule of the actor at `placed`, if it has one, lets the candidate block.
/// `side` is 1 for the obstacle's rule and -1 for the mover's own.
static bool one_way_blocks(const carom_probe *probe, const carom_obstacle *obstacle,
                           carom_candidate *candidate, const carom_placed *placed,
                           carom_vec one_way, double side) {
    if (carom_is_zero(one_way)) return true;
    carom_vec front = carom_scale(carom_normalized(carom_mat_apply(&placed->basis, one_way)), side);
    carom_vec normal = carom_plane_toward(candidate, front);
    double facing = carom_dot(normal, front);
    bool arrives = carom_dot(carom_sub(probe->velocity,
                                       carom_surface_velocity(candidate, obstacle, CAROM_AT_NOW)),
                             front) < 0;
    // A flat sole may be on an edge while it travels off the plane of that side.
    bool flat = candidate->separators.count > 0 && facing > CAROM_SAME_FACE;
    carom_keep_only_plane(candidate, normal);
    return facing > CAROM_PARALLEL || flat ||
           (facing > CAROM_ONE_WAY_LEAN &&
            (arrives || carom_has_contact_with(probe->collider, obstacle->actor.index)));
}

static bool one_ways_block(const carom_probe *probe, const carom_obstacle *obstacle,
                           carom_candidate *candidate, carom_vec offset) {
    carom_placed self = *probe->shape;
    self.position = carom_add(probe->position, offset);
    // Being overrun does not put it past a one-way pusher.
    bool overrun = probe->collider->overrun && obstacle->pusher;
    return (overrun || !carom_is_embedded(candidate)) &&
           one_way_blocks(probe, obstacle, candidate, &obstacle->placed, obstacle->front, 1) &&
           one_way_blocks(probe, obstacle, candidate, &self, probe->collider->front, -1) &&
           (overrun ||
            carom_pair_gap(&self, &obstacle->placed).distance >= -carom_seam_depth(obstacle));
}

/// From the obstacle's pivot to the point that touches, for a mover at `position`.
static carom_vec lever_of(const carom_candidate *candidate, const carom_obstacle *obstacle,
                          carom_vec position) {
    return carom_sub(candidate->gap.point_b, carom_sub(obstacle->sweep.pivot, position));
}

bool carom_complete_candidate(const carom_probe *probe, const carom_obstacle *obstacle,
                              carom_vec offset, carom_candidate *candidate) {
    const carom_collider *collider = probe->collider;
    const carom_entrapment *caught = &collider->entrapment;
    candidate->blocking = candidate->bounced = candidate->underfoot = candidate->leaving =
        candidate->passable = candidate->dull = false;
    candidate->swing = CAROM_VEC_ZERO;
    if (obstacle->turns)
        candidate->swing =
            carom_cross(obstacle->sweep.spin, lever_of(candidate, obstacle, probe->position));
    carom_find_separators(candidate, obstacle, collider->id, &collider->contacts);
    bool inside = carom_is_embedded(candidate);
    if (inside && caught->stuck && !obstacle->pusher) keep_side(candidate, collider, offset);
    candidate->passable = inside && obstacle->pusher &&
                          carom_actor_equal(caught->crusher, obstacle->actor) &&
                          carom_dot(caught->crush_normal, candidate->gap.normal) < CAROM_SAME_FACE;
    return !obstacle->one_way || one_ways_block(probe, obstacle, candidate, offset);
}

void carom_query_own_piece(carom_piece_query *query, size_t index) {
    const carom_collider *collider = query->probe->collider;
    double padding = carom_seam_padding(query->obstacle);
    query->own = collider->pieces.items[index];
    query->own.radius += padding;
    carom_bounds box =
        collider->pieces.count == 1 ? collider->box : carom_convex_bounds(&query->own);
    query->box = carom_bounds_grown(box, padding + carom_most(query->within, CAROM_TOUCHING));
}

void carom_find_gaps(const carom_probe *probe, const carom_obstacle *obstacle, double within,
                     carom_visit_gap visit, void *context) {
    carom_piece_query query;
    query.probe = probe;
    query.obstacle = obstacle;
    query.within = within;
    for (size_t i = 0; i < probe->collider->pieces.count; i++) {
        carom_query_own_piece(&query, i);
        carom_query_gaps(&query, visit, context);
    }
}

static void add_candidate(void *context, const carom_piece_query *query, const carom_convex *piece,
                          const carom_gap *gap) {
    carom_contact_set *set = context;
    if (!CAROM_MAKE_ROOM(query->probe->worker, set, set->count + 1)) return;
    carom_candidate *candidate = &set->items[set->count];
    candidate->obstacle = (size_t)(query->obstacle - set->obstacles.items);
    candidate->own = query->own;
    candidate->gap = *gap;
    candidate->piece = *piece;
    set->count +=
        carom_complete_candidate(query->probe, query->obstacle, CAROM_VEC_ZERO, candidate);
}

static bool precedes(const void *context, const void *first, const void *second) {
    const carom_obstacle *obstacles = context;
    const carom_candidate *a = first, *b = second;
    if (a->obstacle != b->obstacle) return obstacles[a->obstacle].id < obstacles[b->obstacle].id;
    if (a->own.part != b->own.part) return a->own.part < b->own.part;
    if (a->piece.part != b->piece.part) return a->piece.part < b->piece.part;
    return a->piece.triangle < b->piece.triangle;
}

void carom_find_candidates(const carom_probe *probe, carom_contact_set *set) {
    set->count = 0;
    probe->worker->pairs_tested += set->obstacles.count;
    for (size_t i = 0; i < set->obstacles.count; i++)
        carom_find_gaps(probe, &set->obstacles.items[i], CAROM_CONTACT_RELEASE, add_candidate, set);
    if (set->count > 1)
        carom_sort(set->items, set->count, sizeof(carom_candidate), precedes, set->obstacles.items);
    carom_find_landings(set, &probe->collider->landings);
}

double carom_follow_turning(carom_contact_set *set, const carom_collider *collider,
                            carom_vec position, carom_vec velocity) {
    double soonest = INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        carom_candidate *candidate = &set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
        if (!obstacle->turns || !carom_is_touching(candidate) || carom_is_embedded(candidate))
            continue;
        // The centripetal and Coriolis accelerations, along the normal.
        const carom_sweep *sweep = &obstacle->sweep;
        carom_vec lever = lever_of(candidate, obstacle, position);
        double arm = carom_length(lever) + carom_length(carom_bounds_size(collider->box));
        candidate->swing = carom_cross(sweep->spin, lever);
        carom_vec surface = carom_surface_velocity(candidate, obstacle, CAROM_AT_NOW);
        double slip = carom_distance(velocity, surface);
        // One that has drifted too far may be slipping more than its last plan shows.
        if (candidate->gap.distance < -CAROM_DRIFT)
            slip += carom_length(surface) + carom_length(velocity);
        double curve = carom_length(carom_cross(sweep->spin, candidate->gap.normal)) *
                       (carom_length(sweep->spin) * arm + 2 * slip);
        double seconds = sqrt(2 * CAROM_DRIFT / curve), gap = candidate->gap.distance;
        soonest = carom_least(soonest, seconds);
        if (gap < 0)
            candidate->swing =
                carom_add_scaled(candidate->swing, candidate->gap.normal, -gap / seconds);
    }
    return soonest;
}
