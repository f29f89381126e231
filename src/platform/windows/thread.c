#include "platform/thread.h"
#include "platform/windows/api.h"
#include <process.h>
#include <stdlib.h>

struct carom_thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

static unsigned WINAPI enter(void *thread) {
    ((carom_thread *)thread)->run(((carom_thread *)thread)->context);
    return 0;
}

carom_thread *carom_thread_start(void (*run)(void *context), void *context) {
    carom_thread *thread = malloc(sizeof *thread);
    if (!thread) return NULL;
    *thread = (carom_thread){.run = run, .context = context};
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    if (thread->handle) return thread;
    free(thread);
    return NULL;
}

void carom_thread_join(carom_thread *thread) {
    if (!thread) return;
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}
