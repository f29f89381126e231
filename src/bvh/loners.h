// In a sparse crowd, most boxes meet no other for many passes. Each is given a range, which holds
// its travel for some passes, and is left out of the join while it keeps to a range that meets no
// other. That is checked afresh in every pass, so no change to the crowd need be announced.
#pragma once
#include "base/memory.h"
#include "bvh/sweep_prune.h"

/// All zero is empty. A box is known by its place in the list of items.
typedef struct {
    carom_vec origin;
    CAROM_ARRAY(carom_box) ranges; ///< Relative to `origin`.
    CAROM_ARRAY(bool) met;         ///< Its range may meet another.
    CAROM_ARRAY(uint32_t) company; ///< Those of which that is so.
    uint32_t passes_left;          ///< Until the ranges run out.
    uint32_t passes_off;           ///< Until they are tried again, if they did not pay.
} carom_loners;

typedef struct {
    const carom_swept_box_line *outlines;
    const uint32_t *items;
    size_t count;
} carom_crowd;

typedef enum {
    CAROM_JOIN_ALL,
    CAROM_JOIN_COMPANY,
    CAROM_JOIN_RANGES, ///< Join the outlines in `ranges` for `carom_loners_meet`, then the company.
} carom_loners_advice;

/// False when out of memory.
bool carom_loners_reserve(carom_loners *loners, const carom_allocator *allocator, size_t count);
/// Begins a pass. Both `loners` and `ranges` have room for the whole crowd.
carom_loners_advice carom_loners_review(carom_loners *loners, carom_crowd crowd,
                                        carom_swept_box *ranges);
/// A `carom_visit_sap_pairs`, for one thread.
void carom_loners_meet(void *loners, uint32_t worker, const carom_item_pair *pairs, size_t count);
/// Drops the ranges, as is needed if their join did not finish.
void carom_loners_forget(carom_loners *loners);
void carom_loners_free(carom_loners *loners, const carom_allocator *allocator);
