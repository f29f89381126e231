#include "platform/interrupt.h"
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2 };

// A signal handler has nowhere else to write.
static atomic_int caught, deferred;

static void end_by_caught_signal(int ignored) {
    (void)ignored;
    (void)signal(caught, SIG_DFL);
    (void)raise(caught);
}

static void on_interrupt(int number) {
    if (caught) return; // `timeout`, for one, sends its signal twice.
    caught = number;
    (void)signal(SIGALRM, end_by_caught_signal);
    alarm(GRACE_SECONDS);
}

void carom_interrupt_catch(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void carom_interrupt_release(void) {
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
}

bool carom_interrupted(void) {
    return caught != 0;
}

void carom_interrupt_defer(void) {
    if (!caught) return;
    alarm(0);
    deferred = atomic_exchange(&caught, 0);
}

void carom_interrupt_finish(void) {
    if (!caught) caught = deferred;
    if (caught) end_by_caught_signal(0);
}
