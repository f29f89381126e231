// The sieves that pick triangles out of a patch, against each triangle taken in turn.
#include "shape/patch.h"
#include "trial.h"

/// On a coarse grid, so that floats are exact and vertices often lie on the sides of a region.
static float coarse(test_rng *rng) {
    return (float)PICK(rng, -2, -1, -0.5, -0.0, 0, 0.5, 1, 2, 3);
}

static void fill(test_rng *rng, carom_patch *patch) {
    patch->triangle_count = 1 + test_below(rng, CAROM_PATCH_TRIANGLES);
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < CAROM_PATCH_VERTICES; j++) patch->places[i][j] = coarse(rng);
        for (int j = 0; j < CAROM_PATCH_TRIANGLES; j++)
            patch->corners[i][j] = (uint8_t)test_below(rng, CAROM_PATCH_VERTICES);
    }
}

/// The triangles that reach from `low` to `high` along an axis.
static uint64_t in_slab(const carom_patch *patch, const float axis[3], float low, float high) {
    uint64_t kept = 0;
    for (uint32_t i = 0; i < patch->triangle_count; i++) {
        double least = INFINITY, most = -INFINITY;
        for (int corner = 0; corner < 3; corner++) {
            double along = 0;
            for (int j = 0; j < 3; j++)
                along += (double)axis[j] * patch->places[j][patch->corners[corner][i]];
            least = fmin(least, along);
            most = fmax(most, along);
        }
        if (least <= high && most >= low) kept |= UINT64_C(1) << i;
    }
    return kept;
}

TEST(each_sieve_keeps_just_the_triangles_that_no_side_parts_from_the_region) {
    static const float axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const carom_sieve *sieves[] = {carom_sieve_portable(), carom_sieve_avx2()};
    _Alignas(CAROM_CACHE_LINE) carom_patch patch;
    FOR_SEEDS(2000) {
        test_rng rng = test_rng_from(seed);
        fill(&rng, &patch);
        float low[3], high[3];
        carom_corridor corridor;
        uint64_t in_box = UINT64_MAX, in_corridor = UINT64_MAX;
        for (int i = 0; i < 3; i++) {
            low[i] = coarse(&rng);
            high[i] = low[i] + (float)PICK(&rng, 0, 0.5, 1e15);
            in_box &= in_slab(&patch, axes[i], low[i], high[i]);
        }
        for (int i = 0; i < 2; i++) {
            for (int j = 0; j < 3; j++) corridor.axes[i][j] = coarse(&rng);
            corridor.low[i] = low[i];
            corridor.high[i] = high[i];
            in_corridor &= in_slab(&patch, corridor.axes[i], low[i], high[i]);
        }
        for (size_t i = 0; i < CAROM_COUNT_OF(sieves) && sieves[i]; i++) {
            assert_holds(sieves[i]->in_box(&patch, low, high) == in_box);
            assert_holds(sieves[i]->in_corridor(&patch, &corridor) == in_corridor);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sieve_keeps_just_the_triangles_that_no_side_parts_from_the_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
