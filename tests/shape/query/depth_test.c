// The way out of a whole shape, against a search of many directions by the oracle.
#include "scene.h"
#include "shape/query/depth.h"
#include "specimen.h"
#include "trial.h"

enum { DIRECTIONS = 60 };

/// Whether the line passes through a triangle of a mesh that it does not start on.
static bool crosses_mesh(const specimen *b, carom_vec from, carom_vec delta, double margin) {
    const wide ends[2] = {widen(from), widen(carom_add(from, delta))};
    body line = body_of_points(ends, 2);
    for (int i = 0; i < b->count; i++)
        if (b->triangles[i] != CAROM_NO_INDEX && b->bodies[i].vertex_count == 3 &&
            oracle_gap(&line, &b->bodies[i]) < margin &&
            oracle_point_gap(from, &b->bodies[i]) > 1.1 * CAROM_OVERLAP_DEPTH)
            return true;
    return false;
}

/// A move along `direction` that is clear and shorter than `most`, or `most`. No move is clear that
/// is shorter than the depth.
static double clear_along(const specimen *a, const specimen *b, carom_vec direction, double depth,
                          double most) {
    for (double length = depth; length < most;) {
        double gap = specimen_gap(a, direction, length, b);
        if (gap > 1e-5) return length;
        length += fmax(-gap, most / 16);
    }
    return most;
}

TEST(the_depth_is_a_way_out_and_no_direction_has_a_shorter) {
    static specimen a, b;
    unsigned deeper = 0;
    FOR_SEEDS(300) {
        test_rng rng = test_rng_from(seed);
        carom_vec origin = seed % 2 ? CAROM_VEC_ZERO : (carom_vec){9e6, -9e6, 9e6};
        specimen_make(&rng, PICK(&rng, 0, 1, 2, 3, 4, CAROM_SHAPE_COMPOUND), false, origin, &a);
        specimen_make(&rng,
                      PICK(&rng, CAROM_SHAPE_COMPOUND, CAROM_SHAPE_MESH, CAROM_SHAPE_HEIGHTFIELD),
                      test_below(&rng, 2), origin, &b);
        carom_gap nearest = carom_pair_gap(&a.placed, &b.placed);
        if (nearest.distance > -0.001)
            specimen_move(&a, carom_scale(nearest.normal, -0.3 - nearest.distance));
        double depth = -specimen_gap(&a, CAROM_VEC_ZERO, 0, &b);
        if (depth > 1e-5) {
            carom_gap gap = carom_pair_distance(&a.placed, &b.placed);
            carom_vec way = carom_sub(gap.point_b, gap.point_a);
            carom_vec middle = carom_add(carom_sub(a.placed.position, origin),
                                         carom_bounds_center(carom_placed_reach(&a.placed)));
            assert_within(carom_length(way) + gap.distance, -1e-7, 1e-7);
            assert_within(specimen_gap(&a, way, 1, &b), -3e-6, 3e-6);
            assert_holds(!crosses_mesh(&b, middle, carom_scale(way, 0.999), 1e-12));
            assert_within(carom_pair_distance(&b.placed, &a.placed).distance / gap.distance, 0.98,
                          1.02);
            double most = -0.99 * gap.distance - CAROM_SEAM;
            deeper += most > depth;
            for (int i = 0; i < DIRECTIONS; i++) {
                carom_vec direction = test_direction(&rng);
                double length = clear_along(&a, &b, direction, depth, most);
                if (length < most)
                    assert_holds(crosses_mesh(&b, middle, carom_scale(direction, length), 1e-6));
            }
        }
        carom_shape_release(a.shape);
        carom_shape_release(b.shape);
    }
    assert_true(deeper > 30);
}

static carom_shape *joined(carom_shape *part, const carom_vec *places, size_t count) {
    carom_part parts[8];
    for (size_t i = 0; i < count; i++)
        parts[i] = (carom_part){part, .position = places[i], .rotation = CAROM_QUAT_IDENTITY};
    return compound_of(parts, count);
}

TEST(a_seam_between_flush_parts_is_no_way_out) {
    carom_shape *halves = joined(box_of(1, 4, 4), (carom_vec[]){{-0.5, 0, 0}, {0.5, 0, 0}}, 2);
    carom_placed wall = at(halves, CAROM_VEC_ZERO);
    for (int i = 0; i < 2; i++) {
        carom_placed ball = at(ball_of(0.1 * i), CAROM_VEC_ZERO);
        assert_near(carom_pair_distance(&wall, &ball).distance, -1 - 0.1 * i, 1e-7);
    }
}

TEST(a_pocket_that_only_just_fits_is_found) {
    const carom_vec round_a_shaft[] = {{5.5, 0, 0}, {-5.5, 0, 0}, {0, 0, 5.5}, {0, 0, -5.5}};
    carom_placed block = posed(joined(box_of(10, 10, 10), round_a_shaft, 4), CAROM_VEC_ZERO,
                               VEC(0, 25, 0), VEC(1, 1, 1));
    carom_placed ball = at(ball_of(0.5), VEC(1.2, 0.3, 0.9));
    carom_gap gap = carom_pair_distance(&ball, &block);
    assert_near(gap.distance, -1.5, 1e-7);
    assert_near(gap.normal.x, -0.8, 1e-7);
}

TEST(the_way_between_round_parts_is_exact) {
    carom_placed pair =
        at(joined(ball_of(1), (carom_vec[]){{-0.6, 0, 0}, {0.6, 0, 0}}, 2), VEC(0, 0, 0));
    carom_placed ball = at(ball_of(0.5), VEC(0.1, 0.12, 0.16));
    assert_near(carom_pair_distance(&ball, &pair).distance,
                -hypot(0.1, sqrt(1.5 * 1.5 - 0.6 * 0.6) - 0.2), 1e-5);
}

TEST(the_way_out_of_a_volume_leaves_its_inside) {
    carom_placed room = at(box_mesh_of(10, 6, 8), CAROM_VEC_ZERO);
    const carom_shape *shapes[] = {ball_of(0.5), box_of(1, 1, 1), box_mesh_of(1, 1, 1)};
    for (size_t i = 0; i < CAROM_COUNT_OF(shapes); i++) {
        carom_placed deep = at(shapes[i], VEC(1, 0.5, -2)), shallow = at(shapes[i], VEC(4.8, 0, 0));
        room.solid = true;
        assert_near(carom_pair_distance(&deep, &room).distance, -2.5, 1e-7);
        assert_near(carom_pair_distance(&room, &deep).normal.z, 1, 1e-7);
        assert_near(carom_pair_distance(&shallow, &room).distance, -0.7, 1e-7);
        room.solid = false;
        assert_near(carom_pair_distance(&shallow, &room).distance, -0.3, 1e-7);
    }
}

TEST(a_mesh_comes_wholly_out_of_a_heightfield) {
    carom_placed ground = at(floor_of(FLOOR_HEIGHTFIELD, 0), CAROM_VEC_ZERO);
    carom_placed crate = at(box_mesh_of(1, 1, 1), VEC(0.3, -1, 0.2));
    assert_near(carom_pair_distance(&ground, &crate).distance, -1.5, 1e-7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_depth_is_a_way_out_and_no_direction_has_a_shorter),
        SCENE(a_seam_between_flush_parts_is_no_way_out),
        SCENE(a_pocket_that_only_just_fits_is_found),
        SCENE(the_way_out_of_a_volume_leaves_its_inside),
        SCENE(a_mesh_comes_wholly_out_of_a_heightfield),
        SCENE(the_way_between_round_parts_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
