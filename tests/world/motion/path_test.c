// The points of a reported path follow the curve that the actor took, to within a millimetre.
#include "motion/cases.h"
#include "oracle/flight.h"
#include "oracle/solid.h"

static double to_segment(carom_vec p, carom_vec a, carom_vec b) {
    carom_vec edge = carom_sub(b, a);
    double along = carom_dot(carom_sub(p, a), edge) / greater(carom_dot(edge, edge), 1e-300);
    return carom_distance(p, carom_lerp(a, b, lesser(greater(along, 0), 1)));
}

static double to_path(const scene *s, carom_actor actor, carom_vec start, carom_vec p) {
    carom_points points;
    assert_ok(carom_actor_path(s->world, actor, &points, NULL));
    double least = INFINITY;
    for (size_t i = 0; i < points.count; i++) {
        carom_vec next = carom_sub(carom_points_at(points, i), s->origin);
        least = lesser(least, to_segment(p, start, next));
        start = next;
    }
    return lesser(least, to_segment(p, start, position_of(s, actor)));
}

static case_result path_case(scene *s, test_rng *rng) {
    carom_actor_def own = moving(ball(s, 0.1), V(1, 0, 0), test_vec(rng, 20), CAROM_SLIDE);
    carom_actor_def hub = moving(NULL, CAROM_VEC_ZERO, CAROM_VEC_ZERO, CAROM_SLIDE);
    own.acceleration = test_vec(rng, 2000);
    if (test_below(rng, 2)) {
        hub.spin = test_vec(rng, 3000);
        own.parent = spawn(s, hub);
    }
    carom_actor actor = spawn(s, own);
    tick(s);
    for (int i = 0; i <= 50; i++) {
        double time = i / 50.0 / s->rate;
        carom_transform parent = flight_at(&hub, time), child = flight_at(&own, time);
        double off = to_path(s, actor, own.position, flight_compose(&parent, &child).position);
        if (off > 1.001e-3) return case_failed("%g m off, %d%% into the tick", off, 2 * i);
    }
    return CASE_EVENTFUL;
}

TEST(a_path_curves_as_the_actor_did) {
    cases_run(path_case, 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_path_curves_as_the_actor_did)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
