// The order of one pass's events: by time, then kind, then ids, with each pair's in its own order.
#pragma once
#include "world/state.h"

/// Sorts the `count` tickets in the second half of the array into the first. Their times are within
/// `duration` of `start`. `buckets` has room for `count` + 2.
void carom_tickets_sort(carom_ticket *tickets, size_t count, uint32_t *buckets, double start,
                        double duration);
