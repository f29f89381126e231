// A mover's memory of its contacts, which decides when being blocked is a new hit.
// All of these read the touches in the scratch, which must be the mover's, where it is now.
#pragma once
#include "world/touch.h"

/// Moves each contact to the touch that carries it on, and drops those that have none.
void carom_holds_refresh(carom_scratch *scratch, carom_mover *mover);

/// Counts the end of a pass, before the last refresh in it.
void carom_holds_age(carom_mover *mover);

/// Notes that the touch blocks the mover along `normal`, and raises a hit unless the contact is
/// known. `velocity` is the mover's before it was blocked.
void carom_holds_note(carom_scratch *scratch, carom_mover *mover, const carom_touch *touch,
                      carom_vec normal, carom_vec velocity, double depth);
/// The same for every touch that the solver marked.
void carom_holds_note_blocking(carom_scratch *scratch, carom_mover *mover, carom_vec velocity);

/// Whether one that it marked is a contact that the mover has already, other than its ground.
bool carom_holds_pressed(const carom_scratch *scratch, const carom_mover *mover);

/// Makes the contact with the mover's `ground`, and no other, last for as long as that does.
void carom_holds_anchor(carom_mover *mover);

/// Raises a crush, unless the mover is crushed already.
void carom_holds_crush(carom_scratch *scratch, carom_mover *mover, const carom_touch *touch,
                       carom_vec normal, double depth);
