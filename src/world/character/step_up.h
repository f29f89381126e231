// Climbing a step: a walker that is blocked low down tries up, ahead and down again.
#pragma once
#include "world/character/character.h"

typedef enum {
    CAROM_NO_STEP,      ///< Nothing blocks it low enough, and its contact set is as it was.
    CAROM_STEP_TRIED,   ///< It has risen or not, and has a new contact set.
    CAROM_STEP_PUT_OFF, ///< Too little of this pass is left to get onto the step.
} carom_step_result;

/// Rises for a step, if a `blocking` candidate is one and that gets the walker farther toward
/// `wanted` than the level velocity `blocked` does. One that is `shoved` cannot put it off.
carom_step_result carom_step_up(const carom_walker *w, carom_vec wanted, carom_vec blocked,
                                bool shoved);
/// Whether it has risen for a step, and has not yet gone far enough to be over it.
bool carom_is_mid_step(const carom_walker *w);
