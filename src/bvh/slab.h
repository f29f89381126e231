// The pairs within one slab of a join. Columns suit a crowd that is spread evenly, so one that is
// lumpy is first halved as often as it takes.
#pragma once
#include "bvh/columns.h"

/// One thread's working memory. All zero is empty.
typedef struct {
    CAROM_ARRAY(uint32_t) members; ///< The caller's; and after them, those of halves.
    carom_columns columns;
    bool out_of_memory;
    char gap[64]; ///< Keeps two threads off one cache line.
} carom_slab;

/// Makes room for any slab of so many that is not unusual. False when out of memory.
bool carom_slab_reserve(carom_slab *slab, const carom_allocator *allocator, size_t members);
/// Reports the pairs among the members. False when out of memory.
bool carom_slab_join(carom_slab *slab, const carom_join_job *job, uint32_t worker);
void carom_slab_free(carom_slab *slab, const carom_allocator *allocator);
