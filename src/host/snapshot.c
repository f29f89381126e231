#include "host/snapshot.h"
#include "host/internal.h"
#include "script/snapshot.h"

struct carom_snapshot {
    const carom_allocator *allocator;
    carom_lua_image lua;
    carom_script_snapshot *script;
    carom_run_memory memory;
    carom_controls controls; ///< With a list of its own.
    carom_playing_test test;
    size_t growth;
    bool quit;
    int exit_code;
};

bool carom_run_can_be_saved(const carom_run *run) {
    return !run->def.unsafe;
}

/// `to` keeps its own list.
static bool copy_controls(const carom_allocator *allocator, carom_controls *to,
                          const carom_controls *from) {
    if (!CAROM_RESERVE(allocator, &to->waiting, from->waiting.count)) return false;
    carom_input_log own = to->waiting;
    *to = *from;
    to->waiting = own;
    CAROM_COPY(&to->waiting, &from->waiting);
    return true;
}

carom_snapshot *carom_run_save(carom_run *run, const carom_allocator *allocator) {
    carom_snapshot *snapshot = carom_allocate(allocator, 1, sizeof *snapshot);
    if (!snapshot) return NULL;
    *snapshot = (carom_snapshot){allocator,
                                 .script = carom_script_save(run->script, allocator),
                                 .memory = run->memory,
                                 .test = *run->test,
                                 .growth = run->watchdog.growth,
                                 .quit = run->quit,
                                 .exit_code = run->exit_code};
    if (snapshot->script && copy_controls(allocator, &snapshot->controls, &run->controls) &&
        carom_lua_memory_save(&run->lua_memory, allocator, &snapshot->lua))
        return snapshot;
    carom_snapshot_destroy(snapshot);
    return NULL;
}

bool carom_run_restore(carom_run *run, const carom_snapshot *snapshot) {
    carom_buffer_clear(&run->error);
    carom_buffer_clear(&run->api->line);
    run->state = CAROM_RUN_FAILED;
    if (!copy_controls(NULL, &run->controls, &snapshot->controls) ||
        !carom_script_restore(run->script, snapshot->script))
        return false;
    carom_lua_memory_restore(&run->lua_memory, &snapshot->lua);
    run->memory = snapshot->memory;
    *run->test = snapshot->test;
    run->quit = snapshot->quit;
    run->exit_code = snapshot->exit_code;
    run->wrong_call = false;
    run->watchdog.running = run->L;
    run->watchdog.growth = snapshot->growth;
    run->watchdog.overdue = 0;
    run->watchdog.reason = NULL;
    run->watchdog.where[0] = '\0';
    run->state = CAROM_RUN_PLAYING;
    return true;
}

carom_run *carom_run_go_back(carom_run *run, const carom_snapshot *snapshot, uint64_t tick) {
    carom_history *history = carom_run_history(run);
    carom_run *past = carom_run_allocate();
    carom_cursor *cursor = past ? carom_cursor_create(history) : NULL;
    const carom_frame *frame = NULL;
    carom_capture *fresh = NULL;
    if (!cursor || carom_cursor_seek(cursor, tick, &frame, NULL) != CAROM_OK ||
        carom_capture_create(carom_history_summarize(history).info, run->def.brief_data, &fresh,
                             NULL) != CAROM_OK) {
        carom_cursor_destroy(cursor);
        carom_run_destroy(past);
        return NULL;
    }
    past->state = CAROM_RUN_ENDED;
    past->capture = run->capture;
    run->capture = fresh;
    carom_run_attach_capture(run);
    if (carom_run_restore(run, snapshot)) carom_capture_resume(fresh, frame);
    carom_cursor_destroy(cursor);
    carom_run_commit_pending(run);
    return past;
}

void carom_snapshot_destroy(carom_snapshot *snapshot) {
    if (!snapshot) return;
    carom_regions_image_destroy(snapshot->lua.blocks);
    carom_script_snapshot_destroy(snapshot->script);
    CAROM_RELEASE(snapshot->allocator, &snapshot->controls.waiting);
    carom_free(snapshot->allocator, snapshot);
}
