#include "boxes.h"
#include "bench.h"
#include "support/test.h"
#include <stdlib.h>

static void bound(boxes *scene, uint32_t i) {
    const double margin = 1e-4; // Over a float's rounding within a kilometre of the origin.
    carom_vec half = carom_add_scaled((carom_vec){margin, margin, margin}, scene->sizes[i], 0.5);
    carom_vec min = carom_sub(scene->centers[i], half), max = carom_add(scene->centers[i], half);
    scene->bounds[i] = (float_box){{(float)min.x, (float)min.y, (float)min.z},
                                   {(float)max.x, (float)max.y, (float)max.z}};
}

boxes *boxes_create(boxes_def def) {
    boxes *scene = bench_allocate(1, sizeof *scene);
    scene->def = def;
    scene->count = def.moving + def.resting + def.fixed;
    carom_vec axes = {1, def.dimensions > 2, def.dimensions > 1};
    scene->wall = carom_scale(axes, pow(scene->count, 1.0 / def.dimensions));
    scene->centers = bench_allocate(scene->count, sizeof(carom_vec));
    scene->sizes = bench_allocate(scene->count, sizeof(carom_vec));
    scene->velocities = bench_allocate(scene->count, sizeof(carom_vec));
    scene->bounds = bench_allocate(scene->count, sizeof(float_box));
    scene->turned = bench_allocate(def.moving, sizeof(uint32_t));
    test_rng rng = test_rng_from(1);
    for (uint32_t i = 0; i < scene->count; i++) {
        scene->centers[i] = carom_mul(test_vec(&rng, 1), scene->wall);
        scene->sizes[i] = carom_add(test_vec(&rng, 0.5), (carom_vec){1, 1, 1});
        if (i < def.moving) scene->velocities[i] = carom_mul(test_vec(&rng, 5), axes);
        bound(scene, i);
    }
    return scene;
}

void boxes_destroy(boxes *scene) {
    free(scene->centers);
    free(scene->sizes);
    free(scene->velocities);
    free(scene->bounds);
    free(scene->turned);
    free(scene);
}

static double turned_at(double wall, double at, double speed) {
    return fabs(at) > wall && at * speed > 0 ? -speed : speed;
}

void boxes_advance(boxes *scene) {
    scene->turned_count = 0;
    for (uint32_t i = 0; i < scene->def.moving; i++) {
        carom_vec at = scene->centers[i], old = scene->velocities[i], wall = scene->wall;
        carom_vec velocity = {turned_at(wall.x, at.x, old.x), turned_at(wall.y, at.y, old.y),
                              turned_at(wall.z, at.z, old.z)};
        if (!carom_equal(velocity, old)) scene->turned[scene->turned_count++] = i;
        scene->velocities[i] = velocity;
        scene->centers[i] = carom_add_scaled(at, velocity, BOXES_TICK);
        bound(scene, i);
    }
}

void boxes_place(boxes *scene, const carom_vec *centers) {
    for (uint32_t i = 0; i < scene->count; i++) {
        scene->centers[i] = centers[i];
        bound(scene, i);
    }
}

double boxes_depth(const boxes *scene, uint32_t a, uint32_t b) {
    carom_vec reach = carom_scale(carom_add(scene->sizes[a], scene->sizes[b]), 0.5);
    carom_vec apart = carom_sub(scene->centers[a], scene->centers[b]);
    return fmin(fmin(reach.x - fabs(apart.x), reach.y - fabs(apart.y)), reach.z - fabs(apart.z));
}
