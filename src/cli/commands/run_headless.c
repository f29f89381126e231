// `carom run --headless`, once or at each save.
#include "cli/commands/run.h"
#include "cli/options/outputs.h"
#include "cli/options/script_options.h"
#include "model/model.h"
#include "platform/clock.h"
#include <inttypes.h>

enum { DEFAULT_TICKS = 600 };

typedef struct {
    const carom_arguments *arguments;
    carom_run_def def;
    carom_buffer saved; ///< The file whose save started this play; empty for the first.
    bool overtaken;     ///< Another save has come during it.
} player;

static bool notice_save(player *self) {
    const char *path = carom_watch_poll(self->def.watch);
    if (!path) return false;
    carom_buffer_clear(&self->saved);
    carom_buffer_add(&self->saved, path);
    return true;
}

static const char *stalled(void *context, const char *where, int seconds) {
    (void)where, (void)seconds;
    player *self = context;
    self->overtaken = self->overtaken || notice_save(self);
    return self->overtaken ? "a file was saved" : NULL;
}

static void step_to_the_end(player *self, carom_run *run) {
    uint64_t ticks = (uint64_t)carom_option_whole(self->arguments, "ticks",
                                                  self->def.test ? INT64_MAX : DEFAULT_TICKS);
    double next_poll = 0;
    while (carom_run_tick(run) < ticks && !carom_interrupted() &&
           carom_run_step(run) == CAROM_RUN_PLAYING) {
        if ((self->def.events && ferror(self->def.events)) || self->def.outputs->fault.status)
            return;
        if (!self->def.watch || carom_now() < next_poll) continue;
        next_poll = carom_now() + CAROM_WATCH_PERIOD;
        self->overtaken = notice_save(self);
        if (self->overtaken) return;
    }
}

static int write_files(const player *self, const carom_run *run, int status) {
    status = carom_close_outputs(self->def.outputs, carom_run_may_write(run), status);
    const char *picture = self->def.outputs->paths[CAROM_OUTPUT_PICTURE];
    carom_history *history = carom_run_history(run);
    if (!picture || !history || !carom_run_may_write(run) || self->overtaken ||
        carom_history_summarize(history).empty)
        return status;
    carom_error error;
    carom_status taken =
        carom_viewer_screenshot_tick(history, CAROM_LAST_TICK, NULL, picture, &error);
    return carom_note_fault(taken, &error, status);
}

/// Says on stderr how the run went, and returns the exit status.
static int conclude(const player *self, const carom_run *run, int status) {
    const char *error = carom_run_error(run);
    if (!error && !carom_interrupted()) status = carom_check_settings(self->arguments, run, status);
    (void)fflush(stdout); // Whoever waits for the line below may then read all the output.
    if (error)
        (void)fprintf(stderr, "%s%s\n", self->saved.length ? "reload failed: " : "", error);
    else if (self->saved.length)
        (void)fprintf(stderr, "reloaded %s and ran to tick %" PRIu64 "\n", self->saved.bytes,
                      carom_run_tick(run));
    if (self->def.test && carom_run_state_of(run) == CAROM_RUN_ENDED)
        (void)fprintf(stderr, "passed: %s\n", self->def.test);
    if (self->def.test && carom_run_state_of(run) == CAROM_RUN_PLAYING)
        (void)fprintf(stderr, "stopped at tick %" PRIu64 ", before the test ended: %s\n",
                      carom_run_tick(run), self->def.test);
    return status;
}

static int play(player *self) {
    int status = carom_open_outputs(self->arguments, self->def.outputs, &self->def.events);
    if (status != CAROM_EXIT_OK) return status;
    self->overtaken = false;
    carom_run *run = carom_run_create(&self->def);
    if (!run)
        return carom_close_outputs(self->def.outputs, false,
                                   carom_complain(CAROM_EXIT_FAILED, "out of memory"));
    if (self->saved.length == 0) carom_run_list_tests(&self->def, run);
    step_to_the_end(self, run);
    if (!self->overtaken) carom_run_warn_of_misspelling(run);
    status = write_files(self, run, carom_run_exit_code(run));
    if (!self->overtaken) {
        if (!carom_interrupted()) carom_run_print_hash(self->arguments, run);
        if (self->def.watch && !carom_run_error(run)) carom_watch_prune(self->def.watch);
        status = conclude(self, run, status);
    }
    carom_run_destroy(run);
    return status;
}

int carom_run_headless(const carom_arguments *arguments, carom_run_def def) {
    def.history =
        carom_option_given(arguments, "record") || carom_option_given(arguments, "screenshot");
    player self = {arguments, def, .overtaken = false};
    if (!carom_option_given(arguments, "watch")) return play(&self);

    carom_watch watch = {0};
    self.def.watch = &watch;
    self.def.stalled = stalled;
    self.def.stalled_context = &self;
    self.def.models = carom_model_cache_create();
    int status = play(&self);
    // With no file read, or with an output among them, the call itself is at fault.
    while (!carom_interrupted() && watch.files.count > 0 && !def.outputs->clash.status) {
        if (self.overtaken || notice_save(&self)) {
            status = play(&self);
            if (status == CAROM_EXIT_OK) carom_model_cache_trim(self.def.models);
        } else {
            carom_nap(CAROM_WATCH_PERIOD);
        }
    }
    carom_model_cache_destroy(self.def.models);
    carom_watch_free(&watch);
    carom_buffer_free(&self.saved);
    return status;
}
