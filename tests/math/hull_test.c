#include "clouds.h"
#include "math/hull.h"
#include <libqhull_r/qhull_ra.h>

#define MAX_POINTS 400

static carom_hull hull_of(const carom_vec *points, size_t count) {
    carom_hull hull;
    assert_ok(carom_hull_build(NULL, carom_points_from(points, count), &hull, NULL));
    return hull;
}

static void assert_counts(const carom_vec *points, size_t count, size_t vertices, size_t triangles,
                          size_t faces) {
    carom_hull hull = hull_of(points, count);
    assert_int_equal(hull.vertex_count, vertices);
    assert_int_equal(hull.triangle_count, triangles);
    assert_int_equal(hull.face_count, faces);
    carom_hull_free(NULL, &hull);
}

static double reach(const carom_vec *points, size_t count, carom_vec origin, carom_vec direction) {
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double along = carom_dot(carom_sub(points[i], origin), direction);
        if (along > most) most = along;
    }
    return most;
}

static double volume_of(const carom_hull *hull) {
    double volume = 0;
    for (size_t i = 0; i < hull->triangle_count; i++) {
        carom_vec v[3];
        for (size_t k = 0; k < 3; k++)
            v[k] = carom_sub(hull->vertices[hull->triangles[3 * i + k]], hull->vertices[0]);
        volume += carom_dot(v[0], carom_cross(v[1], v[2])) / 6;
    }
    return volume;
}

/// Whether each edge is walked as often one way as the other.
static bool is_closed(const carom_hull *hull) {
    static int balance[MAX_POINTS][MAX_POINTS];
    bool closed = true;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < 3 * hull->triangle_count; i++) {
            uint32_t from = hull->triangles[i];
            uint32_t to = hull->triangles[i % 3 == 2 ? i - 2 : i + 1];
            if (pass == 1) closed = closed && balance[from][to] == 0;
            if (pass == 0) balance[from][to]++;
            if (pass == 0) balance[to][from]--;
        }
    }
    return closed;
}

static const char *fault_of(const carom_hull *hull, const carom_vec *points, size_t count,
                            test_rng *rng) {
    double tolerance = 2e-10 + 1e-15 * carom_length(points[0]);
    if (!is_closed(hull)) return "it is not closed";
    if (hull->vertex_count > 2 && hull->triangle_count != 2 * hull->vertex_count - 4)
        return "it is not a sphere's surface";
    for (size_t i = 0; i < hull->vertex_count; i++) {
        size_t k = 0;
        while (k < count && !carom_equal(points[k], hull->vertices[i])) k++;
        if (k == count) return "a vertex is not one of the points";
    }
    for (size_t i = 0; i < hull->face_count + 50; i++) {
        carom_vec direction = i < hull->face_count ? hull->normals[i] : test_direction(rng);
        if (!(fabs(carom_length(direction) - 1) < 1e-15)) return "a normal is not of unit length";
        double most = reach(points, count, points[0], direction) - tolerance;
        if (reach(hull->vertices, hull->vertex_count, points[0], direction) < most)
            return "a point is outside";
        size_t touching = 0;
        for (size_t k = 0; k < hull->vertex_count; k++)
            touching += reach(&hull->vertices[k], 1, points[0], direction) >= most - 4 * tolerance;
        if (i < hull->face_count && touching < 3) return "a normal has no face";
    }
    return NULL;
}

TEST(hard_clouds_give_closed_hulls_that_hold_every_point) {
    for (unsigned seed = 0; seed < 3000; seed++) {
        carom_vec points[MAX_POINTS];
        size_t count = 1 + seed * 7 % (seed % 5 ? 61 : MAX_POINTS - 1);
        make_cloud(seed, points, count);
        carom_hull hull = hull_of(points, count);
        test_rng rng = test_rng_from(seed);
        const char *fault = fault_of(&hull, points, count, &rng);
        carom_hull_free(NULL, &hull);
        if (fault) fail_msg("seed %u: %s", seed, fault);
    }
}

TEST(volumes_and_corners_agree_with_qhull) {
    for (unsigned seed = 0; seed < 600; seed++) {
        if (seed % CLOUD_KINDS > CLOUD_CLUSTERS) continue; // Qhull rejects flat input.
        carom_vec points[MAX_POINTS];
        size_t count = 30 + seed % 300;
        make_cloud(seed, points, count);
        carom_hull hull = hull_of(points, count);
        for (size_t i = count; i-- > 0;) points[i] = carom_sub(points[i], points[0]);
        bool general = seed % CLOUD_KINDS <= CLOUD_SPHERE;
        qhT qh;
        qh_zero(&qh, stderr);
        char exact[] = "qhull Pp";
        char merged[] = "qhull Pp Q12 C-1e-5";
        assert_int_equal(qh_new_qhull(&qh, 3, (int)count, &points[0].x, False,
                                      general ? exact : merged, NULL, stderr),
                         0);
        qh_getarea(&qh, qh.facet_list);
        if (fabs(volume_of(&hull) - qh.totvol) > (general ? 1e-12 : 1e-3))
            fail_msg("seed %u: volume %.14g, not %.14g", seed, volume_of(&hull), qh.totvol);
        if (general && hull.vertex_count != (size_t)qh.num_vertices)
            fail_msg("seed %u: %zu vertices, not %d", seed, hull.vertex_count, qh.num_vertices);
        int unused[2];
        qh_freeqhull(&qh, !qh_ALL);
        qh_memfreeshort(&qh, &unused[0], &unused[1]);
        carom_hull_free(NULL, &hull);
    }
}

/// Turns and moves the points: not at all for seed 0, and far from the origin for odd seeds.
static void place(unsigned seed, carom_vec *points, size_t count) {
    test_rng rng = test_rng_from(seed);
    carom_transform transform = CAROM_TRANSFORM_IDENTITY;
    if (seed > 0) transform.rotation = test_rotation(&rng);
    if (seed % 2) transform.position = test_vec(&rng, 9.9e6);
    for (size_t i = 0; i < count; i++) points[i] = carom_transform_point(&transform, points[i]);
}

TEST(a_lattice_keeps_only_its_corners_wherever_it_is) {
    for (unsigned seed = 0; seed < 300; seed++) {
        carom_vec points[256];
        for (int i = 0; i < 256; i++) points[i] = (carom_vec){i & 3, i >> 2 & 3, i >> 4 & 3};
        place(seed, points, 256);
        assert_counts(points, 256, 8, 12, 6);
        assert_counts(points, 16, 4, 4, 2);
        assert_counts(points, 4, 2, 0, 0);
        assert_counts((carom_vec[]){points[5], points[5], points[5]}, 3, 1, 0, 0);
    }
}

TEST(a_cylinder_has_one_face_for_each_side_and_cap) {
    for (unsigned seed = 0; seed < 125; seed++) {
        size_t sides = 3 + seed;
        carom_vec points[MAX_POINTS];
        for (size_t i = 0; i < 3 * sides; i++) {
            double angle = 2 * CAROM_PI * (double)(i % sides) / (double)sides;
            points[i] = (carom_vec){cos(angle), floor((double)i / (double)sides), sin(angle)};
        }
        place(seed, points, 3 * sides);
        assert_counts(points, 3 * sides, 2 * sides, 4 * sides - 4, sides + 2);
    }
}

TEST(every_point_of_a_large_sphere_is_a_vertex) {
    static carom_vec points[20000];
    test_rng rng = test_rng_from(1);
    for (size_t i = 0; i < 20000; i++) points[i] = test_direction(&rng);
    carom_hull hull = hull_of(points, 20000);
    assert_int_equal(hull.vertex_count, 20000);
    assert_near(volume_of(&hull), 4 * CAROM_PI / 3, 0.01);
    carom_hull_free(NULL, &hull);
}

TEST(running_out_of_memory_leaks_nothing) {
    carom_vec points[64];
    for (int i = 0; i < 64; i++) points[i] = (carom_vec){i & 3, i >> 2 & 3, i >> 4};
    place(1, points, 64);
    carom_status status = CAROM_NO_MEMORY;
    for (size_t refuse = 1; status != CAROM_OK; refuse++) {
        test_memory memory = {.refuse = refuse};
        carom_allocator allocator = test_allocator(&memory);
        carom_hull hull = {0};
        status = carom_hull_build(&allocator, carom_points_from(points, 64), &hull, NULL);
        assert_int_equal(status, memory.requests < refuse ? CAROM_OK : CAROM_NO_MEMORY);
        carom_hull_free(&allocator, &hull);
        assert_int_equal(memory.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_clouds_give_closed_hulls_that_hold_every_point),
        cmocka_unit_test(volumes_and_corners_agree_with_qhull),
        cmocka_unit_test(a_lattice_keeps_only_its_corners_wherever_it_is),
        cmocka_unit_test(a_cylinder_has_one_face_for_each_side_and_cap),
        cmocka_unit_test(every_point_of_a_large_sphere_is_a_vertex),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
