#include "record/containers/map.h"
#include "base/hash.h"
#include "base/memory.h"

static size_t home_of(const carom_map *map, uint64_t a, uint64_t b) {
    return (size_t)carom_hash_word(carom_hash_word(0, a), b) & (map->capacity - 1);
}

/// The slot that holds the key, or else the empty one where it belongs.
static carom_map_slot *probe(const carom_map *map, uint64_t a, uint64_t b) {
    for (size_t i = home_of(map, a, b);; i = (i + 1) & (map->capacity - 1)) {
        carom_map_slot *slot = &map->slots[i];
        if (slot->value == 0 || (slot->a == a && slot->b == b)) return slot;
    }
}

static bool grow(carom_map *map) {
    carom_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.slots = carom_allocate(NULL, grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value) *probe(&grown, map->slots[i].a, map->slots[i].b) = map->slots[i];
    carom_free(NULL, map->slots);
    *map = grown;
    return true;
}

uint64_t carom_map_get(const carom_map *map, uint64_t a, uint64_t b) {
    return map->count > 0 ? probe(map, a, b)->value : 0;
}

bool carom_map_put(carom_map *map, uint64_t a, uint64_t b, uint64_t value) {
    if (map->count >= map->capacity / 2 && !carom_map_get(map, a, b) && !grow(map)) return false;
    carom_map_slot *slot = probe(map, a, b);
    map->count += slot->value == 0;
    *slot = (carom_map_slot){a, b, value};
    return true;
}

uint64_t carom_map_remove(carom_map *map, uint64_t a, uint64_t b) {
    if (map->count == 0) return 0;
    size_t mask = map->capacity - 1, hole = (size_t)(probe(map, a, b) - map->slots);
    uint64_t value = map->slots[hole].value;
    if (value == 0) return 0;
    // A later key moves back into the hole if its probe passed through there.
    for (size_t i = (hole + 1) & mask; map->slots[i].value; i = (i + 1) & mask) {
        size_t home = home_of(map, map->slots[i].a, map->slots[i].b);
        if (((i - home) & mask) < ((i - hole) & mask)) continue;
        map->slots[hole] = map->slots[i];
        hole = i;
    }
    map->slots[hole].value = 0;
    map->count--;
    return value;
}

void carom_map_empty(carom_map *map) {
    if (map->count > 0) memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void carom_map_clear(carom_map *map) {
    carom_free(NULL, map->slots);
    *map = (carom_map){0};
}
