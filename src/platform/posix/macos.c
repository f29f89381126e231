#include "platform/clock.h"
#include "platform/native.h"
#include "platform/posix/kernel.h"
#include "platform/system.h"
#include "platform/thread.h"
#include <crt_externs.h>
#include <errno.h>
#include <fcntl.h>
#include <libproc.h>
#include <limits.h>
#include <mach/mach.h>
#include <mach/mach_time.h>
#include <malloc/malloc.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/event.h>
#include <unistd.h>

uint32_t carom_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

size_t carom_allocation_size(void *block) {
    return malloc_size(block);
}

void carom_native_own_program(carom_buffer *path) {
    char name[PROC_PIDPATHINFO_MAXSIZE];
    if (proc_pidpath(getpid(), name, sizeof name) > 0) carom_buffer_add(path, name);
}

static bool examine(pid_t pid, struct proc_taskinfo *task) {
    return proc_pidinfo(pid, PROC_PIDTASKINFO, 0, task, sizeof *task) == sizeof *task;
}

carom_memory_use carom_kernel_memory(void) {
    struct proc_taskinfo task;
    if (!examine(getpid(), &task)) return (carom_memory_use){0};
    return (carom_memory_use){task.pti_virtual_size, task.pti_resident_size};
}

static int64_t milliseconds_of(pthread_t thread) {
    thread_basic_info_data_t used = {0};
    mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
    (void)thread_info(pthread_mach_thread_np(thread), THREAD_BASIC_INFO, (thread_info_t)&used,
                      &count);
    return (int64_t)used.user_time.seconds * 1000 + used.user_time.microseconds / 1000;
}

int64_t carom_kernel_thread_milliseconds(void) {
    return milliseconds_of(pthread_self());
}

double carom_kernel_process_seconds(pid_t pid) {
    struct proc_taskinfo task;
    mach_timebase_info_data_t unit;
    if (!examine(pid, &task) || mach_timebase_info(&unit) != KERN_SUCCESS) return NAN;
    return (double)(task.pti_total_user + task.pti_total_system) * unit.numer / unit.denom * 1e-9;
}

/// No timer here follows one thread's time, so another thread watches it.
struct carom_ticker {
    pthread_t watched;
    carom_thread *watcher;
    int period;
    atomic_bool stopping;
};

static void tick(void *context) {
    carom_ticker *ticker = context;
    for (int64_t last = 0; !ticker->stopping;) {
        carom_nap(ticker->period * 1e-3);
        int64_t used = milliseconds_of(ticker->watched);
        if (used - last < ticker->period / 2) continue;
        last = used;
        pthread_kill(ticker->watched, SIGVTALRM);
    }
}

carom_ticker *carom_kernel_start_ticking(int milliseconds) {
    carom_ticker *ticker = malloc(sizeof *ticker);
    if (!ticker) return NULL;
    *ticker = (carom_ticker){pthread_self(), .period = milliseconds};
    ticker->watcher = carom_thread_start(tick, ticker);
    if (ticker->watcher) return ticker;
    free(ticker);
    errno = EAGAIN;
    return NULL;
}

void carom_kernel_stop_ticking(carom_ticker *ticker) {
    ticker->stopping = true;
    carom_thread_join(ticker->watcher);
    free(ticker);
}

static void await_end(void *queue) {
    struct kevent event;
    while (kevent(*(int *)queue, NULL, 0, &event, 1, NULL) < 0 && errno == EINTR) continue;
    _exit(EXIT_FAILURE);
}

void carom_kernel_end_with_parent(pid_t parent) {
    static int queue;
    queue = kqueue();
    struct kevent event = {(uintptr_t)parent, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, NULL};
    if (kevent(queue, &event, 1, NULL, 0, NULL) == 0) (void)carom_thread_start(await_end, &queue);
}

char **carom_kernel_environment(void) {
    return *_NSGetEnviron();
}

int carom_kernel_scratch_file(void) {
    FILE *stream = tmpfile();
    if (!stream) return -1;
    int file = fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0);
    (void)fclose(stream);
    return file;
}

void carom_kernel_free_start(int file, off_t size) {
    const off_t block = 1 << 16; // A hole must be whole blocks of the file system.
    (void)fcntl(file, F_PUNCHHOLE, &(fpunchhole_t){.fp_length = size / block * block});
}
