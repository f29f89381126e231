// Swarms and levels. carom runs whole ticks, with swept overlaps and ordered events; the peers only
// find the pairs at each tick's end. Those must be the pairs that carom's events leave open.
#include "base/hash.h"
#include "bench.h"
#include "box_world.h"
#include "math/linear.h"
#include "peers/peers.h"
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SIDES = 5 };

/// Pairs shallower than this are left out of the comparison: the peers work in floats.
#define CLEAR_DEPTH 1e-5

/// Where a second run of a script has had its boxes in each tick of a round, for the peers.
typedef struct {
    scene *scout;
    carom_vec *centers;
    int rounds;
} tape;

typedef struct {
    scene *script; ///< For carom, or else:
    box_world *world;
    const pair_finder *peer; ///< For a peer, with its `state`.
    void *state;
    tape *tape; ///< NULL if the boxes move themselves.
    int rounds;
    boxes *scene;
    pair_list pairs;
} runner;

/// Enough that refilling the caches after the other sides' turns is a small part of a round.
static int ticks_a_round(const boxes *scene) {
    return scene->def.moving > 10000 ? 16 : scene->def.moving > 1000 ? 64 : 256;
}

static void note_centers(const scene *script, const boxes *to, carom_vec *centers) {
    for (uint32_t i = 0; i < to->count; i++) centers[i] = scene_transform(script, i).position;
}

static void wind_on(runner *r) {
    if (++r->rounds <= r->tape->rounds) return;
    r->tape->rounds++;
    for (size_t tick = 0; tick < (size_t)ticks_a_round(r->scene); tick++) {
        scene_tick(r->tape->scout);
        note_centers(r->tape->scout, r->scene, r->tape->centers + tick * r->scene->count);
    }
}

static double peer_round(void *context) {
    runner *r = context;
    double seconds = 0;
    if (r->tape) wind_on(r);
    for (int tick = 0; tick < ticks_a_round(r->scene); tick++) {
        if (r->tape)
            boxes_place(r->scene, r->tape->centers + (size_t)tick * r->scene->count);
        else
            boxes_advance(r->scene);
        r->pairs.count = 0;
        double start = bench_seconds();
        r->peer->find(r->state, &r->pairs);
        seconds += bench_seconds() - start;
    }
    return seconds / ticks_a_round(r->scene);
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
    pair_list_keep_odd(&r->pairs); // Begins and ends alternate.
    return seconds / ticks_a_round(r->scene);
}

static double script_round(void *context) {
    runner *r = context;
    double seconds = 0;
    for (int tick = 0; tick < ticks_a_round(r->scene); tick++) seconds += scene_tick(r->script);
    r->pairs.count = 0;
    scene_list_pairs(r->script, &r->pairs);
    note_centers(r->script, r->scene, r->scene->centers);
    for (uint32_t i = 0; i < r->scene->count; i++) {
        carom_vec reach =
            carom_add_scaled(carom_vec_abs(r->scene->centers[i]), r->scene->sizes[i], 0.5);
        if (carom_greatest_part(carom_sub(reach, r->scene->wall)) > 1e-3)
            bench_fail("box %u is in or beyond a wall", i);
    }
    return seconds / ticks_a_round(r->scene);
}

/// The script has spawned its boxes first, and last a wall on the +Z side of a cube.
static boxes *boxes_of(boxes_def def, const scene *script) {
    boxes *made = boxes_create(def);
    if (!script) return made;
    for (uint32_t i = 0; i < made->count; i++) made->sizes[i] = scene_transform(script, i).scale;
    note_centers(script, made, made->centers);
    boxes_place(made, made->centers);
    carom_actor_def wall = scene_def(script, script->count - 1);
    made->wall = carom_splat(wall.position.z + carom_shape_describe(wall.shape)->bounds.min.z);
    return made;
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
        if (!r->peer && depth <= 0) bench_fail("carom has boxes %u and %u open, but apart", a, b);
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

/// With a `script`, that moves the boxes.
static void race(boxes_def def, const char *script, double floor, double goal) {
    enum { ROUNDS = 6, LONGEST_ROUND = 256 };
    tape recorded = {0};
    if (script)
        recorded = (tape){scene_open("%s", script),
                          bench_allocate((size_t)LONGEST_ROUND * def.moving, sizeof(carom_vec))};
    const pair_finder *const peers[] = {&pairs_embree,
#ifdef BENCH_HAS_JOLT
                                        &pairs_jolt,
#endif
                                        &pairs_bullet, &pairs_fcl, NULL};
    runner runners[MOST_SIDES] = {0};
    bench_side sides[MOST_SIDES];
    size_t count = 0;
    if (bench_wants("carom") && script) {
        runners[0].script = scene_open("%s", script);
        runners[0].scene = boxes_of(def, runners[0].script);
        sides[count++] = (bench_side){"carom", script_round, &runners[0]};
    } else if (bench_wants("carom")) {
        runners[0].world = box_world_create((box_world_def){def, carom_world_def_default()});
        runners[0].scene = runners[0].world->scene;
        sides[count++] = (bench_side){"carom", carom_round, &runners[0]};
    }
    for (const pair_finder *const *peer = peers; *peer; peer++) {
        if (!bench_wants((*peer)->name)) continue;
        runner *r = &runners[count];
        *r = (runner){.peer = *peer,
                      .tape = script ? &recorded : NULL,
                      .scene = boxes_of(def, recorded.scout)};
        r->state = r->peer->create(r->scene);
        sides[count++] = (bench_side){r->peer->name, peer_round, r};
    }
    bench_race(sides, count, ROUNDS, "tick", check_pairs);
    if (count > 1) printf("  all find the same %zu pairs\n", digest_of(&runners[0]).count);
    bench_floor(sides, count, NULL, floor);
    bench_goal(sides, count, NULL, goal);
    for (runner *r = runners; r < runners + count; r++) {
        free(r->pairs.keys);
        if (r->peer) r->peer->destroy(r->state);
        if (r->script) scene_close(r->script);
        if (r->world)
            box_world_destroy(r->world);
        else
            boxes_destroy(r->scene);
    }
    if (script) scene_close(recorded.scout);
    free(recorded.centers);
}

BENCH(swarm, "10,000 moving boxes") {
    race((boxes_def){.moving = 10000, .dimensions = 3}, NULL, 3, 5);
}

BENCH(swarm_large, "100,000 moving boxes") {
    race((boxes_def){.moving = 100000, .dimensions = 3}, NULL, 2, 4);
}

BENCH(swarm_walls, "10,000 boxes from a script, bouncing off six walls, with one handler") {
    race((boxes_def){.moving = 10000, .dimensions = 3}, "swarm", 2.5, 5);
}

BENCH(level, "1,000 moving boxes among 9,000 resting and 100,000 static") {
    race((boxes_def){.moving = 1000, .resting = 9000, .fixed = 100000, .dimensions = 3}, NULL, 5,
         15);
}
