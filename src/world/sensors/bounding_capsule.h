// A quick proof that two actors are apart, from a capsule round each. Boxes are loose round limbs
// and balls, most of whose pairs this settles.
#pragma once
#include "world/actors/actors.h"

/// True only if the actors' shapes stand farther apart than `gap`.
bool carom_stand_apart(const carom_actors *actors, uint32_t a, uint32_t b, double gap);
