// The search that both the box and the capsule are fitted by: for the direction that costs least.
#pragma once
#include "base/error.h"
#include "carom/shape.h"
#include "math/hull.h"
#include "math/linear.h"

#define CAROM_ENVELOPE_MOST 256

/// Few enough points to try thousands of directions on, with nearly the hull of all.
typedef struct {
    carom_vec origin; ///< The hull's points are relative to this.
    carom_hull hull;  ///< Of at most CAROM_ENVELOPE_MOST vertices.
    double size;      ///< Across its bounds.
} carom_envelope;

typedef double (*carom_axis_cost)(const carom_envelope *envelope, carom_vec axis);

/// False when out of memory. Free its `hull`.
bool carom_envelope_of(const carom_vec *points, size_t count, carom_envelope *envelope);
/// Tries the `hints`, the envelope's normals and directions all round, and improves on the best
/// few. Of axes that cost the same, the earliest wins.
carom_vec carom_axis_search(const carom_envelope *envelope, carom_axis_cost cost,
                            const carom_vec *hints, size_t hint_count);
/// Right-handed unit axes, with `y` the unit vector given.
carom_mat carom_axes_round(carom_vec y);

// Volumes fitted to points, which are in range and not none. Each holds every point, and is the
// same on every machine. The caller gets a reference to the part's shape.
/// Never larger than the axis-aligned box. It is that box, unmoved, unless turning clearly helps.
carom_status carom_fit_box(const carom_vec *points, size_t count, carom_part *part,
                           carom_error *error);
/// Never larger than the smallest sphere.
carom_status carom_fit_capsule(const carom_vec *points, size_t count, carom_part *part,
                               carom_error *error);
