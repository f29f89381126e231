// Volumes fitted to points, which are in range and not none. Each holds every point, and is the
// same on every machine. The caller gets a reference to the part's shape.
#pragma once
#include "base/error.h"
#include "carom/shape.h"

/// Never larger than the axis-aligned box. It is that box, unmoved, unless turning clearly helps.
carom_status carom_fit_box(const carom_vec *points, size_t count, carom_part *part,
                           carom_error *error);
/// Never larger than the smallest sphere.
carom_status carom_fit_capsule(const carom_vec *points, size_t count, carom_part *part,
                               carom_error *error);
