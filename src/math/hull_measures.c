// What is worked out once for a hull, so that no later question has to visit all of it.
#include "base/memory.h"
#include "math/hull.h"

/// A triangle of the hull, relative to `origin`.
static carom_mat triangle_at(const carom_hull *hull, size_t triangle, carom_vec origin) {
    const uint32_t *corner = &hull->triangles[3 * triangle];
    return (carom_mat){carom_sub(hull->vertices[corner[0]], origin),
                       carom_sub(hull->vertices[corner[1]], origin),
                       carom_sub(hull->vertices[corner[2]], origin)};
}

static carom_vec middle_of(const carom_hull *hull) {
    carom_vec first = hull->vertices[0];
    carom_vec sum = CAROM_VEC_ZERO;
    double total = 0;
    for (size_t i = 0; i < hull->triangle_count; i++) {
        carom_mat t = triangle_at(hull, i, first);
        double volume = fabs(carom_determinant(&t));
        sum = carom_add_scaled(sum, carom_add(carom_add(t.x, t.y), t.z), volume);
        total += 4 * volume;
    }
    if (total > 0) return carom_add_scaled(first, sum, 1 / total);
    for (size_t i = 0; i < hull->vertex_count; i++)
        sum = carom_add(sum, carom_sub(hull->vertices[i], first));
    return carom_add_scaled(first, sum, 1 / (double)hull->vertex_count);
}

double carom_hull_inradius(const carom_hull *hull, const carom_mat *map) {
    double least = INFINITY;
    for (size_t i = 0; i < hull->triangle_count; i++) {
        carom_mat t = triangle_at(hull, i, hull->middle);
        t = carom_mat_product(map, &t);
        carom_vec normal = carom_true_cross(carom_sub(t.y, t.x), carom_sub(t.z, t.x));
        double height = carom_dot(normal, t.x);
        if (carom_square(normal) > 0)
            least = carom_least(least, height * height / carom_square(normal));
    }
    return least < INFINITY ? sqrt(least) : 0;
}

/// Each face has a pole: its normal over its distance from the middle. A point's dot product with
/// that is 1 on the face's plane and less inside, so the planes through a point of the surface are
/// those whose poles are furthest along the way to it.
static bool map_planes(const carom_allocator *allocator, carom_hull *hull) {
    if (hull->face_map.side == 0 ||
        hull->inradius <= 0x1p-20 * carom_largest(carom_bounds_size(hull->bounds)))
        return true;
    carom_vec *poles = carom_allocate(allocator, hull->face_count, sizeof *poles);
    for (size_t i = 0; poles && i < hull->face_count; i++) {
        carom_vec normal = hull->normals[i];
        poles[i] = carom_scale(
            normal,
            1 / carom_dot(carom_sub(carom_hull_support(hull, normal), hull->middle), normal));
    }
    bool whole =
        poles && carom_support_map_build(allocator, poles, hull->face_count,
                                         1.1 * CAROM_NEAR_PLANE / hull->inradius, &hull->plane_map);
    carom_free(allocator, poles);
    return whole;
}

bool carom_hull_measure(const carom_allocator *allocator, carom_hull *hull) {
    hull->bounds = (carom_bounds){hull->vertices[0], hull->vertices[0]};
    for (const carom_vec *v = hull->vertices; v < hull->vertices + hull->vertex_count; v++)
        hull->bounds = carom_bounds_union(hull->bounds, (carom_bounds){*v, *v});
    hull->middle = middle_of(hull);
    hull->inradius = carom_hull_inradius(hull, &CAROM_MAT_IDENTITY);
    return carom_support_map_build(allocator, hull->vertices, hull->vertex_count, 0,
                                   &hull->vertex_map) &&
           carom_support_map_build(allocator, hull->normals, hull->face_count,
                                   1 - CAROM_NEAR_FACE + CAROM_SIMILAR * 16, &hull->face_map) &&
           map_planes(allocator, hull);
}
