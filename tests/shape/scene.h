// Shapes and places for tests that spell out a small scene. A scene's shapes live until
// `scene_clear`.
#pragma once
#include "math/tolerance.h"
#include "shape/pair.h"
#include "support/test.h"

#define VEC(x, y, z) ((carom_vec){x, y, z})
/// A test whose shapes are released after it.
#define SCENE(name) cmocka_unit_test_teardown(name, scene_clear)

int scene_clear(void **state);

carom_shape *box_of(double x, double y, double z);
carom_shape *aabb_of(double x, double y, double z);
carom_shape *ball_of(double radius);
carom_shape *capsule_of(double radius, double height);
carom_shape *hull_of(const carom_vec *points, size_t count);
carom_shape *mesh_of(const carom_vec *vertices, size_t vertex_count, const uint32_t *triangles,
                     size_t triangle_count);
/// Closed and centred.
carom_shape *box_mesh_of(double x, double y, double z);
/// Of the corners that `carom_bounds_corners` gives.
extern const uint32_t box_triangles[36];
carom_shape *field_of(const double *heights, size_t columns, size_t rows, carom_vec size);
carom_shape *compound_of(const carom_part *parts, size_t count);

enum { FLOOR_SIDE = 8 };
typedef enum { FLOOR_COMPOUND, FLOOR_MESH, FLOOR_HEIGHTFIELD, FLOOR_KINDS } floor_kind;
/// Tiles of 1 m, centred, with their tops at 0. Every other tile or vertex is higher by `bump`.
carom_shape *floor_of(floor_kind kind, double bump);

carom_placed at(const carom_shape *shape, carom_vec position);
carom_placed posed(const carom_shape *shape, carom_vec position, carom_vec degrees,
                   carom_vec scale);

/// The events that a world would raise for `a` taking `steps` steps of `delta` past `b`.
typedef struct {
    int begins, ends;
    double first_begin, last_end; ///< In steps.
} tally;

tally walk(carom_placed a, carom_vec delta, int steps, carom_placed b);
