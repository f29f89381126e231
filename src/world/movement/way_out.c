#include "world/movement/way_out.h"

enum { MOST_DIRECTIONS = 24, MOST_FACES = 6, MOST_LAYERS = 64 };

typedef struct {
    carom_island *island;
    carom_mover *mover;
    carom_contact_set *set;
    unsigned sight;
    carom_vec position;
    carom_vec center; ///< A point well inside the mover, relative to its position.
    carom_vec directions[MOST_DIRECTIONS];
    size_t direction_count;
    double limit;     ///< No longer way will do.
    double short_way; ///< A way that is longer than this is a long one.
    bool cut_off;     ///< A way was given up for its length.
    carom_vec way;
    bool found;
} search;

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

typedef struct {
    carom_convex center;
    carom_vec delta;
} center_line;

static double cross_piece(void *context, const carom_convex *piece, double limit) {
    const center_line *line = context;
    if (carom_convex_gap(&line->center, piece).distance <= CAROM_OVERLAP_DEPTH) return limit;
    return carom_convex_cast(&line->center, line->delta, piece, 0, 1) <= 1 ? -1 : limit;
}

static bool line_crosses(const carom_obstacle *obstacle, carom_vec position, center_line line) {
    carom_bounds start = {line.center.center, line.center.center};
    return carom_placed_pieces_along(&obstacle->placed, position, start, line.delta, 1, cross_piece,
                                     &line) < 0;
}

/// The mover's whole shape must keep out of the actors that it is not in yet. Of those that it is
/// in, its centre must not go through a piece: that keeps it on its own side of a thin ceiling.
static bool crosses(const search *s, carom_vec delta, uint32_t terrain) {
    double length = carom_length(delta);
    carom_obstacles near =
        carom_obstacles_along(s->island, s->mover, s->position, delta, s->sight | CAROM_AS_STILL);
    carom_probe probe = carom_probe_of(s->island, s->mover, s->position, delta, s->sight);
    center_line line = {{.core = CAROM_CORE_POINT, .center = s->center}, delta};
    for (carom_obstacle obstacle; carom_next_obstacle(&near, &obstacle);) {
        if (obstacle.actor.index == terrain) continue;
        if (carom_was_entered(s->island, obstacle.actor.index)
                ? line_crosses(&obstacle, s->position, line)
                : carom_time_of_impact(&probe, &(carom_trajectory){.seconds = 1}, &obstacle, 1) *
                          length <
                      length - CAROM_SLOP)
            return true;
    }
    return false;
}

/// Whether there is a surface between the mover's centre and its feet.
static bool has_floor(const search *s, carom_vec position) {
    carom_obstacles near = carom_obstacles_along(s->island, s->mover, position, CAROM_VEC_ZERO,
                                                 s->sight | CAROM_AS_STILL);
    center_line line = {
        {.core = CAROM_CORE_POINT, .center = s->center},
        carom_upward(s->mover->collider.box.min.y - s->center.y - CAROM_CONTACT_RELEASE)};
    for (carom_obstacle obstacle; carom_next_obstacle(&near, &obstacle);)
        if (line_crosses(&obstacle, position, line)) return true;
    return false;
}

/// Every floor has an edge, but a mover that would fall from there has not been helped out.
static bool drops_off(const search *s, carom_vec delta) {
    const carom_mover *mover = s->mover;
    return (mover->movement == CAROM_WALK || mover->extras->traits.acceleration.y < 0) &&
           delta.y < mover->ground_limit * carom_length(delta) && has_floor(s, s->position) &&
           !has_floor(s, carom_add(s->position, delta));
}

static bool is_too_long(search *s, double length) {
    s->cut_off |= length > s->limit;
    return length > s->limit;
}

static void offer(search *s, carom_vec delta, uint32_t terrain) {
    double length = carom_length(delta);
    if (is_too_long(s, length) || (length > CAROM_SKIN && crosses(s, delta, terrain)) ||
        (length > s->short_way && drops_off(s, delta)))
        return;
    s->way = delta;
    s->found = true;
    // A later way must be clearly shorter, so that ties go to the earlier.
    s->limit = length - CAROM_TOUCHING;
}

/// Leaves the deepest piece by its own shortest way, looks again, and keeps all the planes so far.
static void follow_surfaces(search *s, double gap) {
    carom_plane_solver solver;
    carom_plane_solver_start(&solver, CAROM_VEC_ZERO, CAROM_PRECISION);
    for (;;) {
        carom_collide_at(s->island, s->mover, carom_add(s->position, solver.nearest), s->sight,
                         s->set);
        const carom_candidate *deepest = carom_deepest_candidate(s->set);
        if (!deepest) break;
        carom_vec normal = deepest->gap.normal;
        carom_plane plane = {normal,
                             carom_dot(solver.nearest, normal) + gap - deepest->gap.distance};
        if (!carom_plane_solver_add(&solver, plane) || is_too_long(s, carom_length(solver.nearest)))
            return;
    }
    offer(s, solver.nearest, CAROM_NO_SLOT);
}

/// How much farther the mover must go along `direction` to leave the pieces that it is in now.
static double distance_out(const carom_contact_set *set, carom_vec direction) {
    double farthest = 0;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (!carom_is_penetrating(candidate)) continue;
        // The way out is the way back in, from a place that is surely clear.
        double clear = carom_convex_extent(&candidate->piece, direction) +
                       carom_convex_extent(&candidate->own, carom_negate(direction)) + CAROM_SLOP;
        carom_convex own = carom_convex_moved(&candidate->own, direction, clear);
        double back = carom_convex_cast(&own, carom_scale(direction, -clear), &candidate->piece,
                                        CAROM_SKIN, 1);
        farthest = carom_most(farthest, clear * (1 - carom_least(back, 1)) + CAROM_PRECISION);
    }
    return farthest;
}

static void go_straight(search *s, carom_vec direction, double distance, uint32_t terrain) {
    for (int layer = 0; layer < MOST_LAYERS && !is_too_long(s, distance); layer++) {
        if (distance > s->short_way && crosses(s, carom_scale(direction, distance), terrain))
            return;
        carom_collide_at(s->island, s->mover, carom_add_scaled(s->position, direction, distance),
                         s->sight, s->set);
        double farther = distance_out(s->set, direction);
        if (farther == 0) {
            offer(s, carom_scale(direction, distance), terrain);
            return;
        }
        distance += farther;
    }
}

static void add_direction(search *s, carom_vec direction) {
    if (carom_is_zero(direction) || s->direction_count == MOST_DIRECTIONS) return;
    for (size_t i = 0; i < s->direction_count; i++)
        if (carom_dot(s->directions[i], direction) > 1 - 1e-9) return;
    s->directions[s->direction_count++] = direction;
}

/// Notes the directions worth trying, and how far a short way goes: by the mover's own size, and
/// beyond that only as far as it takes to leave a solid that holds its centre.
static void list_directions(search *s) {
    const carom_contact_set *set = s->set;
    const carom_convex center = {.core = CAROM_CORE_POINT, .center = s->center};
    double extra = CAROM_CONTACT_RELEASE;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (!carom_is_embedded(candidate)) continue;
        add_direction(s, candidate->gap.normal);
        for (size_t k = 0; k < carom_convex_face_count(&candidate->piece) && k < MOST_FACES; k++)
            add_direction(s, carom_convex_face_normal(&candidate->piece, k));
        if (carom_convex_gap(&center, &candidate->piece).distance < 0)
            extra = carom_most(
                extra, carom_length(carom_bounds_size(carom_convex_bounds(&candidate->piece))));
    }
    s->limit = s->short_way = carom_length(carom_bounds_size(s->mover->collider.box)) + extra;
}

/// This comes last because all that a mover looks at comes onto its island.
static void go_far(search *s) {
    s->limit = 2 * CAROM_MAX_COORDINATE;
    follow_surfaces(s, CAROM_SKIN);
    for (size_t i = 0; i < s->direction_count; i++)
        go_straight(s, s->directions[i], 0, CAROM_NO_SLOT);
}

bool carom_find_way_out(carom_island *island, carom_mover *mover, carom_vec position,
                        unsigned sight, bool searching, carom_vec *way) {
    carom_contact_set *set = &island->trial;
    search s = {.island = island,
                .mover = mover,
                .set = set,
                .sight = sight | CAROM_EXACT_DEPTHS,
                .position = position,
                .center = carom_bounds_center(mover->collider.box),
                .directions = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}},
                .direction_count = 6};
    carom_collide_at(island, mover, position, s.sight, set);
    carom_note_entered(island, set);
    list_directions(&s);
    const carom_candidate *deepest = carom_deepest_candidate(set);
    searching &= deepest && carom_is_embedded(deepest);

    const carom_obstacle *above = NULL;
    carom_vec rise = carom_buried_depth(set, mover, position, &above);
    uint32_t terrain = above ? above->actor.index : CAROM_NO_SLOT;
    if (terrain != CAROM_NO_SLOT) {
        (void)CAROM_KEEP(island->worker, &island->entered, terrain);
        s.limit = s.short_way = INFINITY;
        go_straight(&s, carom_normalized(rise), carom_length(rise), terrain);
    } else {
        // Up goes first, so it wins when a mover is centred on a floor.
        double limit = s.limit;
        s.limit = deepest ? 2 * CAROM_SLOP - deepest->gap.distance : 0;
        if (searching) go_straight(&s, CAROM_UP, 0, terrain);
        bool upward = s.found;
        if (!upward) s.limit = limit;
        s.cut_off = false;
        follow_surfaces(&s, CAROM_SKIN);
        // With no room for a skin, flush will do.
        if (!s.found) follow_surfaces(&s, 0);
        for (size_t i = upward; searching && i < s.direction_count; i++)
            go_straight(&s, s.directions[i], 0, terrain);
        if (searching && !s.found && s.cut_off && island->now == 0) go_far(&s);
    }
    *way = s.way;
    return s.found;
}
