#include "world/sensors/bounding_capsule.h"
#include "shape/kinds/layout.h"

/// All within `radius` of the line from `-half` to `half`, about the actor's position.
typedef struct {
    carom_vec half;
    double radius;
    bool exact; ///< It is the shape itself.
} capsule;

/// False for a shape that no ball round its position holds, however it is turned.
static bool capsule_round(const carom_detail *detail, capsule *round) {
    if (!detail->shape) return false;
    const carom_shape_info *info = &detail->shape->info;
    double scale = carom_largest(detail->scale);
    if (!carom_is_round_piece(info)) {
        *round =
            (capsule){CAROM_VEC_ZERO,
                      (carom_length(info->sphere.center) + info->sphere.radius) * scale, false};
        return info->convex && info->kind != CAROM_SHAPE_AABB;
    }
    carom_quat q = detail->rotation;
    carom_vec up = {2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z),
                    2 * (q.y * q.z + q.w * q.x)};
    *round = (capsule){carom_scale(up, (info->height / 2 - info->radius) * scale),
                       info->radius * scale, true};
    return true;
}

/// From -1 to 1: how far along `half` a line comes nearest to a point.
static double nearest_along(carom_vec half, carom_vec point) {
    double square = carom_square(half);
    return square > 0 ? carom_clamp(carom_dot(point, half) / square, -1, 1) : 0;
}

carom_proof carom_prove_by_capsules(const carom_actors *actors, uint32_t a, uint32_t b,
                                    const carom_sway *sway) {
    capsule p, q;
    if (!capsule_round(carom_detail_at(actors, a), &p) ||
        !capsule_round(carom_detail_at(actors, b), &q))
        return CAROM_UNPROVED;
    carom_vec spread = carom_scale(carom_bounds_size(sway->travel), 0.5);
    carom_vec offset =
        carom_sub(carom_sub(carom_body_at(actors, b)->position, carom_body_at(actors, a)->position),
                  carom_bounds_center(sway->travel));
    // The nearest points need only be a fair guess. The separation along any direction proves the
    // two apart, and any two points that are near enough prove them overlapping.
    carom_vec across = carom_square(q.half) > 0 ? carom_across(p.half, q.half) : p.half;
    double s = nearest_along(across, offset);
    carom_vec on_q = carom_add_scaled(
        offset, q.half, nearest_along(q.half, carom_sub(carom_scale(p.half, s), offset)));
    carom_vec way = carom_add_scaled(on_q, p.half, -nearest_along(p.half, on_q));
    double separation = carom_dot(offset, way) - fabs(carom_dot(p.half, way)) -
                        fabs(carom_dot(q.half, way)) - carom_dot(spread, carom_vec_abs(way));
    double radii = p.radius + q.radius, doubt = sway->turning + CAROM_SLOP;
    if (separation > (radii + doubt) * carom_length(way)) return CAROM_PROVED_APART;
    return p.exact && q.exact && carom_length(carom_add(carom_vec_abs(way), spread)) < radii - doubt
               ? CAROM_PROVED_OVERLAPPING
               : CAROM_UNPROVED;
}
