// Vectors, rotations, transforms and bounding volumes. Every result has the same bits on every
// machine: nothing here calls the C maths library but for `sqrt`, which IEEE 754 fixes.
#pragma once
#include "carom/base.h"
#include "carom/vec.h"

CAROM_BEGIN_C

/// A rotation, of unit length.
typedef struct {
    double x, y, z, w;
} carom_quat;

/// Scale applies first, then rotation, then position.
typedef struct {
    carom_vec position;
    carom_quat rotation;
    carom_vec scale;
} carom_transform;

/// An axis-aligned box.
typedef struct {
    carom_vec min, max;
} carom_bounds;

typedef struct {
    carom_vec center;
    double radius;
} carom_sphere;

/// Vertices in the caller's own layout: each starts with x, y and z, `stride` bytes apart.
typedef struct {
    const void *data; ///< Needs no alignment.
    size_t count, stride;
    bool floats; ///< The coordinates are `float`, not `double`.
} carom_points;

#define CAROM_PI 3.14159265358979323846
#define CAROM_QUAT_IDENTITY (CAROM_LITERAL(carom_quat){0, 0, 0, 1})
#define CAROM_TRANSFORM_IDENTITY                                                                   \
    (CAROM_LITERAL(carom_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

// Elementary functions, in radians, with the special values of their C namesakes.
double carom_sin(double x);
double carom_cos(double x);
double carom_tan(double x);
double carom_asin(double x);
double carom_acos(double x);
double carom_atan2(double y, double x);
double carom_exp(double x);
double carom_log(double x);
/// Exact at every multiple of 90 degrees, so that quarter turns leave flush faces flush.
void carom_sin_cos_degrees(double degrees, double *sine, double *cosine);
/// The angle between two vectors, from 0 to 180 degrees; 0 if either is zero.
double carom_angle(carom_vec a, carom_vec b);

/// Turns anticlockwise as seen from the tip of `axis`. A zero axis gives no turn.
carom_quat carom_quat_from_axis(carom_vec axis, double degrees);
/// Turns about Z, then X, then Y.
carom_quat carom_quat_from_euler(carom_vec degrees);
carom_vec carom_quat_to_euler(carom_quat q);
/// Turns -Z to `direction`, with +Y as near to `up` as it can be. A zero direction gives no turn.
carom_quat carom_quat_look(carom_vec direction, carom_vec up);
/// The rotation `b`, then `a`.
carom_quat carom_quat_multiply(carom_quat a, carom_quat b);
carom_quat carom_quat_inverse(carom_quat q);
/// Zero gives no turn. A rotation already of unit length, to rounding, keeps its bits.
carom_quat carom_quat_normalized(carom_quat q);
/// Turns steadily, the shorter way round. `fraction` may be outside 0 to 1.
carom_quat carom_quat_slerp(carom_quat from, carom_quat to, double fraction);
carom_vec carom_quat_rotate(carom_quat q, carom_vec v);

carom_vec carom_transform_point(const carom_transform *transform, carom_vec local);
/// The inverse of `carom_transform_point`. No component of the scale may be zero.
carom_vec carom_transform_to_local(const carom_transform *transform, carom_vec point);

carom_points carom_points_from(const carom_vec *points, size_t count);
carom_vec carom_points_at(carom_points points, size_t index);

/// Fails if there is no point, or one is not finite or is out of range.
carom_status carom_bounds_of(carom_points points, carom_bounds *bounds, carom_error *error);
/// X varies fastest, then Y, then Z. `transform` may be NULL.
void carom_bounds_corners(carom_bounds bounds, const carom_transform *transform,
                          carom_vec corners[8]);
/// The box round the transformed corners.
carom_bounds carom_bounds_transformed(carom_bounds bounds, const carom_transform *transform);
/// Touching counts.
bool carom_bounds_overlap(carom_bounds a, carom_bounds b);
/// A point on a face is outside.
bool carom_bounds_contain(carom_bounds bounds, carom_vec point);
/// As `carom_bounds_contain`, whatever the height.
bool carom_bounds_contain_xz(carom_bounds bounds, carom_vec point);

/// The smallest sphere that holds every point. Fails as `carom_bounds_of` does.
carom_status carom_sphere_of(carom_points points, carom_sphere *sphere, carom_error *error);
/// Touching does not count.
bool carom_spheres_overlap(carom_sphere a, carom_sphere b);

CAROM_END_C
