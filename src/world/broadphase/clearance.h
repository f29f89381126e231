// Proofs that an actor will come near nothing, which let it take a short way through its ticks.
#pragma once
#include "world/broadphase/broadphase.h"

/// Whether a box is clear of the actor where it stands, as it is in the midst of a room or a level.
bool carom_is_clear_of(const carom_actors *actors, uint32_t slot, carom_bounds box);
/// For how many ticks, up to `most`, no blocker comes near an actor that covers `reach` in the
/// first and moves on by `delta` in each. It is 0 if it has a blocking pair with a dynamic actor.
uint8_t carom_ticks_unblocked(const carom_broadphase *broad, const carom_actors *actors,
                              uint32_t slot, carom_bounds reach, carom_vec delta, uint8_t most);
/// Whether all of the actor's pairs are with statics that do not block it.
bool carom_only_overlaps_statics(const carom_broadphase *broad, const carom_actors *actors,
                                 uint32_t slot);
/// Whether every actor that it has a pair with stands clear of the box.
bool carom_pairs_stand_clear(const carom_broadphase *broad, const carom_actors *actors,
                             uint32_t slot, carom_bounds box);
