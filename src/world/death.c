#include "world/death.h"
#include "world/broad.h"
#include "world/couples.h"
#include "world/family.h"
#include "world/links.h"

/// Sums of tick lengths are off by less than this share of a tick.
static const double TICK_ROUNDING = 1e-6;

double carom_lifetime_of(const carom_world *world, uint32_t slot) {
    double expiry = carom_extras_at(world, slot)->expiry;
    if (!carom_is(carom_body_at(world, slot), CAROM_IS_ALIVE)) return expiry;
    double left = expiry - carom_world_time(world);
    return left > TICK_ROUNDING / world->tick_rate ? left : 0;
}

bool carom_lives_at(const carom_world *world, carom_actor actor, double time) {
    const carom_body *body = carom_body_of(world, actor);
    if (!body || !carom_is(body, CAROM_IS_ALIVE)) return false;
    return !carom_is(body, CAROM_IS_MORTAL) ||
           time <= carom_extras_at(world, actor.index)->expiry + TICK_ROUNDING / world->tick_rate;
}

/// Takes the actor out of play. Its slot and links stay until its last events have been read.
static void retire(carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    carom_queue *queue = &world->queue;
    carom_extras *extras = carom_detail_at(world, slot)->extras;
    if (extras) extras->expiry = carom_lifetime_of(world, slot);
    // Links that only overlap can be left as they are, since no pass follows the dead.
    bool may_block = !carom_is(body, CAROM_IS_ROAMING) || carom_is(body, CAROM_IS_CHANGED);
    if (may_block) carom_links_wake(world, slot);
    carom_broad_unfile(world, slot);
    body->flags &= ~(uint32_t)CAROM_IS_ALIVE;
    if (may_block) carom_broad_review(world, slot);
    queue->first_sure = SIZE_MAX;
    world->alive--;
    if (queue->first_dead == CAROM_NO_SLOT)
        queue->first_dead = slot;
    else
        carom_detail_at(world, queue->last_dead)->next = slot;
    queue->last_dead = slot;
}

void carom_actor_destroy(carom_world *world, carom_actor actor) {
    if (!carom_actor_alive(world, actor)) return;
    uint32_t top = actor.index;
    if (carom_is(carom_body_at(world, top), CAROM_IS_CHILD)) carom_family_leave(world, top);
    uint32_t slot = top;
    for (; slot != CAROM_NO_SLOT; slot = carom_next_descendant(world, top, slot))
        retire(world, slot);
    // The dead are freed one by one, so none may lead to another.
    for (slot = top; slot != CAROM_NO_SLOT; slot = carom_detail_at(world, slot)->next) {
        carom_extras *extras = carom_detail_at(world, slot)->extras;
        if (extras) extras->first_child = CAROM_NO_SLOT;
    }
}

uint32_t carom_dead_fetch(const carom_world *world, uint32_t first) {
    uint32_t slots[32], count = 0;
    for (; first != CAROM_NO_SLOT && count < CAROM_COUNT_OF(slots);
         first = carom_detail_at(world, first)->next)
        slots[count++] = first;
    carom_links_fetch(world, slots, count);
    return count;
}

void carom_expire(carom_world *world) {
    double now = carom_world_time(world) + TICK_ROUNDING / world->tick_rate;
    if (now < world->next_expiry) return;
    world->next_expiry = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < world->mortals.count; i++) {
        carom_actor actor = world->mortals.items[i];
        if (!carom_actor_alive(world, actor)) continue;
        double expiry = carom_extras_at(world, actor.index)->expiry;
        if (expiry <= now) {
            carom_actor_destroy(world, actor);
            continue;
        }
        world->next_expiry = carom_least(world->next_expiry, expiry);
        world->mortals.items[kept++] = actor;
    }
    world->mortals.count = kept;
}
