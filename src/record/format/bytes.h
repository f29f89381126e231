// Writing and reading the numbers that a recording is made of, the same on every machine.
//
// Neither side reports a failure at once. It sets `failed`, later calls do nothing or give zero,
// and the caller checks when it is done.
#pragma once
#include "base/buffer.h"

#define CAROM_VARINT_MOST 10 ///< Bytes.

typedef struct {
    const uint8_t *at, *end;
    bool failed; ///< The bytes ran out, or made no sense.
} carom_reader;

/// Seven bits a byte, lowest first. Returns the end of what it wrote.
static inline uint8_t *carom_store_varint(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7) *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

static inline void carom_put_varint(carom_buffer *out, uint64_t value) {
    uint8_t *at = carom_buffer_room(out, CAROM_VARINT_MOST);
    if (at) out->length = (size_t)((char *)carom_store_varint(at, value) - out->bytes);
}

static inline uint64_t carom_little_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static inline void carom_put_word(carom_buffer *out, uint64_t word) {
    word = carom_little_endian(word);
    carom_buffer_add_bytes(out, &word, sizeof word);
}

static inline uint64_t carom_bits_of(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline double carom_number_of(uint64_t bits) {
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/// Takes a difference, modulo 2^64, of 0, -1, 1, -2 ... to 0, 1, 2, 3 ...
static inline uint64_t carom_zigzag(uint64_t difference) {
    return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t carom_unzigzag(uint64_t value) {
    return value >> 1 ^ (0 - (value & 1));
}

/// Starts a run of bytes that its length will precede. Give the result to `carom_end_sized`.
static inline size_t carom_begin_sized(carom_buffer *out) {
    carom_put_varint(out, 0);
    return out->length;
}

void carom_end_sized(carom_buffer *out, size_t start);

static inline carom_reader carom_reader_of(const uint8_t *data, size_t size) {
    return (carom_reader){data, data ? data + size : data, false};
}

static inline carom_reader carom_buffer_reader(const carom_buffer *buffer, size_t size) {
    return carom_reader_of((const uint8_t *)buffer->bytes, size);
}

static inline size_t carom_reader_left(const carom_reader *in) {
    return (size_t)(in->end - in->at);
}

static inline void carom_reader_fail(carom_reader *in) {
    in->at = in->end;
    in->failed = true;
}

static inline uint64_t carom_get_varint(carom_reader *in) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && in->at != in->end; shift += 7) {
        uint8_t byte = *in->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    carom_reader_fail(in);
    return 0;
}

static inline uint64_t carom_get_word(carom_reader *in) {
    uint64_t word = 0;
    if (carom_reader_left(in) < sizeof word) {
        carom_reader_fail(in);
        return 0;
    }
    memcpy(&word, in->at, sizeof word);
    in->at += sizeof word;
    return carom_little_endian(word);
}

/// A count of things that take a byte or more each, so it is never more than the bytes left.
static inline size_t carom_get_count(carom_reader *in) {
    uint64_t count = carom_get_varint(in);
    if (count <= carom_reader_left(in)) return (size_t)count;
    carom_reader_fail(in);
    return 0;
}

/// The run of bytes that `carom_end_sized` closed.
static inline carom_reader carom_get_sized(carom_reader *in) {
    size_t size = carom_get_count(in);
    carom_reader inner = carom_reader_of(in->at, size);
    inner.failed = in->failed;
    in->at = inner.end;
    return inner;
}
