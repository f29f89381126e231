#include "platform/pipeline.h"
#include <pthread.h>

typedef struct {
    const carom_pipeline_def *def;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t taken, begun, count; ///< Of jobs.
    bool taking;                  ///< A thread is taking one in.
    bool done[CAROM_PIPELINE_DEPTH];
} pipeline;

static void take_in(pipeline *p) {
    p->taking = true;
    pthread_mutex_unlock(&p->lock);
    uint64_t count = p->def->take_in(p->def->context, p->taken);
    pthread_mutex_lock(&p->lock);
    p->taking = p->done[p->taken++ % CAROM_PIPELINE_DEPTH] = false;
    for (; p->count < count; p->count++) pthread_cond_signal(&p->changed);
    if (p->taken == p->count) pthread_cond_broadcast(&p->changed);
}

static void do_job(pipeline *p, uint32_t worker) {
    uint64_t job = p->begun++;
    pthread_mutex_unlock(&p->lock);
    p->def->work(p->def->context, worker, job);
    pthread_mutex_lock(&p->lock);
    p->done[job % CAROM_PIPELINE_DEPTH] = true;
}

static void serve(void *context, uint32_t worker, size_t begin, size_t end) {
    (void)begin, (void)end;
    pipeline *p = context;
    pthread_mutex_lock(&p->lock);
    while (p->taken < p->count) {
        if (!p->taking && p->done[p->taken % CAROM_PIPELINE_DEPTH])
            take_in(p);
        else if (p->begun < p->count)
            do_job(p, worker);
        else
            pthread_cond_wait(&p->changed, &p->lock);
    }
    pthread_mutex_unlock(&p->lock);
}

void carom_pipeline_run(carom_workers *pool, uint32_t threads, const carom_pipeline_def *def,
                        uint64_t count) {
    pipeline p = {def, .count = count};
    pthread_mutex_init(&p.lock, NULL);
    pthread_cond_init(&p.changed, NULL);
    carom_workers_run(pool, (size_t)threads * CAROM_FEWEST_SHARED_BATCHES, 1, serve, &p);
    pthread_cond_destroy(&p.changed);
    pthread_mutex_destroy(&p.lock);
}
