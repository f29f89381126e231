#include "shape/stretch.h"
#include "shape/cast.h"
#include "shape/search.h"

/// Over which `offset`, moving by `delta`, is strictly within `room` of the origin on each axis.
static bool within_box(carom_vec offset, carom_vec delta, carom_vec room, carom_span *span) {
    const double starts[3] = {offset.x, offset.y, offset.z};
    const double rates[3] = {delta.x, delta.y, delta.z};
    const double rooms[3] = {room.x, room.y, room.z};
    span->enter = 0;
    span->leave = 1;
    for (int i = 0; i < 3; i++) {
        if (rates[i] == 0) {
            if (fabs(starts[i]) >= rooms[i]) return false;
            continue;
        }
        double ahead = rates[i] > 0 ? rooms[i] : -rooms[i];
        span->enter = carom_most(span->enter, (-ahead - starts[i]) / rates[i]);
        span->leave = carom_least(span->leave, (ahead - starts[i]) / rates[i]);
    }
    return span->enter < span->leave;
}

static bool within_sphere(carom_vec offset, carom_vec delta, double radius, carom_span *span) {
    double speed = carom_square(delta);
    span->enter = 0;
    span->leave = 1;
    if (radius <= 0) return false;
    if (speed < DBL_MIN) return carom_length(offset) < radius;
    // Measured from the nearest approach, so that a small, distant sphere keeps its radius.
    double nearest = -carom_dot(offset, delta) / speed;
    double inside = radius * radius - carom_square(carom_add_scaled(offset, delta, nearest));
    if (inside <= 0) return false;
    double half = sqrt(inside / speed);
    span->enter = carom_most(nearest - half, 0);
    span->leave = carom_least(nearest + half, 1);
    return span->enter < span->leave;
}

static carom_gap gap_at(const carom_convex *a, carom_vec delta, const carom_convex *b,
                        double fraction) {
    carom_convex moved = carom_convex_moved(a, delta, fraction);
    return carom_convex_gap(&moved, b);
}

/// Advances from each end of the path in turn.
static bool from_both_ends(const carom_convex *a, carom_vec delta, const carom_convex *b,
                           double level, carom_span *span) {
    carom_approach in;
    if (!carom_approach_begin(a, delta, b, level, 1, &in) ||
        !carom_approach_advance(a, delta, b, level, 1, &in))
        return false;
    carom_convex end = carom_convex_moved(a, delta, 1);
    carom_vec back = carom_negate(delta);
    carom_approach out;
    if (!carom_approach_begin(&end, back, b, level, 1, &out) ||
        !carom_approach_advance(&end, back, b, level, 1, &out))
        return false;
    span->enter = in.fraction;
    span->leave = 1 - out.fraction;
    span->point = in.gap.point_b;
    if (span->enter >= span->leave) return false;
    if (carom_least(in.gap.distance, out.gap.distance) < level - CAROM_PRECISION) return true;
    return gap_at(a, delta, b, (span->enter + span->leave) / 2).distance < level; // Or a graze.
}

bool carom_convex_stretch(const carom_convex *a, carom_vec delta, const carom_convex *b,
                          double level, carom_span *span) {
    carom_vec offset = carom_sub(a->center, b->center);
    double radius = a->radius + b->radius + level;
    carom_vec half_a;
    carom_vec half_b;
    if (a->core == CAROM_CORE_POINT && b->core == CAROM_CORE_POINT) {
        if (!within_sphere(offset, delta, radius, span)) return false;
    } else if (carom_aligned_half_size(b, &half_b) && carom_aligned_half_size(a, &half_a)) {
        carom_vec room = carom_add(carom_add(half_a, half_b), carom_splat(radius));
        if (!within_box(offset, delta, room, span)) return false;
        if (radius > 0) return from_both_ends(a, delta, b, level, span); // Its edges are round.
    } else {
        return from_both_ends(a, delta, b, level, span);
    }
    span->point = gap_at(a, delta, b, span->enter).point_b;
    return true;
}

/// A face normal of either piece along which the two are too thin to overlap, or zero.
static carom_vec flat_normal(const carom_convex *a, const carom_convex *b) {
    const double thin = 2 * (CAROM_OVERLAP_DEPTH + CAROM_NOISE);
    for (int owner = 0; owner < 2; owner++) {
        const carom_convex *piece = owner == 0 ? b : a;
        for (size_t face = 0; face < carom_convex_face_count(piece); face++) {
            carom_vec normal = carom_convex_face_normal(piece, face);
            if (!carom_is_zero(normal) &&
                carom_convex_width(a, normal) + carom_convex_width(b, normal) <= thin)
                return normal;
        }
    }
    return CAROM_VEC_ZERO;
}

bool carom_convex_crossing(const carom_convex *a, carom_vec delta, const carom_convex *b,
                           carom_span *span) {
    carom_vec normal = flat_normal(a, b);
    normal = carom_times_sign(normal, -carom_dot(normal, delta));
    double closing = -carom_dot(normal, delta);
    double height = carom_core_separation(a, b, normal) - a->radius - b->radius;
    if (height <= CAROM_NOISE || height - closing > CAROM_NOISE) return false;
    span->enter = span->leave = carom_least(height / closing, 1);
    carom_gap gap = gap_at(a, delta, b, span->enter);
    span->point = gap.point_b;
    return gap.distance <= carom_most(height - closing, 0) + CAROM_PRECISION +
                               CAROM_ROUNDING * carom_largest(delta);
}
