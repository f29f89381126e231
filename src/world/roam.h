// A roamer is an actor that moves, blocks nothing and has no parent. Roamers find each other afresh
// in each tick, by a join, so two of them have a link only while they overlap, and a little after.
// To all other actors a roamer is linked as usual.
//
// They have an index of their own, which no roamer searches. It is kept as a tree only while
// enough others do; the rest of the time it is a plain list.
#pragma once
#include "world/state.h"

static inline bool carom_should_roam(const carom_body *body) {
    const uint32_t needed = CAROM_IS_FILED | CAROM_IS_DYNAMIC;
    return (body->flags & (needed | CAROM_IS_SOLID | CAROM_IS_CHILD)) == needed &&
           (carom_is(body, CAROM_IS_ACCELERATED) || !carom_is_zero(body->velocity));
}

/// Has the next pass make the actor start or stop roaming, if it should.
static inline void carom_roam_review(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    if (carom_should_roam(body) != carom_is(body, CAROM_IS_ROAMING))
        carom_enlist(world, &world->unlinked, CAROM_IS_UNLINKED, slot);
}

/// Does that for each unlinked actor. One that is to be moved by hand stops roaming, because that
/// pass has no join. False when out of memory.
bool carom_roam_sort_out(carom_world *world);
/// Readies the roamers' index for some searches.
void carom_roam_expect(carom_world *world, size_t searches);
/// Notes that some roamers have been filed under new boxes.
void carom_roam_note_moves(carom_world *world, size_t moves);
