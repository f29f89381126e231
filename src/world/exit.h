// The shortest way out of the blockers that a mover is inside.
#pragma once
#include "world/touch.h"

/// The touch in the scratch that the mover is deepest inside, beyond rounding, or NULL.
const carom_touch *carom_deepest_touch(const carom_scratch *scratch);
/// The move that brings the mover's centre up to the terrain that it is under, and that terrain's
/// slot. It reads the scratch's obstacles. Zero if it is under none.
carom_vec carom_buried_depth(const carom_scratch *scratch, const carom_mover *mover,
                             carom_vec position, uint32_t *terrain);

/// Finds a move from `position` that ends clear of every blocker and crosses none. It follows the
/// surfaces that the mover is inside; if `searching`, it tries other directions too. It fills the
/// scratch's `entered`, and leaves its touches undefined.
bool carom_find_exit(carom_scratch *scratch, carom_mover *mover, carom_vec position, bool searching,
                     carom_vec *exit);
/// Fills the scratch's `entered` from its touches.
void carom_note_entered(carom_scratch *scratch);
/// Whether the actor is in `entered`.
bool carom_was_entered(const carom_scratch *scratch, uint32_t slot);
