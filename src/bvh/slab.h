// The pairs within one slab of a join. The slab is cut into columns, and each column is sorted
// along its length, so that a box need only be compared with the few that follow it. A box is
// copied into every strip that it reaches, and a pair belongs to the first strip that has both.
#pragma once
#include "base/memory.h"
#include "bvh/cuts.h"
#include "bvh/join.h"

/// Marks a member that began in an earlier slab.
#define CAROM_FROM_EARLIER_SLAB 0x80000000U

/// A box's cross-section in 16 bits: its two low faces, then the complements of the high ones.
typedef uint64_t carom_section;

/// A member in its first column. Keys run through the bins of each column in turn.
typedef struct {
    carom_section section;
    uint32_t first_key, last_key;
} carom_slab_entry;

/// A member that reaches into more columns.
typedef struct {
    uint32_t entry, more;
} carom_slab_straddler;

typedef struct {
    uint32_t member, last_key;
} carom_slab_place;

/// One thread's working memory. All zero is empty.
typedef struct {
    CAROM_ARRAY(uint32_t) members; ///< Indices of copies, which the caller fills in.
    CAROM_ARRAY(carom_slab_entry) entries;
    CAROM_ARRAY(carom_slab_straddler) straddlers;
    CAROM_ARRAY(uint32_t) bin_ends;
    CAROM_ARRAY(carom_slab_place) places; ///< Each member in each of its columns, by key,
    CAROM_ARRAY(carom_section) sections;  ///< and its cross-section.
    bool out_of_memory;
    char gap[64]; ///< Keeps two threads off one cache line.
} carom_slab;

typedef struct {
    const carom_allocator *allocator;
    const carom_outline *copies;
    carom_visit_joined visit;
    void *context;
} carom_slab_job;

/// Reports the pairs among the members. False when out of memory.
bool carom_slab_join(carom_slab *slab, const carom_slab_job *job, uint32_t worker);
void carom_slab_free(carom_slab *slab, const carom_allocator *allocator);
