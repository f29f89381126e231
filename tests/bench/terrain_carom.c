// carom on the terrain, through its public API alone.
#include "bench.h"
#include "carom/carom.h"
#include "hills.h"
#include <stdlib.h>

typedef struct {
    carom_world *world;
    carom_shape *capsule;
    carom_actor *walkers;
    size_t walker_count;
} state;

static carom_vec widen(float_vec v) {
    return (carom_vec){v.x, v.y, v.z};
}

static void cast_all(state *s, const carom_shape *shape, const terrain_cast *casts, size_t count,
                     float *fractions) {
    carom_cast cast = {.shape = shape};
    for (size_t i = 0; i < count; i++) {
        cast.from = widen(casts[i].from);
        cast.to = carom_add(cast.from, widen(casts[i].delta));
        carom_hit_list hits;
        BENCH_OK(carom_world_cast(s->world, &cast, &hits, &error));
        fractions[i] = hits.count > 0 ? (float)hits.items[0].fraction : 1;
    }
}

static void rays(void *s, const terrain_cast *casts, size_t count, float *fractions) {
    cast_all(s, NULL, casts, count, fractions);
}

static void sweeps(void *s, const terrain_cast *casts, size_t count, float *fractions) {
    cast_all(s, ((state *)s)->capsule, casts, count, fractions);
}

void *terrain_carom_create(const terrain *ground, uint32_t threads) {
    state *s = bench_allocate(1, sizeof *s);
    carom_world_def world = carom_world_def_default();
    world.threads = threads;
    BENCH_OK(carom_world_create(&world, &s->world, &error));
    BENCH_OK(carom_shape_capsule(NULL, TERRAIN_CAPSULE_RADIUS, TERRAIN_CAPSULE_HEIGHT, &s->capsule,
                                 &error));
    carom_actor_def def = carom_actor_def_default();
    carom_points points = {ground->vertices, ground->vertex_count, sizeof(float_vec), true};
    BENCH_OK(carom_shape_mesh(NULL, points, ground->triangles, ground->triangle_count, &def.shape,
                              &error));
    BENCH_OK(carom_actor_spawn(s->world, &def, NULL, &error));
    carom_shape_release(def.shape);
    float fraction = 0; // A first cast, so that no work put off until then escapes the clock.
    sweeps(s, &(terrain_cast){{0, 20, 0}, {0, -40, 0}}, 1, &fraction);
    return s;
}

static void *create(const terrain *ground) {
    return terrain_carom_create(ground, 1);
}

static void destroy(void *context) {
    state *s = context;
    carom_world_destroy(s->world);
    carom_shape_release(s->capsule);
    free(s->walkers);
    free(s);
}

uint64_t terrain_carom_hash(const void *s) {
    return carom_world_hash(((const state *)s)->world);
}

static void add_walkers(void *context, const float_vec *centers, size_t count) {
    state *s = context;
    s->walkers = bench_allocate(count, sizeof *s->walkers);
    s->walker_count = count;
    carom_actor_def def = carom_actor_def_default();
    def.type = CAROM_DYNAMIC;
    def.shape = s->capsule;
    def.movement = CAROM_WALK;
    def.acceleration.y = -TERRAIN_GRAVITY;
    def.layer = 1;
    def.collision = (carom_collision){.block = 1};
    for (size_t i = 0; i < count; i++) {
        def.position = widen(centers[i]);
        BENCH_OK(carom_actor_spawn(s->world, &def, &s->walkers[i], &error));
    }
}

static void walk(void *context, const float_vec *velocities, int fresh) {
    state *s = context;
    carom_actor_def def = carom_actor_def_default();
    for (size_t i = 0; fresh && i < s->walker_count; i++) {
        def.velocity = widen(velocities[i]);
        BENCH_OK(carom_actor_set(s->world, s->walkers[i], &def, CAROM_FIELD_VELOCITY, &error));
    }
    BENCH_OK(carom_world_step(s->world, &error));
    for (carom_event event; carom_world_next_event(s->world, &event);) continue;
}

static float_vec walker_center(void *context, size_t walker) {
    state *s = context;
    carom_actor_state now = {0};
    carom_actor_get_state(s->world, s->walkers[walker], &now);
    carom_vec at = now.transform.position;
    return (float_vec){(float)at.x, (float)at.y, (float)at.z};
}

const terrain_library terrain_carom = {"carom", create,      destroy, rays,
                                       sweeps,  add_walkers, walk,    walker_center};
