// A walker on a rough deck at a steady velocity goes where it does on a still one.
#include "motion/cases.h"
#include "soak/level.h"

typedef struct {
    scene *scene;
    carom_actor walker, pieces[128];
} voyage;

static voyage embark(scene *s, const level *deck, carom_actor_def walker_def) {
    voyage v = {s};
    assert_true(deck->pieces.count <= CAROM_COUNT_OF(v.pieces));
    for (size_t i = 0; i < deck->pieces.count; i++) {
        carom_actor_def def = deck->pieces.items[i];
        def.type = CAROM_DYNAMIC;
        def.movement = CAROM_PUSH;
        v.pieces[i] = spawn(s, def);
    }
    v.walker = spawn(s, walker_def);
    run(s, 1);
    return v;
}

static carom_actor_def random_walker(scene *s, test_rng *rng) {
    double size = test_between(rng, 0.2, 0.45);
    const solid bodies[] = {solid_capsule(size, size), solid_capsule(size, 0),
                            solid_prism(size, 2 * size),
                            solid_box(CAROM_VEC_ZERO, V(size, 2 * size, size))};
    carom_shape *shape = solid_shape(s, &bodies[test_below(rng, 4)]);
    carom_vec feet = test_vec(rng, ROOM - 1);
    feet.y = 3.5;
    carom_actor_def def = walker(shape, feet);
    def.step_height = test_between(rng, 0.1, 0.5);
    return def;
}

static case_result compare(const voyage *still, const voyage *under_way, test_rng *rng) {
    const voyage *both[] = {still, under_way};
    carom_vec heading = {0};
    for (int i = 0; i < ticks_in(still->scene, 2); i++) {
        bool turns = i % ticks_in(still->scene, 0.5) == 0;
        if (turns) heading = test_vec(rng, 6);
        // One that jumps just as the deck sets off is left behind.
        bool jumps = turns && i > 0 && heading.y > 4 && is_grounded(still->scene, still->walker);
        carom_vec at[2];
        for (int k = 0; k < 2; k++) {
            scene *s = both[k]->scene;
            if (jumps) SET(s, both[k]->walker, VELOCITY, .velocity = {0, heading.y, 0});
            steer(s, both[k]->walker, heading.x, heading.z);
            at[k] = carom_sub(position_of(s, both[k]->walker), position_of(s, both[k]->pieces[0]));
        }
        carom_vec off = carom_sub(at[1], at[0]);
        if (carom_length(off) > CLOSE)
            return case_failed(
                "off by (%.4f, %.4f, %.4f) in tick %d; grounded: still %d, moving %d", off.x, off.y,
                off.z, i + 1, is_grounded(still->scene, still->walker),
                is_grounded(under_way->scene, under_way->walker));
    }
    return CASE_EVENTFUL;
}

static case_result deck_case(scene *s, test_rng *rng) {
    level deck = level_of_rough_ground(s, rng);
    scene other = scene_open(s->rate, s->origin);
    carom_actor_def def = random_walker(s, rng);
    voyage still = embark(s, &deck, def), under_way = embark(&other, &deck, def);
    bool aboard = is_grounded(s, still.walker);
    carom_vec direction = test_direction(rng);
    carom_vec velocity = carom_scale(direction, case_magnitude(rng, 0.1, 100));
    for (size_t i = 0; i < deck.pieces.count; i++)
        SET(&other, under_way.pieces[i], VELOCITY, .velocity = velocity);
    // Only a walker that has ridden the deck for a tick has its velocity.
    tick(s);
    tick(&other);
    case_result result =
        aboard && is_grounded(s, still.walker) ? compare(&still, &under_way, rng) : CASE_QUIET;
    scene_close(&other);
    level_free(&deck);
    return result;
}

TEST(a_walker_goes_on_a_moving_deck_where_it_does_on_a_still_one) {
    cases_run(deck_case, 90);
}

/// In a level groove, past the edge of a wall and against a corner that triangles share; falling
/// past a corner, walking off one, and stepping a hair over an edge or onto a peak.
TEST(the_rounding_of_a_decks_velocity_decides_nothing_at_a_tie) {
    const unsigned seeds[] = {2667, 3001, 3570, 3497, 7187, 8123, 2944};
    for (size_t i = 0; i < CAROM_COUNT_OF(seeds); i++) cases_run_one(deck_case, seeds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_goes_on_a_moving_deck_where_it_does_on_a_still_one),
        cmocka_unit_test(the_rounding_of_a_decks_velocity_decides_nothing_at_a_tie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
