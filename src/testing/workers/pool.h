// Worker processes. Each takes one job at a time and lives on to take the next, keeping the models
// and scripts that it has parsed. One that dies or hangs fails its job, and is replaced.
#pragma once
#include "platform/process.h"
#include "testing/workers/protocol.h"

#define CAROM_MOST_WORKERS 256

typedef struct carom_pool carom_pool;

/// What came of a job. It lasts until the pool is next used.
typedef struct {
    void *job;            ///< As it was given.
    carom_message *reply; ///< NULL if the worker was lost.
    carom_line fault;     ///< Then, what happened to it.
    carom_buffer *output; ///< What the job wrote to stdout and stderr.
    uint64_t left_out;    ///< The bytes that it wrote before those, if it wrote too many.
    double seconds;
} carom_job_result;

/// Starts no process yet. What `def` points to must outlast the pool. Returns NULL when out of
/// memory.
carom_pool *carom_pool_create(const carom_run_def *def, uint32_t workers);
/// Ends every worker. Accepts NULL.
void carom_pool_destroy(carom_pool *pool);

bool carom_pool_has_room(const carom_pool *pool);
/// Sends the request, which is emptied, to a free worker.
carom_status carom_pool_start(carom_pool *pool, carom_message *request, void *job,
                              carom_error *error);
bool carom_pool_is_busy(const carom_pool *pool);
/// Waits a moment for a job to end. False if none did.
bool carom_pool_wait(carom_pool *pool, carom_job_result *result);

/// A worker is sent a `carom_run_def`, and answers requests under that until it is ended.
extern carom_child_role carom_test_worker;
