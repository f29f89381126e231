// The capsule. Given its direction, its line runs through the smallest circle round the points as
// seen from that way, and each radius from that circle's upward has a shortest segment.
#include "base/memory.h"
#include "model/fit/axis_search.h"

#define RADIUS_STEPS 10

typedef struct {
    carom_vec center;
    double radius, length; ///< The length is between the centres of the caps.
} capsule;

/// Divided by pi. The padding lets capsules of no width compare by their length.
static double volume_of(capsule c) {
    double radius = c.radius + 1e-9 * c.length;
    return radius * radius * (c.length + 4 * c.radius / 3);
}

/// The shortest capsule of a radius, on the upright line through `line`.
static capsule shortest(const carom_vec *local, size_t count, carom_vec line, double radius) {
    double top = -INFINITY;
    double bottom = INFINITY;
    for (size_t i = 0; i < count; i++) {
        carom_vec out = {local[i].x - line.x, 0, local[i].z - line.z};
        double slack = sqrt(carom_most(radius * radius - carom_dot(out, out), 0));
        top = carom_most(top, local[i].y - slack);
        bottom = carom_least(bottom, local[i].y + slack);
    }
    return (capsule){{line.x, (top + bottom) / 2, line.z}, radius, carom_most(top - bottom, 0)};
}

/// The best capsule along the Y of `axes`, in their space. `local` is room for `count` points.
static capsule best_along(const carom_vec *points, size_t count, carom_vec origin,
                          const carom_mat *axes, carom_vec *local) {
    // Halved, because turning the largest model could take its points out of range.
    const carom_vec flatten = {0.5, 0, 0.5};
    for (size_t i = 0; i < count; i++)
        local[i] =
            carom_mul(carom_mat_apply_transposed(axes, carom_sub(points[i], origin)), flatten);
    carom_sphere circle = {CAROM_VEC_ZERO, 0};
    (void)carom_sphere_of(carom_points_from(local, count), &circle, NULL);
    carom_vec line = carom_scale(circle.center, 2);
    double narrowest = 2 * circle.radius;
    for (size_t i = 0; i < count; i++)
        local[i] = carom_mat_apply_transposed(axes, carom_sub(points[i], origin));

    // A wider capsule has shorter caps, which pays for a blunt shape.
    capsule best = shortest(local, count, line, narrowest);
    double step = narrowest / 8;
    for (int i = 0; i < RADIUS_STEPS; i++) {
        double radius = best.radius;
        for (int side = -1; side <= 1; side += 2) {
            if (radius + side * step <= narrowest) continue;
            capsule tried = shortest(local, count, line, radius + side * step);
            if (volume_of(tried) < volume_of(best)) best = tried;
        }
        step /= 2;
    }
    return best;
}

static double cost_of(const carom_envelope *envelope, carom_vec axis) {
    carom_vec local[CAROM_ENVELOPE_MOST];
    carom_mat axes = carom_axes_round(axis);
    return volume_of(best_along(envelope->hull.vertices, envelope->hull.vertex_count,
                                CAROM_VEC_ZERO, &axes, local));
}

static carom_vec farthest(const carom_vec *points, size_t count, carom_vec from) {
    carom_vec found = from;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        carom_vec offset = carom_sub(points[i], from);
        if (carom_dot(offset, offset) <= most) continue;
        most = carom_dot(offset, offset);
        found = points[i];
    }
    return found;
}

/// The shortest turn that takes Y along `axis`, one way or the other.
static carom_quat turn_to(carom_vec axis) {
    if (axis.y < 0) axis = carom_negate(axis);
    return carom_quat_normalized((carom_quat){axis.z, 0, 0 - axis.x, 1 + axis.y});
}

carom_status carom_fit_capsule(const carom_vec *points, size_t count, carom_part *part,
                               carom_error *error) {
    carom_sphere sphere = {CAROM_VEC_ZERO, 0};
    (void)carom_sphere_of(carom_points_from(points, count), &sphere, NULL);
    carom_vec *local = carom_allocate(NULL, count, sizeof *local);
    carom_envelope envelope;
    if (!local || !carom_envelope_of(points, count, &envelope)) {
        carom_free(NULL, local);
        return CAROM_FAIL_MEMORY(error);
    }
    // The two points farthest apart are the poles, if the points are those of a capsule.
    carom_vec pole = farthest(points, count, sphere.center);
    carom_vec axes[] = {{0, 1, 0},
                        {1, 0, 0},
                        {0, 0, 1},
                        carom_direction(carom_sub(farthest(points, count, pole), pole)),
                        {0, 0, 0}};
    axes[4] = carom_axis_search(&envelope, cost_of, axes, 4);
    carom_hull_free(NULL, &envelope.hull);

    // The search saw only the envelope, so its answer is judged beside the hints on all the points.
    *part = (carom_part){.position = sphere.center, .rotation = CAROM_QUAT_IDENTITY};
    capsule best = {.radius = sphere.radius};
    for (size_t i = 0; i < CAROM_COUNT_OF(axes); i++) {
        carom_quat rotation = turn_to(axes[i]);
        carom_mat frame = carom_mat_from(rotation, carom_splat(1));
        capsule tried = best_along(points, count, envelope.origin, &frame, local);
        if (volume_of(tried) >= volume_of(best) * (1 - 1e-3)) continue;
        best = tried;
        part->position = carom_add(envelope.origin, carom_mat_apply(&frame, best.center));
        part->rotation = rotation;
    }
    carom_free(NULL, local);
    return carom_shape_capsule(NULL, best.radius, best.length + 2 * best.radius, &part->shape,
                               error);
}
