// Bytes that grow, text or not, from the C library's allocator. Running out of memory is
// remembered, so a caller checks once, at the end.
#pragma once
#include "base/memory.h"

/// All zero is empty. It may hold zero bytes, and one more always follows it.
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed; ///< Something was left out, for want of memory.
} carom_buffer;

void carom_buffer_add_bytes(carom_buffer *buffer, const void *bytes, size_t length);
void carom_buffer_add(carom_buffer *buffer, const char *string);
__attribute__((format(printf, 2, 3))) void carom_buffer_format(carom_buffer *buffer,
                                                               const char *format, ...);
/// Adds `word` as a shell would need it typed.
void carom_buffer_add_quoted(carom_buffer *buffer, const char *word);

/// Never NULL. Borrowed until the buffer next changes.
const char *carom_buffer_string(const carom_buffer *buffer);
/// Empties the buffer and keeps its room.
void carom_buffer_clear(carom_buffer *buffer);
void carom_buffer_free(carom_buffer *buffer);
