// `carom run`: its options, and the window.
#include "cli/commands/run.h"
#include "cli/options/level_options.h"
#include "cli/options/outputs.h"
#include "cli/options/script_options.h"
#include "host/session.h"
#include <inttypes.h>
#include <string.h>

void carom_run_list_tests(const carom_run_def *def, const carom_run *run) {
    size_t count = 0;
    const carom_test_info *tests = carom_run_tests(run, &count);
    if (count == 0 || carom_run_state_of(run) == CAROM_RUN_FAILED) return;
    (void)fprintf(stderr, "%s declares %zu test%s, for 'carom test' or --test NAME:\n", def->script,
                  count, count == 1 ? "" : "s");
    for (size_t i = 0; i < count; i++) (void)fprintf(stderr, "  %s\n", tests[i].name);
}

void carom_run_print_hash(const carom_arguments *arguments, const carom_run *run) {
    if (!carom_option_given(arguments, "hash") || carom_run_state_of(run) == CAROM_RUN_FAILED)
        return;
    FILE *stream = carom_stdout_is_taken(arguments) ? stderr : stdout;
    carom_run_break_line(run, stream);
    (void)fprintf(stream, "hash: %016" PRIx64 "\n", carom_run_hash(run));
}

static int show(const carom_arguments *arguments, carom_viewer *viewer, carom_session *session) {
    carom_error error;
    carom_status shown = carom_viewer_run(viewer, session, &error);
    const carom_run *run = carom_session_run(session);
    int status = carom_note_fault(shown, &error, carom_run_exit_code(run));
    carom_run_print_hash(arguments, run);
    return status;
}

static int run_in_window(const carom_arguments *arguments, carom_viewer *viewer,
                         carom_run_def def) {
    int status = carom_open_outputs(arguments, def.outputs, &def.events);
    if (status != CAROM_EXIT_OK) return status;
    const char *reload = carom_option_text(arguments, "reload");
    carom_session_def wanted = {def, .restart = reload && strcmp(reload, "restart") == 0,
                                .log = stderr};
    wanted.run.history = true;
    wanted.run.brief_data = !carom_option_text(arguments, "record");
    wanted.run.stalled = carom_viewer_wait;
    wanted.run.stalled_context = viewer;
    carom_session *session = carom_session_create(&wanted);
    if (!session)
        return carom_close_outputs(def.outputs, false,
                                   carom_complain(CAROM_EXIT_FAILED, "out of memory"));
    const carom_run *run = carom_session_run(session);
    carom_run_list_tests(&def, run);
    carom_buffer stray = {0};
    if (carom_run_state_of(run) != CAROM_RUN_FAILED && carom_run_find_stray_setting(run, &stray))
        (void)fprintf(stderr, "warning: --set: %s\n", carom_buffer_string(&stray));
    carom_buffer_free(&stray);
    // A script that fails still gets its window, where a save can mend it. A wrong call does not.
    bool wrong_call = carom_run_error(run) && carom_run_exit_code(run) == CAROM_EXIT_USAGE;
    status = wrong_call ? CAROM_EXIT_USAGE : show(arguments, viewer, session);
    if (!wrong_call && def.outputs->clash.status)
        status =
            carom_complain(CAROM_EXIT_USAGE, "nothing was written: %s", def.outputs->clash.message);
    status =
        carom_close_outputs(def.outputs, carom_run_may_write(carom_session_run(session)), status);
    carom_session_destroy(session);
    return status;
}

static int check_paths(const carom_arguments *arguments) {
    const char *script = arguments->operands[0];
    carom_file_info source = carom_file_examine(script);
    FILE *file = NULL; // A pipe can be read only once, so that is left to the run.
    int fault = source.kind == CAROM_FILE_PIPE || source.kind == CAROM_FILE_DEVICE
                    ? 0
                    : carom_file_open(script, &file);
    if (file) (void)fclose(file);
    if (fault)
        return carom_complain(CAROM_EXIT_USAGE, "cannot read %s: %s", script,
                              carom_file_explain(fault));
    return carom_check_outputs(arguments, carom_is_level(script) ? "level" : "script");
}

/// `source` is NULL for a script.
static int play(const carom_arguments *arguments, const char *source) {
    carom_run_def def;
    int status = check_paths(arguments);
    if (status == CAROM_EXIT_OK) status = carom_script_options_read(arguments, &def);
    if (status != CAROM_EXIT_OK) return status;
    carom_outputs outputs = carom_outputs_named(arguments);
    bool mid_line = false;
    def.mid_line = &mid_line;
    def.outputs = &outputs;
    // What a level reports must not come between the lines of JSON.
    const char *events = carom_option_text(arguments, "events");
    if (carom_stdout_is_taken(arguments) || (source && events && strcmp(events, "-") == 0))
        def.output = stderr;
    def.source = source;
    def.script = arguments->operands[0];
    def.test = carom_option_text(arguments, "test");
    carom_viewer_options shown = {.script = def.script,
                                  .limited = carom_option_given(arguments, "ticks"),
                                  .ticks = (uint64_t)carom_option_whole(arguments, "ticks", 0),
                                  .screenshot = outputs.paths[CAROM_OUTPUT_PICTURE]};
    carom_viewer *viewer = carom_open_window(arguments, &shown);
    status = viewer ? run_in_window(arguments, viewer, def) : carom_run_headless(arguments, def);
    if (viewer) carom_viewer_close(viewer);
    carom_script_options_free(&def);
    return status;
}

static int run(const carom_arguments *arguments) {
    const char *path = arguments->operands[0];
    carom_buffer source = {0};
    carom_buffer_add(&source, "require('carom.walk').open(..., ");
    int status = carom_level_options_read(arguments, path, &source);
    carom_buffer_add(&source, "):play()");
    if (status == CAROM_EXIT_OK)
        status = play(arguments, carom_is_level(path) ? source.bytes : NULL);
    carom_buffer_free(&source);
    return status;
}

static const carom_option options[] = {
    {"headless", CAROM_OPTION_FLAG, NULL, "Open no window, and run as fast as possible.", 0, 0},
    {"ticks", CAROM_OPTION_WHOLE, "N", "Stop at tick N. Headless, the default is 600.", 0, 1e15},
    {"events", CAROM_OPTION_PATH, "FILE", "Write each event as a line of JSON. '-' is stdout.", 0,
     0},
    {"hash", CAROM_OPTION_FLAG, NULL,
     "Print 'hash: HEX' last: a digest of the world and its events.", 0, 0},
    {"screenshot", CAROM_OPTION_PATH, "FILE.png", "Write a picture of the last tick.", 0, 0},
    {"record", CAROM_OPTION_PATH, "FILE", "Write a recording, for 'carom replay' and 'carom diff'.",
     0, 0},
    {"test", CAROM_OPTION_TEXT, "NAME", "Play the script's test of that name.", 0, 0},
    {"watch", CAROM_OPTION_FLAG, NULL,
     "Headless, stay and run again from the start at each save. A window always reloads.", 0, 0},
    {"reload", CAROM_OPTION_CHOICE, "replay|restart",
     "After a save, replay the input up to the same tick (the default), or start again from "
     "tick 0.",
     0, 0},
    CAROM_SCRIPT_OPTIONS,
    CAROM_LEVEL_OPTIONS,
    {0},
};

const carom_command carom_run_command = {
    .name = "run",
    .operands = "SCRIPT|LEVEL",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run a scenario, or walk in a level, reloading on save",
    .description =
        "Runs a Lua scenario in the viewer. Saving the script, or any module, model or file that "
        "it loaded, runs it afresh and replays your input, so the edit shows at the same moment of "
        "play.\n"
        "With --headless, or with no display, it runs until the script calls carom.quit or --ticks "
        "have passed. The same script, seed and input always give the same bits.\n"
        "A level (.map, .tmx, .tmj, .gltf, .glb, .fbx or .obj) opens with a capsule to walk in it, "
        "which reports each trigger that it crosses. It starts at info_player_start, or at the "
        "first "
        "actor with the word start, spawn, player or hero in its name or class, or else on the "
        "walkable floor nearest the middle.",
    .examples = "carom game.lua\n"
                "carom keep.map --without func_door\n"
                "carom game.lua --headless --ticks 120 --events -\n"
                "carom game.lua --set jump=12 --record jump.carom\n"
                "carom game_test.lua --test 'the door opens'",
    .options = options,
    .run = run,
};
