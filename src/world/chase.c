#include "world/chase.h"
#include "base/aligned.h"
#include "world/watch.h"

enum { CHASES_PER_SHARE = 4096, BATCH = 1024 };

/// Lists those from `begin` to `end` that are due.
static size_t list_due(const carom_world *world, size_t begin, size_t end, uint32_t *listed) {
    const carom_chase *chases = world->chases.items;
    uint32_t now = (uint32_t)world->tick;
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        listed[count] = (uint32_t)i;
        count += (int32_t)(now - chases[i].due) >= 0;
    }
    return count;
}

/// Puts off each that its outlines allow, and keeps the rest in the list.
static size_t put_off(const carom_world *world, uint32_t *listed, size_t count) {
    const size_t ahead = 12;
    const carom_swept_box_line *outlines = world->outlines;
    size_t kept = 0;
    for (size_t i = 0; i < count && i < ahead; i++)
        __builtin_prefetch(&outlines[world->chases.items[listed[i]].other]);
    for (size_t i = 0; i < count; i++) {
        const carom_chase *later = &world->chases.items[listed[i + ahead < count ? i + ahead : i]];
        __builtin_prefetch(&outlines[later->roamer]);
        __builtin_prefetch(&outlines[later->other]);
        carom_chase *chase = &world->chases.items[listed[i]];
        uint32_t course = world->courses[chase->roamer];
        uint32_t ticks = carom_swept_boxes_stay_for(
            &outlines[chase->roamer].outline, &outlines[chase->other].outline,
            course > CAROM_COURSE_OVER ? course - CAROM_COURSE_OVER : 1);
        chase->due = (uint32_t)world->tick + ticks;
        listed[kept] = listed[i];
        kept += ticks == 0;
    }
    return kept;
}

static void follow(const carom_world *world, carom_scratch *scratch, const uint32_t *listed,
                   size_t count) {
    const size_t ahead = 6;
    for (size_t i = 0; i < count + ahead; i++) {
        if (i < count) {
            const carom_chase *later = &world->chases.items[listed[i]];
            carom_fetch(&world->couples.items[later->couple], 1);
            carom_fetch(carom_body_at(world, later->roamer), sizeof(carom_body));
            carom_fetch(carom_body_at(world, later->other), sizeof(carom_body));
        }
        if (i < ahead) continue;
        const carom_chase *chase = &world->chases.items[listed[i - ahead]];
        if (carom_is(carom_body_at(world, chase->other), CAROM_IS_MOVING)) continue;
        carom_watch w = carom_watch_couple(world, scratch, chase->couple);
        carom_watch_follow(&w);
    }
}

static void chase_share(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    for (; begin < end; begin += BATCH) {
        uint32_t listed[BATCH];
        size_t count = list_due(world, begin, end - begin < BATCH ? end : begin + BATCH, listed);
        follow(world, &world->scratch[worker], listed, put_off(world, listed, count));
    }
}

void carom_chases_follow(carom_world *world) {
    carom_workers_run(world->workers, world->chases.count, CHASES_PER_SHARE, chase_share, world);
}
