// A sorted array of items, by id. Removing one leaves a gap, until the roster is packed.
#pragma once
#include "base/memory.h"

/// Set `size`, and leave the rest zero.
typedef struct {
    size_t size; ///< Of an item.
    CAROM_ARRAY(uint64_t) ids;
    CAROM_ARRAY(bool) present;
    uint8_t *items;
    size_t capacity, gaps;
} carom_roster;

/// The first place whose id is at least `id`.
static inline size_t carom_roster_place(const carom_roster *roster, uint64_t id) {
    const uint64_t *ids = roster->ids.items;
    size_t count = roster->ids.count;
    if (count == 0 || id <= ids[0]) return 0;
    if (id > ids[count - 1]) return count;
    // Ids rise by at least 1 a place, so where few are missing this leaves little to search.
    uint64_t from_first = id - ids[0], to_last = ids[count - 1] - id;
    size_t low = to_last < count ? count - 1 - (size_t)to_last : 0;
    size_t high = from_first < count ? (size_t)from_first : count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/// The item at a place below `ids.count`, or NULL for a gap.
static inline void *carom_roster_at(const carom_roster *roster, size_t place) {
    return roster->present.items[place] ? roster->items + place * roster->size : NULL;
}

/// NULL if there is none.
static inline void *carom_roster_find(const carom_roster *roster, uint64_t id) {
    size_t place = carom_roster_place(roster, id);
    bool listed = place < roster->ids.count && roster->ids.items[place] == id;
    return listed ? carom_roster_at(roster, place) : NULL;
}

/// A hint that an empty roster will soon hold about `count` items.
void carom_roster_expect(carom_roster *roster, size_t count);
/// Room, not zeroed, for an id that is absent; or NULL when out of memory. Other items may move.
void *carom_roster_add(carom_roster *roster, uint64_t id);
/// Does nothing if the id is absent.
void carom_roster_remove(carom_roster *roster, uint64_t id);
/// Closes the gaps, so that `items` is a plain array of `ids.count`.
void carom_roster_pack(carom_roster *roster);
/// Removes every item, and keeps the memory.
void carom_roster_empty(carom_roster *roster);
void carom_roster_release(carom_roster *roster);
