// Steers a level's walker through one action, a tick at a time. It heads straight for the point,
// and is done once the walker rests there or gets no nearer.
//
// It steers by where the walker is, and not by the clock. So small differences die out at each
// point, and a route outlives changes to the level that leave it passable.
#pragma once
#include "explore/rules/referee.h"

/// Zero it, and set `action`.
typedef struct {
    carom_action action;
    uint32_t tick, last_steered_tick;
    uint32_t stalled; ///< Ticks in a row that have brought it no nearer.
    carom_vec last;

    // For the coming tick.
    carom_vec heading; ///< Level, and of length 0 to 1.
    bool jump;
} carom_pilot;

/// Call before each tick. Returns false once the action is over.
bool carom_pilot_steer(carom_pilot *pilot, const carom_gait *gait, double tick_rate,
                       const carom_sighting *seen);
/// Heads for a point, to the millimetre, so that a test can spell it exactly.
carom_action carom_action_toward(carom_vec point, bool jump);
