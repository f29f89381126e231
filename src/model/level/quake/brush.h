// A brush: the space behind all of its faces' planes, found as corners and polygons. All of it is
// in the map's own units and axes.
#pragma once
#include "model/fit/geometry.h"
#include "model/input/input.h"

#define CAROM_MAX_BRUSH_FACES 1024

typedef struct {
    carom_vec point, normal; ///< The normal points out, and is of unit length, or zero.
    carom_word texture;
    size_t first_corner, corner_count; ///< Once it is solved. A needless face has none.
    uint32_t contents, surface;        ///< Quake 2's flags, or 0.
} carom_brush_face;

typedef CAROM_ARRAY(carom_vec) carom_winding;

/// Room that is used again for each brush. All zero is empty.
typedef struct {
    carom_winding vertices;
    carom_indices corners; ///< Of each face, anticlockwise from outside.
    carom_winding polygon, clipped;
} carom_polyhedron;

/// The face through three points, which run clockwise from outside.
carom_brush_face carom_brush_face_from(const carom_vec points[3], carom_word texture);
/// Sets `fault` to why the brush encloses no space, or to NULL.
carom_status carom_brush_solve(carom_brush_face *faces, size_t count, carom_polyhedron *solid,
                               const char **fault);
void carom_polyhedron_free(carom_polyhedron *solid);
