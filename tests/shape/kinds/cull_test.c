// The culls that pick triangles out of a cluster, against each triangle taken in turn.
#include "scene.h"
#include "shape/kinds/cluster.h"
#include "shape/kinds/search.h"
#include "trial.h"

/// On a coarse grid, so that floats are exact and vertices often lie on the sides of a region.
static float coarse(test_rng *rng) {
    return (float)PICK(rng, -2, -1, -0.5, -0.0, 0, 0.5, 1, 2, 3);
}

static void fill(test_rng *rng, carom_cluster *cluster) {
    cluster->triangle_count = 1 + test_below(rng, CAROM_CLUSTER_TRIANGLES);
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < CAROM_CLUSTER_VERTICES; j++) cluster->places[i][j] = coarse(rng);
        for (int j = 0; j < CAROM_CLUSTER_TRIANGLES; j++)
            cluster->corners[i][j] = (uint8_t)test_below(rng, CAROM_CLUSTER_VERTICES);
    }
}

/// The triangles that reach from `low` to `high` along an axis.
static uint64_t in_slab(const carom_cluster *cluster, const float axis[3], float low, float high) {
    uint64_t kept = 0;
    for (uint32_t i = 0; i < cluster->triangle_count; i++) {
        double least = INFINITY, most = -INFINITY;
        for (int corner = 0; corner < 3; corner++) {
            double along = 0;
            for (int j = 0; j < 3; j++)
                along += (double)axis[j] * cluster->places[j][cluster->corners[corner][i]];
            least = fmin(least, along);
            most = fmax(most, along);
        }
        if (least <= high && most >= low) kept |= UINT64_C(1) << i;
    }
    return kept;
}

TEST(each_cull_keeps_just_the_triangles_that_no_side_parts_from_the_region) {
    static const float axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const carom_cull *culls[] = {carom_cull_portable(), carom_cull_avx2()};
    _Alignas(CAROM_CACHE_LINE) carom_cluster cluster;
    FOR_SEEDS(2000) {
        test_rng rng = test_rng_from(seed);
        fill(&rng, &cluster);
        float low[3], high[3];
        carom_corridor corridor;
        uint64_t in_box = UINT64_MAX, in_corridor = UINT64_MAX;
        for (int i = 0; i < 3; i++) {
            low[i] = coarse(&rng);
            high[i] = low[i] + (float)PICK(&rng, 0, 0.5, 1e15);
            in_box &= in_slab(&cluster, axes[i], low[i], high[i]);
        }
        for (int i = 0; i < 2; i++) {
            for (int j = 0; j < 3; j++) corridor.axes[i][j] = coarse(&rng);
            corridor.low[i] = low[i];
            corridor.high[i] = high[i];
            in_corridor &= in_slab(&cluster, corridor.axes[i], low[i], high[i]);
        }
        for (size_t i = 0; i < CAROM_COUNT_OF(culls) && culls[i]; i++) {
            assert_holds(culls[i]->in_box(&cluster, low, high) == in_box);
            assert_holds(culls[i]->in_corridor(&cluster, &corridor) == in_corridor);
        }
    }
}

enum { SOUP = 40, SOUP_VERTICES = 3 * SOUP };

/// Triangles within a few metres of `center`: some level, some slivers and some specks.
static carom_shape *soup_at(test_rng *rng, carom_vec center) {
    carom_vec vertices[SOUP_VERTICES];
    uint32_t triangles[SOUP_VERTICES];
    for (uint32_t i = 0; i < SOUP_VERTICES; i += 3) {
        carom_vec corner = carom_add(center, test_vec(rng, 2));
        carom_vec side = test_vec(rng, PICK(rng, 2, 2, 1e-4)),
                  aside = test_vec(rng, PICK(rng, 2, 1e-3, 1e-6));
        if (test_below(rng, 3) == 0) side.y = aside.y = 0;
        vertices[i] = corner;
        vertices[i + 1] = carom_add(corner, side);
        vertices[i + 2] = carom_add(carom_add_scaled(corner, side, PICK(rng, 0, 0.5, 1)), aside);
    }
    for (uint32_t i = 0; i < SOUP_VERTICES; i++) triangles[i] = i;
    return mesh_of(vertices, SOUP_VERTICES, triangles, SOUP);
}

typedef struct {
    uint64_t seen;
    carom_convex pieces[SOUP];
} sightings;

static double ray_space(void *context, const carom_convex *piece, double limit) {
    sightings *found = context;
    found->seen |= UINT64_C(1) << piece->triangle;
    found->pieces[piece->triangle] = *piece;
    return limit;
}

static carom_convex some_mover(test_rng *rng) {
    carom_convex mover = {
        (carom_core)PICK(rng, CAROM_CORE_POINT, CAROM_CORE_SEGMENT, CAROM_CORE_BOX)};
    carom_quat turn = test_below(rng, 2) ? CAROM_QUAT_IDENTITY : test_rotation(rng);
    mover.axes = carom_mat_from(turn, carom_splat(PICK(rng, 0.001, 0.5)));
    if (mover.core != CAROM_CORE_BOX) mover.radius = PICK(rng, 0, 0.001, 0.4);
    return mover;
}

TEST(the_search_for_a_piece_on_its_cast_misses_no_triangle_that_it_touches) {
    static sightings all, found[2];
    const carom_cull *culls[] = {carom_cull_portable(), carom_cull_avx2()};
    const carom_search everything = {{carom_splat(-INFINITY), carom_splat(INFINITY)}, .limit = 1};
    int met = 0, reported = 0;
    FOR_SEEDS(200) {
        test_rng rng = test_rng_from(seed);
        carom_vec center = test_vec(&rng, PICK(&rng, 0, 0, 1000));
        carom_shape *soup = soup_at(&rng, center);
        carom_placed mesh = posed(soup, CAROM_VEC_ZERO, test_vec(&rng, PICK(&rng, 0, 180)),
                                  VEC(PICK(&rng, 1, 1, -3), 1, PICK(&rng, 1, 1, 0.25)));
        mesh.position = carom_negate(carom_mat_apply(&mesh.basis, center));
        all.seen = 0;
        carom_mesh_pieces(&mesh, 0, &everything, ray_space, &all);
        for (int cast = 0; cast < 50; cast++) {
            // It starts, passes or ends just touching one triangle.
            carom_convex mover = some_mover(&rng);
            mover.center = test_vec(&rng, 3);
            uint32_t aim = test_below(&rng, SOUP);
            if (!(all.seen >> aim & 1)) continue;
            carom_gap gap = carom_convex_gap(&mover, &all.pieces[aim]);
            carom_vec delta = test_vec(&rng, PICK(&rng, 0, 0.5, 20));
            if (test_below(&rng, 2)) delta = carom_across(delta, gap.normal);
            mover.center = carom_add_scaled(mover.center, gap.normal, -gap.distance);
            mover.center = carom_add_scaled(mover.center, delta, PICK(&rng, 0, -0.5, -1));
            carom_search search = {carom_convex_bounds(&mover), delta, 1, false, &mover};
            for (size_t i = 0; i < CAROM_COUNT_OF(culls) && culls[i]; i++) {
                soup->mesh.cull = culls[i];
                found[i].seen = 0;
                carom_mesh_pieces(&mesh, 0, &search, ray_space, &found[i]);
                assert_holds(found[i].seen == found[0].seen);
            }
            for (uint32_t i = 0; i < SOUP; i++) {
                if (!(all.seen >> i & 1)) continue;
                carom_vec normal;
                bool meets = i == aim || carom_core_swept_gap(&mover, delta, &all.pieces[i],
                                                              &normal) < mover.radius - CAROM_NOISE;
                if (meets) assert_holds(found[0].seen >> i & 1);
                met += meets;
            }
            reported += __builtin_popcountll(found[0].seen);
        }
        scene_clear(NULL);
    }
    assert_in_range(reported, met, 3 * met);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cull_keeps_just_the_triangles_that_no_side_parts_from_the_region),
        SCENE(the_search_for_a_piece_on_its_cast_misses_no_triangle_that_it_touches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
