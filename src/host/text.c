#include "host/text.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *resize(void *context, void *block, size_t size) {
    (void)context;
    if (size > 0) return realloc(block, size);
    free(block);
    return NULL;
}

const carom_allocator carom_host_memory = {resize, NULL};

static bool make_room(carom_text *text, size_t more) {
    size_t wanted = text->length + more + 1;
    if (wanted <= text->capacity) return true;
    if (carom_grow(&carom_host_memory, (void *)&text->bytes, &text->capacity, wanted, 1)) {
        text->bytes[text->length] = '\0';
        return true;
    }
    text->failed = true;
    return false;
}

void carom_text_add_bytes(carom_text *text, const void *bytes, size_t length) {
    if (length == 0 || !make_room(text, length)) return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void carom_text_add(carom_text *text, const char *string) {
    carom_text_add_bytes(text, string, strlen(string));
}

void carom_text_format(carom_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length <= 0 || !make_room(text, (size_t)length)) return;
    va_start(arguments, format);
    (void)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

void carom_text_add_quoted(carom_text *text, const char *word) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./=+-";
    if (*word && word[strspn(word, plain)] == '\0') {
        carom_text_add(text, word);
        return;
    }
    carom_text_add(text, "'");
    for (; *word; word++) {
        if (*word == '\'')
            carom_text_add(text, "'\\''");
        else
            carom_text_add_bytes(text, word, 1);
    }
    carom_text_add(text, "'");
}

int carom_text_add_file(carom_text *text, int descriptor, size_t limit) {
    char block[16384];
    while (!text->failed) {
        ssize_t got = read(descriptor, block, sizeof block);
        if (got <= 0) return got == 0 ? 0 : errno;
        carom_text_add_bytes(text, block, (size_t)got);
        if (text->length > limit) return EFBIG;
    }
    return ENOMEM;
}

const char *carom_text_string(const carom_text *text) {
    return text->bytes ? text->bytes : "";
}

void carom_text_clear(carom_text *text) {
    text->length = 0;
    text->failed = false;
    if (text->bytes) text->bytes[0] = '\0';
}

void carom_text_free(carom_text *text) {
    free(text->bytes);
    *text = (carom_text){0};
}
