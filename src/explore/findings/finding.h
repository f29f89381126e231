// What an exploration comes to.
#pragma once
#include "explore/search/def.h"

#define CAROM_MOST_REFUGES 4

/// "fall" to "reached", by `carom_finding_kind`.
extern const char *const carom_finding_words[];

/// It owns its text and its route.
typedef struct {
    carom_claim claim;  ///< One that is `unreached` has no route, and the target's position.
    carom_buffer name;  ///< The target's, or else the nearest named actor's; or empty.
    uint64_t id;        ///< The target's.
    carom_bounds range; ///< Round all that was taken as this one finding.
    carom_buffer message;
    /// For a trap: the start, and places in the main area. To come to one is to have got out.
    carom_vec refuges[CAROM_MOST_REFUGES];
    size_t refuge_count;
} carom_finding;

typedef CAROM_ARRAY(carom_finding) carom_finding_list;
typedef CAROM_ARRAY(carom_vec) carom_floor;

typedef struct {
    uint64_t ticks; ///< Of the search. Shrinking and checking findings come on top.
    size_t cells;
    double area; ///< Square metres stood on.
    carom_search_end end;
    carom_finding_list findings, routes;

    carom_vec start;
    double cell;
    bool side_on;                   ///< It has kept to one plane of X and Y.
    carom_floor reached, unreached; ///< A point of floor in the middle of each square.
} carom_exploration;

void carom_finding_free(carom_finding *finding);
void carom_exploration_free(carom_exploration *exploration);
/// Adds a point as "(1.5, 0, -2)", to the centimetre.
void carom_add_point(carom_buffer *text, carom_vec point);
