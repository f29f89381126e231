// The convex hull of a set of points.
#pragma once
#include "carom/math.h"

/// A convex polytope. Flat input gives a polygon with a face on each side; collinear input gives
/// two vertices and no face; coincident input gives one vertex.
typedef struct {
    carom_vec *vertices; ///< A subset of the input, bit for bit.
    uint32_t *triangles; ///< Three indices each, anticlockwise from outside.
    carom_vec *normals;  ///< Outward and of unit length: one a face, coplanar triangles merged.
    size_t vertex_count, triangle_count, face_count;
} carom_hull;

/// Fails as `carom_bounds_of` does, or when out of memory.
carom_status carom_hull_build(const carom_allocator *allocator, carom_points points,
                              carom_hull *hull, carom_error *error);
void carom_hull_free(const carom_allocator *allocator, carom_hull *hull);
