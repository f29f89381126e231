// Bringing a heap to rest. With no friction its bodies would creep round each other for minutes.
#include "world/jam/jam.h"

/// Seconds for which a body counts as part of a heap, after it was last in a jam. One that comes up
/// to it joins it for the rest of that time.
static const double HEAP_MEMORY = 10;
/// It creeps if it would take longer than this many seconds to go by its own inradius.
static const double CREEP_TIME = 2;

void carom_end_creep(const carom_island *island, carom_mover *mover, bool in_jam) {
    const carom_pass *pass = island->pass;
    mover->heaped_until = in_jam ? pass->end + HEAP_MEMORY : mover->memory->heaped_until;
    if (!carom_pass_is_tick(pass) || mover->movement == CAROM_WALK ||
        carom_is_zero(mover->acceleration))
        return;
    for (size_t i = 0; !in_jam && i < mover->blocker_count; i++)
        mover->heaped_until = carom_most(
            mover->heaped_until,
            carom_memory_of(island->movers, carom_blocker_at(island, mover, i))->heaped_until);
    if (mover->heaped_until < pass->end || mover->collider.contacts.count == 0 || mover->dragged)
        return;
    const carom_detail *detail = carom_detail_at(island->actors, mover->slot);
    double speed = carom_length(mover->plan.own.end);
    if (speed * CREEP_TIME < detail->inradius &&
        speed <= carom_length(detail->velocity) + CAROM_STILL)
        mover->plan.own.end = CAROM_VEC_ZERO;
}
