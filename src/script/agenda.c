#include "script/agenda.h"
#include <stdbool.h>

enum { CHILDREN = 4 };

static bool is_before(const carom_appointment *a, const carom_appointment *b) {
    return a->time < b->time || (a->time == b->time && a->serial < b->serial);
}

static void put(carom_agenda *agenda, size_t index, carom_appointment entry) {
    agenda->items[index] = entry;
    *entry.place = index + 1;
}

/// Puts the entry in the hole at `index`, or as far above it as it belongs.
static void rise(carom_agenda *agenda, size_t index, carom_appointment entry) {
    while (index > 0 && is_before(&entry, &agenda->items[(index - 1) / CHILDREN])) {
        put(agenda, index, agenda->items[(index - 1) / CHILDREN]);
        index = (index - 1) / CHILDREN;
    }
    put(agenda, index, entry);
}

void carom_agenda_add(carom_agenda *agenda, carom_appointment entry) {
    rise(agenda, agenda->count++, entry);
}

/// The hole sinks to the bottom, and the last entry rises from there: it seldom has far to go.
void carom_agenda_remove(carom_agenda *agenda, size_t place) {
    const carom_appointment *items = agenda->items;
    size_t hole = place - 1, last = --agenda->count;
    *items[hole].place = 0;
    if (hole == last) return;
    for (size_t first; (first = hole * CHILDREN + 1) < last;) {
        size_t least = first;
        for (size_t child = first + 1; child < first + CHILDREN && child < last; child++)
            if (is_before(&items[child], &items[least])) least = child;
        put(agenda, hole, items[least]);
        hole = least;
    }
    rise(agenda, hole, items[last]);
}
