// A shape at a place in the world, and the convex pieces that it is made of.
// Nothing here allocates or keeps state.
#pragma once
#include "carom/shape.h"
#include "shape/convex/convex.h"

/// To move a placed shape, add to its `position`.
typedef struct {
    const carom_shape *shape;
    carom_vec position;
    carom_mat basis; ///< Rotation and scale. A `round` shape's scale is uniform but for its signs.
    bool solid; ///< Its closed meshes are volumes, in overlaps and gaps. Casts meet their surfaces.
} carom_placed;

/// Returns false to end the search. The piece lasts only for the call.
typedef bool (*carom_visit_piece)(void *context, const carom_convex *piece);
/// Returns the fraction of the path still of interest, at most `limit`; negative ends the search.
typedef double (*carom_visit_piece_along)(void *context, const carom_convex *piece, double limit);

static inline carom_placed carom_place(const carom_shape *shape, const carom_transform *transform) {
    return (carom_placed){shape, transform->position,
                          carom_mat_from(transform->rotation, transform->scale), false};
}

/// All that the shape could collide with, relative to its `position`. For a heightfield that goes
/// down past the bottom of the world.
carom_bounds carom_placed_reach(const carom_placed *placed);

/// Reports, relative to `origin`, at least the pieces that touch `box`, which is relative to
/// `origin` too and may be infinite. A heightfield gives its surface as triangles, and triangles
/// for the walls round its edge, down past the box. Triangles with no area are left out. The order
/// is not fixed, but (`part`, `triangle`) differs for each. False if `visit` ended the search.
bool carom_placed_pieces(const carom_placed *placed, carom_vec origin, carom_bounds box,
                         carom_visit_piece visit, void *context);
/// The same for `box` moving by up to `limit` times `delta`, roughly nearest first. Returns the
/// last limit.
double carom_placed_pieces_along(const carom_placed *placed, carom_vec origin, carom_bounds box,
                                 carom_vec delta, double limit, carom_visit_piece_along visit,
                                 void *context);

/// The move, along the terrain's own up, that brings a world-space point from under a heightfield
/// of the shape to its surface. Zero if it is under none.
carom_vec carom_placed_rise(const carom_placed *placed, carom_vec point);
