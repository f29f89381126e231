// The broad phase. Each actor is filed under a fat box that holds its travel for some ticks, and
// is linked to every actor whose fat box meets its own. So only an actor that has left its fat box
// searches the trees. Two roamers are the exception: see roam.h.
#pragma once
#include "world/state.h"

/// Covers the distance at which contacts are kept, with room for rounding.
#define CAROM_REACH_MARGIN (2 * CAROM_CONTACT_RELEASE)

/// The index that a filed actor is in.
static inline carom_dynamic_tree *carom_home_of(const carom_world *world, const carom_body *body) {
    if (carom_is(body, CAROM_IS_ROAMING)) return world->indexes[CAROM_INDEX_ROAMING];
    return world
        ->indexes[carom_is(body, CAROM_IS_DYNAMIC) ? CAROM_INDEX_DYNAMIC : CAROM_INDEX_STATIC];
}

/// Whether its outline can vouch for an overlap. That of a roamer that has changed cannot, because
/// the join has yet to find what it overlaps.
static inline bool carom_fills_outline(const carom_body *body) {
    return carom_is(body, CAROM_IS_BOXY) && !carom_is(body, CAROM_IS_ROAMING | CAROM_IS_FRESH);
}

static inline carom_bounds carom_broad_fat(const carom_world *world, uint32_t slot) {
    const carom_fat_box *fat = &world->fat_boxes[slot];
    return (carom_bounds){{fat->min[0], fat->min[1], fat->min[2]},
                          {fat->max[0], fat->max[1], fat->max[2]}};
}

/// Outlines the actor on its straight path.
static inline void carom_broad_outline(const carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    carom_swept_box_set(&world->outlines[slot].outline, &body->position, &body->box, &body->delta,
                        carom_fills_outline(body));
}

/// Gives the actor a new fat box, which holds `reach` and goes on by `delta` each tick.
void carom_broad_fatten(const carom_world *world, uint32_t slot, carom_bounds reach,
                        carom_vec delta);
/// Does that, and files it there.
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
    if (carom_is(body, CAROM_IS_FILED) &&
        !carom_bounds_enclose(carom_broad_fat(world, slot), reach))
        carom_broad_refit(world, slot, reach, delta);
}

/// Gives each of the actor's links the response that the pair has now.
void carom_broad_review(carom_world *world, uint32_t slot);
