// Questions about two whole shapes. At most one of the two may be a `surface`. Points are in world
// space. No answer depends on the order in which a tree reports: ties go to the lowest part, then
// the lowest triangle.
#pragma once
#include "base/memory.h"
#include "shape/convex/interval.h"
#include "shape/kinds/swept.h"

typedef CAROM_ARRAY(carom_interval) carom_intervals;

/// Where a ray or a swept shape first meets another.
typedef struct {
    double fraction;
    carom_vec point, normal; ///< On the shape that was met, and pointing out of it.
    uint32_t part, triangle;
    bool inside; ///< It started inside: `fraction` is 0 and `normal` opposes the cast.
} carom_impact;

/// Whether they are deeper in each other than CAROM_OVERLAP_DEPTH.
bool carom_pair_overlaps(const carom_placed *a, const carom_placed *b);

/// Replaces `intervals` with those, in order and apart from each other, over which `a`
/// overlaps `b` as it moves by `delta`, which may be zero. Passing from one piece to a flush one
/// is one interval. Passing through a surface is an interval even for a point, exactly once even if
/// one path ends on the surface and the next starts there. False when out of memory.
bool carom_pair_intervals(const carom_allocator *allocator, const carom_placed *a, carom_vec delta,
                          const carom_placed *b, carom_intervals *intervals);

/// The gap between the nearest two pieces, or the deepest two.
carom_gap carom_pair_gap(const carom_placed *a, const carom_placed *b);

/// Whether a solid part of the shape holds the world-space point strictly. The seam between two
/// flush parts is inside.
bool carom_placed_holds(const carom_placed *placed, carom_vec point);

/// Sweeps the convex `a` by up to `limit` times `delta`. One that starts touching hits only if it
/// heads in, and sliding along flush faces, or past an edge that stands out by under CAROM_SEAM,
/// hits nothing.
bool carom_pair_sweep(const carom_placed *a, carom_vec delta, const carom_placed *b, double limit,
                      carom_impact *impact);

/// As `carom_pair_sweep`, for a ray. No ray slips between triangles that share an edge or vertex.
bool carom_placed_raycast(const carom_placed *placed, carom_vec from, carom_vec delta, double limit,
                          carom_impact *impact);
