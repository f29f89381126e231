#include "box_world.h"
#include "bench.h"
#include "support/test.h"
#include <stdlib.h>

box_world_def box_world_def_swarm(uint32_t moving) {
    return (box_world_def){{.moving = moving, .dimensions = 3}, carom_world_def_default()};
}

/// Most are under 2 m, one in a thousand is up to 10 m, and the first five run from 10 m to 1 km.
/// So the pairs grow no faster than the actors do.
static void mix(const box_world *w, uint32_t i, carom_actor_def *def) {
    test_rng rng = test_rng_from(i);
    double size = 0.01 * pow(200, test_between(&rng, 0, 1));
    if (i % 1000 == 0) size = test_between(&rng, 2, 10);
    if (i < 5) size = 10 * pow(100, i / 4.0);
    def->shape = w->shapes[i % BOX_WORLD_SHAPES];
    def->scale = (carom_vec){size, size, size};
    def->rotation = test_rotation(&rng);
}

static void spawn(box_world *w, uint32_t i, carom_vec position) {
    carom_actor_def def = carom_actor_def_default();
    def.type = i < w->def.boxes.moving + w->def.boxes.resting ? CAROM_DYNAMIC : CAROM_STATIC;
    def.shape = w->shapes[0];
    def.position = position;
    if (w->def.arenas)
        def.position = carom_add_scaled(position, (carom_vec){i % 3, i / 3 % 3, i / 9 % 3}, 1e5);
    def.scale = w->scene->sizes[i];
    def.velocity = w->scene->velocities[i];
    def.collision = (carom_collision){.overlap = UINT64_MAX};
    def.user = &w->actors[i];
    if (w->def.mixed) mix(w, i, &def);
    BENCH_OK(carom_actor_spawn(w->world, &def, &w->actors[i], &error));
}

box_world *box_world_create(box_world_def def) {
    box_world *w = bench_allocate(1, sizeof *w);
    w->def = def;
    w->clock = bench_seconds;
    w->scene = boxes_create(def.boxes);
    w->actors = bench_allocate(w->scene->count, sizeof *w->actors);
    carom_bounds cube = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    BENCH_OK(carom_shape_aabb(NULL, cube, &w->shapes[0], &error));
    BENCH_OK(carom_shape_box(NULL, cube, &w->shapes[1], &error));
    BENCH_OK(carom_shape_sphere(NULL, 0.5, &w->shapes[2], &error));
    BENCH_OK(carom_shape_capsule(NULL, 0.25, 1, &w->shapes[3], &error));
    BENCH_OK(carom_shape_cylinder(NULL, 0.5, 1, 6, &w->shapes[4], &error));
    BENCH_OK(carom_world_create(&def.world, &w->world, &error));
    for (uint32_t i = 0; i < w->scene->count; i++) spawn(w, i, w->scene->centers[i]);
    return w;
}

void box_world_destroy(box_world *w) {
    carom_world_destroy(w->world);
    for (int i = 0; i < BOX_WORLD_SHAPES; i++) carom_shape_release(w->shapes[i]);
    boxes_destroy(w->scene);
    free(w->actors);
    free(w->changes);
    free(w);
}

static void note_change(box_world *w, const carom_event *event) {
    if (w->change_count == w->change_capacity) {
        w->change_capacity = 2 * w->change_capacity + 1024;
        carom_actor *grown = realloc(w->changes, w->change_capacity * sizeof *grown);
        if (!grown) bench_fail("out of memory");
        w->changes = grown;
    }
    w->changes[w->change_count++] = event->a;
    w->changes[w->change_count++] = event->b;
}

static void churn(box_world *w) {
    const boxes *scene = w->scene;
    for (uint32_t left = (uint32_t)(w->def.churn * scene->def.moving); left > 0; left--) {
        uint32_t i = w->next_to_churn++ % scene->def.moving;
        carom_actor_destroy(w->world, w->actors[i]);
        spawn(w, i, carom_add_scaled(scene->centers[i], scene->velocities[i], -BOXES_TICK));
    }
}

double box_world_tick(box_world *w) {
    boxes_advance(w->scene);
    carom_actor_def def = carom_actor_def_default();
    w->change_count = 0;
    double start = w->clock();
    for (size_t k = 0; k < w->scene->turned_count; k++) {
        uint32_t i = w->scene->turned[k];
        def.velocity = w->scene->velocities[i];
        BENCH_OK(carom_actor_set(w->world, w->actors[i], &def, CAROM_FIELD_VELOCITY, &error));
    }
    churn(w);
    BENCH_OK(carom_world_step(w->world, &error));
    for (carom_event event; carom_world_next_event(w->world, &event);)
        if (event.kind == CAROM_EVENT_OVERLAP_BEGIN || event.kind == CAROM_EVENT_OVERLAP_END)
            note_change(w, &event);
    return w->clock() - start;
}

double box_world_ticks(box_world *w, int count) {
    double seconds = 0;
    for (int tick = 0; tick < count; tick++) seconds += box_world_tick(w);
    return seconds / count;
}
