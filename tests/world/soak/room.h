// Whether there is room for a runner. Each answer of yes is sure; an answer of no may be wrong.
#pragma once
#include "soak/round.h"

/// Whether the body is more than `gap` from the level, and from each runner and pusher but `self`
/// where they are now.
bool room_for(const soak_round *k, const mover *self, const solid *body, double gap);
/// Whether a runner that has just grown has a clear place close by, with no surface in between.
bool room_to_grow(const soak_round *k, const mover *m);
/// Whether a crushed runner, with the crowd round it, could have gone straight on out of the
/// pusher's way. `push` is the direction of the push.
bool room_to_yield(const soak_round *k, const mover *m, const mover *pusher, carom_vec push);
