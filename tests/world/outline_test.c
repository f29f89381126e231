// The float sieve may only skip work, and the two ways of feeding it must find the same events.
#include "base/hash.h"
#include "bvh/outline.h"
#include "carom/carom.h"
#include "support/test.h"

typedef struct {
    carom_vec position, delta;
    carom_bounds box;
    carom_outline outline;
} flier;

static flier random_flier(test_rng *rng, carom_vec near) {
    flier f = {carom_add(near, test_vec(rng, 1)), test_vec(rng, test_below(rng, 2) ? 0.1 : 0)};
    f.box.min = test_vec(rng, 1);
    f.box.max = carom_add(f.box.min, carom_vec_abs(test_vec(rng, 3)));
    return f;
}

/// How deep the two are in each other at a moment of the pass; negative if apart.
static double depth_at(const flier *a, const flier *b, double time) {
    carom_vec offset =
        carom_add_scaled(carom_sub(a->position, b->position), carom_sub(a->delta, b->delta), time);
    carom_bounds moved = carom_bounds_moved(a->box, offset);
    carom_vec depths =
        carom_vec_least(carom_sub(moved.max, b->box.min), carom_sub(b->box.max, moved.min));
    return fmin(depths.x, fmin(depths.y, depths.z));
}

TEST(outlines_never_pass_over_a_pair_that_nears_touching) {
    int skipped = 0;
    for (uint32_t seed = 0; seed < 40000; seed++) {
        test_rng rng = test_rng_from(seed);
        carom_vec near = test_vec(&rng, pow(10, seed % 8));
        flier a = random_flier(&rng, near), b = random_flier(&rng, near);
        // Half are put within a hair of flush.
        double hair = test_between(&rng, -1, 1) * pow(10, test_between(&rng, -7, -2));
        if (seed / 8 % 2) b.position.x = a.position.x + a.box.max.x - b.box.min.x + hair;
        carom_outline_set(&a.outline, &a.position, &a.box, &a.delta, true);
        carom_outline_set(&b.outline, &b.position, &b.box, &b.delta, true);
        if (!carom_outlines_stay(&a.outline, &b.outline)) continue;
        skipped++;
        bool inside = depth_at(&a, &b, 0) > 0;
        for (int step = 0; step <= 8; step++) {
            double depth = depth_at(&a, &b, step / 8.0);
            if (inside ? depth <= CAROM_OVERLAP_DEPTH : depth >= -CAROM_NOISE)
                fail_msg("seed %u: skipped at a depth of %g", seed, depth);
        }
    }
    assert_in_range(skipped, 15000, 39000);
}

static void spawn_crowd(carom_world *world, carom_shape *const shapes[2], uint32_t count, double x,
                        double speed) {
    test_rng rng = test_rng_from(count);
    carom_actor_def def = carom_actor_def_default();
    def.type = CAROM_DYNAMIC;
    def.collision = (carom_collision){.overlap = UINT64_MAX};
    for (uint32_t i = 0; i < count; i++) {
        def.shape = shapes[i % 2];
        def.position = carom_add(test_vec(&rng, 4), (carom_vec){x, 0, 0});
        def.velocity = test_vec(&rng, i % 5 ? speed : 0);
        assert_ok(carom_actor_spawn(world, &def, NULL, NULL));
    }
}

/// A digest of the events among a small swarm, with a crowd at rest far away.
static uint64_t swarm_events(uint32_t resting) {
    enum { SWARM = 100 };
    carom_shape *shapes[2];
    assert_ok(carom_shape_aabb(NULL, (carom_bounds){{0, 0, 0}, {1, 1, 1}}, &shapes[0], NULL));
    assert_ok(carom_shape_sphere(NULL, 0.6, &shapes[1], NULL));
    carom_world *world = NULL;
    assert_ok(carom_world_create(NULL, &world, NULL));
    spawn_crowd(world, shapes, SWARM, 0, 3);
    spawn_crowd(world, shapes, resting, 1000, 0);
    uint64_t digest = 0, count = 0;
    for (int tick = 0; tick < 90; tick++) {
        assert_ok(carom_world_step(world, NULL));
        for (carom_event event; carom_world_next_event(world, &event);) {
            uint64_t a = carom_actor_id(world, event.a), b = carom_actor_id(world, event.b);
            if (a > SWARM) continue;
            digest = carom_hash_word(carom_hash_word(digest, a << 32 | b), event.kind);
            digest = carom_hash_number(digest, event.time);
            count++;
        }
    }
    assert_true(count > 100);
    assert_null(carom_world_validate(world));
    carom_world_destroy(world);
    carom_shape_release(shapes[0]);
    carom_shape_release(shapes[1]);
    return digest;
}

// Alone, the swarm's couples are all read in order. Among many more, they are found by its links.
TEST(a_distant_crowd_at_rest_changes_no_event) {
    assert_int_equal(swarm_events(0), swarm_events(1000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outlines_never_pass_over_a_pair_that_nears_touching),
        cmocka_unit_test(a_distant_crowd_at_rest_changes_no_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
