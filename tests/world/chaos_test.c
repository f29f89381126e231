// Random sequences of every call, in a crowded room: whatever happens, begin and end alternate, the
// world stays whole, and neither threads, copies nor a refused allocation change a bit of the
// result.
#include "base/hash.h"
#include "scene.h"
#include "world/actors/filter.h"
#include "world/world.h"

enum { SHAPES = 9, SPARE_ACTORS = 100 };

typedef struct {
    carom_world *world;
    test_rng rng;
    unsigned seed;
    double room;
    carom_shape *const *shapes;
    carom_actor *actors;
    uint32_t count, most;
    bool *open; ///< For each pair.
    size_t events, open_count;
    uint64_t digest; ///< Of all that events and the actors that they name have shown.

    carom_world *spare; ///< If not NULL, play keeps moving to a copy here.
    test_rng copy_rng;
} chaos;

/// Makes a call again if it ran out of memory, which must have changed nothing.
#define PERSIST(call)                                                                              \
    do {                                                                                           \
    } while ((call) == CAROM_NO_MEMORY)

static void make_shapes(scene *s, carom_shape **shapes) {
    shapes[0] = box(s, 1, 1, 1);
    shapes[1] = ball(s, 0.5);
    shapes[2] = capsule(s, 0.3, 1.5);
    shapes[3] = ball(s, 0);
    shapes[4] = grid_mesh(s, 2, 2);
    assert_ok(carom_shape_cylinder(NULL, 0.6, 0.5, 7, &shapes[5], NULL));
    const carom_part parts[] = {{shapes[0], {0.5, 0, 0}, CAROM_QUAT_IDENTITY},
                                {shapes[1], {-0.5, 0.3, 0}, CAROM_QUAT_IDENTITY}};
    assert_ok(carom_shape_compound(NULL, parts, 2, &shapes[6], NULL));
    const double heights[] = {0, 0.5, 0.1, 0.3, 1, 0.2, 0, 0.4, 0};
    assert_ok(carom_shape_heightfield(NULL, heights, 3, 3, V(2, 1, 2), &shapes[7], NULL));
    assert_ok(carom_shape_aabb(NULL, (carom_bounds){{0, 0, 0}, {1.5, 0.2, 0.5}}, &shapes[8], NULL));
    for (int i = 5; i < SHAPES; i++) scene_keep(s, shapes[i]);
}

static bool one_in(chaos *c, uint32_t count) {
    return test_below(&c->rng, count) == 0;
}

static carom_actor anyone(chaos *c) {
    return c->count > 0 ? c->actors[test_below(&c->rng, c->count)] : ANYONE;
}

static carom_actor_def any_def(chaos *c, carom_actor *ignored) {
    carom_actor_def def = fixed(c->shapes[test_below(&c->rng, SHAPES)], test_vec(&c->rng, c->room));
    def.type = one_in(c, 5) ? CAROM_STATIC : CAROM_DYNAMIC;
    def.movement = test_below(&c->rng, CAROM_PUSH + 1);
    if (one_in(c, 2)) def.rotation = test_rotation(&c->rng);
    if (one_in(c, 3)) def = as_trigger(def);
    if (one_in(c, 8)) def.scale = V(-1.5, 1.5, 1.5);
    if (one_in(c, 8)) def.one_way = test_direction(&c->rng);
    if (one_in(c, 8)) def.lifetime = test_between(&c->rng, 0, 0.3);
    if (one_in(c, 8)) def.parent = anyone(c);
    *ignored = anyone(c);
    def.ignore = (carom_actor_list){ignored, one_in(c, 6)};
    def.enabled = !one_in(c, 10);
    def.friction = one_in(c, 2) ? 0.3 : 0;
    static const carom_movement_rule rules[] = {{"ice", CAROM_NO_INDEX, CAROM_BOUNCE},
                                                {NULL, 0, CAROM_STOP}};
    if (one_in(c, 4)) def.priority = one_in(c, 2) ? 1 : -1;
    if (one_in(c, 4)) def.material = one_in(c, 2) ? "ice" : "mud";
    if (one_in(c, 8)) def.movement_rules = (carom_movement_rules){rules, 1 + one_in(c, 2)};
    if (one_in(c, 8)) def.surface_velocity = test_vec(&c->rng, 3);
    if (one_in(c, 8)) def.walk_up = test_direction(&c->rng);
    if (one_in(c, 8)) def.lock = CAROM_LOCK_X + test_below(&c->rng, 3);
    if (one_in(c, 16)) def.carried_velocity = test_vec(&c->rng, 3);
    if (def.type == CAROM_STATIC) return def;
    def.velocity = test_vec(&c->rng, one_in(c, 10) ? 200 : 6);
    if (one_in(c, 2)) def.acceleration = GRAVITY;
    if (one_in(c, 6)) def.spin = test_vec(&c->rng, 600);
    return def;
}

static void add_actor(chaos *c) {
    carom_actor ignored;
    carom_actor_def def = any_def(c, &ignored);
    carom_status status = CAROM_INVALID;
    if (c->count < c->most)
        PERSIST(status = carom_actor_spawn(c->world, &def, &c->actors[c->count], NULL));
    c->count += status == CAROM_OK;
}

/// Now and then, carries on in a copy. The world that is left goes its own way, so that the next
/// copy has a different one to overwrite.
static void maybe_switch_to_copy(chaos *c) {
    if (!c->spare || test_below(&c->copy_rng, 12)) return;
    uint64_t source = carom_world_hash(c->world), target = carom_world_hash(c->spare);
    while (carom_world_copy(c->spare, c->world, NULL) == CAROM_NO_MEMORY) {
        assert_int_equal(carom_world_hash(c->spare), target);
        assert_null(carom_world_validate(c->spare));
    }
    assert_int_equal(carom_world_hash(c->world), source);
    carom_world *left = c->world;
    c->world = c->spare;
    c->spare = left;
    for (uint32_t calls = test_below(&c->copy_rng, 6); calls > 0; calls--) {
        carom_actor_def def =
            falling(moving(c->shapes[1], test_vec(&c->copy_rng, c->room), V(1, 0, 0), CAROM_WALK));
        PERSIST(carom_actor_spawn(left, &def, NULL, NULL));
        carom_actor_destroy(left, c->actors[test_below(&c->copy_rng, c->count)]);
        if (calls % 2) PERSIST(carom_world_step(left, NULL));
    }
}

static void meddle(chaos *c) {
    maybe_switch_to_copy(c);
    carom_actor actor = anyone(c);
    carom_actor ignored;
    carom_actor_def def = any_def(c, &ignored);
    size_t fields = 0;
    carom_actor_fields(&fields);
    uint64_t field = UINT64_C(1) << test_below(&c->rng, (uint32_t)fields);
    carom_hit_list hits;
    switch (test_below(&c->rng, 10)) {
    case 0: add_actor(c); break;
    case 1: carom_actor_destroy(c->world, actor); break;
    case 2:
        PERSIST(carom_actor_move(c->world, actor, carom_scale(def.position, 0.5), NULL, NULL));
        break;
    case 3: PERSIST(carom_actor_move_to(c->world, actor, def.position, 30, NULL)); break;
    case 4:
        PERSIST(carom_world_cast(c->world, &(carom_cast){.to = def.position}, &hits, NULL));
        break;
    case 5: {
        bool travels = one_in(c, 2);
        PERSIST(carom_actor_pose_to(c->world, actor, travels ? &def.position : NULL, &def.rotation,
                                    def.friction, NULL));
        break;
    }
    default: PERSIST(carom_actor_set(c->world, actor, &def, field, NULL));
    }
}

static void digest_event(chaos *c, const carom_event *event) {
    uint64_t digest = carom_hash_word(c->digest, carom_actor_id(c->world, event->b) << 8 |
                                                     event->kind << 4 | event->reason);
    digest = carom_hash_vec(carom_hash_vec(digest, event->point), event->normal);
    digest = carom_hash_vec(digest, V(event->time, event->speed, event->depth));
    if (event->shape_a)
        digest =
            carom_hash_word(digest, carom_shape_describe(event->shape_a)->hash + event->part_a);
    carom_actor_travel travel;
    PERSIST(carom_actor_get_travel(c->world, event->a, &travel, NULL));
    digest = carom_hash_vec(carom_hash_word(digest, travel.id), travel.ground_normal);
    for (size_t i = 0; i < travel.contacts.count; i++)
        digest = carom_hash_vec(digest, travel.contacts.items[i].point);
    for (size_t i = 0; i < travel.corner_count; i++)
        digest = carom_hash_vec(digest, travel.corners[i]);
    c->digest = digest;
}

static void check_event(chaos *c, const carom_event *event) {
    c->events++;
    digest_event(c, event);
    if (!isfinite(event->time + event->speed + event->depth +
                  carom_dot(event->point, event->normal)))
        fail_msg("seed %u: an event is not finite", c->seed);
    if (event->kind > CAROM_EVENT_OVERLAP_BEGIN) return;
    uint64_t a = carom_actor_id(c->world, event->a);
    uint64_t b = carom_actor_id(c->world, event->b);
    assert_true(a > 0 && a < b);
    bool begins = event->kind == CAROM_EVENT_OVERLAP_BEGIN;
    if (c->open[(a - 1) * c->most + b - 1] == begins)
        fail_msg("seed %u: begin and end do not alternate", c->seed);
    c->open[(a - 1) * c->most + b - 1] = begins;
    c->open_count += begins ? 1 : (size_t)-1;
}

/// Without meddling in its delivery, a tick ends with just the overlapping pairs open.
static void check_open_pairs(chaos *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        for (uint32_t k = i + 1; k < c->count; k++) {
            bool due =
                carom_actor_overlaps(c->world, c->actors[i], c->actors[k]) &&
                carom_pair_response(&c->world->actors, c->actors[i].index, c->actors[k].index,
                                    &(carom_why_reason){0}) == CAROM_OVERLAP;
            if (c->open[i * c->most + k] != due)
                fail_msg("seed %u, tick %d: %u and %u (flags %x and %x) are out of step", c->seed,
                         (int)carom_world_tick(c->world), i + 1, k + 1,
                         carom_body_at(&c->world->actors, c->actors[i].index)->flags,
                         carom_body_at(&c->world->actors, c->actors[k].index)->flags);
        }
    }
}

static void play_tick(chaos *c, bool meddling) {
    PERSIST(carom_world_step(c->world, NULL));
    double time = 0;
    for (carom_event event; carom_world_next_event(c->world, &event);) {
        check_event(c, &event);
        if (event.time < time) fail_msg("seed %u: events are out of order", c->seed);
        time = event.time;
        if (meddling && one_in(c, 6)) meddle(c);
        if (meddling && one_in(c, 30)) carom_actor_destroy(c->world, event.a);
    }
}

/// How deep a pair is that must not get inside each other, or 0 if it is not such a pair.
static double forbidden_depth(const chaos *c, uint32_t i, uint32_t k) {
    if (!carom_actor_alive(c->world, c->actors[i]) || !carom_actor_alive(c->world, c->actors[k]))
        return 0;
    for (int side = 0; side < 2; side++) {
        carom_actor_def def = {0};
        carom_actor_get(c->world, c->actors[side ? i : k], &def);
        bool pushes = def.type == CAROM_DYNAMIC && def.movement == CAROM_PUSH;
        if (pushes || !carom_is_zero(def.one_way)) return 0;
    }
    return -carom_blocking_gap(&c->world->actors, c->actors[i].index, c->actors[k].index);
}

/// Plays a tick with no meddling, in which no pair that was apart may get inside each other.
static void play_watched_tick(chaos *c) {
    static const double SEAM = 1.001e-4;
    bool *was_inside = carom_allocate(NULL, (size_t)c->count * c->count, sizeof *was_inside);
    for (uint32_t i = 0; i < c->count; i++)
        for (uint32_t k = 0; k < i; k++)
            was_inside[i * c->count + k] = forbidden_depth(c, i, k) > 1e-7;
    play_tick(c, false);
    check_open_pairs(c);
    for (uint32_t i = 0; i < c->count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (!was_inside[i * c->count + k] && forbidden_depth(c, i, k) > SEAM)
                fail_msg("seed %u, tick %d: actor %u got %g into actor %u", c->seed,
                         (int)carom_world_tick(c->world), i + 1, forbidden_depth(c, i, k), k + 1);
    carom_free(NULL, was_inside);
}

typedef struct {
    unsigned seed;
    uint32_t actors, ticks, threads;
    double more_room;
    const carom_allocator *allocator;
    bool audited, copied;
} recipe;

static uint64_t play(recipe r) {
    scene shapes_owner = scene_open(60, CAROM_VEC_ZERO);
    carom_shape *shapes[SHAPES];
    make_shapes(&shapes_owner, shapes);
    chaos *c = carom_allocate(NULL, 1, sizeof *c);
    c->rng = test_rng_from(r.seed);
    c->seed = r.seed;
    c->room = cbrt(r.actors) + r.more_room;
    c->shapes = shapes;
    c->most = r.actors + SPARE_ACTORS;
    c->actors = carom_allocate(NULL, c->most, sizeof *c->actors);
    c->open = carom_allocate(NULL, (size_t)c->most * c->most, sizeof *c->open);
    carom_world_def def = {.tick_rate = 60, .threads = r.threads, .allocator = r.allocator};
    PERSIST(carom_world_create(&def, &c->world, NULL));
    def.tick_rate = 1;
    if (r.copied) PERSIST(carom_world_create(&def, &c->spare, NULL));
    c->copy_rng = test_rng_from(~r.seed);
    while (c->count < r.actors) add_actor(c);
    for (uint32_t i = 0; i < r.ticks; i++) {
        for (int k = 0; k < 4; k++) meddle(c);
        if (r.audited && i % 2 == 0)
            play_watched_tick(c);
        else
            play_tick(c, true);
        const char *fault = r.audited ? carom_world_validate(c->world) : NULL;
        if (fault) fail_msg("seed %u: %s", r.seed, fault);
    }
    uint64_t hash = carom_hash_word(carom_world_hash(c->world), c->digest);
    for (uint32_t i = 0; i < c->count; i++) carom_actor_destroy(c->world, c->actors[i]);
    play_tick(c, false);
    assert_int_equal(c->open_count, 0);
    assert_true(c->events > r.actors);
    carom_world_destroy(c->world);
    carom_world_destroy(c->spare);
    carom_free(NULL, c->actors);
    carom_free(NULL, c->open);
    carom_free(NULL, c);
    scene_close(&shapes_owner);
    return hash;
}

TEST(any_sequence_of_calls_leaves_the_world_whole) {
    for (unsigned seed = 0; seed < 100; seed++)
        play((recipe){.seed = seed, .actors = 30, .ticks = 24, .threads = 1, .audited = true});
}

TEST(the_number_of_threads_changes_no_bit) {
    // With room to spare there are many islands to share out, not one that takes in everything.
    recipe r = {.seed = 1, .actors = 1600, .ticks = 8, .threads = 1, .more_room = 8};
    uint64_t hash = play(r);
    for (r.threads = 2; r.threads <= 8; r.threads *= 4) assert_int_equal(play(r), hash);
    r.seed++;
    assert_int_not_equal(play(r), hash);
}

TEST(refusing_each_allocation_in_turn_changes_no_bit_and_leaks_nothing) {
    for (unsigned seed = 0; seed < 2; seed++) {
        test_memory memory = {0};
        carom_allocator allocator = test_allocator(&memory);
        recipe r = {.seed = seed, .actors = 14, .ticks = 6, .threads = 1, .allocator = &allocator};
        uint64_t hash = play(r);
        for (size_t refuse = memory.requests; refuse > 0; refuse--) {
            memory = (test_memory){.refuse = refuse};
            if (play(r) != hash) fail_msg("seed %u: refusing request %zu changed it", seed, refuse);
            assert_int_equal(memory.live, 0);
        }
    }
}

TEST(a_copy_made_at_any_moment_gives_the_same_events_and_bits_ever_after) {
    for (unsigned seed = 0; seed < 60; seed++) {
        recipe r = {.seed = seed, .actors = 30, .ticks = 24, .threads = 1, .more_room = seed % 4};
        uint64_t hash = play(r);
        r.copied = true;
        if (play(r) != hash) fail_msg("seed %u: a copy went another way", seed);
    }
}

TEST(a_copy_that_runs_out_of_memory_leaves_both_worlds_whole) {
    test_memory memory = {0};
    carom_allocator allocator = test_allocator(&memory);
    recipe r = {.seed = 2, .actors = 10, .ticks = 5, .threads = 1, .allocator = &allocator};
    uint64_t hash = play(r);
    size_t without_copies = memory.requests;
    r.copied = true;
    memory = (test_memory){0};
    assert_int_equal(play(r), hash);
    assert_true(memory.requests > without_copies);
    for (size_t refuse = memory.requests; refuse > 0; refuse--) {
        memory = (test_memory){.refuse = refuse};
        if (play(r) != hash) fail_msg("refusing request %zu changed it", refuse);
        assert_int_equal(memory.live, 0);
    }
}

// Rounding depends on where a walker's triangles were cached, which chaos seldom keeps for long.
SCENE_TEST(a_rollback_of_walkers_on_a_mesh_repeats_its_bits_and_needs_no_memory) {
    carom_actor_def hill = fixed(grid_mesh(s, 30, 30), V(-15, 0, -15));
    hill.rotation = carom_quat_from_axis(V(1, 0, 2), 10);
    spawn(s, hill);
    for (int i = 0; i < 8; i++) {
        carom_actor_def def = walker(capsule(s, 0.3, 1.5), V(i - 4, 5, 0.37 * i));
        def.velocity = V(0.7, 0, 0.31 * i - 1);
        spawn(s, def);
    }
    run(s, 1);
    test_memory memory = {0};
    carom_allocator allocator = test_allocator(&memory);
    carom_world *saved = NULL;
    assert_ok(carom_world_create(&(carom_world_def){60, 1, &allocator}, &saved, NULL));
    assert_ok(carom_world_copy(saved, s->world, NULL));
    run(s, 1);
    uint64_t hash = carom_world_hash(s->world);
    assert_ok(carom_world_copy(s->world, saved, NULL));
    size_t requests = memory.requests;
    assert_ok(carom_world_copy(saved, s->world, NULL));
    assert_int_equal(memory.requests, requests);
    assert_int_not_equal(carom_world_hash(s->world), hash);
    run(s, 1);
    assert_int_equal(carom_world_hash(s->world), hash);
    carom_world_destroy(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sequence_of_calls_leaves_the_world_whole),
        cmocka_unit_test(the_number_of_threads_changes_no_bit),
        cmocka_unit_test(refusing_each_allocation_in_turn_changes_no_bit_and_leaks_nothing),
        cmocka_unit_test(a_copy_made_at_any_moment_gives_the_same_events_and_bits_ever_after),
        cmocka_unit_test(a_copy_that_runs_out_of_memory_leaves_both_worlds_whole),
        cmocka_unit_test(a_rollback_of_walkers_on_a_mesh_repeats_its_bits_and_needs_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
