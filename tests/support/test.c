#include "support/test.h"
#include "base/hash.h"
#include <stdlib.h>

void test_near(double got, double want, double tolerance, const char *what, const char *file,
               int line) {
    if (got == want || fabs(got - want) <= tolerance) return;
    print_error("%s is %.12g, not %.12g within %g\n", what, got, want, tolerance);
    _fail(file, line);
}

void test_vec_near(carom_vec got, carom_vec want, double tolerance, const char *what,
                   const char *file, int line) {
    if (carom_distance(got, want) <= tolerance) return;
    print_error("%s is (%.12g, %.12g, %.12g), not (%.12g, %.12g, %.12g) within %g\n", what, got.x,
                got.y, got.z, want.x, want.y, want.z, tolerance);
    _fail(file, line);
}

test_rng test_rng_from(uint64_t seed) {
    return (test_rng){carom_hash_word(1, seed), 0};
}

double test_between(test_rng *rng, double least, double most) {
    uint64_t bits = carom_hash_word(carom_hash_word(rng->seed, rng->drawn++), rng->seed);
    return least + (most - least) * ((double)(bits >> 11) * 0x1p-53);
}

uint32_t test_below(test_rng *rng, uint32_t count) {
    return (uint32_t)test_between(rng, 0, count);
}

carom_vec test_vec(test_rng *rng, double most) {
    double x = test_between(rng, -most, most);
    double y = test_between(rng, -most, most);
    return (carom_vec){x, y, test_between(rng, -most, most)};
}

carom_vec test_direction(test_rng *rng) {
    for (;;) {
        carom_vec v = test_vec(rng, 1);
        if (carom_length(v) > 0.1 && carom_length(v) <= 1) return carom_normalized(v);
    }
}

carom_quat test_rotation(test_rng *rng) {
    double w = test_between(rng, -1, 1);
    carom_vec v = carom_scale(test_direction(rng), sqrt(1 - w * w));
    return (carom_quat){v.x, v.y, v.z, w};
}

static void *counted_resize(void *context, void *block, size_t size) {
    test_memory *memory = context;
    if (size == 0) {
        memory->live -= block != NULL;
        free(block);
        return NULL;
    }
    if (++memory->requests == memory->refuse) return NULL;
    memory->live += block == NULL;
    return realloc(block, size);
}

carom_allocator test_allocator(test_memory *memory) {
    return (carom_allocator){counted_resize, memory};
}
