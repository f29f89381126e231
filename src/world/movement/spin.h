// A mover's own turning, which stops while it has no room and never moves it.
#pragma once
#include "world/movement/mover.h"

/// Gives the mover's `next` plan its spin, or none if that would turn it into something in its
/// contact set. That is then a hit.
void carom_plan_spin(carom_island *island, carom_mover *mover, const carom_contact_set *set);
