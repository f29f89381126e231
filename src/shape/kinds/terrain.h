// A placed heightfield: the triangles of its surface and walls, and the solid under them.
// Positions are relative to an origin, as in search.h.
#pragma once
#include "shape/kinds/search.h"

/// The surface over a point.
typedef struct {
    carom_vec rise;   ///< From the point to the surface, along the terrain's own up.
    carom_vec normal; ///< Of the triangle there.
} carom_overhead;

/// Returns false to end the search.
typedef bool (*carom_visit_interval)(void *context, double enter, double leave);

/// Each triangle runs anticlockwise from outside, even if the terrain is mirrored.
double carom_terrain_pieces(const carom_placed *leaf, uint32_t part, const carom_search *search,
                            carom_visit_piece_along visit, void *context);

/// The solid box under the lowest point of the surface, for `depth` metres.
carom_convex carom_terrain_base(const carom_placed *leaf, double depth);

/// Whether the leaf is a heightfield, with the point more than `depth` under its surface and within
/// its walls. `overhead` may be NULL.
bool carom_terrain_covers(const carom_placed *leaf, carom_vec point, double depth,
                          carom_overhead *overhead);

/// Reports the fractions, from 0 to 1, over which `carom_terrain_covers` holds for a moving point,
/// one triangle at a time.
void carom_terrain_intervals(const carom_placed *leaf, carom_vec point, carom_vec delta,
                             double depth, carom_visit_interval visit, void *context);
