#include "platform/timer.h"
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// A signal handler has nowhere else to look.
static struct {
    pid_t owner;
    carom_timer_handler *handler;
    int figures; ///< /proc/self/statm.
    size_t page_size, resident;
    long milliseconds;
    sigjmp_buf escape;
} timer = {.figures = -1};

static size_t measure_resident(void) {
    char text[64] = "";
    const char *at = pread(timer.figures, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    size_t pages = 0; // The second figure.
    while (at && *++at >= '0' && *at <= '9') pages = pages * 10 + (size_t)(*at - '0');
    return pages * timer.page_size;
}

static int take_milliseconds(void) {
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) != 0) return CAROM_TIMER_PERIOD_MILLISECONDS;
    long before = timer.milliseconds;
    timer.milliseconds = usage.ru_utime.tv_sec * 1000 + usage.ru_utime.tv_usec / 1000;
    return timer.milliseconds > before ? (int)(timer.milliseconds - before) : 0;
}

static void on_period(int number) {
    (void)number;
    int saved_errno = errno, milliseconds = take_milliseconds();
    size_t before = timer.resident;
    timer.resident = measure_resident();
    errno = saved_errno;
    timer.handler(milliseconds, before, timer.resident);
}

bool carom_timer_start(carom_timer_handler *handler) {
    if (timer.owner == getpid()) return true;
    timer.owner = getpid();
    timer.handler = handler;
    if (timer.figures >= 0) close(timer.figures); // Those are the parent's.
    timer.figures = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    timer.page_size = (size_t)sysconf(_SC_PAGESIZE);
    timer.resident = measure_resident();
    struct sigaction action = {.sa_handler = on_period, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(SIGVTALRM, &action, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event._sigev_un._tid = gettid(); // The C library gives this member no better name.
    timer_t id = NULL;
    struct timespec period = {.tv_nsec = CAROM_TIMER_PERIOD_MILLISECONDS * 1000000L};
    return timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &id) == 0 &&
           timer_settime(id, 0, &(struct itimerspec){period, period}, NULL) == 0;
}

bool carom_timer_call(void (*work)(void *context), void *context) {
    if (sigsetjmp(timer.escape, 0) != 0) return false;
    work(context);
    return true;
}

_Noreturn void carom_timer_abandon(void) {
    siglongjmp(timer.escape, 1);
}
