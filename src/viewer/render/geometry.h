// The triangles and lines that draw each kind of shape.
#pragma once
#include "base/memory.h"
#include "carom/shape.h"
#include "record/look.h"
#include "viewer/ui/theme.h"

typedef struct {
    float position[3];
    carom_ink color; ///< 0: the instance's.
} carom_vertex;

/// Three for each triangle, or two for each line. If memory runs out, some are missing.
typedef CAROM_ARRAY(carom_vertex) carom_vertices;

typedef enum {
    CAROM_MESH_LINE,       ///< From the origin to (1, 0, 0).
    CAROM_MESH_BOX,        ///< From -1 to 1.
    CAROM_MESH_BALL,       ///< Of radius 1. No vertex has a y of 0, so it stretches to a capsule.
    CAROM_MESH_SMALL_BALL, ///< The same, with few triangles.
    CAROM_MESH_SHAPE,      ///< A hull, mesh or heightfield.
    CAROM_MESH_CREASES,    ///< A hull, with only its sharp edges.
    CAROM_MESH_LOOK,
} carom_mesh_kind;

typedef struct {
    carom_mesh_kind kind;
    carom_shape *shape;
    carom_look *look;
} carom_drawn_mesh;

/// What the vertices are relative to, so that floats serve a model far from its own origin.
carom_vec carom_mesh_center(const carom_drawn_mesh *mesh);
/// Adds the lines of its edges, or else the triangles of its faces.
void carom_mesh_vertices(const carom_drawn_mesh *mesh, bool edges, carom_vertices *out);
