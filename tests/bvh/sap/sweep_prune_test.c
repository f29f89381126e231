// Sweep and prune reports just the pairs that comparing every box with every other leaves in doubt.
#include "../box_sets.h"
#include "bvh/sap/sweep_prune.h"

static void note_pairs(void *context, uint32_t worker, const carom_box_pair *pairs, size_t count) {
    for (size_t i = 0; i < count; i++)
        note((digest *)context + worker, pairs[i].a->item, pairs[i].b->item);
}

/// False if it ran out of memory.
static bool check(carom_sap *sap, const box_set *c, uint32_t seed) {
    digest found[MOST_THREADS] = {0};
    if (!carom_sap_run(sap, c->swept, c->items, c->count,
                       &(carom_sap_request){1, note_pairs, NULL, found}))
        return false;
    assert_all_found(c, found, seed);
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
        cmocka_unit_test(a_run_that_ran_out_of_memory_can_be_run_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
