// `carom replay`: a recording in the window, or its events and a picture without one.
#include "cli/options/outputs.h"
#include "record/json.h"
#include <inttypes.h>

static void tell_failures(const carom_frame *frame) {
    for (size_t i = 0; i < frame->notes.count; i++)
        if (frame->notes.items[i].kind == CAROM_NOTE_FAILURE)
            (void)fprintf(stderr, "the run failed at tick %" PRIu64 ": %s\n", frame->tick,
                          carom_frame_text(frame->notes.items[i].text));
}

/// Reads every tick, and so checks every byte. `events` may be NULL.
static int play_through(carom_history *history, FILE *events) {
    carom_history_summary held = carom_history_summarize(history);
    carom_cursor *cursor = carom_cursor_create(history);
    if (!cursor) return carom_complain(CAROM_EXIT_FAILED, "out of memory");
    int status = CAROM_EXIT_OK;
    for (uint64_t tick = held.first; tick <= held.last && !carom_interrupted(); tick++) {
        const carom_frame *frame = NULL;
        carom_error error;
        if (carom_cursor_seek(cursor, tick, &frame, &error) != CAROM_OK) {
            status = carom_complain(CAROM_EXIT_USAGE, "%s", error.message);
            break;
        }
        for (size_t i = 0; events && !ferror(events) && i < frame->events.count; i++)
            carom_event_write_json(events, &frame->events.items[i]);
        tell_failures(frame);
    }
    carom_cursor_destroy(cursor);
    return status;
}

static int write_events(const carom_arguments *arguments, carom_history *history) {
    FILE *events = NULL;
    carom_outputs outputs = carom_outputs_named(arguments);
    int status = carom_open_outputs(arguments, &outputs, &events);
    if (status != CAROM_EXIT_OK) return status;
    carom_outputs_start(&outputs, NULL);
    return carom_close_outputs(&outputs, true, play_through(history, events));
}

static int replay(const carom_arguments *arguments, carom_history *history) {
    carom_history_summary held = carom_history_summarize(history);
    carom_viewer_options options = {
        .tick = (uint64_t)carom_option_whole(arguments, "tick", (int64_t)held.first),
        .paused = carom_option_given(arguments, "tick"),
        .screenshot = carom_option_text(arguments, "screenshot")};
    if (options.tick < held.first || options.tick > held.last)
        return carom_complain(CAROM_EXIT_USAGE,
                              "%s has no tick %" PRIu64 "; its ticks run from %" PRIu64
                              " to %" PRIu64,
                              arguments->operands[0], options.tick, held.first, held.last);
    bool has_events = carom_option_given(arguments, "events");
    int status = has_events ? write_events(arguments, history) : CAROM_EXIT_OK;
    if (status != CAROM_EXIT_OK) return status;
    carom_error error;
    carom_viewer *viewer = carom_open_window(arguments, &options);
    if (viewer) {
        status = carom_note_fault(carom_viewer_replay(viewer, history, &error), &error, status);
        carom_viewer_close(viewer);
        return status;
    }

    status = has_events ? CAROM_EXIT_OK : play_through(history, NULL);
    if (status != CAROM_EXIT_OK || carom_interrupted()) return status;
    (void)fprintf(stderr, "played ticks %" PRIu64 " to %" PRIu64 " of %s\n", held.first, held.last,
                  carom_frame_text(held.info.script));
    if (!options.screenshot) return status;
    carom_status taken = carom_viewer_screenshot_tick(
        history, options.paused ? options.tick : held.last, NULL, options.screenshot, &error);
    return carom_note_fault(taken, &error, status);
}

static int run(const carom_arguments *arguments) {
    int status = carom_check_outputs(arguments, "recording");
    if (status != CAROM_EXIT_OK) return status;
    carom_history *history = carom_open_recording(arguments->operands[0]);
    status = history ? replay(arguments, history) : CAROM_EXIT_USAGE;
    carom_history_destroy(history);
    return status;
}

static const carom_option options[] = {
    {"tick", CAROM_OPTION_WHOLE, "N", "Open paused at tick N, and take any picture there.", 0,
     1e15},
    {"headless", CAROM_OPTION_FLAG, NULL,
     "Open no window: play to the end, checking the whole file.", 0, 0},
    {"events", CAROM_OPTION_PATH, "FILE", "Write each event as the run did. '-' is stdout.", 0, 0},
    {"screenshot", CAROM_OPTION_PATH, "FILE.png", "Write a picture of the last tick shown.", 0, 0},
    {0},
};

const carom_command carom_replay_command = {
    .name = "replay",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Open a recording",
    .description =
        "Opens a recording in the viewer. It needs no script or model. 'carom run --record' "
        "makes one, and so does each test that fails.",
    .examples = "carom replay jump.carom\n"
                "carom replay jump.carom --tick 42 --headless --screenshot tick42.png\n"
                "carom replay jump.carom --headless --events -",
    .options = options,
    .run = run,
};
