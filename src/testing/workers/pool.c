#include "testing/workers/pool.h"
#include "base/error.h"
#include "platform/clock.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OUTPUT_BYTES = 4 << 20 };

static const double poll_seconds = 0.1;
// The time limit stops a script that spins. One that is blocked uses no processor time, so a
// worker that has used none for that long, and this much more, is taken to hang.
static const double hang_margin_seconds = 1;
// The engine is outside that limit, and may wait for a process that reads a model. One piece of its
// work may take this much longer than the limit.
static const double engine_margin_seconds = 300;

typedef struct {
    carom_process *process; ///< NULL: not started.
    void *job;              ///< NULL: it is free.
    double started;
    double progress, progressed; ///< A figure that changes while it works, and when it last did.
} worker;

struct carom_pool {
    carom_run_def def;
    carom_message reply;
    carom_buffer output;
    uint32_t count, busy, turn;
    double trimmed; ///< When old output was last freed.
    worker workers[];
};

carom_pool *carom_pool_create(const carom_run_def *def, uint32_t workers) {
    CAROM_ASSERT(workers <= CAROM_MOST_WORKERS);
    carom_pool *pool = calloc(1, sizeof *pool + workers * sizeof(worker));
    if (pool) *pool = (carom_pool){*def, .count = workers};
    return pool;
}

static carom_process_ending dismiss(worker *ended) {
    carom_process *process = ended->process;
    *ended = (worker){0};
    return carom_process_end(process);
}

void carom_pool_destroy(carom_pool *pool) {
    if (!pool) return;
    for (worker *each = pool->workers; each < pool->workers + pool->count; each++)
        if (each->process) dismiss(each);
    carom_buffer_free(&pool->reply.bytes);
    carom_buffer_free(&pool->output);
    free(pool);
}

bool carom_pool_has_room(const carom_pool *pool) {
    return pool->busy < pool->count;
}

bool carom_pool_is_busy(const carom_pool *pool) {
    return pool->busy > 0;
}

/// Returns NULL, with `errno` set, if it cannot.
static carom_process *start_worker(const carom_run_def *def) {
    carom_message settings = {0};
    carom_put_run_def(&settings, def);
    errno = ENOMEM;
    carom_process *process = settings.bytes.failed
                                 ? NULL
                                 : carom_process_start(CAROM_CHILD_SUPERVISED, &carom_test_worker);
    if (process) (void)carom_process_send(process, &settings);
    carom_buffer_free(&settings.bytes);
    return process;
}

carom_status carom_pool_start(carom_pool *pool, carom_message *request, void *job,
                              carom_error *error) {
    CAROM_ASSERT(carom_pool_has_room(pool) && job);
    worker *idle = pool->workers;
    while (idle->job) idle++;
    if (carom_process_wait(&idle->process, 1, 0) == 0) dismiss(idle); // It died between jobs.
    if (!idle->process) idle->process = start_worker(&pool->def);
    if (!idle->process)
        return CAROM_FAIL(error, CAROM_INVALID, "cannot start a process for a test: %s",
                          strerror(errno));
    // A worker that has gone is found by the next wait, and fails its job.
    if (!carom_process_send(idle->process, request) && request->bytes.failed)
        return CAROM_FAIL_MEMORY(error);
    idle->job = job;
    idle->started = idle->progressed = carom_now();
    pool->busy++;
    return CAROM_OK;
}

static bool hangs(const carom_pool *pool, worker *busy) {
    uint32_t marks = *carom_process_counter(busy->process);
    bool in_engine = marks % 2 == 1;
    double progress = in_engine ? -(double)marks : carom_process_seconds(busy->process);
    if (progress != busy->progress) busy->progressed = carom_now();
    busy->progress = progress;
    double margin = in_engine ? engine_margin_seconds : hang_margin_seconds;
    return carom_now() - busy->progressed > pool->def.time_limit + margin;
}

static void finish(carom_pool *pool, worker *done, bool hung, carom_job_result *result) {
    bool replied = !hung && carom_process_receive(done->process, &pool->reply);
    carom_buffer_clear(&pool->output);
    *result = (carom_job_result){done->job, replied ? &pool->reply : NULL, .output = &pool->output,
                                 .seconds = carom_now() - done->started};
    result->left_out = carom_process_take_output(done->process, MOST_OUTPUT_BYTES, &pool->output);
    done->job = NULL;
    pool->busy--;
    if (replied) return;
    carom_process_ending ending = dismiss(done);
    result->fault =
        hung ? carom_format("hung: it got nowhere for longer than the time limit of %.14g s",
                            pool->def.time_limit)
             : carom_format("%s", ending.text);
}

bool carom_pool_wait(carom_pool *pool, carom_job_result *result) {
    // The first place goes round, so that a quick worker cannot keep the others waiting.
    pool->turn = (pool->turn + 1) % pool->count;
    carom_process *busy[CAROM_MOST_WORKERS];
    for (uint32_t i = 0; i < pool->count; i++) {
        const worker *each = &pool->workers[(pool->turn + i) % pool->count];
        busy[i] = each->job ? each->process : NULL;
    }
    size_t ready = carom_process_wait(busy, pool->count, poll_seconds);
    bool trims = carom_now() - pool->trimmed > poll_seconds / 2;
    if (trims) pool->trimmed = carom_now();
    for (uint32_t i = 0; i < pool->count; i++)
        if (trims && busy[i]) carom_process_trim_output(busy[i], MOST_OUTPUT_BYTES);
    for (uint32_t i = 0; i < pool->count; i++) {
        worker *each = &pool->workers[(pool->turn + i) % pool->count];
        bool hung = busy[i] && ready == pool->count && hangs(pool, each);
        if (!hung && i != ready) continue;
        finish(pool, each, hung, result);
        return true;
    }
    return false;
}
