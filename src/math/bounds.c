// Vertex buffers, and the axis-aligned boxes round them.
#include "base/error.h"
#include "carom/math.h"
#include "math/linear.h"
#include <string.h>

carom_points carom_points_from(const carom_vec *points, size_t count) {
    return (carom_points){points, count, sizeof *points, false};
}

carom_vec carom_points_at(carom_points points, size_t index) {
    const char *start = (const char *)points.data + index * points.stride;
    if (points.floats) {
        float narrow[3];
        memcpy(narrow, start, sizeof narrow);
        return (carom_vec){narrow[0], narrow[1], narrow[2]};
    }
    carom_vec point;
    memcpy(&point, start, sizeof point);
    return point;
}

static carom_status reject_point(carom_vec point, size_t index, carom_error *error) {
    carom_line field = carom_format("point %zu", index + 1);
    (void)carom_check_vec(point, CAROM_MAX_COORDINATE, field.text, error);
    return CAROM_INVALID;
}

carom_status carom_bounds_of(carom_points points, carom_bounds *bounds, carom_error *error) {
    if (points.count == 0 || !points.data)
        return CAROM_FAIL(error, CAROM_INVALID, "points is empty; it needs at least 1 point");
    carom_bounds found = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < points.count; i++) {
        carom_vec point = carom_points_at(points, i);
        if (!carom_in_range(point)) return reject_point(point, i, error);
        found = carom_bounds_union(found, (carom_bounds){point, point});
    }
    *bounds = found;
    return CAROM_OK;
}

void carom_bounds_corners(carom_bounds bounds, const carom_transform *transform,
                          carom_vec corners[8]) {
    for (int i = 0; i < 8; i++)
        corners[i] =
            (carom_vec){i & 1 ? bounds.max.x : bounds.min.x, i & 2 ? bounds.max.y : bounds.min.y,
                        i & 4 ? bounds.max.z : bounds.min.z};
    if (!transform) return;
    carom_mat m = carom_mat_from(transform->rotation, transform->scale);
    for (int i = 0; i < 8; i++)
        corners[i] = carom_add(carom_mat_apply(&m, corners[i]), transform->position);
}

carom_bounds carom_bounds_transformed(carom_bounds bounds, const carom_transform *transform) {
    carom_vec corners[8];
    carom_bounds_corners(bounds, transform, corners);
    carom_bounds box = {corners[0], corners[0]};
    for (int i = 1; i < 8; i++)
        box = carom_bounds_union(box, (carom_bounds){corners[i], corners[i]});
    return box;
}

bool carom_bounds_overlap(carom_bounds a, carom_bounds b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

bool carom_bounds_contain(carom_bounds bounds, carom_vec point) {
    return carom_bounds_contain_xz(bounds, point) && bounds.min.y < point.y &&
           point.y < bounds.max.y;
}

bool carom_bounds_contain_xz(carom_bounds bounds, carom_vec point) {
    return bounds.min.x < point.x && point.x < bounds.max.x && bounds.min.z < point.z &&
           point.z < bounds.max.z;
}
