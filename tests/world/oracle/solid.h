// Convex solids for oracles, measured by trying every axis that could separate two of them. It is
// slow and plain, and shares no code with the core's collision tests.
#pragma once
#include "scene.h"

enum { SOLID_MOST_CORNERS = 16, SOLID_MOST_AXES = 6 };

typedef enum { SOLID_BOX, SOLID_BALL, SOLID_CAPSULE, SOLID_HULL } solid_kind;

/// The hull of the corners, grown by a radius.
typedef struct {
    solid_kind kind;
    int corner_count, face_count, edge_count;
    double radius;
    carom_bounds box;
    /// Directions, of any length. Parallel ones are listed once.
    carom_vec faces[SOLID_MOST_AXES], edges[SOLID_MOST_AXES];
    carom_vec corners[SOLID_MOST_CORNERS];
} solid;

solid solid_box(carom_vec middle, carom_vec half);
/// Along Y. `half` is half the length of its straight part: 0 for a ball.
solid solid_capsule(double radius, double half);
/// Eight-sided, along Y.
solid solid_prism(double radius, double half);
solid solid_tetrahedron(const carom_vec corners[4]);
void solid_set_triangle(solid *s, const carom_vec corners[3]);
/// The same solid, which must not have been placed, as a shape that the scene owns.
carom_shape *solid_shape(scene *s, const solid *from);

/// The transform's scale must be uniform.
void solid_place(solid *placed, const solid *from, const carom_transform *transform);
solid solid_shifted(const solid *from, carom_vec offset);
/// How far its farthest point is from (0, 0, 0).
double solid_reach(const solid *s);
/// The least value of `dot(point, direction)` in it, for a unit direction.
double solid_lowest(const solid *s, carom_vec direction);

/// If negative, exactly the depth. If positive, at most the gap, and exact if either has a radius.
/// It may stop early with any value above `enough`.
double solid_gap(const solid *a, const solid *b, double enough);

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline carom_bounds box_including(carom_bounds box, carom_vec p) {
    return (carom_bounds){
        {lesser(box.min.x, p.x), lesser(box.min.y, p.y), lesser(box.min.z, p.z)},
        {greater(box.max.x, p.x), greater(box.max.y, p.y), greater(box.max.z, p.z)}};
}

static inline carom_bounds box_union(carom_bounds a, carom_bounds b) {
    return box_including(box_including(a, b.min), b.max);
}

static inline carom_bounds box_grown(carom_bounds box, double by) {
    return (carom_bounds){carom_sub(box.min, V(by, by, by)), carom_add(box.max, V(by, by, by))};
}

static inline bool boxes_meet(const carom_bounds *a, const carom_bounds *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.z <= b->max.z &&
           b->min.z <= a->max.z && a->min.y <= b->max.y && b->min.y <= a->max.y;
}
