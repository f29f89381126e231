// Flights that turn in the air: round a corner, out and over a ledge, or down and back under one.
#pragma once
#include "explore/players/walker.h"

/// Tries for all that is new within range of the visit's cell, with a jump and with none.
void carom_walker_fly(carom_walker_player *self);
