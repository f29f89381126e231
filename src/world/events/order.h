// The order of one pass's events: by time, then kind, then ids, with each pair's in its own order.
#pragma once
#include "world/events/raised.h"

/// Where an event goes among those of its pass.
typedef struct {
    double time;
    uint64_t tie_break; ///< Its `id_a`. The sort puts the rank of its kind in the top bits.
    const carom_raised *raised;
} carom_sort_key;

/// Sorts the `count` keys in the second half of the array into the first. Their times are within
/// `duration` of `start`. `buckets` has room for `count` + 2.
void carom_sort_events(carom_sort_key *keys, size_t count, uint32_t *buckets, double start,
                       double duration);
