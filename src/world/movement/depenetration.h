// Moving a mover out of the blockers that it is inside, with the hits, shoves and crushes that
// come of it. Each `set` is the mover's where it is, and is filled again where it ends up.
#pragma once
#include "world/movement/mover.h"

/// Whether the mover is inside anything by more than passing a seam would put it.
bool carom_needs_depenetration(const carom_island *island, const carom_mover *mover,
                               const carom_contact_set *set);
/// Frees the mover, if it has a way out.
void carom_depenetrate(carom_island *island, carom_mover *mover, carom_contact_set *set);
/// Lifts a mover out of what it has only grazed, and fills `set` again. A walker goes no farther
/// sideways than CAROM_SLOP.
void carom_leave_seams(carom_island *island, carom_mover *mover, carom_contact_set *set);
