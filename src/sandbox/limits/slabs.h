// Small blocks, of which a Lua state makes and drops millions.
//
// A slab holds blocks of one size. So blocks made in turn lie side by side, and a slab that empties
// can go back to the C library.
#pragma once
#include "sandbox/limits/regions.h"

#define CAROM_SLAB_GRAIN 8 ///< Sizes round up to a multiple of this, and blocks are aligned to it.
#define CAROM_SLAB_LARGEST 512

typedef struct carom_slab carom_slab;

/// All zero is empty.
typedef struct {
    carom_slab *open[CAROM_SLAB_LARGEST / CAROM_SLAB_GRAIN]; ///< By size: those with room.
    carom_slab *spare;                                       ///< Empty ones, for any size.
    size_t spare_count;
    carom_regions regions; ///< Each slab is one. The owner may take its large blocks here too.
} carom_slabs;

/// `size` is from 1 to CAROM_SLAB_LARGEST. Returns NULL when out of memory.
void *carom_slabs_take(carom_slabs *slabs, size_t size);
void carom_slabs_give_back(carom_slabs *slabs, void *block);
/// Frees the slabs that are empty: all of them, once every block has been given back.
void carom_slabs_free(carom_slabs *slabs);
