#include "platform/clock.h"
#include "platform/thread.h"
#include "platform/timer.h"
#include "support/test.h"

typedef struct {
    int limit; ///< Milliseconds.
    volatile int spent;
    volatile size_t resident;
    bool started, finished[2];
} trial;

static bool ring(void *context, int milliseconds, size_t before, size_t resident) {
    (void)before;
    trial *self = context;
    self->resident = resident;
    return (self->spent += milliseconds) >= self->limit;
}

static void spin(void *context) {
    for (const trial *self = context; self->spent >= 0;) continue;
}

static void rest(void *context) {
    (void)context;
    carom_nap(0.1);
}

static void rest_then_spin(void *context) {
    trial *self = context;
    self->started = carom_timer_start();
    self->finished[0] = carom_timer_call(&(carom_timer_alarm){ring, self}, rest, self);
    self->finished[1] = carom_timer_call(&(carom_timer_alarm){ring, self}, spin, self);
}

TEST(each_thread_is_stopped_by_its_own_processor_time) {
    trial trials[] = {{.limit = 40}, {.limit = 80}, {.limit = 120}};
    carom_thread *first = carom_thread_start(rest_then_spin, &trials[0]);
    carom_thread *second = carom_thread_start(rest_then_spin, &trials[1]);
    rest_then_spin(&trials[2]);
    carom_thread_join(first);
    carom_thread_join(second);
    for (size_t i = 0; i < 3; i++) {
        assert_true(trials[i].started && trials[i].finished[0]);
        assert_false(trials[i].finished[1]);
        assert_true(trials[i].spent >= trials[i].limit && trials[i].resident > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_is_stopped_by_its_own_processor_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
