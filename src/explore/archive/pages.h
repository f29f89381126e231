// A list that grows a page at a time. So its memory follows its length, and an item never moves:
// other threads may read those that they know of while one appends.
#pragma once
#include "carom/base.h"

#define CAROM_PAGE_BITS 11 ///< Of the items in a page, and of the pages in a book.

/// All zero is empty. Each call is given the size of an item.
typedef struct {
    char **books[1 << (32 - 2 * CAROM_PAGE_BITS)];
    uint32_t count;
} carom_pages;

static inline void *carom_pages_at(const carom_pages *pages, uint32_t index, size_t size) {
    const uint32_t mask = (1 << CAROM_PAGE_BITS) - 1;
    char **book = pages->books[index >> 2 * CAROM_PAGE_BITS];
    return book[index >> CAROM_PAGE_BITS & mask] + (index & mask) * size;
}

/// False, with nothing added, when out of memory.
bool carom_pages_append(carom_pages *pages, const void *item, size_t size);
void carom_pages_free(carom_pages *pages);
