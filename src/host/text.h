// Text that grows. Running out of memory is remembered, so a caller checks once, at the end.
#pragma once
#include "base/memory.h"
#include <stdarg.h>

/// The C library's allocator, for the host's arrays.
extern const carom_allocator carom_host_memory;

/// All zero is empty. It may hold zero bytes, and one more always follows it.
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed; ///< Something was left out, for want of memory.
} carom_text;

void carom_text_add_bytes(carom_text *text, const void *bytes, size_t length);
void carom_text_add(carom_text *text, const char *string);
__attribute__((format(printf, 2, 3))) void carom_text_format(carom_text *text, const char *format,
                                                             ...);
/// Adds `word` as a shell would need it typed.
void carom_text_add_quoted(carom_text *text, const char *word);
/// Adds all that is left to read from a descriptor. Returns 0 or an `errno`, which is EFBIG once
/// the text is longer than `limit`.
int carom_text_add_file(carom_text *text, int descriptor, size_t limit);

/// Never NULL. Borrowed until the text next changes.
const char *carom_text_string(const carom_text *text);
/// Empties the text and keeps its room.
void carom_text_clear(carom_text *text);
void carom_text_free(carom_text *text);
