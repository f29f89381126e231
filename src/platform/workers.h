// A pool of threads that share out a range of jobs. Which thread does which job is not fixed, so
// no result may depend on it.
#pragma once
#include "carom/base.h"

#define CAROM_FEWEST_SHARED_BATCHES 4

typedef struct carom_workers carom_workers;

/// Does the jobs from `begin` up to `end`. `worker` is below the pool's thread count.
typedef void (*carom_work)(void *context, uint32_t worker, size_t begin, size_t end);

/// `threads` includes the caller's. They start when first needed; if the system refuses some, the
/// rest do their share. NULL when out of memory.
carom_workers *carom_workers_create(const carom_allocator *allocator, uint32_t threads);
/// Accepts NULL.
void carom_workers_destroy(carom_workers *pool);

/// Sets about `count` jobs, `batch` at a time. The caller may do other work until it finishes them.
/// A batch should outweigh waking a thread: too few to share are done at once, by the caller.
void carom_workers_begin(carom_workers *pool, size_t count, size_t batch, carom_work work,
                         void *context);
/// Helps with the jobs that were begun, and returns when all are done.
void carom_workers_finish(carom_workers *pool);

static inline void carom_workers_run(carom_workers *pool, size_t count, size_t batch,
                                     carom_work work, void *context) {
    carom_workers_begin(pool, count, batch, work, context);
    carom_workers_finish(pool);
}
