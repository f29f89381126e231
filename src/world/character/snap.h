// Keeping a walker on the ground down steps and slopes, but not down a ledge.
#pragma once
#include "world/character/ground.h"

/// Moves the walker down onto the ground, if steps and walkable slopes lead there from where it
/// last stood.
carom_ground carom_snap(const carom_walker *w);
/// The steep slope that the walker is on and heading down or along, or NULL. If there is ground
/// within a step below, that is the side of a step, and the walker stays on the ground down it.
const carom_candidate *carom_find_bank(const carom_walker *w);
