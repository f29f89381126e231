// A 64-bit digest that is the same on every machine. It detects change; it resists no attack.
#pragma once
#include "carom/vec.h"
#include <stdint.h>
#include <string.h>

static inline uint64_t carom_hash_word(uint64_t hash, uint64_t word) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    hash = ((hash ^ word) + golden_ratio) * golden_ratio;
    return hash ^ (hash >> 29);
}

/// The two zeros hash alike.
static inline uint64_t carom_hash_number(uint64_t hash, double number) {
    uint64_t bits = 0;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return carom_hash_word(hash, bits);
}

static inline uint64_t carom_hash_vec(uint64_t hash, carom_vec v) {
    return carom_hash_number(carom_hash_number(carom_hash_number(hash, v.x), v.y), v.z);
}
