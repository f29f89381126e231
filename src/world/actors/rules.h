// What an actor's fields may hold, alone and together.
#pragma once
#include "world/actors/actors.h"

/// Checks each named field on its own.
carom_status carom_check_fields(const carom_actors *actors, const carom_actor_def *def,
                                uint64_t fields, carom_error *error);
carom_status carom_check_spin(carom_vec spin, double tick_rate, carom_error *error);
/// Checks that the actor in `slot`, which may be the first free one, can become `def`, at `placed`
/// in the world, by a change of `fields`.
carom_status carom_check_actor(const carom_actors *actors, uint32_t slot,
                               const carom_actor_def *def, uint64_t fields,
                               const carom_transform *placed, carom_error *error);
/// Fails, showing the fix, if the actor is stale or static. `deed` is what it was asked to do.
carom_status carom_check_movable(const carom_actors *actors, carom_actor actor, const char *deed,
                                 carom_error *error);
