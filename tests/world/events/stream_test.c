// The event stream against brute force, under random spawns, changes, moves and destroys.
//
// Every shape here is an axis-aligned box grown by a radius, so the distance between two has a
// closed form, and is convex in time. The oracle tries every pair in every tick.
#include "scene.h"
#include <stdlib.h>

enum { MOST_ACTORS = 160, TICKS = 40, LAYERS = 3, SEEDS = 60 };
static const double DEPTH = 1e-6;

typedef struct {
    carom_actor actor;
    carom_actor_def def;
    carom_vec half;
    double radius;
    bool alive, teleported;
} figure;

typedef struct {
    double time;
    carom_event_kind kind;
    carom_end_reason reason;
    int a, b;
} expected;

typedef struct {
    scene scene;
    test_rng rng;
    unsigned seed;
    figure figures[MOST_ACTORS];
    int count;
    bool open[MOST_ACTORS][MOST_ACTORS];
    CAROM_ARRAY(expected) events;
} trial;

static void pick_shape(trial *t, figure *f) {
    carom_vec size = carom_add(test_vec(&t->rng, 0.7), V(0.8, 0.8, 0.8));
    uint32_t kind = test_below(&t->rng, 3);
    f->radius = kind == 0 ? 0 : size.x;
    f->half = kind == 0 ? size : V(0, kind == 1 ? size.y : 0, 0);
    f->def.shape = kind == 0   ? box(&t->scene, 2 * size.x, 2 * size.y, 2 * size.z)
                   : kind == 1 ? capsule(&t->scene, size.x, 2 * (size.x + size.y))
                               : ball(&t->scene, size.x);
}

static carom_vec pick_velocity(trial *t) {
    const double speeds[] = {0, 3, 20, 400};
    return test_vec(&t->rng, speeds[test_below(&t->rng, 4)]);
}

static void add_figure(trial *t) {
    if (t->count == MOST_ACTORS) return;
    figure *f = &t->figures[t->count++];
    f->def = as_trigger(fixed(NULL, test_vec(&t->rng, 5)));
    pick_shape(t, f);
    f->def.layer = test_below(&t->rng, LAYERS);
    if (test_below(&t->rng, 4) > 0) {
        f->def.type = CAROM_DYNAMIC;
        f->def.velocity = pick_velocity(t);
    }
    f->actor = spawn(&t->scene, f->def);
    f->alive = f->teleported = true;
}

static void change_figure(trial *t, figure *f) {
    bool dynamic = f->def.type == CAROM_DYNAMIC;
    uint32_t fields = 0;
    switch (test_below(&t->rng, 9)) {
    case 0:
        f->alive = false;
        carom_actor_destroy(t->scene.world, f->actor);
        return;
    case 1:
        f->def.enabled = !f->def.enabled;
        fields = CAROM_FIELD_ENABLED;
        break;
    case 2:
        f->def.layer = test_below(&t->rng, LAYERS);
        fields = CAROM_FIELD_LAYER;
        break;
    case 3:
        pick_shape(t, f);
        fields = CAROM_FIELD_SHAPE;
        break;
    case 4:
        f->def.collision.overlap = ~(uint64_t)(1U << test_below(&t->rng, LAYERS + 1));
        fields = CAROM_FIELD_COLLISION;
        break;
    case 5:
        f->def.type = dynamic ? CAROM_STATIC : CAROM_DYNAMIC;
        f->def.velocity = CAROM_VEC_ZERO;
        fields = CAROM_FIELD_TYPE;
        break;
    case 6:
        if (!dynamic) return;
        f->def.velocity = pick_velocity(t);
        fields = CAROM_FIELD_VELOCITY;
        break;
    default:
        if (!dynamic) return;
        f->def.position = test_vec(&t->rng, 5);
        f->teleported = true;
        fields = CAROM_FIELD_POSITION;
    }
    assert_ok(carom_actor_set(t->scene.world, f->actor, &f->def, fields, NULL));
}

/// Below zero where they overlap.
static double clearance(const figure *a, const figure *b, double seconds) {
    carom_vec p = carom_add_scaled(carom_sub(a->def.position, b->def.position),
                                   carom_sub(a->def.velocity, b->def.velocity), seconds);
    carom_vec q = carom_sub(V(fabs(p.x), fabs(p.y), fabs(p.z)), carom_add(a->half, b->half));
    double outside = carom_length(V(fmax(q.x, 0), fmax(q.y, 0), fmax(q.z, 0)));
    return outside + fmin(fmax(q.x, fmax(q.y, q.z)), 0) - a->radius - b->radius + DEPTH;
}

static double crossing(const figure *a, const figure *b, double outside, double inside) {
    for (int i = 0; i < 50; i++) {
        double middle = (outside + inside) / 2;
        *(clearance(a, b, middle) < 0 ? &inside : &outside) = middle;
    }
    return inside;
}

static double nearest_time(const figure *a, const figure *b, double from, double to) {
    for (int i = 0; i < 60; i++) {
        double third = (to - from) / 3;
        if (clearance(a, b, from + third) < clearance(a, b, to - third))
            to -= third;
        else
            from += third;
    }
    return from;
}

static void toggle(trial *t, int a, int b, double seconds, carom_end_reason reason) {
    t->open[a][b] = !t->open[a][b];
    expected event = {carom_world_time(t->scene.world) + seconds,
                      t->open[a][b] ? CAROM_EVENT_OVERLAP_BEGIN : CAROM_EVENT_OVERLAP_END,
                      t->open[a][b] ? CAROM_END_MOVED : reason, a, b};
    assert_true(CAROM_APPEND(NULL, &t->events, event));
}

static bool can_overlap(const figure *a, const figure *b) {
    return a->alive && b->alive && a->def.enabled && b->def.enabled &&
           (a->def.type == CAROM_DYNAMIC || b->def.type == CAROM_DYNAMIC) &&
           (a->def.collision.overlap >> b->def.layer & b->def.collision.overlap >> a->def.layer &
            1);
}

static void predict_pair(trial *t, int i, int k, double dt) {
    const figure *a = &t->figures[i];
    const figure *b = &t->figures[k];
    if (!can_overlap(a, b)) {
        if (t->open[i][k])
            toggle(t, i, k, 0, a->alive && b->alive ? CAROM_END_CHANGED : CAROM_END_DESTROYED);
        return;
    }
    double start = clearance(a, b, 0);
    if (t->open[i][k] != (start < 0))
        toggle(t, i, k, 0, a->teleported || b->teleported ? CAROM_END_MOVED : CAROM_END_CHANGED);
    if (start > carom_distance(a->def.velocity, b->def.velocity) * dt) return;
    bool ends_inside = clearance(a, b, dt) < 0;
    double deepest = start < 0 ? 0 : ends_inside ? dt : nearest_time(a, b, 0, dt);
    if (clearance(a, b, deepest) >= 0) return;
    if (start >= 0) toggle(t, i, k, crossing(a, b, 0, deepest), CAROM_END_MOVED);
    if (!ends_inside) toggle(t, i, k, crossing(a, b, dt, deepest), CAROM_END_MOVED);
}

static int compare_expected(const void *first, const void *second) {
    const expected *a = first;
    const expected *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    return a->a != b->a ? a->a - b->a : a->b - b->b;
}

static void check_stream(trial *t) {
    size_t matched = 0;
    for (size_t i = 0; i < t->scene.events.count; i++) {
        const carom_event *got = &t->scene.events.items[i];
        if (got->kind == CAROM_EVENT_GONE) continue;
        if (matched == t->events.count) fail_msg("seed %u: an event too many", t->seed);
        const expected *want = &t->events.items[matched++];
        if (got->kind != want->kind || got->reason != want->reason ||
            !carom_actor_equal(got->a, t->figures[want->a].actor) ||
            !carom_actor_equal(got->b, t->figures[want->b].actor) ||
            fabs(got->time - want->time) > 1e-7)
            fail_msg("seed %u: got kind %d at %.9f, wanted kind %d of %d and %d at %.9f", t->seed,
                     got->kind, got->time, want->kind, want->a, want->b, want->time);
    }
    if (matched != t->events.count) fail_msg("seed %u: an event is missing", t->seed);
}

static size_t play_tick(trial *t) {
    double dt = 1 / t->scene.rate;
    for (uint32_t i = test_below(&t->rng, 6); i > 0; i--) add_figure(t);
    for (uint32_t i = test_below(&t->rng, 12); i > 0; i--) {
        figure *f = &t->figures[test_below(&t->rng, (uint32_t)t->count)];
        if (f->alive) change_figure(t, f);
    }
    t->events.count = t->scene.events.count = 0;
    for (int i = 0; i < t->count; i++)
        for (int k = i + 1; k < t->count; k++) predict_pair(t, i, k, dt);
    if (t->events.count > 0)
        qsort(t->events.items, t->events.count, sizeof(expected), compare_expected);
    tick(&t->scene);
    check_stream(t);
    for (figure *f = t->figures; f < t->figures + t->count; f++) {
        f->teleported = false;
        if (f->def.enabled)
            f->def.position = carom_add_scaled(f->def.position, f->def.velocity, dt);
    }
    const char *fault = carom_world_validate(t->scene.world);
    if (fault) fail_msg("seed %u: %s", t->seed, fault);
    return t->events.count;
}

TEST(the_events_are_those_of_brute_force_in_the_same_order) {
    size_t events = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        trial t = {scene_open(60, CAROM_VEC_ZERO), test_rng_from(seed), seed};
        while (t.count < 30) add_figure(&t);
        for (int i = 0; i < TICKS; i++) events += play_tick(&t);
        CAROM_RELEASE(NULL, &t.events);
        scene_close(&t.scene);
    }
    assert_true(events > 20000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_events_are_those_of_brute_force_in_the_same_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
