#include "cli/options/outputs.h"
#include "platform/folder.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool events_go_to_stdout(const carom_arguments *arguments) {
    const char *path = carom_option_declared(arguments->command, "events")
                           ? carom_option_text(arguments, "events")
                           : NULL;
    return path && strcmp(path, "-") == 0;
}

carom_outputs carom_outputs_named(const carom_arguments *arguments) {
    carom_outputs outputs = {0};
    for (size_t i = 0; i < CAROM_OUTPUT_COUNT; i++)
        if (carom_option_declared(arguments->command, carom_output_options[i]))
            outputs.paths[i] = carom_option_text(arguments, carom_output_options[i]);
    if (events_go_to_stdout(arguments)) outputs.paths[CAROM_OUTPUT_EVENTS] = NULL;
    return outputs;
}

static bool is_lua_file(const char *path) {
    carom_buffer real = {0};
    const char *dot = strrchr(carom_path_resolve(path, &real) ? path : real.bytes, '.');
    bool is_lua = dot && strcmp(dot, ".lua") == 0;
    carom_buffer_free(&real);
    return is_lua;
}

static int check_output(const carom_arguments *arguments, const carom_outputs *outputs, size_t kind,
                        const char *operand) {
    const carom_command *command = arguments->command;
    const char *name = carom_output_options[kind], *path = outputs->paths[kind];
    carom_file_info old = carom_file_examine(path);
    if (old.kind == CAROM_FILE_REGULAR) {
        for (size_t i = 0; i < arguments->operand_count; i++)
            if (carom_path_same(path, arguments->operands[i]))
                return carom_wrong_call(command, "--%s %s would overwrite the %s", name, path,
                                        operand);
        // As in `carom test --junit *_test.lua`, where the option takes a script for its value.
        if (is_lua_file(path))
            return carom_wrong_call(command, "--%s %s would overwrite a script", name, path);
    }
    int fault = carom_draft_check(path);
    if (fault)
        return carom_complain(CAROM_EXIT_USAGE, "cannot write %s: %s", path, strerror(fault));
    if (old.kind == CAROM_FILE_DEVICE) return CAROM_EXIT_OK;
    for (size_t other = 0; other < kind; other++) {
        bool same = outputs->paths[other] && carom_path_same(path, outputs->paths[other]);
        if (other == CAROM_OUTPUT_EVENTS && events_go_to_stdout(arguments))
            same = carom_file_same(old, carom_stream_examine(stdout));
        if (same)
            return carom_wrong_call(command, "--%s and --%s would both write %s",
                                    carom_output_options[other], name, path);
    }
    return CAROM_EXIT_OK;
}

int carom_check_outputs(const carom_arguments *arguments, const char *operand) {
    carom_outputs outputs = carom_outputs_named(arguments);
    int status = CAROM_EXIT_OK;
    for (size_t kind = 0; kind < CAROM_OUTPUT_COUNT && status == CAROM_EXIT_OK; kind++)
        if (outputs.paths[kind]) status = check_output(arguments, &outputs, kind, operand);
    return status;
}

int carom_check_input(const carom_arguments *arguments, const char *input) {
    carom_outputs outputs = carom_outputs_named(arguments);
    if (!carom_outputs_clash(&outputs, input)) return CAROM_EXIT_OK;
    return carom_wrong_call(arguments->command, "%s", outputs.clash.message);
}

bool carom_stdout_is_taken(const carom_arguments *arguments) {
    carom_outputs outputs = carom_outputs_named(arguments);
    carom_file_info out = carom_stream_examine(stdout);
    for (size_t i = CAROM_OUTPUT_RECORDING; i <= CAROM_OUTPUT_PICTURE; i++)
        if (outputs.paths[i] && carom_file_same(out, carom_file_examine(outputs.paths[i])))
            return out.kind != CAROM_FILE_DEVICE;
    return false;
}

bool carom_stream_takes_escapes(FILE *stream) {
    const char *terminal = getenv("TERM");
    return carom_stream_is_terminal(stream) && !(terminal && strcmp(terminal, "dumb") == 0);
}

int carom_open_outputs(const carom_arguments *arguments, carom_outputs *outputs, FILE **events) {
    carom_error error;
    carom_status opened = carom_outputs_open(outputs, &error);
    *events = events_go_to_stdout(arguments) ? stdout : outputs->drafts[CAROM_OUTPUT_EVENTS].file;
    return carom_note_fault(opened, &error, CAROM_EXIT_OK);
}

int carom_close_outputs(carom_outputs *outputs, bool keep, int status) {
    carom_error error;
    return carom_note_fault(carom_outputs_close(outputs, keep, &error), &error, status);
}

int carom_note_fault(carom_status result, const carom_error *error, int status) {
    if (result == CAROM_OK) return status;
    return carom_complain(status ? status : CAROM_EXIT_FAILED, "%s", error->message);
}

carom_viewer *carom_open_window(const carom_arguments *arguments,
                                const carom_viewer_options *options) {
    carom_viewer *viewer = NULL;
    carom_error error;
    if (!carom_option_given(arguments, "headless") &&
        carom_viewer_open(options, &viewer, &error) != CAROM_OK)
        carom_complain(0, "%s; running headless", error.message);
    return viewer;
}

void carom_show(carom_history *history, const carom_viewer_options *options, const char *what) {
    carom_viewer *viewer = NULL;
    carom_error error;
    (void)fflush(stdout);
    if (carom_viewer_open(options, &viewer, &error) != CAROM_OK)
        carom_complain(0, "%s, so --open cannot show %s", error.message, what);
    else if (carom_viewer_replay(viewer, history, &error) != CAROM_OK)
        carom_complain(0, "%s", error.message);
    if (viewer) carom_viewer_close(viewer);
}

carom_history *carom_open_recording(const char *path) {
    carom_history *history = NULL;
    carom_error error;
    if (carom_history_open(path, &history, &error) != CAROM_OK) {
        carom_complain(0, "%s", error.message);
        return NULL;
    }
    carom_history_summary held = carom_history_summarize(history);
    if (held.cut_off)
        carom_complain(0, "%s is cut off; it opens up to its last whole chunk, at tick %" PRIu64,
                       path, held.last);
    return history;
}
