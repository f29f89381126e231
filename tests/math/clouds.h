// Sets of points that are hard on spheres and hulls.
#pragma once
#include "support/test.h"

typedef enum {
    CLOUD_BOX,
    CLOUD_SPHERE,
    CLOUD_LATTICE, ///< Many duplicate, collinear and coplanar points.
    CLOUD_CYLINDER,
    CLOUD_CLUSTERS, ///< Points that differ from a few others by rounding or little more.
    CLOUD_SLAB,     ///< From thin to thinner than rounding.
    CLOUD_NEEDLE,
    CLOUD_CIRCLE,
    CLOUD_KINDS,
} cloud_kind;

/// Fills `points` with a cloud a few metres across. The seed picks its kind, and whether it is
/// turned, far from the origin or rounded to floats.
void make_cloud(unsigned seed, carom_vec *points, size_t count);
