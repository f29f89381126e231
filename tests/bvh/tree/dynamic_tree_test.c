#include "oracle.h"
#include <stdlib.h>

static void change_one(scene *s, carom_dynamic_tree *tree, uint32_t removals_in_ten) {
    uint32_t item = test_below(&s->rng, s->count);
    carom_bounds box = scene_random_box(s);
    if (!s->present[item]) {
        if (removals_in_ten < 10) s->present[item] = carom_dynamic_tree_insert(tree, item, box);
    } else if (test_below(&s->rng, 10) < removals_in_ten) {
        carom_dynamic_tree_remove(tree, item);
        s->present[item] = false;
    } else {
        if (test_below(&s->rng, 2))
            box = carom_bounds_moved(s->boxes[item], test_vec(&s->rng, 0.5));
        carom_dynamic_tree_move(tree, item, box);
    }
    s->boxes[item] = box;
}

static void check(scene *s, carom_dynamic_tree *tree) {
    const char *fault = carom_dynamic_tree_validate(tree);
    if (fault) fail_msg("seed %d: %s", (int)s->rng.seed, fault);
    s->dynamic = tree;
    for (unsigned turn = 0; turn < 2; turn++) {
        tree->nodes.kernels = kernels_for(turn + s->rng.seed / LAYOUT_COUNT);
        check_query(s);
        check_query_many(s);
        check_cast(s);
    }
}

/// Grows, churns and empties a tree, in batches of every size.
static void churn(uint32_t seed, uint32_t count, const carom_allocator *allocator) {
    carom_dynamic_tree *tree = carom_dynamic_tree_create(allocator);
    if (!tree) return;
    scene *s = scene_create(seed, count);
    for (unsigned round = 0; round < 40; round++) {
        uint32_t changes = 1 + test_below(&s->rng, test_below(&s->rng, 2) ? 2 * count : 10);
        for (uint32_t i = 0; i < changes; i++) change_one(s, tree, round % 20 < 14 ? 2 : 10);
        check(s, tree);
        if (test_below(&s->rng, 4)) carom_dynamic_tree_commit(tree);
        if (test_below(&s->rng, 8) == 0) carom_dynamic_tree_flatten(tree);
    }
    check(s, tree);
    carom_dynamic_tree_destroy(tree);
    free(s);
}

TEST(searches_match_brute_force_under_random_changes) {
    for (uint32_t seed = 0; seed < 80; seed++) churn(seed, seed < 72 ? 1 + seed * 5 : 2000, NULL);
}

TEST(one_refused_allocation_loses_and_leaks_nothing) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        test_memory memory = {.refuse = 1 + seed / 2};
        carom_allocator allocator = test_allocator(&memory);
        churn(seed, 200, &allocator);
        assert_int_equal(memory.live, 0);
    }
}

TEST(a_copy_finds_the_same_and_changes_alone) {
    for (uint32_t seed = 0; seed < 40; seed++) {
        test_memory memory = {0};
        carom_allocator allocator = test_allocator(&memory);
        carom_dynamic_tree *trees[] = {carom_dynamic_tree_create(&allocator),
                                       carom_dynamic_tree_create(&allocator)};
        scene *s = scene_create(seed, 1 + 20 * seed), *before = scene_create(seed, s->count);
        for (int round = 0; round < 12; round++) {
            carom_dynamic_tree *from = trees[round % 2], *to = trees[1 - round % 2];
            for (uint32_t i = test_below(&s->rng, 2 * s->count); i > 0; i--) change_one(s, from, 3);
            if (test_below(&s->rng, 3)) carom_dynamic_tree_commit(from);
            memory.refuse = memory.requests + 1 + test_below(&s->rng, 3);
            bool reserved = carom_dynamic_tree_reserve_copy(to, from);
            memory.refuse = 0;
            check(before, to);
            assert_true(reserved || carom_dynamic_tree_reserve_copy(to, from));
            size_t requests = memory.requests;
            carom_dynamic_tree_copy(to, from);
            assert_true(carom_dynamic_tree_reserve_copy(from, to));
            assert_int_equal(memory.requests, requests);
            check(s, to);
            *before = *s;
        }
        carom_dynamic_tree_destroy(trees[0]);
        carom_dynamic_tree_destroy(trees[1]);
        assert_int_equal(memory.live, 0);
        free(s);
        free(before);
    }
}

static void *resize_up_to(void *context, void *block, size_t size) {
    if (size > *(size_t *)context) return NULL;
    return carom_allocator_or_default(NULL).resize(NULL, block, size);
}

TEST(items_move_with_no_room_for_another_node) {
    for (uint32_t seed = 0; seed < 16; seed++) {
        size_t most = SIZE_MAX;
        carom_dynamic_tree *tree =
            carom_dynamic_tree_create(&(carom_allocator){resize_up_to, &most});
        scene *s = scene_create(seed, 500);
        for (int i = 0; i < 2000; i++) change_one(s, tree, 0);
        carom_dynamic_tree_commit(tree);
        carom_nodes_trim(&tree->nodes);
        most = 0;
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < 200; i++) change_one(s, tree, 0);
            carom_dynamic_tree_commit(tree);
            check(s, tree);
        }
        carom_dynamic_tree_destroy(tree);
        free(s);
    }
}

static carom_bounds cube_at(carom_vec center) {
    return carom_bounds_grown((carom_bounds){center, center}, 0.5);
}

TEST(items_inserted_in_order_make_a_shallow_tree) {
    for (int spacing = 0; spacing < 3; spacing++) {
        carom_dynamic_tree *tree = carom_dynamic_tree_create(NULL);
        for (uint32_t item = 0; item < 20000; item++) {
            assert_true(
                carom_dynamic_tree_insert(tree, item, cube_at((carom_vec){item * spacing, 0, 0})));
            carom_dynamic_tree_commit(tree);
        }
        tree_stats seen = {0};
        carom_dynamic_tree_walk(tree, tree_stats_node, &seen);
        assert_in_range(seen.depth, 4, 9); // At least three to a node, and 3^9 is about 20,000.
        carom_dynamic_tree_destroy(tree);
    }
}

static size_t nodes_entered(const carom_dynamic_tree *tree, const carom_vec *points) {
    tree_stats seen = {0};
    for (int i = 0; i < 200; i++) {
        seen.point = points[i];
        carom_dynamic_tree_walk(tree, tree_stats_node, &seen);
    }
    return seen.entered;
}

TEST(a_moving_crowd_allocates_nothing_and_stays_quick_to_search) {
    enum { COUNT = 2000 };
    test_memory memory = {0};
    carom_allocator allocator = test_allocator(&memory);
    carom_dynamic_tree *tree = carom_dynamic_tree_create(&allocator);
    test_rng rng = test_rng_from(1);
    carom_vec at[COUNT];
    for (uint32_t item = 0; item < COUNT; item++) {
        at[item] = test_vec(&rng, 12);
        assert_true(carom_dynamic_tree_insert(tree, item, cube_at(at[item])));
    }
    carom_dynamic_tree_commit(tree);
    size_t requests = memory.requests, when_built = nodes_entered(tree, at);
    for (uint32_t step = 0; step < 100 * COUNT; step++) {
        uint32_t item = step % COUNT;
        carom_vec next = carom_add(at[item], test_vec(&rng, 1));
        at[item] = carom_vec_least(carom_vec_most(next, carom_splat(-12)), carom_splat(12));
        carom_dynamic_tree_move(tree, item, cube_at(at[item]));
        if (step % (COUNT / 10) == 0) carom_dynamic_tree_commit(tree);
    }
    assert_int_equal(memory.requests, requests);
    assert_in_range(nodes_entered(tree, at), 1, 2 * when_built);
    carom_dynamic_tree_destroy(tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_match_brute_force_under_random_changes),
        cmocka_unit_test(one_refused_allocation_loses_and_leaks_nothing),
        cmocka_unit_test(a_copy_finds_the_same_and_changes_alone),
        cmocka_unit_test(items_move_with_no_room_for_another_node),
        cmocka_unit_test(items_inserted_in_order_make_a_shallow_tree),
        cmocka_unit_test(a_moving_crowd_allocates_nothing_and_stays_quick_to_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
