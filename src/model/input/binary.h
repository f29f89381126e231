// Numbers in binary files, whatever the byte order of the file or the machine.
#pragma once
#include <stdbool.h>
#include <stdint.h>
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
