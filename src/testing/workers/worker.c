// The jobs of a worker process. Each makes fresh runs; only parsed files carry over between them.
#include "model/model.h"
#include "testing/workers/pool.h"
#include <stdio.h>

typedef struct {
    carom_run_def def;
    carom_watch watch;
    carom_message settings, request, reply;
} worker;

static const char *error_of(const carom_run *run) {
    return run ? carom_run_error(run) : "out of memory";
}

/// `run` may be NULL.
static void start_reply(worker *self, const carom_run *run, const char *error) {
    carom_put_number(&self->reply, self->watch.files.count);
    for (size_t i = 0; i < self->watch.files.count; i++) {
        const carom_watched_file *file = &self->watch.files.items[i];
        carom_put_text(&self->reply, file->path);
        carom_put_number(&self->reply, file->stamp.digest);
        carom_put_number(&self->reply, file->stamp.size);
    }
    size_t count = 0;
    const carom_frame_param *params = run ? carom_run_params(run, &count) : NULL;
    carom_put_number(&self->reply, count);
    for (size_t i = 0; i < count; i++) carom_put_text(&self->reply, params[i].name);
    carom_put_text(&self->reply, error);
}

static void list_tests(worker *self, carom_run_def def) {
    carom_run *run = carom_run_create(&def);
    bool quit = run && carom_run_state_of(run) == CAROM_RUN_ENDED;
    start_reply(self, run,
                quit ? "the script called carom.quit before its tests could run" : error_of(run));
    size_t count = 0;
    const carom_test_info *tests = run ? carom_run_tests(run, &count) : NULL;
    carom_put_number(&self->reply, count);
    for (size_t i = 0; i < count; i++) carom_put_test(&self->reply, &tests[i]);
    carom_run_destroy(run);
}

static carom_run *play(const carom_run_def *def) {
    carom_run *run = carom_run_create(def);
    while (run && carom_run_step(run) == CAROM_RUN_PLAYING) continue;
    return run;
}

static void run_test(worker *self, carom_run_def def) {
    if (def.declared->has_seed) def.seed = def.declared->seed;
    carom_run *run = play(&def);
    for (uint32_t done = 1; done < def.declared->seeds && !error_of(run); done++) {
        carom_run_destroy(run);
        def.seed++;
        run = play(&def);
    }
    start_reply(self, run, error_of(run));
    carom_put_number(&self->reply, (uint64_t)def.seed);
    carom_put_number(&self->reply, run ? carom_run_tick(run) : 0);
    carom_put_number(&self->reply, !run || carom_run_was_stopped(run));
    carom_run_destroy(run);
}

static void record_test(worker *self, carom_run_def def) {
    def.seed = (int64_t)carom_get_number(&self->request);
    def.history = true;
    def.output = NULL;
    carom_run *run = play(&def);
    carom_error error = {.message = "out of memory"};
    carom_history *history = run ? carom_run_history(run) : NULL;
    bool saved =
        history && carom_history_save(history, carom_get_text(&self->request), &error) == CAROM_OK;
    start_reply(self, run, saved ? NULL : error.message);
    carom_run_destroy(run);
}

static void answer(worker *self) {
    carom_job_kind kind = (carom_job_kind)carom_get_number(&self->request);
    carom_run_def def = self->def;
    def.script = carom_get_text(&self->request);
    if (kind == CAROM_JOB_LIST) {
        list_tests(self, def);
        return;
    }
    carom_test_info test = carom_get_test(&self->request);
    def.test = test.name;
    def.declared = &test;
    if (!test.name)
        start_reply(self, NULL, "out of memory");
    else if (kind == CAROM_JOB_TEST)
        run_test(self, def);
    else
        record_test(self, def);
    carom_test_info_free(&test);
}

static void serve(carom_process *parent) {
    worker self = {0};
    if (!carom_process_receive(parent, &self.settings) ||
        !carom_get_run_def(&self.settings, &self.def))
        return;
    self.def.engine_marks = carom_process_counter(parent);
    self.def.output = stdout;
    self.def.watch = &self.watch;
    self.def.models = carom_model_cache_create();
    self.def.chunks = carom_chunk_cache_create();
    while (carom_process_receive(parent, &self.request)) {
        answer(&self);
        carom_watch_free(&self.watch);
        (void)fflush(stdout);
        if (!carom_process_send(parent, &self.reply)) break;
    }
    // The process ends next, and takes the caches with it.
}

CAROM_CHILD_ROLE(carom_test_worker, serve);
