// Free flight, turning triggers and bounces give the same events at 8 times the tick rate.
#include "motion/cases.h"
#include "oracle/solid.h"

enum { TRIGGERS = 6 };
/// The time that 0.1 mm takes at 0.5 m/s, which is a slow crossing here.
static const double MOMENT = 2e-4;

typedef enum { FLIGHT, TURNING_TRIGGERS, BOUNCES } trial;

static carom_shape *random_shape(scene *s, test_rng *rng, double length, double width) {
    const solid kinds[] = {solid_capsule(width, 0), solid_capsule(width, length),
                           solid_prism(width, length),
                           solid_box(CAROM_VEC_ZERO, V(length, width, width))};
    return solid_shape(s, &kinds[test_below(rng, 4)]);
}

static void spawn_triggers(scene *s, test_rng *rng, const carom_actor_def *thrown, trial kind) {
    for (int i = 0; i < TRIGGERS; i++) {
        double time = test_between(rng, 0, 0.6);
        carom_vec on_path = carom_add_scaled(
            thrown->position, carom_add_scaled(thrown->velocity, GRAVITY, time / 2), time);
        carom_shape *shape = random_shape(s, rng, 1, case_magnitude(rng, 0.01, 0.3));
        carom_actor_def def = fixed(shape, carom_add(on_path, test_vec(rng, 0.4)));
        def.collision = (carom_collision){.overlap = 1U << thrown->layer};
        def.rotation = test_rotation(rng);
        if (kind != FLIGHT) {
            def.type = CAROM_DYNAMIC;
            def.spin = test_vec(rng, case_magnitude(rng, 30, 3000));
        }
        spawn(s, def);
    }
}

/// Builds the scene that the generator gives, plays it, and returns the thrown actor's bounciness.
static double play(scene *s, test_rng rng, trial kind) {
    carom_shape *shape = random_shape(s, &rng, 0.3, 0.15);
    carom_actor_def thrown = falling(moving(shape, V(0, 2, 0), test_vec(&rng, 8), CAROM_BOUNCE));
    thrown.layer = 1;
    thrown.bounciness = test_between(&rng, 0.4, 0.85);
    thrown.rotation = test_rotation(&rng);
    if (kind == TURNING_TRIGGERS) thrown.spin = test_vec(&rng, 360);
    spawn(s, thrown);
    spawn_triggers(s, &rng, &thrown, kind);
    if (kind == BOUNCES) {
        spawn_slope(s, test_below(&rng, 2) ? 0 : test_between(&rng, -15, 15));
        spawn(s, fixed(box(s, 1, 400, 400), V(-2, 0, 0)));
        spawn(s, fixed(box(s, 1, 400, 400), V(2, 0, 0)));
    }
    run(s, kind == BOUNCES ? 3 : 1);
    return thrown.bounciness;
}

/// The last bounce before one whose rebound gravity would undo within two ticks at this rate.
/// That next landing need raise no hit, since the contact may have lasted.
static double settling_time(const scene *s, double bounciness, double rate) {
    for (size_t i = 0; i < s->events.count; i++) {
        const carom_event *e = &s->events.items[i];
        if (e->kind == CAROM_EVENT_HIT && fabs(e->normal.y) > 0.5 &&
            e->speed * bounciness * bounciness < -GRAVITY.y * 2 / rate)
            return e->time;
    }
    return carom_world_time(s->world);
}

/// How many events in the scene are of this one's kind and pair, and come by that time.
static int count_alike(const scene *s, const carom_event *like, double time) {
    int count = 0;
    for (size_t i = 0; i < s->events.count; i++) {
        const carom_event *e = &s->events.items[i];
        count += e->kind == like->kind && carom_actor_equal(e->b, like->b) && e->time <= time;
    }
    return count;
}

/// Whether each event of `one`, up to a time, has come in `other` by nearly the same moment.
static bool is_matched(const scene *one, const scene *other, double until) {
    const char *const kinds[] = {"end", "begin", "hit", "crush"};
    for (size_t i = 0; i < one->events.count; i++) {
        const carom_event *e = &one->events.items[i];
        if (e->time > until - MOMENT) break;
        if (count_alike(other, e, e->time + MOMENT) >= count_alike(one, e, e->time)) continue;
        case_failed("the %s with actor %d at %.6f s at %g Hz is late or missing at %g Hz",
                    kinds[e->kind], (int)carom_actor_id(one->world, e->b), e->time, one->rate,
                    other->rate);
        return false;
    }
    return true;
}

static case_result compare(scene *s, const test_rng *rng, trial kind) {
    scene fine = scene_open(8 * s->rate, s->origin);
    double bounciness = play(s, *rng, kind);
    play(&fine, *rng, kind);
    // A wall can throw it back at the floor so gently that it settles with no bounce before.
    double until =
        fmin(settling_time(s, bounciness, s->rate), settling_time(&fine, bounciness, s->rate));
    bool same = is_matched(s, &fine, until) && is_matched(&fine, s, until);
    scene_close(&fine);
    return !same ? CASE_FAILED : s->events.count > 0 ? CASE_EVENTFUL : CASE_QUIET;
}

static case_result flight_case(scene *s, test_rng *rng) {
    return compare(s, rng, FLIGHT);
}

static case_result turning_case(scene *s, test_rng *rng) {
    return compare(s, rng, TURNING_TRIGGERS);
}

static case_result bounce_case(scene *s, test_rng *rng) {
    return compare(s, rng, BOUNCES);
}

TEST(free_flight_gives_the_same_events) {
    cases_run(flight_case, 120);
}

TEST(turning_triggers_give_the_same_events) {
    cases_run(turning_case, 60);
}

TEST(bounces_give_the_same_events_until_they_settle) {
    cases_run(bounce_case, 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_flight_gives_the_same_events),
        cmocka_unit_test(turning_triggers_give_the_same_events),
        cmocka_unit_test(bounces_give_the_same_events_until_they_settle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
