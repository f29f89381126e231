// Prints digests of all that the core computes in some busy scenes, to be compared between systems.
// It needs nothing but the core, so that building it for another takes little time.
#include "base/hash.h"
#include "carom/carom.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 17, SHAPES = 7, ACTORS = 70, TICKS = 120, SCENES = 3 };

static carom_error error;
static uint64_t drawn;

static void check(carom_status status) {
    if (status == CAROM_OK) return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static double within(double most) {
    return ((double)(carom_hash_word(1, ++drawn) >> 11) * 0x1p-52 - 1) * most;
}

static carom_vec vec_within(double most) {
    double x = within(most), y = within(most);
    return (carom_vec){x, y, within(most)};
}

static uint64_t add_vec(uint64_t digest, carom_vec v) {
    uint64_t words[3];
    memcpy(words, &v, sizeof words);
    for (size_t i = 0; i < 3; i++) digest = carom_hash_word(digest, words[i]);
    return digest;
}

/// The last is a mesh, which is for statics.
static void make_shapes(carom_shape *shapes[SHAPES]) {
    carom_vec cloud[12];
    for (size_t i = 0; i < 12; i++) cloud[i] = vec_within(0.7);
    const carom_bounds box = {{-0.5, -0.3, -0.4}, {0.5, 0.3, 0.4}};
    check(carom_shape_sphere(NULL, 0.4, &shapes[0], &error));
    check(carom_shape_capsule(NULL, 0.3, 1.6, &shapes[1], &error));
    check(carom_shape_box(NULL, box, &shapes[2], &error));
    check(carom_shape_aabb(NULL, box, &shapes[3], &error));
    check(carom_shape_hull(NULL, carom_points_from(cloud, 12), &shapes[4], &error));
    const carom_part parts[] = {{shapes[0], {0.5, 0, 0}, .rotation = CAROM_QUAT_IDENTITY},
                                {shapes[2], {-0.5, 0, 0}, .rotation = CAROM_QUAT_IDENTITY}};
    check(carom_shape_compound(NULL, parts, 2, &shapes[5], &error));
    const carom_shape_info *hull = carom_shape_describe(shapes[4]);
    check(carom_shape_mesh(NULL, carom_points_from(hull->vertices, hull->vertex_count),
                           hull->triangles, hull->triangle_count, &shapes[6], &error));
}

static void spawn_ground(carom_world *world) {
    double heights[SIDE * SIDE];
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) heights[i] = within(0.4);
    carom_actor_def def = carom_actor_def_default();
    check(carom_shape_heightfield(NULL, heights, SIDE, SIDE, (carom_vec){40, 1, 40}, &def.shape,
                                  &error));
    check(carom_actor_spawn(world, &def, NULL, &error));
    carom_shape_release(def.shape);
}

static void spawn_actors(carom_world *world, carom_shape *const shapes[SHAPES]) {
    carom_actor last = {0};
    for (uint32_t i = 0; i < ACTORS; i++) {
        carom_actor_def def = carom_actor_def_default();
        def.shape = shapes[i % SHAPES];
        def.position =
            carom_add(vec_within(0.3), (carom_vec){i % 6 * 2.5 - 6, 2 + 2.5 * (double)(i > 35),
                                                   (int)(i / 6 % 6) * 2.5 - 6});
        def.movement = (carom_movement)(i % 5);
        if (def.movement != CAROM_WALK) def.rotation = carom_quat_from_euler(vec_within(180));
        if (i % SHAPES != SHAPES - 1) {
            def.type = CAROM_DYNAMIC;
            def.velocity = vec_within(4);
            def.acceleration.y = def.movement == CAROM_PUSH ? 0 : -10;
            if (i % 4 == 0 && def.movement != CAROM_WALK) def.spin = vec_within(90);
        }
        if (i % 9 == 0) def.collision = (carom_collision){.overlap = UINT64_MAX};
        if (i % 18 == 9 && def.movement != CAROM_PUSH) def.parent = last;
        if (i % 11 == 0) def.lifetime = 1.5 + within(0.4);
        check(carom_actor_spawn(world, &def, &last, &error));
    }
}

static void play(uint64_t scene, uint32_t threads) {
    drawn = scene << 32;
    carom_world_def def = carom_world_def_default();
    def.threads = threads;
    carom_world *world = NULL;
    carom_shape *shapes[SHAPES];
    check(carom_world_create(&def, &world, &error));
    make_shapes(shapes);
    spawn_ground(world);
    spawn_actors(world, shapes);
    uint64_t answers = 0, events = 0;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        check(carom_world_step(world, &error));
        for (carom_event event; carom_world_next_event(world, &event);) events++;
        carom_cast cast = {
            .from = vec_within(8), .shape = tick % 2 ? shapes[tick % 5] : NULL, .all = true};
        cast.to = vec_within(8);
        carom_hit_list hits = {0};
        check(carom_world_cast(world, &cast, &hits, &error));
        for (size_t i = 0; i < hits.count; i++)
            answers = add_vec(add_vec(answers, hits.items[i].point), hits.items[i].normal);
        double x = within(1);
        answers = add_vec(answers, (carom_vec){carom_tan(x * 1e6), carom_exp(x), carom_acos(x)});
    }
    printf("scene %" PRIu64 ": world %016" PRIx64 ", queries %016" PRIx64 ", %" PRIu64 " events\n",
           scene, carom_world_hash(world), answers, events);
    carom_world_destroy(world);
    for (size_t i = 0; i < SHAPES; i++) carom_shape_release(shapes[i]);
}

int main(void) {
    for (uint32_t scene = 0; scene < SCENES; scene++) play(scene, scene + 1);
    return 0;
}
