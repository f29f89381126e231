#include "hills.h"
#include "bench.h"
#include <stdlib.h>

enum { CELLS = 354, WALKERS = 1000, TICKS_A_LEG = 40 }; // Cells are 1 m square.

#define WALKING_SPEED 3.0

// No slope reaches 40 degrees, so a walker can go anywhere.
float hills_height(float x, float z) {
    return (float)(6 * sin(x * 0.031) * cos(z * 0.027) + 1.5 * sin(x * 0.13 + z * 0.09) +
                   0.3 * sin(x * 0.51) * sin(z * 0.63));
}

terrain hills_create(void) {
    const uint32_t side = CELLS + 1;
    terrain t = {.vertex_count = side * side, .triangle_count = 2 * CELLS * CELLS};
    t.vertices = bench_allocate(t.vertex_count + 1, sizeof *t.vertices);
    t.triangles = bench_allocate(t.triangle_count, 3 * sizeof *t.triangles);
    uint32_t *next = t.triangles;
    for (uint32_t i = 0; i < t.vertex_count; i++) {
        uint32_t column = i % side, row = i / side;
        float x = (float)column - CELLS / 2.0F, z = (float)row - CELLS / 2.0F;
        t.vertices[i] = (float_vec){x, hills_height(x, z), z};
        if (column == CELLS || row == CELLS) continue;
        const uint32_t corners[] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
        for (int k = 0; k < 6; k++) *next++ = corners[k];
    }
    return t;
}

void hills_destroy(terrain *ground) {
    free(ground->vertices);
    free(ground->triangles);
}

float_vec hills_point(test_rng *rng, double least, double most) {
    carom_vec at = test_vec(rng, CELLS / 2.0 - 10);
    float x = (float)at.x, z = (float)at.z;
    return (float_vec){x, hills_height(x, z) + (float)test_between(rng, least, most), z};
}

hills_walk hills_walk_begin(const terrain_library *library, void *state) {
    hills_walk walk = {library, state, bench_seconds, bench_allocate(WALKERS, sizeof(float_vec)),
                       bench_allocate(WALKERS, sizeof(float_vec))};
    test_rng rng = test_rng_from(3);
    for (size_t i = 0; i < WALKERS; i++) {
        double heading = test_between(&rng, 0, 2 * CAROM_PI);
        walk.velocities[i] = (float_vec){(float)(WALKING_SPEED * cos(heading)), 0,
                                         (float)(WALKING_SPEED * sin(heading))};
        walk.starts[i] = hills_point(&rng, 1.05, 1.1);
    }
    library->add_walkers(state, walk.starts, WALKERS);
    return walk;
}

static void check_leg(const hills_walk *walk, size_t i, float_vec end) {
    const double leg = TICKS_A_LEG * TERRAIN_TICK;
    float_vec start = walk->starts[i], velocity = walk->velocities[i];
    double astray = hypot(start.x + velocity.x * leg - end.x, start.z + velocity.z * leg - end.z);
    double clearance = end.y - TERRAIN_CAPSULE_HEIGHT / 2 - hills_height(end.x, end.z);
    // Libraries differ in how much a slope slows a walker.
    if (astray > 0.35 * WALKING_SPEED * leg || clearance < -0.05 || clearance > 0.15)
        bench_fail("%s's walker %zu is %g m off course and %g m above the ground",
                   walk->library->name, i, astray, clearance);
}

double hills_walk_round(void *context) {
    hills_walk *walk = context;
    double start = walk->clock();
    for (int tick = 0; tick < TICKS_A_LEG; tick++)
        walk->library->walk(walk->state, walk->velocities, tick == 0);
    double seconds = walk->clock() - start;
    for (size_t i = 0; i < WALKERS; i++) {
        float_vec end = walk->library->walker_center(walk->state, i);
        check_leg(walk, i, end);
        walk->starts[i] = end;
        walk->velocities[i] = (float_vec){-walk->velocities[i].x, 0, -walk->velocities[i].z};
    }
    return seconds / TICKS_A_LEG;
}

void hills_walk_end(hills_walk *walk) {
    walk->library->destroy(walk->state);
    free(walk->velocities);
    free(walk->starts);
}
