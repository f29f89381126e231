// Swarms and levels. carom runs whole ticks, with swept overlaps and ordered events; the peers only
// find the pairs at each tick's end. Those must be the pairs that carom's events leave open.
#include "base/hash.h"
#include "bench.h"
#include "box_world.h"
#include "peers/peers.h"
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SIDES = 5 };

/// Pairs shallower than this are left out of the comparison: the peers work in floats.
#define CLEAR_DEPTH 1e-5

typedef struct {
    box_world *world;        ///< For carom.
    const pair_finder *peer; ///< For a peer, with its `state`.
    void *state;
    boxes *scene;
    pair_list pairs;
} runner;

void pair_list_grow(pair_list *pairs) {
    pairs->capacity = 2 * pairs->capacity + 1024;
    uint64_t *keys = realloc(pairs->keys, pairs->capacity * sizeof *keys);
    if (!keys) bench_fail("out of memory");
    pairs->keys = keys;
}

/// Enough that refilling the caches after the other sides' turns is a small part of a round.
static int ticks_a_round(const boxes *scene) {
    return scene->def.moving > 10000 ? 16 : scene->def.moving > 1000 ? 64 : 256;
}

static double peer_round(void *context) {
    runner *r = context;
    double seconds = 0;
    for (int tick = 0; tick < ticks_a_round(r->scene); tick++) {
        boxes_advance(r->scene);
        r->pairs.count = 0;
        double start = bench_seconds();
        r->peer->find(r->state, &r->pairs);
        seconds += bench_seconds() - start;
    }
    return seconds / ticks_a_round(r->scene);
}

static int compare_keys(const void *a, const void *b) {
    uint64_t p = *(const uint64_t *)a, q = *(const uint64_t *)b;
    return (p > q) - (p < q);
}

/// Begins and ends alternate, so a pair is open if it was listed an odd number of times.
static void keep_open(pair_list *pairs) {
    qsort(pairs->keys, pairs->count, sizeof *pairs->keys, compare_keys);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        if (kept > 0 && pairs->keys[kept - 1] == pairs->keys[i]) {
            kept--;
        } else {
            pairs->keys[kept++] = pairs->keys[i];
        }
    }
    pairs->count = kept;
}

static uint32_t box_of(const box_world *w, carom_actor actor) {
    return (uint32_t)((const carom_actor *)carom_actor_user(w->world, actor) - w->actors);
}

static double carom_round(void *context) {
    runner *r = context;
    const box_world *w = r->world;
    double seconds = 0;
    for (int tick = 0; tick < ticks_a_round(r->scene); tick++) {
        seconds += box_world_tick(r->world);
        for (size_t i = 0; i < w->change_count; i += 2)
            pair_list_add(&r->pairs, box_of(w, w->changes[i]), box_of(w, w->changes[i + 1]));
    }
    keep_open(&r->pairs);
    return seconds / ticks_a_round(r->scene);
}

typedef struct {
    size_t count;
    uint64_t sum;
} digest;

static digest digest_of(const runner *r) {
    digest d = {0};
    for (size_t i = 0; i < r->pairs.count; i++) {
        uint32_t a = (uint32_t)(r->pairs.keys[i] >> 32), b = (uint32_t)r->pairs.keys[i];
        double depth = boxes_depth(r->scene, a, b);
        if (r->world && depth <= 0) bench_fail("carom has boxes %u and %u open, but apart", a, b);
        if (a >= r->scene->def.moving || depth < CLEAR_DEPTH) continue;
        d.count++;
        d.sum += carom_hash_word(0, r->pairs.keys[i]);
    }
    return d;
}

static void check_pairs(const void *first, const void *state, const char *name) {
    digest want = digest_of(first), got = digest_of(state);
    if (got.count == 0 || got.count != want.count || got.sum != want.sum)
        bench_fail("%s's %zu pairs are not the first side's %zu", name, got.count, want.count);
}

static void race(boxes_def def, int rounds, double floor) {
    const pair_finder *const peers[] = {&pairs_embree,
#ifdef BENCH_HAS_JOLT
                                        &pairs_jolt,
#endif
                                        &pairs_bullet, &pairs_fcl, NULL};
    runner runners[MOST_SIDES] = {0};
    bench_side sides[MOST_SIDES];
    size_t count = 0;
    if (bench_wants("carom")) {
        runners[0].world = box_world_create((box_world_def){def, carom_world_def_default()});
        runners[0].scene = runners[0].world->scene;
        sides[count++] = (bench_side){"carom", carom_round, &runners[0]};
    }
    for (const pair_finder *const *peer = peers; *peer; peer++) {
        if (!bench_wants((*peer)->name)) continue;
        runner *r = &runners[count];
        *r = (runner){.peer = *peer, .scene = boxes_create(def)};
        r->state = r->peer->create(r->scene);
        sides[count++] = (bench_side){r->peer->name, peer_round, r};
    }
    bench_race(sides, count, rounds, "tick", check_pairs);
    if (count > 1) printf("  all find the same %zu pairs\n", digest_of(&runners[0]).count);
    bench_floor(sides, count, NULL, floor);
    for (runner *r = runners; r < runners + count; r++) {
        free(r->pairs.keys);
        if (r->world) {
            box_world_destroy(r->world);
        } else {
            r->peer->destroy(r->state);
            boxes_destroy(r->scene);
        }
    }
}

BENCH(swarm, "10,000 moving boxes") {
    race((boxes_def){.moving = 10000, .dimensions = 3}, 6, 3);
}

BENCH(swarm_large, "100,000 moving boxes") {
    race((boxes_def){.moving = 100000, .dimensions = 3}, 6, 2);
}

BENCH(level, "1,000 moving boxes among 9,000 resting and 100,000 static") {
    race((boxes_def){.moving = 1000, .resting = 9000, .fixed = 100000, .dimensions = 3}, 6, 5);
}
