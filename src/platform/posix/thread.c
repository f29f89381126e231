#include "platform/thread.h"
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct carom_thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

static void *enter(void *argument) {
    const carom_thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

carom_thread *carom_thread_start(void (*run)(void *context), void *context) {
    carom_thread *thread = malloc(sizeof *thread);
    if (!thread) return NULL;
    *thread = (carom_thread){.run = run, .context = context};
    // A new thread inherits the signals that its maker blocks.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int refused = pthread_create(&thread->handle, NULL, enter, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!refused) return thread;
    free(thread);
    return NULL;
}

void carom_thread_join(carom_thread *thread) {
    if (!thread) return;
    pthread_join(thread->handle, NULL);
    free(thread);
}
