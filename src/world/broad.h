// The broad phase. Each actor is filed under a fat box that holds its travel for some ticks, and
// is linked to every actor whose fat box meets its own. So only an actor that has left its fat box
// searches the trees.
#pragma once
#include "world/state.h"

/// Covers the distance at which contacts are kept, with room for rounding.
#define CAROM_REACH_MARGIN (2 * CAROM_CONTACT_RELEASE)

static inline carom_index *carom_index_of(const carom_world *world, bool dynamic) {
    return world->indexes[dynamic ? CAROM_TREE_DYNAMIC : CAROM_TREE_STATIC];
}

/// Files the actor under a new fat box, which holds `reach` and goes on by `delta` each tick.
void carom_broad_refit(carom_world *world, uint32_t slot, carom_bounds reach, carom_vec delta);
/// Refits it where it stands.
void carom_broad_place(carom_world *world, uint32_t slot);
/// Refits it if its fat box is far too large for an actor at rest.
void carom_broad_shrink(carom_world *world, uint32_t slot);
void carom_broad_unfile(carom_world *world, uint32_t slot);

/// Refits it unless its fat box holds `reach` already.
static inline void carom_broad_cover(carom_world *world, uint32_t slot, carom_bounds reach,
                                     carom_vec delta) {
    const carom_body *body = carom_body_at(world, slot);
    if (carom_is(body, CAROM_IS_FILED) && !carom_bounds_enclose(body->fat, reach))
        carom_broad_refit(world, slot, reach, delta);
}

/// Brings the links of every refitted actor up to date. Out of memory, it returns false and may be
/// called again.
bool carom_broad_link(carom_world *world);
/// Gives each of the actor's links the response that the pair has now.
void carom_broad_review(carom_world *world, uint32_t slot);
