// The cells of a heightfield, in its own space.
//
// A cell is two triangles, split from its corner at (+X, -Z) to the one at (-X, +Z). Triangles are
// numbered cell by cell along each row, and the walls' come after them all.
#pragma once
#include "shape/kinds/layout.h"

enum { CAROM_BLOCK_SIDE = 8 }; ///< Cells along each side of an item of a heightfield's tree.

/// From each `first` up to, but not including, each `end`.
typedef struct {
    uint32_t first_column, end_column, first_row, end_row;
} carom_cells;

static inline carom_cells carom_field_cells(const carom_shape *field) {
    return (carom_cells){0, (uint32_t)field->info.columns - 1, 0, (uint32_t)field->info.rows - 1};
}

static inline uint32_t carom_field_triangle_count(const carom_shape *field) {
    return (uint32_t)(2 * (field->info.columns - 1) * (field->info.rows - 1));
}

static inline uint32_t carom_field_first_triangle(const carom_shape *field, uint32_t column,
                                                  uint32_t row) {
    return 2 * (row * carom_field_cells(field).end_column + column);
}

static inline carom_vec carom_field_sample(const carom_shape *field, uint32_t column,
                                           uint32_t row) {
    double height = field->field.heights[row * field->info.columns + column];
    return (carom_vec){field->field.xs[column], height * field->info.size.y, field->field.zs[row]};
}

/// Half 0 or 1 of a cell, anticlockwise from above, starting at its right angle.
static inline carom_mat carom_field_corners(const carom_shape *field, uint32_t column, uint32_t row,
                                            uint32_t half) {
    return (carom_mat){carom_field_sample(field, column + half, row + half),
                       carom_field_sample(field, column + half, row + 1 - half),
                       carom_field_sample(field, column + 1 - half, row + half)};
}

carom_cells carom_field_block(const carom_shape *field, uint32_t block);
