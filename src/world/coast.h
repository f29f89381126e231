// The short way through a tick, for an actor that nothing can deflect and that has no family. It
// gets no mover and is not listed in `moving`: its entry in `awake` is marked instead.
#pragma once
#include "world/mover.h"

/// Marks an entry of `awake`, during a tick.
#define CAROM_COASTING 0x80000000U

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

static inline void carom_leave_pass(carom_body *body) {
    body->flags &= ~(uint32_t)CAROM_IS_MOVING;
    body->delta = CAROM_VEC_ZERO;
    body->mover = 0;
}

/// Sets off each awake actor that can coast, and covers its travel with its fat box. False when out
/// of memory.
bool carom_coast_begin(carom_world *world);
/// Takes them to the ends of their paths, and leaves them alone in `awake`.
void carom_coast_commit(carom_world *world);
/// Leaves them, and `awake`, as they were before the tick.
void carom_coast_abandon(carom_world *world);
