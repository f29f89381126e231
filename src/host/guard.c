// Enters a run's Lua state under its limits, and says why if it fails there.
#include "host/internal.h"
#include "platform/interrupt.h"
#include <inttypes.h>

static void explain_stop(carom_run *run) {
    const carom_watchdog *watchdog = &run->watchdog;
    carom_buffer_clear(&run->error);
    carom_buffer_add(&run->error, watchdog->where);
    if (carom_interrupted())
        carom_buffer_add(&run->error, "interrupted");
    else if (watchdog->reason)
        carom_buffer_format(&run->error, "the script was still running when %s", watchdog->reason);
    else if (watchdog->growth > watchdog->most_growth)
        carom_memory_explain_growth(run);
    else if (watchdog->apart > watchdog->engine_limit * 1000)
        carom_buffer_format(&run->error,
                            "the script kept the engine busy for %.14g s without a break; "
                            "--time-limit SECONDS over %.14g allows more",
                            watchdog->engine_limit,
                            watchdog->engine_limit / CAROM_ENGINE_TIME_FACTOR);
    else
        carom_buffer_format(&run->error,
                            "the script ran past its time limit of %.14g s without a "
                            "break; --time-limit SECONDS changes that",
                            run->def.time_limit);
}

static void fail(carom_run *run) {
    run->state = CAROM_RUN_FAILED;
    if (!run->script) return;
    while (carom_names_report(&run->names, "\n", &run->error)) continue;
    if (carom_run_tick(run) > 0 || run->test->playing)
        carom_buffer_format(&run->error, "\nat tick %" PRIu64 " (%.6g s)", carom_run_tick(run),
                            carom_world_time(carom_run_world(run)));
    if (run->test->playing) carom_play_describe_events(run, &run->error);
    if (!run->capture) return;
    carom_run_end_line(run);
    carom_capture_note(run->capture, CAROM_NOTE_FAILURE, carom_buffer_string(&run->error));
    carom_capture_commit(run->capture, NULL);
}

typedef struct {
    carom_run *run;
    lua_CFunction function;
} call;

static void call_protected(void *context) {
    const call *wanted = context;
    carom_run_call(wanted->run, wanted->function);
}

void carom_run_guard(carom_run *run, lua_CFunction function) {
    if (run->state != CAROM_RUN_PLAYING) return;
    if (!carom_watchdog_call(&run->watchdog, call_protected, &(call){run, function}))
        explain_stop(run);
    if (run->error.length > 0 || run->error.failed)
        fail(run);
    else if (run->quit && !run->test->playing)
        run->state = CAROM_RUN_ENDED;
}
