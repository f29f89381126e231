// Sweep and prune: finds the pairs among many boxes that all move, afresh each time and with no
// tree. It reads and writes memory in order, so a box costs about the same in a set of any size.
//
// Space is cut into slabs whose boxes fit in a processor's own cache, and those are shared between
// threads. Each slab is cut into columns, and each column is sorted and swept along its length.
#pragma once
#include "bvh/swept_box.h"
#include "platform/workers.h"

typedef struct carom_sap carom_sap;

enum { CAROM_MOST_SAP_PAIRS = 384, CAROM_SAP_GROUP = 8 }; ///< In one visit.

typedef struct {
    const carom_swept_box *a, *b;
} carom_box_pair;

/// The visits come on any of the threads. Their boxes are stretched over the `steps`, and borrowed.
typedef struct {
    unsigned steps; ///< How far to look.
    void (*pairs)(void *context, uint32_t worker, const carom_box_pair *pairs, size_t count);
    /// May be NULL. Takes each box once, a few neighbours at a time, column after column.
    void (*group)(void *context, uint32_t worker, const carom_swept_box *const *boxes,
                  size_t count);
    void *context;
} carom_sap_request;

/// `workers` has `threads`, and must outlive it. NULL when out of memory.
carom_sap *carom_sap_create(const carom_allocator *allocator, carom_workers *workers,
                            uint32_t threads);
/// Accepts NULL.
void carom_sap_destroy(carom_sap *sap);

/// Reports once, in no order, each pair of `items` whose swept boxes may begin or cease to overlap.
/// False when out of memory, with some pairs left out.
bool carom_sap_run(carom_sap *sap, const carom_swept_box_line *swept, const uint32_t *items,
                   size_t count, const carom_sap_request *request);
