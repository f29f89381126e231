// Collision filtering: whether two actors ignore, overlap or block each other.
#pragma once
#include "carom/query.h"
#include "world/actors/actors.h"

static inline carom_response carom_response_to(carom_collision collision, uint32_t layer) {
    if (collision.block >> layer & 1) return CAROM_BLOCK;
    return collision.overlap >> layer & 1 ? CAROM_OVERLAP : CAROM_IGNORE;
}

/// What the pair does when it meets. If that is nothing, `reason` says why; it may be NULL.
carom_response carom_pair_response(const carom_actors *actors, uint32_t a, uint32_t b,
                                   carom_why_reason *reason);
/// Whether the list names the actor or one of its ancestors.
bool carom_list_covers(const carom_actors *actors, carom_actor_list list, uint32_t slot);
/// Whether the `ignore` list of `a` covers `b`.
bool carom_ignores(const carom_actors *actors, uint32_t a, uint32_t b);

/// Whether the actor's closed meshes are volumes to a layer, and not only surfaces. It is the
/// `solid` of its placed shape.
static inline bool carom_is_volume_to(const carom_actors *actors, uint32_t slot, uint32_t layer) {
    return carom_response_to(carom_body_at(actors, slot)->collision, layer) == CAROM_OVERLAP;
}

/// Sets `solid` in the placed shapes of two actors, each for the other's layer.
static inline void carom_mark_volumes(const carom_actors *actors, uint32_t a, uint32_t b,
                                      carom_placed *first, carom_placed *second) {
    first->solid = carom_is_volume_to(actors, a, carom_body_at(actors, b)->layer);
    second->solid = carom_is_volume_to(actors, b, carom_body_at(actors, a)->layer);
}

/// A one-way actor blocks only where its normal has more than this along its direction.
#define CAROM_ONE_WAY_LEAN 0.1
