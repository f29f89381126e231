#include "world/actors/path.h"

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

/// A coasting actor keeps its `delta` between ticks, but stands still for a manual move.
static carom_vec travel_of(const carom_paths *paths, const carom_body *body) {
    return carom_pass_is_tick(paths->pass) ? body->delta : CAROM_VEC_ZERO;
}

void carom_path_of(const carom_paths *paths, uint32_t slot, carom_path *path) {
    const carom_track *track = track_of(paths, slot);
    if (track) {
        path->points = track->points.items;
        path->count = track->points.count;
        return;
    }
    const carom_body *body = carom_body_at(paths->actors, slot);
    carom_quat rotation = carom_detail_at(paths->actors, slot)->rotation;
    path->straight[0] = (carom_waypoint){.position = body->position, .rotation = rotation};
    path->straight[1] =
        (carom_waypoint){.position = carom_add(body->position, travel_of(paths, body)),
                         .rotation = rotation,
                         .time = paths->pass->duration};
    path->points = path->straight;
    path->count = 2;
}

carom_bounds carom_path_bounds(const carom_paths *paths, uint32_t slot) {
    const carom_track *track = track_of(paths, slot);
    const carom_body *body = carom_body_at(paths->actors, slot);
    return track ? track->covered
                 : carom_bounds_swept(carom_body_bounds(body), travel_of(paths, body));
}

static carom_path_cursor cursor_on(const carom_path *path) {
    return (carom_path_cursor){path->points + 1, path->points + path->count, path->points[0]};
}

carom_legs carom_legs_of(const carom_path *a, const carom_path *b) {
    return (carom_legs){cursor_on(a), cursor_on(b)};
}

/// Whether the next waypoint is reached in no time, by a leap or else by a straight line.
static bool is_due(const carom_path_cursor *cursor, bool leap) {
    return cursor->next < cursor->end && cursor->next->time <= cursor->at.time &&
           cursor->next->leap == leap;
}

/// Moves on to `time`, which is not past the next waypoint, and returns how far that was.
static carom_vec advance(carom_path_cursor *cursor, double time) {
    carom_vec start = cursor->at.position;
    if (cursor->next->time <= time) {
        cursor->at = *cursor->next++;
    } else {
        const carom_waypoint *last = cursor->next - 1;
        double fraction = (time - last->time) / (cursor->next->time - last->time);
        cursor->at.position = carom_lerp(last->position, cursor->next->position, fraction);
        cursor->at.time = time;
    }
    return carom_sub(cursor->at.position, start);
}

bool carom_legs_next(carom_legs *legs, carom_leg *leg) {
    carom_path_cursor *a = &legs->a;
    carom_path_cursor *b = &legs->b;
    double now = a->at.time;
    *leg = (carom_leg){.a = a->at, .b = b->at, .from = now, .to = now};
    if (is_due(a, false) || is_due(b, false)) {
        if (is_due(a, false)) leg->delta_a = advance(a, now);
        if (is_due(b, false)) leg->delta_b = advance(b, now);
    } else if (is_due(a, true) || is_due(b, true)) {
        if (is_due(a, true)) advance(a, now);
        if (is_due(b, true)) advance(b, now);
        leg->a = a->at;
        leg->b = b->at;
        leg->leap = true;
    } else if (a->next < a->end && b->next < b->end) {
        leg->to = carom_least(a->next->time, b->next->time);
        leg->delta_a = advance(a, leg->to);
        leg->delta_b = advance(b, leg->to);
    } else {
        return false;
    }
    return true;
}
