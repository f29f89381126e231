// A list whose links live inside its items, so that it never allocates or fails.
#pragma once
#include <stdbool.h>
#include <stddef.h>

/// The item of type `type` whose `member` is at `node`.
#define CAROM_OWNER(node, type, member) ((type *)(void *)((char *)(node)-offsetof(type, member)))

/// A list is a ring, with one extra link as its head. A link in no list is a ring of its own.
typedef struct carom_ring {
    struct carom_ring *previous, *next;
} carom_ring;

static inline void carom_ring_init(carom_ring *link) {
    link->previous = link->next = link;
}

static inline bool carom_ring_alone(const carom_ring *link) {
    return link->next == link;
}

static inline void carom_ring_append(carom_ring *head, carom_ring *link) {
    *link = (carom_ring){head->previous, head};
    head->previous->next = link;
    head->previous = link;
}

static inline void carom_ring_remove(carom_ring *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    carom_ring_init(link);
}
