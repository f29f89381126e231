// A binary heap in an array that the caller owns: no item precedes `items[0]`.
//
// The functions are inlined with their order, so give them a `static const carom_heap_order`.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    size_t size; ///< Of an item.
    bool (*precedes)(const void *a, const void *b);
    void (*placed)(const void *item, size_t index); ///< Hears of each item's moves. May be NULL.
} carom_heap_order;

#define CAROM_HEAP_INLINE static inline __attribute__((always_inline)) void

CAROM_HEAP_INLINE carom_heap_put(const carom_heap_order *order, char *items, size_t index,
                                 const void *item) {
    memcpy(items + index * order->size, item, order->size);
    if (order->placed) order->placed(item, index);
}

/// Fills the hole at `index`, in a heap of `count`, with `item`, which is not among those.
CAROM_HEAP_INLINE carom_heap_fill(const carom_heap_order *order, char *items, size_t count,
                                  size_t index, const void *item) {
    size_t size = order->size;
    for (; index > 0 && order->precedes(item, items + (index - 1) / 2 * size);
         index = (index - 1) / 2)
        carom_heap_put(order, items, index, items + (index - 1) / 2 * size);
    for (size_t child = 0; (child = 2 * index + 1) < count; index = child) {
        child +=
            child + 1 < count && order->precedes(items + (child + 1) * size, items + child * size);
        if (!order->precedes(items + child * size, item)) break;
        carom_heap_put(order, items, index, items + child * size);
    }
    carom_heap_put(order, items, index, item);
}

/// `items` must have room for one more.
CAROM_HEAP_INLINE carom_heap_add(const carom_heap_order *order, void *items, size_t *count,
                                 const void *item) {
    ++*count;
    carom_heap_fill(order, items, *count, *count - 1, item);
}

CAROM_HEAP_INLINE carom_heap_remove(const carom_heap_order *order, void *items, size_t *count,
                                    size_t index) {
    if (index < --*count)
        carom_heap_fill(order, items, *count, index, (char *)items + *count * order->size);
}
