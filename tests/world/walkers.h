// What the tests of characters share.
#pragma once
#include "scene.h"

enum { BODY_KINDS = 3 };

/// A capsule, a box or a ball, each 0.8 wide.
carom_shape *body(scene *s, int kind);
/// Spawns a walker, and waits until it stands.
carom_actor land(scene *s, int kind, carom_vec feet);
/// Walks for a time, and never leaves the ground.
void stroll(scene *s, carom_actor actor, double x, double z, double seconds);
