// Going through the pieces of a shape by way of the boxes in its trees, so that whole branches can
// be passed over on account of another shape. Positions are relative to an origin, as in search.h.
#pragma once
#include "shape/kinds/search.h"

typedef struct {
    /// From 0 to the least rank of any piece in the box. The box is passed over if that is above
    /// the limit.
    double (*rank)(void *context, const carom_convex *box, double limit);
    /// Returns the limit from here on. A negative one ends the descent.
    double (*visit)(void *context, const carom_moving *piece, double limit);
    void *context;
    carom_sweep sweep; ///< That the pieces are given.
    /// Whether to take in heightfields, each as the triangles of its surface and the box under
    /// them.
    bool terrains;
} carom_descent;

/// The order is the same on every machine, with low ranks first. Returns the last limit.
double carom_placed_descend(const carom_placed *placed, const carom_descent *descent, double limit);
