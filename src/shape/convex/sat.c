// The gap between two simple cores by separating axes: their face normals, and the cross products
// of their edges. The best axis counts only if the features that it picks out lie over each other.
#include "shape/convex/core.h"
#include <string.h>

/// Cores this far apart along a face leave the search no flush features to stumble on.
#define WELL_APART 1e-3

enum { MOST_CORNERS = 8 }; ///< Of one quadrilateral cut by another.

typedef struct {
    carom_vec items[3];
    int count;
} directions;

/// A vertex, an edge or a convex face.
typedef struct {
    carom_vec corners[MOST_CORNERS];
    int count;
} feature;

/// How far a core goes each way along an axis, from its piece's `center`.
typedef struct {
    double low, high;
} shadow;

static inline directions edges_of(const carom_convex *piece) {
    const carom_mat *m = &piece->axes;
    if (piece->core == CAROM_CORE_TRIANGLE)
        return (directions){{carom_sub(m->y, m->x), carom_sub(m->z, m->y), carom_sub(m->x, m->z)},
                            3};
    if (piece->core == CAROM_CORE_BOX) return (directions){{m->x, m->y, m->z}, 3};
    return (directions){{m->y, m->y, m->y}, piece->core == CAROM_CORE_SEGMENT};
}

static inline shadow shadow_on(const carom_convex *piece, carom_vec axis) {
    if (piece->core != CAROM_CORE_TRIANGLE) {
        double reach = carom_core_reach(piece, axis);
        return (shadow){-reach, reach};
    }
    carom_vec along = carom_mat_apply_transposed(&piece->axes, axis);
    return (shadow){carom_smallest_part(along), carom_greatest_part(along)};
}

/// Takes the axis, either way round, if it is clearly better. So the earlier axis wins a tie.
static inline void try_axis(const carom_convex *a, const carom_convex *b, carom_vec u, carom_vec v,
                            carom_gap *best) {
    carom_vec axis = carom_true_cross(u, v);
    double square = carom_square(axis);
    if (square < DBL_MIN) return;
    double offset = carom_dot(carom_sub(a->center, b->center), axis);
    shadow of_a = shadow_on(a, axis);
    shadow of_b = shadow_on(b, axis);
    double forward = offset + of_a.low - of_b.high;
    double backward = of_b.low - of_a.high - offset;
    double separation = carom_most(forward, backward);
    double needed = best->distance + CAROM_FLUSH / 4;
    if (separation * fabs(separation) <= needed * fabs(needed) * square) return;
    double length = sqrt(square);
    best->distance = separation / length;
    length = forward < backward ? -length : length;
    best->normal = (carom_vec){axis.x / length, axis.y / length, axis.z / length};
}

static void try_faces(const carom_convex *a, const carom_convex *b, const carom_convex *owner,
                      carom_gap *best) {
    directions edges = edges_of(owner);
    if (edges.count < 3) return;
    int faces = owner->core == CAROM_CORE_BOX ? 3 : 1;
    for (int i = 0; i < faces; i++) try_axis(a, b, edges.items[(i + 2) % 3], edges.items[i], best);
}

/// The feature that is furthest along `direction`. It has no corners if the box is too flat to say.
static void furthest_feature(const carom_convex *piece, carom_vec direction, feature *found) {
    const double level = CAROM_FLUSH / 4;
    found->count = 0;
    if (piece->core == CAROM_CORE_TRIANGLE) {
        const carom_vec corners[3] = {piece->axes.x, piece->axes.y, piece->axes.z};
        double reach = carom_core_reach(piece, direction);
        for (int i = 0; i < 3; i++)
            if (carom_dot(corners[i], direction) >= reach - level)
                found->corners[found->count++] = carom_add(piece->center, corners[i]);
        return;
    }
    directions edges = edges_of(piece);
    carom_vec flat[2] = {CAROM_VEC_ZERO, CAROM_VEC_ZERO};
    int flat_count = 0;
    carom_vec middle = piece->center;
    for (int i = 0; i < edges.count; i++) {
        double along = carom_dot(edges.items[i], direction);
        if (fabs(along) > level) {
            middle = carom_add_scaled(middle, edges.items[i], copysign(1, along));
        } else if (!carom_is_zero(edges.items[i])) {
            if (flat_count == 2) return;
            flat[flat_count++] = edges.items[i];
        }
    }
    found->count = 1 << flat_count;
    found->corners[0] = carom_sub(carom_sub(middle, flat[0]), flat[1]);
    found->corners[1] = carom_sub(carom_add(middle, flat[0]), flat[1]);
    found->corners[2] = carom_add(carom_add(middle, flat[0]), flat[1]);
    found->corners[3] = carom_add(carom_sub(middle, flat[0]), flat[1]);
}

/// Keeps what is behind the plane.
static void cut(feature *shape, carom_vec on_plane, carom_vec outward) {
    double heights[MOST_CORNERS];
    double highest = 0;
    for (int i = 0; i < shape->count; i++) {
        heights[i] = carom_dot(carom_sub(shape->corners[i], on_plane), outward);
        highest = carom_most(highest, heights[i]);
    }
    if (highest == 0) return;
    carom_vec kept[2 * MOST_CORNERS];
    int count = 0;
    for (int i = 0; i < shape->count; i++) {
        int next = (i + 1) % shape->count;
        if (heights[i] <= 0) kept[count++] = shape->corners[i];
        if (heights[i] * heights[next] < 0 && (shape->count > 2 || i == 0))
            kept[count++] = carom_lerp(shape->corners[i], shape->corners[next],
                                       heights[i] / (heights[i] - heights[next]));
    }
    shape->count = count < MOST_CORNERS ? count : MOST_CORNERS;
    memcpy(shape->corners, kept, (size_t)shape->count * sizeof *kept);
}

/// The middle of the part of `shape` that lies over `face`, as seen along `normal`.
static bool middle_over_face(feature *shape, const feature *face, carom_vec normal,
                             carom_vec *middle) {
    const carom_vec *corners = face->corners;
    carom_mat first_three = {corners[0], corners[1], corners[2]};
    double winding = carom_dot(carom_triangle_normal(&first_three), normal);
    double longest = carom_most(carom_largest(carom_sub(corners[1], corners[0])),
                                carom_largest(carom_sub(corners[2], corners[0])));
    if (fabs(winding) <= CAROM_PRECISION * longest) return false;
    normal = carom_times_sign(normal, winding);
    for (int i = 0; i < face->count; i++) {
        carom_vec edge = carom_sub(corners[(i + 1) % face->count], corners[i]);
        cut(shape, corners[i], carom_cross(edge, normal));
    }
    if (shape->count == 0) return false;
    carom_vec sum = CAROM_VEC_ZERO;
    for (int i = 1; i < shape->count; i++)
        sum = carom_add(sum, carom_sub(shape->corners[i], shape->corners[0]));
    *middle = carom_add_scaled(shape->corners[0], sum, 1.0 / shape->count);
    return true;
}

/// Where along `edge` it passes the line of `other`, as seen along `normal`.
static double passing(const feature *edge, const feature *other, carom_vec normal) {
    carom_vec side = carom_cross(carom_sub(other->corners[1], other->corners[0]), normal);
    double start = carom_dot(carom_sub(edge->corners[0], other->corners[0]), side);
    double end = carom_dot(carom_sub(edge->corners[1], other->corners[0]), side);
    return start != end ? carom_clamp(start / (start - end), 0, 1) : 0;
}

/// Finds points for the gap's normal and distance, which proves them right.
static bool find_points(const carom_convex *a, const carom_convex *b, carom_gap *gap) {
    feature of_a;
    feature of_b;
    furthest_feature(a, carom_negate(gap->normal), &of_a);
    furthest_feature(b, gap->normal, &of_b);
    carom_vec apart = carom_scale(gap->normal, gap->distance);
    if (of_b.count >= 3) {
        if (!middle_over_face(&of_a, &of_b, gap->normal, &gap->point_a)) return false;
        gap->point_b = carom_sub(gap->point_a, apart);
        return true;
    }
    if (of_a.count >= 3) {
        if (!middle_over_face(&of_b, &of_a, gap->normal, &gap->point_b)) return false;
        gap->point_a = carom_add(gap->point_b, apart);
        return true;
    }
    if (of_a.count != 2 || of_b.count != 2) return false;
    gap->point_a = carom_lerp(of_a.corners[0], of_a.corners[1], passing(&of_a, &of_b, gap->normal));
    gap->point_b = carom_lerp(of_b.corners[0], of_b.corners[1], passing(&of_b, &of_a, gap->normal));
    return carom_largest(carom_sub(carom_sub(gap->point_a, gap->point_b), apart)) <= CAROM_FLUSH;
}

static void try_edges(const carom_convex *a, const carom_convex *b, carom_gap *best) {
    directions of_a = edges_of(a);
    directions of_b = edges_of(b);
    for (int i = 0; i < of_a.count; i++)
        for (int j = 0; j < of_b.count; j++) try_axis(a, b, of_a.items[i], of_b.items[j], best);
}

bool carom_core_gap_by_sat(const carom_convex *a, const carom_convex *b, carom_gap *gap) {
    gap->distance = -INFINITY;
    gap->normal = CAROM_VEC_ZERO;
    bool surface_first = a->core == CAROM_CORE_TRIANGLE;
    try_faces(a, b, surface_first ? a : b, gap);
    try_faces(a, b, surface_first ? b : a, gap);
    double by_faces = gap->distance;
    if (by_faces >= -CAROM_FLUSH && find_points(a, b, gap)) return true;
    if (by_faces > WELL_APART && a->core != CAROM_CORE_SEGMENT) return false;
    try_edges(a, b, gap);
    if (gap->distance == by_faces && by_faces >= -CAROM_FLUSH) return false;
    return gap->distance > -INFINITY && find_points(a, b, gap);
}

bool carom_convex_nearer(const carom_convex *a, const carom_convex *b, double level) {
    level += a->radius + b->radius;
    if (a->core == CAROM_CORE_HULL || b->core == CAROM_CORE_HULL)
        return carom_core_nearer_by_gjk(a, b, level);
    // Only among cores that are in each other is the best axis sure to be the gap.
    if (level >= 0) return carom_convex_gap(a, b).distance + a->radius + b->radius < level;
    carom_gap best;
    best.distance = -INFINITY;
    try_faces(a, b, a, &best);
    if (best.distance < level) try_faces(a, b, b, &best);
    if (best.distance < level) try_edges(a, b, &best);
    return best.distance < level && best.distance > -INFINITY;
}
