#include "world/exit.h"
#include "shape/convex/core.h"
#include "world/gather.h"
#include "world/planes.h"
#include "world/scratch.h"

enum { MOST_DIRECTIONS = 24, MOST_LAYERS = 64 };

typedef struct {
    carom_scratch *scratch;
    carom_mover *mover;
    carom_vec position;
    carom_vec center; ///< A point well inside the mover, relative to its position.
    carom_vec directions[MOST_DIRECTIONS];
    size_t direction_count;
    double limit;     ///< No longer way will do.
    double short_way; ///< A way that is longer than this is a long one.
    bool cut_off;     ///< A way was given up for its length.
    carom_vec exit;
    bool found;
} search;

const carom_touch *carom_deepest_touch(const carom_scratch *scratch) {
    const carom_touch *deepest = NULL;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (carom_touch_is_inside(touch) &&
            (!deepest || touch->gap.distance < deepest->gap.distance))
            deepest = touch;
    }
    return deepest;
}

carom_vec carom_buried_depth(const carom_scratch *scratch, const carom_mover *mover,
                             carom_vec position, uint32_t *terrain) {
    carom_vec center = carom_add(position, carom_bounds_center(mover->box));
    carom_vec deepest = CAROM_VEC_ZERO;
    for (size_t i = 0; i < scratch->obstacles.count; i++) {
        const carom_obstacle *obstacle = &scratch->obstacles.items[i];
        if (!carom_shape_describe(obstacle->placed.shape)->surface || obstacle->one_way) continue;
        carom_vec rise = carom_placed_rise(&obstacle->placed, center);
        double more = carom_dot(rise, rise) - carom_dot(deepest, deepest);
        bool tied = more == 0 && !carom_is_zero(rise) &&
                    obstacle->body->id < carom_body_at(scratch->world, *terrain)->id;
        if (more <= 0 && !tied) continue;
        deepest = rise;
        *terrain = obstacle->slot;
    }
    return deepest;
}

void carom_note_entered(carom_scratch *scratch) {
    scratch->entered.count = 0;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        uint32_t slot = carom_obstacle_at(scratch, touch)->slot;
        if (carom_touch_is_inside(touch) && !carom_was_entered(scratch, slot))
            (void)CAROM_KEEP(scratch, &scratch->entered, slot);
    }
}

bool carom_was_entered(const carom_scratch *scratch, uint32_t slot) {
    for (size_t i = 0; i < scratch->entered.count; i++)
        if (scratch->entered.items[i] == slot) return true;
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
    carom_scratch *scratch = s->scratch;
    double length = carom_length(delta);
    carom_bounds region = carom_mover_sweep(s->mover, s->position, delta);
    center_line line = {{.core = CAROM_CORE_POINT, .center = s->center}, delta};
    carom_obstacle obstacle;
    for (size_t at = 0; carom_next_obstacle(scratch, s->mover, region, false, &at, &obstacle);) {
        if (obstacle.slot == terrain) continue;
        if (carom_was_entered(scratch, obstacle.slot)) {
            if (line_crosses(&obstacle, s->position, line)) return true;
        } else if (carom_time_to(scratch, s->mover, s->position, delta, 1, &obstacle, 0) * length <
                   length - CAROM_SEAM) {
            return true;
        }
    }
    return false;
}

/// Whether there is a surface between the mover's centre and its feet.
static bool has_floor(const search *s, carom_vec position) {
    carom_bounds region = carom_mover_sweep(s->mover, position, CAROM_VEC_ZERO);
    center_line line = {{.core = CAROM_CORE_POINT, .center = s->center},
                        carom_upward(s->mover->box.min.y - s->center.y - CAROM_CONTACT_RELEASE)};
    carom_obstacle obstacle;
    for (size_t at = 0; carom_next_obstacle(s->scratch, s->mover, region, false, &at, &obstacle);)
        if (line_crosses(&obstacle, position, line)) return true;
    return false;
}

/// Every floor has an edge, but a mover that would fall from there has not been helped out.
static bool drops_off(const search *s, carom_vec delta) {
    const carom_mover *mover = s->mover;
    return (mover->movement == CAROM_WALK || mover->traits->acceleration.y < 0) &&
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
    s->exit = delta;
    s->found = true;
    // A later way must be clearly shorter, so that ties go to the earlier.
    s->limit = length - CAROM_TOUCHING;
}

/// Leaves the deepest piece by its own shortest way, looks again, and keeps all the planes so far.
static void follow_surfaces(search *s, double gap) {
    carom_planes set;
    carom_planes_start(&set, CAROM_VEC_ZERO, CAROM_PRECISION);
    for (;;) {
        carom_gather(s->scratch, s->mover, carom_add(s->position, set.nearest));
        const carom_touch *deepest = carom_deepest_touch(s->scratch);
        if (!deepest) break;
        carom_vec normal = deepest->gap.normal;
        carom_plane plane = {normal, carom_dot(set.nearest, normal) + gap - deepest->gap.distance};
        if (!carom_planes_add(&set, plane) || is_too_long(s, carom_length(set.nearest))) return;
    }
    offer(s, set.nearest, CAROM_NO_SLOT);
}

/// How much farther the mover must go along `direction` to leave the pieces that it is in now.
static double distance_out(const carom_scratch *scratch, carom_vec direction) {
    double farthest = 0;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (!carom_touch_is_inside(touch)) continue;
        // The way out is the way back in, from a place that is surely clear.
        double clear = carom_convex_extent(&touch->piece, direction) +
                       carom_convex_extent(&touch->own, carom_negate(direction)) + CAROM_SEAM;
        carom_convex own = carom_convex_moved(&touch->own, direction, clear);
        double back =
            carom_convex_cast(&own, carom_scale(direction, -clear), &touch->piece, CAROM_SKIN, 1);
        farthest = carom_most(farthest, clear * (1 - carom_least(back, 1)) + CAROM_PRECISION);
    }
    return farthest;
}

static void go_straight(search *s, carom_vec direction, double distance, uint32_t terrain) {
    for (int layer = 0; layer < MOST_LAYERS && !is_too_long(s, distance); layer++) {
        if (distance > s->short_way && crosses(s, carom_scale(direction, distance), terrain))
            return;
        carom_gather(s->scratch, s->mover, carom_add_scaled(s->position, direction, distance));
        double farther = distance_out(s->scratch, direction);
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
static void survey(search *s) {
    carom_scratch *scratch = s->scratch;
    const carom_convex center = {.core = CAROM_CORE_POINT, .center = s->center};
    double extra = CAROM_CONTACT_RELEASE;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (!carom_touch_is_deep(touch)) continue;
        add_direction(s, touch->gap.normal);
        for (size_t k = 0; k < carom_convex_face_count(&touch->piece) && k < CAROM_MOST_FACES; k++)
            add_direction(s, carom_convex_face_normal(&touch->piece, k));
        if (carom_convex_gap(&center, &touch->piece).distance < 0)
            extra = carom_most(extra,
                               carom_length(carom_bounds_size(carom_convex_bounds(&touch->piece))));
    }
    s->limit = s->short_way = carom_length(carom_bounds_size(s->mover->box)) + extra;
}

/// This comes last because all that a mover looks at joins its island.
static void go_far(search *s) {
    s->limit = 2 * CAROM_MAX_COORDINATE;
    follow_surfaces(s, CAROM_SKIN);
    for (size_t i = 0; i < s->direction_count; i++)
        go_straight(s, s->directions[i], 0, CAROM_NO_SLOT);
}

bool carom_find_exit(carom_scratch *scratch, carom_mover *mover, carom_vec position, bool searching,
                     carom_vec *exit) {
    search s = {.scratch = scratch,
                .mover = mover,
                .position = position,
                .center = carom_bounds_center(mover->box),
                .directions = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}},
                .direction_count = 6};
    scratch->escaping = true;
    carom_gather(scratch, mover, position);
    carom_note_entered(scratch);
    survey(&s);
    const carom_touch *deepest = carom_deepest_touch(scratch);
    searching &= deepest && carom_touch_is_deep(deepest);

    uint32_t terrain = CAROM_NO_SLOT;
    carom_vec rise = carom_buried_depth(scratch, mover, position, &terrain);
    if (terrain != CAROM_NO_SLOT) {
        (void)CAROM_KEEP(scratch, &scratch->entered, terrain);
        s.limit = s.short_way = INFINITY;
        go_straight(&s, carom_normalized(rise), carom_length(rise), terrain);
    } else {
        // Up goes first, so it wins when a mover is centred on a floor.
        double limit = s.limit;
        s.limit = deepest ? 2 * CAROM_SEAM - deepest->gap.distance : 0;
        if (searching) go_straight(&s, CAROM_UP, 0, terrain);
        bool upward = s.found;
        if (!upward) s.limit = limit;
        s.cut_off = false;
        follow_surfaces(&s, CAROM_SKIN);
        // With no room for a skin, flush will do.
        if (!s.found) follow_surfaces(&s, 0);
        for (size_t i = upward; searching && i < s.direction_count; i++)
            go_straight(&s, s.directions[i], 0, terrain);
        if (searching && !s.found && s.cut_off && scratch->now == 0) go_far(&s);
    }
    scratch->escaping = false;
    *exit = s.exit;
    return s.found;
}
