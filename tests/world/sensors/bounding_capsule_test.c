// The quick proof that two actors are apart, against the exact gap.
#include "scene.h"
#include "world/sensors/bounding_capsule.h"
#include "world/world.h"

TEST(it_never_overstates_a_gap_and_nearly_finds_that_of_two_capsules) {
    scene s = scene_open(60, V(9e6, 0, 0));
    carom_shape *shapes[6] = {capsule(&s, 0.1, 2), capsule(&s, 0.5, 1), ball(&s, 0.3),
                              box(&s, 2, 0.2, 1)};
    const carom_bounds aside = {{0.5, 0, 0}, {1.5, 1, 0.2}};
    assert_ok(carom_shape_box(NULL, aside, &shapes[4], NULL));
    assert_ok(carom_shape_aabb(NULL, aside, &shapes[5], NULL));
    for (int i = 4; i < 6; i++) scene_keep(&s, shapes[i]);
    for (unsigned seed = 0; seed < 3000; seed++) {
        test_rng rng = test_rng_from(seed);
        carom_quat shared = test_rotation(&rng);
        carom_actor pair[2];
        bool round = true;
        for (int i = 0; i < 2; i++) {
            uint32_t kind = test_below(&rng, seed % 2 ? 6 : 2);
            carom_actor_def def = fixed(shapes[kind], test_vec(&rng, 2));
            def.rotation = test_below(&rng, 2) ? shared : test_rotation(&rng);
            def.scale =
                carom_scale(V(1, test_below(&rng, 2) ? 1 : -1, 1), test_between(&rng, 0.2, 2));
            pair[i] = spawn(&s, def);
            round &= kind < 3;
        }
        double gap = gap_between(&s, pair[0], pair[1]);
        const carom_actors *actors = &s.world->actors;
        if (carom_stand_apart(actors, pair[0].index, pair[1].index, carom_most(gap, 0)) ||
            (round && gap > 0.01 &&
             !carom_stand_apart(actors, pair[0].index, pair[1].index, gap - 0.01)))
            fail_msg("seed %u: the gap is %g", seed, gap);
    }
    scene_close(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_never_overstates_a_gap_and_nearly_finds_that_of_two_capsules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
