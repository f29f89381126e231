// Getting a very thin mover over a seam.
//
// Others go straight through a seam, and are lifted off it when the pass ends. One that is thinner
// than the seam would be wholly under the next tile by then, so it is lifted first.
#pragma once
#include "world/mover.h"

/// Lifts the mover over any seam among the scratch's touches that is too high for it to go through,
/// and gathers them again if it does.
void carom_hop_seam(carom_scratch *scratch, carom_mover *mover);
