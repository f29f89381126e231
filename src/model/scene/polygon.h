// Splits a face into triangles. It may be concave, not quite flat, or joined to holes by slits.
#pragma once
#include "base/memory.h"
#include "carom/vec.h"

typedef struct {
    double x, y; ///< In the face's plane, where it runs anticlockwise.
    uint32_t vertex, before, after;
    bool clipped;
} carom_polygon_corner;

/// Room that is used again for each face. All zero is empty.
typedef struct {
    CAROM_ARRAY(uint32_t) triangles; ///< The result: three vertex indices each.
    CAROM_ARRAY(carom_polygon_corner) corners;
    CAROM_ARRAY(uint32_t) reflex; ///< The corners that do not turn left.
} carom_polygon;

/// Gives `count - 2` triangles that face as the polygon does; a convex one gives a fan from its
/// first corner. Returns CAROM_INVALID if it is so tangled that splitting it would take seconds.
carom_status carom_polygon_split(carom_polygon *polygon, const carom_vec *vertices,
                                 const uint32_t *indices, size_t count);
void carom_polygon_free(carom_polygon *polygon);
