#include "base/buffer.h"
#include "base/memory.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(carom_buffer *buffer, size_t more) {
    size_t wanted = buffer->length + more + 1;
    if (wanted <= buffer->capacity) return true;
    if (carom_grow(NULL, (void *)&buffer->bytes, &buffer->capacity, wanted, 1)) {
        buffer->bytes[buffer->length] = '\0';
        return true;
    }
    buffer->failed = true;
    return false;
}

void carom_buffer_add_bytes(carom_buffer *buffer, const void *bytes, size_t length) {
    if (length == 0 || !make_room(buffer, length)) return;
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
}

void carom_buffer_add(carom_buffer *buffer, const char *string) {
    carom_buffer_add_bytes(buffer, string, strlen(string));
}

void carom_buffer_format(carom_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length <= 0 || !make_room(buffer, (size_t)length)) return;
    va_start(arguments, format);
    (void)vsnprintf(buffer->bytes + buffer->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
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
