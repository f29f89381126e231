// Measures of a single convex piece.
#include "shape/convex/core.h"

static carom_vec hull_support(const carom_convex *piece, carom_vec direction) {
    carom_vec local = carom_mat_apply_transposed(&piece->axes, direction);
    return carom_mat_apply(&piece->axes, carom_hull_support(piece->hull, local));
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

static carom_bounds hull_bounds(const carom_convex *piece) {
    carom_bounds box = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    static const carom_vec sides[6] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                       {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    bool mapped = piece->hull->vertex_map.side > 0;
    for (size_t i = 0; i < (mapped ? 6 : piece->hull->vertex_count); i++) {
        carom_vec vertex = mapped ? hull_support(piece, sides[i])
                                  : carom_mat_apply(&piece->axes, piece->hull->vertices[i]);
        box = carom_bounds_union(box, (carom_bounds){vertex, vertex});
    }
    return box;
}

static carom_bounds core_bounds(const carom_convex *piece) {
    const carom_mat *axes = &piece->axes;
    if (piece->core == CAROM_CORE_TRIANGLE) return carom_triangle_bounds(axes);
    if (piece->core == CAROM_CORE_HULL) return hull_bounds(piece);
    carom_vec half = CAROM_VEC_ZERO;
    if (piece->core == CAROM_CORE_SEGMENT) half = carom_vec_abs(axes->y);
    if (piece->core == CAROM_CORE_BOX) half = carom_half_size(axes);
    return (carom_bounds){carom_negate(half), half};
}

carom_bounds carom_convex_bounds(const carom_convex *piece) {
    return carom_bounds_moved(carom_bounds_grown(core_bounds(piece), piece->radius), piece->center);
}

carom_convex carom_convex_coarse(const carom_convex *piece) {
    enum { MOST_VERTICES = 64 };
    if (carom_core_vertex_count(piece) <= MOST_VERTICES) return *piece;
    const carom_mat *axes = &piece->axes;
    carom_vec half = carom_scale(carom_bounds_size(piece->hull->bounds), 0.5);
    carom_convex box = *piece;
    box.core = CAROM_CORE_BOX;
    box.hull = NULL;
    box.center =
        carom_add(piece->center, carom_mat_apply(axes, carom_bounds_center(piece->hull->bounds)));
    box.axes = (carom_mat){carom_scale(axes->x, half.x), carom_scale(axes->y, half.y),
                           carom_scale(axes->z, half.z)};
    return box;
}

carom_vec carom_convex_middle(const carom_convex *piece) {
    if (piece->core != CAROM_CORE_HULL && piece->core != CAROM_CORE_TRIANGLE) return piece->center;
    carom_vec local = piece->core == CAROM_CORE_HULL ? piece->hull->middle : carom_splat(1.0 / 3);
    return carom_add(piece->center, carom_mat_apply(&piece->axes, local));
}

/// Whether the axes only turn, mirror and scale evenly.
static bool keeps_angles(const carom_mat *axes) {
    double square = carom_square(axes->x);
    carom_vec skew = {carom_dot(axes->x, axes->y), carom_dot(axes->y, axes->z),
                      carom_dot(axes->z, axes->x)};
    carom_vec stretch = {0, carom_square(axes->y) - square, carom_square(axes->z) - square};
    return carom_most(carom_largest(skew), carom_largest(stretch)) <= CAROM_SIMILAR * square;
}

static double hull_inradius(const carom_convex *piece) {
    return keeps_angles(&piece->axes) ? piece->hull->inradius * carom_length(piece->axes.x)
                                      : carom_hull_inradius(piece->hull, &piece->axes);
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

carom_shortlist carom_convex_faces_near(const carom_convex *piece, carom_vec direction) {
    size_t count = carom_convex_face_count(piece);
    if (piece->core != CAROM_CORE_HULL || !keeps_angles(&piece->axes))
        return (carom_shortlist){NULL, count};
    return carom_support_map_find(&piece->hull->face_map, count,
                                  carom_mat_apply_transposed(&piece->axes, direction));
}

carom_shortlist carom_convex_faces_at(const carom_convex *piece, carom_vec point, double margin) {
    size_t count = carom_convex_face_count(piece);
    if (piece->core != CAROM_CORE_HULL || piece->hull->plane_map.side == 0)
        return (carom_shortlist){NULL, count};
    carom_mat inverse = carom_mat_inverse(&piece->axes);
    if (!((margin + piece->radius) * carom_most_stretch(&inverse) <=
          CAROM_NEAR_PLANE * piece->hull->inradius))
        return (carom_shortlist){NULL, count};
    carom_vec local = carom_mat_apply(&inverse, carom_sub(point, piece->center));
    return carom_support_map_find(&piece->hull->plane_map, count,
                                  carom_sub(local, piece->hull->middle));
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
    carom_shortlist faces = carom_convex_faces_near(piece, direction);
    for (size_t i = 0; i < faces.count; i++) {
        carom_vec normal = carom_convex_face_normal(piece, carom_shortlist_at(faces, i));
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
