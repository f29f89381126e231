// Judges how far a runner went against how it was steered.
#pragma once
#include "soak/round.h"

/// The most that it turned in the tick, in radians.
static inline double turn_of(const soak_round *k, const mover *m) {
    return carom_length(m->before.spin) * CAROM_PI / 180 / k->scene.rate;
}

/// Sets `driven` for each runner, from the swept boxes.
void pace_find_driven(soak_round *k);
void pace_judge(soak_round *k, mover *m);
