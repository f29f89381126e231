// The convex hull of a set of points.
#pragma once
#include "math/support_map.h"

/// The cosine within which a hull's `face_map` lists every face: about 8 degrees.
#define CAROM_NEAR_FACE 0.99
/// The share of its inradius within which a hull's `plane_map` lists every face.
#define CAROM_NEAR_PLANE (1.0 / 256)
/// A map keeps angles, as far as that list goes, if it changes no cosine by more than this.
#define CAROM_SIMILAR 1e-12

/// A convex polytope. Flat input gives a polygon with a face on each side; collinear input gives
/// two vertices and no face; coincident input gives one vertex.
typedef struct {
    carom_vec *vertices; ///< A subset of the input, bit for bit.
    uint32_t *triangles; ///< Three indices each, anticlockwise from outside.
    carom_vec *normals;  ///< Outward and of unit length: one a face, coplanar triangles merged.
    size_t vertex_count, triangle_count, face_count;

    carom_bounds bounds;
    /// The centre of the volume, which unlike the mean vertex is never crowded against a face.
    carom_vec middle;
    double inradius; ///< Of the largest ball inside it that is centred there.
    carom_support_map vertex_map, face_map; ///< Of `vertices` and of `normals`.
    /// Of the faces, by the way from `middle` to a point of the surface that is near their planes.
    carom_support_map plane_map;
} carom_hull;

/// Fails as `carom_bounds_of` does, or when out of memory.
carom_status carom_hull_build(const carom_allocator *allocator, carom_points points,
                              carom_hull *hull, carom_error *error);
void carom_hull_free(const carom_allocator *allocator, carom_hull *hull);

/// The first of the vertices that are furthest along a direction.
static inline carom_vec carom_hull_support(const carom_hull *hull, carom_vec direction) {
    carom_shortlist near = carom_support_map_find(&hull->vertex_map, hull->vertex_count, direction);
    size_t best = 0;
    double furthest = -INFINITY;
    for (size_t i = 0; i < near.count; i++) {
        size_t index = carom_shortlist_at(near, i);
        double along = carom_dot(hull->vertices[index], direction);
        best = along > furthest ? index : best;
        furthest = carom_most(along, furthest);
    }
    return hull->vertices[best];
}

/// Its `inradius` once it has been through a linear map. This visits every triangle.
double carom_hull_inradius(const carom_hull *hull, const carom_mat *map);

/// The last step of a build: fills in all from `bounds` on. False when out of memory.
bool carom_hull_measure(const carom_allocator *allocator, carom_hull *hull);
