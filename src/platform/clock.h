// Wall time, for pacing and reports. No result of a run may depend on it.
#pragma once
#include <time.h>

/// Seconds since some fixed moment.
static inline double carom_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/// Sleeps for under a second, or until a signal comes.
static inline void carom_nap(double seconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}
