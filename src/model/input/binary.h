// Binary data: numbers, whatever the byte order of the file or the machine, and base64.
#pragma once
#include "base/buffer.h"
#include <string.h>

/// The unsigned number in `size` bytes, at most 8.
static inline uint64_t carom_binary_whole(const char *at, size_t size, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)at[big_endian ? i : size - 1 - i];
    return value;
}

/// The float or double in 4 or 8 bytes.
static inline double carom_binary_real(const char *at, size_t size, bool big_endian) {
    uint64_t bits = carom_binary_whole(at, size, big_endian);
    uint32_t narrow_bits = (uint32_t)bits;
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    return size == sizeof narrow ? narrow : wide;
}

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
