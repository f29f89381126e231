#include "world/scratch.h"

bool carom_scratch_recover(carom_world *world) {
    bool whole = true;
    for (uint32_t i = 0; i < world->threads; i++) {
        whole &= !world->scratch[i].out_of_memory;
        world->scratch[i].out_of_memory = false;
    }
    return whole;
}

void carom_scratch_free(carom_world *world) {
    const carom_allocator *memory = &world->allocator;
    for (uint32_t i = 0; world->scratch && i < world->threads; i++) {
        const carom_scratch *s = &world->scratch[i];
        void *blocks[] = {s->seen.items,      s->meetings.items, s->partings.items,
                          s->escaped.items,   s->spans.items,    s->raised.items,
                          s->obstacles.items, s->touches.items,  s->entered.items,
                          s->alarms.items,    s->round.items,    s->disturbed.items,
                          s->shoved.items,    s->waypoints.items};
        for (size_t k = 0; k < CAROM_COUNT_OF(blocks); k++) carom_free(memory, blocks[k]);
    }
    carom_free(memory, world->scratch);
}
