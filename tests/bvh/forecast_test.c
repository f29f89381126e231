// Step after step, a forecast reports the pairs that comparing every box with every other leaves in
// doubt. Places and travels lie on a fine grid, so that both ways of rounding agree.
#include "box_sets.h"
#include "bvh/forecast.h"

typedef struct {
    box_set set;
    layout kind;
    uint32_t most; ///< Items, of which the last few come and go.
    bool *swerved;
    test_rng rng;
} flock;

static double on_grid(double value) {
    return floor(value * 256) / 256;
}

static void put(flock *f, uint32_t item, carom_swept_box box) {
    box.middle = (carom_vec){on_grid(box.middle.x), on_grid(box.middle.y), on_grid(box.middle.z)};
    for (int axis = 0; axis < 3; axis++) {
        if (f->kind == MIXED) box.drift[axis] *= fminf(1, 4 * box.half[axis]);
        box.half[axis] = (float)(on_grid(box.half[axis]) + 0x1p-10);
        box.drift[axis] = (float)on_grid(box.drift[axis]);
    }
    if (box.shell < INFINITY) box.shell = 0x1p-11F;
    box.item = item;
    f->set.swept[item].box = box;
    f->swerved[item] = true;
}

/// Moves each on, and then turns some, puts them elsewhere or changes the list.
static void stir(flock *f, uint32_t changes) {
    box_set *c = &f->set;
    for (uint32_t i = 0; i < f->most; i++) {
        carom_swept_box *o = &c->swept[c->items[i]].box;
        o->middle =
            carom_add_scaled(o->middle, (carom_vec){o->drift[0], o->drift[1], o->drift[2]}, 2);
    }
    for (; changes > 0; changes--) {
        uint32_t item = c->items[test_below(&f->rng, f->most)],
                 other = c->items[test_below(&f->rng, f->most)];
        carom_swept_box fresh = random_swept_box(&f->rng, f->kind, f->most);
        uint32_t choice = test_below(&f->rng, 4);
        if (choice < 2)
            fresh.middle =
                carom_add(c->swept[choice ? other : item].box.middle, test_vec(&f->rng, choice));
        if (choice < 3)
            put(f, item, fresh);
        else if (c->count == f->most)
            f->swerved[c->items[--c->count]] = true;
        else
            f->swerved[c->items[c->count++]] = true;
    }
}

static void note_pairs(void *context, uint32_t worker, const carom_item_pair *pairs, size_t count) {
    for (size_t i = 0; i < count; i++) note((digest *)context + worker, pairs[i].a, pairs[i].b);
}

/// False if it ran out of memory.
static bool check(carom_forecast *forecast, const flock *f, uint32_t seed) {
    digest found[MOST_THREADS] = {0};
    if (!carom_forecast_pairs(forecast,
                              &(carom_forecast_step){f->set.swept, f->swerved, f->set.items,
                                                     f->set.count, note_pairs, found}))
        return false;
    assert_all_found(&f->set, found, seed);
    return true;
}

/// Returns how many of the steps were served by a forecast.
static int play(uint32_t seed, uint32_t count, int steps, uint32_t threads) {
    flock f = {box_set_of(seed, seed % LAYOUTS, count), seed % LAYOUTS, count,
               calloc(2 * (size_t)count + 1, sizeof(bool)), test_rng_from(seed)};
    for (uint32_t i = 0; i < count; i++) put(&f, f.set.items[i], f.set.swept[f.set.items[i]].box);
    test_memory memory = {0};
    carom_allocator allocator = test_allocator(&memory);
    carom_workers *workers = carom_workers_create(NULL, threads);
    carom_forecast *forecast =
        carom_forecast_create(threads == 1 ? &allocator : NULL, workers, threads);
    int foreseen = 0;
    for (int step = 0; step < steps; step++) {
        compare_all(&f.set);
        memory.refuse = memory.requests + test_below(&f.rng, 8);
        assert_true(check(forecast, &f, seed) || check(forecast, &f, seed));
        foreseen += carom_forecast_is_in_use(forecast);
        // A step may be abandoned, and tried again after a change.
        if (step % 13 == 12) {
            put(&f, f.set.items[0], random_swept_box(&f.rng, f.kind, count));
            continue;
        }
        carom_forecast_advance(forecast);
        stir(&f, step % 19 == 18 ? count / 4 : test_below(&f.rng, count / 32));
        if (step % 29 < 28) continue;
        carom_forecast_forget(forecast);
        for (uint32_t i = 0; i < count; i++) f.set.swept[f.set.items[i]].box.middle.x += i % 3;
    }
    carom_forecast_destroy(forecast);
    assert_int_equal(memory.live, 0);
    carom_workers_destroy(workers);
    box_set_free(&f.set);
    free(f.swerved);
    return foreseen;
}

TEST(every_step_matches_brute_force_in_every_layout) {
    for (uint32_t seed = 0; seed < 3 * LAYOUTS; seed++) {
        int foreseen = play(seed, 100 + 8 * seed, 60, 1);
        if (seed % LAYOUTS != RODS) assert_in_range(foreseen, 40, 57);
    }
}

TEST(a_set_of_many_slabs_matches_brute_force_on_several_threads) {
    const layout layouts[] = {CUBE, CLUSTERS, MIXED, FAR};
    for (uint32_t i = 0; i < 4; i++) assert_true(play(layouts[i], 4500, 5, 1 + i % 3) >= 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_matches_brute_force_in_every_layout),
        cmocka_unit_test(a_set_of_many_slabs_matches_brute_force_on_several_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
