// A level as an oracle sees it: a list of triangles, with a plain tree of boxes to search it.
#pragma once
#include "oracle/solid.h"

typedef struct {
    carom_vec corners[3];
    size_t piece; ///< Which call of `soup_add` gave it, from 0.
} soup_triangle;

typedef struct {
    CAROM_ARRAY(soup_triangle) triangles;
    /// Box 1 holds every triangle, and boxes 2i and 2i + 1 each hold half of those of box i.
    carom_bounds *boxes;
    size_t pieces;
} soup;

/// Returns true to end a search.
typedef bool (*soup_visitor)(const soup_triangle *triangle, const void *context);

/// Adds the surface of a box, a hull, a mesh, or a heightfield whose every cell is flat.
void soup_add(soup *s, const carom_shape *shape, const carom_transform *transform);
/// Builds the tree, which searches need. Nothing may be added after it.
void soup_index(soup *s);
void soup_free(soup *s);

/// Visits the triangles whose boxes meet this one. Returns whether the visitor ended the search.
bool soup_search(const soup *s, carom_bounds box, soup_visitor visit, const void *context);
/// Whether the line goes through a triangle.
bool soup_crossed(const soup *s, carom_vec from, carom_vec to);
/// Whether `solid_gap` to some triangle is at most `gap`, which may be negative.
bool soup_nearer(const soup *s, const solid *body, double gap);
