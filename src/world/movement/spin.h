// Spin. A mover turns in steps, and is moved out of what a step turns it into.
#pragma once
#include "world/movement/mover.h"

/// Takes one step of the mover's spin, or as much of it as there is room for.
void carom_turn(carom_island *island, carom_mover *mover, carom_contact_set *set);
