// A timer that interrupts one thread as it uses the processor, so that it can be stopped wherever
// it is. A process has one.
#pragma once
#include <stdbool.h>
#include <stddef.h>

#define CAROM_TIMER_PERIOD_MILLISECONDS 10

/// Runs as a signal handler does, at the end of each period. `milliseconds` is what the thread has
/// used since the last, less the kernel's time, most of which goes on providing memory. `resident`
/// is the bytes that the process holds, and `before` what it held last time; both 0 if unknown.
typedef void carom_timer_handler(int milliseconds, size_t before, size_t resident);

/// Starts it for the calling thread, unless this process has already. A child inherits no timer.
/// Returns false, with `errno` set, if it cannot.
bool carom_timer_start(carom_timer_handler *handler);
/// Calls `work`. Returns false if it was abandoned. Never nested.
bool carom_timer_call(void (*work)(void *context), void *context);
/// From the handler, during `carom_timer_call`: leaves its work for good, wherever it has got to.
_Noreturn void carom_timer_abandon(void);
