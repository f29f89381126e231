// What a run does as its world steps: it samples input, logs events and keeps the history.
#include "host/internal.h"
#include "platform/interrupt.h"
#include "record/json.h"
#include <string.h>

void carom_run_start_outputs(carom_run *run) {
    if (!run->def.outputs || run->def.provisional) return;
    run->watchdog.paused++;
    carom_outputs_start(run->def.outputs, carom_run_history(run));
    run->watchdog.paused--;
}

static void before_tick(void *context, lua_State *L) {
    carom_run *run = context;
    if (carom_interrupted() && (!run->set_up || run->test->playing))
        carom_run_halt(L, "interrupted");
    if (!run->set_up) carom_run_start_outputs(run);
    if (run->def.test) carom_play_before_tick(L);
    if (run->capture) carom_capture_before_tick(run->capture, L);
    carom_controls_sample(&run->controls);
}

static void delivered(void *context, lua_State *L, const carom_delivery *delivery) {
    carom_run *run = context;
    run->watchdog.paused++;
    if (run->def.events && !ferror(run->def.events)) {
        const carom_looks *a = delivery->a, *b = delivery->b;
        carom_frame_event event = carom_frame_event_of(carom_run_world(run), delivery->event);
        event.a_name = a->name, event.b_name = b ? b->name : NULL;
        event.a_part = delivery->part_a, event.b_part = delivery->part_b;
        carom_run_break_line(run, run->def.events);
        carom_event_write_json(run->def.events, &event);
    }
    if (run->capture) carom_capture_event(run->capture, delivery);
    run->watchdog.paused--;
    if (run->trial->open) carom_referee_hear(&run->trial->referee, delivery->event);
    if (run->def.test) carom_play_event(L, delivery);
}

static bool unheard(void *context, const carom_event *event) {
    carom_run *run = context;
    run->watchdog.paused++;
    bool taken = carom_capture_unheard(run->capture, event);
    run->watchdog.paused--;
    return taken;
}

static void after_tick(void *context, lua_State *L) {
    carom_run *run = context;
    carom_run_end_line(run);
    if (run->capture) carom_capture_commit(run->capture, L);
    if (run->test->playing) carom_play_after_tick(L);
}

static void queried(void *context, const carom_query *query) {
    carom_run *run = context;
    carom_capture_query(run->capture, query);
}

static void gone(void *context, const carom_looks *looks) {
    carom_capture_gone(((carom_run *)context)->capture, looks);
}

static const char *refuse_reading(void *context, const char *path) {
    return carom_refuse_reading(context, path, false);
}

static void named(void *context, carom_naming how, const char *name) {
    carom_run *run = context;
    run->watchdog.paused++;
    carom_names_note(&run->names, how, name, &run->watchdog);
    run->watchdog.paused--;
}

static void warn(void *context, const char *message) {
    carom_run_note(context, CAROM_NOTE_WARNING, message, strlen(message));
}

static void engine(void *context, bool busy) {
    carom_run *run = context;
    run->watchdog.paused += busy ? 1 : -1;
    if (run->def.engine_marks) ++*run->def.engine_marks;
    if (run->capture) carom_capture_engine(run->capture, busy);
}

static void making(void *context, lua_State *L) {
    carom_memory_make_room(context, L);
}

static void switched(void *context, lua_State *running) {
    carom_watchdog_switch(&((carom_run *)context)->watchdog, running);
}

static bool must_stop(void *context) {
    carom_run *run = context;
    return carom_watchdog_check(&run->watchdog) || run->error.length > 0;
}

carom_script_hooks carom_run_hooks(carom_run *run) {
    // The module prepares an event for `delivered` only if there is such a hook.
    bool listens = run->def.events || run->def.history || run->def.test || run->def.exploration;
    return (carom_script_hooks){
        .context = run,
        .threads = run->def.threads,
        .allocator = carom_budget_allocator(run->memory.budget),
        .models = run->def.models,
        .before_tick = before_tick,
        .delivered = listens ? delivered : NULL,
        .unheard = run->capture && !run->def.events && !run->def.test ? unheard : NULL,
        .after_tick = after_tick,
        .queried = run->capture ? queried : NULL,
        .gone = run->capture ? gone : NULL,
        .refuse_reading = refuse_reading,
        .named = named,
        .warn = warn,
        .making = making,
        .engine = engine,
        .no_finalizers = !run->def.unsafe,
        .in_core = &run->watchdog.paused,
        .switched = switched,
        .must_stop = must_stop,
    };
}
