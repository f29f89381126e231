#include "world/grouping.h"
#include "base/aligned.h"
#include "base/sort.h"
#include "world/broad.h"
#include "world/island.h"
#include "world/nearby.h"
#include "world/scratch.h"

enum { ISLANDS_PER_BATCH = 64 };

static bool is_pusher(const carom_world *world, const carom_mover *mover) {
    return carom_is(carom_body_at(world, mover->slot), CAROM_IS_PUSHER);
}

static void enrol(carom_world *world, carom_mover *mover) {
    mover->grouped = true;
    world->members.items[world->members.count++] = (uint32_t)(mover - world->movers.items);
}

/// Lists the mover's blockers, and brings those that are movers onto its island.
static bool list_blockers(carom_world *world, carom_mover *mover) {
    const carom_links *links = &carom_body_at(world, mover->slot)->links;
    carom_slots *blockers = &world->blockers;
    if (!CAROM_RESERVE(&world->allocator, blockers, blockers->count + links->count)) return false;
    mover->first_blocker = blockers->count;
    for (size_t i = 0; i < links->count; i++) {
        if (links->items[i].response != CAROM_BLOCK) continue;
        uint32_t slot = links->items[i].other;
        const carom_body *body = carom_body_at(world, slot);
        carom_mover *other = carom_mover_of(world, slot);
        bool joins = other && !carom_is(body, CAROM_IS_PUSHER);
        carom_bounds theirs = joins   ? other->claim
                              : other ? other->covered
                                      : carom_bounds_moved(body->box, body->position);
        if (!carom_bounds_overlap(mover->claim, theirs)) continue;
        blockers->items[blockers->count++] = slot;
        if (joins && !other->grouped) enrol(world, other);
    }
    mover->blocker_count = blockers->count - mover->first_blocker;
    return true;
}

static bool has_lower_id(const void *context, const void *a, const void *b) {
    const carom_mover *movers = context;
    return movers[*(const uint32_t *)a].id < movers[*(const uint32_t *)b].id;
}

/// Lists the island of the mover. A pusher is an island of its own, and joins no others.
static bool flood(carom_world *world, carom_mover *first) {
    carom_slots *members = &world->members;
    size_t begin = members->count;
    enrol(world, first);
    for (size_t next = begin; next < members->count && !is_pusher(world, first); next++)
        if (!list_blockers(world, &world->movers.items[members->items[next]])) return false;
    carom_sort(members->items + begin, members->count - begin, sizeof(uint32_t), has_lower_id,
               world->movers.items);
    world->islands.items[world->islands.count++] = (uint32_t)members->count;
    return true;
}

static bool has_left_fat_box(const carom_world *world, const carom_mover *mover) {
    return carom_is(carom_body_at(world, mover->slot), CAROM_IS_FILED) &&
           !carom_bounds_enclose(carom_broad_fat(world, mover->slot), mover->reach);
}

/// Whether anything could have blocked it that it did not know of.
static bool may_be_wrong(const carom_world *world, const carom_mover *mover) {
    return carom_is(carom_body_at(world, mover->slot), CAROM_IS_FILED | CAROM_IS_SOLID) &&
           !is_pusher(world, mover);
}

/// Asks for a block from the allocator, which need not start on a cache line.
static void fetch_block(const void *block, size_t size) {
    if (block) carom_fetch(block, size + CAROM_CACHE_LINE / 2);
}

/// Asks for the memory that the members after the one at `index` will read, each step through what
/// the one before has fetched. Those from `end` on may be another thread's.
static void fetch_ahead(const carom_world *world, size_t index, size_t end) {
    const carom_mover *movers = world->movers.items;
    const uint32_t *members = world->members.items;
    if (index + 4 < world->members.count) fetch_block(&movers[members[index + 4]], sizeof *movers);
    if (index + 3 < end) {
        const carom_mover *mover = &movers[members[index + 3]];
        fetch_block(mover->traits, sizeof(carom_extras));
        carom_fetch(carom_body_at(world, mover->slot), sizeof(carom_body));
        fetch_block(carom_detail_at(world, mover->slot), sizeof(carom_detail));
        carom_fetch(&world->outlines[mover->slot], sizeof(carom_swept_box));
    }
    if (index + 2 < end) {
        const carom_mover *mover = &movers[members[index + 2]];
        fetch_block(mover->traits->holds.items, sizeof(carom_hold));
        fetch_block(mover->pieces.items, sizeof(carom_convex));
        fetch_block(mover->path.items, 3 * sizeof(carom_waypoint));
        fetch_block(mover->holds.items, sizeof(carom_hold));
        carom_nearby_fetch(mover->traits->nearby, false);
    }
    if (index + 1 < end) carom_nearby_fetch(movers[members[index + 1]].traits->nearby, true);
}

static void move_batch(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    const uint32_t *members = world->members.items;
    for (size_t i = begin; i < end; i++) {
        size_t first = i == 0 ? 0 : world->islands.items[i - 1];
        size_t last = world->islands.items[i];
        for (size_t k = first; k < last; k++) fetch_ahead(world, k, world->islands.items[end - 1]);
        carom_island_move(&world->scratch[worker], members + first, last - first);
        for (size_t k = first; k < last; k++) {
            carom_mover *mover = &world->movers.items[members[k]];
            mover->grouped = false;
            mover->done =
                !has_left_fat_box(world, mover) &&
                (!may_be_wrong(world, mover) || carom_bounds_enclose(mover->claim, mover->reach));
        }
    }
}

/// Makes room for all that the mover has looked at, and to spare if it must move again, since what
/// it finds there may send it anywhere.
static void widen(carom_world *world, carom_mover *mover) {
    mover->done = !may_be_wrong(world, mover);
    double stride = carom_length(carom_body_at(world, mover->slot)->delta);
    if (!mover->done && !carom_bounds_enclose(mover->claim, mover->reach))
        mover->claim = carom_bounds_union(mover->claim, carom_bounds_grown(mover->reach, stride));
    // What is carried or shoved goes on that way, which its own velocity does not show.
    carom_vec borne = carom_add(mover->footing.carry, mover->footing.shove);
    if (has_left_fat_box(world, mover))
        carom_broad_refit(world, mover->slot, mover->done ? mover->reach : mover->claim,
                          carom_scale(borne, 1 / world->tick_rate));
}

bool carom_move_islands(carom_world *world, bool pushers) {
    size_t count = world->movers.count;
    if (!CAROM_RESERVE(&world->allocator, &world->members, count) ||
        !CAROM_RESERVE(&world->allocator, &world->islands, count))
        return false;
    for (bool again = true; again && world->unlinked.count == 0;) {
        world->members.count = world->islands.count = world->blockers.count = 0;
        for (size_t i = 0; i < count; i++) {
            carom_mover *mover = &world->movers.items[i];
            if (mover->done || mover->grouped || is_pusher(world, mover) != pushers) continue;
            if (!flood(world, mover)) return false;
        }
        carom_workers_run(world->workers, world->islands.count, ISLANDS_PER_BATCH, move_batch,
                          world);
        if (!carom_scratch_recover(world)) return false;
        again = false;
        for (size_t i = 0; i < world->members.count; i++) {
            carom_mover *mover = &world->movers.items[world->members.items[i]];
            if (!mover->done) widen(world, mover);
            again |= !mover->done;
        }
    }
    return true;
}
