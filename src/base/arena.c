#include "base/arena.h"
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#define PAGE_BYTES ((size_t)16 << 10)

typedef struct carom_arena_page {
    struct carom_arena_page *older;
    size_t size;
    alignas(max_align_t) uint8_t bytes[];
} page;

static page *add_page(carom_arena *arena, size_t bytes) {
    size_t size = bytes > PAGE_BYTES ? bytes : PAGE_BYTES;
    page *fresh = malloc(sizeof *fresh + size);
    if (!fresh) return NULL;
    *fresh = (page){arena->page, size};
    arena->page = fresh;
    arena->used = 0;
    return fresh;
}

void *carom_arena_take(carom_arena *arena, size_t count, size_t size) {
    const size_t align = alignof(max_align_t);
    size_t bytes = 0;
    page *current = NULL;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 2) {
        bytes = (bytes + align - 1) / align * align;
        bool fits = arena->page && bytes <= arena->page->size - arena->used;
        current = fits ? arena->page : add_page(arena, bytes);
    }
    if (!current) {
        arena->failed = true;
        return NULL;
    }
    arena->used += bytes;
    return current->bytes + arena->used - bytes;
}

const char *carom_arena_text(carom_arena *arena, const char *text) {
    if (!text || !*text) return "";
    size_t size = strlen(text) + 1;
    char *copy = carom_arena_take(arena, size, 1);
    return copy ? memcpy(copy, text, size) : "";
}

void carom_arena_rewind(carom_arena *arena) {
    while (arena->page && arena->page->older) {
        page *older = arena->page->older;
        free(arena->page);
        arena->page = older;
    }
    *arena = (carom_arena){.page = arena->page};
}

void carom_arena_clear(carom_arena *arena) {
    carom_arena_rewind(arena);
    free(arena->page);
    *arena = (carom_arena){0};
}
