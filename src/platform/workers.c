#include "platform/workers.h"
#include "base/aligned.h"
#include "base/memory.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    // Waking a thread takes as long as many a run does, so each waits a little before it sleeps.
    YIELDS = 400,   ///< A helper, for the next run. It gives way to any thread that has work.
    LOOKS = 200000, ///< The caller, for the helpers. On a busy machine, giving way would cost it
                    ///< far more.
};

/// A thread, and the jobs that it has first claim to. Those are the same part of each run, so what
/// one run leaves in its cache is there for the next.
typedef struct {
    carom_workers *pool;
    pthread_t thread; ///< The first member is the caller's, and has none.
    atomic_size_t next;
    size_t end;
    char apart[CAROM_CACHE_LINE];
} member;

struct carom_workers {
    carom_allocator allocator;
    uint32_t wanted, started; ///< Helpers: threads other than the caller's.
    pthread_mutex_t lock;
    pthread_cond_t offered, finished;
    _Atomic uint64_t offer; ///< Rises with each run.
    bool open;              ///< Helpers may still join the run.
    bool closing;
    _Atomic uint32_t busy;

    carom_work work;
    void *context;
    size_t batch;
    member members[];
};

static void take_batches(carom_workers *pool, uint32_t worker) {
    for (uint32_t i = 0; i <= pool->started; i++) {
        member *owner = &pool->members[(worker + i) % (pool->started + 1)];
        for (size_t begin; (begin = atomic_fetch_add(&owner->next, pool->batch)) < owner->end;)
            pool->work(pool->context, worker, begin,
                       owner->end - begin < pool->batch ? owner->end : begin + pool->batch);
    }
}

static void *help(void *argument) {
    const member *self = argument;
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
        take_batches(pool, (uint32_t)(self - pool->members));
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0) pthread_cond_signal(&pool->finished);
        pthread_mutex_unlock(&pool->lock);
        for (int i = 0; i < YIELDS && pool->offer == seen; i++) sched_yield();
        pthread_mutex_lock(&pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void start_helpers(carom_workers *pool) {
    while (pool->started < pool->wanted) {
        member *next = &pool->members[pool->started + 1];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, help, next) == 0)
            pool->started++;
        else
            pool->wanted = pool->started;
    }
}

carom_workers *carom_workers_create(const carom_allocator *allocator, uint32_t threads) {
    carom_workers *pool = carom_allocate(allocator, 1, sizeof *pool + threads * sizeof(member));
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
    for (uint32_t i = 1; i <= pool->started; i++) pthread_join(pool->members[i].thread, NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->offered);
    pthread_mutex_destroy(&pool->lock);
    carom_allocator allocator = pool->allocator;
    carom_free(&allocator, pool);
}

void carom_workers_begin(carom_workers *pool, size_t count, size_t batch, carom_work work,
                         void *context) {
    if (pool->wanted == 0 || count < batch * CAROM_FEWEST_SHARED_BATCHES) {
        if (count > 0) work(context, 0, 0, count);
        return;
    }
    start_helpers(pool);
    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->batch = batch;
    for (size_t i = 0, threads = pool->started + 1; i < threads; i++) {
        pool->members[i].next = count * i / threads;
        pool->members[i].end = count * (i + 1) / threads;
    }
    pool->offer++;
    pool->open = true;
    pthread_cond_broadcast(&pool->offered);
    pthread_mutex_unlock(&pool->lock);
}

void carom_workers_finish(carom_workers *pool) {
    if (!pool->open) return;
    take_batches(pool, 0);
    for (int looks = 0; looks < LOOKS && pool->busy > 0;) looks++;
    // A helper that has not woken yet is not waited for: it finds the run closed.
    pthread_mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->busy > 0) pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
