// The short way through a tick, for a roamer that has no spin, goal or child. It gets no mover and
// is listed in `coasting`, not in `moving`. With a steady velocity it is set off only once for all
// the ticks that its fat box lasts, and in those it is not even awake.
#pragma once
#include "world/mover.h"

/// How far the actor goes in this tick if nothing deflects it.
static inline carom_vec carom_free_travel(const carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    double duration = world->pass.duration;
    if (!carom_is(body, CAROM_IS_ACCELERATED)) return carom_scale(body->velocity, duration);
    carom_vec acceleration = carom_extras_at(world, slot)->acceleration;
    return carom_scale(carom_flight(body->velocity, acceleration, duration).travel, duration);
}

/// Takes an actor with no mover to the end of its path.
static inline void carom_fly(const carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    body->position = carom_add(body->position, body->delta);
    if (carom_is(body, CAROM_IS_ACCELERATED))
        body->velocity = carom_add_scaled(
            body->velocity, carom_extras_at(world, slot)->acceleration, world->pass.duration);
}

/// Sets off each awake actor that can coast, covers its travel with its fat box, and takes it out
/// of `awake`. If the pass is abandoned, they stay set off for the next. False when out of memory.
bool carom_coast_begin(carom_world *world);
/// Takes them to the ends of their paths, and wakes those that must be set off again. Other
/// threads do that while this one does `meanwhile`, which must touch no body.
void carom_coast_commit(carom_world *world, void (*meanwhile)(carom_world *));
