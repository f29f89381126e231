#include "sandbox/limits/slabs.h"
#include <stdbool.h>
#include <stdint.h>

enum {
    ALIGNMENT = 16384, ///< Of a slab's region, so that a block's address gives it.
    SLAB_BYTES = ALIGNMENT - CAROM_REGION_HEADER - 32, ///< The gap is for the C library's header.
    MOST_SPARE = 512,
    AHEAD = 1024, ///< The distance of a prefetch, in bytes.
};

struct carom_slab {
    carom_slab *next, **before; ///< In a list of open ones. `before` is NULL if it is full.
    void *given_back;           ///< A list, through each block's first word.
    uint32_t size, taken;
    uint32_t fresh; ///< The offset from which no block has been taken.
};

static carom_slab **list_for(carom_slabs *slabs, size_t size) {
    return &slabs->open[(size - 1) / CAROM_SLAB_GRAIN];
}

static void open_slab(carom_slabs *slabs, carom_slab *slab) {
    slab->before = list_for(slabs, slab->size);
    slab->next = *slab->before;
    if (slab->next) slab->next->before = &slab->next;
    *slab->before = slab;
}

static void close_slab(carom_slab *slab) {
    *slab->before = slab->next;
    if (slab->next) slab->next->before = slab->before;
    slab->before = NULL;
}

static carom_slab *add_slab(carom_slabs *slabs, size_t size) {
    carom_slab *slab =
        slabs->spare ? slabs->spare : carom_regions_take(&slabs->regions, SLAB_BYTES, ALIGNMENT);
    if (!slab) return NULL;
    if (slabs->spare) {
        slabs->spare = slab->next;
        slabs->spare_count--;
    }
    size_t grains = (size + CAROM_SLAB_GRAIN - 1) / CAROM_SLAB_GRAIN;
    *slab = (carom_slab){.size = (uint32_t)grains * CAROM_SLAB_GRAIN, .fresh = sizeof *slab};
    open_slab(slabs, slab);
    return slab;
}

void *carom_slabs_take(carom_slabs *slabs, size_t size) {
    carom_slab *slab = *list_for(slabs, size);
    if (!slab) slab = add_slab(slabs, size);
    if (!slab) return NULL;
    void **block = slab->given_back;
    if (block) {
        slab->given_back = *block;
    } else {
        block = (void **)((char *)slab + slab->fresh);
        slab->fresh += slab->size;
    }
    __builtin_prefetch((char *)block + AHEAD, 1);
    slab->taken++;
    if (!slab->given_back && slab->fresh + slab->size > SLAB_BYTES) close_slab(slab);
    return (void *)block;
}

static void retire_slab(carom_slabs *slabs, carom_slab *slab) {
    close_slab(slab);
    if (slabs->spare_count == MOST_SPARE) {
        carom_regions_give_back(slab);
        return;
    }
    slab->next = slabs->spare;
    slabs->spare = slab;
    slabs->spare_count++;
}

void carom_slabs_give_back(carom_slabs *slabs, void *block) {
    size_t offset = (uintptr_t)block % ALIGNMENT - CAROM_REGION_HEADER;
    carom_slab *slab = (carom_slab *)((char *)block - offset);
    // Lua sweeps from its newest object to its oldest, and learns of each only from the last.
    __builtin_prefetch((char *)block - AHEAD, 1);
    *(void **)block = slab->given_back;
    slab->given_back = block;
    if (!slab->before) open_slab(slabs, slab);
    if (--slab->taken == 0) retire_slab(slabs, slab);
}

void carom_slabs_free(carom_slabs *slabs) {
    while (slabs->spare) {
        carom_slab *slab = slabs->spare;
        slabs->spare = slab->next;
        carom_regions_give_back(slab);
    }
    slabs->spare_count = 0;
}
