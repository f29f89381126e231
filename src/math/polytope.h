// A convex polytope that grows by one point at a time: the engine of `carom_hull_build`.
//
// Coordinates are whole numbers within CAROM_GRID_REACH of zero. For those, which side of a face a
// point lies on is decided exactly, so no input can tangle the surface.
#pragma once
#include "base/memory.h"
#include "carom/vec.h"

#define CAROM_GRID_REACH 0x1p40 ///< The most for which a determinant fits 128 bits.
#define CAROM_POLYTOPE_NONE UINT32_MAX

typedef struct {
    uint32_t corners[3];    ///< Anticlockwise from outside.
    uint32_t neighbours[3]; ///< Across the edge from each corner to the next.
    carom_vec normal;
    uint32_t outside[2]; ///< Lists of points above it, highest first: the sure, then the doubtful.
    uint32_t seen;       ///< The last search that found it visible.
    bool removed;
} carom_facet;

typedef struct {
    // The caller sets these and zeroes the rest.
    const carom_allocator *allocator;
    const carom_vec *points;
    size_t point_count;
    /// May be NULL. A doubtful point is added after the others, and only if it then lies more than
    /// `tolerance` outside.
    const bool *doubtful;
    double tolerance;

    CAROM_ARRAY(carom_facet) facets; ///< Skip those that are `removed`.
    CAROM_ARRAY(uint32_t) visible, created, spare, pending;
    uint32_t *next;     ///< For each point, the next in its facet's list.
    uint32_t *starting; ///< For each point on the horizon, the new facet whose rim starts there.
    uint32_t searches;
} carom_polytope;

/// Builds the hull, starting from four points that are not coplanar. False when out of memory.
bool carom_polytope_build(carom_polytope *polytope, const uint32_t seed[4]);
/// Leaves it ready for another build.
void carom_polytope_free(carom_polytope *polytope);
