// The callbacks through which trees report. Trees only cull: they may report an item whose box is
// a rounding error out of reach, and their order is not fixed, so no result may depend on either.
#pragma once
#include "carom/math.h"

/// Returns false to end the search.
typedef bool (*carom_visit_item)(void *context, uint32_t item);

/// Some of the results of a search for many boxes: `items[i]` touches the box `boxes[i]`.
typedef bool (*carom_visit_pairs)(void *context, const uint32_t *boxes, const uint32_t *items,
                                  size_t count);

/// For searches that go roughly nearest first. Returns the limit from here on, at most `limit`:
/// a fraction of the path for a cast, a distance for a nearest search. Items exactly at the limit
/// are still reported. A negative limit ends the search.
typedef double (*carom_visit_nearer)(void *context, uint32_t item, double limit);

/// For a descent: from 0 to the least rank of any item in the box, which is passed over if that is
/// above `limit`.
typedef double (*carom_rank_box)(void *context, carom_bounds box, double limit);

/// Whether a search is to go into the box.
typedef bool (*carom_admit_box)(void *context, carom_bounds box);

typedef void (*carom_visit_node)(void *context, carom_bounds box, int depth);
