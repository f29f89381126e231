// Memory that never moves, and is freed all at once.
#pragma once
#include "carom/base.h"

/// All zero is empty.
typedef struct {
    struct carom_arena_page *page;
    size_t used;
    bool failed; ///< Memory ran out.
} carom_arena;

/// Room for `count` items, not zeroed; or NULL when out of memory.
void *carom_arena_take(carom_arena *arena, size_t count, size_t size);
/// A copy of `text`, which may be NULL; "" when out of memory.
const char *carom_arena_text(carom_arena *arena, const char *text);
/// Takes back all that it gave, and keeps a page for what comes next.
void carom_arena_rewind(carom_arena *arena);
void carom_arena_clear(carom_arena *arena);
