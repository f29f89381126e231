// Finding the pieces of a shape. A shape is one or more leaves, which are placed shapes that are
// not compounds, and a leaf is one convex piece or many triangles.
//
// Every position here is relative to an origin that the caller picked, not to the world's.
#pragma once
#include "shape/convex/core.h"
#include "shape/convex/moving.h"
#include "shape/kinds/layout.h"
#include "shape/kinds/placed.h"

/// How far down a heightfield is solid: past the bottom of the world from anywhere in it.
#define CAROM_TERRAIN_DEPTH (4 * CAROM_MAX_COORDINATE)
/// Stands for infinity in a box, where a product with zero must be zero.
#define CAROM_EVERYWHERE 1e15

/// What `box` meets as it moves by up to `limit` times `delta`; or, if `nearest`, what is within
/// `limit` of it. Each search returns its last limit, which is negative if a visit ended it.
typedef struct {
    carom_bounds box;
    carom_vec delta;
    double limit;
    bool nearest;
    /// NULL, or the piece that `box` is round, if only what that piece meets is wanted. Then
    /// `limit` is finite.
    const carom_convex *piece;
} carom_search;

/// `part` is CAROM_NO_INDEX outside a compound.
typedef double (*carom_visit_leaf)(void *context, const carom_placed *leaf, uint32_t part,
                                   double limit);

static inline carom_placed carom_placed_from(const carom_placed *placed, carom_vec origin) {
    return (carom_placed){placed->shape, carom_sub(placed->position, origin), placed->basis,
                          placed->solid};
}

static inline carom_vec carom_placed_point(const carom_placed *placed, carom_vec local) {
    return carom_add(placed->position, carom_mat_apply(&placed->basis, local));
}

/// A box in the shape's own space, as a piece.
static inline carom_convex carom_placed_box(const carom_placed *placed, carom_bounds box) {
    const carom_mat *basis = &placed->basis;
    carom_vec half = carom_scale(carom_bounds_size(box), 0.5);
    carom_mat axes = {carom_scale(basis->x, half.x), carom_scale(basis->y, half.y),
                      carom_scale(basis->z, half.z)};
    carom_vec center = carom_placed_point(placed, carom_bounds_center(box));
    return (carom_convex){CAROM_CORE_BOX, 0, center, axes, NULL, CAROM_NO_INDEX, CAROM_NO_INDEX};
}

/// How far the `aabb` parts of a compound can reach past their boxes in its tree, once it turns.
static inline double carom_placed_swell(const carom_placed *placed) {
    double radius = placed->shape->compound.aabb_radius;
    return radius > 0 ? radius * carom_most_stretch(&placed->basis) : 0;
}

/// Narrows the fractions from `*enter` to `*leave` to those at which `start + fraction * rate` is
/// not above zero.
static inline void carom_keep_below(double start, double rate, double *enter, double *leave) {
    if (rate > 0)
        *leave = carom_least(*leave, -start / rate);
    else if (rate < 0)
        *enter = carom_most(*enter, -start / rate);
    else if (start > 0)
        *leave = -INFINITY;
}

static inline carom_mat carom_placed_corners(const carom_placed *placed, const carom_mat *corners) {
    return (carom_mat){carom_placed_point(placed, corners->x),
                       carom_placed_point(placed, corners->y),
                       carom_placed_point(placed, corners->z)};
}

static inline carom_mat carom_corners_moved(const carom_mat *corners, carom_vec offset) {
    return (carom_mat){carom_add(corners->x, offset), carom_add(corners->y, offset),
                       carom_add(corners->z, offset)};
}

/// Whether the shape is itself one convex piece. A compound of one such is convex, but is not.
static inline bool carom_is_piece(const carom_shape *shape) {
    return !shape->info.surface && shape->info.kind != CAROM_SHAPE_COMPOUND;
}

static inline size_t carom_leaf_count(const carom_shape *shape) {
    return shape->info.kind == CAROM_SHAPE_COMPOUND ? shape->info.part_count : 1;
}

/// The leaf numbered `index`, from 0.
carom_placed carom_leaf_at(const carom_placed *placed, size_t index);
/// The one piece of a convex leaf.
carom_convex carom_leaf_piece(const carom_placed *leaf, uint32_t part);
/// The same on a sweep, whose pivot is in the space that the leaf is placed in.
carom_moving carom_leaf_moving(const carom_placed *leaf, uint32_t part, const carom_sweep *sweep);
/// The piece of a leaf numbered `index`, in a shape with no surface.
carom_convex carom_piece_at(const carom_placed *placed, size_t index);
/// For a heightfield, round its surface.
carom_bounds carom_leaf_bounds(const carom_placed *leaf);

/// The search in a shape's own space, where it finds at least as much. A distance there is at most
/// `stretch` times what it is outside.
carom_search carom_search_within(const carom_placed *placed, const carom_search *search,
                                 double *stretch);
/// Runs the result of `carom_search_within` on a tree. Limits stay those of the space outside.
double carom_search_tree(const carom_tree *tree, const carom_search *local, double stretch,
                         carom_visit_nearer visit, void *context);

double carom_search_leaves(const carom_placed *placed, const carom_search *search,
                           carom_visit_leaf visit, void *context);
double carom_search_leaf(const carom_placed *leaf, uint32_t part, const carom_search *search,
                         carom_visit_piece_along visit, void *context);
/// The same, for a leaf that is a mesh.
double carom_mesh_pieces(const carom_placed *leaf, uint32_t part, const carom_search *search,
                         carom_visit_piece_along visit, void *context);
