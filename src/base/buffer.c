#include "base/buffer.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

uint8_t *carom_buffer_grow(carom_buffer *buffer, size_t more) {
    const size_t least = 128;
    size_t wanted = buffer->length + more + 1;
    if (!carom_grow(NULL, (void *)&buffer->bytes, &buffer->capacity,
                    wanted < least ? least : wanted, 1)) {
        buffer->failed = true;
        return NULL;
    }
    buffer->bytes[buffer->length] = '\0';
    return (uint8_t *)buffer->bytes + buffer->length;
}

void carom_buffer_add_integer(carom_buffer *buffer, int64_t integer) {
    char digits[24], *first = digits + sizeof digits;
    uint64_t size = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    do *--first = (char)('0' + size % 10);
    while (size /= 10);
    if (integer < 0) *--first = '-';
    carom_buffer_add_bytes(buffer, first, (size_t)(digits + sizeof digits - first));
}

void carom_buffer_format(carom_buffer *buffer, const char *format, ...) {
    // Most texts fit in the room that there is, and so are formatted only once.
    for (size_t length = 0; carom_buffer_room(buffer, length);) {
        size_t room = buffer->capacity - buffer->length;
        va_list arguments;
        va_start(arguments, format);
        int needed = vsnprintf(buffer->bytes + buffer->length, room, format, arguments);
        va_end(arguments);
        length = needed > 0 ? (size_t)needed : 0;
        if (length < room) buffer->length += length;
        buffer->bytes[buffer->length] = '\0';
        if (length < room) return;
    }
}

void carom_buffer_add_quoted(carom_buffer *buffer, const char *word) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./=+-";
    if (*word && word[strspn(word, plain)] == '\0') {
        carom_buffer_add(buffer, word);
        return;
    }
    carom_buffer_add(buffer, "'");
    for (; *word; word++) {
        if (*word == '\'')
            carom_buffer_add(buffer, "'\\''");
        else
            carom_buffer_add_bytes(buffer, word, 1);
    }
    carom_buffer_add(buffer, "'");
}

const char *carom_buffer_string(const carom_buffer *buffer) {
    return buffer->bytes ? buffer->bytes : "";
}

void carom_buffer_clear(carom_buffer *buffer) {
    buffer->length = 0;
    buffer->failed = false;
    if (buffer->bytes) buffer->bytes[0] = '\0';
}

void carom_buffer_free(carom_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (carom_buffer){0};
}
