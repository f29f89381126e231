// The geometry of curved motion, below the world: what a parabola adds to a cast, and that the
// scenes in which conservative advancement crawls take a bounded time.
#include "bench.h"
#include "shape/pair.h"
#include "support/test.h"
#include <stdlib.h>

enum { CASTS = 4096 };

typedef struct {
    carom_moving movers[CASTS], targets[CASTS];
    double sum; ///< Of the fractions at which they stop.
} cast_list;

static const double TICK = 1.0 / 60;

static double time_straight_casts(void *state) {
    cast_list *list = state;
    double start = bench_seconds();
    for (int i = 0; i < CASTS; i++) {
        carom_vec delta = carom_sweep_travel(&list->movers[i].sweep, TICK);
        list->sum += carom_least(carom_convex_cast(&list->movers[i].piece, delta,
                                                   &list->targets[i].piece, CAROM_SKIN, 1),
                                 1);
    }
    return (bench_seconds() - start) / CASTS;
}

static double time_parabolas(void *state) {
    cast_list *list = state;
    double start = bench_seconds();
    for (int i = 0; i < CASTS; i++)
        list->sum += carom_least(
            carom_convex_time_of_impact(&list->movers[i], &list->targets[i], CAROM_SKIN, 0, TICK) /
                TICK,
            1);
    return (bench_seconds() - start) / CASTS;
}

BENCH(parabolas, "a falling capsule against a triangle or a box that is within a tick's travel") {
    cast_list *list = bench_allocate(1, sizeof *list);
    test_rng rng = test_rng_from(1);
    for (int i = 0; i < CASTS; i++) {
        carom_convex *target = &list->targets[i].piece;
        target->core = i % 2 ? CAROM_CORE_TRIANGLE : CAROM_CORE_BOX;
        target->axes = carom_mat_from(test_rotation(&rng), carom_splat(1));
        carom_convex capsule = {CAROM_CORE_SEGMENT, 0.4, carom_scale(test_direction(&rng), 3),
                                .axes.y.y = 0.5};
        carom_gap gap = carom_convex_gap(&capsule, target);
        capsule.center = carom_add_scaled(capsule.center, gap.normal, 0.05 - gap.distance);
        list->movers[i] = (carom_moving){capsule, {test_vec(&rng, 10), {0, -20, 0}}};
    }
    bench_side sides[] = {{"carom", time_parabolas, list}, {"straight", time_straight_casts, list}};
    bench_race(sides, 2, 50, "cast", NULL);
    bench_floor(sides, 2, "straight", 0.7);
    free(list);
}

/// A level square of `side` cells each way, centred.
static carom_shape *grid_of(uint32_t side, double cell) {
    uint32_t row = side + 1;
    carom_vec *vertices = bench_allocate((size_t)row * row, sizeof *vertices);
    uint32_t *triangles = bench_allocate((size_t)6 * side * side, sizeof *triangles),
             *next = triangles;
    for (uint32_t z = 0, i = 0; z < row; z++) {
        for (uint32_t x = 0; x < row; x++, i++) {
            vertices[i] = (carom_vec){(x - side / 2.0) * cell, 0, (z - side / 2.0) * cell};
            const uint32_t corners[] = {i, i + row, i + 1, i + 1, i + row, i + row + 1};
            for (int k = 0; k < 6 && x < side && z < side; k++) *next++ = corners[k];
        }
    }
    carom_shape *shape = NULL;
    BENCH_OK(carom_shape_mesh(NULL, carom_points_from(vertices, (size_t)row * row), triangles,
                              (size_t)2 * side * side, &shape, &error));
    free(vertices);
    free(triangles);
    return shape;
}

/// One shape spins where it is, and the other is still.
typedef struct {
    const char *label;
    const carom_shape *spinner, *other;
    carom_vec position, degrees, axis;
    size_t intervals;
    double most; ///< The cost of a turn, in gaps between the two shapes.
} spin_scene;

static void time_scene(const spin_scene *scene) {
    enum { ROUNDS = 10, TURNS = 16, GAPS = 1000 };
    carom_placed spinner = carom_place(
        scene->spinner,
        &(carom_transform){scene->position, carom_quat_from_euler(scene->degrees), {1, 1, 1}});
    carom_placed other = carom_place(scene->other, &CAROM_TRANSFORM_IDENTITY);
    carom_sweep spin = {.spin = carom_scale(scene->axis, TURNS * 2 * CAROM_PI / TICK),
                        scene->position};
    carom_intervals found = {0};
    double start = bench_seconds();
    for (int round = 0; round < ROUNDS; round++)
        if (!carom_pair_intervals_swept(NULL, &spinner, &spin, &other, &(carom_sweep){0}, TICK,
                                        &found) ||
            found.count != scene->intervals)
            bench_fail("%s: %zu intervals", scene->label, found.count);
    double turn = (bench_seconds() - start) / (ROUNDS * TURNS);
    start = bench_seconds();
    for (int i = 0; i < GAPS; i++) (void)carom_pair_gap(&spinner, &other);
    bench_at_most(scene->label, turn / ((bench_seconds() - start) / GAPS), scene->most);
    CAROM_RELEASE(NULL, &found);
}

BENCH(spinning, "the cost of following an overlap for a turn, in gaps between the same shapes") {
    carom_shape *coin = NULL, *floor = NULL, *blade = NULL, *ball = NULL;
    BENCH_OK(carom_shape_cylinder(NULL, 0.5, 0.1, 24, &coin, &error));
    BENCH_OK(carom_shape_box(NULL, (carom_bounds){{-50, -10, -50}, {50, 0, 50}}, &floor, &error));
    BENCH_OK(
        carom_shape_box(NULL, (carom_bounds){{0, -0.03, -0.01}, {2, 0.03, 0.01}}, &blade, &error));
    BENCH_OK(carom_shape_sphere(NULL, 0.5, &ball, &error));
    carom_shape *ground = grid_of(300, 1), *tile = grid_of(4, 0.25);
    const carom_vec y = {0, 1, 0}, z = {0, 0, 1}, upright = {90, 0, 0}, level = {0};
    const spin_scene scenes[] = {
        {"a coin flush on a box", coin, floor, {0, 0.05, 0}, level, y, 0, 2},
        {"a coin 0.5 mm in a box", coin, floor, {0, 0.0495, 0}, level, y, 1, 2},
        {"a coin flush on a mesh", coin, ground, {0.3, 0.05, 0.1}, level, y, 0, 25},
        {"a coin 0.5 mm in a mesh", coin, ground, {0.3, 0.0495, 0.1}, level, y, 1, 20},
        {"a wheel that just clears a box", coin, floor, {0, 0.5, 0}, upright, z, 0, 100},
        {"a wheel always 0.5 mm in a box", coin, floor, {0, 0.4952, 0}, upright, z, 1, 1500},
        {"a blade deep in a box", blade, floor, {0, -5, 0}, level, z, 1, 10},
        {"a mesh flush on a mesh", tile, ground, {0.3, 0, 0.1}, level, y, 0, 150},
        {"a large mesh just under a ball", ground, ball, {20, -0.501, 0}, level, y, 0, 25},
        {"a large mesh 0.5 mm in a ball", ground, ball, {20, -0.4995, 0}, level, y, 1, 12000},
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(scenes); i++) time_scene(&scenes[i]);
    carom_shape *shapes[] = {coin, floor, blade, ball, ground, tile};
    for (size_t i = 0; i < CAROM_COUNT_OF(shapes); i++) carom_shape_release(shapes[i]);
}
