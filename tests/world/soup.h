// The soak's judge: plain geometry on lists of triangles, which shares no code with the core.
#pragma once
#include "base/memory.h"
#include "carom/shape.h"

/// An axis-aligned box grown by a radius. With a radius, only its height may be above zero.
typedef struct {
    carom_vec center, half;
    double radius;
} blob;

typedef struct {
    carom_vec corners[3];
    carom_bounds box;
} soup_triangle;

/// Triangles, filed by the columns of a grid in X and Z.
typedef struct {
    CAROM_ARRAY(soup_triangle) triangles;
    CAROM_ARRAY(uint32_t) * columns;
    carom_bounds box;
} soup;

/// Adds the surface of a mesh or a box.
void soup_add(soup *s, const carom_shape *shape, const carom_transform *transform);
/// Makes a large soup quick to search. Nothing may be added after it.
void soup_file(soup *s);
void soup_free(soup *s);

/// Whether the line goes through a triangle.
bool soup_crossed(const soup *s, carom_vec from, carom_vec to);
/// Whether the blob is nearer than `gap` to a triangle; for a negative gap, deeper than that in
/// one.
bool soup_nearer(const soup *s, blob b, double gap);
/// Negative: how deep they are in each other.
double blob_gap(blob a, blob b);
