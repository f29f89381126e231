// Building a terrain mesh, and casting and walking on it.
#include "bench.h"
#include "hills.h"
#include <stdio.h>
#include <stdlib.h>

static const terrain_library *const libraries[] = {&terrain_carom, &terrain_embree,
#ifdef BENCH_HAS_JOLT
                                                   &terrain_jolt,
#endif
                                                   &terrain_bullet};

enum { LIBRARIES = sizeof libraries / sizeof *libraries };

typedef struct {
    const terrain_library *library;
    const terrain *ground;
} builder;

static double build_round(void *context) {
    const builder *b = context;
    double start = bench_seconds();
    void *state = b->library->create(b->ground);
    double seconds = bench_seconds() - start;
    b->library->destroy(state);
    return seconds;
}

BENCH(mesh_build, "a terrain mesh of 250,000 triangles, made ready for the casts of `rays`") {
    terrain ground = hills_create();
    builder builders[LIBRARIES];
    bench_side sides[LIBRARIES];
    size_t count = 0;
    for (size_t i = 0; i < LIBRARIES; i++) {
        if (!bench_wants(libraries[i]->name)) continue;
        builders[i] = (builder){libraries[i], &ground};
        sides[count++] = (bench_side){libraries[i]->name, build_round, &builders[i]};
    }
    bench_race(sides, count, 8, "build", NULL);
    bench_floor(sides, count, "Jolt", 2);
    bench_goal(sides, count, "Jolt", 3);
    bench_floor(sides, count, "Embree", 0.8);
    bench_goal(sides, count, "Embree", 1.2);
    hills_destroy(&ground);
}

typedef struct {
    bool sweeping;
    size_t count;
    double length, lowest, highest; ///< Of the path, and of its start above the ground.
    double jolt_floor, jolt_goal, embree_floor, embree_goal;
} cast_def;

typedef struct {
    const cast_def *def;
    const terrain_library *library;
    void *state;
    const terrain_cast *casts;
    float *fractions;
} caster;

static double cast_round(void *context) {
    const caster *c = context;
    terrain_caster cast = c->def->sweeping ? c->library->sweeps : c->library->rays;
    double start = bench_seconds();
    cast(c->state, c->casts, c->def->count, c->fractions);
    return (bench_seconds() - start) / (double)c->def->count;
}

/// The peers round, and some quantise, so a cast that grazes the ground may differ by more.
static void check_casts(const void *first, const void *state, const char *name) {
    const double tolerance = 0.02, most_grazing = 0.005;
    const caster *want = first, *got = state;
    size_t differing = 0, hits = 0, count = got->def->count;
    for (size_t i = 0; i < count; i++) {
        differing += fabsf(got->fractions[i] - want->fractions[i]) * got->def->length > tolerance;
        hits += got->fractions[i] < 1;
    }
    if (hits == 0 || (double)differing > most_grazing * (double)count)
        bench_fail("%s has %zu hits, and differs on %zu of %zu casts", name, hits, differing,
                   count);
}

static terrain_cast *random_casts(const cast_def *def) {
    terrain_cast *casts = bench_allocate(def->count, sizeof *casts);
    test_rng rng = test_rng_from(2);
    for (size_t i = 0; i < def->count; i++) {
        carom_vec delta = carom_scale(test_direction(&rng), def->length);
        casts[i] = (terrain_cast){hills_point(&rng, def->lowest, def->highest),
                                  {(float)delta.x, (float)delta.y, (float)delta.z}};
    }
    return casts;
}

static void race_casts(cast_def def) {
    terrain ground = hills_create();
    terrain_cast *casts = random_casts(&def);
    caster casters[LIBRARIES];
    bench_side sides[LIBRARIES];
    size_t count = 0;
    for (size_t i = 0; i < LIBRARIES; i++) {
        const terrain_library *library = libraries[i];
        if (!bench_wants(library->name) || (def.sweeping && !library->sweeps)) continue;
        casters[count] = (caster){&def, library, library->create(&ground), casts,
                                  bench_allocate(def.count, sizeof(float))};
        sides[count] = (bench_side){library->name, cast_round, &casters[count]};
        count++;
    }
    bench_race(sides, count, 10, def.sweeping ? "sweep" : "ray", check_casts);
    if (count > 1) puts("  all find the same hits");
    bench_floor(sides, count, "Jolt", def.jolt_floor);
    bench_goal(sides, count, "Jolt", def.jolt_goal);
    bench_floor(sides, count, "Embree", def.embree_floor);
    bench_goal(sides, count, "Embree", def.embree_goal);
    for (size_t i = 0; i < count; i++) {
        casters[i].library->destroy(casters[i].state);
        free(casters[i].fractions);
    }
    free(casts);
    hills_destroy(&ground);
}

BENCH(rays, "100 m rays in every direction, from 1 to 10 m above the terrain mesh") {
    race_casts((cast_def){.count = 200000,
                          .length = 100,
                          .lowest = 1,
                          .highest = 10,
                          .jolt_floor = 1.5,
                          .jolt_goal = 2.2,
                          .embree_floor = 0.7,
                          .embree_goal = 1});
}

BENCH(sweeps, "a capsule moved 1 m in every direction, from just above the terrain mesh") {
    race_casts((cast_def){.sweeping = true,
                          .count = 50000,
                          .length = 1,
                          .lowest = 1.05,
                          .highest = 1.5,
                          .jolt_floor = 1.5,
                          .jolt_goal = 3});
}

BENCH(walkers, "1,000 characters on the terrain mesh that ignore each other") {
    terrain ground = hills_create();
    hills_walk walks[LIBRARIES];
    bench_side sides[LIBRARIES];
    size_t count = 0;
    for (size_t i = 0; i < LIBRARIES; i++) {
        const terrain_library *library = libraries[i];
        if (!bench_wants(library->name) || !library->walk) continue;
        walks[count] = hills_walk_begin(library, library->create(&ground));
        sides[count] = (bench_side){library->name, hills_walk_round, &walks[count]};
        count++;
    }
    bench_race(sides, count, 10, "tick", NULL);
    puts("  all keep to the ground and to their courses");
    bench_floor(sides, count, "Jolt", 1.5);
    bench_goal(sides, count, "Jolt", 3);
    for (size_t i = 0; i < count; i++) hills_walk_end(&walks[i]);
    hills_destroy(&ground);
}
