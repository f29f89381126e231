// The end of a pass: each mover is lifted off seams and put down on its ground, and its contacts
// are brought up to date.
#pragma once
#include "world/mover.h"

/// Ends the paths of an island's members, which are indices into `movers`.
void carom_finish(carom_scratch *scratch, const uint32_t *members, size_t count);
