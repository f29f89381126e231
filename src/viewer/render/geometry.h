// The triangles and lines that draw each kind of shape.
#pragma once
#include "base/memory.h"
#include "carom/shape.h"
#include "record/look.h"
#include "viewer/render/palette.h"

typedef struct {
    float position[3];
    carom_ink color; ///< 0: the instance's.
} carom_vertex;

/// Three for each triangle, or two for each line. If memory runs out, some are missing.
typedef CAROM_ARRAY(carom_vertex) carom_vertices;

typedef enum {
    CAROM_MESH_LINE,       ///< From the origin to (1, 0, 0).
    CAROM_MESH_TRIANGLE,   ///< From the origin to (1, 0, 0) and (0, 1, 0).
    CAROM_MESH_BOX,        ///< From -1 to 1.
    CAROM_MESH_BALL,       ///< Of radius 1. No vertex has a y of 0, so it stretches to a capsule.
    CAROM_MESH_SMALL_BALL, ///< The same, with few triangles.
    CAROM_MESH_SHAPE,      ///< A hull, mesh or heightfield; or the merged parts of a compound.
    CAROM_MESH_CREASES,    ///< The same, with only the sharp edges of hulls.
    CAROM_MESH_MATERIALS,  ///< The same, in the colours of its materials.
    CAROM_MESH_LOOK,
} carom_mesh_kind;

typedef struct {
    carom_mesh_kind kind;
    carom_shape *shape;
    carom_look *look;
} carom_drawn_mesh;

/// What the vertices are relative to, so that floats serve a model far from its own origin.
carom_vec carom_mesh_center(const carom_drawn_mesh *mesh);
/// Whether a part is drawn in one mesh with the others of its compound, and not on its own.
bool carom_part_is_merged(const carom_part *part);
/// The triangles of a box, hull, mesh or heightfield; 0 for any other shape.
size_t carom_piece_triangle_count(const carom_shape_info *piece);
/// Numbered as the core numbers them. Those of a box or hull run anticlockwise from outside.
void carom_piece_triangle(const carom_shape_info *piece, size_t index, carom_vec corners[3]);
carom_vec carom_triangle_normal(const carom_vec corners[3]);
/// Adds the lines of its edges, or else the triangles of its faces.
void carom_mesh_vertices(const carom_drawn_mesh *mesh, bool edges, carom_palette *palette,
                         carom_vertices *out);
