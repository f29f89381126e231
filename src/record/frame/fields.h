// The core's actor fields, to and from the values that a frame holds, by the core's own table.
#pragma once
#include "base/arena.h"
#include "record/frame.h"

/// Those of `fields`, a union of `carom_field`, that are not at their defaults.
carom_frame_fields carom_frame_fields_from(const carom_world *world, const carom_actor_def *def,
                                           uint64_t fields, carom_arena *arena);
/// Sets those that this release knows, and that refer to no actor, shape, name or layers.
void carom_frame_fields_apply(carom_frame_fields fields, carom_actor_def *def);
