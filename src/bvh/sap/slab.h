// The pairs within one slab. Columns suit boxes that are spread evenly, so an uneven slab is first
// halved as often as it takes.
#pragma once
#include "bvh/sap/columns.h"

/// One thread's working memory. All zero is empty.
typedef struct {
    CAROM_ARRAY(uint32_t) members; ///< The caller fills it. Those of each half are put after them.
    carom_columns columns;
    bool out_of_memory;
    char gap[64]; ///< Keeps two threads off one cache line.
} carom_slab;

/// Makes room for a typical slab of that many. False when out of memory.
bool carom_slab_reserve(carom_slab *slab, const carom_allocator *allocator, size_t members);
/// Reports the pairs among the members. False when out of memory.
bool carom_slab_find_pairs(carom_slab *slab, const carom_sap_job *job, uint32_t worker);
void carom_slab_free(carom_slab *slab, const carom_allocator *allocator);
