// Convex pieces on curved paths, and when two of them meet. Times are in seconds on the clock that
// their sweeps share. Nothing here allocates or keeps state.
#pragma once
#include "math/sweep.h"
#include "math/tolerance.h"
#include "shape/convex/convex.h"

/// A piece as it is at time 0. The pivot of its sweep is relative to the same origin as it is.
typedef struct {
    carom_convex piece;
    carom_sweep sweep;
    bool aabb; ///< The real piece is the axis-aligned box round `piece`, so it swells as it turns.
} carom_moving;

/// The real piece at that time.
carom_convex carom_moving_at(const carom_moving *moving, double time);

/// The first time from `from` to `to` at which the gap is down to `gap`, or INFINITY. The gap there
/// is within CAROM_PRECISION of that, and under it by no more than rounding. A dip that is under
/// CAROM_OVERLAP_DEPTH deep may be overlooked. If they start nearer than `gap`, it is `from`.
///
/// `gap` may be negative, but a point and a triangle, say, are never that deep in each other.
double carom_convex_time_of_impact(const carom_moving *a, const carom_moving *b, double gap,
                                   double from, double to);

/// The most by which an interval's gap may stray above its level, and a usual `tolerance`.
#define CAROM_INTERVAL_TOLERANCE (CAROM_SEAM / 5)

/// Times at which two pieces are near. `point` is on `b`, as it is at `enter`.
typedef void (*carom_visit_times)(void *context, double enter, double leave, carom_vec point);

/// Reports, in order, the intervals from `from` to `to` over which the gap is under `level`. A dip
/// that is under `tolerance` deep may be overlooked. Two intervals are one unless the pieces part
/// between them, so a gap that hovers at the level does not flicker.
void carom_moving_intervals(const carom_moving *a, const carom_moving *b, double level,
                            double tolerance, double from, double to, carom_visit_times visit,
                            void *context);

/// As `carom_convex_crossing`, over a time in which they stay very near each other. Returns the
/// time of the crossing, or INFINITY.
double carom_moving_crossing(const carom_moving *a, const carom_moving *b, double from, double to,
                             carom_vec *point);
