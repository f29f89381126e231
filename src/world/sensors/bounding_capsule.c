#include "world/sensors/bounding_capsule.h"
#include "shape/kinds/layout.h"

/// All within `radius` of the line from `-half` to `half`, about the actor's position.
typedef struct {
    carom_vec half;
    double radius;
} capsule;

/// False for a shape that no ball round its position holds, however it is turned.
static bool capsule_round(const carom_detail *detail, capsule *round) {
    if (!detail->shape) return false;
    const carom_shape_info *info = &detail->shape->info;
    double scale = carom_largest(detail->scale);
    if (info->kind != CAROM_SHAPE_CAPSULE) {
        *round =
            (capsule){.radius = (carom_length(info->sphere.center) + info->sphere.radius) * scale};
        return info->convex && info->kind != CAROM_SHAPE_AABB;
    }
    carom_quat q = detail->rotation;
    carom_vec up = {2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z),
                    2 * (q.y * q.z + q.w * q.x)};
    *round =
        (capsule){carom_scale(up, (info->height / 2 - info->radius) * scale), info->radius * scale};
    return true;
}

/// From -1 to 1: how far along `half` a line comes nearest to a point.
static double nearest_along(carom_vec half, carom_vec point) {
    double square = carom_square(half);
    return square > 0 ? carom_clamp(carom_dot(point, half) / square, -1, 1) : 0;
}

bool carom_stand_apart(const carom_actors *actors, uint32_t a, uint32_t b, double gap) {
    capsule p, q;
    if (!capsule_round(carom_detail_at(actors, a), &p) ||
        !capsule_round(carom_detail_at(actors, b), &q))
        return false;
    carom_vec offset =
        carom_sub(carom_body_at(actors, b)->position, carom_body_at(actors, a)->position);
    // The nearest points need only be a fair guess: the separation along any direction is a proof.
    carom_vec across = carom_square(q.half) > 0 ? carom_across(p.half, q.half) : p.half;
    double s = nearest_along(across, offset);
    carom_vec on_q = carom_add_scaled(
        offset, q.half, nearest_along(q.half, carom_sub(carom_scale(p.half, s), offset)));
    carom_vec way = carom_add_scaled(on_q, p.half, -nearest_along(p.half, on_q));
    double separation =
        carom_dot(offset, way) - fabs(carom_dot(p.half, way)) - fabs(carom_dot(q.half, way));
    return separation > (p.radius + q.radius + gap + CAROM_SLOP) * carom_length(way);
}
