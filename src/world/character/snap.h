// Keeping a walker on the ground down steps and slopes, but not down a ledge.
#pragma once
#include "world/character/ground.h"

/// Moves the walker down onto the ground, if steps and walkable slopes lead there from where it
/// last stood.
carom_ground carom_snap(const carom_walker *w);
