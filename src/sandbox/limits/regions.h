// Blocks of memory whose bytes can be saved, and later put back at the same addresses.
//
// A block that is given back while an image has a copy of it leaves the set, but is not freed. So
// pointers between the blocks are good again after a restore. Images share the copies of blocks
// that have not changed between them.
#pragma once
#include "carom/base.h"

typedef struct carom_region carom_region;
typedef struct carom_regions_image carom_regions_image;

#define CAROM_REGION_HEADER 48 ///< Bytes that come before each block.

/// All zero is empty. It must not move while it has a block.
typedef struct {
    carom_region *first;
} carom_regions;

/// The header lies at a multiple of `alignment`, unless that is 0. NULL when out of memory.
void *carom_regions_take(carom_regions *regions, size_t size, size_t alignment);
/// As `realloc`, for a block that was taken with no alignment.
void *carom_regions_resize(carom_regions *regions, void *block, size_t size);
void carom_regions_give_back(void *block);
/// Says that only the first `size` bytes of the block need ever be saved.
void carom_regions_save_only(void *block, size_t size);

/// The allocator must outlast every image of the set. Returns NULL if it refuses.
carom_regions_image *carom_regions_save(carom_regions *regions, const carom_allocator *allocator);
/// Makes the set what it was: the same blocks, with the same bytes.
void carom_regions_restore(carom_regions *regions, const carom_regions_image *image);
/// Accepts NULL.
void carom_regions_image_destroy(carom_regions_image *image);
