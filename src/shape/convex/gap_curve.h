// The gap between two moving pieces as a function of time, and where it crosses a level.
//
// Time is bisected, earlier half first, until the samples at the ends of a step prove that the gap
// keeps to their side of the level all through it. The proofs are of the second order, so a step
// shrinks only as the square root of the clearance, and not at all for motion along a flat side.
#pragma once
#include "shape/convex/motion_bounds.h"

typedef struct {
    carom_moving pieces[2];
    carom_frame frames[2]; ///< That of each piece. An `aabb` has one that does not turn.
    int frame_count;       ///< 1 if they are the same.
    double level;
    double tolerance; ///< A dip that goes less far than this under the level may be overlooked.
} carom_gap_curve;

typedef struct {
    double time;
    carom_gap gap;
    carom_vec normals[2]; ///< The gap's normal as each frame sees it.
} carom_gap_sample;

void carom_gap_curve_init(carom_gap_curve *curve, const carom_moving *a, const carom_moving *b,
                          double level, double tolerance);
carom_gap_sample carom_gap_curve_at(const carom_gap_curve *curve, double time);

/// Finds the first crossing of the level, either way, between two samples, and sets `bracket` to
/// samples just before and just after it. False, with `bracket` left alone, if there is none. A
/// rise of under CAROM_INTERVAL_TOLERANCE above the level may be overlooked.
bool carom_gap_curve_crossing(const carom_gap_curve *curve, const carom_gap_sample *from,
                              const carom_gap_sample *to, carom_gap_sample bracket[2]);
