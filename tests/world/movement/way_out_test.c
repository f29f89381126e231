// The way out of blockers, for actors that start or grow inside them.
#include "scene.h"

static carom_actor spawn_still(scene *s, carom_shape *shape, carom_vec position) {
    return spawn(s, moving(shape, position, CAROM_VEC_ZERO, CAROM_SLIDE));
}

static void assert_at(const scene *s, carom_actor actor, carom_vec wanted) {
    assert_near(carom_length(carom_sub(position_of(s, actor), wanted)), 0, 1e-4);
}

WALKER_TEST(growing_in_a_corner_moves_a_walker_out_and_not_onto_the_walls) {
    for (int variant = 0; variant < 16; variant++) {
        carom_shape *(*solid)(scene *, double, double, double) = variant & 1 ? mesh_box : box;
        double side = variant & 2 ? 1 : -1;
        scene_clear(s);
        carom_shape *shape = variant & 4 ? box(s, 0.8, 1.8, 0.8) : capsule(s, 0.4, 1.8);
        bool corner = variant & 8;
        spawn(s, fixed(solid(s, 20, 1, 20), V(0, -0.5, 0)));
        spawn(s, fixed(solid(s, 1, 20, 20), V(side, 0, 0)));
        if (corner) spawn(s, fixed(solid(s, 20, 20, 1), V(0, 0, 1.1)));
        carom_actor hero = spawn(s, walker(shape, V(0, 0, 0)));
        tick(s);
        SET(s, hero, SCALE, .scale = V(2, 2, 2));
        tick(s);
        assert_at(s, hero, V(-0.3 * side, 1.8, corner ? -0.2 : 0));
    }
}

SCENE_TEST(the_way_out_of_a_deep_groove_is_up_its_middle) {
    for (int side = -1; side <= 1; side += 2) {
        carom_actor_def wall = fixed(box(s, 2, 100, 100), CAROM_VEC_ZERO);
        wall.rotation = carom_quat_from_euler(V(0, 0, -10 * side));
        wall.position = carom_quat_rotate(wall.rotation, V(side, 0, 0));
        spawn(s, wall);
    }
    carom_actor actor = spawn_still(s, ball(s, 0.5), V(0.05, 1, 0));
    tick(s);
    assert_at(s, actor, V(0, 0.5 / sin(10 * CAROM_PI / 180), 0));
}

SCENE_TEST(a_middle_stays_on_its_side_of_a_mesh_though_the_other_is_nearer) {
    spawn(s, fixed(mesh_box(s, 10, 10, 10), V(5, 0, 0)));
    spawn(s, fixed(box(s, 1, 4, 4), V(-1.1, 0, 0)));
    carom_actor actor = spawn_still(s, box(s, 1, 1, 1), V(-0.2, 0.5, 0));
    tick(s);
    assert_at(s, actor, V(-0.5, 2.5, 0));
}

SCENE_TEST(of_equal_ways_up_is_taken) {
    spawn(s, fixed(box(s, 2, 2, 2), V(0, 0, 0)));
    spawn(s, fixed(ball(s, 1), V(20, 0, 0)));
    spawn(s, fixed(grid_mesh(s, 8, 8), V(36, 0, -4)));
    for (int i = 0; i < 3; i++) {
        carom_actor actor = spawn_still(s, ball(s, 0.5), V(20 * i, 0, 0));
        tick(s);
        assert_at(s, actor, V(20 * i, i < 2 ? 1.5 : 0.5, 0));
    }
}

SCENE_TEST(no_part_of_a_compound_is_left_under_a_heightfield) {
    carom_shape *terrain = NULL, *dumbbell = NULL;
    assert_ok(carom_shape_heightfield(NULL, (double[4]){0}, 2, 2, V(50, 1, 50), &terrain, NULL));
    carom_part parts[2] = {
        {ball(s, 0.1), .position = V(0, 1, 0), .rotation = CAROM_QUAT_IDENTITY},
        {ball(s, 0.1), .position = V(0, -1, 0), .rotation = CAROM_QUAT_IDENTITY}};
    assert_ok(carom_shape_compound(NULL, parts, 2, &dumbbell, NULL));
    spawn(s, fixed(scene_keep(s, terrain), V(0, 0, 0)));
    spawn(s, fixed(box(s, 1, 1, 1), V(0, 2.3, 0)));
    carom_actor actor = spawn_still(s, scene_keep(s, dumbbell), V(0.1, 0.95, 0));
    tick(s);
    assert_at(s, actor, V(0.6, 1.1, 0));
}

enum { BLOCKS = 6, DIRECTIONS = 2000, STEPS = 50 };
static const double RADIUS = 0.4;

typedef struct {
    carom_vec position, half;
    carom_quat rotation;
} block;

/// Negative inside.
static double distance_to(const block *b, carom_vec point) {
    carom_vec v = carom_quat_rotate(carom_quat_inverse(b->rotation), carom_sub(point, b->position));
    v = V(fabs(v.x) - b->half.x, fabs(v.y) - b->half.y, fabs(v.z) - b->half.z);
    return carom_length(V(fmax(v.x, 0), fmax(v.y, 0), fmax(v.z, 0))) +
           fmin(fmax(v.x, fmax(v.y, v.z)), 0);
}

/// Whether a ball from the origin ends clear, and keeps the rules on its way, with `margin` to
/// spare.
static bool is_way_out(const block *blocks, carom_vec way, double margin) {
    bool held = false;
    for (int i = 0; i < BLOCKS; i++) {
        if (distance_to(&blocks[i], way) < RADIUS + margin) return false;
        held |= distance_to(&blocks[i], CAROM_VEC_ZERO) < 0;
    }
    for (int i = 0; i < BLOCKS; i++) {
        bool entered = distance_to(&blocks[i], CAROM_VEC_ZERO) < RADIUS;
        for (int step = 1; step < STEPS && !(entered && held); step++)
            if (distance_to(&blocks[i], carom_scale(way, (double)step / STEPS)) <
                (entered ? 0 : RADIUS) + margin)
                return false;
    }
    return true;
}

TEST(no_direction_has_a_shorter_way_out_of_a_heap_of_blocks) {
    for (unsigned seed = 0; seed < 100; seed++) {
        test_rng rng = test_rng_from(seed);
        block blocks[BLOCKS];
        for (int i = 0; i < BLOCKS; i++) {
            blocks[i].position = test_vec(&rng, 1.5);
            blocks[i].half = carom_add(V(0.7, 0.7, 0.7), test_vec(&rng, 0.6));
            blocks[i].rotation = seed % 3 ? test_rotation(&rng) : CAROM_QUAT_IDENTITY;
        }
        carom_vec ways[2];
        for (int swapped = 0; swapped < 2; swapped++) {
            scene s = scene_open(60, seed % 2 ? V(9e6, -9e6, 9e6) : CAROM_VEC_ZERO);
            for (int i = 0; i < BLOCKS; i++) {
                const block *b = &blocks[swapped ? BLOCKS - 1 - i : i];
                carom_actor_def def =
                    fixed(box(&s, 2 * b->half.x, 2 * b->half.y, 2 * b->half.z), b->position);
                def.rotation = b->rotation;
                spawn(&s, def);
            }
            carom_actor actor = spawn_still(&s, ball(&s, RADIUS), CAROM_VEC_ZERO);
            tick(&s);
            ways[swapped] = position_of(&s, actor);
            scene_close(&s);
        }
        if (carom_length(carom_sub(ways[0], ways[1])) > 0)
            fail_msg("seed %u: the order of spawning matters", seed);
        bool stayed = carom_is_zero(ways[0]) && !is_way_out(blocks, ways[0], 0);
        if (!stayed && !is_way_out(blocks, ways[0], -2e-4))
            fail_msg("seed %u: that is no way out", seed);
        double most = stayed ? 8 : 0.99 * carom_length(ways[0]);
        for (int i = 0; i < DIRECTIONS && most > 0; i++) {
            carom_vec direction = test_direction(&rng);
            for (int step = 1; step <= 10; step++)
                if (is_way_out(blocks, carom_scale(direction, most * step / 10), 0.005))
                    fail_msg("seed %u: %g is shorter than %g", seed, most * step / 10, most);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(growing_in_a_corner_moves_a_walker_out_and_not_onto_the_walls),
        cmocka_unit_test(the_way_out_of_a_deep_groove_is_up_its_middle),
        cmocka_unit_test(a_middle_stays_on_its_side_of_a_mesh_though_the_other_is_nearer),
        cmocka_unit_test(of_equal_ways_up_is_taken),
        cmocka_unit_test(no_part_of_a_compound_is_left_under_a_heightfield),
        cmocka_unit_test(no_direction_has_a_shorter_way_out_of_a_heap_of_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
