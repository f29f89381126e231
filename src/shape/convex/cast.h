// Conservative advancement of one convex piece toward another, in a straight line.
//
// The gap is a convex function of the distance travelled, and its normal gives its slope. So
// Newton's method never oversteps, lands on a flat side in one step, and can prove a miss.
#pragma once
#include "shape/convex/core.h"

typedef struct {
    double fraction; ///< How far `a` has come.
    double start;    ///< The gap before it moved, or INFINITY if that was plainly over the level.
    carom_gap gap;   ///< There.
    carom_vec plane; ///< The normal that the last step was taken against.
} carom_approach;

/// The first fraction at which `a` is within `level` of the plane of the triangle `b`, or INFINITY
/// if it is surely never that near the triangle. Sets `plane` to the normal unless it starts there.
double carom_approach_triangle(const carom_convex *a, carom_vec delta, const carom_convex *b,
                               double level, double limit, carom_vec *plane);

/// Begins at the first fraction at which the gap could be down to `level`, by a test much cheaper
/// than a gap. False if that is past `limit`.
bool carom_approach_begin(const carom_convex *a, carom_vec delta, const carom_convex *b,
                          double level, double limit, carom_approach *approach);

/// Goes on until the gap is down to `level`, which may be negative. False if it stays above that
/// up to `limit`. How far it goes does not depend on `limit` otherwise.
bool carom_approach_advance(const carom_convex *a, carom_vec delta, const carom_convex *b,
                            double level, double limit, carom_approach *approach);
