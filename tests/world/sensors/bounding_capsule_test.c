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

/// Puts the actor where the waypoint has led after so many seconds.
static void follow(scene *s, carom_actor actor, const carom_waypoint *start, double seconds) {
    carom_waypoint at = carom_waypoint_at(start, seconds);
    assert_ok(carom_actor_set(s->world, actor,
                              &(carom_actor_def){.position = at.position, .rotation = at.rotation},
                              CAROM_FIELD_POSITION | CAROM_FIELD_ROTATION, NULL));
}

TEST(a_proof_for_a_leg_holds_all_along_it_and_is_found_unless_the_two_come_close) {
    scene s = scene_open(60, V(0, 0, 0));
    carom_shape *shapes[] = {capsule(&s, 0.1, 2), capsule(&s, 0.5, 1.5), ball(&s, 0.3)};
    int clear = 0, proved = 0;
    for (unsigned seed = 0; seed < 2000; seed++) {
        test_rng rng = test_rng_from(seed);
        carom_leg leg = {.to = 0.5};
        carom_waypoint *starts[] = {&leg.a, &leg.b};
        carom_vec *deltas[] = {&leg.delta_a, &leg.delta_b};
        carom_actor pair[2];
        bool gentle = seed % 2;
        for (int i = 0; i < 2; i++) {
            carom_actor_def def =
                moving(shapes[test_below(&rng, 3)], test_vec(&rng, 0.7), V(0, 0, 0), CAROM_SLIDE);
            def.scale = carom_scale(V(1, -1, 1), test_between(&rng, 0.5, 2));
            pair[i] = spawn(&s, def);
            carom_vec parts[4] = {def.position};
            for (int k = 1; k < 4; k++)
                parts[k] = test_vec(&rng, test_below(&rng, 3) * (gentle ? 0.05 : 0.5));
            if (test_below(&rng, 2)) parts[0] = test_vec(&rng, 2);
            *starts[i] = (carom_waypoint){
                def.position, test_rotation(&rng), 0, {parts[1], parts[2], parts[3], parts[0]}};
            *deltas[i] = carom_sub(carom_waypoint_at(starts[i], leg.to).position, def.position);
        }
        carom_proof proof = carom_prove_leg(&s.world->actors, pair[0].index, pair[1].index, &leg);
        double least = INFINITY, most = -INFINITY;
        for (int step = 0; step <= 8; step++) {
            for (int i = 0; i < 2; i++) follow(&s, pair[i], starts[i], leg.to * step / 8);
            double gap = gap_between(&s, pair[0], pair[1]);
            least = fmin(least, gap);
            most = fmax(most, gap);
        }
        if (proof != CAROM_UNPROVED &&
            (proof == CAROM_PROVED_APART ? least : -most) < CAROM_SLOP * 0.99)
            fail_msg("seed %u: the gap goes from %g to %g", seed, least, most);
        if (!gentle || fmax(least, -most) < 0.02) continue;
        clear++;
        proved += proof != CAROM_UNPROVED;
    }
    assert_true(clear > 800 && proved > clear * 0.98);
    scene_close(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_proof_holds_throughout_the_sway_and_is_found_for_two_capsules),
        cmocka_unit_test(
            a_proof_for_a_leg_holds_all_along_it_and_is_found_unless_the_two_come_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
