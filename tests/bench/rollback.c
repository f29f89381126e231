// Rollback: save a world, play on, and go back. Only the saving and the going back are timed.
#include "bench.h"
#include "box_world.h"
#include "peers/peers.h"
#include <stdlib.h>

enum { ROLLBACKS_A_ROUND = 8, TICKS_UNDONE = 4 };

typedef struct {
    box_world *live;
    carom_world *saved;
} ours;

static double carom_round(void *context) {
    ours *o = context;
    carom_world *world = o->live->world;
    double seconds = 0;
    for (int i = 0; i < ROLLBACKS_A_ROUND; i++) {
        box_world_tick(o->live);
        uint64_t hash = i == 0 ? carom_world_hash(world) : 0;
        double start = bench_seconds();
        BENCH_OK(carom_world_copy(o->saved, world, &error));
        seconds += bench_seconds() - start;
        for (int tick = 0; tick < TICKS_UNDONE; tick++) BENCH_OK(carom_world_step(world, &error));
        start = bench_seconds();
        BENCH_OK(carom_world_copy(world, o->saved, &error));
        seconds += bench_seconds() - start;
        if (i == 0 && carom_world_hash(world) != hash) bench_fail("carom did not go back");
    }
    return seconds / ROLLBACKS_A_ROUND;
}

#ifdef BENCH_HAS_JOLT
typedef struct {
    boxes *scene;
    void *state;
    pair_list pairs;
} theirs;

static void jolt_tick(theirs *t) {
    boxes_advance(t->scene);
    t->pairs.count = 0;
    pairs_jolt.find(t->state, &t->pairs);
}

static double jolt_round(void *context) {
    theirs *t = context;
    double seconds = 0;
    for (int i = 0; i < ROLLBACKS_A_ROUND; i++) {
        jolt_tick(t);
        carom_vec position = jolt_position(t->state, 0);
        double start = bench_seconds();
        jolt_save(t->state);
        seconds += bench_seconds() - start;
        for (int tick = 0; tick < TICKS_UNDONE; tick++) jolt_tick(t);
        start = bench_seconds();
        jolt_restore(t->state);
        seconds += bench_seconds() - start;
        if (!carom_equal(jolt_position(t->state, 0), position)) bench_fail("Jolt did not go back");
    }
    return seconds / ROLLBACKS_A_ROUND;
}
#endif

static void race(boxes_def def) {
    ours o = {box_world_create((box_world_def){def, carom_world_def_default()})};
    BENCH_OK(carom_world_create(NULL, &o.saved, &error));
    bench_side sides[2] = {{"carom", carom_round, &o}};
    size_t count = 1;
#ifdef BENCH_HAS_JOLT
    theirs t = {boxes_create(def)};
    t.state = pairs_jolt.create(t.scene);
    if (bench_wants("Jolt")) sides[count++] = (bench_side){"Jolt", jolt_round, &t};
#endif
    bench_race(sides, count, 5, "rollback", NULL);
    bench_floor(sides, count, "Jolt", 1);
#ifdef BENCH_HAS_JOLT
    pairs_jolt.destroy(t.state);
    boxes_destroy(t.scene);
    free(t.pairs.keys);
#endif
    carom_world_destroy(o.saved);
    box_world_destroy(o.live);
}

BENCH(rollback, "saving and restoring the swarm of 10,000") {
    race((boxes_def){.moving = 10000, .dimensions = 3});
}

BENCH(rollback_level, "saving and restoring the level of 110,000") {
    race((boxes_def){.moving = 1000, .resting = 9000, .fixed = 100000, .dimensions = 3});
}
