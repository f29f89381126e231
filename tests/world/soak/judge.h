// Holds a tick of the soak against the rules. Where the ends of a tick cannot show whether a rule
// was kept, the mover gets the benefit of the doubt.
#pragma once
#include "soak/round.h"

/// Reads the tick's events, and reports its faults.
void judge_tick(soak_round *k);
