// A timer that interrupts a thread as it uses the processor, so that it can be stopped wherever it
// is. Each thread has its own, which ends with the thread.
#pragma once
#include <stdbool.h>
#include <stddef.h>

#define CAROM_TIMER_PERIOD_MILLISECONDS 10

typedef struct {
    /// Runs at the end of each period, maybe on another thread, while the timed one stands still
    /// wherever it was. So it may do only what a signal handler may. True abandons the work.
    ///
    /// `milliseconds` is what the thread has used since the last period, less the kernel's time,
    /// most of which goes on providing memory. `resident` is the bytes that the process holds, and
    /// `before` what it held last time; both 0 if unknown.
    bool (*ring)(void *context, int milliseconds, size_t before, size_t resident);
    void *context;
} carom_timer_alarm;

/// Starts this thread's, unless that has been tried. False, with `errno` set, if this try fails.
bool carom_timer_start(void);
/// Calls `work`, with the alarm set. Returns false if it was abandoned. Never nested.
bool carom_timer_call(const carom_timer_alarm *alarm, void (*work)(void *context), void *context);
