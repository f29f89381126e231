// Swept boxes may only skip work.
#include "bvh/swept_box.h"
#include "support/test.h"

typedef struct {
    carom_vec position, delta;
    carom_bounds box;
    carom_swept_box swept;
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

static void advance(flier *f) {
    f->position = carom_add(f->position, f->delta);
    f->swept.middle = carom_add(f->swept.middle, f->delta);
}

static void check_skipped(const flier *a, const flier *b, uint32_t seed) {
    bool inside = depth_at(a, b, 0) > 0;
    for (int step = 0; step <= 8; step++) {
        double depth = depth_at(a, b, step / 8.0);
        if (inside ? depth <= CAROM_OVERLAP_DEPTH : depth >= -CAROM_NOISE)
            fail_msg("seed %u: skipped at a depth of %g", seed, depth);
    }
}

TEST(swept_boxes_never_pass_over_a_pair_that_nears_touching) {
    int skipped = 0, foreseen = 0;
    for (uint32_t seed = 0; seed < 40000; seed++) {
        test_rng rng = test_rng_from(seed);
        carom_vec near = test_vec(&rng, pow(10, seed % 8));
        flier a = random_flier(&rng, near), b = random_flier(&rng, near);
        // Half are put within a hair of flush, at the start of one of the steps.
        double hair = test_between(&rng, -1, 1) * pow(10, test_between(&rng, -7, -2));
        if (seed % 7 == 0) a.delta = carom_scale(a.delta, 1000);
        if (seed % 3 == 0) b.delta = a.delta;
        if (seed / 8 % 2)
            b.position.x = a.position.x + a.box.max.x - b.box.min.x + hair +
                           (a.delta.x - b.delta.x) * (seed % 5);
        carom_swept_box_set(&a.swept, &a.position, &a.box, &a.delta, true);
        carom_swept_box_set(&b.swept, &b.position, &b.box, &b.delta, true);
        for (int i = 0; seed % 3 == 0 && i < CAROM_MOST_ADVANCES; i++) {
            advance(&a);
            advance(&b);
        }
        if (carom_swept_boxes_stay(&a.swept, &b.swept)) {
            skipped++;
            check_skipped(&a, &b, seed);
        }
        carom_swept_box far_a, far_b;
        carom_swept_box_stretch(&far_a, &a.swept, CAROM_MOST_STRETCH);
        carom_swept_box_stretch(&far_b, &b.swept, CAROM_MOST_STRETCH);
        unsigned doubts = carom_swept_boxes_stay(&far_a, &far_b)
                              ? 0
                              : carom_swept_boxes_doubts(&far_a, &far_b, CAROM_MOST_STRETCH);
        for (int step = 0; step < CAROM_MOST_STRETCH; step++, advance(&a), advance(&b)) {
            if (doubts >> step & 1) continue;
            foreseen++;
            check_skipped(&a, &b, seed);
        }
    }
    assert_in_range(skipped, 15000, 39000);
    assert_in_range(foreseen / CAROM_MOST_STRETCH, 15000, 39000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swept_boxes_never_pass_over_a_pair_that_nears_touching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
