// The short way through a tick, for moving sensors: see sensors.h.
#include "base/aligned.h"
#include "world/broadphase/clearance.h"
#include "world/sensors/narrow_phase.h"
#include <stdatomic.h>

enum {
    ACTORS_PER_SHARE = 1024,
    STARTS_PER_SHARE = 256,
    AHEAD = 48, ///< How many actors ahead memory is prefetched.
};

// Marks on an entry of `awake`, which threads leave for the one that then edits the lists.
#define STARTED 0x80000000U
#define NEWLY_LISTED 0x40000000U
#define NEWLY_UNREPORTED 0x20000000U
#define SLOT_BITS (NEWLY_UNREPORTED - 1)

typedef struct {
    const carom_sensor_pass *pass;
    carom_actors *actors;
    atomic_size_t woken; ///< Entries of `awake`, in a commit.
    atomic_size_t idle;  ///< Moving sensors that did not coast, likewise.
} job;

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

static bool meets_only_walls(const carom_broadphase *broad, uint32_t slot) {
    carom_edges edges = carom_edges_of(&broad->cache, slot);
    for (size_t i = 0; i < edges.count; i++)
        if (edges.items[i].response != CAROM_BLOCK &&
            !carom_is_moving_sensor(broad, edges.items[i].other))
            return false;
    return true;
}

/// Returns for how many ticks the actor will coast, which is 0 if it cannot.
static uint8_t start(const job *j, uint32_t thread, uint32_t slot) {
    const carom_sensor_pass *pass = j->pass;
    carom_body *body = carom_edit_body(j->actors, slot);
    if (body->flags & (CAROM_NEEDS_MOVER | CAROM_IS_PARENT | CAROM_IS_PUSHER | CAROM_IS_BORNE))
        return 0;
    if (carom_coasts_only_alone(body) && pass->broad->tree_pairs[slot]) return 0;
    carom_vec delta = carom_free_travel(j->actors, slot, pass->paths.pass->duration);
    // It takes a mover to stop at the limit of the world.
    double far = carom_largest(body->position) + (CAROM_MOST_ADVANCES + 2) * carom_largest(delta);
    if (carom_is_zero(delta) || far >= CAROM_MAX_COORDINATE) return 0;
    body->delta = delta;
    body->flags |= CAROM_IS_MOVING;
    carom_bounds reach = carom_bounds_swept(carom_body_bounds(body), delta);
    if (carom_is(body, CAROM_IS_ACCELERATED))
        reach = carom_bounds_swept(reach, carom_sag(j->actors, slot, pass->paths.pass->duration));
    // A blocker's fat box holds the claim that a mover would have, so that its neighbours' find it.
    bool solid = carom_is(body, CAROM_IS_SOLID);
    carom_bounds claim =
        solid ? carom_bounds_grown(reach, carom_length(delta) + 4 * CAROM_CONTACT_RELEASE) : reach;
    bool outgrown = carom_proxy_misses(pass->broad, slot, claim) ||
                    (!solid && carom_proxy_overreaches(pass->broad, slot));
    if (outgrown && !CAROM_KEEP(&pass->threads->workers[thread],
                                &pass->sensors->scratch[thread].fattened, slot)) {
        carom_leave_pass(body);
        return 0;
    }
    carom_sensors_sweep_box(pass, slot);
    if (outgrown)
        carom_proxy_fatten(pass->broad, j->actors, pass->paths.pass->clock, slot, claim, delta);
    uint8_t ticks = 1;
    if (carom_is(body, CAROM_IS_STEADY))
        ticks += advances_within(carom_fat_box(pass->broad, slot), claim, delta);
    if (solid && pass->broad->tree_pairs[slot]) {
        ticks = carom_ticks_unblocked(pass->broad, j->actors, slot, reach, delta, ticks);
        if (ticks > 1 && meets_only_walls(pass->broad, slot))
            pass->broad->tree_pairs[slot] = CAROM_ONLY_WALLS;
    }
    if (ticks == 0) carom_leave_pass(body);
    return ticks;
}

static void start_share(void *context, uint32_t thread, size_t begin, size_t end) {
    const job *j = context;
    carom_sensors *sensors = j->pass->sensors;
    uint32_t *awake = j->actors->awake.items;
    for (size_t i = begin; i < end; i++) {
        if (i + AHEAD / 4 < end) {
            uint32_t later = awake[i + AHEAD / 4];
            carom_fetch(carom_body_at(j->actors, later), sizeof(carom_body));
            carom_fetch(&carom_detail_at(j->actors, later)->velocity, 1);
            carom_fetch(&sensors->swept_boxes[later], 1);
            carom_fetch(&j->pass->broad->proxies[later], 1);
            carom_fetch(&j->pass->broad->proxies[later].tree, 1);
            carom_fetch(&j->pass->broad->cache.lists[later], 1);
        }
        uint32_t slot = awake[i];
        if (!carom_is_moving_sensor(j->pass->broad, slot)) continue;
        uint8_t *tree_pairs = &j->pass->broad->tree_pairs[slot];
        *tree_pairs = *tree_pairs != CAROM_NO_TREE_PAIRS;
        uint8_t ticks = start(j, thread, slot);
        awake[i] |= (ticks > 0 ? STARTED : 0) | (sensors->coasts[slot] == 0 ? NEWLY_LISTED : 0);
        sensors->swerved[slot] |= sensors->coasts[slot] == 0 ||
                                  !carom_is(carom_body_at(j->actors, slot), CAROM_IS_STEADY);
        sensors->coasts[slot] = (uint8_t)(1 + ticks);
        if (ticks > 0)
            carom_edit_body(j->actors, slot)->flags ^= CAROM_IS_AWAKE | CAROM_IS_COASTING;
    }
}

/// Moves those that have started out of `awake`, and has `moving` hold just the moving sensors.
static void sort_lists(carom_sensors *sensors, carom_actors *actors,
                       const carom_broadphase *broad) {
    uint32_t *awake = actors->awake.items, *moving = sensors->moving.items;
    size_t kept = 0;
    for (size_t i = 0; i < actors->awake.count; i++) {
        uint32_t entry = awake[i];
        if (entry & NEWLY_LISTED) {
            moving[sensors->moving.count++] = entry & SLOT_BITS;
            sensors->latecomers++;
        }
        if (!(entry & STARTED)) awake[kept++] = entry & SLOT_BITS;
    }
    actors->awake.count = kept;
    if (sensors->moving.count > carom_dynamic_tree_count(broad->trees[CAROM_MOVING_SENSORS])) {
        kept = 0;
        for (size_t i = 0; i < sensors->moving.count; i++) {
            uint32_t slot = moving[kept] = moving[i];
            if (carom_is_moving_sensor(broad, slot)) {
                kept++;
                continue;
            }
            sensors->coasts[slot] = 0;
            sensors->swerved[slot] = true;
        }
        sensors->moving.count = kept;
    }
    // In order of slot, the list streams through memory.
    if (sensors->latecomers <= actors->bodies.count / 16) return;
    sensors->latecomers = kept = 0;
    for (uint32_t slot = 0; slot < actors->bodies.count; slot++) {
        moving[kept] = slot;
        kept += sensors->coasts[slot] != 0;
    }
}

bool carom_coast_begin(const carom_sensor_pass *pass, carom_actors *actors) {
    carom_sensors *sensors = pass->sensors;
    if (sensors->moving.count +
            carom_dynamic_tree_count(pass->broad->trees[CAROM_MOVING_SENSORS]) ==
        0)
        return true;
    job j = {pass, actors, 0, 0};
    carom_workers_run(pass->threads->pool, actors->awake.count, STARTS_PER_SHARE, start_share, &j);
    sort_lists(sensors, actors, pass->broad);
    for (uint32_t i = 0; i < sensors->threads; i++) {
        carom_proxies_move_fattened(pass->broad, &sensors->scratch[i].fattened);
        sensors->scratch[i].fattened.count = 0;
    }
    return carom_threads_succeeded(pass->threads);
}

/// Flies the last tick of a coast, and returns the actor's entry for `awake`.
static uint32_t finish(const job *j, uint32_t slot) {
    carom_body *body = carom_edit_body(j->actors, slot);
    carom_integrate(j->actors, slot, j->pass->paths.pass->duration);
    carom_leave_pass(body);
    body->flags = (body->flags & ~(uint32_t)CAROM_IS_FRESH) | CAROM_IS_AWAKE;
    if (carom_is(body, CAROM_IS_STEADY)) return slot;
    uint32_t entry = carom_is(body, CAROM_IS_UNREPORTED) ? slot : slot | NEWLY_UNREPORTED;
    body->flags |= CAROM_IS_UNREPORTED;
    carom_set_flag(body, CAROM_IS_STEADY, !carom_is(body, CAROM_IS_ACCELERATED));
    return entry;
}

/// `listed` is how many slots the list has from here on, which may be more than `count`.
static void commit_run(job *j, const uint32_t *slots, size_t count, size_t listed) {
    carom_body *bodies = j->actors->bodies.items;
    carom_swept_box_line *boxes = j->pass->sensors->swept_boxes;
    uint8_t *coasts = j->pass->sensors->coasts;
    uint32_t woken[ACTORS_PER_SHARE], *next = woken;
    size_t idle = 0;
    const uint32_t *ahead = slots + (count + AHEAD <= listed ? AHEAD : 0);
    for (size_t i = 0; i < count; i++) {
        carom_fetch_far(&bodies[ahead[i]], 1);
        carom_fetch_far(&boxes[ahead[i]], 1);
        uint32_t slot = slots[i];
        if (!carom_is(&bodies[slot], CAROM_IS_COASTING)) {
            idle++;
            continue;
        }
        if (--coasts[slot] == 1) {
            *next++ = finish(j, slot);
            continue;
        }
        carom_vec delta = bodies[slot].delta, *middle = &boxes[slot].box.middle;
        bodies[slot].position = carom_add(bodies[slot].position, delta);
        *middle = carom_add(*middle, delta);
    }
    atomic_fetch_add(&j->idle, idle);
    size_t woke = (size_t)(next - woken);
    memcpy(j->actors->awake.items + atomic_fetch_add(&j->woken, woke), woken, woke * sizeof *woken);
}

static void commit_share(void *context, uint32_t thread, size_t begin, size_t end) {
    job *j = context;
    const carom_slots *moving = &j->pass->sensors->moving;
    (void)thread;
    for (; begin < end; begin += ACTORS_PER_SHARE)
        commit_run(j, moving->items + begin,
                   end - begin < ACTORS_PER_SHARE ? end - begin : ACTORS_PER_SHARE,
                   moving->count - begin);
}

size_t carom_coast_commit(const carom_sensor_pass *pass, carom_actors *actors,
                          void (*meanwhile)(const carom_sensor_pass *)) {
    uint32_t *awake = actors->awake.items;
    for (size_t i = 0; i < actors->awake.count; i++)
        carom_set_flag(carom_edit_body(actors, awake[i]), CAROM_IS_AWAKE, false);
    job j = {pass, actors, 0, 0};
    carom_workers_begin(pass->threads->pool, pass->sensors->moving.count, ACTORS_PER_SHARE,
                        commit_share, &j);
    meanwhile(pass);
    carom_workers_finish(pass->threads->pool);
    carom_forecast_advance(pass->sensors->forecast);
    actors->awake.count = j.woken;
    for (size_t i = 0; i < actors->awake.count; i++) {
        if (awake[i] & NEWLY_UNREPORTED)
            actors->unreported.items[actors->unreported.count++] = awake[i] & SLOT_BITS;
        awake[i] &= SLOT_BITS;
    }
    return pass->sensors->moving.count - j.idle;
}
