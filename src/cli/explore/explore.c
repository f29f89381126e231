// `carom explore`.
#include "cli/explore/session.h"
#include "cli/options/level_options.h"
#include "cli/options/outputs.h"
#include "cli/options/script_options.h"
#include "model/model.h"
#include "platform/clock.h"
#include "platform/folder.h"
#include "platform/system.h"
#include <inttypes.h>

enum { MOST_JOBS = 256 };
static const double PROGRESS_PERIOD = 0.1; ///< Seconds.

typedef struct {
    const carom_arguments *arguments;
    carom_explore_session model; ///< What each session starts as.
    CAROM_ARRAY(carom_explore_session) sessions;
    carom_run *listing; ///< A script's top level alone, which holds the names of its explorations.
    double next_progress;
    bool interrupted;
} explorer;

static void show_progress(void *context, carom_explore_progress progress) {
    explorer *self = context;
    if (!progress.proving && carom_now() < self->next_progress) return;
    self->next_progress = carom_now() + PROGRESS_PERIOD;
    (void)fprintf(stderr, "\r%" PRIu64 " ticks, %zu places", progress.ticks, progress.cells);
    if (progress.required > 0)
        (void)fprintf(stderr, ", %zu of %zu reached", progress.reached, progress.required);
    (void)fputs(progress.proving ? "; checking what was found\033[K" : "\033[K", stderr);
}

/// Says why a run has failed, and returns the exit status.
static int check_run(const carom_run *run) {
    if (!run) return carom_complain(CAROM_EXIT_FAILED, "out of memory");
    if (!carom_run_error(run)) return CAROM_EXIT_OK;
    (void)fprintf(stderr, "%s\n", carom_run_error(run));
    return carom_run_exit_code(run);
}

static int explore_one(explorer *self, const carom_test_info *declared) {
    if (!CAROM_APPEND(NULL, &self->sessions, self->model))
        return carom_complain(CAROM_EXIT_FAILED, "out of memory");
    carom_explore_session *session = &self->sessions.items[self->sessions.count - 1];
    session->def.exploration = session->name = declared ? declared->name : NULL;
    session->def.declared = declared;
    if (declared && declared->has_seed) session->def.seed = declared->seed;
    session->def.history = session->def.brief_data = true;
    session->def.output = declared ? NULL : stderr;
    session->run = carom_run_create(&session->def);
    int status = check_run(session->run);
    if (status == CAROM_EXIT_OK)
        status = carom_check_settings(self->arguments, session->run, status);
    if (status != CAROM_EXIT_OK) return status;

    const carom_arguments *arguments = self->arguments;
    uint32_t processors = carom_processor_count();
    bool shows_progress = carom_stream_takes_escapes(stderr);
    carom_exploring_options options = {
        (uint64_t)carom_option_whole(arguments, "ticks", 0),
        carom_option_number(arguments, "cell", 0),
        (uint32_t)carom_option_whole(arguments, "jobs",
                                     processors < MOST_JOBS ? processors : MOST_JOBS),
        .full_report = true,
        .progress = shows_progress ? show_progress : NULL,
        .progress_context = self};
    carom_error error;
    carom_status explored = carom_run_explore(session->run, &options, &session->result, &error);
    session->files = carom_allocate(NULL, carom_outcome_count(session), sizeof *session->files);
    if (explored == CAROM_OK && session->files) {
        self->interrupted = session->result.end == CAROM_SEARCH_INTERRUPTED;
        carom_keep_findings(session);
        carom_draw_findings(session);
    }
    if (shows_progress) (void)fputs("\r\033[K", stderr);
    if (explored != CAROM_OK)
        return carom_complain(explored == CAROM_INVALID && !declared ? CAROM_EXIT_USAGE
                                                                     : CAROM_EXIT_FAILED,
                              "%s", error.message);
    if (!session->files) return carom_complain(CAROM_EXIT_FAILED, "out of memory");
    if (!carom_option_given(arguments, "json")) carom_report_exploration(stdout, session);
    return CAROM_EXIT_OK;
}

static int explore_script(explorer *self) {
    const char *filter = carom_option_text(self->arguments, "filter");
    const char *script = self->model.def.script;
    for (const char *const *flag = (const char *const[]){"reach", "avoid", NULL}; *flag; flag++)
        if (carom_option_given(self->arguments, *flag))
            return carom_wrong_call(
                self->arguments->command,
                "--%s is for a level; in a script, give carom.explore the option %s", *flag, *flag);
    self->listing = carom_run_create(&self->model.def);
    int status = check_run(self->listing);
    size_t count = 0;
    const carom_test_info *tests = self->listing ? carom_run_tests(self->listing, &count) : NULL;
    for (size_t i = 0; i < count && status == CAROM_EXIT_OK && !self->interrupted; i++) {
        self->model.number += tests[i].explores;
        if (tests[i].explores && !tests[i].skip && (!filter || strstr(tests[i].name, filter)))
            status = explore_one(self, &tests[i]);
    }
    if (status != CAROM_EXIT_OK || self->sessions.count > 0) return status;
    if (self->model.number == 0)
        return carom_complain(CAROM_EXIT_FAILED,
                              "%s never calls carom.explore, which says what "
                              "to explore with, and by which keys",
                              script);
    return carom_complain(CAROM_EXIT_FAILED,
                          "every exploration of %s is skipped, or left out by --filter", script);
}

static int explore_level(explorer *self) {
    if (carom_option_given(self->arguments, "filter"))
        return carom_wrong_call(self->arguments->command,
                                "--filter is for a script, which may have several explorations");
    carom_buffer source = {0};
    carom_buffer_format(&source,
                        "print('starting ' .. require('carom.playthrough').of_level(..., %s, ",
                        self->model.walk_options);
    carom_add_level_rules(&source, self->arguments, true, true);
    carom_buffer_add(&source, ").level.start_text)");
    self->model.def.source = carom_buffer_string(&source);
    self->model.number = 1;
    int status = explore_one(self, NULL);
    carom_buffer_free(&source);
    return status;
}

static int conclude(const explorer *self) {
    size_t findings = 0;
    bool write_failed = false;
    for (size_t i = 0; i < self->sessions.count; i++) {
        findings += self->sessions.items[i].result.findings.count;
        write_failed |= self->sessions.items[i].write_failed;
    }
    if (carom_option_given(self->arguments, "json"))
        carom_write_explorations_json(stdout, self->sessions.items, self->sessions.count);
    else
        printf("%zu finding%s\n", findings, findings == 1 ? "" : "s");
    (void)fflush(stdout);
    int status = carom_save_explorations_junit(self->sessions.items, self->sessions.count);
    bool opens = carom_option_given(self->arguments, "open") && !self->interrupted;
    for (size_t i = 0; opens && i < self->sessions.count && !carom_interrupted(); i++)
        carom_open_findings(&self->sessions.items[i]);
    return status ? status : findings > 0 || write_failed ? CAROM_EXIT_FAILED : CAROM_EXIT_OK;
}

static void free_session(carom_explore_session *session) {
    for (size_t i = 0; session->files && i < carom_outcome_count(session); i++)
        carom_finding_files_free(&session->files[i]);
    carom_free(NULL, session->files);
    carom_exploration_free(&session->result);
    carom_buffer_free(&session->map);
    carom_buffer_free(&session->flags);
    carom_run_destroy(session->run);
}

static int check_paths(const carom_arguments *arguments, const char *folder) {
    const char *path = arguments->operands[0], *junit = carom_option_text(arguments, "junit");
    FILE *file = NULL;
    int fault = carom_file_open(path, &file);
    if (fault)
        return carom_complain(CAROM_EXIT_USAGE, "cannot read %s: %s", path,
                              carom_file_explain(fault));
    (void)fclose(file);
    carom_file_kind kind = carom_file_examine(folder).kind;
    if (kind == CAROM_FILE_REGULAR || kind == CAROM_FILE_PIPE)
        return carom_wrong_call(arguments->command, "--out %s is a file, not a folder", folder);
    if (junit && kind != CAROM_FILE_DEVICE && carom_path_same(junit, folder))
        return carom_wrong_call(arguments->command, "--junit and --out would both write %s",
                                folder);
    return carom_check_outputs(arguments, carom_is_level(path) ? "level" : "script");
}

static int explore(const carom_arguments *arguments) {
    const char *path = arguments->operands[0], *folder = carom_option_text(arguments, "out");
    if (!folder) folder = CAROM_DEFAULT_FINDINGS;
    explorer self = {arguments, {.arguments = arguments}, .interrupted = false};
    self.model.folder = carom_file_examine(folder).kind == CAROM_FILE_DEVICE ? NULL : folder;
    carom_buffer walk_options = {0};
    int status = check_paths(arguments, folder);
    if (status == CAROM_EXIT_OK) status = carom_level_options_read(arguments, path, &walk_options);
    if (status == CAROM_EXIT_OK) status = carom_script_options_read(arguments, &self.model.def);
    if (status == CAROM_EXIT_OK) {
        carom_watch watch = {0};
        self.model.walk_options = carom_buffer_string(&walk_options);
        self.model.def.script = path;
        self.model.def.output = stderr;
        self.model.def.watch = &watch;
        self.model.def.models = carom_model_cache_create();
        status = carom_is_level(path) ? explore_level(&self) : explore_script(&self);
        if (status == CAROM_EXIT_OK) status = conclude(&self);
        for (size_t i = 0; i < self.sessions.count; i++) free_session(&self.sessions.items[i]);
        CAROM_RELEASE(NULL, &self.sessions);
        carom_run_destroy(self.listing);
        carom_model_cache_destroy(self.model.def.models);
        carom_watch_free(&watch);
        carom_script_options_free(&self.model.def);
    }
    carom_buffer_free(&walk_options);
    return status;
}

static const carom_option options[] = {
    {"reach", CAROM_OPTION_TEXT, "NAME",
     "For a level: each actor of that name, class or parent must be touched. It repeats.", 0, 0},
    {"avoid", CAROM_OPTION_TEXT, "NAME", "For a level: none of those may be touched. It repeats.",
     0, 0},
    {"filter", CAROM_OPTION_TEXT, "TEXT",
     "For a script: only the explorations whose name contains TEXT.", 0, 0},
    {"cell", CAROM_OPTION_NUMBER, "METRES", "The side of a cell. The default is the actor's width.",
     0.01, 1e7},
    {"ticks", CAROM_OPTION_WHOLE, "N",
     "Search for at most N ticks. The default grows with the level.", 1, 1e15},
    {"jobs", CAROM_OPTION_WHOLE, "N",
     "Play on N threads. Results never differ. The default is one for each processor.", 1,
     MOST_JOBS},
    {"out", CAROM_OPTION_PATH, "DIR",
     "Where the tests, recordings, pictures and map go. The default is " CAROM_DEFAULT_FINDINGS
     ". /dev/null keeps none.",
     0, 0},
    {"open", CAROM_OPTION_FLAG, NULL,
     "Show the map in the viewer, where a click on a finding plays it.", 0, 0},
    {"json", CAROM_OPTION_FLAG, NULL, "Report as one JSON object.", 0, 0},
    {"junit", CAROM_OPTION_PATH, "FILE", "Also write the findings as JUnit XML.", 0, 0},
    CAROM_LEVEL_OPTIONS,
    CAROM_SCRIPT_OPTIONS,
    {0},
};

const carom_command carom_explore_command = {
    .name = "explore",
    .operands = "LEVEL|SCRIPT",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Play a level or a game, and find its holes, traps and shortcuts",
    .description =
        "Plays by itself, with the real mover, until nothing new turns up. In a level it steers "
        "the "
        "capsule of 'carom LEVEL'. In a script it presses the keys that carom.explore names.\n"
        "It reports where a player falls out of the level or is stuck for good, what is never "
        "reached, what is touched that should not be, and rules that are broken. Each finding "
        "comes "
        "with a test that fails until it is mended, a recording and a picture. The exit status is "
        "1 "
        "if there is any. Ctrl-C stops the search, and reports what it has.",
    .examples = "carom explore keep.map --reach trigger_changelevel --jump 1.4\n"
                "carom explore town.glb --from gate --avoid backstage --open\n"
                "carom explore game.lua --json --out findings",
    .options = options,
    .run = explore,
};
