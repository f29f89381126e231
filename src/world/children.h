// The paths of children, which follow from their parents' and block nothing.
#pragma once
#include "world/state.h"

/// Gives a mover and a path to each child that moves, or whose parent does, and refits it. Every
/// root's path must be final. False when out of memory.
bool carom_plan_children(carom_world *world);
