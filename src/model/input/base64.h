// Bytes that are written as text, as in a data URI or a tile layer.
#pragma once
#include "base/buffer.h"

/// Decodes in place, passing over blanks and padding. False at any other stray character.
static inline bool carom_base64_decode(carom_buffer *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = text->length;
    text->length = 0;
    for (size_t i = 0, bits = 0, held = 0; i < length; i++) {
        const char *digit = memchr(digits, text->bytes[i], sizeof digits - 1);
        if (!digit && strchr("= \t\r\n", text->bytes[i])) continue;
        if (!digit) return false;
        bits = bits << 6 | (size_t)(digit - digits);
        held += 6;
        if (held >= 8) text->bytes[text->length++] = (char)(bits >> (held -= 8));
    }
    return true;
}
