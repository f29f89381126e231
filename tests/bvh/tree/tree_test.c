#include "oracle.h"
#include <stdlib.h>

static carom_bounds box_of(const void *context, uint32_t item) {
    return ((const scene *)context)->boxes[item];
}

static scene *full_scene(uint64_t seed, uint32_t count) {
    scene *s = scene_create(seed, count);
    for (uint32_t item = 0; item < count; item++) {
        s->boxes[item] = scene_random_box(s);
        s->present[item] = true;
    }
    return s;
}

TEST(searches_find_what_brute_force_finds_on_each_instruction_set) {
    for (uint32_t seed = 0; seed < 200; seed++) {
        scene *s = full_scene(seed, seed < 184 ? seed : SCENE_ROOM);
        carom_tree *tree = carom_tree_build(NULL, s->count, box_of, s);
        const char *fault = carom_tree_validate(tree);
        if (fault) fail_msg("seed %u: %s", seed, fault);
        s->tree = tree;
        for (unsigned turn = 0; turn < 40; turn++) {
            tree->nodes.kernels = kernels_for(turn);
            check_query(s);
            check_cast(s);
            check_nearest(s);
        }
        carom_tree_destroy(tree);
        free(s);
    }
}

static carom_bounds same_box(const void *context, uint32_t item) {
    (void)context, (void)item;
    return (carom_bounds){{0, 0, 0}, {1, 1, 1}};
}

static double count_item(void *context, uint32_t item, double limit) {
    (void)item;
    ++*(size_t *)context;
    return limit;
}

TEST(a_search_that_outgrows_its_stack_skips_nothing) {
    // A chain of nodes, each with seven items that wait on the stack while the next is searched.
    enum { LINKS = 100 };
    carom_tree *tree = carom_tree_build(NULL, 0, same_box, NULL);
    assert_true(carom_nodes_reserve(&tree->nodes, LINKS + CAROM_ROOTS));
    carom_entry entries[CAROM_LANES];
    for (uint32_t i = 0; i < CAROM_LANES; i++)
        entries[i] = carom_entry_of(carom_box_around(same_box(NULL, i)), i | CAROM_ITEM_BIT);
    for (int link = 1; link < LINKS; link++)
        entries[0].child = carom_nodes_add(&tree->nodes, 0, entries, CAROM_LANES);
    carom_nodes_fill(&tree->nodes, CAROM_SAH_ROOT, entries, CAROM_LANES);
    for (unsigned turn = 0; turn < 2; turn++) {
        tree->nodes.kernels = kernels_for(turn);
        size_t cast = 0, near = 0;
        carom_bounds box = same_box(NULL, 0);
        carom_tree_cast(tree, &box, &CAROM_VEC_ZERO, INFINITY, count_item, &cast);
        carom_tree_nearest(tree, box, 0, count_item, &near);
        assert_int_equal(cast, LINKS * 7 + 1);
        assert_int_equal(near, LINKS * 7 + 1);
    }
    carom_tree_destroy(tree);
}

static bool stop_query(void *context, uint32_t item) {
    return count_item(context, item, 0) > 0;
}

static double stop_cast(void *context, uint32_t item, double limit) {
    return count_item(context, item, limit) - 2;
}

TEST(a_visitor_can_end_a_search) {
    carom_tree *tree = carom_tree_build(NULL, 5000, same_box, NULL);
    carom_bounds box = same_box(NULL, 0);
    size_t calls = 0;
    assert_false(carom_tree_query(tree, box, stop_query, &calls));
    assert_near(carom_tree_cast(tree, &box, &(carom_vec){1, 0, 0}, 1, stop_cast, &calls), -1, 0);
    assert_near(carom_tree_nearest(tree, box, 1, stop_cast, &calls), -1, 0);
    assert_int_equal(calls, 3);
    carom_tree_destroy(tree);
}

TEST(a_build_that_runs_out_of_memory_leaks_nothing) {
    scene *s = full_scene(LAYOUT_SIZES, 500);
    size_t failures = 0;
    for (size_t refuse = 1; refuse < 10; refuse++) {
        test_memory memory = {.refuse = refuse};
        carom_allocator allocator = test_allocator(&memory);
        carom_tree *tree = carom_tree_build(&allocator, s->count, box_of, s);
        failures += !tree;
        if (tree) assert_null(carom_tree_validate(tree));
        carom_tree_destroy(tree);
        assert_int_equal(memory.live, 0);
    }
    assert_in_range(failures, 3, 8);
    free(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_find_what_brute_force_finds_on_each_instruction_set),
        cmocka_unit_test(a_search_that_outgrows_its_stack_skips_nothing),
        cmocka_unit_test(a_visitor_can_end_a_search),
        cmocka_unit_test(a_build_that_runs_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
