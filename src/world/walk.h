// Characters. On the ground a walker feels no gravity: it keeps its level speed and follows the
// slope, steps up what is low enough, and is put back on the ground when that falls away.
// Both of these start from the walker's touches in the scratch.
#pragma once
#include "world/touch.h"

/// Writes the walker's `next` plan. It may step up or down first.
void carom_walk(carom_scratch *scratch, carom_mover *mover);
/// At the end of a pass, puts the walker back on the ground that it had, or lets that go. Leaves
/// its touches in the scratch.
void carom_walk_finish(carom_scratch *scratch, carom_mover *mover);
