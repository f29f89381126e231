#include "base/memory.h"
#include <stdlib.h>

static void *system_resize(void *context, void *block, size_t size) {
    (void)context;
    if (size > 0) return realloc(block, size);
    free(block);
    return NULL;
}

carom_allocator carom_allocator_or_default(const carom_allocator *allocator) {
    return allocator ? *allocator : (carom_allocator){system_resize, NULL};
}

static void *resize(const carom_allocator *allocator, void *block, size_t size) {
    carom_allocator chosen = carom_allocator_or_default(allocator);
    return chosen.resize(chosen.context, block, size);
}

void *carom_allocate(const carom_allocator *allocator, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) return NULL;
    void *block = resize(allocator, NULL, bytes > 0 ? bytes : 1);
    return block ? memset(block, 0, bytes) : NULL;
}

void carom_free(const carom_allocator *allocator, void *block) {
    if (block) resize(allocator, block, 0);
}

bool carom_grow(const carom_allocator *allocator, void *items, size_t *capacity, size_t wanted,
                size_t size) {
    size_t grown = *capacity + *capacity / 2 + 4;
    if (grown < wanted) grown = wanted;
    size_t bytes = 0;
    if (__builtin_mul_overflow(grown, size, &bytes)) return false;
    // The pointer is copied as bytes, because its real type is not `void *`.
    void *block = NULL;
    memcpy(&block, items, sizeof block);
    block = resize(allocator, block, bytes);
    if (!block) return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

bool carom_grow_zeroed(const carom_allocator *allocator, void *items, size_t *capacity,
                       size_t wanted, size_t size) {
    size_t old = *capacity;
    if (!carom_grow(allocator, items, capacity, wanted, size)) return false;
    char *block = NULL;
    memcpy(&block, items, sizeof block);
    memset(block + old * size, 0, (*capacity - old) * size);
    return true;
}
