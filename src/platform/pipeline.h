// Jobs that are done side by side, and taken in one at a time, in order. Taking one in may add
// more, so threads need not wait for each other as they do at the end of a round.
#pragma once
#include "platform/workers.h"

#define CAROM_PIPELINE_DEPTH 256 ///< The most jobs that may be waiting to be taken in.

typedef struct {
    void *context;
    /// Does a job. They are numbered from 0, and `worker` is as in `carom_work`.
    void (*work)(void *context, uint32_t worker, uint64_t job);
    /// Returns how many jobs there have now been. Any thread may call it, while others work.
    uint64_t (*take_in)(void *context, uint64_t job);
} carom_pipeline_def;

/// Begins with `count` jobs, and returns once all have been taken in. `threads` is the pool's.
void carom_pipeline_run(carom_workers *pool, uint32_t threads, const carom_pipeline_def *def,
                        uint64_t count);
