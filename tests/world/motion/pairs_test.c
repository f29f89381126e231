// Turning and accelerating pairs, against samples of their true paths. Between events a pair is
// claimed to be apart or overlapping, and no sample may be 0.1 mm on the wrong side of that claim.
#include "motion/cases.h"
#include "oracle/flight.h"
#include "oracle/solid.h"

enum { TICKS = 2, FINEST = 14 };
/// 0.1 mm, and the rounding of coordinates far out.
static const double TOLERANCE = 1.001e-4;

typedef struct {
    solid shape;
    carom_actor_def def, parent;
    bool is_child, is_mesh;
} flier;

typedef struct {
    flier a, b;
    double duration;
    double speed; ///< The gap changes no faster than this.
} pair;

static solid random_solid(test_rng *rng) {
    carom_vec half, corners[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    half.x = case_magnitude(rng, 0.1, 2);
    half.y = case_magnitude(rng, 0.005, 1);
    half.z = case_magnitude(rng, 0.005, 1);
    uint32_t kind = test_below(rng, 6);
    if (kind < 2) return solid_box(V(kind * half.x, 0, 0), half);
    if (kind == 2) return solid_prism(half.y, half.x);
    if (kind < 5) return solid_capsule(half.y, kind == 3 ? 0 : half.x);
    for (int i = 0; i < 4; i++)
        corners[i] = carom_mul(carom_add(corners[i], test_vec(rng, 0.4)), half);
    return solid_tetrahedron(corners);
}

/// Often along an axis, since parallel faces and edges are the hard cases.
static carom_vec random_vector(test_rng *rng, double least, double most) {
    uint32_t kind = test_below(rng, 9);
    carom_vec direction = kind < 5 ? V(kind == 0, kind == 1, kind == 2) : test_direction(rng);
    return carom_scale(direction, case_magnitude(rng, least, most));
}

/// Per tick: up to 5 m, a sag of 1 m, and `most_turn` degrees.
static carom_actor_def random_motion(test_rng *rng, double rate, double most_turn) {
    carom_actor_def def = moving(NULL, CAROM_VEC_ZERO, CAROM_VEC_ZERO, CAROM_SLIDE);
    def.velocity = carom_scale(random_vector(rng, 0.01, 5), rate);
    def.acceleration = carom_scale(random_vector(rng, 0.003, 8), rate * rate);
    def.spin = carom_scale(random_vector(rng, 1, most_turn), rate);
    if (test_below(rng, 4)) def.rotation = test_rotation(rng);
    return def;
}

static flier random_flier(test_rng *rng, double rate, bool may_be_child) {
    flier f = {.shape = random_solid(rng)};
    f.def = random_motion(rng, rate, test_below(rng, 8) ? 200 : 3600);
    f.is_child = may_be_child && test_below(rng, 3) == 0;
    if (!f.is_child) return f;
    f.parent = random_motion(rng, rate, 400);
    f.def.position = test_vec(rng, 2);
    return f;
}

static carom_transform pose_at(const flier *f, double time) {
    carom_transform own = flight_at(&f->def, time);
    if (!f->is_child) return own;
    carom_transform parent = flight_at(&f->parent, time);
    return flight_compose(&parent, &own);
}

static double top_speed(const flier *f, double time) {
    double reach = solid_reach(&f->shape), own = flight_top_speed(&f->def, reach, time);
    if (!f->is_child) return own;
    reach += carom_length(f->def.position) + flight_top_speed(&f->def, 0, time) * time;
    return own + flight_top_speed(&f->parent, reach, time);
}

static double gap_at(const pair *p, double time, double enough) {
    carom_transform at_a = pose_at(&p->a, time), at_b = pose_at(&p->b, time);
    solid a, b;
    solid_place(&a, &p->a.shape, &at_a);
    solid_place(&b, &p->b.shape, &at_b);
    return solid_gap(&a, &b, enough);
}

/// Moves `b` so that the pair only just meets, or only just misses: at one moment, or over all.
static void aim(pair *p, test_rng *rng) {
    double moment = test_between(rng, 0, p->duration), depth = test_between(rng, -4e-4, 4e-4);
    int samples = test_below(rng, 3) ? 0 : 32;
    carom_vec *root = p->b.is_child ? &p->b.parent.position : &p->b.def.position;
    carom_vec together =
        carom_sub(pose_at(&p->a, moment).position, pose_at(&p->b, moment).position);
    carom_vec away = test_direction(rng);
    if (samples == 0) depth = case_magnitude(rng, 1e-4, 0.1);
    double near = 0, far = 16;
    for (int i = 0; i < 18; i++) {
        double middle = (near + far) / 2;
        *root = carom_add_scaled(together, away, middle);
        bool meets = gap_at(p, moment, -depth) < -depth;
        for (int k = 0; k < samples && !meets; k++)
            meets = gap_at(p, p->duration * k / samples, -depth) < -depth;
        *(meets ? &near : &far) = middle;
    }
    p->speed = top_speed(&p->a, p->duration) + top_speed(&p->b, p->duration);
}

/// A moment in the span at which `side * gap` is under the tolerance's negative, or else -1.
/// Sampling gets denser wherever the pair's speed leaves that in doubt.
static double find_breach(const pair *p, double side, double middle, double half, int level) {
    double slack = p->speed * half;
    double margin = side * gap_at(p, middle, side > 0 ? slack : TOLERANCE) + TOLERANCE;
    if (margin < 0) return middle;
    if (margin > slack || level == FINEST) return -1;
    double earlier = find_breach(p, side, middle - half / 2, half / 2, level + 1);
    return earlier >= 0 ? earlier : find_breach(p, side, middle + half / 2, half / 2, level + 1);
}

static case_result complain(const pair *p, const char *what, double time) {
    const char *const kinds[] = {"box", "ball", "capsule", "hull"};
    double tick = p->duration / TICKS;
    return case_failed("%s at tick %.6f, gap %.3g: %s%s turning %.3g, %s%s turning %.3g a tick",
                       what, time / tick, gap_at(p, time, INFINITY), p->a.is_child ? "child " : "",
                       p->a.is_mesh ? "mesh" : kinds[p->a.shape.kind],
                       carom_length(p->a.def.spin) * tick, p->b.is_child ? "child " : "",
                       kinds[p->b.shape.kind], carom_length(p->b.def.spin) * tick);
}

/// `side` is 1 for a span in which the pair is claimed to be apart, and -1 for overlapping.
static bool holds(const pair *p, double side, double from, double to) {
    double breach = find_breach(p, side, (from + to) / 2, (to - from) / 2, 0);
    if (breach >= 0) complain(p, side > 0 ? "missed" : "overlapping while clear", breach);
    return breach < 0;
}

static void launch(scene *s, flier *f) {
    f->def.shape = solid_shape(s, &f->shape);
    if (f->is_mesh) f->def.shape = surface_of(s, f->def.shape);
    if (f->is_child) f->def.parent = spawn(s, f->parent);
    spawn(s, f->def);
}

static void fly(scene *s, pair *p, test_rng *rng) {
    bool swapped = test_below(rng, 2);
    launch(s, swapped ? &p->b : &p->a);
    launch(s, swapped ? &p->a : &p->b);
    for (int i = 0; i < TICKS; i++) tick(s);
}

static pair random_pair(const scene *s, test_rng *rng, bool with_children) {
    pair p = {.duration = TICKS / s->rate};
    p.a = random_flier(rng, s->rate, with_children);
    p.b = random_flier(rng, s->rate, with_children);
    if (!p.a.is_child && test_below(rng, 4) == 0) {
        carom_quat rotation = p.a.def.rotation;
        p.a.def = fixed(NULL, CAROM_VEC_ZERO);
        p.a.def.rotation = rotation;
    }
    p.a.is_mesh = p.a.shape.kind == SOLID_HULL && !p.a.is_child && test_below(rng, 3) == 0;
    if (p.a.is_mesh || (!with_children && test_below(rng, 2))) p.a.def.movement = CAROM_PUSH;
    aim(&p, rng);
    return p;
}

static case_result overlap_case(scene *s, test_rng *rng) {
    pair p = random_pair(s, rng, true);
    p.a.def = as_trigger(p.a.def);
    fly(s, &p, rng);
    double side = 1, since = 0;
    for (size_t i = 0; i < s->events.count; i++) {
        const carom_event *e = &s->events.items[i];
        if (e->kind != (side > 0 ? CAROM_EVENT_OVERLAP_BEGIN : CAROM_EVENT_OVERLAP_END) ||
            e->time < since)
            return complain(&p, "an event out of turn", e->time);
        if (e->time > 0 && !holds(&p, side, since, e->time)) return CASE_FAILED;
        double gap = gap_at(&p, e->time, INFINITY);
        if (gap > TOLERANCE || (e->time > 0 && gap < -TOLERANCE))
            return complain(&p, side > 0 ? "a begin off its moment" : "an end off its moment",
                            e->time);
        side = -side;
        since = e->time;
    }
    if (!holds(&p, side, since, p.duration)) return CASE_FAILED;
    return s->events.count > 0 ? CASE_EVENTFUL : CASE_QUIET;
}

static case_result hit_case(scene *s, test_rng *rng) {
    const carom_movement movements[] = {CAROM_STOP, CAROM_SLIDE, CAROM_BOUNCE};
    pair p = random_pair(s, rng, false);
    // A pair that starts within a millimetre is in contact already.
    while (gap_at(&p, 0, INFINITY) < 0.002) p = random_pair(s, rng, false);
    p.b.def.movement = movements[test_below(rng, 3)];
    fly(s, &p, rng);
    const carom_event *first = s->events.count > 0 ? s->events.items : NULL;
    if (!holds(&p, 1, 0, first ? first->time : p.duration)) return CASE_FAILED;
    if (!first) return CASE_QUIET;
    if (first->kind != CAROM_EVENT_HIT) return complain(&p, "not a hit", first->time);
    if (fabs(gap_at(&p, first->time, INFINITY)) > TOLERANCE)
        return complain(&p, "a hit off its moment", first->time);
    return CASE_EVENTFUL;
}

TEST(no_overlap_is_missed_or_invented) {
    cases_run(overlap_case, 3000);
}

TEST(no_first_hit_is_missed_or_invented) {
    cases_run(hit_case, 3000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_overlap_is_missed_or_invented),
        cmocka_unit_test(no_first_hit_is_missed_or_invented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
