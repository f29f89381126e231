// Rolling hills as a mesh of 250,000 triangles, and the interface through which each library is
// asked about them. Every coordinate is a float, so that all are given the same numbers.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define TERRAIN_CAPSULE_RADIUS 0.3F
#define TERRAIN_CAPSULE_HEIGHT 1.8F
#define TERRAIN_GRAVITY 9.8F
#define TERRAIN_TICK (1.0F / 60)

typedef struct {
    float x, y, z;
} float_vec;

typedef struct {
    float_vec *vertices; ///< With room to read 16 bytes from the last.
    uint32_t *triangles;
    size_t vertex_count, triangle_count;
} terrain;

typedef struct {
    float_vec from, delta;
} terrain_cast;

/// Sets the fraction of each cast's path at which it first hits, or 1 if it does not.
typedef void (*terrain_caster)(void *state, const terrain_cast *casts, size_t count,
                               float *fractions);

/// What a library cannot do is NULL.
typedef struct {
    const char *name;
    /// Builds the mesh, and all else that the first cast needs.
    void *(*create)(const terrain *ground);
    void (*destroy)(void *state);
    terrain_caster rays, sweeps; ///< A sweep moves an upright capsule's centre.
    /// Adds upright capsules that walk under gravity and ignore each other.
    void (*add_walkers)(void *state, const float_vec *centers, size_t count);
    /// One tick. `velocities`, which are level, are marked `fresh` when they have changed.
    void (*walk)(void *state, const float_vec *velocities, int fresh);
    float_vec (*walker_center)(void *state, size_t walker);
} terrain_library;

extern const terrain_library terrain_carom, terrain_embree, terrain_jolt, terrain_bullet;
