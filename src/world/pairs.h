// How a linked pair of actors is stored.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CAROM_NO_COUPLE UINT32_MAX

/// A pair whose fat boxes meet, or met lately. In a free couple, both slots are 0.
typedef struct {
    uint32_t slots[2];  ///< The lower id first.
    uint32_t places[2]; ///< Where it is in each one's links.
    uint32_t chase;     ///< One more than its place in `chases`; 0 if it has none.
    bool open;          ///< The last event raised for the pair was a begin.
    bool told;          ///< The last event read for the pair was a begin.
} carom_couple;

/// A couple that overlaps when it meets, of which just one roams: see chase.h.
typedef struct {
    uint32_t roamer, other;
    uint32_t couple;
    uint32_t due; ///< The low bits of the first tick in which it must be looked at.
} carom_chase;

/// A couple, as one of its actors sees it.
typedef struct {
    uint32_t other;
    unsigned couple : 29;
    unsigned side : 1;     ///< Which of the couple's slots is this actor's.
    unsigned response : 2; ///< A carom_response.
} carom_link;

enum { CAROM_FEW_LINKS = 2 };

typedef struct {
    carom_link *items;
    uint32_t count, capacity;
} carom_links;

typedef struct carom_spare carom_spare;

/// Where lists of links come from.
typedef struct {
    carom_spare *spares[24]; ///< By size.
    carom_spare *chunks;
    char *unused; ///< The rest of the newest chunk,
    size_t left;  ///< and its size.
    size_t total;
} carom_link_pool;
