// Random walkers, sliders and 1,000 m/s bouncers in real levels and generated rooms, watched by a
// judge that shares no geometry with the core. CAROM_SOAK_ROUNDS makes it longer.
#include "model/model.h"
#include "scene.h"
#include "soup.h"
#include <stdlib.h>
#include <unistd.h>

enum { RUNNERS = 30, PUSHERS = 3, TRIGGERS = 8, TICKS = 300, MOST_IDS = 4096, RUNNER_LAYER = 1 };
/// Deeper than this is inside: an edge may stand out by a seam.
static const double INSIDE = 1.001e-4;
/// A contact ends at a wider gap than this.
static const double RELEASE = 1.001e-3;
static const double ROOM = 8;

typedef struct {
    carom_actor actor;
    carom_movement movement;
    blob body;
    carom_vec heading;
    bool crushed, free;
} runner;

typedef struct {
    scene scene;
    test_rng rng;
    unsigned seed;
    soup level, machinery;
    runner runners[RUNNERS];
    carom_actor pushers[PUSHERS];
    size_t pusher_count;
    uint64_t first_trigger;
    bool open[TRIGGERS][MOST_IDS];
    size_t actor_ticks, hits, overlaps, crushes;
} soak;

static void fault(const soak *k, const runner *r, const char *what) {
    carom_vec at = r->body.center;
    fail_msg(
        "seed %u, tick %d: actor %d (movement %d, half %g, radius %g) at (%.6f, %.6f, %.6f) %s",
        k->seed, (int)carom_world_tick(k->scene.world),
        (int)carom_actor_id(k->scene.world, r->actor), r->movement, r->body.half.y, r->body.radius,
        at.x, at.y, at.z, what);
}

static void add_static(soak *k, carom_actor_def def) {
    soup_add(&k->level, def.shape, &(carom_transform){def.position, def.rotation, def.scale});
    spawn(&k->scene, def);
}

static bool is_clear(const soak *k, const runner *self, blob body, double gap) {
    for (const runner *r = k->runners; r < k->runners + RUNNERS; r++)
        if (r != self && !carom_actor_is_null(r->actor) && blob_gap(body, r->body) < gap)
            return false;
    return !soup_nearer(&k->level, body, gap) && !soup_nearer(&k->machinery, body, gap);
}

/// A place a little above a random triangle of the level, and not inside anything.
static carom_vec free_place(soak *k, const runner *r) {
    for (;;) {
        const soup_triangle *t =
            &k->level.triangles.items[test_below(&k->rng, (uint32_t)k->level.triangles.count)];
        blob body = r->body;
        body.center = k->pusher_count > 0 ? test_vec(&k->rng, ROOM - 1)
                                          : carom_add(t->corners[0], V(0.1, 1.2, 0.1));
        carom_actor_list holders;
        assert_ok(carom_world_query_point(k->scene.world, carom_add(body.center, k->scene.origin),
                                          NULL, &holders, NULL));
        if (holders.count == 0 && is_clear(k, NULL, body, 0.01)) return body.center;
    }
}

static void add_runner(soak *k, runner *r) {
    const carom_movement movements[] = {CAROM_WALK, CAROM_WALK, CAROM_SLIDE, CAROM_SLIDE,
                                        CAROM_BOUNCE};
    double size = test_between(&k->rng, 0.1, 0.5);
    uint32_t kind = test_below(&k->rng, 3);
    *r = (runner){.movement = movements[test_below(&k->rng, 5)]};
    r->body = kind == 0 ? (blob){.half = {size, 2 * size, size}}
                        : (blob){.half.y = kind == 1 ? size : 0, .radius = size};
    r->body.center = free_place(k, r);
    carom_shape *shape = kind == 0   ? box(&k->scene, 2 * size, 4 * size, 2 * size)
                         : kind == 1 ? capsule(&k->scene, size, 4 * size)
                                     : ball(&k->scene, size);
    carom_actor_def def = falling(moving(shape, r->body.center, CAROM_VEC_ZERO, r->movement));
    if (r->movement == CAROM_BOUNCE) def.velocity = carom_scale(test_direction(&k->rng), 1000);
    def.layer = RUNNER_LAYER;
    r->actor = spawn(&k->scene, def);
}

static void steer_runner(soak *k, runner *r) {
    if (r->movement == CAROM_BOUNCE) return;
    if (carom_is_zero(r->heading) || test_below(&k->rng, 40) == 0) {
        r->heading = test_direction(&k->rng);
        r->heading.y = 0;
        r->heading = carom_scale(carom_normalized(r->heading), test_between(&k->rng, 0.5, 12));
    }
    bool jumps = test_below(&k->rng, 90) == 0 && is_grounded(&k->scene, r->actor);
    double rise = jumps ? 8 : def_of(&k->scene, r->actor).velocity.y;
    SET(&k->scene, r->actor, VELOCITY, .velocity = {r->heading.x, rise, r->heading.z});
}

static void drive_pushers(soak *k) {
    for (size_t i = 0; i < k->pusher_count; i++)
        if (test_below(&k->rng, 50) == 0)
            assert_ok(carom_actor_move_to(k->scene.world, k->pushers[i],
                                          carom_add(k->scene.origin, test_vec(&k->rng, ROOM)),
                                          test_between(&k->rng, 1, 15), NULL));
}

static void find_machinery(soak *k) {
    soup_free(&k->machinery);
    for (size_t i = 0; i < k->pusher_count; i++) {
        carom_transform transform = state_of(&k->scene, k->pushers[i]).transform;
        transform.position = position_of(&k->scene, k->pushers[i]);
        soup_add(&k->machinery, def_of(&k->scene, k->pushers[i]).shape, &transform);
    }
}

static void read_events(soak *k) {
    for (size_t i = 0; i < k->scene.events.count; i++) {
        const carom_event *event = &k->scene.events.items[i];
        assert_true(isfinite(event->speed + event->depth + carom_dot(event->point, event->normal)));
        k->hits += event->kind == CAROM_EVENT_HIT;
        k->crushes += event->kind == CAROM_EVENT_CRUSH;
        for (runner *r = k->runners; event->kind == CAROM_EVENT_CRUSH && r < k->runners + RUNNERS;
             r++)
            r->crushed |= carom_actor_equal(r->actor, event->b);
    }
    k->scene.events.count = 0;
}

static void step_and_read(soak *k) {
    assert_ok(carom_world_step(k->scene.world, NULL));
    for (carom_event event; carom_world_next_event(k->scene.world, &event);) {
        assert_true(CAROM_APPEND(NULL, &k->scene.events, event));
        if (event.kind > CAROM_EVENT_OVERLAP_BEGIN) continue;
        bool *open = &k->open[carom_actor_id(k->scene.world, event.a) - k->first_trigger]
                             [carom_actor_id(k->scene.world, event.b) % MOST_IDS];
        assert_int_not_equal(*open, event.kind == CAROM_EVENT_OVERLAP_BEGIN);
        *open = !*open;
        k->overlaps += *open;
    }
    read_events(k);
}

/// Follows the runner's centre along the whole of its path. Returns whether it moved.
static bool follow(soak *k, runner *r) {
    carom_points corners;
    assert_ok(carom_actor_path(k->scene.world, r->actor, &corners, NULL));
    carom_vec start = r->body.center;
    for (size_t i = 0; i <= corners.count; i++) {
        carom_vec next = i < corners.count ? carom_sub(carom_points_at(corners, i), k->scene.origin)
                                           : position_of(&k->scene, r->actor);
        if (!isfinite(carom_length(next))) fault(k, r, "is not finite");
        if (soup_crossed(&k->level, r->body.center, next)) fault(k, r, "went through a surface");
        r->body.center = next;
    }
    return !carom_equal(start, r->body.center);
}

/// Whether the runner can go a little way as it is steered.
static bool has_free_way(const soak *k, const runner *r) {
    blob ahead = r->body;
    ahead.center = carom_add_scaled(ahead.center, carom_normalized(r->heading), 1e-3);
    return r->movement != CAROM_BOUNCE && is_clear(k, r, ahead, 0) &&
           is_clear(k, r, r->body, -1e-7) && !r->crushed;
}

static void judge(soak *k) {
    bool moved[RUNNERS];
    find_machinery(k);
    for (size_t i = 0; i < RUNNERS; i++) moved[i] = follow(k, &k->runners[i]);
    for (runner *r = k->runners; r < k->runners + RUNNERS; r++) {
        if (soup_nearer(&k->level, r->body, -INSIDE)) fault(k, r, "is inside the level");
        for (runner *other = k->runners; other < r; other++)
            if (blob_gap(r->body, other->body) < -INSIDE) fault(k, r, "is inside another");
        if (!r->crushed && soup_nearer(&k->machinery, r->body, -INSIDE))
            fault(k, r, "is inside a pusher, with no crush");
        carom_actor ground = state_of(&k->scene, r->actor).ground;
        if (!carom_actor_is_null(ground) && gap_between(&k->scene, r->actor, ground) > RELEASE)
            fault(k, r, "is clear of its ground");
        if (!moved[r - k->runners] && r->free) fault(k, r, "is stuck");
    }
    k->actor_ticks += RUNNERS;
}

/// Forgets the crush of a runner that is free again, and replaces one that has left the level.
static void tend(soak *k, runner *r) {
    bool held = false;
    for (size_t i = 0; r->crushed && i < k->pusher_count; i++)
        held |= gap_between(&k->scene, r->actor, k->pushers[i]) < 1e-3;
    r->crushed = held;
    if (carom_bounds_contain(k->level.box, r->body.center)) return;
    if (k->pusher_count > 0) fault(k, r, "has left a closed room");
    if (r->movement != CAROM_BOUNCE && r->body.center.y > k->level.box.min.y) return;
    carom_actor_destroy(k->scene.world, r->actor);
    add_runner(k, r);
}

static void build_room(soak *k) {
    scene *s = &k->scene;
    const carom_vec axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 6; i++) {
        carom_vec size =
            carom_add_scaled(V(4 * ROOM, 4 * ROOM, 4 * ROOM), axes[i / 2], 0.02 - 4 * ROOM);
        add_static(k, fixed(box(s, size.x, size.y, size.z),
                            carom_scale(axes[i / 2], i % 2 ? ROOM : -ROOM)));
    }
    // Slabs that lean into the floor and into each other make wedges of every angle.
    for (int i = 0; i < 12; i++) {
        carom_actor_def slab =
            fixed(i % 2 ? box(s, 6, 0.3, 6) : grid_mesh(s, 5, 5), test_vec(&k->rng, ROOM));
        slab.position.y = test_between(&k->rng, -ROOM, 1 - ROOM);
        slab.rotation = carom_quat_from_euler(test_vec(&k->rng, i % 3 ? 25 : 90));
        add_static(k, slab);
    }
    for (; k->pusher_count < PUSHERS; k->pusher_count++) {
        carom_actor_def def =
            moving(box(s, 5, 2, 4), V(0, 1 - ROOM, 0), CAROM_VEC_ZERO, CAROM_PUSH);
        def.collision.block = 1U << RUNNER_LAYER;
        if (k->pusher_count == 0) def.spin = test_vec(&k->rng, 90);
        k->pushers[k->pusher_count] = spawn(s, def);
    }
    find_machinery(k);
}

static void play(soak *k) {
    soup_file(&k->level);
    for (int i = 0; i < TRIGGERS; i++) {
        carom_actor trigger =
            spawn(&k->scene, as_trigger(fixed(ball(&k->scene, 3), free_place(k, &(runner){0}))));
        if (i == 0) k->first_trigger = carom_actor_id(k->scene.world, trigger);
    }
    for (runner *r = k->runners; r < k->runners + RUNNERS; r++) add_runner(k, r);
    for (int i = 0; i < TICKS; i++) {
        drive_pushers(k);
        for (runner *r = k->runners; r < k->runners + RUNNERS; r++) {
            steer_runner(k, r);
            r->free = has_free_way(k, r);
        }
        step_and_read(k);
        judge(k);
        for (runner *r = k->runners; r < k->runners + RUNNERS; r++) tend(k, r);
    }
}

/// Plays rounds in the level, or in generated rooms if that is NULL.
static void soak_in(carom_shape *level, unsigned rounds_for_one) {
    const char *asked = getenv("CAROM_SOAK_ROUNDS");
    unsigned rounds = rounds_for_one * (asked ? (unsigned)strtoul(asked, NULL, 10) : 2);
    const double rates[] = {60, 30, 240};
    soak total = {0};
    for (unsigned seed = 0; seed < rounds; seed++) {
        carom_vec origin = seed % 2 ? V(9e6, 0, -9e6) : CAROM_VEC_ZERO;
        soak k = {scene_open(rates[seed % 3], origin), test_rng_from(seed), seed};
        if (level)
            add_static(&k, fixed(level, CAROM_VEC_ZERO));
        else
            build_room(&k);
        play(&k);
        total.actor_ticks += k.actor_ticks;
        total.hits += k.hits;
        total.overlaps += k.overlaps;
        total.crushes += k.crushes;
        soup_free(&k.level);
        soup_free(&k.machinery);
        scene_close(&k.scene);
    }
    print_message("%zu actor-ticks, %zu hits, %zu overlaps, %zu crushes\n", total.actor_ticks,
                  total.hits, total.overlaps, total.crushes);
    assert_true(total.hits > 0 && total.overlaps > 0);
}

static void soak_in_model(const char *path) {
    if (access(path, R_OK) != 0) skip();
    carom_model *model = NULL;
    carom_shape *shape = NULL;
    assert_ok(carom_model_load(path, NULL, NULL, &model, NULL));
    assert_ok(carom_model_shape(model, CAROM_VOLUME_MESH, &shape, NULL));
    soak_in(shape, 1);
    carom_model_release(model);
}

TEST(nothing_goes_wrong_in_closed_rooms_with_wedges_and_pushers) {
    soak_in(NULL, 3);
}

TEST(nothing_goes_wrong_in_a_dungeon) {
    soak_in_model("../shared/models/dungeon.obj");
}

TEST(nothing_goes_wrong_on_a_navigation_course) {
    soak_in_model("../shared/models/nav_test.obj");
}

TEST(nothing_goes_wrong_on_rolling_ground) {
    soak_in_model("../shared/models/undulating.obj");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_goes_wrong_in_closed_rooms_with_wedges_and_pushers),
        cmocka_unit_test(nothing_goes_wrong_in_a_dungeon),
        cmocka_unit_test(nothing_goes_wrong_on_a_navigation_course),
        cmocka_unit_test(nothing_goes_wrong_on_rolling_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
