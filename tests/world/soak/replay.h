// Turns a fault into a small scene.
#pragma once
#include "soak/round.h"
#include <stdio.h>

/// Writes a Lua script that plays the last tick again, with exact numbers, for this runner and
/// what was near it. The script's actors have no past: no contacts, ground or carried velocity.
void replay_write(FILE *file, const soak_round *k, const mover *m);
