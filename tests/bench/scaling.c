// How carom's cost grows with the scene, and what a tick does to memory and threads.
#include "bench.h"
#include "box_world.h"
#include "hills.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZES = 3, SMALLEST = 10000, WARM_UP_TICKS = 30, TICKS_A_ROUND = 12 };

enum { FEW = SMALLEST / 10 }; ///< Where scenes start whose every actor needs the narrow phase.

static const char *name_of(uint32_t count) {
    const char *const names[] = {"1,000", "10,000", "100,000", "1,000,000"};
    return names[lround(log10(count)) - 3];
}

static double box_round(void *w) {
    uint32_t moving = ((box_world *)w)->def.boxes.moving;
    bool quick = moving <= SMALLEST && !((box_world *)w)->def.mixed;
    return box_world_ticks(w, quick ? 10 * TICKS_A_ROUND : TICKS_A_ROUND);
}

static box_world *warmed(box_world_def def) {
    box_world *w = box_world_create(def);
    box_world_ticks(w, WARM_UP_TICKS);
    return w;
}

static void race_sizes(bench_side sides[SIZES]) {
    bench_race(sides, SIZES, 2, "tick", NULL);
    for (int i = 1; i < SIZES; i++) {
        char label[40];
        snprintf(label, sizeof label, "%s against %s", sides[i].name, sides[i - 1].name);
        bench_at_most(label, sides[i].seconds / sides[i - 1].seconds, 15);
    }
}

static void grow(box_world_def def) {
    bench_side sides[SIZES];
    for (int i = 0; i < SIZES; i++, def.boxes.moving *= 10)
        sides[i] = (bench_side){name_of(def.boxes.moving), box_round, warmed(def)};
    race_sizes(sides);
    for (int i = 0; i < SIZES; i++) box_world_destroy(sides[i].state);
}

BENCH(growth, "swarms of ten times the actors") {
    grow(box_world_def_swarm(SMALLEST));
}

BENCH(growth_mixed, "growth with five shapes from 1 cm to 1 km") {
    box_world_def def = box_world_def_swarm(FEW);
    def.mixed = true;
    grow(def);
}

BENCH(growth_plane, "growth in one plane") {
    box_world_def def = box_world_def_swarm(SMALLEST);
    def.boxes.dimensions = 2;
    grow(def);
}

BENCH(growth_line, "growth in one line") {
    box_world_def def = box_world_def_swarm(SMALLEST);
    def.boxes.dimensions = 1;
    grow(def);
}

BENCH(growth_arenas, "growth in 27 arenas, 100 km apart") {
    box_world_def def = box_world_def_swarm(SMALLEST);
    def.arenas = true;
    grow(def);
}

BENCH(growth_churn, "growth with 5% destroyed and spawned each tick") {
    box_world_def def = box_world_def_swarm(SMALLEST);
    def.churn = 0.05;
    grow(def);
}

typedef struct {
    carom_world *world;
    carom_actor *walkers;
    uint32_t count;
    test_rng rng;
} crowd;

/// Capsules 0.6 m wide and 1 m apart, on one floor.
static crowd crowd_of(uint32_t count) {
    crowd c = {NULL, bench_allocate(count, sizeof(carom_actor)), count, test_rng_from(4)};
    uint32_t side = (uint32_t)ceil(sqrt(count));
    BENCH_OK(carom_world_create(NULL, &c.world, &error));
    carom_actor_def def = carom_actor_def_default();
    carom_bounds slab = {{-100, -1, -100}, {side + 100.0, 0, side + 100.0}};
    BENCH_OK(carom_shape_box(NULL, slab, &def.shape, &error));
    BENCH_OK(carom_actor_spawn(c.world, &def, NULL, &error));
    carom_shape_release(def.shape);
    BENCH_OK(carom_shape_capsule(NULL, 0.3, 1.8, &def.shape, &error));
    def.type = CAROM_DYNAMIC;
    def.movement = CAROM_WALK;
    def.acceleration.y = -TERRAIN_GRAVITY;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / side;
        def.position = (carom_vec){i % side, 0.9, row};
        BENCH_OK(carom_actor_spawn(c.world, &def, &c.walkers[i], &error));
    }
    carom_shape_release(def.shape);
    return c;
}

/// Each walker picks a new heading, and keeps it for the round.
static double crowd_round(void *context) {
    crowd *c = context;
    carom_actor_def def = carom_actor_def_default();
    double start = bench_seconds();
    for (uint32_t i = 0; i < c->count; i++) {
        def.velocity = carom_mul(test_vec(&c->rng, 3), (carom_vec){1, 0, 1});
        BENCH_OK(carom_actor_set(c->world, c->walkers[i], &def, CAROM_FIELD_VELOCITY, &error));
    }
    size_t hits = 0;
    for (int tick = 0; tick < TICKS_A_ROUND; tick++) {
        BENCH_OK(carom_world_step(c->world, &error));
        for (carom_event event; carom_world_next_event(c->world, &event);) hits++;
    }
    if (hits < c->count / 10) bench_fail("only %zu hits in a crowd of %u", hits, c->count);
    return (bench_seconds() - start) / TICKS_A_ROUND;
}

BENCH(growth_crowd, "growth with a dense crowd of walkers that block each other") {
    crowd crowds[SIZES];
    bench_side sides[SIZES];
    for (uint32_t i = 0, count = FEW; i < SIZES; i++, count *= 10) {
        crowds[i] = crowd_of(count);
        sides[i] = (bench_side){name_of(count), crowd_round, &crowds[i]};
    }
    race_sizes(sides);
    for (int i = 0; i < SIZES; i++) {
        carom_world_destroy(crowds[i].world);
        free(crowds[i].walkers);
    }
}

BENCH(resting, "a swarm of 10,000, alone and beside a million resting actors") {
    box_world *alone = warmed(box_world_def_swarm(SMALLEST));
    box_world *beside = box_world_create(alone->def);
    // They stand round the swarm, out of its reach, so that both worlds have the same events.
    carom_actor_def def = carom_actor_def_default();
    def.type = CAROM_DYNAMIC;
    def.shape = beside->shapes[0];
    def.collision = (carom_collision){.overlap = UINT64_MAX};
    test_rng rng = test_rng_from(5);
    for (int count = 0; count < 1000000;) {
        carom_vec at = def.position = test_vec(&rng, 100);
        if (fmax(fmax(fabs(at.x), fabs(at.y)), fabs(at.z)) < beside->scene->wall.x + 2) continue;
        BENCH_OK(carom_actor_spawn(beside->world, &def, NULL, &error));
        count++;
    }
    box_world_ticks(beside, WARM_UP_TICKS);
    bench_side sides[] = {{"alone", box_round, alone}, {"beside a million", box_round, beside}};
    bench_race(sides, 2, 10, "tick", NULL);
    bench_at_most("beside against alone", sides[1].seconds / sides[0].seconds, 1.5);
    box_world_destroy(alone);
    box_world_destroy(beside);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

BENCH(spikes, "the slowest ticks of a swarm of 100,000") {
    enum { TICKS = 400 };
    box_world *w = warmed(box_world_def_swarm(100000));
    double times[TICKS], mean = 0;
    for (int i = 0; i < TICKS; i++) mean += (times[i] = box_world_tick(w)) / TICKS;
    qsort(times, TICKS, sizeof *times, compare_times);
    bench_at_most("99th percentile against the mean", times[TICKS * 99 / 100] / mean, 2);
    box_world_destroy(w);
}

typedef struct {
    atomic_size_t bytes, requests;
} meter;

static void *metered_resize(void *context, void *block, size_t size) {
    typedef union {
        size_t size;
        max_align_t alignment;
    } header;
    meter *m = context;
    header *start = block ? (header *)block - 1 : NULL;
    m->bytes += size - (start ? start->size : 0);
    if (size == 0) {
        free(start);
        return NULL;
    }
    m->requests++;
    header *moved = realloc(start, sizeof *start + size);
    if (!moved) bench_fail("out of memory");
    moved->size = size;
    return moved + 1;
}

static box_world *metered_swarm(meter *m, uint32_t moving) {
    box_world_def def = box_world_def_swarm(moving);
    def.world.allocator = &(carom_allocator){metered_resize, m};
    return warmed(def);
}

BENCH(memory, "all that a world asks of its allocator, spare room included") {
    meter m = {0};
    box_world *w = metered_swarm(&m, SMALLEST);
    box_world_ticks(w, 600);
    size_t requests = m.requests;
    box_world_ticks(w, 600);
    bench_at_most("allocations in 600 steady ticks", (double)(m.requests - requests), 0);
    box_world_destroy(w);
    w = metered_swarm(&m, 1000000);
    bench_at_most("bytes an actor in a swarm of a million", (double)m.bytes / 1e6, 600);
    box_world_destroy(w);
}

static void check_box_bits(const void *first, const void *state, const char *name) {
    const box_world *one = first, *other = state;
    if (carom_world_hash(one->world) != carom_world_hash(other->world))
        bench_fail("%s gives other bits", name);
}

static void check_walker_bits(const void *first, const void *state, const char *name) {
    const hills_walk *one = first, *other = state;
    if (terrain_carom_hash(one->state) != terrain_carom_hash(other->state))
        bench_fail("%s gives other bits", name);
}

static void race_threads(const char *scene, bench_side sides[2], double floor,
                         void (*check)(const void *, const void *, const char *)) {
    sides[0].name = "one thread";
    sides[1].name = "two threads";
    printf("  %s:\n", scene);
    bench_race(sides, 2, 10, "tick", check);
    bench_at_least("speed of two against one", sides[0].seconds / sides[1].seconds, floor);
}

static void race_swarm_threads(const char *scene, uint32_t moving, double floor) {
    bench_side sides[2];
    box_world_def def = box_world_def_swarm(moving);
    for (def.world.threads = 1; def.world.threads <= 2; def.world.threads++) {
        box_world *w = warmed(def);
        w->clock = bench_wall_seconds;
        sides[def.world.threads - 1] = (bench_side){.round = box_round, .state = w};
    }
    race_threads(scene, sides, floor, check_box_bits);
    for (int i = 0; i < 2; i++) box_world_destroy(sides[i].state);
}

BENCH(threads, "one thread against two by the wall clock, so it needs an idle machine") {
    const double no_slower = 0.9; // Allowing for noise.
    race_swarm_threads("a swarm of 100", 100, no_slower);
    race_swarm_threads("a swarm of 3,000", 3000, no_slower);
    race_swarm_threads("a swarm of 10,000", 10000, no_slower);
    race_swarm_threads("a swarm of 100,000", 100000, 1.5);
    terrain ground = hills_create();
    hills_walk walks[2];
    bench_side sides[2];
    for (uint32_t i = 0; i < 2; i++) {
        walks[i] = hills_walk_begin(&terrain_carom, terrain_carom_create(&ground, i + 1));
        walks[i].clock = bench_wall_seconds;
        sides[i] = (bench_side){.round = hills_walk_round, .state = &walks[i]};
    }
    race_threads("1,000 walkers", sides, 1.5, check_walker_bits);
    for (int i = 0; i < 2; i++) hills_walk_end(&walks[i]);
    hills_destroy(&ground);
}
