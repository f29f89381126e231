// The quick proofs about two actors, against the exact gap.
#include "scene.h"
#include "world/sensors/bounding_capsule.h"
#include "world/world.h"

TEST(a_proof_holds_throughout_the_sway_and_is_found_for_two_capsules) {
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
            carom_actor_def def = fixed(shapes[kind], test_vec(&rng, seed % 4 ? 2 : 0.5));
            def.type = CAROM_DYNAMIC;
            def.rotation = test_below(&rng, 2) ? shared : test_rotation(&rng);
            def.scale =
                carom_scale(V(1, test_below(&rng, 2) ? 1 : -1, 1), test_between(&rng, 0.2, 2));
            pair[i] = spawn(&s, def);
            round &= kind < 3;
        }
        double gap = gap_between(&s, pair[0], pair[1]);
        const carom_actors *actors = &s.world->actors;
        carom_proof proof = carom_prove_by_capsules(actors, pair[0].index, pair[1].index,
                                                    &(carom_sway){.turning = fabs(gap)});
        if (proof != CAROM_UNPROVED) fail_msg("seed %u: the gap is only %g", seed, gap);
        proof = carom_prove_by_capsules(actors, pair[0].index, pair[1].index,
                                        &(carom_sway){.turning = fabs(gap) - 0.01});
        if (round && fabs(gap) > 0.01 &&
            proof != (gap > 0 ? CAROM_PROVED_APART : CAROM_PROVED_OVERLAPPING))
            fail_msg("seed %u: a gap of %g is not found", seed, gap);

        carom_sway sway = {carom_bounds_swept((carom_bounds){0}, test_vec(&rng, 0.5))};
        proof = carom_prove_by_capsules(actors, pair[0].index, pair[1].index, &sway);
        carom_actor_def def = def_of(&s, pair[0]);
        carom_vec start = def.position;
        for (int i = 0; proof != CAROM_UNPROVED && i < 8; i++) {
            carom_vec share = {test_below(&rng, 3) / 2.0, test_below(&rng, 3) / 2.0,
                               test_below(&rng, 3) / 2.0};
            def.position = carom_add(carom_add(start, sway.travel.min),
                                     carom_mul(carom_bounds_size(sway.travel), share));
            assert_ok(carom_actor_set(s.world, pair[0], &def, CAROM_FIELD_POSITION, NULL));
            gap = gap_between(&s, pair[0], pair[1]);
            if ((proof == CAROM_PROVED_APART ? gap : -gap) < CAROM_SLOP * 0.99)
                fail_msg("seed %u: it sways to a gap of %g", seed, gap);
        }
    }
    scene_close(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_proof_holds_throughout_the_sway_and_is_found_for_two_capsules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
