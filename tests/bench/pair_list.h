// The pairs that a side has found, each with the lower number in its high half.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *keys;
    size_t count, capacity;
} pair_list;

void pair_list_grow(pair_list *pairs);
/// Sorts the list, and keeps once each pair that is in it an odd number of times.
void pair_list_keep_odd(pair_list *pairs);

static inline void pair_list_add(pair_list *pairs, uint32_t a, uint32_t b) {
    if (pairs->count == pairs->capacity) pair_list_grow(pairs);
    pairs->keys[pairs->count++] = a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}
