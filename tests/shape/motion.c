#include "motion.h"
#include "trial.h"

static carom_vec some_vec(test_rng *rng, double size) {
    return carom_scale(test_below(rng, 2) ? grid_vec(rng, 1, 1) : test_vec(rng, 1), size);
}

carom_sweep some_sweep(test_rng *rng, carom_vec position, double seconds, double most_turns) {
    carom_sweep sweep = {.pivot = position};
    sweep.velocity = some_vec(rng, PICK(rng, 0, 0, 0.1, 2) / seconds);
    sweep.acceleration = some_vec(rng, PICK(rng, 0, 0, 0.01, 4) / (seconds * seconds));
    carom_vec axis = test_below(rng, 2) ? (carom_vec){0, 1, 0} : test_direction(rng);
    double turns = most_turns * PICK(rng, 0, 0.003, 0.03, 0.2, 1) * test_between(rng, 0.5, 1);
    sweep.spin = carom_scale(axis, 2 * CAROM_PI * turns / seconds);
    if (test_below(rng, 3) == 0) sweep.pivot = carom_add(position, some_vec(rng, 1.5));
    return sweep;
}

carom_sweep some_sweep_beside(test_rng *rng, const carom_sweep *other, carom_vec position,
                              double seconds, double most_turns) {
    carom_sweep sweep = some_sweep(rng, position, seconds, most_turns);
    switch (test_below(rng, 8)) {
    case 0: return *other;
    case 1: sweep.spin = other->spin; return sweep;
    case 2: sweep.spin = carom_scale(other->spin, -0.5); return sweep;
    case 3: return (carom_sweep){0};
    default: return sweep;
    }
}

static wide turned(const carom_sweep *sweep, wide v, long double time) {
    wide w = widen(sweep->spin);
    long double rate = sqrtl(w.x * w.x + w.y * w.y + w.z * w.z);
    if (rate == 0) return v;
    wide k = wide_step((wide){0}, w, 1 / rate);
    wide side = {k.y * v.z - k.z * v.y, k.z * v.x - k.x * v.z, k.x * v.y - k.y * v.x};
    wide center = wide_step((wide){0}, k, k.x * v.x + k.y * v.y + k.z * v.z);
    return wide_step(wide_step(center, wide_step(v, center, -1), cosl(rate * time)), side,
                     sinl(rate * time));
}

wide oracle_sweep_point(const carom_sweep *sweep, carom_vec origin, wide point, double time) {
    wide pivot = wide_step(widen(sweep->pivot), widen(origin), -1);
    if (!carom_is_zero(sweep->spin))
        point = wide_step(pivot, turned(sweep, wide_step(point, pivot, -1), time), 1);
    point = wide_step(point, widen(sweep->velocity), time);
    return wide_step(point, widen(sweep->acceleration), (long double)time * time / 2);
}

body specimen_body_at(const specimen *made, int index, const carom_sweep *sweep, carom_vec origin,
                      double time) {
    body shape = made->bodies[index];
    if (made->aligned[index]) shape = made->unaligned[index];
    for (int i = 0; i < shape.vertex_count; i++)
        shape.vertices[i] = oracle_sweep_point(sweep, origin, shape.vertices[i], time);
    for (int i = 0; i < shape.direction_count; i++)
        shape.directions[i] = turned(sweep, shape.directions[i], time);
    return made->aligned[index] ? body_round_box(&shape) : shape;
}

void encounter_make(unsigned seed, carom_shape_kind kind_a, carom_shape_kind kind_b,
                    double most_turns, encounter *e) {
    test_rng *rng = &e->rng;
    *rng = test_rng_from(seed);
    e->origin = test_below(rng, 4) ? CAROM_VEC_ZERO : (carom_vec){9e6, -9e6, 9e6};
    e->seconds = PICK(rng, 1.0 / 30, 1.0 / 60, 1.0 / 240);
    specimen_make(rng, kind_a, test_below(rng, 4) == 0, e->origin, &e->a);
    specimen_make(rng, kind_b, test_below(rng, 2), e->origin, &e->b);
    e->sweep_a = some_sweep(rng, e->a.placed.position, e->seconds, most_turns);
    e->sweep_b = some_sweep_beside(rng, &e->sweep_a, e->b.placed.position, e->seconds, most_turns);
    carom_vec travel = carom_sub(e->sweep_a.velocity, e->sweep_b.velocity);
    encounter_shift(e, carom_scale(travel, -e->seconds * PICK(rng, 0, 0.5, 0.5, 1)));
}

void encounter_free(encounter *e) {
    carom_shape_release(e->a.shape);
    carom_shape_release(e->b.shape);
}

void encounter_shift(encounter *e, carom_vec delta) {
    specimen_move(&e->a, delta);
    e->sweep_a.pivot = carom_add(e->sweep_a.pivot, delta);
}

/// A gap is at least that along any axis of the world.
static bool surely_beyond(const body *a, const body *b, double enough) {
    for (int i = 0; i < 6; i++) {
        double sign = i % 2 ? 1 : -1;
        carom_vec axis = {i / 2 == 0 ? sign : 0, i / 2 == 1 ? sign : 0, i / 2 == 2 ? sign : 0};
        if (oracle_separation(a, b, axis) >= enough) return true;
    }
    return false;
}

double encounter_gap(const encounter *e, double time, double enough) {
    static body others[SPECIMEN_BODIES];
    for (int k = 0; k < e->b.count; k++)
        others[k] = specimen_body_at(&e->b, k, &e->sweep_b, e->origin, time);
    for (int i = 0; i < e->a.count; i++) {
        body own = specimen_body_at(&e->a, i, &e->sweep_a, e->origin, time);
        for (int k = 0; k < e->b.count; k++)
            if (!surely_beyond(&own, &others[k], enough))
                enough = fmin(enough, oracle_gap(&own, &others[k]));
    }
    return enough;
}

double encounter_nearest(const encounter *e, int samples) {
    double best = 0, least = INFINITY, step = e->seconds / samples;
    for (int i = 0; i <= samples + 2 * 14; i++) {
        if (i > samples && (i - samples) % 2) step /= 2;
        double time = i <= samples ? i * step : best + ((i - samples) % 2 ? step : -step);
        time = fmin(fmax(time, 0), e->seconds);
        double gap = encounter_gap(e, time, least);
        if (gap >= least) continue;
        least = gap;
        best = time;
    }
    return best;
}
