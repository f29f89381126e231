// Moving an island: movers that may block each other, taken through a pass in time order.
//
// Each mover goes straight until its alarm: the first moment at which a touch asks something of it.
// All whose alarms ring together form a round, with the movers that they are closing on. Every one
// of them decides from what the others were doing before the round, so the order of spawning does
// not matter. A change of course then brings the neighbours' alarms forward as need be.
#pragma once
#include "world/mover.h"

/// Gives each member, an index into `movers`, its whole path. Members are in order of id. It reads
/// the paths of pushers, and writes nothing but its own movers and the scratch.
void carom_island_move(carom_scratch *scratch, const uint32_t *members, size_t count);
