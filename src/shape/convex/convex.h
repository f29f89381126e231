// Convex pieces, and the two questions that all collision comes down to: how far apart are two of
// them, and when does one reach the other? A piece is a core, grown by a radius.
//
// Pieces are given relative to an origin near them, which the caller picks, so that accuracy is
// the same all over the world. Nothing here allocates or keeps state.
#pragma once
#include "math/hull.h"
#include "math/linear.h"

typedef enum {
    CAROM_CORE_POINT,    ///< `center`.
    CAROM_CORE_SEGMENT,  ///< `center` plus or minus `axes.y`.
    CAROM_CORE_TRIANGLE, ///< `center` plus each of `axes.x`, `axes.y` and `axes.z`.
    CAROM_CORE_BOX,      ///< `center` plus or minus each of `axes`, which may be skew or zero.
    CAROM_CORE_HULL,     ///< `center` plus each vertex of `hull`, mapped by `axes`.
} carom_core;

/// To move a piece, add to its `center`. To pad one, add to its `radius`.
typedef struct {
    carom_core core;
    double radius;
    carom_vec center;
    carom_mat axes;
    const carom_hull *hull;
    uint32_t part, triangle; ///< Where in its shape it is from, or CAROM_NO_INDEX.
} carom_convex;

typedef struct {
    double distance;  ///< Negative: the least distance that would part them.
    carom_vec normal; ///< Of unit length even when they touch: the way that parts `a` from `b`.
    carom_vec point_a, point_b; ///< The nearest, or deepest, point of each.
} carom_gap;

/// The greatest value of `dot(p, direction)` over the piece, for a `direction` of unit length.
double carom_convex_extent(const carom_convex *piece, carom_vec direction);
carom_bounds carom_convex_bounds(const carom_convex *piece);
/// The radius of a ball that fits inside the piece: the largest, or for a hull a fair share of it.
double carom_convex_inradius(const carom_convex *piece);

/// 6 for a box, 2 for a triangle, none for a point or segment.
size_t carom_convex_face_count(const carom_convex *piece);
/// At least the face whose normal is nearest to `direction`, and each with a cosine to it of
/// CAROM_NEAR_FACE or more. For a hull that is scaled evenly, those are few.
carom_shortlist carom_convex_faces_near(const carom_convex *piece, carom_vec direction);
/// At least the faces whose planes pass within `margin` of a point of the piece's surface. For a
/// hull that is large beside the margin, those are few.
carom_shortlist carom_convex_faces_at(const carom_convex *piece, carom_vec point, double margin);
/// Outward and of unit length, even if the piece is mirrored; zero if the face has no area.
carom_vec carom_convex_face_normal(const carom_convex *piece, size_t face);
/// A bit for each face of a box whose plane `point` may be outside of, or within `margin` of.
unsigned carom_box_faces_near(const carom_convex *box, carom_vec point, double margin);

/// Exact to CAROM_PRECISION, and `normal` really parts them: their extents along it are
/// `distance` apart, to the same precision. Where flat sides meet, the points lie within both.
carom_gap carom_convex_gap(const carom_convex *a, const carom_convex *b);

/// The first fraction, from 0 to `limit`, at which `a` moving by `delta` comes within `gap` (at
/// least 0) of `b`, or INFINITY. It is never late, and never early by more than CAROM_PRECISION of
/// gap. If they start that near, it is 0 when `a` heads nearer and INFINITY when it does not.
double carom_convex_cast(const carom_convex *a, carom_vec delta, const carom_convex *b, double gap,
                         double limit);
