// The byte before an aligned block says how far it is from the start of what the allocator gave.
#include "base/aligned.h"
#include "base/memory.h"
#include <string.h>

static size_t offset_of(const void *block) {
    return block ? ((const unsigned char *)block)[-1] : 0;
}

void *carom_aligned_resize(const carom_allocator *allocator, void *block, size_t kept,
                           size_t size) {
    if (size > SIZE_MAX - CAROM_CACHE_LINE) return NULL;
    carom_allocator chosen = carom_allocator_or_default(allocator);
    size_t old_offset = offset_of(block);
    unsigned char *given = chosen.resize(chosen.context, block ? (char *)block - old_offset : NULL,
                                         size + CAROM_CACHE_LINE);
    if (!given) return NULL;
    size_t offset = CAROM_CACHE_LINE - (uintptr_t)given % CAROM_CACHE_LINE;
    if (offset != old_offset) memmove(given + offset, given + old_offset, kept);
    given[offset - 1] = (unsigned char)offset;
    return given + offset;
}

void carom_aligned_free(const carom_allocator *allocator, void *block) {
    if (block) carom_free(allocator, (char *)block - offset_of(block));
}

bool carom_aligned_grow(const carom_allocator *allocator, void *items, size_t kept, size_t size) {
    // The pointer is copied as bytes, because its real type is not `char *`.
    char *block = NULL;
    memcpy(&block, items, sizeof block);
    block = carom_aligned_resize(allocator, block, kept, size);
    if (!block) return false;
    memset(block + kept, 0, size - kept);
    memcpy(items, &block, sizeof block);
    return true;
}
