#include "world/actors/path.h"
#include "shape/kinds/layout.h"
#include <float.h>

carom_quat carom_turned(carom_quat rotation, carom_vec spin, double seconds) {
    if (seconds == 0 || carom_is_zero(spin)) return rotation;
    return carom_quat_normalized(
        carom_quat_multiply(carom_sweep_rotation(&(carom_sweep){.spin = spin}, seconds), rotation));
}

carom_vec carom_spin_between(carom_quat from, carom_quat to, double seconds) {
    carom_quat turn = carom_quat_multiply(to, carom_quat_inverse(from));
    carom_vec axis = carom_times_sign((carom_vec){turn.x, turn.y, turn.z}, turn.w);
    if (carom_largest(axis) < 4 * DBL_EPSILON) return CAROM_VEC_ZERO;
    return carom_scale(carom_normalized(axis),
                       2 * carom_atan2(carom_length(axis), fabs(turn.w)) / seconds);
}

carom_waypoint carom_waypoint_at(const carom_waypoint *point, double time) {
    double seconds = time - point->time;
    if (seconds == 0) return *point;
    const carom_sweep *sweep = &point->sweep;
    carom_vec position = carom_is_zero(sweep->spin) || carom_equal(sweep->pivot, point->position)
                             ? carom_add(point->position, carom_sweep_travel(sweep, seconds))
                             : carom_sweep_point(sweep, point->position, seconds);
    return (carom_waypoint){position, carom_turned(point->rotation, sweep->spin, seconds), time,
                            carom_sweep_from(sweep, seconds)};
}

carom_bounds carom_turning_reach(const carom_placed *placed, carom_bounds box,
                                 const carom_sweep *sweep, double seconds) {
    carom_bounds arms = carom_bounds_moved(box, carom_sub(placed->position, sweep->pivot));
    double arm = carom_length(carom_vec_most(arms.max, carom_negate(arms.min)));
    // Twice the farthest that a point can go, since an `aabb` swells as it turns.
    carom_vec squares = carom_mul(sweep->spin, sweep->spin);
    carom_vec stray =
        carom_scale((carom_vec){sqrt(squares.y + squares.z), sqrt(squares.x + squares.z),
                                sqrt(squares.x + squares.y)},
                    2 * arm * seconds);
    // A small turn is not worth following each vertex for.
    if (4 * carom_largest(stray) > carom_largest(carom_bounds_size(box)) ||
        carom_shape_describe(placed->shape)->surface)
        return carom_placed_swept_reach(placed, sweep, seconds);
    return carom_bounds_sum((carom_bounds){carom_sub(box.min, stray), carom_add(box.max, stray)},
                            carom_sweep_travel_bounds(sweep, seconds));
}

bool carom_turning_box(const carom_actors *actors, uint32_t slot, double seconds,
                       carom_bounds *box) {
    const carom_sweep sweep = {.spin = carom_spin_of(actors, slot)};
    if (carom_is_zero(sweep.spin) || !carom_detail_at(actors, slot)->shape) return false;
    carom_placed placed =
        carom_posed(actors, slot, CAROM_VEC_ZERO, carom_detail_at(actors, slot)->rotation);
    if (!carom_placed_turns(&placed, &sweep)) return false;
    *box = carom_bounds_union(
        *box, carom_bounds_grown(carom_turning_reach(&placed, *box, &sweep, seconds), CAROM_NOISE));
    return true;
}

double carom_turning_stray(const carom_actors *actors, uint32_t slot, double angle) {
    const carom_shape *shape = carom_detail_at(actors, slot)->shape;
    if (!shape || angle == 0) return 0;
    const carom_shape_info *info = &shape->info;
    if (carom_is_round_piece(info))
        return angle * (info->height / 2 - info->radius) *
               carom_largest(carom_detail_at(actors, slot)->scale);
    const carom_bounds *box = &carom_body_at(actors, slot)->box;
    // Each face of an `aabb` goes as far as a corner of the box within it may.
    return angle * carom_length(carom_vec_most(box->max, carom_negate(box->min))) *
           (info->kind == CAROM_SHAPE_AABB ? 2 : 1);
}

void carom_track_cover_end(carom_track *track, const carom_actors *actors, uint32_t slot) {
    const carom_waypoint *end = &track->points.items[track->points.count - 1];
    const carom_detail *detail = carom_detail_at(actors, slot);
    if (carom_quat_identical(end->rotation, detail->rotation) || !detail->shape) return;
    carom_placed placed = carom_posed(actors, slot, end->position, end->rotation);
    track->covered = carom_bounds_union(
        track->covered, carom_bounds_moved(carom_placed_reach(&placed), end->position));
}

void carom_tracks_free(carom_tracks *tracks, const carom_allocator *allocator) {
    for (size_t i = 0; i < tracks->capacity; i++)
        carom_free(allocator, tracks->items[i].points.items);
    CAROM_RELEASE(allocator, tracks);
}

bool carom_tracks_reserve_copy(carom_tracks *to, const carom_allocator *allocator,
                               const carom_tracks *from) {
    if (!CAROM_RESERVE_ZEROED(allocator, to, from->count)) return false;
    for (size_t i = 0; i < from->count; i++)
        if (!CAROM_RESERVE(allocator, &to->items[i].points, from->items[i].points.count))
            return false;
    return true;
}

void carom_tracks_copy(carom_tracks *to, const carom_tracks *from) {
    to->count = from->count;
    for (size_t i = 0; i < from->count; i++) {
        to->items[i].id = from->items[i].id;
        CAROM_COPY(&to->items[i].points, &from->items[i].points);
    }
}

/// NULL if the actor has no mover.
static const carom_track *track_of(const carom_paths *paths, uint32_t slot) {
    if (!carom_is(carom_body_at(paths->actors, slot), CAROM_HAS_MOVER)) return NULL;
    return &paths->tracks->items[carom_detail_at(paths->actors, slot)->mover];
}

/// A coasting actor is moving between ticks too, but stands still for a manual move.
static bool flies(const carom_paths *paths, const carom_body *body) {
    return carom_pass_is_tick(paths->pass) && carom_is(body, CAROM_IS_MOVING);
}

void carom_path_of(const carom_paths *paths, uint32_t slot, carom_path *path) {
    path->rotation = NULL;
    path->swing = NULL;
    if (carom_rides(carom_body_at(paths->actors, slot))) {
        uint32_t carrier = carom_detail_at(paths->actors, slot)->carrier;
        path->rotation = &carom_detail_at(paths->actors, slot)->rotation;
        path->offset = carom_sub(carom_body_at(paths->actors, slot)->position,
                                 carom_body_at(paths->actors, carrier)->position);
        path->swing = carom_swing_of(paths->actors, slot);
        path->duration = paths->pass->duration;
        slot = carrier;
    }
    const carom_track *track = track_of(paths, slot);
    if (track) {
        path->points = track->points.items;
        path->count = track->points.count;
        return;
    }
    const carom_body *body = carom_body_at(paths->actors, slot);
    const carom_detail *detail = carom_detail_at(paths->actors, slot);
    carom_waypoint *ends = path->straight;
    ends[0] = (carom_waypoint){body->position, detail->rotation, 0, {.pivot = body->position}};
    ends[1] = ends[0];
    ends[1].time = paths->pass->duration;
    if (flies(paths, body)) {
        ends[0].sweep.velocity = detail->velocity;
        if (carom_is(body, CAROM_IS_ACCELERATED))
            ends[0].sweep.acceleration = carom_traits_at(paths->actors, slot)->acceleration;
        ends[1].position = carom_add(body->position, body->delta);
    }
    path->points = path->straight;
    path->count = 2;
}

carom_bounds carom_flight_bounds(const carom_paths *paths, uint32_t slot) {
    const carom_body *body = carom_body_at(paths->actors, slot);
    if (!flies(paths, body)) return carom_body_bounds(body);
    carom_bounds box = carom_bounds_swept(carom_body_bounds(body),
                                          carom_sag(paths->actors, slot, paths->pass->duration));
    return carom_bounds_swept(box, body->delta);
}

static carom_bounds own_path_bounds(const carom_paths *paths, uint32_t slot) {
    const carom_track *track = track_of(paths, slot);
    return track ? track->covered : carom_flight_bounds(paths, slot);
}

carom_bounds carom_path_travel(const carom_paths *paths, uint32_t slot) {
    if (carom_rides(carom_body_at(paths->actors, slot)))
        slot = carom_detail_at(paths->actors, slot)->carrier;
    carom_bounds covered = own_path_bounds(paths, slot);
    carom_bounds start = carom_body_bounds(carom_body_at(paths->actors, slot));
    return carom_bounds_grown(
        (carom_bounds){carom_sub(covered.min, start.min), carom_sub(covered.max, start.max)},
        CAROM_NOISE);
}

carom_bounds carom_path_bounds(const carom_paths *paths, uint32_t slot) {
    const carom_body *body = carom_body_at(paths->actors, slot);
    if (!carom_rides(body)) return own_path_bounds(paths, slot);
    carom_bounds reach = carom_swing_reach(body, carom_swing_of(paths->actors, slot));
    return carom_bounds_sum(carom_bounds_moved(reach, body->position),
                            carom_path_travel(paths, slot));
}

carom_sway carom_path_sway(const carom_paths *paths, uint32_t slot) {
    const carom_track *track = track_of(paths, slot);
    if (!track) {
        const carom_swing *swing = carom_swing_of(paths->actors, slot);
        carom_bounds travel = carom_path_travel(paths, slot);
        return swing ? (carom_sway){carom_bounds_swept(travel, swing->shift), swing->stray}
                     : (carom_sway){travel, 0};
    }
    const carom_waypoint *points = track->points.items;
    carom_bounds travel = {0};
    double angle = 0;
    for (const carom_waypoint *point = points; point + 1 < points + track->points.count; point++) {
        const carom_sweep *sweep = &point->sweep;
        double seconds = point[1].time - point->time, turn = carom_length(sweep->spin) * seconds;
        carom_bounds leg = carom_bounds_grown(carom_sweep_travel_bounds(sweep, seconds),
                                              turn * carom_distance(sweep->pivot, point->position));
        carom_vec end = carom_sub(point[1].position, points->position);
        travel = carom_bounds_union(
            carom_bounds_union(travel, (carom_bounds){end, end}),
            carom_bounds_moved(leg, carom_sub(point->position, points->position)));
        angle += turn;
    }
    return (carom_sway){travel, carom_turning_stray(paths->actors, slot, angle)};
}

double carom_path_stray(const carom_paths *paths, uint32_t slot) {
    carom_sway sway = carom_path_sway(paths, slot);
    return carom_length(carom_vec_most(sway.travel.max, carom_negate(sway.travel.min))) +
           sway.turning;
}

/// Moves the cursor's place from a carrier's path onto its rider's.
static void take_seat(carom_path_cursor *cursor) {
    const carom_path *path = cursor->path;
    if (!path->rotation) return;
    carom_waypoint *at = &cursor->at;
    at->position = carom_add(at->position, path->offset);
    at->rotation = *path->rotation;
    if (path->swing) {
        carom_vec velocity = carom_scale(path->swing->shift, 1 / path->duration);
        at->position = carom_add_scaled(at->position, velocity, at->time);
        at->rotation = at->time < path->duration
                           ? carom_turned(at->rotation, path->swing->spin, at->time)
                           : path->swing->rotation;
        at->sweep.velocity = carom_add(at->sweep.velocity, velocity);
        at->sweep.spin = path->swing->spin;
    }
    at->sweep.pivot = at->position;
}

static carom_path_cursor cursor_on(const carom_path *path) {
    carom_path_cursor cursor = {path, path->points + 1, path->points + path->count,
                                path->points[0]};
    take_seat(&cursor);
    return cursor;
}

carom_legs carom_legs_of(const carom_path *a, const carom_path *b) {
    return (carom_legs){cursor_on(a), cursor_on(b)};
}

/// Whether the next waypoint is reached in no time.
static bool is_due(const carom_path_cursor *cursor) {
    return cursor->next < cursor->end && cursor->next->time <= cursor->at.time;
}

/// Moves on to `time`, which is not past the next waypoint, and returns how far that was.
static carom_vec advance(carom_path_cursor *cursor, double time) {
    carom_vec start = cursor->at.position;
    cursor->at =
        cursor->next->time <= time ? *cursor->next++ : carom_waypoint_at(cursor->next - 1, time);
    take_seat(cursor);
    return carom_sub(cursor->at.position, start);
}

bool carom_legs_next(carom_legs *legs, carom_leg *leg) {
    carom_path_cursor *a = &legs->a;
    carom_path_cursor *b = &legs->b;
    double now = a->at.time;
    *leg = (carom_leg){.a = a->at, .b = b->at, .from = now, .to = now};
    if (is_due(a) || is_due(b)) {
        if (is_due(a)) leg->delta_a = advance(a, now);
        if (is_due(b)) leg->delta_b = advance(b, now);
    } else if (a->next < a->end && b->next < b->end) {
        leg->to = carom_least(a->next->time, b->next->time);
        leg->delta_a = advance(a, leg->to);
        leg->delta_b = advance(b, leg->to);
    } else {
        return false;
    }
    return true;
}
