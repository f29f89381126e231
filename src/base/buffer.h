// Bytes that grow, text or not, from the C library's allocator. Running out of memory is
// remembered, so a caller checks once, at the end.
#pragma once
#include "base/format.h"
#include "base/memory.h"
#include <string.h>

/// All zero is empty. It may hold zero bytes, and each `add` or `format` leaves one more after it.
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed; ///< Something was left out, for want of memory.
} carom_buffer;

/// The slow half of `carom_buffer_room`.
uint8_t *carom_buffer_grow(carom_buffer *buffer, size_t more);

/// The end of the bytes, with room for `more`; or NULL. Add to `length` what you write there.
static inline uint8_t *carom_buffer_room(carom_buffer *buffer, size_t more) {
    if (more >= buffer->capacity - buffer->length) return carom_buffer_grow(buffer, more);
    return (uint8_t *)buffer->bytes + buffer->length;
}

static inline void carom_buffer_add_bytes(carom_buffer *buffer, const void *bytes, size_t length) {
    uint8_t *end = length > 0 ? carom_buffer_room(buffer, length) : NULL;
    if (!end) return;
    memcpy(end, bytes, length);
    end[length] = '\0';
    buffer->length += length;
}

static inline void carom_buffer_add(carom_buffer *buffer, const char *string) {
    carom_buffer_add_bytes(buffer, string, strlen(string));
}

/// In decimal, far quicker than `carom_buffer_format` would.
void carom_buffer_add_integer(carom_buffer *buffer, int64_t integer);
CAROM_PRINTF(2, 3) void carom_buffer_format(carom_buffer *buffer, const char *format, ...);
/// Adds `word` as a shell would need it typed.
void carom_buffer_add_quoted(carom_buffer *buffer, const char *word);

/// Never NULL. Borrowed until the buffer next changes.
const char *carom_buffer_string(const carom_buffer *buffer);
/// Empties the buffer and keeps its room.
void carom_buffer_clear(carom_buffer *buffer);
void carom_buffer_free(carom_buffer *buffer);
