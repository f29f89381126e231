// Blocks that start on a cache line, from an allocator that promises no more than `malloc` does.
#pragma once
#include "carom/base.h"

enum { CAROM_CACHE_LINE = 64 };

/// As `realloc`, but it keeps only the first `kept` bytes. `block` may be NULL. Returns NULL, and
/// leaves the block alone, when out of memory.
void *carom_aligned_resize(const carom_allocator *allocator, void *block, size_t kept, size_t size);
/// Accepts NULL.
void carom_aligned_free(const carom_allocator *allocator, void *block);

/// Grows such a block from `count` items to `wanted`, and zeroes the new ones. False, with nothing
/// changed, when out of memory.
#define CAROM_ALIGNED_GROW(allocator, items, count, wanted)                                        \
    carom_aligned_grow(allocator, &(items), (count) * sizeof *(items), (wanted) * sizeof *(items))
bool carom_aligned_grow(const carom_allocator *allocator, void *items, size_t kept, size_t size);

/// Asks for some memory ahead of its use.
static inline void carom_fetch(const void *start, size_t size) {
    __builtin_prefetch(start); // It may be NULL, to which not even 0 may be added.
    for (size_t line = CAROM_CACHE_LINE; line < size; line += CAROM_CACHE_LINE)
        __builtin_prefetch((const char *)start + line);
    __asm__ volatile(""); // Or gcc drops a call to any function that only does this.
}

/// The same, for a loop that streams through more than a cache holds. The memory is brought only to
/// the second level, which can wait on many more lines at once.
static inline void carom_fetch_far(const void *start, size_t size) {
    for (size_t line = 0; line < size; line += CAROM_CACHE_LINE)
        __builtin_prefetch((const char *)start + line, 0, 2);
    __asm__ volatile("");
}
