#include "pair_list.h"
#include "bench.h"
#include <stdlib.h>

void pair_list_grow(pair_list *pairs) {
    pairs->capacity = 2 * pairs->capacity + 1024;
    uint64_t *keys = realloc(pairs->keys, pairs->capacity * sizeof *keys);
    if (!keys) bench_fail("out of memory");
    pairs->keys = keys;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t p = *(const uint64_t *)a, q = *(const uint64_t *)b;
    return (p > q) - (p < q);
}

void pair_list_keep_odd(pair_list *pairs) {
    qsort(pairs->keys, pairs->count, sizeof *pairs->keys, compare_keys);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        if (kept > 0 && pairs->keys[kept - 1] == pairs->keys[i]) {
            kept--;
        } else {
            pairs->keys[kept++] = pairs->keys[i];
        }
    }
    pairs->count = kept;
}
