#include "world/sensors/bounding_capsule.h"
#include "math/rotation.h"
#include "shape/kinds/layout.h"

/// All within `radius` of the line from `-half` to `half`, about the actor's position.
typedef struct {
    carom_vec half;
    double radius;
    bool exact; ///< It is the shape itself.
} capsule;

/// False for a shape that no ball round its position holds, however it is turned.
static inline bool capsule_round(const carom_detail *detail, carom_quat q, capsule *round) {
    if (!detail->shape) return false;
    const carom_shape_info *info = &detail->shape->info;
    double scale = carom_largest(detail->scale);
    if (!carom_is_round_piece(info)) {
        *round =
            (capsule){CAROM_VEC_ZERO,
                      (carom_length(info->sphere.center) + info->sphere.radius) * scale, false};
        return info->convex && info->kind != CAROM_SHAPE_AABB;
    }
    *round = (capsule){carom_scale(carom_quat_up(q), (info->height / 2 - info->radius) * scale),
                       info->radius * scale, true};
    return true;
}

/// From -1 to 1: how far along `half` a line comes nearest to a point.
static double nearest_along(carom_vec half, carom_vec point) {
    double square = carom_square(half);
    return square > 0 ? carom_clamp(carom_dot(point, half) / square, -1, 1) : 0;
}

/// From -1 to 1 along each of two axes.
typedef struct {
    double p, q;
} places;

/// About where the axes come nearest. That need only be a fair guess: the separation along any
/// direction proves two capsules apart, and any two points that are near enough prove them
/// overlapping.
static inline places nearest_places(carom_vec p, carom_vec q, carom_vec offset) {
    double first = nearest_along(carom_square(q) > 0 ? carom_across(p, q) : p, offset);
    double on_q = nearest_along(q, carom_sub(carom_scale(p, first), offset));
    return (places){nearest_along(p, carom_add_scaled(offset, q, on_q)), on_q};
}

static inline carom_vec way_between(carom_vec p, carom_vec q, carom_vec offset, places at) {
    return carom_add_scaled(carom_add_scaled(offset, q, at.q), p, -at.p);
}

/// Of the axes, along `way` and times its length.
static inline double separation(carom_vec p, carom_vec q, carom_vec offset, carom_vec way) {
    return carom_dot(offset, way) - fabs(carom_dot(p, way)) - fabs(carom_dot(q, way));
}

carom_proof carom_prove_by_capsules(const carom_actors *actors, uint32_t a, uint32_t b,
                                    const carom_sway *sway) {
    capsule p, q;
    const carom_detail *first = carom_detail_at(actors, a), *second = carom_detail_at(actors, b);
    if (!capsule_round(first, first->rotation, &p) || !capsule_round(second, second->rotation, &q))
        return CAROM_UNPROVED;
    carom_vec spread = carom_scale(carom_bounds_size(sway->travel), 0.5);
    carom_vec offset =
        carom_sub(carom_sub(carom_body_at(actors, b)->position, carom_body_at(actors, a)->position),
                  carom_bounds_center(sway->travel));
    carom_vec way = way_between(p.half, q.half, offset, nearest_places(p.half, q.half, offset));
    double least = separation(p.half, q.half, offset, way) - carom_dot(spread, carom_vec_abs(way));
    double radii = p.radius + q.radius, doubt = sway->turning + CAROM_SLOP;
    if (least > (radii + doubt) * carom_length(way)) return CAROM_PROVED_APART;
    return p.exact && q.exact && carom_length(carom_add(carom_vec_abs(way), spread)) < radii - doubt
               ? CAROM_PROVED_OVERLAPPING
               : CAROM_UNPROVED;
}

/// Sets `end` to where the axis ends if its tips go straight on, and returns how far it strays from
/// doing that, but for its acceleration.
static double follow_axis(const carom_waypoint *start, double seconds, carom_vec half,
                          carom_vec *end) {
    carom_vec turn = carom_scale(start->sweep.spin, seconds);
    *end = carom_add(half, carom_cross(turn, half));
    if (carom_is_zero(turn)) return 0;
    return carom_square(turn) *
           (carom_length(half) / 2 + carom_distance(start->position, start->sweep.pivot) / 8);
}

carom_proof carom_prove_leg(const carom_actors *actors, uint32_t a, uint32_t b,
                            const carom_leg *leg) {
    const carom_detail *first = carom_detail_at(actors, a), *second = carom_detail_at(actors, b);
    capsule p, q;
    if (!carom_is_round_piece(&first->shape->info) || !carom_is_round_piece(&second->shape->info) ||
        !capsule_round(first, leg->a.rotation, &p) || !capsule_round(second, leg->b.rotation, &q))
        return CAROM_UNPROVED;
    double seconds = leg->to - leg->from, radii = p.radius + q.radius;
    carom_vec p_end, q_end, start = carom_sub(leg->b.position, leg->a.position),
                            end = carom_add(start, carom_sub(leg->delta_b, leg->delta_a));
    double doubt = follow_axis(&leg->a, seconds, p.half, &p_end) +
                   follow_axis(&leg->b, seconds, q.half, &q_end) +
                   carom_distance(leg->a.sweep.acceleration, leg->b.sweep.acceleration) * seconds *
                       seconds / 8 +
                   CAROM_SLOP;
    // On straight paths a separation is least, and a distance greatest, at one end or the other.
    places at = nearest_places(carom_lerp(p.half, p_end, 0.5), carom_lerp(q.half, q_end, 0.5),
                               carom_lerp(start, end, 0.5));
    carom_vec before = way_between(p.half, q.half, start, at),
              after = way_between(p_end, q_end, end, at);
    if (carom_most(carom_length(before), carom_length(after)) < radii - doubt)
        return CAROM_PROVED_OVERLAPPING;
    carom_vec way = carom_add_scaled(before, carom_sub(after, before), 0.5);
    double least =
        carom_least(separation(p.half, q.half, start, way), separation(p_end, q_end, end, way));
    if (least > (radii + doubt) * carom_length(way)) return CAROM_PROVED_APART;
    // Two that close, or part, all the way are best told by the end at which they are nearer.
    way = carom_square(before) < carom_square(after)
              ? way_between(p.half, q.half, start, nearest_places(p.half, q.half, start))
              : way_between(p_end, q_end, end, nearest_places(p_end, q_end, end));
    least = carom_least(separation(p.half, q.half, start, way), separation(p_end, q_end, end, way));
    return least > (radii + doubt) * carom_length(way) ? CAROM_PROVED_APART : CAROM_UNPROVED;
}
