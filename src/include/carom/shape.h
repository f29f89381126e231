// Collision shapes. A shape never changes, so any number of actors and worlds may share it.
//
// Each constructor copies its input and gives the caller one reference to the new shape.
#pragma once
#include "carom/math.h"

CAROM_BEGIN_C

typedef struct carom_shape carom_shape;

typedef enum {
    CAROM_SHAPE_BOX,
    CAROM_SHAPE_AABB, ///< Stays axis-aligned: the box round its transformed corners.
    CAROM_SHAPE_SPHERE,
    CAROM_SHAPE_CAPSULE,
    CAROM_SHAPE_HULL,
    CAROM_SHAPE_MESH,        ///< A two-sided surface, which has an inside only if it is `closed`.
    CAROM_SHAPE_HEIGHTFIELD, ///< Solid all the way down.
    CAROM_SHAPE_COMPOUND,
} carom_shape_kind;

#define CAROM_NO_INDEX UINT32_MAX ///< No part, or no triangle.
#define CAROM_MAX_POLYGON_POINTS 4096

/// What a convex part is made of on the side that faces one way.
typedef struct {
    carom_vec normal; ///< Outward, of unit length, in the frame of the part's shape.
    const char *material;
} carom_face;

/// One part of a compound.
typedef struct {
    carom_shape *shape;
    carom_vec position;
    carom_quat rotation;
    const char *name;        ///< May be NULL.
    const char *material;    ///< May be NULL. Those of a mesh's triangles come before it.
    const carom_face *faces; ///< So do these, which a part that is itself a compound may not have.
    size_t face_count;
} carom_part;

/// What a mesh's triangles are made of. All zero: nothing is named.
typedef struct {
    const char *const *names; ///< Any of them may be NULL.
    size_t count;
    const uint32_t *of_triangle; ///< An index of `names` for each triangle, or CAROM_NO_INDEX.
} carom_mesh_materials;

/// What a shape is made of: enough to draw it or to make it again. Pointers last as the shape does.
typedef struct {
    carom_shape_kind kind;
    carom_bounds bounds;   ///< For a heightfield, round its surface.
    carom_sphere sphere;   ///< Holds the shape; the smallest such for every convex kind.
    double radius, height; ///< Sphere and capsule.

    const carom_vec *vertices; ///< Hull and mesh.
    const uint32_t *triangles; ///< Three indices each; a hull's run anticlockwise from outside.
    size_t vertex_count, triangle_count;
    carom_mesh_materials materials; ///< Mesh.

    const double *heights; ///< Heightfield: as they were given.
    size_t columns, rows;
    carom_vec size;

    const carom_part *parts; ///< Compound: nested compounds are flattened.
    size_t part_count;

    bool convex;
    bool surface; ///< It is, or has a part that is, a mesh or heightfield.
    /// It is, or has a part that is, a mesh with no open edge, whatever its winding. Vertices
    /// within about a millionth of its size count as one.
    bool closed;
    bool round;    ///< It is, or has a part that is, a sphere or capsule: it scales uniformly only.
    uint64_t hash; ///< Of the geometry alone: not of names or materials.
} carom_shape_info;

carom_status carom_shape_box(const carom_allocator *allocator, carom_bounds box,
                             carom_shape **shape, carom_error *error);
carom_status carom_shape_aabb(const carom_allocator *allocator, carom_bounds box,
                              carom_shape **shape, carom_error *error);
/// A radius of 0 gives a point.
carom_status carom_shape_sphere(const carom_allocator *allocator, double radius,
                                carom_shape **shape, carom_error *error);
/// Along Y and centred. `height` includes both caps.
carom_status carom_shape_capsule(const carom_allocator *allocator, double radius, double height,
                                 carom_shape **shape, carom_error *error);
carom_status carom_shape_hull(const carom_allocator *allocator, carom_points points,
                              carom_shape **shape, carom_error *error);
/// A hull: a prism along Y, centred, with its corners on the circle.
carom_status carom_shape_cylinder(const carom_allocator *allocator, double radius, double height,
                                  uint32_t sides, carom_shape **shape, carom_error *error);
/// An outline in X and Y, in either winding, given `depth` along Z and centred on z = 0. Every z
/// must be 0, and the outline must not cross or touch itself. A convex one gives a hull, and any
/// other a compound of hulls.
carom_status carom_shape_polygon(const carom_allocator *allocator, carom_points outline,
                                 double depth, carom_shape **shape, carom_error *error);
/// `triangles` holds three indices, from 0, for each triangle.
carom_status carom_shape_mesh(const carom_allocator *allocator, carom_points vertices,
                              const uint32_t *triangles, size_t triangle_count, carom_shape **shape,
                              carom_error *error);
carom_status carom_shape_mesh_with_materials(const carom_allocator *allocator,
                                             carom_points vertices, const uint32_t *triangles,
                                             size_t triangle_count, carom_mesh_materials materials,
                                             carom_shape **shape, carom_error *error);
/// Centred in X and Z. A row runs along +X, rows advance along +Z, and `size.y` scales heights.
carom_status carom_shape_heightfield(const carom_allocator *allocator, const double *heights,
                                     size_t columns, size_t rows, carom_vec size,
                                     carom_shape **shape, carom_error *error);
/// Retains each part's shape.
carom_status carom_shape_compound(const carom_allocator *allocator, const carom_part *parts,
                                  size_t count, carom_shape **shape, carom_error *error);

/// Both accept NULL. `carom_shape_retain` returns its argument.
carom_shape *carom_shape_retain(carom_shape *shape);
void carom_shape_release(carom_shape *shape);

const carom_shape_info *carom_shape_describe(const carom_shape *shape);
/// The triangle's material, or else the part's, or else NULL. It lasts as the shape does. Either
/// index may be CAROM_NO_INDEX.
const char *carom_shape_material(const carom_shape *shape, uint32_t part, uint32_t triangle);
/// The same, but of a part that has faces it gives the material of the one most like `normal`,
/// which points out of the placed shape, in world space.
const char *carom_shape_material_facing(const carom_shape *shape, uint32_t part, uint32_t triangle,
                                        const carom_transform *transform, carom_vec normal);
/// The tightest world box round the placed shape; for a mesh, round its placed bounds.
carom_bounds carom_shape_bounds(const carom_shape *shape, const carom_transform *transform);

CAROM_END_C
