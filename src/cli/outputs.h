// Where a command sends its results: the files that it is asked to write, and the window.
#pragma once
#include "cli/command.h"
#include "viewer/viewer.h"
#include <stdio.h>

/// Refuses each of the options `names`, a list that ends with NULL, whose file cannot be made or
/// would replace an operand, a Lua file or another of them. `operand` is what to call an operand,
/// such as "script". Call it before any work. Returns the exit status.
int carom_check_outputs(const carom_arguments *arguments, const char *const *names,
                        const char *operand);

/// Opens the file of --events, or leaves `events` alone if that was not given. Returns an exit
/// status.
int carom_open_events(const carom_arguments *arguments, FILE **events);
/// Accepts NULL. Returns `status`, or a failure in its place if a write failed.
int carom_close_events(const carom_arguments *arguments, FILE *events, int status);
/// Returns NULL if --headless was given, or, having said why, if there can be no window.
carom_viewer *carom_open_window(const carom_arguments *arguments,
                                const carom_viewer_options *options);
/// Reports the error of a write that failed, and returns the exit status that follows from
/// `status`.
int carom_note_fault(carom_status result, const carom_error *error, int status);
