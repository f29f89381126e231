// Windows has no signals, so each timed thread has a watcher, which suspends it to ring its alarm.
#include "platform/timer.h"
#include "platform/windows/api.h"
#include <errno.h>
#include <psapi.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    HANDLE thread;
    atomic_bool stopping; ///< The watcher then frees this.
    const carom_timer_alarm *volatile alarm;
    void *escape[5]; ///< For `__builtin_setjmp`, which unlike the C library's walks no stack.
} timer;

static DWORD timers; ///< Holds each thread's, and stops it as the thread ends.
static _Thread_local bool tried;
static _Thread_local timer *own;

static size_t measure_resident(void) {
    PROCESS_MEMORY_COUNTERS memory = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    return memory.WorkingSetSize;
}

static _Noreturn void escape(timer *self) {
    __builtin_longjmp(self->escape, 1);
}

/// It takes no lock while the thread is suspended, since that may hold any.
static void ring(timer *self, int milliseconds, size_t before, size_t resident) {
    if (!self->alarm || SuspendThread(self->thread) == (DWORD)-1) return;
    CONTEXT registers = {.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER};
    // Only once its registers have been read is it sure to have stopped.
    const carom_timer_alarm *alarm =
        GetThreadContext(self->thread, &registers) ? self->alarm : NULL;
    if (alarm && alarm->ring(alarm->context, milliseconds, before, resident)) {
        self->alarm = NULL;
        registers.Rsp = ((registers.Rsp - 128) & ~(DWORD64)15) - 8; // As just after a call.
        registers.Rcx = (DWORD64)self;
        registers.Rip = (DWORD64)escape;
        SetThreadContext(self->thread, &registers);
    }
    ResumeThread(self->thread);
}

/// The thread's processor time: in all, and outside the kernel.
static void read_milliseconds(const timer *self, int64_t *all, int64_t *user) {
    FILETIME made, ended, in_kernel = {0}, outside = {0};
    GetThreadTimes(self->thread, &made, &ended, &in_kernel, &outside);
    *user = carom_windows_ticks(outside) / (CAROM_TICKS_A_SECOND / 1000);
    *all = *user + carom_windows_ticks(in_kernel) / (CAROM_TICKS_A_SECOND / 1000);
}

static DWORD WINAPI watch(void *context) {
    timer *self = context;
    int64_t last_all = 0, last_user = 0;
    read_milliseconds(self, &last_all, &last_user);
    for (size_t before = measure_resident(); !self->stopping;) {
        Sleep(CAROM_TIMER_PERIOD_MILLISECONDS);
        int64_t all = 0, user = 0;
        read_milliseconds(self, &all, &user);
        if (all - last_all < CAROM_TIMER_PERIOD_MILLISECONDS) continue;
        size_t resident = measure_resident();
        ring(self, (int)(user - last_user), before, resident);
        last_all = all, last_user = user, before = resident;
    }
    CloseHandle(self->thread);
    free(self);
    return 0;
}

static void WINAPI stop(void *context) {
    if (context) ((timer *)context)->stopping = true;
}

static BOOL CALLBACK prepare(INIT_ONCE *once, void *parameter, void **result) {
    (void)once, (void)parameter, (void)result;
    timers = FlsAlloc(stop);
    return TRUE;
}

bool carom_timer_start(void) {
    if (tried) return true;
    tried = true;
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, prepare, NULL, NULL);
    timer *self = calloc(1, sizeof *self);
    if (self) self->thread = OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId());
    HANDLE watcher = self && self->thread ? CreateThread(NULL, 0, watch, self, 0, NULL) : NULL;
    if (!watcher) {
        free(self);
        errno = EAGAIN;
        return false;
    }
    CloseHandle(watcher);
    FlsSetValue(timers, self);
    own = self;
    return true;
}

bool carom_timer_call(const carom_timer_alarm *alarm, void (*work)(void *context), void *context) {
    timer *self = own ? own : &(timer){0};
    if (__builtin_setjmp(self->escape)) return false;
    self->alarm = alarm;
    work(context);
    self->alarm = NULL;
    return true;
}
