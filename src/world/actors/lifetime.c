#include "world/actors/lifetime.h"

/// Sums of tick lengths are off by less than this share of a tick.
static const double TICK_ROUNDING = 1e-6;

void carom_lifetime_set(carom_actors *actors, carom_clock clock, uint32_t slot, double seconds) {
    carom_body *body = carom_edit_body(actors, slot);
    carom_extras *extras = carom_edit_extras(actors, slot);
    extras->expiry = seconds;
    if (!carom_is(body, CAROM_IS_ALIVE)) return;
    extras->expiry += carom_clock_time(clock);
    actors->next_expiry = carom_least(actors->next_expiry, extras->expiry);
    if (seconds == INFINITY || carom_is(body, CAROM_IS_MORTAL)) return;
    body->flags |= CAROM_IS_MORTAL;
    actors->mortals.items[actors->mortals.count++] = carom_handle_at(actors, slot);
}

double carom_lifetime_of(const carom_actors *actors, carom_clock clock, uint32_t slot) {
    double expiry = carom_extras_at(actors, slot)->expiry;
    if (!carom_is(carom_body_at(actors, slot), CAROM_IS_ALIVE)) return expiry;
    double left = expiry - carom_clock_time(clock);
    return left > TICK_ROUNDING / clock.rate ? left : 0;
}

bool carom_lives_at(const carom_actors *actors, carom_clock clock, carom_actor actor, double time) {
    return carom_is_alive(actors, actor) &&
           (!carom_is(carom_body_at(actors, actor.index), CAROM_IS_MORTAL) ||
            time <= carom_extras_at(actors, actor.index)->expiry + TICK_ROUNDING / clock.rate);
}

void carom_lifetimes_expire(carom_actors *actors, carom_clock clock,
                            void (*destroy)(carom_world *, carom_actor), carom_world *world) {
    double now = carom_clock_time(clock) + TICK_ROUNDING / clock.rate;
    if (now < actors->next_expiry) return;
    actors->next_expiry = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < actors->mortals.count; i++) {
        carom_actor actor = actors->mortals.items[i];
        if (!carom_is_alive(actors, actor)) continue;
        double expiry = carom_extras_at(actors, actor.index)->expiry;
        if (expiry <= now) {
            destroy(world, actor);
            continue;
        }
        actors->next_expiry = carom_least(actors->next_expiry, expiry);
        actors->mortals.items[kept++] = actor;
    }
    actors->mortals.count = kept;
}

void carom_dead_add(carom_actors *actors, carom_clock clock, uint32_t slot) {
    carom_extras *extras = carom_edit_extras(actors, slot);
    if (extras) extras->expiry = carom_lifetime_of(actors, clock, slot);
    carom_set_flag(carom_edit_body(actors, slot), CAROM_IS_ALIVE | CAROM_IS_COLLIDABLE, false);
    actors->alive--;
    if (actors->first_dead == CAROM_NO_SLOT)
        actors->first_dead = slot;
    else
        actors->details[actors->last_dead].next = slot;
    actors->last_dead = slot;
}

void carom_dead_remove(carom_actors *actors, uint32_t previous, uint32_t slot) {
    uint32_t next = actors->details[slot].next;
    if (previous == CAROM_NO_SLOT)
        actors->first_dead = next;
    else
        actors->details[previous].next = next;
    if (next == CAROM_NO_SLOT) actors->last_dead = previous;
}
