#include "platform/pipeline.h"
#include "support/test.h"
#include <stdatomic.h>

enum { JOBS = 3000 };

typedef struct {
    uint32_t threads;
    uint64_t depth, taken, count;
    uint8_t done[JOBS]; ///< Not atomic: the pipeline must order each job before its taking in.
    atomic_uint faults;
} tally;

static void work(void *context, uint32_t worker, uint64_t job) {
    tally *t = context;
    t->faults += worker >= t->threads;
    t->done[job]++;
}

/// It adds jobs in bursts, so that threads run out of them.
static uint64_t take_in(void *context, uint64_t job) {
    tally *t = context;
    t->faults += job != t->taken++ || t->done[job] != 1;
    if (job % 7 == 0 || t->taken == t->count)
        t->count = t->taken + t->depth < JOBS ? t->taken + t->depth : JOBS;
    return t->count;
}

TEST(each_job_is_done_once_and_then_taken_in_in_order) {
    for (uint32_t threads = 1; threads <= 5; threads++) {
        carom_workers *pool = carom_workers_create(NULL, threads);
        for (uint64_t depth = 1; depth <= CAROM_PIPELINE_DEPTH; depth *= 4) {
            tally t = {threads, depth, .count = 1};
            carom_pipeline_run(pool, threads, &(carom_pipeline_def){&t, work, take_in}, 1);
            assert_int_equal(t.taken, JOBS);
            assert_int_equal(t.faults, 0);
        }
        carom_workers_destroy(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_job_is_done_once_and_then_taken_in_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
