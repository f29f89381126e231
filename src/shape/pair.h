// Questions about two whole shapes, of any kinds. Points are in world space. No answer depends on
// the order in which a tree reports: ties go to the lowest part, then the lowest triangle, or
// between two surfaces by a fixed order of their own.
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

/// The same for any two sweeps, in fractions of `seconds`, with each `point` where it is at its own
/// moment. The ends agree with `carom_pair_overlaps` of the shapes as given and as
/// `carom_placed_after` leaves them. Between the ends, an overlap or a parting that is never as
/// much as CAROM_INTERVAL_TOLERANCE may be overlooked, but not a passage through anything.
bool carom_pair_intervals_swept(const carom_allocator *allocator, const carom_placed *a,
                                const carom_sweep *sweep_a, const carom_placed *b,
                                const carom_sweep *sweep_b, double seconds,
                                carom_intervals *intervals);

/// The gap between the nearest two pieces, or the deepest two. A piece that is buried in a
/// heightfield or a volume is as deep as it lies along the shortest way out for its middle.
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
