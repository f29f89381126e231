// The allocator of small blocks.
#include "sandbox/limits/slabs.h"
#include "support/test.h"
#include <string.h>

enum { BLOCKS = 5000 };

static void check_and_give_back(carom_slabs *slabs, unsigned char *block, size_t size, int mark) {
    for (size_t i = 0; i < size; i++)
        if (block[i] != (unsigned char)mark) fail_msg("block %d was written over", mark);
    carom_slabs_give_back(slabs, block);
}

TEST(blocks_are_aligned_never_overlap_and_all_go_back) {
    static unsigned char *blocks[BLOCKS];
    static size_t sizes[BLOCKS];
    carom_slabs slabs = {0};
    test_rng rng = test_rng_from(1);
    for (int turn = 0; turn < 20 * BLOCKS; turn++) {
        int i = (int)test_below(&rng, BLOCKS);
        if (blocks[i]) check_and_give_back(&slabs, blocks[i], sizes[i], i);
        // Every other stretch keeps to a few sizes, so that slabs fill and empty.
        bool few = turn / (3 * BLOCKS) % 2;
        sizes[i] = CAROM_SLAB_LARGEST - test_below(&rng, few ? 20 : CAROM_SLAB_LARGEST);
        blocks[i] = carom_slabs_take(&slabs, sizes[i]);
        assert_int_equal((uintptr_t)blocks[i] % CAROM_SLAB_GRAIN, 0);
        memset(blocks[i], i, sizes[i]);
    }
    for (int i = 0; i < BLOCKS; i++)
        if (blocks[i]) check_and_give_back(&slabs, blocks[i], sizes[i], i);
    carom_slabs_free(&slabs);
    assert_memory_equal(&slabs, &(carom_slabs){0}, sizeof slabs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_aligned_never_overlap_and_all_go_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
