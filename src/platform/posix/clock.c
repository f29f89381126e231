#include "platform/clock.h"
#include <time.h>

static double read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double carom_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double carom_processor_seconds(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void carom_nap(double seconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}
