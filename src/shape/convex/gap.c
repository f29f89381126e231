// The gap between two convex pieces: closed forms first, then separating axes, then a search.
//
// Each closed form builds its normal from the nearest feature, inside that feature's cone of
// normals, so rounding in a tiny gap cannot tilt it into a large neighbouring face.
#include "shape/convex/core.h"

static double beyond(double excess, double side) {
    return excess > CAROM_FLUSH ? copysign(excess, side) : 0;
}

/// Between axis-aligned boxes: `a` centred at `offset`, and `b` at the origin.
static carom_gap aligned_gap(carom_vec offset, carom_vec half_a, carom_vec half_b) {
    carom_vec excess = carom_sub(carom_vec_abs(offset), carom_add(half_a, half_b));
    carom_vec apart = {beyond(excess.x, offset.x), beyond(excess.y, offset.y),
                       beyond(excess.z, offset.z)};
    carom_gap gap = {.distance = carom_length(apart)};
    if (gap.distance > 0) {
        gap.normal = carom_normalized(apart);
    } else if (excess.y >= carom_most(excess.x, excess.z) - CAROM_FLUSH) { // Floors win ties.
        gap.distance = excess.y;
        gap.normal.y = offset.y < 0 ? -1 : 1;
    } else if (excess.x >= excess.z) {
        gap.distance = excess.x;
        gap.normal.x = offset.x < 0 ? -1 : 1;
    } else {
        gap.distance = excess.z;
        gap.normal.z = offset.z < 0 ? -1 : 1;
    }
    carom_bounds shared = {carom_vec_most(carom_sub(offset, half_a), carom_negate(half_b)),
                           carom_vec_least(carom_add(offset, half_a), half_b)};
    carom_vec middle = carom_bounds_center(shared);
    gap.point_b = (carom_vec){gap.normal.x != 0 ? copysign(half_b.x, gap.normal.x) : middle.x,
                              gap.normal.y != 0 ? copysign(half_b.y, gap.normal.y) : middle.y,
                              gap.normal.z != 0 ? copysign(half_b.z, gap.normal.z) : middle.z};
    return gap;
}

/// A gap whose points are still to be found.
static inline carom_gap heading(double distance, carom_vec normal) {
    return (carom_gap){distance, normal, CAROM_VEC_ZERO, CAROM_VEC_ZERO};
}

static carom_gap point_to_segment(carom_vec point, carom_vec start, carom_vec end) {
    carom_vec edge = carom_sub(end, start);
    carom_vec apart = carom_sub(point, start);
    if (carom_dot(apart, edge) > 0) {
        carom_vec past = carom_sub(point, end);
        apart = carom_dot(past, edge) >= 0 ? past : carom_across(apart, edge);
    }
    double distance = carom_length(apart);
    if (distance <= CAROM_FLUSH) return heading(0, carom_perpendicular(edge));
    return heading(distance, carom_scale(apart, 1 / distance));
}

/// The way to a point from the nearest of a triangle, within its plane.
static carom_vec aside_of(carom_vec point, const carom_mat *corners, carom_vec normal) {
    const carom_vec loop[4] = {corners->x, corners->y, corners->z, corners->x};
    carom_vec aside = CAROM_VEC_ZERO;
    for (int i = 0; i < 3; i++) {
        carom_vec edge = carom_sub(loop[i + 1], loop[i]);
        carom_vec outward = carom_cross(edge, normal);
        carom_vec apart = carom_sub(point, loop[i]);
        double outside = carom_dot(apart, outward);
        if (outside <= 0) continue;
        if (carom_dot(apart, edge) > 0) {
            apart = carom_sub(point, loop[i + 1]);
            if (carom_dot(apart, edge) < 0)
                return carom_scale(outward, outside / carom_square(edge));
        }
        apart = carom_add_scaled(apart, normal, -carom_dot(apart, normal));
        if (carom_is_zero(aside) || carom_square(apart) < carom_square(aside)) aside = apart;
    }
    return aside;
}

/// False for a sliver, whose long edges are too alike to say which side of them a point is.
static inline bool plane_of(const carom_mat *corners, carom_vec *normal) {
    const double sliver = 1e-3; // Width over length.
    carom_vec cross = carom_triangle_normal(corners);
    double area = carom_length(cross);
    if (area <= sliver * carom_most(carom_square(carom_sub(corners->y, corners->x)),
                                    carom_square(carom_sub(corners->z, corners->x))))
        return false;
    *normal = (carom_vec){cross.x / area, cross.y / area, cross.z / area};
    return true;
}

static inline carom_gap point_to_triangle(carom_vec point, const carom_mat *corners,
                                          carom_vec normal) {
    carom_vec aside = aside_of(point, corners, normal);
    double height = carom_dot(carom_sub(point, corners->x), normal);
    if (carom_square(aside) <= CAROM_FLUSH * CAROM_FLUSH)
        return heading(fabs(height), carom_times_sign(normal, height));
    carom_vec apart = carom_add_scaled(aside, normal, height);
    double distance = carom_length(apart);
    return heading(distance, carom_scale(apart, 1 / distance));
}

/// False if the box is skew or flat.
static bool point_to_box(carom_vec point, const carom_mat *axes, carom_gap *gap) {
    carom_vec half = {carom_length(axes->x), carom_length(axes->y), carom_length(axes->z)};
    if (half.x == 0 || half.y == 0 || half.z == 0) return false;
    carom_mat unit = {carom_scale(axes->x, 1 / half.x), carom_scale(axes->y, 1 / half.y),
                      carom_scale(axes->z, 1 / half.z)};
    carom_vec skew = {carom_dot(unit.x, unit.y), carom_dot(unit.y, unit.z),
                      carom_dot(unit.z, unit.x)};
    if (carom_largest(skew) > 2 * CAROM_ROUNDING) return false;
    *gap = aligned_gap(carom_mat_apply_transposed(&unit, point), CAROM_VEC_ZERO, half);
    gap->normal = carom_mat_apply(&unit, gap->normal);
    return true;
}

/// Finds the points of a gap that is from the point `offset` away from the centre of `a`.
static inline void place(const carom_convex *a, carom_vec offset, carom_gap *gap) {
    gap->point_a = carom_add(a->center, offset);
    gap->point_b = carom_add_scaled(gap->point_a, gap->normal, -gap->distance);
}

/// From the point `offset` away from the centre of `a`, to a segment or box.
static bool point_gap(const carom_convex *a, carom_vec offset, const carom_convex *b,
                      carom_gap *gap) {
    carom_vec point = carom_add(carom_sub(a->center, b->center), offset);
    if (b->core == CAROM_CORE_SEGMENT)
        *gap = point_to_segment(point, carom_negate(b->axes.y), b->axes.y);
    else if (!point_to_box(point, &b->axes, gap))
        return false;
    place(a, offset, gap);
    return true;
}

static bool is_level(carom_vec half, carom_vec normal) {
    return fabs(carom_dot(half, normal)) <= CAROM_ROUNDING * carom_largest(half);
}

/// A point of a segment is its nearest if the segment goes no lower along that point's normal.
/// Tries the middle, and then the end that slopes toward `b`.
static bool segment_gap(const carom_convex *a, const carom_convex *b, carom_gap *gap) {
    if (!point_gap(a, CAROM_VEC_ZERO, b, gap)) return false;
    if (is_level(a->axes.y, gap->normal)) return true;
    carom_vec end = carom_times_sign(a->axes.y, -carom_dot(a->axes.y, gap->normal));
    return point_gap(a, end, b, gap) && carom_dot(end, gap->normal) <= 0;
}

/// From a point or segment. It starts with the point that is nearest the plane, which on open
/// ground is the answer.
static inline bool triangle_gap(const carom_convex *a, const carom_convex *b, carom_gap *gap) {
    carom_vec normal;
    if (!plane_of(&b->axes, &normal)) return false;
    carom_vec middle = carom_sub(a->center, b->center);
    carom_vec half = a->core == CAROM_CORE_SEGMENT ? a->axes.y : CAROM_VEC_ZERO;
    double rise = carom_dot(carom_sub(middle, b->axes.x), normal) * carom_dot(half, normal);
    double along = is_level(half, normal) ? 0 : -copysign(1, rise);
    for (int attempt = 0; attempt < 2; attempt++) {
        carom_vec offset = carom_scale(half, along);
        *gap = point_to_triangle(carom_add(middle, offset), &b->axes, normal);
        double slope = carom_dot(half, gap->normal);
        if (along * slope < 0 || is_level(half, gap->normal)) {
            place(a, offset, gap);
            return true;
        }
        along = -copysign(1, slope);
    }
    return false;
}

/// The core of `a` is no later in `carom_core` than that of `b`.
static carom_gap core_gap(const carom_convex *a, const carom_convex *b) {
    if (b->core == CAROM_CORE_HULL) return carom_core_gap_by_gjk(a, b);
    carom_vec half_a;
    carom_vec half_b;
    carom_gap gap;
    if (carom_aligned_half_size(b, &half_b) && carom_aligned_half_size(a, &half_a)) {
        gap = aligned_gap(carom_sub(a->center, b->center), half_a, half_b);
        gap.point_b = carom_add(gap.point_b, b->center);
        gap.point_a = carom_add_scaled(gap.point_b, gap.normal, gap.distance);
        return gap;
    }
    if (b->core != CAROM_CORE_TRIANGLE) {
        if (a->core == CAROM_CORE_POINT && point_gap(a, CAROM_VEC_ZERO, b, &gap)) return gap;
        if (a->core == CAROM_CORE_SEGMENT && segment_gap(a, b, &gap)) return gap;
    }
    return carom_core_gap_by_sat(a, b, &gap) ? gap : carom_core_gap_by_gjk(a, b);
}

/// Grows the gap between two cores by their radii.
static inline carom_gap with_radii(const carom_convex *a, const carom_convex *b, carom_gap gap) {
    return (carom_gap){gap.distance - (a->radius + b->radius),
                       carom_add(gap.normal, CAROM_VEC_ZERO), // Turns -0 into 0.
                       carom_add_scaled(gap.point_a, gap.normal, -a->radius),
                       carom_add_scaled(gap.point_b, gap.normal, b->radius)};
}

static carom_gap ordered_gap(const carom_convex *a, const carom_convex *b) {
    carom_gap gap;
    if (a->core <= CAROM_CORE_SEGMENT && b->core == CAROM_CORE_TRIANGLE && triangle_gap(a, b, &gap))
        return with_radii(a, b, gap);
    return with_radii(a, b, core_gap(a, b));
}

carom_gap carom_convex_gap(const carom_convex *a, const carom_convex *b) {
    if (a->core == CAROM_CORE_POINT && b->core == CAROM_CORE_POINT) {
        carom_vec apart = carom_sub(a->center, b->center);
        double distance = carom_length(apart);
        if (distance > CAROM_PRECISION)
            return with_radii(
                a, b,
                (carom_gap){distance, carom_scale(apart, 1 / distance), a->center, b->center});
    }
    if (a->core <= b->core) return ordered_gap(a, b);
    return carom_gap_reversed(ordered_gap(b, a));
}
