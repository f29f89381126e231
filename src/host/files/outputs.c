#include "host/files/outputs.h"
#include "base/error.h"
#include "platform/folder.h"
#include <string.h>

const char *const carom_output_options[] = {"events", "record", "screenshot", "junit"};

bool carom_outputs_clash(carom_outputs *outputs, const char *path) {
    for (size_t i = 0; i < CAROM_OUTPUT_COUNT; i++) {
        const char *output = outputs->paths[i];
        // A hard link still leads to the old file, once a draft has taken the path.
        const char *old = i < CAROM_COUNT_OF(outputs->drafts) ? outputs->drafts[i].aside.bytes : 0;
        if (!output || !(carom_path_same(path, output) || (old && carom_path_same(path, old))) ||
            carom_file_examine(output).kind == CAROM_FILE_DEVICE)
            continue;
        carom_error_set(&outputs->clash, CAROM_INVALID,
                        "--%s %.200s would overwrite %.200s, which the run reads",
                        carom_output_options[i], output, path);
        return true;
    }
    return false;
}

carom_status carom_outputs_open(carom_outputs *outputs, carom_error *error) {
    for (size_t i = 0; i < CAROM_COUNT_OF(outputs->drafts); i++) {
        if (!outputs->paths[i]) continue;
        carom_status status = carom_draft_open(&outputs->drafts[i], outputs->paths[i], error);
        if (status == CAROM_OK) continue;
        carom_outputs_close(outputs, false, NULL);
        return status;
    }
    FILE *events = outputs->drafts[CAROM_OUTPUT_EVENTS].file;
    outputs->events_start = events ? carom_stream_examine(events).stamp.size : 0;
    return CAROM_OK;
}

/// Whether the path is free, or holds nothing but an earlier output of this kind.
static bool holds_only_output(const char *path, carom_output_kind kind) {
    const char *opening = kind == CAROM_OUTPUT_EVENTS ? "{\"tick\":" : CAROM_RECORDING_MAGIC;
    FILE *file = NULL;
    if (carom_file_open(path, &file)) return !carom_file_examine(path).stamp.size;
    char start[32];
    size_t got = fread(start, 1, strlen(opening), file);
    (void)fclose(file);
    return memcmp(start, opening, got) == 0;
}

static void finish_recording(carom_outputs *outputs) {
    if (outputs->recorded) carom_history_finish(outputs->recorded, &outputs->fault);
    outputs->recorded = NULL;
}

void carom_outputs_start(carom_outputs *outputs, carom_history *history) {
    for (carom_output_kind i = 0; i < CAROM_COUNT_OF(outputs->drafts) && !outputs->started; i++) {
        carom_draft *draft = &outputs->drafts[i];
        // One that cannot be published now is put in its place at the close, or reported then.
        if (draft->file && !outputs->clash.status && holds_only_output(draft->path, i))
            (void)carom_draft_publish(draft);
    }
    outputs->started = true;
    const carom_draft *draft = &outputs->drafts[CAROM_OUTPUT_RECORDING];
    if (!draft->file || !history || history == outputs->recorded) return;
    finish_recording(outputs);
    outputs->recorded = history;
    carom_history_record(history, carom_draft_location(draft), draft->path, &outputs->fault);
}

static void close_recording(carom_draft *draft, carom_error *fault) {
    carom_history *left = NULL;
    // After a failed write the new file is kept only if it has taken its path, and either it opens
    // or there was no old one.
    if (!fault->status ||
        (draft->published &&
         (draft->aside.length == 0 || carom_history_open(draft->path, &left, NULL) == CAROM_OK)))
        carom_draft_close(draft, 0, fault);
    carom_history_destroy(left);
}

static void close_events(carom_draft *draft, uint64_t start, carom_error *error) {
    int fault = carom_stream_flush_lines(draft->file, start);
    if (fault && draft->aside.length > 0 && carom_stream_examine(draft->file).stamp.size == 0)
        carom_fail_to_write(draft->path, fault, error);
    else
        carom_draft_close(draft, fault, error);
}

carom_status carom_outputs_close(carom_outputs *outputs, bool keep, carom_error *error) {
    finish_recording(outputs);
    keep = keep && !outputs->clash.status;
    carom_error fault = keep ? outputs->fault : (carom_error){0};
    carom_draft *events = &outputs->drafts[CAROM_OUTPUT_EVENTS];
    carom_draft *recording = &outputs->drafts[CAROM_OUTPUT_RECORDING];
    if (keep && recording->file) close_recording(recording, &fault);
    if (keep && events->file) close_events(events, outputs->events_start, &fault);
    carom_draft_discard(recording);
    carom_draft_discard(events);
    outputs->started = false;
    outputs->fault = (carom_error){0};
    return fault.status ? CAROM_FAIL(error, fault.status, "%s", fault.message) : CAROM_OK;
}
