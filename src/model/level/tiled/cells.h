// The cells of a tile layer, however they are encoded.
#pragma once
#include "model/level/tiled/document.h"

typedef struct {
    int32_t column, row;
    uint32_t gid; ///< With its flips.
} carom_tiled_cell;

typedef CAROM_ARRAY(carom_tiled_cell) carom_tiled_cells;

/// Lists those that are not empty, row by row, whatever chunks they are in.
carom_status carom_tiled_cells_read(const carom_tiled_document *document, const json_t *layer,
                                    carom_tiled_cells *cells);
