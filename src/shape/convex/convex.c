// Measures of a single convex piece.
#include "shape/convex/core.h"

static carom_vec hull_support(const carom_convex *piece, carom_vec direction) {
    const carom_hull *hull = piece->hull;
    carom_vec local = carom_mat_apply_transposed(&piece->axes, direction);
    size_t best = 0;
    double furthest = -INFINITY;
    for (size_t i = 0; i < hull->vertex_count; i++) {
        double along = carom_dot(hull->vertices[i], local);
        if (along <= furthest) continue;
        furthest = along;
        best = i;
    }
    return carom_mat_apply(&piece->axes, hull->vertices[best]);
}

carom_vec carom_core_support(const carom_convex *piece, carom_vec direction) {
    const carom_mat *axes = &piece->axes;
    if (piece->core == CAROM_CORE_POINT) return CAROM_VEC_ZERO;
    if (piece->core == CAROM_CORE_HULL) return hull_support(piece, direction);
    if (piece->core == CAROM_CORE_SEGMENT)
        return carom_times_sign(axes->y, carom_dot(axes->y, direction));
    carom_vec along = carom_mat_apply_transposed(axes, direction);
    if (piece->core == CAROM_CORE_BOX)
        return carom_mat_apply(
            axes, (carom_vec){along.x < 0 ? -1 : 1, along.y < 0 ? -1 : 1, along.z < 0 ? -1 : 1});
    if (along.x >= along.y && along.x >= along.z) return axes->x;
    return along.y >= along.z ? axes->y : axes->z;
}

double carom_convex_extent(const carom_convex *piece, carom_vec direction) {
    return carom_dot(piece->center, direction) + carom_core_reach(piece, direction) + piece->radius;
}

static carom_bounds core_bounds(const carom_convex *piece) {
    const carom_mat *axes = &piece->axes;
    if (piece->core == CAROM_CORE_TRIANGLE) return carom_triangle_bounds(axes);
    if (piece->core == CAROM_CORE_HULL) {
        carom_bounds box = {carom_splat(INFINITY), carom_splat(-INFINITY)};
        for (size_t i = 0; i < piece->hull->vertex_count; i++) {
            carom_vec vertex = carom_mat_apply(axes, piece->hull->vertices[i]);
            box = carom_bounds_union(box, (carom_bounds){vertex, vertex});
        }
        return box;
    }
    carom_vec half = CAROM_VEC_ZERO;
    if (piece->core == CAROM_CORE_SEGMENT) half = carom_vec_abs(axes->y);
    if (piece->core == CAROM_CORE_BOX) half = carom_half_size(axes);
    return (carom_bounds){carom_negate(half), half};
}

carom_bounds carom_convex_bounds(const carom_convex *piece) {
    return carom_bounds_moved(carom_bounds_grown(core_bounds(piece), piece->radius), piece->center);
}

/// A triangle of the hull, relative to `origin`.
static carom_mat hull_triangle(const carom_hull *hull, size_t triangle, carom_vec origin) {
    const uint32_t *corner = &hull->triangles[3 * triangle];
    return (carom_mat){carom_sub(hull->vertices[corner[0]], origin),
                       carom_sub(hull->vertices[corner[1]], origin),
                       carom_sub(hull->vertices[corner[2]], origin)};
}

/// The centre of the volume, which unlike the mean vertex is never crowded against a face.
static carom_vec hull_middle(const carom_hull *hull) {
    carom_vec first = hull->vertices[0];
    carom_vec sum = CAROM_VEC_ZERO;
    double total = 0;
    for (size_t i = 0; i < hull->triangle_count; i++) {
        carom_mat t = hull_triangle(hull, i, first);
        double volume = fabs(carom_dot(t.x, carom_cross(t.y, t.z)));
        sum = carom_add_scaled(sum, carom_add(carom_add(t.x, t.y), t.z), volume);
        total += 4 * volume;
    }
    if (total > 0) return carom_add_scaled(first, sum, 1 / total);
    for (size_t i = 0; i < hull->vertex_count; i++)
        sum = carom_add(sum, carom_sub(hull->vertices[i], first));
    return carom_add_scaled(first, sum, 1 / (double)hull->vertex_count);
}

carom_vec carom_convex_middle(const carom_convex *piece) {
    if (piece->core != CAROM_CORE_HULL && piece->core != CAROM_CORE_TRIANGLE) return piece->center;
    carom_vec local =
        piece->core == CAROM_CORE_HULL ? hull_middle(piece->hull) : carom_splat(1.0 / 3);
    return carom_add(piece->center, carom_mat_apply(&piece->axes, local));
}

static double hull_inradius(const carom_convex *piece) {
    carom_vec middle = hull_middle(piece->hull);
    double least = INFINITY;
    for (size_t i = 0; i < piece->hull->triangle_count; i++) {
        carom_mat t = hull_triangle(piece->hull, i, middle);
        t = (carom_mat){carom_mat_apply(&piece->axes, t.x), carom_mat_apply(&piece->axes, t.y),
                        carom_mat_apply(&piece->axes, t.z)};
        carom_vec normal = carom_triangle_normal(&t);
        double height = carom_dot(normal, t.x);
        if (carom_square(normal) > 0)
            least = carom_least(least, height * height / carom_square(normal));
    }
    return least < INFINITY ? sqrt(least) : 0;
}

static double box_inradius(const carom_mat *axes) {
    carom_mat faces = carom_cofactors(axes);
    double widest =
        carom_most(carom_most(carom_square(faces.x), carom_square(faces.y)), carom_square(faces.z));
    return widest > 0 ? fabs(carom_dot(axes->x, faces.x)) / sqrt(widest) : 0;
}

double carom_convex_inradius(const carom_convex *piece) {
    if (piece->core == CAROM_CORE_BOX) return piece->radius + box_inradius(&piece->axes);
    if (piece->core == CAROM_CORE_HULL) return piece->radius + hull_inradius(piece);
    return piece->radius;
}

size_t carom_convex_face_count(const carom_convex *piece) {
    if (piece->core == CAROM_CORE_HULL) return piece->hull->face_count;
    if (piece->core == CAROM_CORE_BOX) return 6;
    return piece->core == CAROM_CORE_TRIANGLE ? 2 : 0;
}

carom_vec carom_convex_face_normal(const carom_convex *piece, size_t face) {
    const carom_mat *axes = &piece->axes;
    if (piece->core == CAROM_CORE_HULL) {
        carom_mat faces = carom_cofactors(axes);
        carom_vec normal = carom_mat_apply(&faces, piece->hull->normals[face]);
        return carom_times_sign(carom_normalized(normal), carom_dot(axes->x, faces.x));
    }
    double side = face % 2 == 0 ? 1 : -1;
    if (piece->core == CAROM_CORE_TRIANGLE)
        return carom_times_sign(carom_normalized(carom_triangle_normal(axes)), side);
    const carom_vec axis[3] = {axes->x, axes->y, axes->z};
    size_t i = face / 2;
    carom_vec normal = carom_normalized(carom_true_cross(axis[(i + 1) % 3], axis[(i + 2) % 3]));
    return carom_times_sign(normal, carom_dot(normal, axis[i % 3]) < 0 ? -side : side);
}

unsigned carom_box_faces_near(const carom_convex *box, carom_vec point, double margin) {
    const carom_vec axis[3] = {box->axes.x, box->axes.y, box->axes.z};
    carom_vec offset = carom_sub(point, box->center);
    unsigned faces = 0;
    for (int i = 0; i < 3; i++) {
        carom_vec normal = carom_cross(axis[(i + 1) % 3], axis[(i + 2) % 3]);
        double half = carom_dot(normal, axis[i]), height = carom_dot(normal, offset);
        double inner = fabs(half) - margin * (fabs(normal.x) + fabs(normal.y) + fabs(normal.z));
        if (half < 0) height = -height;
        faces |= (unsigned)((height >= inner || inner <= 0) | (-height >= inner || inner <= 0) << 1)
                 << 2 * i;
    }
    return faces;
}

carom_vec carom_convex_nearest_face(const carom_convex *piece, carom_vec direction) {
    carom_vec best = CAROM_VEC_ZERO;
    double nearest = -INFINITY;
    for (size_t face = 0; face < carom_convex_face_count(piece); face++) {
        carom_vec normal = carom_convex_face_normal(piece, face);
        if (carom_is_zero(normal) || carom_dot(normal, direction) <= nearest) continue;
        nearest = carom_dot(normal, direction);
        best = normal;
    }
    return best;
}

carom_vec carom_perpendicular(carom_vec v) {
    const carom_vec up = {0, 1, 0};
    if (carom_square(v) < DBL_MIN) return up;
    bool steep = fabs(v.y) > carom_most(fabs(v.x), fabs(v.z));
    return carom_normalized(carom_across(steep ? (carom_vec){1, 0, 0} : up, v));
}
