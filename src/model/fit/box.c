// The oriented box. Given one of its axes, the best other two are known: seen along that axis, the
// smallest rectangle round the points lies along an edge of their hull. So it searches for one.
#include "base/memory.h"
#include "model/fit/axis_search.h"
#include <stdlib.h>

/// Each side counts as longer by this share of the whole, so that flat boxes compare by their area.
#define PADDING 1e-4
/// A turned box must be this much smaller to be preferred, so that rounding never turns one.
#define WORTH_TURNING (1 - 1e-4)

static double volume_of(carom_vec size, const carom_envelope *envelope) {
    size = carom_add(size, carom_splat(PADDING * envelope->size));
    return size.x * size.y * size.z;
}

static carom_bounds bounds_along(const carom_vec *points, size_t count, carom_vec origin,
                                 const carom_mat *axes) {
    carom_bounds box = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < count; i++) {
        carom_vec local = carom_mat_apply_transposed(axes, carom_sub(points[i], origin));
        box = carom_bounds_union(box, (carom_bounds){local, local});
    }
    return box;
}

static int compare_xz(const void *first, const void *second) {
    const carom_vec *a = first;
    const carom_vec *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->z > b->z) - (a->z < b->z);
}

/// Sorts points in the XZ plane, and writes their hull as a closed loop. Returns how many edges it
/// has.
static size_t loop_round(carom_vec *points, size_t count, carom_vec *loop) {
    qsort(points, count, sizeof *points, compare_xz);
    size_t length = 0;
    size_t fixed = 1; // One side is built from left to right, then the other on the way back.
    for (size_t step = 0; step + 1 < 2 * count; step++) {
        carom_vec point = points[step < count ? step : 2 * count - 2 - step];
        if (step == count) fixed = length;
        while (length > fixed && carom_cross(carom_sub(loop[length - 1], loop[length - 2]),
                                             carom_sub(point, loop[length - 2]))
                                         .y <= 0)
            length--;
        loop[length++] = point;
    }
    return length - 1;
}

/// Returns the volume of the best box that has `axis` for its Y, and gives its axes.
static double best_round(const carom_envelope *envelope, carom_vec axis, carom_mat *best) {
    const carom_hull *hull = &envelope->hull;
    carom_mat start = carom_axes_round(axis);
    carom_vec size =
        carom_bounds_size(bounds_along(hull->vertices, hull->vertex_count, CAROM_VEC_ZERO, &start));
    carom_vec level[CAROM_ENVELOPE_MOST];
    carom_vec loop[2 * CAROM_ENVELOPE_MOST];
    for (size_t i = 0; i < hull->vertex_count; i++)
        level[i] = (carom_vec){carom_dot(hull->vertices[i], start.x), 0,
                               carom_dot(hull->vertices[i], start.z)};
    size_t edges = hull->vertex_count > 1 ? loop_round(level, hull->vertex_count, loop) : 0;
    double least = volume_of(size, envelope);
    *best = start;
    for (size_t i = 0; i < edges; i++) {
        carom_vec x = carom_direction(carom_sub(loop[i + 1], loop[i]));
        carom_mat turn = {x, {0, 1, 0}, {-x.z, 0, x.x}};
        carom_vec sides = carom_bounds_size(bounds_along(loop, edges, CAROM_VEC_ZERO, &turn));
        double volume = volume_of((carom_vec){sides.x, size.y, sides.z}, envelope);
        if (carom_is_zero(x) || volume >= least) continue;
        least = volume;
        *best = (carom_mat){carom_mat_apply(&start, turn.x), axis, carom_mat_apply(&start, turn.z)};
    }
    return least;
}

static double cost_of(const carom_envelope *envelope, carom_vec axis) {
    carom_mat axes;
    return best_round(envelope, axis, &axes);
}

/// Of the 24 ways to label a box's axes, the one that turns least.
static carom_quat least_turn(const carom_mat *axes) {
    const carom_vec all[] = {axes->x,
                             axes->y,
                             axes->z,
                             carom_negate(axes->x),
                             carom_negate(axes->y),
                             carom_negate(axes->z)};
    carom_mat best = *axes;
    for (size_t i = 0; i < 6; i++) {
        for (size_t k = 0; k < 6; k++) {
            carom_mat m = {all[i], all[k], carom_cross(all[i], all[k])};
            if (i % 3 != k % 3 && m.x.x + m.y.y + m.z.z > best.x.x + best.y.y + best.z.z) best = m;
        }
    }
    return carom_quat_from_axes(&best);
}

carom_status carom_fit_box(const carom_vec *points, size_t count, carom_part *part,
                           carom_error *error) {
    carom_envelope envelope;
    if (!carom_envelope_of(points, count, &envelope)) return CAROM_FAIL_MEMORY(error);
    const carom_mat unturned = CAROM_MAT_IDENTITY;
    const carom_vec hints[] = {unturned.y, unturned.x, unturned.z};
    carom_mat axes;
    (void)best_round(&envelope, carom_axis_search(&envelope, cost_of, hints, CAROM_COUNT_OF(hints)),
                     &axes);
    carom_hull_free(NULL, &envelope.hull);

    carom_quat rotation = least_turn(&axes);
    axes = carom_mat_from(rotation, carom_splat(1));
    carom_bounds turned = bounds_along(points, count, envelope.origin, &axes);
    carom_bounds box = bounds_along(points, count, CAROM_VEC_ZERO, &unturned);
    *part = (carom_part){.rotation = CAROM_QUAT_IDENTITY};
    carom_vec size = carom_bounds_size(turned);
    if (volume_of(size, &envelope) < WORTH_TURNING * volume_of(carom_bounds_size(box), &envelope)) {
        part->position =
            carom_add(envelope.origin, carom_mat_apply(&axes, carom_bounds_center(turned)));
        part->rotation = rotation;
        box = (carom_bounds){carom_scale(size, -0.5), carom_scale(size, 0.5)};
    }
    return carom_shape_box(NULL, box, &part->shape, error);
}
