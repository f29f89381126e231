// Volumes fitted to points. Each holds every point, and is the same on every machine.
#pragma once
#include "carom/shape.h"

/// `box`, turned about the origin by `rotation` and then moved to `position`.
typedef struct {
    carom_vec position;
    carom_quat rotation;
    carom_bounds box;
} carom_fitted_box;

/// Along the Y axis of `rotation`.
typedef struct {
    carom_vec position;
    carom_quat rotation;
    double radius, height;
} carom_fitted_capsule;

// `points` is not empty and is in range, so each fails only when out of memory.

/// Never larger than the axis-aligned box. It is that box, unmoved, unless turning clearly helps.
bool carom_fit_box(const carom_vec *points, size_t count, carom_fitted_box *fitted);
/// Never larger than the smallest sphere.
bool carom_fit_capsule(const carom_vec *points, size_t count, carom_fitted_capsule *fitted);
