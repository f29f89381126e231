// The pairs within one block: a slab, or a part of one. The block is cut into columns, and each
// column is sorted along its length, so that a box need only be compared with the few that follow
// it. A box is in every block and column that it reaches, and a pair belongs to the first that has
// both.
#pragma once
#include "base/memory.h"
#include "bvh/sap/cuts.h"
#include "bvh/sap/sweep_prune.h"

/// A member is an index into a job's boxes. This marks one that begins before the block on an
/// axis.
#define CAROM_BEGINS_EARLIER(axis) (0x20000000U << (axis))
#define CAROM_MEMBER_BITS 0x0fffffffU

typedef struct {
    const uint32_t *items;
    size_t count;
} carom_members;

/// A box's cross-section in 16 bits: its two low faces, then the complements of the high ones.
typedef uint64_t carom_section;

/// A member in its first column. Keys run through the bins of each column in turn.
typedef struct {
    carom_section section;
    uint32_t first_key, last_key;
} carom_column_entry;

/// A member that reaches into more columns.
typedef struct {
    uint32_t entry, more;
} carom_straddler;

typedef struct {
    uint32_t member, last_key;
} carom_column_slot;

/// One thread's working memory. All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_column_entry) entries;
    CAROM_ARRAY(carom_straddler) straddlers;
    CAROM_ARRAY(uint32_t) bin_ends;
    CAROM_ARRAY(carom_column_slot) slots; ///< Each member in each of its columns, by key,
    CAROM_ARRAY(carom_section) sections;  ///< and its cross-section.
} carom_columns;

typedef struct {
    const carom_allocator *allocator;
    const carom_swept_box_line *boxes;
    carom_sap_request request;
} carom_sap_job;

typedef enum { CAROM_PAIRS_FOUND, CAROM_TOO_UNEVEN, CAROM_NO_ROOM } carom_columns_result;

/// Makes room for a typical block of that many. False when out of memory.
bool carom_columns_reserve(carom_columns *room, const carom_allocator *allocator, size_t members);
/// Reports the pairs among the members. If `may_decline`, it declines a block that would take long.
carom_columns_result carom_columns_find_pairs(carom_columns *room, const carom_sap_job *job,
                                              uint32_t worker, carom_members block,
                                              bool may_decline);
void carom_columns_free(carom_columns *room, const carom_allocator *allocator);
