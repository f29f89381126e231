// The timers and tasks that are waiting, by their times and then in the order made.
//
// It is a heap in one array, with the keys in it, so that finding a place reads no timer.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double time;
    uint64_t serial;
    size_t *place;      ///< Kept at the entry's place in the heap, from 1; and 0 once it is out.
    const void *callee; ///< The address of its function or coroutine, only ever to prefetch.
} carom_appointment;

/// All zero is empty. Its owner gives it room, so it never fails. `items[0]` is the earliest.
typedef struct {
    carom_appointment *items;
    size_t count;
} carom_agenda;

/// `items` must have room for one more.
void carom_agenda_add(carom_agenda *agenda, carom_appointment entry);
void carom_agenda_remove(carom_agenda *agenda, size_t place);
