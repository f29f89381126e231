// The grid of squares in X and Z, and a number for each square.
//
// The numbers lie in tiles, which hang in a trie by the digits of a hash. Nothing is ever moved, so
// memory follows the area, and any thread may read while one writes.
#pragma once
#include "carom/vec.h"
#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t x, z;
} carom_square_index;

static inline carom_square_index carom_square_at(carom_vec point, double cell) {
    const double nudge = 1e-6; // A 2D game lies along z = 0, which is on a line of the grid.
    return (carom_square_index){(int64_t)floor(point.x / cell + nudge),
                                (int64_t)floor(point.z / cell + nudge)};
}

static inline carom_vec carom_square_middle(carom_square_index square, double cell, double y) {
    return (carom_vec){((double)square.x + 0.5) * cell, y, ((double)square.z + 0.5) * cell};
}

typedef struct carom_grid_tile carom_grid_tile;

/// All zero is empty.
typedef struct {
    carom_grid_tile *_Atomic root;
    size_t count; ///< Of the squares that have a number.
    size_t bytes;
} carom_grid;

/// 0 if the square has none. All that was written before it was put may be read.
uint32_t carom_grid_get(const carom_grid *grid, carom_square_index square);
/// `number` is not 0. False when out of memory.
bool carom_grid_put(carom_grid *grid, carom_square_index square, uint32_t number);
void carom_grid_free(carom_grid *grid);
