#include "record/containers/roster.h"
#include "platform/system.h"
#include <string.h>

static void shift(carom_roster *roster, size_t to, size_t from, size_t count) {
    memmove(roster->ids.items + to, roster->ids.items + from, count * sizeof(uint64_t));
    memmove(roster->present.items + to, roster->present.items + from, count * sizeof(bool));
    memmove(roster->items + to * roster->size, roster->items + from * roster->size,
            count * roster->size);
}

static bool reserve(carom_roster *roster, size_t count) {
    return CAROM_RESERVE(NULL, &roster->ids, count) &&
           CAROM_RESERVE(NULL, &roster->present, count) &&
           (count <= roster->capacity ||
            carom_grow(NULL, &roster->items, &roster->capacity, count, roster->size));
}

void carom_roster_expect(carom_roster *roster, size_t count) {
    // A page fault for each page would take half of the time that a large level takes to open.
    if (reserve(roster, count + count / 8)) carom_prefault(roster->items, count * roster->size);
}

void *carom_roster_add(carom_roster *roster, uint64_t id) {
    size_t place = carom_roster_place(roster, id), count = roster->ids.count;
    if (place < count && roster->ids.items[place] == id) {
        roster->gaps--;
    } else {
        if (!reserve(roster, count + 1)) return NULL;
        if (place < count) shift(roster, place + 1, place, count - place);
        roster->ids.items[place] = id;
        roster->ids.count++;
    }
    roster->present.items[place] = true;
    return carom_roster_at(roster, place);
}

void carom_roster_remove(carom_roster *roster, uint64_t id) {
    if (!carom_roster_find(roster, id)) return;
    roster->present.items[carom_roster_place(roster, id)] = false;
    roster->gaps++;
}

void carom_roster_pack(carom_roster *roster) {
    if (roster->gaps == 0) return;
    size_t kept = 0;
    for (size_t place = 0; place < roster->ids.count; place++) {
        if (!roster->present.items[place]) continue;
        if (kept < place) shift(roster, kept, place, 1);
        kept++;
    }
    roster->ids.count = kept;
    roster->gaps = 0;
}

void carom_roster_empty(carom_roster *roster) {
    roster->ids.count = roster->gaps = 0;
}

void carom_roster_release(carom_roster *roster) {
    CAROM_RELEASE(NULL, &roster->ids);
    CAROM_RELEASE(NULL, &roster->present);
    carom_free(NULL, roster->items);
    *roster = (carom_roster){.size = roster->size};
}
