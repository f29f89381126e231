#include "explore/archive/pages.h"
#include "base/memory.h"

enum { PAGE = 1 << CAROM_PAGE_BITS };

bool carom_pages_append(carom_pages *pages, const void *item, size_t size) {
    char ***book = &pages->books[pages->count / PAGE / PAGE];
    if (!*book) *book = carom_allocate(NULL, PAGE, sizeof **book);
    if (!*book || pages->count == UINT32_MAX - 1) return false;
    char **page = &(*book)[pages->count / PAGE % PAGE];
    if (!*page) *page = carom_allocate(NULL, PAGE, size);
    if (!*page) return false;
    memcpy(carom_pages_at(pages, pages->count++, size), item, size);
    return true;
}

void carom_pages_free(carom_pages *pages) {
    for (size_t book = 0; book < CAROM_COUNT_OF(pages->books) && pages->books[book]; book++) {
        for (size_t page = 0; page < PAGE; page++) carom_free(NULL, pages->books[book][page]);
        carom_free(NULL, (void *)pages->books[book]);
    }
    *pages = (carom_pages){0};
}
