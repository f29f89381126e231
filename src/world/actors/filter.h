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

static inline bool carom_shapes_can_meet(const carom_shape *a, const carom_shape *b) {
    return a && b && !(carom_shape_describe(a)->surface && carom_shape_describe(b)->surface);
}

/// A one-way actor blocks only where its normal has more than this along its direction.
#define CAROM_ONE_WAY_LEAN 0.1
