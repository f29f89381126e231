// Exploring: playing a game with the real mover, to find where it can go and what goes wrong there.
//
// The result depends on the game, the rules, the seed and the budget, and never on threads or the
// clock. It knows nothing of Lua: a host lends it a script's game through players/game.h.
#pragma once
#include "explore/findings/finding.h"

/// Free the result even after a failure. CAROM_INVALID means that the game cannot be explored.
carom_status carom_explore(const carom_explore_def *def, carom_exploration *result,
                           carom_error *error);

/// Plays `route`, and then searches for a way to one of the refuges, of which there must be some,
/// or to a target in `reach`. It has a budget of its own, and sets `trapped` only if it has run out
/// of things to try.
carom_status carom_try_to_escape(const carom_explore_def *def, const carom_route *route,
                                 const carom_vec *refuges, size_t refuge_count, bool *trapped,
                                 carom_error *error);
