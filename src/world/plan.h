// Giving every actor that moves in a pass its path, with its links made to match.
#pragma once
#include "world/state.h"

/// Fills `moving` and `movers`. No actor's state changes. False when out of memory.
bool carom_plan_paths(carom_world *world);
