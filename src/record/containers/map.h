// A hash table from a pair of words to a number that is not 0.
#pragma once
#include "carom/base.h"

typedef struct {
    uint64_t a, b;
    uint64_t value; ///< 0 in an empty slot.
} carom_map_slot;

/// All zero is empty. At most half of the slots are full.
typedef struct {
    carom_map_slot *slots;
    size_t count, capacity;
} carom_map;

/// 0 if the key is absent.
uint64_t carom_map_get(const carom_map *map, uint64_t a, uint64_t b);
/// False, with nothing changed, when out of memory. Replacing a value never fails.
bool carom_map_put(carom_map *map, uint64_t a, uint64_t b, uint64_t value);
/// Returns the value that the key had, or 0.
uint64_t carom_map_remove(carom_map *map, uint64_t a, uint64_t b);
/// Removes every key, and keeps the memory.
void carom_map_empty(carom_map *map);
/// Frees the slots and leaves the map empty.
void carom_map_clear(carom_map *map);
