#include "platform/workers.h"
#include "support/test.h"
#include <stdatomic.h>

enum { MOST_JOBS = 300, BATCH = 7 };

typedef struct {
    uint32_t threads;
    atomic_uint done[MOST_JOBS], strangers;
} tally;

static void tick_off(void *context, uint32_t worker, size_t begin, size_t end) {
    tally *t = context;
    t->strangers += worker >= t->threads;
    for (size_t i = begin; i < end; i++) t->done[i]++;
}

TEST(each_job_is_done_once_on_any_number_of_threads) {
    for (uint32_t threads = 1; threads <= 9; threads++) {
        carom_workers *pool = carom_workers_create(NULL, threads);
        assert_non_null(pool);
        for (size_t count = 0; count <= MOST_JOBS; count++) {
            tally t = {threads};
            carom_workers_run(pool, count, count % 2 ? BATCH : 1, tick_off, &t);
            for (size_t i = 0; i < MOST_JOBS; i++) assert_int_equal(t.done[i], i < count);
            assert_int_equal(t.strangers, 0);
        }
        carom_workers_destroy(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_job_is_done_once_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
