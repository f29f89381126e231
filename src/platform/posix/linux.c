#include "platform/native.h"
#include "platform/posix/kernel.h"
#include "platform/system.h"
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

uint32_t carom_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

size_t carom_allocation_size(void *block) {
    return malloc_usable_size(block);
}

void carom_native_own_program(carom_buffer *path) {
    // The link still leads to a program that has been replaced; its name is better for `ps`.
    const char *link = "/proc/self/exe";
    char name[PATH_MAX] = "";
    bool named = readlink(link, name, sizeof name - 1) > 0 && access(name, X_OK) == 0;
    carom_buffer_add(path, named ? name : link);
}

carom_memory_use carom_kernel_memory(void) {
    char text[64] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0) return (carom_memory_use){0};
    const char *at = read(file, text, sizeof text - 1) > 0 ? text : "";
    close(file);
    uint64_t pages[2] = {0}, page_size = getauxval(AT_PAGESZ);
    for (size_t i = 0; i < CAROM_COUNT_OF(pages); i++, at += *at == ' ')
        while (*at >= '0' && *at <= '9') pages[i] = pages[i] * 10 + (uint64_t)(*at++ - '0');
    return (carom_memory_use){pages[0] * page_size, pages[1] * page_size};
}

int64_t carom_kernel_thread_milliseconds(void) {
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_utime.tv_sec * 1000 + usage.ru_utime.tv_usec / 1000;
}

double carom_kernel_process_seconds(pid_t pid) {
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return NAN;
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

struct carom_ticker {
    timer_t id;
};

carom_ticker *carom_kernel_start_ticking(int milliseconds) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event._sigev_un._tid = gettid(); // The C library gives this member no better name.
    carom_ticker *ticker = malloc(sizeof *ticker);
    if (!ticker || timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &ticker->id) != 0) {
        free(ticker);
        return NULL;
    }
    struct timespec period = {.tv_nsec = milliseconds * 1000000L};
    (void)timer_settime(ticker->id, 0, &(struct itimerspec){period, period}, NULL);
    return ticker;
}

void carom_kernel_stop_ticking(carom_ticker *ticker) {
    (void)timer_delete(ticker->id);
    free(ticker);
}

void carom_kernel_end_with_parent(pid_t parent) {
    (void)parent;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

char **carom_kernel_environment(void) {
    return environ;
}

int carom_kernel_scratch_file(void) {
    return memfd_create("carom", MFD_CLOEXEC);
}

void carom_kernel_free_start(int file, off_t size) {
    (void)fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, size);
}
