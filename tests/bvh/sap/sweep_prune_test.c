// Sweep and prune reports just the pairs that comparing every box with every other leaves in doubt.
#include "base/hash.h"
#include "bvh/sweep_prune.h"
#include "platform/system.h"
#include "support/test.h"
#include <stdlib.h>

enum { MOST_THREADS = 3 };

typedef enum {
    CUBE,
    PLANE,
    LINE,
    LATTICE,
    CLUSTERS,
    OUTLIERS,
    MIXED,
    RODS,
    FAR,
    HEAP,
    CROSS,
    LAYOUTS
} layout;

typedef struct {
    uint64_t count, sum;
} digest;

static void note(digest *d, uint32_t a, uint32_t b) {
    d->count++;
    d->sum += carom_hash_word(carom_hash_word(0, a < b ? a : b), a < b ? b : a);
}

static void note_pairs(void *context, uint32_t worker, const carom_item_pair *pairs, size_t count) {
    for (size_t i = 0; i < count; i++) note((digest *)context + worker, pairs[i].a, pairs[i].b);
}

static carom_vec place(test_rng *rng, layout kind, uint32_t count) {
    carom_vec at = test_vec(rng, cbrt(count));
    switch (kind) {
    case PLANE: return carom_mul(test_vec(rng, sqrt(count)), (carom_vec){1, 0, 1});
    case LINE: return (carom_vec){0, test_between(rng, 0, count), 0};
    case LATTICE: return (carom_vec){floor(at.x), floor(at.y), floor(at.z)};
    case CLUSTERS: return carom_add(at, carom_splat(5000.0 * test_below(rng, 3)));
    case OUTLIERS: return test_below(rng, 4) ? at : test_vec(rng, pow(10, test_between(rng, 1, 7)));
    case FAR: return carom_add(at, (carom_vec){9e6, -9e6, 0});
    case HEAP: return test_below(rng, count) < 200 ? CAROM_VEC_ZERO : at;
    case CROSS: {
        double along = test_between(rng, -1, 1) * count / 3;
        uint32_t axis = test_below(rng, 3);
        return (carom_vec){axis == 0 ? along : 0, axis == 1 ? along : 0, axis == 2 ? along : 0};
    }
    default: return at;
    }
}

static carom_swept_box random_swept_box(test_rng *rng, layout kind, uint32_t count) {
    carom_vec at = place(rng, kind, count), delta = test_vec(rng, 0.1);
    carom_vec half = carom_add(test_vec(rng, 0.25), carom_splat(0.5));
    if (kind == LATTICE) half = carom_splat(0.5);
    if (kind == MIXED) half = carom_scale(half, pow(10, test_between(rng, -2, 0.5)));
    if (kind == MIXED && test_below(rng, 200) == 0) half = carom_splat(500);
    if (kind == RODS) delta = test_vec(rng, test_below(rng, 4) ? 0 : 30);
    carom_swept_box swept = {0};
    carom_swept_box_set(&swept, &at, &(carom_bounds){carom_negate(half), half}, &delta,
                        test_below(rng, 4));
    return swept;
}

typedef struct {
    carom_swept_box_line *swept;
    uint32_t *items; ///< Every second box, from the last.
    uint32_t count;
    digest wanted;
} box_set;

static void compare_all(box_set *c) {
    c->wanted = (digest){0};
    for (uint32_t i = 0; i < c->count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (!carom_swept_boxes_stay(&c->swept[c->items[i]].box, &c->swept[c->items[k]].box))
                note(&c->wanted, c->items[i], c->items[k]);
}

static box_set box_set_of(uint32_t seed, layout kind, uint32_t count) {
    test_rng rng = test_rng_from(seed);
    box_set c = {carom_allocate_aligned(64, (2 * (size_t)count + 1) * sizeof(carom_swept_box_line)),
                 calloc(count + 1, sizeof(uint32_t)),
                 count,
                 {0}};
    for (uint32_t i = 0; i < count; i++) {
        c.items[i] = 2 * (count - i);
        carom_swept_box *a = &c.swept[c.items[i]].box;
        *a = random_swept_box(&rng, kind, count);
        a->item = c.items[i];
    }
    compare_all(&c);
    return c;
}

static void box_set_free(box_set *c) {
    carom_free_aligned(c->swept);
    free(c->items);
}

/// False if it ran out of memory.
static bool check(carom_sap *sap, const box_set *c, uint32_t seed) {
    digest found[MOST_THREADS] = {0};
    if (!carom_sap_run(sap, c->swept, c->items, c->count, note_pairs, found)) return false;
    for (int i = 1; i < MOST_THREADS; i++) {
        found->count += found[i].count;
        found->sum += found[i].sum;
    }
    if (found->count != c->wanted.count || found->sum != c->wanted.sum)
        fail_msg("seed %u: %lu pairs, not the %lu wanted", seed, found->count, c->wanted.count);
    return true;
}

TEST(a_run_matches_brute_force_in_every_layout) {
    const uint32_t counts[] = {0, 1, 2, 9, 70, 600, 2049, 6500};
    uint64_t pairs = 0;
    for (uint32_t threads = 1, seed = 0; seed < LAYOUTS * 8; seed++, threads = threads % 3 + 1) {
        carom_workers *workers = carom_workers_create(NULL, threads);
        carom_sap *sap = carom_sap_create(NULL, workers, threads);
        box_set c = box_set_of(seed, seed % LAYOUTS, counts[seed / LAYOUTS]);
        assert_true(check(sap, &c, seed));
        pairs += c.wanted.count;
        box_set_free(&c);
        carom_sap_destroy(sap);
        carom_workers_destroy(workers);
    }
    assert_true(pairs > 100000);
}

TEST(a_set_so_large_that_it_is_copied_matches_brute_force) {
    carom_workers *workers = carom_workers_create(NULL, 2);
    carom_sap *sap = carom_sap_create(NULL, workers, 2);
    box_set c = box_set_of(1, MIXED, 16500);
    assert_true(check(sap, &c, 1));
    assert_true(c.wanted.count > 1000);
    box_set_free(&c);
    carom_sap_destroy(sap);
    carom_workers_destroy(workers);
}

/// Moves each on, and now and then turns one, puts it elsewhere or changes the list.
static void stir(test_rng *rng, box_set *c, layout kind, uint32_t most, uint32_t room) {
    for (uint32_t i = 0; i < most; i++) {
        carom_swept_box *o = &c->swept[c->items[i]].box;
        o->middle =
            carom_add_scaled(o->middle, (carom_vec){o->drift[0], o->drift[1], o->drift[2]}, 2);
    }
    for (uint32_t left = test_below(rng, 40) ? test_below(rng, 3) : 30; left > 0; left--) {
        uint32_t *item = &c->items[test_below(rng, most)],
                 *other = &c->items[test_below(rng, most)];
        carom_swept_box *o = &c->swept[*item].box, fresh = random_swept_box(rng, kind, room);
        uint32_t choice = test_below(rng, 5);
        if (choice == 0) fresh.middle = o->middle;
        if (choice == 1) fresh.middle = carom_add(c->swept[*other].box.middle, test_vec(rng, 2));
        if (choice == 2) c->count = most - test_below(rng, 8);
        *o = fresh;
        o->item = *item;
        if (choice != 3) continue;
        *item = *other;
        *other = o->item;
    }
}

TEST(a_sparse_box_set_matches_brute_force_in_pass_after_pass) {
    const uint32_t count = 150, room = 40 * count;
    carom_workers *workers = carom_workers_create(NULL, 1);
    uint64_t pairs = 0;
    for (uint32_t seed = 0; seed < 2 * LAYOUTS; seed++) {
        test_rng rng = test_rng_from(seed);
        test_memory memory = {0};
        carom_allocator allocator = test_allocator(&memory);
        carom_sap *sap = carom_sap_create(&allocator, workers, 1);
        box_set c = box_set_of(seed, CUBE, count);
        for (uint32_t i = 0; i < count; i++)
            c.swept[c.items[i]].box.middle = place(&rng, seed % LAYOUTS, room);
        memory.refuse = memory.requests + seed;
        for (int pass = 0; pass < 260; pass++) {
            stir(&rng, &c, seed % LAYOUTS, count, room);
            compare_all(&c);
            assert_true(check(sap, &c, seed) || check(sap, &c, seed));
            pairs += c.wanted.count;
        }
        box_set_free(&c);
        carom_sap_destroy(sap);
        assert_int_equal(memory.live, 0);
    }
    assert_true(pairs > 10000);
    carom_workers_destroy(workers);
}

TEST(a_run_that_ran_out_of_memory_can_be_run_again) {
    box_set c = box_set_of(1, MIXED, 3000);
    carom_workers *workers = carom_workers_create(NULL, 1);
    size_t refuse = 2;
    for (bool refused = true; refused; refuse++) {
        test_memory memory = {.refuse = refuse};
        carom_allocator allocator = test_allocator(&memory);
        carom_sap *sap = carom_sap_create(&allocator, workers, 1);
        refused = !check(sap, &c, 1);
        assert_int_equal(refused, memory.requests >= refuse);
        assert_true(check(sap, &c, 1));
        carom_sap_destroy(sap);
        assert_int_equal(memory.live, 0);
    }
    assert_true(refuse > 8);
    carom_workers_destroy(workers);
    box_set_free(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_matches_brute_force_in_every_layout),
        cmocka_unit_test(a_set_so_large_that_it_is_copied_matches_brute_force),
        cmocka_unit_test(a_sparse_box_set_matches_brute_force_in_pass_after_pass),
        cmocka_unit_test(a_run_that_ran_out_of_memory_can_be_run_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
