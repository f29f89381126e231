#include "world/coast.h"
#include "base/aligned.h"
#include "world/broad.h"
#include "world/roam.h"
#include "world/scratch.h"

enum {
    ACTORS_PER_SHARE = 1024,
    AHEAD = 32, ///< How many actors ahead memory is asked for.
    NEEDED = CAROM_IS_ROAMING,
    BARRED = CAROM_IS_INTRICATE | CAROM_IS_PARENT | CAROM_IS_PUSHER,
};

/// With CAROM_COASTING, marks an entry that is yet to be listed in `altered`.
#define NEWLY_ALTERED 0x40000000U
/// Marks a roamer's entry, until it is listed in `roamers`.
#define ROAMS 0x20000000U
#define SLOT_BITS (ROAMS - 1)

/// Gives the actor a new fat box if it needs one. The index hears of it later.
static __attribute__((noinline)) void cover(const carom_world *world, carom_scratch *scratch,
                                            uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    carom_bounds reach =
        carom_bounds_swept(carom_bounds_moved(body->box, body->position), body->delta);
    if (carom_bounds_enclose(carom_broad_fat(world, slot), reach)) return;
    if (!CAROM_KEEP(scratch, &scratch->escaped, slot)) return;
    carom_broad_fatten(world, slot, reach, body->delta);
    body->flags |= CAROM_IS_UNLINKED;
}

static inline bool set_off(const carom_world *world, carom_scratch *scratch, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    if ((body->flags & (NEEDED | BARRED)) != NEEDED) return false;
    carom_vec delta = carom_free_travel(world, slot);
    // One that is still may be about to sleep, and one near the edge of the world may strand.
    carom_float4 travel = carom_float4_abs(carom_float4_of(&delta));
    carom_float4 far = carom_float4_abs(carom_float4_of(&body->position)) + travel;
    if (carom_on_every_axis(travel == 0) ||
        !carom_on_every_axis(far < (float)(0.999 * CAROM_MAX_COORDINATE)))
        return false;
    bool held = carom_outline_set(&world->outlines[slot], &body->position, &body->box, &delta,
                                  carom_fills_outline(body));
    body->delta = delta;
    body->flags |= CAROM_IS_MOVING;
    if (!held) cover(world, scratch, slot);
    return true;
}

static void begin_share(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    uint32_t *awake = world->awake.items;
    for (size_t i = begin; i < end; i++) {
        if (i + AHEAD < end) {
            carom_fetch(carom_body_at(world, awake[i + AHEAD]), offsetof(carom_body, id));
            __builtin_prefetch(&world->outlines[awake[i + AHEAD]]);
        }
        uint32_t slot = awake[i];
        if (set_off(world, &world->scratch[worker], slot))
            awake[i] |= CAROM_COASTING | ROAMS;
        else if (carom_is(carom_body_at(world, slot), CAROM_IS_ROAMING))
            awake[i] |= ROAMS;
    }
}

static void refile(carom_world *world, const carom_slots *escaped) {
    enum { FEW = 64 };
    for (size_t first = 0; first < escaped->count; first += FEW) {
        size_t few = escaped->count - first < FEW ? escaped->count - first : FEW;
        carom_bounds boxes[FEW];
        for (size_t i = 0; i < few; i++) {
            uint32_t slot = escaped->items[first + i];
            boxes[i] = carom_broad_fat(world, slot);
            world->unlinked.items[world->unlinked.count++] = slot;
        }
        carom_index_move_many(world->indexes[CAROM_INDEX_ROAMING], escaped->items + first, boxes,
                              few);
    }
    world->unlinked_roamers += escaped->count;
    carom_roam_note_moves(world, escaped->count);
}

static void list_roamers(carom_world *world) {
    uint32_t *awake = world->awake.items, *roamers = world->roamers.items;
    size_t listed = 0;
    for (size_t i = 0, count = world->awake.count; i < count; i++) {
        uint32_t entry = awake[i];
        roamers[listed] = entry & SLOT_BITS;
        listed += (entry & ROAMS) != 0;
        awake[i] = entry & ~ROAMS;
    }
    world->roamers.count = listed;
}

bool carom_coast_begin(carom_world *world) {
    CAROM_ASSERT(world->unlinked.count == 0);
    if (!CAROM_RESERVE(&world->allocator, &world->roamers, world->awake.count)) return false;
    carom_workers_run(world->workers, world->awake.count, ACTORS_PER_SHARE, begin_share, world);
    list_roamers(world);
    for (uint32_t i = 0; i < world->threads; i++) {
        refile(world, &world->scratch[i].escaped);
        world->scratch[i].escaped.count = 0;
    }
    return carom_scratch_recover(world);
}

static void commit_share(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    uint32_t *awake = world->awake.items;
    (void)worker;
    for (size_t i = begin; i < end; i++) {
        if (i + 2 * (size_t)AHEAD < end)
            carom_fetch(carom_body_at(world, awake[i + 2 * (size_t)AHEAD] & SLOT_BITS),
                        CAROM_CACHE_LINE);
        uint32_t slot = awake[i] & SLOT_BITS;
        carom_body *body = carom_body_at(world, slot);
        if (!(awake[i] & CAROM_COASTING)) {
            carom_set_flag(body, CAROM_IS_AWAKE, false);
            continue;
        }
        carom_fly(world, slot);
        body->delta = CAROM_VEC_ZERO;
        body->flags &= ~(uint32_t)(CAROM_IS_MOVING | CAROM_IS_FRESH);
        if (carom_is(body, CAROM_IS_STEADY)) continue;
        if (!carom_is(body, CAROM_IS_ALTERED)) awake[i] |= NEWLY_ALTERED;
        body->flags |= CAROM_IS_ALTERED;
        carom_set_flag(body, CAROM_IS_STEADY, !carom_is(body, CAROM_IS_ACCELERATED));
    }
}

void carom_coast_commit(carom_world *world) {
    carom_workers_run(world->workers, world->awake.count, ACTORS_PER_SHARE, commit_share, world);
    uint32_t *awake = world->awake.items;
    size_t kept = 0;
    for (size_t i = 0, count = world->awake.count; i < count; i++) {
        uint32_t entry = awake[i];
        awake[kept] = entry & SLOT_BITS;
        kept += (entry & CAROM_COASTING) != 0;
        if (entry & NEWLY_ALTERED) world->altered.items[world->altered.count++] = entry & SLOT_BITS;
    }
    world->awake.count = kept;
    world->stats.moved += kept;
}

void carom_coast_abandon(carom_world *world) {
    for (size_t i = 0; i < world->awake.count; i++) {
        if (!(world->awake.items[i] & CAROM_COASTING)) continue;
        carom_leave_pass(carom_body_at(world, world->awake.items[i] &= SLOT_BITS));
    }
}
