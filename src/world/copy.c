// Making one world the same as another. Each subsystem first makes room, which changes nothing that
// can be seen, and only then copies, which cannot fail. The islands hold no state.
#include "world/world.h"

carom_status carom_world_copy(carom_world *to, const carom_world *from, carom_error *error) {
    if (to == from) return CAROM_OK;
    size_t slots = from->actors.bodies.count, old_slots = to->actors.bodies.count;
    if (!carom_world_grow(to, slots) || !carom_actors_reserve_copy(&to->actors, &from->actors) ||
        !carom_queue_reserve_copy(&to->queue, &from->queue) ||
        !carom_broadphase_reserve_copy(&to->broad, &from->broad) ||
        !carom_sensors_reserve_copy(&to->sensors, &from->sensors) ||
        !carom_movers_reserve_copy(&to->movers, &from->movers))
        return CAROM_FAIL_MEMORY(error);

    carom_actors_copy(&to->actors, &from->actors);
    carom_queue_copy(&to->queue, &from->queue);
    carom_broadphase_copy(&to->broad, &from->broad, slots, old_slots);
    carom_sensors_copy(&to->sensors, &from->sensors, slots, old_slots);
    carom_movers_copy(&to->movers, &from->movers);
    to->clock = from->clock;
    to->stats = from->stats;
    to->delivery = from->delivery;
    to->replaced = true;
    return CAROM_OK;
}
