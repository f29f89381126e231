// Makes the terrain, and seeded places on it.
#pragma once
#include "support/test.h"
#include "terrain.h"

terrain hills_create(void);
void hills_destroy(terrain *ground);
/// Of the smooth surface that the vertices lie on.
float hills_height(float x, float z);
/// A point over the surface by `least` to `most`, and at least 10 m in from the edge.
float_vec hills_point(test_rng *rng, double least, double most);

/// Walkers that go 2 m one way and then back, in one library.
typedef struct {
    const terrain_library *library;
    void *state;
    double (*clock)(void);
    float_vec *velocities, *starts;
} hills_walk;

hills_walk hills_walk_begin(const terrain_library *library, void *state);
/// One leg, as a `bench_side`'s round. Fails unless each walker keeps to the ground and its course.
double hills_walk_round(void *context);
void hills_walk_end(hills_walk *walk);

/// The state of `terrain_carom` on more threads, and its world's hash.
void *terrain_carom_create(const terrain *ground, uint32_t threads);
uint64_t terrain_carom_hash(const void *state);
