// A list and a heap whose nodes live inside their items, so that neither ever allocates or fails.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/// A pairing heap is a pointer to its root, which is its least node by `id`; or NULL.
/// Adding takes constant time, and removing any node amortised logarithmic time.
typedef struct carom_pairing {
    struct carom_pairing *child, *next;
    struct carom_pairing *previous; ///< The sibling before it, or else its parent.
    uint64_t id;
} carom_pairing;

// Each returns the new root.
carom_pairing *carom_pairing_add(carom_pairing *root, carom_pairing *node);
carom_pairing *carom_pairing_remove(carom_pairing *root, carom_pairing *node);
