// Spawns and steers the movers of a round, at random.
#pragma once
#include "soak/round.h"

void movers_spawn(soak_round *k);
/// Replaces the runners that are spent, steers everything, and notes how the tick starts.
void movers_steer(soak_round *k);
/// Reads where the mover is now into its `end`.
void mover_locate(const soak_round *k, mover *m);
