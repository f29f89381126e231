#include "base/workers.h"
#include "base/memory.h"
#include <pthread.h>
#include <stdatomic.h>

enum { FEWEST_SHARED_BATCHES = 4 };

typedef struct {
    carom_workers *pool;
    pthread_t thread;
} helper;

struct carom_workers {
    carom_allocator allocator;
    uint32_t wanted, started; ///< Helpers: threads other than the caller's.
    pthread_mutex_t lock;
    pthread_cond_t offered, finished;
    uint64_t offer; ///< Rises with each run.
    bool open;      ///< Helpers may still join the run.
    bool closing;
    uint32_t busy;

    carom_work work;
    void *context;
    size_t count, batch;
    atomic_size_t next;
    helper helpers[];
};

static void take_batches(carom_workers *pool, uint32_t worker) {
    for (;;) {
        size_t begin = atomic_fetch_add(&pool->next, pool->batch);
        if (begin >= pool->count) return;
        size_t end = pool->count - begin < pool->batch ? pool->count : begin + pool->batch;
        pool->work(pool->context, worker, begin, end);
    }
}

static void *help(void *argument) {
    const helper *self = argument;
    carom_workers *pool = self->pool;
    uint64_t seen = 0;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (!pool->open || pool->offer == seen) {
            pthread_cond_wait(&pool->offered, &pool->lock);
            continue;
        }
        seen = pool->offer;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        take_batches(pool, (uint32_t)(self - pool->helpers) + 1);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0) pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void start_helpers(carom_workers *pool) {
    while (pool->started < pool->wanted) {
        helper *next = &pool->helpers[pool->started];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, help, next) == 0)
            pool->started++;
        else
            pool->wanted = pool->started;
    }
}

carom_workers *carom_workers_create(const carom_allocator *allocator, uint32_t threads) {
    carom_workers *pool = carom_allocate(allocator, 1, sizeof *pool + threads * sizeof(helper));
    if (!pool) return NULL;
    pool->allocator = carom_allocator_or_default(allocator);
    pool->wanted = threads - 1;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->offered, NULL);
    pthread_cond_init(&pool->finished, NULL);
    return pool;
}

void carom_workers_destroy(carom_workers *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->offered);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->started; i++) pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->offered);
    pthread_mutex_destroy(&pool->lock);
    carom_allocator allocator = pool->allocator;
    carom_free(&allocator, pool);
}

void carom_workers_run(carom_workers *pool, size_t count, size_t batch, carom_work work,
                       void *context) {
    if (pool->wanted == 0 || count < batch * FEWEST_SHARED_BATCHES) {
        if (count > 0) work(context, 0, 0, count);
        return;
    }
    start_helpers(pool);
    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->count = count;
    pool->batch = batch;
    atomic_store(&pool->next, 0);
    pool->offer++;
    pool->open = true;
    pthread_cond_broadcast(&pool->offered);
    pthread_mutex_unlock(&pool->lock);

    take_batches(pool, 0);

    // A helper that has not woken yet is not waited for: it finds the run closed.
    pthread_mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->busy > 0) pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
