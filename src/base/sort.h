// Sorting in place. Unlike `qsort`, it takes a context and never allocates.
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef bool (*carom_precedes)(const void *context, const void *a, const void *b);

/// Not stable, so a result that must repeat needs an order with no ties.
void carom_sort(void *items, size_t count, size_t size, carom_precedes precedes,
                const void *context);
