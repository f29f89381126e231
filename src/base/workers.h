// A pool of threads that share out a range of jobs. Which thread does which job is not fixed, so
// no result may depend on it.
#pragma once
#include "carom/base.h"

typedef struct carom_workers carom_workers;

/// Does the jobs from `begin` up to `end`. `worker` is below the pool's thread count.
typedef void (*carom_work)(void *context, uint32_t worker, size_t begin, size_t end);

/// `threads` includes the caller's. They start when first needed; if the system refuses some, the
/// rest do their share. NULL when out of memory.
carom_workers *carom_workers_create(const carom_allocator *allocator, uint32_t threads);
/// Accepts NULL.
void carom_workers_destroy(carom_workers *pool);

/// Does `count` jobs, `batch` at a time, and returns when all are done. A batch should outweigh
/// waking a thread: a few batches are done on the calling thread alone.
void carom_workers_run(carom_workers *pool, size_t count, size_t batch, carom_work work,
                       void *context);
