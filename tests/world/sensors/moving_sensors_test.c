// Moving sensors find each other by sweep and prune, and coast; other actors use their fat boxes
// and movers. So one story is played twice, the second time with each actor blocking the layer of a
// distant sensor that blocks it back, and with a pivot for a child, which bar it from both. All
// that a caller sees must have the same bits.
#include "base/hash.h"
#include "support/test.h"
#include "world/world.h"
#include <stdlib.h>

enum { PLAIN_SHAPES = 3, HULL = 3, ROOM = 4, SHAPES, WALL_LAYER = 2, DISTANT_LAYER = 9 };

typedef struct {
    uint32_t seed, count, ticks, threads;
    bool blocking;
    size_t refuse_every; ///< Of the allocations within a step; 0 refuses none.
    bool calm;           ///< Most are slow or still, and changes are rare, so they coast for long.
    bool walled;         ///< Most bounce off walls, or spin in place, and a room holds them all.
    bool steady;         ///< So few change course that most ticks are served by a forecast.
} telling;

typedef struct {
    telling how;
    test_rng rng;
    test_memory memory;
    carom_world *world;
    carom_shape *shapes[SHAPES];
    carom_actor *actors;
    uint64_t digest, events;
} story;

static void note(story *s, uint64_t word) {
    s->digest = carom_hash_word(s->digest, word);
}

static carom_vec somewhere(story *s) {
    return test_vec(&s->rng, 0.8 * cbrt(s->how.count));
}

/// Walls of every type and shape, what they block, and what spins among them.
static void add_walls(story *s, carom_actor_def *def) {
    test_rng *rng = &s->rng;
    def->position = carom_scale(def->position, 2);
    def->rotation = test_below(rng, 2) ? def->rotation : test_rotation(rng);
    def->collision.block = test_below(rng, 4) ? 1U << WALL_LAYER | (test_below(rng, 8) == 0) : 0;
    if (test_below(rng, 4) == 0) def->shape = s->shapes[HULL];
    if (test_below(rng, 4) == 0) {
        def->layer = WALL_LAYER;
        def->collision.block = 3;
    }
    if (def->type == CAROM_STATIC) return;
    const carom_movement movements[] = {CAROM_BOUNCE, CAROM_BOUNCE, CAROM_SLIDE, CAROM_STOP};
    def->movement = movements[test_below(rng, 4)];
    if (def->layer == WALL_LAYER && test_below(rng, 2)) def->movement = CAROM_PUSH;
    if (test_below(rng, def->collision.block ? 12 : 2) == 0)
        def->spin = test_vec(rng, 200);
    else
        def->velocity = test_vec(rng, def->movement == CAROM_PUSH ? 0.3 : 6);
    if (test_below(rng, 12) == 0) def->acceleration.y = -10;
}

static carom_actor_def random_def(story *s) {
    test_rng *rng = &s->rng;
    carom_actor_def def = carom_actor_def_default();
    def.shape = s->shapes[test_below(rng, PLAIN_SHAPES)];
    def.position = somewhere(s);
    def.layer = test_below(rng, 2);
    def.collision.overlap = test_below(rng, 5) ? 3 : 1;
    def.collision.block = test_below(rng, s->how.steady ? 100 : 12) ? 0 : 3;
    def.enabled = test_below(rng, 10);
    def.type = test_below(rng, 8) ? CAROM_DYNAMIC : CAROM_STATIC;
    if (s->how.walled) add_walls(s, &def);
    if (s->how.blocking) def.collision.block |= 1U << DISTANT_LAYER;
    if (def.type == CAROM_STATIC || s->how.walled) return def;
    if (s->how.steady) {
        def.velocity = test_vec(rng, 3);
        return def;
    }
    // Some travel as one, so that only a test at rest can find their overlaps.
    def.velocity = test_below(rng, 4) ? test_vec(rng, 12) : (carom_vec){test_below(rng, 2), 0, 0};
    if (s->how.calm) {
        def.velocity = carom_scale(def.velocity, 0.1 * test_below(rng, 2));
        return def;
    }
    if (test_below(rng, 8) == 0) def.acceleration = test_vec(rng, 10);
    if (test_below(rng, 16) == 0) def.spin = test_vec(rng, 200);
    if (test_below(rng, 8) == 0) def.lifetime = test_between(rng, 0, 0.5);
    return def;
}

static void spawn(story *s, const carom_actor_def *def, carom_actor *actor) {
    assert_ok(carom_actor_spawn(s->world, def, actor, NULL));
    carom_actor_def pivot = carom_actor_def_default();
    if (s->how.blocking) pivot.parent = *actor;
    assert_ok(carom_actor_spawn(s->world, &pivot, NULL, NULL));
}

static void note_state(story *s, carom_actor actor) {
    carom_actor_state seen;
    if (!carom_actor_get_state(s->world, actor, &seen)) return;
    carom_quat q = seen.transform.rotation;
    const carom_vec parts[] = {
        seen.transform.position, {q.x, q.y, q.z}, seen.bounds.min, seen.bounds.max};
    for (int i = 0; i < 4; i++) s->digest = carom_hash_vec(s->digest, parts[i]);
}

static void ask(story *s) {
    note_state(s, s->actors[test_below(&s->rng, s->how.count)]);
    carom_cast cast = {somewhere(s), somewhere(s), .all = true};
    cast.filter.triggers = test_below(&s->rng, 4);
    cast.filter.as = s->how.walled ? test_below(&s->rng, 3) : 0;
    carom_hit_list hits;
    assert_ok(carom_world_cast(s->world, &cast, &hits, NULL));
    for (size_t i = 0; i < hits.count; i++) note(s, carom_actor_id(s->world, hits.items[i].actor));
    carom_actor_list found;
    assert_ok(carom_world_query_point(s->world, cast.from, &cast.filter, &found, NULL));
    for (size_t i = 0; i < found.count; i++) note(s, carom_actor_id(s->world, found.items[i]));
}

/// A call that the rules forbid is part of the story too.
static void meddle(story *s) {
    const uint32_t fields[] = {CAROM_FIELD_VELOCITY,     CAROM_FIELD_VELOCITY, CAROM_FIELD_POSITION,
                               CAROM_FIELD_COLLISION,    CAROM_FIELD_ENABLED,  CAROM_FIELD_TYPE,
                               CAROM_FIELD_ACCELERATION, CAROM_FIELD_PARENT,   CAROM_FIELD_SHAPE};
    carom_actor *actor = &s->actors[test_below(&s->rng, s->how.count)];
    carom_actor_def def = random_def(s);
    if (test_below(&s->rng, 2)) def.parent = s->actors[test_below(&s->rng, s->how.count)];
    uint32_t choice = test_below(&s->rng, 13);
    carom_actor_list others = {0};
    if (choice < 9) {
        note(s, carom_actor_set(s->world, *actor, &def, fields[choice], NULL));
    } else if (choice == 9) {
        note(s, carom_actor_move(s->world, *actor, test_vec(&s->rng, 2), NULL, NULL));
    } else if (choice == 10) {
        note(s, carom_actor_overlapping(s->world, *actor, &others, NULL) + 16 * others.count);
    } else {
        carom_actor_destroy(s->world, *actor);
        def.parent = (carom_actor){0};
        spawn(s, &def, actor);
    }
}

static void tick(story *s) {
    if (s->how.refuse_every)
        s->memory.refuse =
            s->memory.requests + 1 + carom_world_tick(s->world) % s->how.refuse_every;
    if (carom_world_step(s->world, NULL) != CAROM_OK) assert_ok(carom_world_step(s->world, NULL));
    s->memory.refuse = 0;
    for (carom_event e; carom_world_next_event(s->world, &e); s->events++) {
        if (e.kind == CAROM_EVENT_GONE) continue; // Only one telling's pivots go.
        note(s, carom_actor_id(s->world, e.a) << 32 | carom_actor_id(s->world, e.b));
        note(s, e.kind << 8 | e.reason);
        s->digest = carom_hash_vec(carom_hash_number(s->digest, e.time), e.point);
        if (test_below(&s->rng, s->how.steady ? 100 : 30) == 0) meddle(s);
    }
}

/// Plays on for some ticks, and then takes them back.
static void roll_back(story *s, uint32_t ticks) {
    carom_world *saved = NULL;
    assert_ok(carom_world_create(NULL, &saved, NULL));
    assert_ok(carom_world_copy(saved, s->world, NULL));
    for (; ticks > 0; ticks--) assert_ok(carom_world_step(s->world, NULL));
    assert_ok(carom_world_copy(s->world, saved, NULL));
    carom_world_destroy(saved);
}

static void set_stage(story *s) {
    carom_actor_def def = carom_actor_def_default();
    double half = 1.6 * cbrt(s->how.count) + 1.5;
    carom_shape *box = NULL;
    assert_ok(carom_shape_cylinder(NULL, 0.7, 0.3, 7, &s->shapes[HULL], NULL));
    assert_ok(carom_shape_cylinder(NULL, 1.5 * half, 2 * half, 4, &box, NULL));
    const carom_shape_info *hull = carom_shape_describe(box);
    assert_ok(carom_shape_mesh(NULL, carom_points_from(hull->vertices, hull->vertex_count),
                               hull->triangles, hull->triangle_count, &s->shapes[ROOM], NULL));
    carom_shape_release(box);
    def.shape = s->shapes[ROOM];
    def.layer = WALL_LAYER;
    if (s->how.walled) assert_ok(carom_actor_spawn(s->world, &def, NULL, NULL));

    def.shape = s->shapes[0];
    def.type = CAROM_DYNAMIC;
    def.position.x = 1e5;
    def.velocity.x = 1;
    def.layer = DISTANT_LAYER;
    def.collision.block = 7;
    assert_ok(carom_actor_spawn(s->world, &def, NULL, NULL));
    assert_ok(carom_world_step(s->world, NULL));
}

static uint64_t tell(telling how) {
    story s = {how, test_rng_from(how.seed), .actors = calloc(how.count, sizeof(carom_actor))};
    carom_allocator allocator = test_allocator(&s.memory);
    carom_world_def def = {60, how.threads, how.threads == 1 ? &allocator : NULL};
    assert_ok(carom_world_create(&def, &s.world, NULL));
    assert_ok(carom_shape_aabb(NULL, (carom_bounds){{0, 0, 0}, {1, 1, 1}}, &s.shapes[0], NULL));
    assert_ok(carom_shape_aabb(NULL, (carom_bounds){{-1, 0, 0}, {1, 0.5, 2}}, &s.shapes[1], NULL));
    assert_ok(carom_shape_sphere(NULL, 0.6, &s.shapes[2], NULL));
    set_stage(&s);
    for (uint32_t i = 0; i < how.count; i++) {
        carom_actor_def actor = random_def(&s);
        spawn(&s, &actor, &s.actors[i]);
    }
    uint32_t foreseen = 0;
    for (uint32_t done = 0; done < how.ticks; done++) {
        for (uint32_t i = test_below(&s.rng, how.calm ? 2 : how.count / 8 + 2); i > 0; i--)
            meddle(&s);
        for (uint32_t i = done % 20 == 7 ? 150 : 1; i > 0; i--) ask(&s);
        if (how.steady && !how.blocking && done % 10 == 9) roll_back(&s, done / 10);
        tick(&s);
        foreseen += carom_forecast_is_in_use(s.world->sensors.forecast);
        const char *fault = carom_world_validate(s.world);
        if (fault) fail_msg("seed %u, tick %u: %s", how.seed, done, fault);
    }
    assert_true(s.events > how.count);
    if (how.steady && !how.blocking) assert_true(foreseen > how.ticks / 2);
    carom_actor_list all;
    assert_ok(carom_world_actors(s.world, &all, NULL));
    for (size_t i = 0; i < all.count; i++) {
        carom_actor_def end;
        assert_true(carom_actor_get(s.world, all.items[i], &end));
        if (!end.shape) continue;
        s.digest = carom_hash_vec(carom_hash_vec(s.digest, end.position), end.velocity);
        note_state(&s, all.items[i]);
    }
    carom_world_destroy(s.world);
    assert_int_equal(s.memory.live, 0);
    for (int i = 0; i < SHAPES; i++) carom_shape_release(s.shapes[i]);
    free(s.actors);
    return s.digest;
}

static void compare(telling how) {
    telling blocking = how;
    blocking.threads = 1;
    blocking.blocking = true;
    blocking.refuse_every = 0;
    if (tell(how) != tell(blocking)) fail_msg("seed %u: the two tellings differ", how.seed);
}

TEST(sweep_and_prune_and_the_pair_cache_give_the_same_events) {
    for (uint32_t seed = 0; seed < 60; seed++) compare((telling){seed, 10 + 2 * seed, 50, 1});
}

TEST(sensors_that_coast_long_among_still_actors_give_the_same_events) {
    for (uint32_t seed = 0; seed < 40; seed++) compare((telling){seed, 40, 300, 1, .calm = true});
}

TEST(sensors_that_bounce_off_walls_or_spin_in_place_give_the_same_events) {
    for (uint32_t seed = 0; seed < 16; seed++)
        compare((telling){seed, 50, 150, 1, .refuse_every = seed % 2 ? 0 : 1 + seed % 5,
                          .calm = seed % 4, .walled = true});
}

TEST(sensors_whose_pairs_are_forecast_give_the_same_events) {
    for (uint32_t seed = 0; seed < 4; seed++)
        compare((telling){seed, 300, 60, 1, .refuse_every = seed % 2 ? 0 : 1 + seed % 5,
                          .calm = true, .steady = true});
}

TEST(sweep_and_prune_on_several_threads_gives_the_same_events) {
    compare((telling){1, 9000, 3, 3});
}

TEST(a_step_that_ran_out_of_memory_gives_the_same_events_when_tried_again) {
    for (uint32_t seed = 0; seed < 60; seed++)
        compare((telling){seed, 60, 20, 1, .refuse_every = 1 + seed % 5});
}

// Left alone, a sensor's fat box grows, and it goes many ticks without being looked at.
TEST(a_lone_sensor_finds_what_appears_in_its_way_at_any_tick) {
    carom_actor_def def = carom_actor_def_default();
    assert_ok(carom_shape_aabb(NULL, (carom_bounds){{0, 0, 0}, {1, 1, 1}}, &def.shape, NULL));
    def.collision = (carom_collision){.overlap = 1};
    for (int appears = 0; appears < 300; appears += 7) {
        carom_world *world = NULL;
        assert_ok(carom_world_create(NULL, &world, NULL));
        carom_actor_def sensor = def, gate = def;
        sensor.type = CAROM_DYNAMIC;
        sensor.velocity.x = -3;
        gate.position.x = -16.01;
        assert_ok(carom_actor_spawn(world, &sensor, NULL, NULL));
        carom_event event = {0};
        for (int tick = 0; tick < 400 && !carom_world_next_event(world, &event); tick++) {
            if (tick == appears) assert_ok(carom_actor_spawn(world, &gate, NULL, NULL));
            assert_ok(carom_world_step(world, NULL));
        }
        assert_int_equal(event.kind, CAROM_EVENT_OVERLAP_BEGIN);
        assert_near(event.time, 15.01 / 3, 1e-6);
        carom_world_destroy(world);
    }
    carom_shape_release(def.shape);
}

TEST(a_child_given_to_a_steady_sensor_goes_with_it) {
    carom_actor_def def = carom_actor_def_default();
    assert_ok(carom_shape_sphere(NULL, 1, &def.shape, NULL));
    def.collision = (carom_collision){.overlap = 1};
    def.type = CAROM_DYNAMIC;
    carom_world *world = NULL;
    assert_ok(carom_world_create(NULL, &world, NULL));
    carom_actor_def parent = def;
    parent.velocity.x = 0.06;
    assert_ok(carom_actor_spawn(world, &parent, &def.parent, NULL));
    for (int tick = 0; tick < 60; tick++) assert_ok(carom_world_step(world, NULL));
    // Disabled, it never wakes by itself.
    def.enabled = false;
    carom_actor child;
    assert_ok(carom_actor_spawn(world, &def, &child, NULL));
    for (int tick = 0; tick < 3; tick++) assert_ok(carom_world_step(world, NULL));
    carom_actor_state seen;
    assert_true(carom_actor_get_state(world, child, &seen));
    assert_near(seen.transform.position.x, 0.063, 1e-9);
    carom_world_destroy(world);
    carom_shape_release(def.shape);
}

// A pusher never coasts, even as a moving sensor.
TEST(a_sensor_that_is_steered_after_a_failed_step_misses_nothing) {
    carom_actor_def def = carom_actor_def_default();
    assert_ok(carom_shape_aabb(NULL, (carom_bounds){{0, 0, 0}, {1, 1, 1}}, &def.shape, NULL));
    def.collision = (carom_collision){.overlap = 1};
    size_t refusals = 0;
    for (bool refused = true; refused; refusals += refused) {
        test_memory memory = {0};
        carom_allocator allocator = test_allocator(&memory);
        carom_world *world = NULL;
        assert_ok(carom_world_create(&(carom_world_def){60, 1, &allocator}, &world, NULL));
        carom_actor_def pusher = def;
        pusher.type = CAROM_DYNAMIC;
        pusher.movement = CAROM_PUSH;
        pusher.position.x = -1.025;
        pusher.velocity.x = 0.6;
        carom_actor sensor;
        assert_ok(carom_actor_spawn(world, &def, NULL, NULL));
        assert_ok(carom_actor_spawn(world, &pusher, &sensor, NULL));
        assert_ok(carom_world_step(world, NULL));
        pusher.position.y = 100; // Their events need room, late in the next step.
        for (int i = 0; i < 10; i++) assert_ok(carom_actor_spawn(world, &pusher, NULL, NULL));
        memory.refuse = memory.requests + 1 + refusals;
        refused = carom_world_step(world, NULL) != CAROM_OK;
        memory.refuse = 0;
        pusher.velocity.x = 30;
        assert_ok(carom_actor_set(world, sensor, &pusher, CAROM_FIELD_VELOCITY, NULL));
        assert_ok(carom_world_step(world, NULL));
        int begins = 0;
        for (carom_event e; carom_world_next_event(world, &e);)
            begins += carom_actor_equal(e.b, sensor);
        assert_int_equal(begins, 1);
        carom_world_destroy(world);
    }
    assert_true(refusals > 0);
    carom_shape_release(def.shape);
}

/// One sensor among many that are steady is about to bounce, in a step that is refused some memory.
/// The wall is then taken away. Returns whether the step failed.
static bool fail_before_a_bounce(carom_shape *cube, int ticks_before, size_t refusal) {
    test_memory memory = {0};
    carom_allocator allocator = test_allocator(&memory);
    carom_world *world = NULL;
    assert_ok(carom_world_create(&(carom_world_def){60, 1, &allocator}, &world, NULL));
    carom_actor_def wall = carom_actor_def_default();
    wall.shape = cube;
    carom_actor_def sensor = wall;
    wall.position.x = 1 + 0.5 * (ticks_before + 0.2);
    sensor.type = CAROM_DYNAMIC;
    sensor.movement = CAROM_BOUNCE;
    sensor.layer = 1;
    sensor.collision = (carom_collision){.block = 1, .overlap = 2};
    sensor.velocity.x = 30;
    carom_actor barrier;
    assert_ok(carom_actor_spawn(world, &wall, &barrier, NULL));
    assert_ok(carom_actor_spawn(world, &sensor, NULL, NULL));
    sensor.collision.block = 0;
    sensor.velocity = (carom_vec){0, 0, 0.01};
    for (int i = 0; i < 200; i++) {
        sensor.position = (carom_vec){wall.position.x + 0.6, 2 * i, 0};
        assert_ok(carom_actor_spawn(world, &sensor, NULL, NULL));
    }
    for (int i = 0; i < ticks_before; i++) assert_ok(carom_world_step(world, NULL));
    memory.refuse = memory.requests + refusal;
    bool failed = carom_world_step(world, NULL) != CAROM_OK;
    memory.refuse = 0;
    carom_actor_destroy(world, barrier);
    double met = 0;
    for (int i = 0; failed && i < 4; i++) {
        assert_ok(carom_world_step(world, NULL));
        for (carom_event e; carom_world_next_event(world, &e);)
            if (e.kind == CAROM_EVENT_OVERLAP_BEGIN) met = e.time;
    }
    if (failed) assert_near(met, (wall.position.x + 0.6 - 1) / 30, 1e-6);
    carom_world_destroy(world);
    return failed;
}

TEST(a_forecast_from_a_failed_step_is_not_trusted) {
    carom_shape *cube = NULL;
    assert_ok(carom_shape_aabb(NULL, (carom_bounds){{0, 0, 0}, {1, 1, 1}}, &cube, NULL));
    for (int ticks_before = 8; ticks_before < 12; ticks_before++) {
        size_t refusal = 1;
        while (fail_before_a_bounce(cube, ticks_before, refusal)) refusal++;
        assert_true(refusal > 1);
    }
    carom_shape_release(cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweep_and_prune_and_the_pair_cache_give_the_same_events),
        cmocka_unit_test(sensors_that_coast_long_among_still_actors_give_the_same_events),
        cmocka_unit_test(sensors_that_bounce_off_walls_or_spin_in_place_give_the_same_events),
        cmocka_unit_test(sensors_whose_pairs_are_forecast_give_the_same_events),
        cmocka_unit_test(sweep_and_prune_on_several_threads_gives_the_same_events),
        cmocka_unit_test(a_step_that_ran_out_of_memory_gives_the_same_events_when_tried_again),
        cmocka_unit_test(a_lone_sensor_finds_what_appears_in_its_way_at_any_tick),
        cmocka_unit_test(a_child_given_to_a_steady_sensor_goes_with_it),
        cmocka_unit_test(a_sensor_that_is_steered_after_a_failed_step_misses_nothing),
        cmocka_unit_test(a_forecast_from_a_failed_step_is_not_trusted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
