// A chase is a linked pair of a roamer and an actor that does not roam. While that actor moves, it
// follows the pair itself. While it is still, the roamer's course says when the two can next begin
// or cease to overlap, and the chase is not looked at until then.
//
// So a chase must be renewed when the roamer's course is cut short or its path is abandoned, and
// when the other actor changes or comes to rest.
#pragma once
#include "world/state.h"

/// Follows those that are due through this tick. The scratch notes if memory runs out.
void carom_chases_follow(carom_world *world);
