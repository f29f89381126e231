// The one stretch of a path over which two convex pieces meet. Each function sets the `enter`,
// `leave` and `point` of its span, and returns false if there is none.
#pragma once
#include "shape/pair.h"

/// Over which the gap is under `level`, as `a` moves by `delta`.
bool carom_convex_stretch(const carom_convex *a, carom_vec delta, const carom_convex *b,
                          double level, carom_interval *span);

/// The moment at which pieces too flat ever to overlap pass through each other. The path that
/// arrives at the surface from clear of it has the crossing, and one that starts on it has none.
bool carom_convex_crossing(const carom_convex *a, carom_vec delta, const carom_convex *b,
                           carom_interval *span);
