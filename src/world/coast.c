#include "world/coast.h"
#include "base/aligned.h"
#include "shape/convex/core.h"
#include "world/broad.h"
#include "world/roam.h"
#include "world/scratch.h"
#include <stdatomic.h>

enum {
    ACTORS_PER_SHARE = 1024,
    SET_OFFS_PER_SHARE = 256,
    AHEAD = 48, ///< How many actors ahead memory is asked for.
    BARRED = CAROM_IS_INTRICATE | CAROM_IS_PARENT | CAROM_IS_PUSHER,
};

// Marks on an entry of `awake`, between a shared step and the one that follows it.
#define SET_OFF 0x80000000U
#define NEWLY_COASTING 0x40000000U
#define NEWLY_ALTERED 0x20000000U
#define SLOT_BITS (NEWLY_ALTERED - 1)

/// How many more times `reach` can move on by `delta` within `fat`.
static uint8_t advances_within(carom_bounds fat, carom_bounds reach, carom_vec delta) {
    const double rounding = 1e-6;
    carom_vec ahead = carom_sub(fat.max, reach.max), behind = carom_sub(fat.min, reach.min);
    carom_vec rates = {1 / delta.x, 1 / delta.y, 1 / delta.z};
    carom_vec ticks = carom_vec_most(carom_mul(carom_sub(ahead, carom_splat(rounding)), rates),
                                     carom_mul(carom_add(behind, carom_splat(rounding)), rates));
    bool roomy = carom_smallest_part(carom_vec_least(ahead, carom_negate(behind))) > rounding;
    return roomy ? (uint8_t)carom_least(carom_smallest_part(ticks), CAROM_MOST_ADVANCES) : 0;
}

/// Returns for how many ticks it has been set off, which is 0 if it cannot coast. The index hears
/// of a new fat box later.
static uint8_t set_off(const carom_world *world, carom_scratch *scratch, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    if ((body->flags & (CAROM_IS_ROAMING | BARRED)) != CAROM_IS_ROAMING) return 0;
    carom_vec delta = carom_free_travel(world, slot);
    // One near the edge of the world may strand.
    double far = carom_largest(body->position) + (CAROM_MOST_ADVANCES + 2) * carom_largest(delta);
    if (carom_is_zero(delta) || far >= CAROM_MAX_COORDINATE) return 0;
    body->delta = delta;
    body->flags |= CAROM_IS_MOVING;
    carom_broad_outline(world, slot);
    carom_bounds reach = carom_bounds_swept(carom_bounds_moved(body->box, body->position), delta);
    if (!carom_bounds_enclose(carom_broad_fat(world, slot), reach)) {
        if (!CAROM_KEEP(scratch, &scratch->escaped, slot)) {
            carom_leave_pass(body);
            return 0;
        }
        carom_broad_fatten(world, slot, reach, delta);
        body->flags |= CAROM_IS_UNLINKED;
    }
    if (!carom_is(body, CAROM_IS_STEADY)) return 1;
    return (uint8_t)(1 + advances_within(carom_broad_fat(world, slot), reach, delta));
}

static void begin_share(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    uint32_t *awake = world->awake.items;
    for (size_t i = begin; i < end; i++) {
        if (i + AHEAD / 4 < end) {
            uint32_t later = awake[i + AHEAD / 4];
            carom_fetch(carom_body_at(world, later), sizeof(carom_body));
            carom_fetch(&world->outlines[later], 1);
            carom_fetch(&world->fat_boxes[later], 1);
        }
        uint32_t slot = awake[i];
        uint8_t ticks = set_off(world, &world->scratch[worker], slot);
        if (ticks == 0) continue;
        awake[i] |= SET_OFF | (world->courses[slot] == CAROM_NO_COURSE ? NEWLY_COASTING : 0);
        world->courses[slot] = (uint8_t)(CAROM_COURSE_OVER + ticks);
        carom_set_flag(carom_body_at(world, slot), CAROM_IS_AWAKE, false);
    }
}

/// Drops the entries of `coasting` that have no course.
static void weed(carom_world *world) {
    uint32_t *coasting = world->coasting.items;
    const uint8_t *courses = world->courses;
    size_t kept = 0;
    for (size_t i = 0, count = world->coasting.count; i < count; i++) {
        coasting[kept] = coasting[i];
        kept += courses[coasting[i]] != CAROM_NO_COURSE;
    }
    world->coasting.count = kept;
}

/// Lists them afresh, in the order in which they lie in memory.
static void relist(carom_world *world) {
    uint32_t *coasting = world->coasting.items;
    const uint8_t *courses = world->courses;
    size_t listed = 0;
    for (uint32_t slot = 0, count = (uint32_t)world->bodies.count; slot < count; slot++) {
        coasting[listed] = slot;
        listed += courses[slot] != CAROM_NO_COURSE;
    }
    world->coasting.count = listed;
    world->coasting_latecomers = 0;
}

/// Moves those that were set off from `awake` to `coasting`, and the rest the other way.
static void sort_lists(carom_world *world) {
    uint32_t *awake = world->awake.items;
    size_t kept = 0;
    bool dropped = false;
    for (size_t i = 0; i < world->awake.count; i++) {
        uint32_t entry = awake[i];
        if (entry & NEWLY_COASTING) {
            world->coasting.items[world->coasting.count++] = entry & SLOT_BITS;
            world->coasting_latecomers++;
        } else if (!(entry & SET_OFF)) {
            awake[kept++] = entry;
            dropped |= world->courses[entry] != CAROM_NO_COURSE;
            world->courses[entry] = CAROM_NO_COURSE;
        }
    }
    world->awake.count = kept;
    if (world->coasting_latecomers > world->bodies.count / 16)
        relist(world);
    else if (dropped)
        weed(world);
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
        carom_dynamic_tree_move_many(world->indexes[CAROM_INDEX_ROAMING], escaped->items + first,
                                     boxes, few);
    }
    world->unlinked_roamers += escaped->count;
    carom_roam_note_moves(world, escaped->count);
}

bool carom_coast_begin(carom_world *world) {
    CAROM_ASSERT(world->unlinked.count == 0);
    if (world->coasting.count + carom_dynamic_tree_count(world->indexes[CAROM_INDEX_ROAMING]) == 0)
        return true;
    carom_workers_run(world->workers, world->awake.count, SET_OFFS_PER_SHARE, begin_share, world);
    sort_lists(world);
    for (uint32_t i = 0; i < world->threads; i++) {
        refile(world, &world->scratch[i].escaped);
        world->scratch[i].escaped.count = 0;
    }
    return carom_scratch_recover(world);
}

typedef struct {
    const carom_world *world;
    atomic_size_t woken; ///< Entries of `awake`.
} landing;

/// Flies the last tick of a course, and returns the actor's entry for `awake`.
static uint32_t land(const carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    carom_fly(world, slot);
    carom_leave_pass(body);
    body->flags = (body->flags & ~(uint32_t)CAROM_IS_FRESH) | CAROM_IS_AWAKE;
    if (carom_is(body, CAROM_IS_STEADY)) return slot;
    uint32_t entry = carom_is(body, CAROM_IS_ALTERED) ? slot : slot | NEWLY_ALTERED;
    body->flags |= CAROM_IS_ALTERED;
    carom_set_flag(body, CAROM_IS_STEADY, !carom_is(body, CAROM_IS_ACCELERATED));
    return entry;
}

static void commit_run(landing *l, const uint32_t *slots, size_t count, size_t listed) {
    const carom_world *world = l->world;
    carom_body *bodies = world->bodies.items;
    carom_swept_box_line *outlines = world->outlines;
    uint8_t *courses = world->courses;
    uint32_t woken[ACTORS_PER_SHARE], *next = woken;
    const uint32_t *ahead = slots + (count + AHEAD <= listed ? AHEAD : 0);
    for (size_t i = 0; i < count; i++) {
        carom_fetch_far(&bodies[ahead[i]], 1);
        carom_fetch_far(&outlines[ahead[i]], 1);
        uint32_t slot = slots[i];
        if (--courses[slot] == CAROM_COURSE_OVER) {
            *next++ = land(world, slot);
            continue;
        }
        carom_vec delta = bodies[slot].delta, *middle = &outlines[slot].outline.middle;
        bodies[slot].position = carom_add(bodies[slot].position, delta);
        *middle = carom_add(*middle, delta);
    }
    size_t woke = (size_t)(next - woken);
    memcpy(world->awake.items + atomic_fetch_add(&l->woken, woke), woken, woke * sizeof *woken);
}

static void commit_share(void *context, uint32_t worker, size_t begin, size_t end) {
    landing *l = context;
    const carom_slots *coasting = &l->world->coasting;
    (void)worker;
    for (; begin < end; begin += ACTORS_PER_SHARE)
        commit_run(l, coasting->items + begin,
                   end - begin < ACTORS_PER_SHARE ? end - begin : ACTORS_PER_SHARE,
                   coasting->count - begin);
}

void carom_coast_commit(carom_world *world, void (*meanwhile)(carom_world *)) {
    uint32_t *awake = world->awake.items;
    for (size_t i = 0; i < world->awake.count; i++)
        carom_set_flag(carom_body_at(world, awake[i]), CAROM_IS_AWAKE, false);
    landing l = {world, 0};
    carom_workers_begin(world->workers, world->coasting.count, ACTORS_PER_SHARE, commit_share, &l);
    meanwhile(world);
    carom_workers_finish(world->workers);
    world->awake.count = l.woken;
    for (size_t i = 0; i < world->awake.count; i++) {
        if (awake[i] & NEWLY_ALTERED)
            world->altered.items[world->altered.count++] = awake[i] & SLOT_BITS;
        awake[i] &= SLOT_BITS;
    }
    world->stats.moved += world->coasting.count;
}
