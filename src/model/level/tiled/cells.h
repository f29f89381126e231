// The cells of a tile layer, however they are encoded.
#pragma once
#include "model/level/tiled/document.h"

#define CAROM_MAX_MAP_TILES 4000000

typedef struct {
    int32_t column, row;
    uint32_t gid; ///< With its flips.
} carom_tiled_cell;

typedef CAROM_ARRAY(carom_tiled_cell) carom_tiled_cells;

/// Refuses a map that has too many cells or tiles, before anything is built of them.
carom_status carom_tiled_cells_check(const carom_tiled_document *document);
/// Lists those that are not empty, row by row, whatever chunks they are in.
carom_status carom_tiled_cells_read(const carom_tiled_document *document, const json_t *layer,
                                    carom_tiled_cells *cells);
