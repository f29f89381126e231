#include "world/grouping.h"
#include "base/sort.h"
#include "world/broad.h"
#include "world/island.h"
#include "world/scratch.h"

enum { ISLANDS_PER_BATCH = 16 };

static bool is_pusher(const carom_world *world, const carom_mover *mover) {
    return carom_is(carom_body_at(world, mover->slot), CAROM_IS_PUSHER);
}

static bool has_lower_id(const void *context, const void *a, const void *b) {
    const carom_mover *movers = context;
    return movers[*(const uint32_t *)a].id < movers[*(const uint32_t *)b].id;
}

/// Lists the island of the mover `first`. A pusher is an island of its own, and joins no others.
static void flood(carom_world *world, uint32_t first) {
    carom_slots *members = &world->members;
    carom_mover *movers = world->movers.items;
    size_t begin = members->count;
    members->items[members->count++] = first;
    movers[first].grouped = true;
    for (size_t next = begin; next < members->count && !is_pusher(world, &movers[first]); next++) {
        const carom_body *body = carom_body_at(world, movers[members->items[next]].slot);
        for (size_t i = 0; i < body->links.count; i++) {
            if (body->links.items[i].response != CAROM_BLOCK) continue;
            carom_mover *other = carom_mover_of(world, body->links.items[i].other);
            if (!other || other->grouped || is_pusher(world, other)) continue;
            other->grouped = true;
            members->items[members->count++] = (uint32_t)(other - movers);
        }
    }
    carom_sort(members->items + begin, members->count - begin, sizeof(uint32_t), has_lower_id,
               movers);
    world->islands.items[world->islands.count++] = (uint32_t)members->count;
}

static void move_batch(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    for (size_t i = begin; i < end; i++) {
        size_t first = i == 0 ? 0 : world->islands.items[i - 1];
        carom_island_move(&world->scratch[worker], world->members.items + first,
                          world->islands.items[i] - first);
    }
}

/// Checks that the mover knew of all that it passed. If not, its fat box grows, and with room to
/// spare, since what it finds there may send it anywhere.
static void check_reach(carom_world *world, carom_mover *mover) {
    const carom_body *body = carom_body_at(world, mover->slot);
    mover->grouped = false;
    mover->done = true;
    if (!carom_is(body, CAROM_IS_FILED) ||
        carom_bounds_enclose(carom_broad_fat(world, mover->slot), mover->reach))
        return;
    mover->done = !carom_is(body, CAROM_IS_SOLID) || is_pusher(world, mover);
    carom_bounds reach = mover->reach;
    if (!mover->done)
        reach = carom_bounds_union(carom_broad_fat(world, mover->slot),
                                   carom_bounds_grown(reach, carom_length(body->delta)));
    carom_broad_refit(world, mover->slot, reach, CAROM_VEC_ZERO);
}

bool carom_move_islands(carom_world *world, bool pushers) {
    size_t count = world->movers.count;
    if (!CAROM_RESERVE(&world->allocator, &world->members, count) ||
        !CAROM_RESERVE(&world->allocator, &world->islands, count))
        return false;
    world->members.count = world->islands.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const carom_mover *mover = &world->movers.items[i];
        if (!mover->done && !mover->grouped && is_pusher(world, mover) == pushers) flood(world, i);
    }
    carom_workers_run(world->workers, world->islands.count, ISLANDS_PER_BATCH, move_batch, world);
    for (size_t i = 0; i < world->members.count; i++)
        check_reach(world, &world->movers.items[world->members.items[i]]);
    return carom_scratch_recover(world);
}
