// Moving a mover out of the blockers that it is inside, with the hits, shoves and crushes that
// come of it. Each of these leaves the mover's touches, where it ends up, in the scratch.
#pragma once
#include "world/touch.h"

/// Whether the touches in the scratch put the mover deeper than a seam inside anything.
bool carom_is_embedded(const carom_scratch *scratch, const carom_mover *mover);

/// Frees the mover, if it has a way out. It starts from the touches in the scratch.
void carom_escape(carom_scratch *scratch, carom_mover *mover);

/// Takes the exit that was last found, and notes a contact with each surface that the mover has
/// come out of.
void carom_take_exit(carom_scratch *scratch, carom_mover *mover, carom_vec exit);
