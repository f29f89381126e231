#include "world/path.h"
#include "world/mover.h"

static carom_vec travel_of(const carom_world *world, const carom_body *body) {
    return carom_travels(world, body) ? body->delta : CAROM_VEC_ZERO;
}

void carom_path_of(const carom_world *world, uint32_t slot, carom_path *path) {
    const carom_mover *mover = carom_mover_of(world, slot);
    if (mover) {
        path->points = mover->path.items;
        path->count = mover->path.count;
        return;
    }
    const carom_body *body = carom_body_at(world, slot);
    carom_quat rotation = carom_detail_at(world, slot)->rotation;
    path->straight[0] = (carom_waypoint){.position = body->position, .rotation = rotation};
    path->straight[1] =
        (carom_waypoint){.position = carom_add(body->position, travel_of(world, body)),
                         .rotation = rotation,
                         .time = world->pass.duration};
    path->points = path->straight;
    path->count = 2;
}

carom_bounds carom_path_bounds(const carom_world *world, uint32_t slot) {
    const carom_mover *mover = carom_mover_of(world, slot);
    if (mover) return mover->covered;
    const carom_body *body = carom_body_at(world, slot);
    return carom_bounds_swept(carom_bounds_moved(body->box, body->position),
                              travel_of(world, body));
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
