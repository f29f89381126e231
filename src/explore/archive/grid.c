#include "explore/archive/grid.h"
#include "base/hash.h"
#include "base/memory.h"

enum { SIDE = 8, BRANCHES = 8 };

struct carom_grid_tile {
    uint64_t x, z;
    carom_grid_tile *_Atomic branches[BRANCHES];
    _Atomic uint32_t numbers[SIDE][SIDE];
};

/// The square's tile; or NULL, with `empty` set to where it would hang.
static carom_grid_tile *find(const carom_grid *grid, carom_square_index square,
                             carom_grid_tile *_Atomic **empty) {
    uint64_t x = (uint64_t)square.x / SIDE, z = (uint64_t)square.z / SIDE;
    carom_grid_tile *tile = grid->root;
    for (uint64_t hash = carom_hash_word(carom_hash_word(0, x), z);
         tile && (tile->x != x || tile->z != z); hash /= BRANCHES) {
        *empty = &tile->branches[hash % BRANCHES];
        tile = **empty;
    }
    return tile;
}

uint32_t carom_grid_get(const carom_grid *grid, carom_square_index square) {
    carom_grid_tile *_Atomic *empty = NULL;
    const carom_grid_tile *tile = find(grid, square, &empty);
    return tile ? tile->numbers[(uint64_t)square.z % SIDE][(uint64_t)square.x % SIDE] : 0;
}

bool carom_grid_put(carom_grid *grid, carom_square_index square, uint32_t number) {
    carom_grid_tile *_Atomic *empty = &grid->root;
    carom_grid_tile *tile = find(grid, square, &empty);
    if (!tile) {
        tile = carom_allocate(NULL, 1, sizeof *tile);
        if (!tile) return false;
        tile->x = (uint64_t)square.x / SIDE;
        tile->z = (uint64_t)square.z / SIDE;
        *empty = tile;
        grid->bytes += sizeof *tile;
    }
    _Atomic uint32_t *own = &tile->numbers[(uint64_t)square.z % SIDE][(uint64_t)square.x % SIDE];
    grid->count += *own == 0;
    *own = number;
    return true;
}

static void free_tile(carom_grid_tile *tile) { // NOLINT(misc-no-recursion)
    for (int i = 0; tile && i < BRANCHES; i++) free_tile(tile->branches[i]);
    carom_free(NULL, tile);
}

void carom_grid_free(carom_grid *grid) {
    free_tile(grid->root);
    grid->root = NULL;
    grid->count = grid->bytes = 0;
}
