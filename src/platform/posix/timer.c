#include "platform/timer.h"
#include "platform/posix/kernel.h"
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

// A signal handler has nowhere else to look.
static _Thread_local struct {
    bool tried;
    const carom_timer_alarm *volatile alarm;
    size_t resident;
    int64_t milliseconds;
    sigjmp_buf escape;
} timer;

static pthread_key_t tickers; ///< It stops each thread's as the thread ends.

static void on_period(int number) {
    (void)number;
    int saved_errno = errno;
    int64_t earlier = timer.milliseconds;
    size_t before = timer.resident;
    timer.milliseconds = carom_kernel_thread_milliseconds();
    timer.resident = carom_kernel_memory().resident;
    errno = saved_errno;
    int milliseconds = timer.milliseconds > earlier ? (int)(timer.milliseconds - earlier) : 0;
    const carom_timer_alarm *alarm = timer.alarm;
    if (!alarm || !alarm->ring(alarm->context, milliseconds, before, timer.resident)) return;
    timer.alarm = NULL;
    siglongjmp(timer.escape, 1);
}

static void stop_ticking(void *ticker) {
    carom_kernel_stop_ticking(ticker);
}

static void prepare(void) {
    pthread_key_create(&tickers, stop_ticking);
    struct sigaction action = {.sa_handler = on_period, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(SIGVTALRM, &action, NULL);
}

bool carom_timer_start(void) {
    if (timer.tried) return true;
    timer.tried = true;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    timer.milliseconds = carom_kernel_thread_milliseconds();
    timer.resident = carom_kernel_memory().resident;
    sigset_t ticks;
    sigemptyset(&ticks);
    sigaddset(&ticks, SIGVTALRM);
    pthread_sigmask(SIG_UNBLOCK, &ticks, NULL);
    carom_ticker *ticker = carom_kernel_start_ticking(CAROM_TIMER_PERIOD_MILLISECONDS);
    return ticker && pthread_setspecific(tickers, ticker) == 0;
}

bool carom_timer_call(const carom_timer_alarm *alarm, void (*work)(void *context), void *context) {
    if (sigsetjmp(timer.escape, 0) != 0) return false;
    timer.alarm = alarm;
    work(context);
    timer.alarm = NULL;
    return true;
}
