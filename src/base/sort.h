// Sorting in place. Unlike `qsort`, it takes a context and never allocates.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef bool (*carom_precedes)(const void *context, const void *a, const void *b);

enum { CAROM_SHORT_RUN = 12 };

static inline void carom_swap_bytes(unsigned char *a, unsigned char *b, size_t size) {
    for (uint32_t word = 0; size >= sizeof word; size -= sizeof word) {
        memcpy(&word, a, sizeof word);
        memcpy(a, b, sizeof word);
        memcpy(b, &word, sizeof word);
        a += sizeof word;
        b += sizeof word;
    }
    while (size-- > 0) {
        unsigned char byte = a[size];
        a[size] = b[size];
        b[size] = byte;
    }
}

void carom_sort_many(void *items, size_t count, size_t size, carom_precedes precedes,
                     const void *context);

/// Not stable, so a result that must repeat needs an order with no ties.
static inline void carom_sort(void *items, size_t count, size_t size, carom_precedes precedes,
                              const void *context) {
    if (count > CAROM_SHORT_RUN) {
        carom_sort_many(items, count, size, precedes, context);
        return;
    }
    unsigned char *first = items;
    for (size_t i = 1; i < count; i++)
        for (unsigned char *at = first + i * size; at > first && precedes(context, at, at - size);
             at -= size)
            carom_swap_bytes(at, at - size, size);
}
