// The one interval of a path over which two convex pieces meet. Each function sets the `enter`,
// `leave` and `point` of its interval, and returns false if there is none.
#pragma once
#include "shape/convex/convex.h"

/// An interval of a path over which two shapes overlap.
typedef struct {
    double enter, leave;     ///< Fractions of the path. Equal where a surface is only crossed.
    bool open_at_start;      ///< They overlap before moving; `enter` is then 0.
    bool open_at_end;        ///< They overlap after moving; `leave` is then 1.
    carom_vec point;         ///< Where they meet at `enter`, with `b` still unless it has a sweep.
    uint32_t part_a, part_b; ///< The parts that meet there, or CAROM_NO_INDEX.
} carom_interval;

/// Over which the gap is under `level`, as `a` moves by `delta`.
bool carom_convex_interval(const carom_convex *a, carom_vec delta, const carom_convex *b,
                           double level, carom_interval *interval);

/// A face normal of either piece along which the two are too thin to overlap, or zero.
carom_vec carom_convex_flat_normal(const carom_convex *a, const carom_convex *b);

/// The moment at which pieces too flat ever to overlap pass through each other. The path that
/// arrives at the surface from clear of it has the crossing, and one that starts on it has none.
bool carom_convex_crossing(const carom_convex *a, carom_vec delta, const carom_convex *b,
                           carom_interval *interval);
