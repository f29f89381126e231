// What a command opens: the files that it is asked to write, recordings, and the window.
#pragma once
#include "cli/arguments/command.h"
#include "host/files/outputs.h"
#include "viewer/viewer.h"

// Each `int` result here is an exit status.

/// The files that the options name. `--events -` is none.
carom_outputs carom_outputs_named(const carom_arguments *arguments);
/// Refuses an output that cannot be made, or that would replace an operand, a Lua file or another
/// output. `operand` is what to call an operand, such as "script". Call it before any work.
int carom_check_outputs(const carom_arguments *arguments, const char *operand);
/// Refuses an output that would replace `input`, a file that the command has read.
int carom_check_input(const carom_arguments *arguments, const char *input);
/// Whether a recording or a picture goes to stdout, where any text would ruin it.
bool carom_stdout_is_taken(const carom_arguments *arguments);
/// Whether it is a terminal that can show colour and a line of progress.
bool carom_stream_takes_escapes(FILE *stream);

/// Also sets `events` to the stream of --events, or to NULL.
int carom_open_outputs(const carom_arguments *arguments, carom_outputs *outputs, FILE **events);
/// Returns `status`, or a failure in its place if a write failed.
int carom_close_outputs(carom_outputs *outputs, bool keep, int status);
/// Reports the error of a write that failed, and returns the exit status that follows from
/// `status`.
int carom_note_fault(carom_status result, const carom_error *error, int status);

/// Says on stderr if the recording is cut off. If it will not open, says why and returns NULL.
carom_history *carom_open_recording(const char *path);
/// Returns NULL if --headless was given, or, having said why, if there can be no window.
carom_viewer *carom_open_window(const carom_arguments *arguments,
                                const carom_viewer_options *options);
/// For --open: shows a history until the window is closed, or says why `what` cannot be shown.
void carom_show(carom_history *history, const carom_viewer_options *options, const char *what);
