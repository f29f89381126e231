// Keeping a walker on the ground down steps and slopes, but not down a ledge.
#pragma once
#include "world/ground.h"

/// Moves the walker down onto the ground, if steps and walkable slopes lead there from where it
/// last stood. Leaves its touches in the scratch.
carom_ground carom_snap(carom_scratch *scratch, carom_mover *mover);
