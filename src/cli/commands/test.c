// `carom test`.
#include "cli/commands/failures.h"
#include "cli/options/results.h"
#include "cli/options/script_options.h"
#include "platform/clock.h"
#include "platform/folder.h"
#include "platform/system.h"
#include <stdlib.h>

static const double search_period = 0.25; ///< Seconds between looks for new test files.

typedef struct {
    const carom_arguments *arguments;
    carom_suite suite;
    carom_report report;
    bool shows_progress, progress_showing;
} tester;

static void clear_progress(tester *self) {
    if (self->progress_showing) (void)fputs("\r\033[K", stderr);
    self->progress_showing = false;
}

static void on_report(void *context, const carom_test *test) {
    tester *self = context;
    clear_progress(self);
    carom_report_test(&self->report, test);
}

static void on_progress(void *context, size_t done, size_t count) {
    tester *self = context;
    (void)fflush(stdout);
    if (!self->shows_progress) return;
    (void)fprintf(stderr, "\r%zu of %zu tests\033[K", done, count);
    self->progress_showing = true;
}

static int report_no_test(const carom_suite *suite) {
    if (suite->files.count == 0)
        return carom_complain(
            CAROM_EXIT_FAILED, "no tests found: there is no *_test.lua under %s%s",
            suite->def.paths[0], suite->def.path_count > 1 ? " or the other paths" : "");
    if (suite->def.filter)
        return carom_complain(CAROM_EXIT_FAILED, "no tests found whose name contains '%s'",
                              suite->def.filter);
    return carom_complain(CAROM_EXIT_FAILED, "no tests found: %s never calls carom.test",
                          suite->files.items[0]->path);
}

/// Runs the tests of the stale files. Returns the exit status.
static int run_round(tester *self) {
    carom_suite *suite = &self->suite;
    carom_error error;
    carom_status status = carom_suite_plan(suite, &error);
    if (status == CAROM_OK && !suite->overtaken_by) {
        carom_report_begin(&self->report);
        status =
            carom_suite_run(suite, &(carom_suite_listener){self, on_report, on_progress}, &error);
    }
    clear_progress(self);
    if (status != CAROM_OK) return carom_complain(CAROM_EXIT_FAILED, "%s", error.message);
    if (suite->overtaken_by) return CAROM_EXIT_FAILED;
    int written = carom_save_junit(self->arguments, &suite->watch, suite);
    int exit_status =
        suite->found == 0 && !carom_interrupted() ? report_no_test(suite) : CAROM_EXIT_OK;
    carom_buffer first = {0};
    carom_failures failures = carom_name_failures(self->arguments, suite, &self->report);
    carom_report_end(&self->report);
    (void)fflush(stdout);
    carom_write_failures(&failures, suite, &first);
    if (first.length > 0 && carom_option_given(self->arguments, "open"))
        carom_open_failure(first.bytes);
    carom_buffer_free(&first);
    if (written != CAROM_EXIT_OK) return written;
    if (carom_suite_tally(suite, NULL).count[CAROM_TEST_FAILED] > 0)
        exit_status = CAROM_EXIT_FAILED;
    carom_buffer stray = {0};
    if (suite->found > 0 && carom_suite_find_stray_setting(suite, &stray))
        exit_status =
            carom_wrong_call(self->arguments->command, "--set: %s", carom_buffer_string(&stray));
    carom_buffer_free(&stray);
    return exit_status;
}

static const char *find_new_file(carom_suite *suite) {
    carom_suite_find(suite, NULL); // A path that has gone may come back.
    for (size_t i = 0; i < suite->files.count; i++)
        if (suite->files.items[i]->stale) return suite->files.items[i]->path;
    return NULL;
}

static int watch(tester *self, int status) {
    (void)fputs("watching for saves; Ctrl-C ends\n", stderr);
    double next_search = carom_now() + search_period;
    while (!carom_interrupted()) {
        carom_nap(CAROM_WATCH_PERIOD);
        const char *saved = self->suite.overtaken_by;
        if (!saved) saved = carom_suite_poll(&self->suite);
        // In the midst of a save a file may be missing, and a search would drop it.
        if (!saved && (self->suite.watch.changes || carom_now() < next_search)) continue;
        double began = carom_now();
        const char *stale = saved && carom_path_taken(saved) ? saved : find_new_file(&self->suite);
        next_search = carom_now() + search_period + 20 * (carom_now() - began);
        self->suite.overtaken_by = NULL;
        if (!stale) continue;
        (void)fprintf(stderr, "\nsaved %s\n", saved ? saved : stale);
        status = run_round(self);
    }
    return status;
}

static bool read_shard(const char *text, carom_suite_def *def) {
    char *slash = NULL;
    char *end = NULL;
    long shard = strtol(text, &slash, 10);
    long shards = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    def->shard = (uint32_t)shard;
    def->shards = (uint32_t)shards;
    return end && !*end && shard >= 1 && shard <= shards && shards <= INT32_MAX;
}

static int test(const carom_arguments *arguments) {
    static const char *const here[] = {"."};
    tester self = {arguments, .shows_progress = carom_stream_takes_escapes(stderr)};
    carom_suite_def *def = &self.suite.def;
    def->paths = arguments->operand_count ? arguments->operands : here;
    def->path_count = arguments->operand_count ? arguments->operand_count : 1;
    def->filter = carom_option_text(arguments, "filter");
    def->jobs = (uint32_t)carom_option_whole(arguments, "jobs", carom_processor_count());
    if (def->jobs > CAROM_MOST_WORKERS) def->jobs = CAROM_MOST_WORKERS;
    def->watching = carom_option_given(arguments, "watch");
    const char *shard = carom_option_text(arguments, "shard");
    if (shard && !read_shard(shard, def))
        return carom_wrong_call(arguments->command,
                                "--shard takes I/N with I from 1 to N, such as 2/4, not '%s'",
                                shard);
    const char *junit = carom_option_text(arguments, "junit"),
               *out = carom_option_text(arguments, "out");
    if (junit && out && carom_path_same(junit, out) &&
        carom_file_examine(out).kind != CAROM_FILE_DEVICE)
        return carom_wrong_call(arguments->command, "--junit and --out would both write %s", out);
    int status = carom_check_outputs(arguments, "script");
    if (status == CAROM_EXIT_OK) status = carom_script_options_read(arguments, &def->run);
    if (status != CAROM_EXIT_OK) return status;
    carom_outputs outputs = carom_outputs_named(arguments);
    def->run.outputs = &outputs;

    const char *no_color = getenv("NO_COLOR");
    self.report = (carom_report){&self.suite, stdout, .tap = carom_option_given(arguments, "tap")};
    self.report.color =
        carom_stream_takes_escapes(stdout) && !self.report.tap && !(no_color && *no_color);
    carom_error error;
    if (carom_suite_find(&self.suite, &error) != CAROM_OK) {
        status = carom_complain(CAROM_EXIT_USAGE, "%s", error.message);
    } else {
        status = run_round(&self);
        if (def->watching) status = watch(&self, status);
    }
    carom_suite_free(&self.suite);
    carom_script_options_free(&def->run);
    return status;
}

static const carom_option options[] = {
    {"filter", CAROM_OPTION_TEXT, "TEXT", "Run only the tests whose name contains TEXT.", 0, 0},
    {"watch", CAROM_OPTION_FLAG, NULL,
     "Stay, and at each save rerun the tests that read the file, failed ones first.", 0, 0},
    {"jobs", CAROM_OPTION_WHOLE, "N", "Run N tests at once. The default is one for each processor.",
     1, CAROM_MOST_WORKERS},
    {"shard", CAROM_OPTION_TEXT, "I/N", "Run the Ith of N equal shares of the tests.", 0, 0},
    {"junit", CAROM_OPTION_PATH, "FILE", "Also write the results as JUnit XML.", 0, 0},
    {"tap", CAROM_OPTION_FLAG, NULL, "Report in the Test Anything Protocol.", 0, 0},
    {"out", CAROM_OPTION_PATH, "DIR",
     "Where each failure leaves a recording and a picture. Without this, the first few leave "
     "theirs in " CAROM_DEFAULT_OUT ". /dev/null keeps none.",
     0, 0},
    {"open", CAROM_OPTION_FLAG, NULL, "Open the first failure in the viewer, at the failing tick.",
     0, 0},
    CAROM_SCRIPT_OPTIONS,
    {0},
};

const carom_command carom_test_command = {
    .name = "test",
    .operands = "[PATH...]",
    .most_operands = SIZE_MAX,
    .summary = "Run gameplay tests",
    .description =
        "Runs the tests in the files named, and in every *_test.lua under the folders named. The "
        "default is the working folder.\n"
        "Each test gets a fresh Lua state and world, with its file's top level as its set-up. "
        "Tests run in parallel and are reported in a fixed order. The last line is "
        "'N passed, N failed'. Finding no test is an error.",
    .examples = "carom test\n"
                "carom test door_test.lua --filter opens --open\n"
                "carom test --shard 2/4 --junit results.xml",
    .options = options,
    .run = test,
};
